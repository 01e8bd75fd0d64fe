//! `--gradebook` and `--roster`, on made-up exports in each site's form.

use super::downloads::programs;
use super::{can_build, folder_with};
use crate::{Run, run_in};

const UNDECIDED: &str = "import random\nprint('Lucky' if random.random() < 0.5 else 'Unlucky')";

/// The names are of work that gets 9/9, gets 8/9, and is left to a person.
fn upload(names: [&str; 3], roster: &[u8], flags: &str) -> (Run, String) {
    let [right, wrong] = programs();
    let paths = names.map(|name| format!("class/{name}"));
    let folder = folder_with(&[
        (&paths[0], &right),
        (&paths[1], &wrong),
        (&paths[2], UNDECIDED),
    ]);
    std::fs::write(folder.path().join("export.csv"), roster).unwrap();
    let result = run_in(
        folder.path(),
        &format!("grade casino-craps --class class --roster export.csv --gradebook up.csv {flags}"),
    );
    assert_eq!(
        std::fs::read(folder.path().join("export.csv")).unwrap(),
        roster
    );
    (
        result,
        std::fs::read_to_string(folder.path().join("up.csv")).unwrap_or_default(),
    )
}

const CANVAS_FILES: [&str; 3] = [
    "leeann_101_9001_a.py",
    "ngben_LATE_102_9002_b.py",
    "wucy_103_9003_c.py",
];
const CANVAS: &str = "Student,ID,SIS User ID,Section,Lab 1 (51),Lab 10 (52),Current Score
,,,,Manual Posting,,
    Points Possible,,,,18.00,5.00,(read only)
\"Lee, Ann\",101,007,=A,[a],4.50,90.00
\"Ng, Bén\",102,008,B,[b],,
\"Wu, Cy\",103,009,B,3.00,,
\"Absent, Dee\",104,010,B,,,
";

fn blank(roster: &str) -> String {
    roster.replace("[a]", "").replace("[b]", "")
}

#[test]
fn each_sites_export_gets_one_column_filled_and_scaled() {
    if !can_build("craps.py") {
        return;
    }
    let moodle = "\u{feff}ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung,Bewertung kann geändert werden
Teilnehmer/in72,Ann Lee,a2@example.org,Abgegeben,[b],\"100,00\",Ja
Teilnehmer/in71,Ann Lee,a1@example.org,Abgegeben,[a],\"100,00\",Ja
Teilnehmer/in73,Cy Wu,c@example.org,Abgegeben,,\"100,00\",Ja
";
    let blackboard = "Last Name,First Name,Username,Total [Total Pts: up to 10 Score] |7,\"Lab 5 [Total Pts: 1,000 Score] |1281892\"\r
Lee,Ann,ALee,,[a]\r
Ng,Ben,b_ng,,[b]\r
Wu,Cy,cwu,,Needs Grading\r
";
    let brightspace = "OrgDefinedId,Last Name,First Name,Lab 5 Points Grade <Numeric MaxPoints:45 Weight:10>,End-of-Line Indicator
#01,Lee,Ann Marie,[a],#
#02,O'Neil,Zoë,[b],#
#04,Zoë,O'Neil,,#
#03,Wu,Cy,,#
";
    let attempt = |user: &str| format!("Lab 5_{user}_attempt_2027-01-09-23-59-01_a.py");
    let folder = |id: u8, name: &str| format!("{id}-902 - {name} - Oct 9, 2026 905 AM/a.py");
    for (names, roster, flags, marks) in [
        (
            CANVAS_FILES.map(str::to_owned),
            CANVAS,
            "--column 'lab 1'",
            ["18", "16"],
        ),
        (
            ["Ann Lee_71", "Ann Lee_72", "Cy Wu_73"]
                .map(|name| format!("{name}_assignsubmission_file/a.py")),
            moodle,
            "",
            ["100", "\"88,89\""],
        ),
        (
            ["alee", "b_ng", "cwu"].map(attempt),
            blackboard,
            "",
            ["1000", "888.89"],
        ),
        (
            [
                folder(1, "Ann Marie Lee"),
                folder(2, "Zoe\u{308} ONeil"),
                folder(3, "Cy Wu"),
            ],
            brightspace,
            "",
            ["45", "40"],
        ),
        (
            ["lee-ann.py", "008.py", "Cy Wu/a.py"].map(str::to_owned),
            CANVAS,
            "--column 'Lab 1 (51)'",
            ["18", "16"],
        ),
    ] {
        let (result, filled) = upload(
            names.each_ref().map(String::as_str),
            blank(roster).as_bytes(),
            flags,
        );
        assert_eq!(
            filled,
            roster.replace("[a]", marks[0]).replace("[b]", marks[1]),
            "{result:?}"
        );
        assert!(
            result.out.contains("for a person to mark"),
            "{}",
            result.out
        );
    }
}

