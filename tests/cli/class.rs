//! `check` on the layouts that real programs print, and what it tells a teacher beyond the verdict.

use serde_json::{Value as Json, json};

use crate::{data, fed, run, run_in};

fn row(flags: &str, transcript: &str) -> Json {
    fed(&format!("check {flags} - --json"), transcript).json()[0].clone()
}

#[test]
fn each_file_of_the_class_gets_its_verdict() {
    let labels: Vec<Json> = serde_json::from_str(&data("class/expected.json")).unwrap();
    assert_eq!(labels.len(), 16);
    for label in labels {
        let game: Vec<&str> = label["game"]
            .as_array()
            .unwrap()
            .iter()
            .filter_map(Json::as_str)
            .collect();
        let file = label["file"].as_str().unwrap();
        let row = &run(&format!("check {} class/{file} --json", game.join(" "))).json()[0];
        match label["truth"].as_str().unwrap() {
            "right" => assert_eq!(row["verdict"], "ok", "{row}"),
            "wrong" => {
                let lines = label["lines"][0].as_u64()..=label["lines"][1].as_u64();
                assert!(
                    row["verdict"] == "wrong" && lines.contains(&row["line"].as_u64()),
                    "{row}"
                );
                assert_eq!(
                    row["faults"][0],
                    json!({"line": row["line"], "text": row["text"], "message": row["message"]})
                );
            }
            _ => {
                let message = row["message"].as_str().unwrap();
                assert!(
                    row["verdict"] == "incomplete" && message.contains("Also,"),
                    "{row}"
                );
            }
        }
    }
}

#[test]
fn independent_faults_are_listed_and_carried_ones_are_not() {
    let table = data("layouts/mud.txt");
    // One too many from line 4 on; and in a second game, line 6 alone is ten too many.
    let carried = [(52, 53), (56, 57), (63, 64), (68, 69), (72, 73), (71, 72)];
    let first = carried.iter().fold(table.clone(), |text, (was, is)| {
        text.replace(&was.to_string(), &is.to_string())
    });
    let row = row("mud", &format!("{first}{}", table.replace("63", "73")));
    let lines: Vec<&Json> = row["faults"]
        .as_array()
        .unwrap()
        .iter()
        .map(|fault| &fault["line"])
        .collect();
    assert_eq!(lines, [4, 18], "{row}");
}

#[test]
fn what_was_never_tested_or_found_is_named() {
    let game = "3 and 4 for a value of 7\nYou win!\n1 and 1 for a value of 2\nYou lose\n";
    let row = row("casino-craps", game);
    let untested = [
        "a first roll of 11",
        "a first roll of 3",
        "a first roll of 12",
        "making the target",
        "a 7 before the target",
    ];
    assert_eq!(row["untested"], json!(untested));
    assert!(
        row["not_found"]
            .as_array()
            .unwrap()
            .contains(&json!("amounts of money"))
    );
    let csv = fed("check casino-craps - --csv", game).ok();
    assert!(csv.starts_with("file,verdict,line,message,rolls,fits,rng,figures,not_found,untested"));
}

#[test]
fn dice_alone_are_never_plain_ok() {
    let dice = "3 and 4\n6 and 6\n2 and 2\n1 and 3\n";
    assert_eq!(row("craps", dice)["verdict"], "unreadable");
    let with_pattern = r"check craps - --dice-pattern '(\d) and (\d)'";
    assert_eq!(fed(with_pattern, dice).code, 2);
}

#[test]
fn each_line_can_be_explained() {
    let shown = run("check mud-strict class/strict-french.txt --explain").ok();
    assert!(
        shown.contains("roll 3 6 1 4 4") && shown.contains("18 is the score"),
        "{shown}"
    );
}

#[test]
fn returns_alone_number_lines_as_an_editor_does() {
    let wrong = data("transcripts/underscores.txt").replace("35", "36");
    assert_eq!(
        row("mud", &wrong.replace('\r', "").replace('\n', "\r"))["line"],
        5
    );
}

