//! From sources to programs that can be started, by this machine's own toolchains.

mod builder;
mod class_file;
mod java;
mod matlab;
mod native;
mod python;

use std::path::Path;

pub use builder::{Builder, Built, Compilation, NotBuilt};

use super::launch::{Launch, Limits};
use super::toolchains;

type Building = fn(&Builder<'_>, &[&Path]) -> Result<Vec<Built>, NotBuilt>;

const LANGUAGES: [(&[&str], Building); 4] = [
    (&["c", "C", "cc", "cpp", "cxx", "c++"], native::build),
    (&["java"], java::build),
    (&["py"], python::build),
    (&["m"], matlab::build),
];

/// Every program of every language, or why a language gave none.
pub fn build_all(builder: &Builder<'_>) -> Vec<Result<Vec<Built>, NotBuilt>> {
    let build = |(extensions, build): &(&[&str], Building)| {
        let files = builder.scratch().files.iter().map(|file| file.as_path());
        let sources: Vec<&Path> = files
            .filter(|file| {
                extensions
                    .iter()
                    .any(|extension| file.extension().is_some_and(|own| own == *extension))
            })
            .collect();
        (!sources.is_empty()).then(|| build(builder, &sources))
    };
    LANGUAGES.iter().filter_map(build).collect()
}

/// `{}` in the command stands for the submission's first file, which the shell gets as an argument and never as code.
pub fn by_command(builder: &Builder<'_>, command: &str) -> Built {
    let file = builder
        .scratch()
        .files
        .first()
        .map_or(Path::new(""), |file| file);
    let mut launch = Launch::new("/bin/sh", Limits::UNSTEERED)
        .with(["-c", &command.replace("{}", "\"$1\""), "sh"])
        .with([file]);
    // The programs that it names may be read, and the toolchains that they belong to.
    let named = command
        .split([' ', '\'', '"', ';', '&', '|'])
        .filter_map(|word| toolchains::find(&[word]));
    launch.toolchain.extend(
        named
            .filter(|tool| is_a_program(&tool.program))
            .flat_map(|tool| tool.folders),
    );
    let rustup = std::env::var_os("RUSTUP_HOME")
        .map(Into::into)
        .or(std::env::home_dir().map(|home| home.join(".rustup")));
    if let Some(rustup) = rustup.filter(|folder| folder.is_dir()) {
        launch.toolchain.push(rustup.clone());
        launch = launch.setting("RUSTUP_HOME", rustup);
    }
    Built::new(file, None, launch)
}

fn is_a_program(path: &Path) -> bool {
    rustix::fs::access(path, rustix::fs::Access::EXEC_OK).is_ok()
}