#[test]
fn an_export_that_a_spreadsheet_has_saved_again_works_too() {
    if !can_build("craps.py") {
        return;
    }
    let semicolons = CANVAS
        .replace(", ", "_")
        .replace(',', ";")
        .replace('_', ", ")
        .replace('"', "")
        .replace('.', ",")
        .replace('\n', "\r\n");
    let windows_1252: Vec<u8> = blank(&semicolons).chars().map(|c| c as u8).collect();
    let names = [CANVAS_FILES[0], CANVAS_FILES[1], "stranger_999_9003_c.py"];
    let (result, filled) = upload(names, &windows_1252, "--column 52");
    assert_eq!(
        filled,
        format!(
            "\u{feff}{}",
            blank(&semicolons)
                .replace("4,50", "5")
                .replace("008;B;;", "008;B;;4,44")
        )
    );
    let said = result.out.replace('\n', " ");
    assert!(
        said.contains("roster: stranger (999).") && said.contains("Wu, Cy; Absent, Dee."),
        "{said}"
    );
}

#[test]
fn an_excused_student_stays_so_and_a_changed_mark_is_listed() {
    if !can_build("craps.py") {
        return;
    }
    let roster = CANVAS.replace("[a]", "EX").replace("[b]", "2.00");
    let (result, filled) = upload(CANVAS_FILES, roster.as_bytes(), "--column 'Lab 1'");
    assert_eq!(filled, roster.replace("2.00", "16"));
    assert!(
        result.out.contains("ngben (102), from 2.00"),
        "{}",
        result.out
    );
}

#[test]
fn an_unclear_column_is_refused_before_any_work() {
    for (roster, flags, words) in [
        (CANVAS, "", "`Lab 1 (51)`, `Lab 10 (52)`"),
        (CANVAS, "--column ID", "no column for marks"),
        (
            &CANVAS.replace("Lab 1 (", "Quiz ("),
            "--column 'Lab 1'",
            "no column for marks",
        ),
        ("PK\x03\x04", "", "save it as CSV"),
    ] {
        let (result, filled) = upload(CANVAS_FILES, roster.as_bytes(), flags);
        assert!(
            result.code == 2
                && result.err.contains(words)
                && result.out.is_empty()
                && filled.is_empty(),
            "{result:?}"
        );
    }
}

#[test]
fn a_grade_book_opens_in_a_spreadsheet_and_replaces_nothing() {
    if !can_build("craps.py") {
        return;
    }
    let [right, _] = programs();
    let folder = folder_with(&[
        ("class/=Zoë.py", &right),
        ("class/Cy.py", UNDECIDED),
        ("export.csv", CANVAS),
    ]);
    let grade = |flags: &str| {
        run_in(
            folder.path(),
            &format!("grade casino-craps --class class {flags}"),
        )
    };
    let read = |name: &str| std::fs::read_to_string(folder.path().join(name)).unwrap();
    grade("--gradebook marks.csv").ok();
    let book = read("marks.csv");
    assert!(
        book.starts_with("\u{feff}student,")
            && book.contains("\r\n'=Zoë,,,'=Zoë.py,ok,9,9,")
            && book.contains("Cy.py,review,,9,"),
        "{book}"
    );
    let edited = book.replace("review,,", "review,7,");
    std::fs::write(folder.path().join("marks.csv"), &edited).unwrap();
    grade("--gradebook marks.csv").ok();
    assert_eq!((read("marks.csv"), read("marks.new.csv")), (edited, book));
    for flags in [
        "--gradebook class/Cy.py",
        "--roster export.csv --column 51 --gradebook ./export.csv",
    ] {
        assert_eq!(grade(flags).code, 2);
    }
    assert_eq!(
        [read("class/Cy.py"), read("export.csv")],
        [UNDECIDED, CANVAS]
    );
}
