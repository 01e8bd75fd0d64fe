//! What each language's build has to work with, and what it gives.

use std::path::{Path, PathBuf};

use mudlark::app::grading::{Build, DrawOperator, Input, Language, RunEnd};

use crate::programs::launch::Launch;
use crate::programs::sandbox::Sandbox;
use crate::programs::scratch::Scratch;

const COMPILER_LINES: usize = 12;

pub struct Built {
    pub about: Build,
    pub launch: Launch,
    /// The compiler's command for a copy whose unset variables hold zero, and that copy.
    pub zeroed: Option<(Launch, Launch)>,
}

pub enum NotBuilt {
    /// The student's to mend: why, and what the compiler said.
    Broken(String, Vec<String>),
    /// The teacher's to mend.
    NotTried(String),
    /// Starting a program failed, or was interrupted.
    Failed(mudlark::Error),
}

impl From<std::io::Error> for NotBuilt {
    fn from(cause: std::io::Error) -> Self {
        Self::NotTried(format!("it could not be started on this machine: {cause}"))
    }
}

impl Built {
    pub fn new(file: &Path, language: Option<Language>, launch: Launch) -> Self {
        let file = file
            .strip_prefix(".")
            .unwrap_or(file)
            .to_string_lossy()
            .into_owned();
        Self {
            about: Build {
                file,
                language,
                warnings: Vec::new(),
                can_be_zeroed: false,
                outline: None,
            },
            launch,
            zeroed: None,
        }
    }
}

/// What a tool said, and whether it succeeded.
#[derive(Default)]
pub struct Compilation {
    pub said: String,
    pub is_done: bool,
}

impl Compilation {
    pub fn broken(&self) -> NotBuilt {
        let from_the_error = self.said.lines().skip_while(|line| {
            self.said.contains("error") && !line.contains("error") && !line.contains("undefined")
        });
        NotBuilt::Broken(
            "it does not build".to_owned(),
            from_the_error
                .take(COMPILER_LINES)
                .map(str::to_owned)
                .collect(),
        )
    }
}

impl DrawOperator for Compilation {
    fn print(&mut self, text: &str) {
        self.said += text;
    }

    /// A slow compiler can seem to be waiting for input.
    fn read(&mut self) -> Option<Input> {
        Some(Input::End)
    }

    fn draw(&mut self, _: Option<u64>) -> Option<Vec<u32>> {
        None
    }

    fn clock(&mut self) -> u64 {
        0
    }

    fn seed(&mut self, _: &str) {}
    fn sleep(&mut self, _: u64) {}
    fn misuse(&mut self, _: &str) {}
}

pub struct Builder<'a> {
    pub sandbox: &'a Sandbox<'a>,
}

impl Builder<'_> {
    pub fn scratch(&self) -> &Scratch {
        self.sandbox.scratch
    }

    pub fn read(&self, source: &Path) -> std::io::Result<String> {
        Ok(
            String::from_utf8_lossy(&std::fs::read(self.scratch().work().join(source))?)
                .into_owned(),
        )
    }

    /// Puts a file of our own where programs can read it and not change it.
    pub fn provide(&self, name: &str, text: &str) -> std::io::Result<PathBuf> {
        self.scratch().provide(name, text.as_bytes())
    }

    pub fn compile(&self, launch: &Launch) -> Result<Compilation, NotBuilt> {
        let mut compilation = Compilation::default();
        match self
            .sandbox
            .run(launch, &mut compilation)
            .map_err(NotBuilt::Failed)?
        {
            (RunEnd::Stopped(limit), _) => Err(NotBuilt::Broken(
                format!("the compiler was stopped, as {limit}"),
                Vec::new(),
            )),
            (_, Some(crate::programs::confine::CANNOT_START)) => Err(NotBuilt::NotTried(format!(
                "its toolchain could not be started, which is not the student's fault: {}",
                compilation.said.trim()
            ))),
            (_, code) => Ok(Compilation {
                is_done: code == Some(0),
                ..compilation
            }),
        }
    }
}
