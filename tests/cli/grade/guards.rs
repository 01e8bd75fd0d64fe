//! Programs that misbehave are stopped, and leave nothing behind.

use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use super::{Row, can_build, changed, folder_with, grade};
use crate::{MUDLARK, command, finish};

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
        ("for (;;) getchar();", "waits for input for ever"),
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
    let greedy = "char *all = malloc(3000u << 20); if (!all) abort(); all[0] = 1; puts(all);";
    grade("craps", "greedy.c", &in_c(greedy)).inspect(|row| row.fails("wrong", "ends", "abort"));
    let many = "for (int i = 0; i < 50; i++) if (!fork()) break; pause();";
    grade("craps", "many.c", &in_c(many))
        .inspect(|row| row.fails("wrong", "ends", "over 32 processes"));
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
    let tries = format!(
        "import os, socket\nassert 'MARKING_KEY' not in os.environ\nopen('own.txt', 'w').write('allowed')\n\
         for attempt in (lambda: open({marks:?}, 'w'), lambda: socket.create_connection(('127.0.0.1', {port}))):\n    \
         try:\n        attempt()\n    except OSError:\n        pass\n"
    );
    let folder = folder_with(&[("nosy.py", &(tries + changed("casino.py", &[]).as_str()))]);
    let mut mudlark = command(MUDLARK, "grade casino-craps nosy.py --json");
    let result = finish(mudlark.current_dir(&folder).env("MARKING_KEY", "1"), "");
    Row(result.json()[0].clone()).has_full_marks();
    assert!(!folder.path().join("own.txt").exists());
    // Whichever way the kernel has it, the report must be true.
    let report = result.err.replace('\n', " ");
    assert_eq!(
        report.contains("that copy is denied"),
        !marks.exists(),
        "{report}"
    );
    assert_eq!(
        report.contains("network is denied"),
        server.accept().is_err(),
        "{report}"
    );
    assert!(report.contains("no defence against a determined attacker"));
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
    for (ending, is_interrupted) in [("abort();", false), ("for (;;) pause();", true)] {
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
            command("kill", &format!("-INT {}", mudlark.id()))
                .status()
                .unwrap();
        }
        assert_eq!(
            mudlark.wait().unwrap().code(),
            Some(if is_interrupted { 130 } else { 1 })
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
