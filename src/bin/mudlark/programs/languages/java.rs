//! Java.

use std::path::{Path, PathBuf};

use mudlark::app::grading::Language;

use super::builder::{Builder, Built, NotBuilt};
use super::class_file::ClassFile;
use crate::files;
use crate::programs::launch::{Launch, Limits};
use crate::programs::toolchains;

const CLASSES: &str = "mudlark-classes";
/// The flags that make the JVM start quickly and stay small, and speak as we expect.
const JVM_FLAGS: [&str; 7] = [
    "-XX:+UseSerialGC",
    "-XX:TieredStopAtLevel=1",
    "-XX:-UsePerfData",
    "-Xmx256m",
    "-Dfile.encoding=UTF-8",
    "-Duser.language=en",
    "-Djava.awt.headless=true",
];
const JAVAC_FLAGS: [&str; 7] = [
    "-nowarn",
    "-proc:none",
    "-XDstringConcat=inline",
    "-encoding",
    "UTF-8",
    "-d",
    CLASSES,
];
const MAX_ATTEMPTS: usize = 4;

pub fn build(builder: &Builder<'_>, sources: &[&Path]) -> Result<Vec<Built>, NotBuilt> {
    let tool = |name| {
        toolchains::require(&[name], "Java compiler", "default-jdk-headless")
            .map_err(NotBuilt::NotTried)
    };
    let (javac, java) = (tool("javac")?, tool("java")?);
    let steering = builder.provide("Steer.java", include_str!("../steer/java/Steer.java"))?;
    let compiler = Launch::of(&javac, Limits::COMPILER)
        .with(JVM_FLAGS.map(|flag| format!("-J{flag}")))
        .with(JAVAC_FLAGS)
        .with([steering]);
    let files = compile(builder, &compiler, sources)?;
    let (compiled, mut programs) = (builder.scratch().work().join(CLASSES), Vec::new());
    let classes = builder.scratch().root().join("classes");
    for found in files::gather(std::slice::from_ref(&compiled))
        .iter()
        .filter(|found| found.refusal.is_none())
    {
        let (bytes, name) = (
            std::fs::read(&found.path)?,
            found.path.strip_prefix(&compiled).unwrap_or(&found.path),
        );
        let class = if name.starts_with("mudlark") {
            None
        } else {
            ClassFile::parse(&bytes)
        };
        if class.as_ref().is_some_and(ClassFile::has_main) {
            let source = files
                .iter()
                .find(|(_, compiled_as)| compiled_as.file_stem() == name.file_stem())
                .map_or(sources[0], |file| file.0);
            let launch = Launch::of(&java, Limits::STEERED)
                .with(JVM_FLAGS)
                .with([Path::new("-cp"), &classes]);
            let class = name.with_extension("").to_string_lossy().replace('/', ".");
            programs.push(Built::new(
                source,
                Some(Language::Java),
                launch.with(["mudlark.Steer", &class]),
            ));
        }
        builder.scratch().provide(
            &format!("classes/{}", name.display()),
            &class.and_then(ClassFile::steered).unwrap_or(bytes.clone()),
        )?;
    }
    Ok(programs)
}

/// A file is renamed where the compiler asks, and one that fails and has no `main`, as a unit test does, is left out.
/// Returns each source with the name that it was compiled under.
fn compile<'a>(
    builder: &Builder<'_>,
    compiler: &Launch,
    sources: &[&'a Path],
) -> Result<Vec<(&'a Path, PathBuf)>, NotBuilt> {
    let mut files: Vec<(&Path, PathBuf)> = sources
        .iter()
        .map(|&source| (source, source.to_owned()))
        .collect();
    let mut complaint = None;
    for attempt in 0..MAX_ATTEMPTS {
        let compilation =
            builder.compile(&compiler.clone().with(files.iter().map(|file| &file.1)))?;
        if compilation.is_done {
            return Ok(files);
        }
        let errors_in = |file: &Path| {
            compilation
                .said
                .lines()
                .filter_map(|line| line.strip_prefix(file.to_str()?)?.split_once(": error: "))
                .map(|parts| parts.1)
                .collect::<Vec<_>>()
        };
        let before = files.clone();
        for (number, (source, file)) in files.iter_mut().enumerate() {
            if let Some((_, name)) = errors_in(file)
                .iter()
                .find_map(|error| error.split_once("should be declared in a file named "))
            {
                *file = builder.provide(
                    &format!("java/{attempt}/{number}/{}", name.replace('/', "")),
                    &builder.read(source)?,
                )?;
            }
        }
        if files == before {
            files.retain(|(source, file)| {
                errors_in(file).is_empty()
                    || builder
                        .read(source)
                        .is_ok_and(|text| text.contains("void main"))
            });
            complaint = complaint.or(Some(compilation.broken()));
        }
        if files == before || files.is_empty() {
            break;
        }
    }
    Err(complaint.unwrap_or_else(|| {
        NotBuilt::Broken(
            "it has two public classes in one file".to_owned(),
            Vec::new(),
        )
    }))
}