#[test]
fn files_with_the_same_dice_are_pointed_out_unless_they_share_a_seed() {
    let folder = tempfile::tempdir().unwrap();
    let same_dice = |game: &str, flags: &str| {
        for name in ["ann.txt", "ben.txt"] {
            std::fs::write(
                folder.path().join(name),
                data(&format!("layouts/{game}.txt")),
            )
            .unwrap();
        }
        let rows = run_in(
            folder.path(),
            &format!("check {game} ann.txt ben.txt --json {flags}"),
        )
        .json();
        assert_eq!(rows[0]["verdict"], "ok");
        rows[0]["same_dice_as"].clone()
    };
    assert_eq!(same_dice("mud", ""), json!(["ben.txt"]));
    assert_eq!(same_dice("mud", "--seed 1"), json!([]));
    assert_eq!(same_dice("craps", ""), json!([]));
}

#[test]
fn a_teacher_s_own_game_is_checked() {
    for game in [
        "chutes-and-ladders",
        "chuck-a-luck --until games=12",
        "dont-pass --until games=8",
    ] {
        let transcript = run(&format!("play {game} --seed 5")).ok();
        let name = game.split(' ').next().unwrap();
        assert_eq!(row(name, &transcript)["verdict"], "ok", "{game}");
        let (before, after) = transcript.rsplit_once("Score: ").unwrap();
        let changed = format!("{before}Score: 77{}", after.trim_start_matches('-'));
        let row = row(name, &changed);
        assert_eq!(
            (&row["verdict"], &row["line"]),
            (&json!("wrong"), &json!(before.lines().count())),
            "{row}"
        );
    }
}

#[test]
fn the_winner_of_a_match_is_checked() {
    let honest = run("play mud --players Ann,Ben --seed 3").ok();
    assert_eq!(row("mud", &honest)["verdict"], "ok");
    let row = row("mud", &honest.replace("Ben wins", "Ann wins"));
    assert_eq!(
        (&row["verdict"], &row["line"]),
        (&json!("wrong"), &json!(honest.lines().count())),
        "{row}"
    );
}

fn verdict_and_line(game: &str, transcript: &str) -> (String, Option<u64>) {
    let row = row(game, transcript);
    let verdict = row["verdict"].as_str().unwrap().to_owned();
    (verdict, row["line"].as_u64())
}

#[test]
fn dice_that_are_called_dice_are_enough_in_a_short_file() {
    let game = "Ann threw 2 and 2\nAgain\nAnn threw 1 and 2\nAnn loses\n";
    assert_eq!(
        verdict_and_line("casino-craps", game),
        ("wrong".into(), Some(4))
    );
    let honest = game.replace("1 and 2", "5 and 2");
    assert_eq!(
        verdict_and_line("casino-craps", &honest),
        ("ok".into(), None)
    );
}

/// Two players who hold after three rolls. `turn` and `bank` take the rolls so far, and what the player had banked.
fn pig_game(turn: fn(&[i64], i64) -> i64, bank: fn(&[i64], i64) -> i64) -> String {
    let turns = [
        [3, 5, 4],
        [6, 2, 6],
        [4, 4, 5],
        [2, 3, 6],
        [5, 6, 3],
        [6, 5, 4],
        [2, 5, 2],
        [3, 4, 6],
    ];
    let (mut text, mut banked) = (String::new(), [0, 0]);
    for (number, rolls) in turns.iter().enumerate() {
        let (seat, name) = (number % 2, ["Ann", "Ben"][number % 2]);
        for count in 1..=3 {
            let score = turn(&rolls[..count], banked[seat]);
            let answer = if count == 3 { "h" } else { "r" };
            text += &format!(
                "{name} rolled {}\nTurn score: {score}\nMore? {answer}\n",
                rolls[count - 1]
            );
        }
        banked[seat] = bank(rolls, banked[seat]);
        text += &format!("{name} has a total of {}\n", banked[seat]);
    }
    text
}

