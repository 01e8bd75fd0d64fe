//! Finding this machine's compilers and interpreters, and the folders that they need to read.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;

#[derive(Clone)]
pub struct Tool {
    pub program: PathBuf,
    pub folders: Vec<PathBuf>,
}

/// The first of these programs that is on the `PATH`.
pub fn find(names: &[&str]) -> Option<Tool> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let folders: Vec<PathBuf> = std::env::split_paths(&path)
        .filter(|folder| folder.is_absolute())
        .collect();
    let mut places = names
        .iter()
        .flat_map(|name| folders.iter().map(move |folder| folder.join(name)));
    let program = places.find(|place| place.is_file())?;
    let real = program.canonicalize().ok()?;
    Some(Tool {
        folders: installation(&real).into_iter().chain([real]).collect(),
        program,
    })
}

/// What holds a program's `bin`, unless that is where a person keeps their own things.
fn installation(program: &Path) -> Option<PathBuf> {
    let root = program
        .parent()
        .filter(|folder| folder.ends_with("bin"))?
        .parent()?;
    let is_personal = std::env::home_dir().is_some_and(|home| {
        home.starts_with(root) || home.join(".local") == root || home.join(".cargo") == root
    });
    (!is_personal && root.join("lib").is_dir()).then(|| root.to_owned())
}

/// The error says what to install. `package` is the name that Debian and Ubuntu give it.
pub fn require(names: &[&str], what: &str, package: &str) -> Result<Tool, String> {
    find(names).ok_or_else(|| {
        format!("this machine has no {what}, which is not the student's fault; install it, as with `apt install {package}`, and grade again")
    })
}

/// A version manager's stand-in is slow to start, and needs its owner's settings. So the real one is asked for, once.
/// With it comes its path for imports, which it is then spared working out at each start.
pub fn python() -> Result<(Tool, String), String> {
    static REAL: OnceLock<Option<(Tool, String)>> = OnceLock::new();
    let found = require(&["python3", "python"], "Python", "python3")?;
    let ask = || {
        let question = "import sys; print(':'.join(sys.path), sys.executable, sys.prefix, sys.base_prefix, sep='\\n')";
        let said = Command::new(&found.program)
            .args(["-I", "-c", question])
            .stdin(Stdio::null())
            .output()
            .ok()?;
        let (imports, rest) = std::str::from_utf8(&said.stdout).ok()?.split_once('\n')?;
        let mut lines = rest.lines().map(PathBuf::from);
        let program = lines.next().filter(|path| path.is_file())?;
        let parts = lines
            .flat_map(|prefix| ["bin", "lib", "lib64", "pyvenv.cfg"].map(|part| prefix.join(part)));
        Some((
            Tool {
                program,
                folders: parts.collect(),
            },
            imports.to_owned(),
        ))
    };
    Ok(REAL
        .get_or_init(ask)
        .clone()
        .unwrap_or((found, String::new())))
}
