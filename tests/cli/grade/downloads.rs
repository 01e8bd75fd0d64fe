//! `--class`, on made-up downloads that are named as each site names them.

use std::io::{Cursor, Write};

use serde_json::{Value as Json, json};
use zip::write::SimpleFileOptions;

use super::{can_build, changed, folder_with};
use crate::{Run, run_in};

type Files<'a> = &'a [(&'a str, &'a [u8])];

fn zipped(files: Files<'_>) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        archive
            .start_file(*name, SimpleFileOptions::default())
            .unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// Right, and with one fault.
pub fn programs() -> [String; 2] {
    [
        changed("casino.py", &[]),
        changed("casino.py", &[("total in (7, 11)", "total == 7")]),
    ]
}

fn grade_zip(files: Files<'_>, flags: &str) -> Run {
    let folder = folder_with(&[]);
    std::fs::write(folder.path().join("class.zip"), zipped(files)).unwrap();
    let result = run_in(
        folder.path(),
        &format!("grade casino-craps --class class.zip {flags}"),
    );
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    result
}

fn rows(result: &Run) -> Json {
    let rows = result.json();
    rows.as_array()
        .unwrap()
        .iter()
        .map(|row| json!([row["student"], row["id"], row["late"], row["verdict"]]))
        .collect()
}

#[test]
fn each_sites_download_gives_a_row_a_student() {
    if !can_build("craps.py") {
        return;
    }
    let [right, wrong] = programs().map(String::into_bytes);
    let project = zipped(&[
        ("craps/src/game.py", &right),
        ("__MACOSX/craps/src/._game.py", b"\0"),
        ("craps/run.txt", b"7"),
    ]);
    let twice = zipped(&[("again.zip", &project)]);
    let sites: [(Files<'_>, Json, &[&str]); 4] = [
        (
            &[
                ("leeann_10231_880001_main.py", b"import my_game"),
                ("leeann_10231_880002_my_game.py", &wrong),
                ("leeann_10231_880009_my_game-1.py", &right),
                ("o_neil_2_LATE_10232_880003_lab_5_2027.py", &wrong),
                ("wucy3_10233_880004_project.zip", &twice),
                ("xu_104_9004_20231234_part-1.py", &right),
                ("xu_104_9005_20231234_part-2.py", &wrong),
                ("zdee_10234_text.html", b"<p>Sorry</p>"),
            ],
            json!([
                ["leeann", "10231", false, "ok"],
                ["o_neil_2", "10232", true, "wrong"],
                ["wucy3", "10233", false, "ok"],
                ["xu", "104", false, "review"],
                ["zdee", "10234", false, "unreadable"]
            ]),
            &["880002_my_game.py", "text.html"],
        ),
        (
            &[
                ("Lab 5/Ann Lee_71_assignsubmission_file/game.py", &right),
                (
                    "Lab 5/Ann Lee_71_assignsubmission_onlinetext/onlinetext.html",
                    b"Done",
                ),
                (
                    "Lab 5/Ann Lee_72_assignsubmission_file_/src/game.py",
                    &wrong,
                ),
                (
                    "Lab 5/Zoë Ñu_73_assignsubmission_file_project.zip",
                    &project,
                ),
            ],
            json!([
                ["Ann Lee", "71", null, "ok"],
                ["Ann Lee", "72", null, "wrong"],
                ["Zoë Ñu", "73", null, "ok"]
            ]),
            &["onlinetext.html"],
        ),
        (
            &[
                (
                    "Lab_5_s_alee_attempt_2027-01-09-23-59-01.txt",
                    b"Name: Ann Lee (s_alee)\r\nAssignment: Lab_5\r\n",
                ),
                ("Lab_5_s_alee_attempt_2027-01-09-23-59-01_old.py", &wrong),
                ("Lab_5_s_alee_attempt_2027-01-10-08-00-00_new.py", &right),
                ("Lab_5_b_ng_attempt_2027-01-08-10-00-00_my_game.py", &wrong),
            ],
            json!([
                ["Ann Lee", "s_alee", null, "ok"],
                ["b_ng", "b_ng", null, "wrong"]
            ]),
            &["old.py", "59-01.txt"],
        ),
        (
            &[
                ("4411-902 - Ann Lee - Oct 9, 2026 1250 AM/game.py", &wrong),
                ("4411-902 - Ann Lee - Oct 9, 2026 905 AM/game.py", &right),
                ("4411-902 - Ann Lee - Sep 30, 2026 1050 PM/game.py", &wrong),
                (
                    "4412-902 - Ben Ng-Wu - Oct 21, 2026 1050 PM - game.py",
                    &wrong,
                ),
                ("4413-902 - Cy Wu - Oct 1, 2026 900 AM/game.py", &right),
                (
                    "4413-902 - Cy Wu - Oct 1, 2026 901 AM/notes.py",
                    b"Sorry I am late",
                ),
                ("index.html", b"<html>"),
            ],
            json!([
                ["Ann Lee", "4411", null, "ok"],
                ["Ben Ng-Wu", "4412", null, "wrong"],
                ["Cy Wu", "4413", null, "review"]
            ]),
            &["index.html", "1250 AM", "Sep 30"],
        ),
    ];
    for (files, due, passed_over) in sites {
        let result = grade_zip(files, "--json");
        assert_eq!(rows(&result), due, "{result:?}");
        assert!(
            passed_over.iter().all(|name| result.err.contains(name)),
            "{}",
            result.err
        );
    }
}

#[test]
fn a_folder_with_a_file_or_folder_each_is_a_class() {
    if !can_build("craps.py") {
        return;
    }
    let [right, wrong] = programs();
    let folder = folder_with(&[
        ("class/lab_2027_01_ann.py", &right),
        ("class/lab_2027_01_ben.py", &wrong),
        ("class/lab_2027_01_cy/game.py", &wrong),
        ("class/notes.txt", "Mine"),
        ("secret/answer.py", &right),
    ]);
    std::fs::create_dir(folder.path().join("class/zed")).unwrap();
    std::os::unix::fs::symlink(
        "../../secret/answer.py",
        folder.path().join("class/zed/game.py"),
    )
    .unwrap();
    let said = run_in(
        folder.path(),
        "grade casino-craps --class class --feedback notes",
    )
    .out;
    for words in [
        "4 submissions: 1 ok, 2 wrong, 1 unreadable",
        "2  first-roll-wins",
        "notes.txt",
    ] {
        assert!(said.contains(words), "{said}");
    }
    assert!(folder.path().join("notes/lab_2027_01_cy.md").exists());
}

#[test]
fn a_bad_archive_is_refused_and_stops_nobody_else() {
    if !can_build("craps.py") {
        return;
    }
    let [right, _] = programs().map(String::into_bytes);
    let deep = (0..4).fold(zipped(&[("game.py", &right)]), |inner, _| {
        zipped(&[("more.zip", &inner)])
    });
    // Byte 24 of a file's record in a zip's directory is its size (APPNOTE 4.3.12).
    let said_to_be = |bytes: u32| {
        let mut archive = zipped(&[("game.py", &right)]);
        let record = archive
            .windows(4)
            .rposition(|four| four == b"PK\x01\x02")
            .unwrap();
        archive[record + 24..record + 28].copy_from_slice(&bytes.to_le_bytes());
        archive
    };
    let names: Vec<String> = (0..2001).map(|number| format!("{number}.py")).collect();
    let crowded = zipped(&Vec::from_iter(
        names.iter().map(|name| (name.as_str(), &b""[..])),
    ));
    let result = grade_zip(
        &[
            ("../outside.py", &right),
            ("ann.py", &right),
            ("crowded.zip", &crowded),
            ("deep.zip", &deep),
            ("escapes.zip", &zipped(&[("..\\..\\outside.py", &right)])),
            ("huge.zip", &said_to_be(4_000_000_000)),
            ("liar.zip", &said_to_be(10)),
            ("torn.zip", b"PK\x03\x04"),
        ],
        "--json",
    );
    let rows = result.json();
    let causes = [
        "leaves its archive",
        "every check passed",
        "2,000 files",
        "nested",
        "leaves its archive",
        "100 MB",
        "cannot be opened",
        "torn.zip",
    ];
    assert_eq!(
        (rows.as_array().unwrap().len(), result.code),
        (causes.len(), 2)
    );
    for (row, cause) in rows.as_array().unwrap().iter().zip(causes) {
        assert!(row["message"].as_str().unwrap().contains(cause), "{row}");
    }
    assert!(
        grade_zip(&[("index.html", b"")], "")
            .err
            .contains("no student's work")
    );
}
