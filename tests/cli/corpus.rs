//! Scores the reader on `tests/data/corpus`. `cargo test --test cli corpus -- --nocapture` prints the table.

use serde_json::Value as Json;

use crate::{data, fed, run};

#[test]
fn no_honest_file_is_wrong_and_no_fewer_faults_are_caught() {
    let labels: Vec<Json> = serde_json::from_str(&data("corpus/expected.json")).unwrap();
    let [mut honest, mut read, mut faulty, mut caught, mut placed] = [0; 5];
    for label in &labels {
        let (game, file) = (
            label["game"][0].as_str().unwrap(),
            label["file"].as_str().unwrap(),
        );
        let row = &run(&format!("check {game} corpus/{file} --json")).json()[0];
        if label["truth"] == "right" {
            assert_ne!(row["verdict"], "wrong", "{row}");
            honest += 1;
            read += i32::from(row["verdict"] == "ok");
        } else {
            let lines = label["lines"][0].as_u64()..=label["lines"][1].as_u64();
            faulty += 1;
            caught += i32::from(row["verdict"] == "wrong");
            placed += i32::from(row["verdict"] == "wrong" && lines.contains(&row["line"].as_u64()));
        }
    }
    let table = format!("| {read} of {honest} | 0 | {caught} of {faulty} | {placed} |");
    println!(
        "| Honest files `ok` | Honest files `wrong` | Faults marked `wrong` | At the fault's own line |\n{table}"
    );
    assert!(read >= 56 && caught >= 49 && placed >= 44, "{table}");
    assert!(
        data("../../docs/teaching.md").contains(&table),
        "the manual should say {table}"
    );
}

#[test]
fn numbers_that_only_look_like_figures_accuse_nobody() {
    let bets = "Fortuna 1000\nPosta 20\nDadi 7\nYou win\nFortuna 1020\nPosta 100\nDadi 8\nDadi 7\nYou lose\nFortuna 920\n\
                Posta 20\nDadi 11\nYou win\nFortuna 940\nPosta 100\nDadi 6\nDadi 9\nDadi 6\nYou win\nFortuna 1040\n\
                Posta 20\nDadi 3\nYou lose\nFortuna 1020\nPosta 100\nDadi 7\nYou win\nFortuna 1120\n";
    let numbered_dice = "Dado 1: 1\nDado 2: 1\nSuma: 2\nHa perdido.\n";
    for transcript in [bets, numbered_dice] {
        let row = &fed("check casino-craps - --json", transcript).json()[0];
        assert_ne!(row["verdict"], "wrong", "{row}");
    }
}
