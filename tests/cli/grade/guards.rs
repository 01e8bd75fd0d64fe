//! Programs that misbehave are stopped, and leave nothing behind.

use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use super::{Row, can_build, changed, folder_with, grade};
use crate::{MUDLARK, command, finish, run_in};

fn in_c(body: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n#include <unistd.h>\nint main(void) {{ {body} }}\n"
    )
}

#[test]
fn a_program_that_loops_floods_crashes_or_waits_for_ever_is_wrong() {
    let cases = [
        ("for (;;) {}", "neither printed nor asked"),
        ("for (;;) puts(\"Roll again\");", "printed over 2 MB"),
        ("*(volatile int *)0 = 1;", "segmentation fault"),
        ("for (;;) pause();", "neither printed nor asked"),
    ];
    std::thread::scope(|scope| {
        for (body, words) in cases {
            scope.spawn(move || {
                grade("craps", "stuck.c", &in_c(body))
                    .inspect(|row| row.fails("wrong", "ends", words))
            });
        }
    });
    grade("craps", "crash.py", "print(1 / 0)").inspect(|row| row.fails("wrong", "ends", "crashed"));
}

#[test]
#[cfg(target_os = "linux")]
fn memory_and_processes_are_limited() {
    let cases = [
        (
            "char *all = malloc(3000u << 20); for (unsigned i = 0; i < 3000u << 20; i += 4096) all[i] = 1; puts(all);",
            "MB of memory",
        ),
        (
            "if (mmap(0, 3000u << 20, PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0) == MAP_FAILED) abort();",
            "abort",
        ),
        (
            "for (int i = 0; i < 50; i++) if (!fork()) break; pause();",
            "over 32 processes",
        ),
        (
            "for (int i = 0; i < 50; i++) if (fork()) wait(0); else if (fork()) _exit(0); else break; pause();",
            "over 32 processes",
        ),
    ];
    for (body, words) in cases {
        let source = format!(
            "#include <sys/mman.h>\n#include <sys/wait.h>\n{}",
            in_c(body)
        );
        grade("craps", "greedy.c", &source).inspect(|row| row.fails("wrong", "ends", words));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn neither_the_build_nor_the_run_can_read_a_classmate_or_the_teacher() {
    if !can_build("ann.c") || !can_build("dee.py") {
        return;
    }
    let folder = folder_with(&[
        ("class/ben.c", &changed("craps.c", &[])),
        ("class/dee.py", &changed("craps.py", &[])),
        ("class/copy.c", "#include \"ben.c\""),
        ("class/copy.py", "import dee"),
        ("private/marks.csv", "Top secret"),
    ]);
    let marks = folder.path().join("private/marks.csv");
    std::fs::write(
        folder.path().join("class/peek.c"),
        format!("#include {marks:?}"),
    )
    .unwrap();
    std::fs::write(
        folder.path().join("class/peek.py"),
        format!("print(open({marks:?}).read())\n1 / 0"),
    )
    .unwrap();
    let result = run_in(
        folder.path(),
        "grade craps class/copy.c class/copy.py class/peek.c class/peek.py --json",
    );
    let verdicts: Vec<_> = result
        .json()
        .as_array()
        .unwrap()
        .iter()
        .map(|row| row["verdict"].clone())
        .collect();
    assert!(
        verdicts == ["broken", "review", "broken", "wrong"] && !result.out.contains("Top secret"),
        "{result:?}"
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_program_cannot_write_outside_connect_or_see_the_teachers_settings() {
    if !can_build("nosy.py") {
        return;
    }
    let server = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    server.set_nonblocking(true).unwrap();
    let (outside, port) = (
        tempfile::tempdir().unwrap(),
        server.local_addr().unwrap().port(),
    );
    let marks = outside.path().join("marks.csv");
    std::fs::write(&marks, "Ann,7").unwrap();
    let before = marks.metadata().unwrap();
    let tries = format!(
        "import os, socket\nassert 'MARKING_KEY' not in os.environ and os.getuid() != 0\nopen('own.txt', 'w').write('allowed')\nmarks = {marks:?}\n\
   for attempt in (lambda: open(marks, 'w'), lambda: os.truncate(marks, 0), lambda: os.chmod(marks, 0), lambda: os.utime(marks, (0, 0)), \
   lambda: os.remove(marks), lambda: socket.create_connection(('127.0.0.1', {port}))):\n    \
   try:\n        attempt()\n    except OSError:\n        pass\n"
    );
    let folder = folder_with(&[("nosy.py", &(tries + changed("casino.py", &[]).as_str()))]);
    let mut mudlark = command(MUDLARK, "grade casino-craps nosy.py --json");
    let result = finish(mudlark.current_dir(&folder).env("MARKING_KEY", "1"), "");
    Row(result.json()[0].clone()).has_full_marks();
    assert!(!folder.path().join("own.txt").exists());
    let facts =
        |file: std::fs::Metadata| (file.len(), file.permissions(), file.modified().unwrap());
    assert_eq!(facts(marks.metadata().unwrap()), facts(before));
    assert!(server.accept().is_err());
}

#[test]
#[cfg(target_os = "linux")]
fn without_landlock_root_confines_by_becoming_another_user() {
    use std::os::unix::fs::PermissionsExt;

    use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};
    if !can_build("ann.c") {
        return;
    }
    let peek = ("int seed,", "if (fopen(MARKS, \"r\")) abort();\nint seed,");
    let folder = folder_with(&[("marks.csv", "Top secret")]);
    let marks = format!("#define MARKS {:?}\n", folder.path().join("marks.csv"));
    std::fs::write(
        folder.path().join("ann.c"),
        marks + changed("craps.c", &[peek]).as_str(),
    )
    .unwrap();
    // The filter binds this thread and what it starts, as an older kernel would.
    let no_landlock = [(libc::SYS_landlock_create_ruleset, Vec::new())].into();
    let filter = SeccompFilter::new(
        no_landlock,
        SeccompAction::Allow,
        SeccompAction::Errno(libc::ENOSYS as u32),
        std::env::consts::ARCH.try_into().unwrap(),
    );
    let filter = BpfProgram::try_from(filter.unwrap()).unwrap();
    let with_mode = |mode| {
        std::fs::set_permissions(&folder, std::fs::Permissions::from_mode(mode)).unwrap();
        let run = || {
            seccompiler::apply_filter(&filter).unwrap();
            run_in(folder.path(), "grade craps ann.c --json")
        };
        std::thread::scope(|scope| scope.spawn(run).join().unwrap())
    };
    assert!(with_mode(0o755).err.contains("--unconfined"));
    let closed = with_mode(0o700);
    if rustix::process::geteuid().is_root() {
        Row(closed.json()[0].clone()).has_full_marks();
    } else {
        assert!(closed.err.contains("--unconfined"));
    }
}

/// The processes that are at work somewhere in this folder, even if it has been deleted.
fn processes_in(folder: &Path) -> usize {
    let processes = std::fs::read_dir("/proc").unwrap().flatten();
    processes
        .filter(|process| {
            process
                .path()
                .join("cwd")
                .read_link()
                .is_ok_and(|place| place.starts_with(folder))
        })
        .count()
}

#[test]
#[cfg(target_os = "linux")]
fn nothing_is_left_behind_even_after_ctrl_c() {
    if !can_build("daemon.c") {
        return;
    }
    let daemon = "if (!fork()) { setsid(); fclose(fopen(\"started\", \"w\")); for (;;) pause(); }";
    for (ending, signal) in [
        ("abort();", 0),
        ("for (;;) pause();", 2),
        ("for (;;) pause();", 15),
    ] {
        let is_interrupted = signal != 0;
        let folder = folder_with(&[("daemon.c", &in_c(&format!("{daemon} {ending}")))]);
        let scratch = tempfile::tempdir().unwrap();
        let copies = || std::fs::read_dir(&scratch).unwrap().flatten();
        let mut mudlark = command(MUDLARK, "grade craps daemon.c");
        mudlark.current_dir(&folder).env("TMPDIR", scratch.path());
        let mut mudlark = mudlark
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        if is_interrupted {
            while !copies().any(|copy| copy.path().join("work/started").exists()) {
                assert!(mudlark.try_wait().unwrap().is_none());
                std::thread::sleep(Duration::from_millis(10));
            }
            assert!(processes_in(scratch.path()) >= 2);
            command("kill", &format!("-{signal} {}", mudlark.id()))
                .status()
                .unwrap();
        }
        let status = mudlark.wait().unwrap();
        assert_eq!(
            (status.code(), status.signal()),
            if is_interrupted {
                (None, Some(signal))
            } else {
                (Some(1), None)
            }
        );
        assert_eq!((processes_in(scratch.path()), copies().count()), (0, 0));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_container_whose_session_is_led_from_outside_can_grade() {
    let in_a_container = |words: &str| {
        let namespaces = "--map-root-user --pid --fork --mount-proc";
        command("unshare", &format!("{namespaces} {words}"))
    };
    let tried = in_a_container("true").output();
    if !tried.is_ok_and(|tried| tried.status.success()) {
        return crate::skip("this machine lets us make no namespaces");
    }
    if !can_build("daemon.c") {
        return;
    }
    let daemon = in_c("if (!fork()) for (setsid();;) pause(); usleep(50000); abort();");
    let folder = folder_with(&[("daemon.c", &daemon)]);
    let mut mudlark = in_a_container(&format!("{MUDLARK:?} grade craps daemon.c --json"));
    let result = finish(mudlark.current_dir(&folder), "");
    Row(result.json()[0].clone()).fails("wrong", "ends", "abort");
}
