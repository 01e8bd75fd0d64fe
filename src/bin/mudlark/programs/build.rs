//! From sources to something to start, by this machine's own compilers.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;

use mudlark::front_end::grading::Stop;

use super::launch::{Launch, Limits};
use super::scratch::Scratch;
use super::session::Session;
use super::sources::{self, Language, Source};

const PROGRAM: &str = "./mudlark-program";
const CLASSES: &str = "mudlark-classes";
/// These make the JVM start quickly and stay small.
const JVM_FLAGS: [&str; 5] = [
    "-XX:+UseSerialGC",
    "-XX:TieredStopAtLevel=1",
    "-XX:-UsePerfData",
    "-Xmx256m",
    "-Dfile.encoding=UTF-8",
];
const CHECK_PYTHON: &str = "import sys; sys.tracebacklimit = 0; [compile(open(p, 'rb').read(), p, 'exec') for p in sys.argv[1:]]";
const COMPILER_LINES: usize = 12;

pub struct Built {
    pub launch: Launch,
    pub can_be_steered: bool,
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

pub struct Builder<'a> {
    pub scratch: &'a Scratch,
    pub session: &'a Session<'a>,
    /// The folder that the submission is in, where a lone file's headers may be.
    pub home: &'a Path,
}

impl Builder<'_> {
    /// `{}` in the command stands for the submission's first file, which the shell gets as an argument and never as code.
    pub fn by_command(&self, command: &str) -> Built {
        let file = self
            .scratch
            .files
            .first()
            .map_or_else(PathBuf::new, |file| Path::new(".").join(file));
        let launch = Launch::new("/bin/sh", Limits::UNSTEERED)
            .with(["-c", &command.replace("{}", "\"$1\""), "sh"])
            .with([file]);
        Built {
            launch,
            can_be_steered: false,
        }
    }

    pub fn by_language(&self) -> Result<Built, NotBuilt> {
        let sources = sources::find(self.scratch);
        match sources.first().map(|source| source.language) {
            None => Err(NotBuilt::NotTried("it has no source in C, C++, Java or Python; for another language, say how to start it with --run".to_owned())),
            Some(Language::C | Language::Cpp) => self.native(&sources),
            Some(Language::Java) => self.java(&sources),
            Some(Language::Python) => self.python(&sources),
        }
    }

    fn native(&self, sources: &[Source]) -> Result<Built, NotBuilt> {
        let compiler = match sources
            .iter()
            .any(|source| source.language == Language::Cpp)
        {
            true => installed(&["c++", "g++", "clang++"], "C++ compiler")?,
            false => installed(&["cc", "gcc", "clang"], "C compiler")?,
        };
        let steering = self.scratch.tool("steer.c");
        std::fs::write(&steering, include_str!("steer.c"))?;
        let units = sources
            .iter()
            .filter(|source| !sources.iter().any(|other| source.is_used_by(other)));
        let launch = Launch::new(compiler, Limits::COMPILER)
            .with(["-w", "-o", PROGRAM, "-iquote"])
            .with([self.home])
            .with(units.map(|source| &source.path))
            .with(["-x", "c"])
            .with([steering])
            .with(["-x", "none", "-lm", "-ldl"]);
        self.compile(&launch)?;
        Ok(Built {
            launch: Launch::new(PROGRAM, Limits::STEERED),
            can_be_steered: true,
        })
    }

    fn java(&self, sources: &[Source]) -> Result<Built, NotBuilt> {
        let (javac, java) = (
            installed(&["javac"], "Java compiler")?,
            installed(&["java"], "Java runtime")?,
        );
        let mut files = Vec::new();
        for source in sources {
            let named = source.public_class().map_or(source.path.clone(), |class| {
                source.path.with_file_name(format!("{class}.java"))
            });
            std::fs::rename(
                self.scratch.work().join(&source.path),
                self.scratch.work().join(&named),
            )?;
            files.push(named);
        }
        let encoding = if sources.iter().all(|source| source.is_utf8) {
            "UTF-8"
        } else {
            "windows-1252"
        };
        std::fs::create_dir_all(self.scratch.work().join(CLASSES))?;
        let launch =
            Launch::new(javac, Limits::COMPILER).with(JVM_FLAGS.map(|flag| format!("-J{flag}")));
        self.compile(
            &launch
                .with([
                    "-nowarn",
                    "-proc:none",
                    "-encoding",
                    encoding,
                    "-d",
                    CLASSES,
                ])
                .with(files),
        )?;
        let class = the_start(
            sources
                .iter()
                .filter_map(|source| Some((source, source.main_class()?)))
                .collect(),
        )?;
        Ok(Built {
            launch: Launch::new(java, Limits::UNSTEERED)
                .with(JVM_FLAGS)
                .with(["-cp", CLASSES, &class]),
            can_be_steered: false,
        })
    }

    fn python(&self, sources: &[Source]) -> Result<Built, NotBuilt> {
        let python = real_python(&installed(&["python3", "python"], "Python")?);
        let tops = sources.iter().filter(|source| {
            source.stem() != "__init__" && !sources.iter().any(|other| source.is_used_by(other))
        });
        let script = the_start(tops.map(|source| (source, &source.path)).collect())?;
        let launch = Launch::new(python, Limits::STEERED).with(["-B"]);
        self.compile(
            &launch
                .clone()
                .with(["-I", "-c", CHECK_PYTHON])
                .with([script]),
        )?;
        let steering = self.scratch.tool("steer.py");
        std::fs::write(&steering, include_str!("steer.py"))?;
        Ok(Built {
            launch: launch.with([&steering, script]),
            can_be_steered: true,
        })
    }

    fn compile(&self, launch: &Launch) -> Result<(), NotBuilt> {
        // A slow compiler can seem to be waiting for input.
        let mut said = String::new();
        let go_on = &mut |printed: &str| {
            said += printed;
            Some(String::new())
        };
        let (last, stop) = self.session.run(launch, go_on).map_err(NotBuilt::Failed)?;
        said += &last;
        let lines = said
            .lines()
            .take(COMPILER_LINES)
            .map(str::to_owned)
            .collect();
        match stop {
            Stop::Exited(0) => Ok(()),
            Stop::Stopped(limit) => Err(NotBuilt::Broken(
                format!("the compiler was stopped, as {limit}"),
                lines,
            )),
            _ => Err(NotBuilt::Broken("it does not build".to_owned(), lines)),
        }
    }
}

