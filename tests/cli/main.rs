//! Tests through the `mudlark` program.

mod answers;
mod assignment_files;
mod assignments;
mod bad_input;
mod bounds;
mod check;
mod class;
mod comparing;
mod corpus;
mod every_game;
#[cfg(unix)]
mod grade;
mod habits;
mod known_layouts;
mod manual;
mod meaning;
mod random_games;
mod reasons;
mod reports;
mod sim;
mod stray_dice;
#[cfg(unix)]
mod terminal;
mod views;

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::Value as Json;

const MUDLARK: &str = env!("CARGO_BIN_EXE_mudlark");
const ROOT: &str = env!("CARGO_MANIFEST_DIR");

#[derive(Debug)]
struct Run {
    code: i32,
    out: String,
    err: String,
}

impl Run {
    #[track_caller]
    fn ok(self) -> String {
        assert_eq!(self.code, 0, "{self:?}");
        self.out
    }

    #[track_caller]
    fn json(&self) -> Json {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("{self:?}"))
    }

    #[track_caller]
    fn events(self) -> Vec<Json> {
        self.ok()
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }
}

fn command(program: impl AsRef<Path>, arguments: &str) -> Command {
    let mut command = Command::new(program.as_ref());
    command
        .args(shlex::split(arguments).unwrap())
        .current_dir(format!("{ROOT}/tests/data"));
    command
        .env("LC_ALL", "C.UTF-8")
        .env_remove("COLUMNS")
        .env_remove("NO_COLOR");
    command
}

fn finish(command: &mut Command, input: impl AsRef<[u8]>) -> Run {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref().to_vec());
    std::thread::spawn(move || stdin.write_all(&input));
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run {
        code: output.status.code().unwrap(),
        out: text(output.stdout),
        err: text(output.stderr),
    }
}

/// Runs mudlark in `tests/data`.
fn fed(arguments: &str, input: impl AsRef<[u8]>) -> Run {
    finish(&mut command(MUDLARK, arguments), input)
}

fn run(arguments: &str) -> Run {
    fed(arguments, "")
}

fn run_in(folder: &Path, arguments: &str) -> Run {
    finish(command(MUDLARK, arguments).current_dir(folder), "")
}

/// Runs mudlark beside a rule file called `game.rhai`.
fn with_rules(rules: &str, arguments: &str) -> Run {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("game.rhai"), rules).unwrap();
    run_in(folder.path(), arguments)
}

/// Whether this machine can build the file. If not, says that the test is skipped.
fn can_build(file: &str) -> bool {
    let tool = match file.rsplit('.').next().unwrap() {
        "c" => "cc",
        "cpp" => "c++",
        "java" => "javac",
        "m" => "octave-cli",
        _ => "python3",
    };
    let is_there = cfg!(unix) && Command::new(tool).arg("--version").output().is_ok();
    if !is_there {
        skip(&format!("there is no {tool} for {file}"));
    }
    is_there
}

fn skip(reason: &str) {
    assert!(
        std::env::var_os("CI").is_none(),
        "under CI no test may be skipped: {reason}"
    );
    // `eprintln!` would be hidden in a test that passes.
    let test = std::thread::current().name().unwrap_or("a test").to_owned();
    let notice = format!("SKIPPED {test}: {reason}\n");
    std::io::stderr().write_all(notice.as_bytes()).unwrap();
}

fn data(name: &str) -> String {
    std::fs::read_to_string(format!("{ROOT}/tests/data/{name}")).unwrap()
}

fn number(json: &Json) -> f64 {
    json.as_f64()
        .unwrap_or_else(|| panic!("{json} is not a number"))
}

fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(614);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}