#[test]
fn a_figure_that_is_wrong_every_time_is_caught() {
    let sum = |rolls: &[i64], _| rolls.iter().sum::<i64>();
    let added = |rolls: &[i64], banked| banked + rolls.iter().sum::<i64>();
    let last_twice = |rolls: &[i64], banked| banked + rolls.iter().sum::<i64>() + rolls[2];
    let verdict = |turn, bank| verdict_and_line("pig", &pig_game(turn, bank));
    assert_eq!(verdict(sum, added).0, "ok");
    assert_eq!(verdict(sum, last_twice), ("wrong".into(), Some(10)));
    // The turn's score is never started again, which shows in Ann's second turn.
    assert_eq!(verdict(added, added), ("wrong".into(), Some(22)));
}

#[test]
fn dice_that_are_drawn_are_read() {
    let three_and_four =
        "+-----+ +-----+\n|o    | |o   o|\n|  o  | |     |\n|    o| |o   o|\n+-----+ +-----+\n";
    let game = |result: &str| {
        format!(
            "{three_and_four}That makes 7\nYou win\n{three_and_four}That makes 7\nYou {result}\n"
        )
    };
    assert_eq!(row("casino-craps", &game("win"))["rolls"], 2);
    assert_eq!(
        verdict_and_line("casino-craps", &game("win")),
        ("ok".into(), None)
    );
    assert_eq!(
        verdict_and_line("casino-craps", &game("lose")),
        ("wrong".into(), Some(14))
    );
}

/// Turns of Pig, each a player's words for a roll and the faces. A turn that does not end on a 1 is held.
fn pig(turns: &[(&str, &[u32])], pot_after: impl Fn(u32, u32) -> u32) -> String {
    let mut text = String::new();
    for (voice, faces) in turns {
        let mut pot = 0;
        for &face in *faces {
            pot = if face == 1 { 0 } else { pot_after(pot, face) };
            text += &format!("{voice} rolled a {face}. The turn total is now {pot}\n");
        }
    }
    text
}

#[test]
fn a_race_is_followed_by_who_is_said_to_roll() {
    let turns: [(&str, &[u32]); 6] = [
        ("You", &[4, 6, 5, 3]),
        ("I", &[2, 6, 6, 5, 4]),
        ("You", &[3, 5, 2, 6]),
        ("I", &[5, 4, 3, 1]),
        ("You", &[6, 6, 2, 4]),
        ("I", &[4, 4, 5, 2, 6]),
    ];
    let right = row("pig", &pig(&turns, |pot, face| pot + face));
    assert_eq!(
        (&right["verdict"], &right["rolls"]),
        (&json!("incomplete"), &json!(26))
    );
    let wrong = row(
        "pig",
        &pig(&turns, |pot, face| if face == 5 { pot } else { pot + face }),
    );
    assert_eq!(
        (&wrong["verdict"], &wrong["line"]),
        (&json!("wrong"), &json!(3)),
        "{wrong}"
    );
}

#[test]
fn rules_rounds_and_headings_are_not_taken_for_rolls() {
    let game = |result: &str| {
        format!(
            "Dado 1: 5\nDado 2: 4\nSuma: 9\nSi sale un 7, se acaba.\nRonda 1\nDado 1: 1\nDado 2: 6\nSuma: 7\nHas {result}\n"
        )
    };
    assert_eq!(row("casino-craps", &game("perdido"))["verdict"], "ok");
    let wrong = row("casino-craps", &game("ganado"));
    assert_eq!(
        (&wrong["verdict"], &wrong["line"]),
        (&json!("wrong"), &json!(9)),
        "{wrong}"
    );
    assert_eq!(
        row("casino-craps", "die1 die2 sum\n5 6 11\nYou lose\n")["line"],
        3
    );
}

#[test]
fn a_standing_bet_may_be_more_than_the_bank() {
    let games = [
        (7, "win", 75),
        (2, "lose", 45),
        (3, "lose", 15),
        (11, "win", 45),
        (12, "lose", 15),
        (2, "lose", -15),
        (7, "win", 15),
    ];
    let lines = games.map(|(total, result, bank)| {
        format!("You rolled {total}\nYou {result}. You now have ${bank}\n")
    });
    let text = format!("You have $45\nYour bet: 30\n{}", lines.concat());
    assert_eq!(row("casino-craps", &text)["verdict"], "ok");
    assert_eq!(
        row("casino-craps", &text.replace("$-15", "$-25"))["verdict"],
        "wrong"
    );
}