/// Of the places where a program could start, the only one that is not a test, or else the one called main, or game.
fn the_start<T>(mut starts: Vec<(&Source, T)>) -> Result<T, NotBuilt> {
    let is_a_test = |stem: &str| stem.contains("test");
    let preferences: [&dyn Fn(&str) -> bool; 3] = [
        &|stem| !is_a_test(stem),
        &|stem| stem.contains("main"),
        &|stem| stem.contains("game"),
    ];
    for is_preferred in preferences {
        if starts
            .iter()
            .any(|start| is_preferred(&start.0.stem().to_lowercase()))
        {
            starts.retain(|start| is_preferred(&start.0.stem().to_lowercase()));
        }
    }
    let names: Vec<String> = starts.iter().map(|start| start.0.stem()).collect();
    match starts.pop() {
        None => Err(NotBuilt::Broken(
            "it has no main to start from".to_owned(),
            Vec::new(),
        )),
        Some(only) if starts.is_empty() => Ok(only.1),
        Some(_) => Err(NotBuilt::NotTried(format!(
            "it has several programs ({}); name one of them, or for a class give FOLDER/*",
            names.join(", ")
        ))),
    }
}

/// The first of these programs that is on the `PATH`.
fn installed(names: &[&str], what: &str) -> Result<PathBuf, NotBuilt> {
    let folders: Vec<PathBuf> =
        std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default())
            .filter(|folder| folder.is_absolute())
            .collect();
    let mut places = names
        .iter()
        .flat_map(|name| folders.iter().map(move |folder| folder.join(name)));
    places.find(|place| place.is_file()).ok_or_else(|| {
        NotBuilt::NotTried(format!("this machine has no {what}, which is not the student's fault; install {}, and grade it again", names.join(" or ")))
    })
}

/// A version manager's stand-in is slow to start, and needs its owner's settings.
fn real_python(found: &Path) -> PathBuf {
    static REAL: OnceLock<PathBuf> = OnceLock::new();
    let ask = || {
        let said = Command::new(found)
            .args(["-I", "-c", "import sys; print(sys.executable)"])
            .stdin(Stdio::null())
            .output()
            .ok()?;
        Some(PathBuf::from(
            String::from_utf8(said.stdout).ok()?.trim_end(),
        ))
        .filter(|path| path.is_file())
    };
    REAL.get_or_init(|| ask().unwrap_or_else(|| found.to_owned()))
        .clone()
}
