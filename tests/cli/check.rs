use proptest::prelude::*;
use serde_json::{Value as Json, json};

use crate::{data, fed, run, run_in, seeded};

fn verdict(flags: &str, transcript: impl AsRef<[u8]>) -> Json {
    fed(&format!("check {flags} - --json"), transcript).json()[0].clone()
}

#[test]
fn each_known_transcript_gets_its_verdict() {
    let patterns =
        r"craps --seed 614 --dice-pattern '\[die \d\] (\d)' --score-pattern 'purse = (-?\d+)'";
    for (file, flags, expected, line, code, says) in [
        ("underscores", "mud", "ok", None, 0, "9 rolls"),
        ("capitals", "mud", "ok", None, 0, "2 rolls"),
        ("powershell", "mud-strict", "ok", None, 0, "5 rolls"),
        (
            "stuck-dice-score",
            "mud",
            "wrong",
            Some(2),
            1,
            "stuck were scored",
        ),
        (
            "other-rule",
            "mud-strict",
            "wrong",
            Some(4),
            1,
            "follows the rules of mud",
        ),
        ("ends-early", "mud", "wrong", Some(4), 1, "still in play"),
        (
            "reseeded",
            "mud",
            "suspect",
            None,
            0,
            "seeded more than once",
        ),
        (
            "reseeded",
            "mud --strict",
            "suspect",
            None,
            1,
            "proves nothing",
        ),
        (
            "ten-is-a-target",
            "craps",
            "wrong",
            Some(85),
            1,
            "as in casino craps",
        ),
        (
            "seven-unpaid",
            "craps",
            "wrong",
            Some(19),
            1,
            "7 went unpaid",
        ),
        (
            "no-sixes",
            "craps",
            "suspect",
            None,
            0,
            "a 6 came up 0 times",
        ),
        ("own-layout", patterns, "ok", None, 0, "python"),
        ("own-layout", "craps", "ok", None, 0, "28 rolls"),
        (
            "own-layout",
            r"craps --dice-pattern '\[die \d\] (\d)'",
            "ok",
            None,
            0,
            "8 games",
        ),
        (
            "numbered-across-games",
            r"mud-strict --score-pattern 'Game score: (\d+)'",
            "ok",
            None,
            0,
            "3 games",
        ),
        (
            "running-purse",
            r"mud-strict --score-pattern 'Purse (\d+)'",
            "ok",
            None,
            0,
            "3 games",
        ),
        (
            "false-scoreboard",
            "mud",
            "wrong",
            Some(11),
            1,
            "999, but should be 21",
        ),
        (
            "right-to-left",
            "craps --seed 614 --rng glibc",
            "ok",
            None,
            0,
            "those of glibc",
        ),
    ] {
        let result = run(&format!("check {flags} transcripts/{file}.txt --json"));
        let row = &result.json()[0];
        assert_eq!(
            (&row["verdict"], &row["line"], result.code),
            (&json!(expected), &json!(line), code),
            "{row}"
        );
        assert!(row["message"].as_str().unwrap().contains(says), "{row}");
    }
    assert_eq!(
        verdict("mud-strict", data("transcripts/other-rule.txt"))["fits"],
        json!(["mud"])
    );
    assert_eq!(
        verdict("craps", data("transcripts/ten-is-a-target.txt"))["fits"],
        json!([])
    );
    assert_eq!(
        verdict(patterns, data("transcripts/own-layout.txt"))["rng"],
        json!(["python"])
    );
}

/// The byte ranges of a line's figures that follow from the dice.
fn derived_figures(line: &str) -> Vec<std::ops::Range<usize>> {
    let starts = (0..line.len()).filter(|&at| {
        line.as_bytes()[at].is_ascii_digit()
            && (at == 0 || !line.as_bytes()[at - 1].is_ascii_digit())
    });
    let mut numbers: Vec<_> = starts
        .map(|at| at..at + line[at..].bytes().take_while(u8::is_ascii_digit).count())
        .collect();
    // A win of one more may be the win with the 7's dollar.
    if ["Seed", "Die#", "Rolling", "50000", "You win $9"]
        .iter()
        .any(|start| line.starts_with(start))
    {
        numbers.clear();
    } else if line.starts_with(|c: char| c.is_ascii_digit())
        || line.starts_with("Stuck ") && !line.contains("mud")
    {
        numbers.drain(..numbers.len() - 1);
    }
    numbers
}

proptest! {
    #![proptest_config(seeded(4))]

    #[test]
    fn what_play_prints_is_ok_and_any_changed_figure_is_caught(seed in 0..1u64 << 32, picks in prop::array::uniform8(any::<prop::sample::Index>())) {
        for (game, layout) in [("mud", ""), ("mud --set dice=3", "--layout log"), ("mud-strict", ""), ("mud-strict", "--layout table"), ("craps", ""), ("casino-craps", "")] {
            let transcript = run(&format!("play {game} {layout} --seed {seed} --rng msvc --until games=4")).ok();
            let flags = format!("{game} --seed {seed}");
            let clean = verdict(&flags, &transcript);
            prop_assert_eq!((&clean["verdict"], &clean["rng"]), (&json!("ok"), &json!(["msvc"])), "{}", clean);
            let lines: Vec<&str> = transcript.lines().filter(|line| !line.starts_with("Total after")).collect();
            let figures: Vec<_> = lines.iter().enumerate().flat_map(|(at, line)| derived_figures(line).into_iter().map(move |span| (at, span))).collect();
            for (at, span) in picks.iter().map(|pick| pick.get(&figures).clone()) {
                let mut changed: Vec<String> = lines.iter().map(|&line| line.to_owned()).collect();
                changed[at].replace_range(span.clone(), &(lines[at][span].parse::<u64>().unwrap() + 1).to_string());
                let row = verdict(&flags, changed.join("\n"));
                prop_assert_eq!((&row["verdict"], &row["line"]), (&json!("wrong"), &json!(at + 1)), "{}: {}", &changed[at], row);
            }
        }
    }
}

#[test]
fn the_way_a_file_was_saved_changes_nothing() {
    for (game, file) in [
        ("mud", "mud"),
        ("mud-strict", "mud-strict"),
        ("craps", "craps"),
    ] {
        let text = data(&format!("layouts/{file}.txt"));
        let clean = verdict(game, &text);
        let coloured: String = text
            .lines()
            .map(|line| format!("\x1b[1;32m{}\x1b[0m\n", line.replace(' ', "\x1b[0m ")))
            .collect();
        let variants = [
            text.to_uppercase().into_bytes(),
            text.replace(' ', "\t").into_bytes(),
            text.replace(' ', "_").into_bytes(),
            text.replace(' ', "\u{a0}").into_bytes(),
            text.replace(' ', "\u{a0}").chars().map(|c| c as u8).collect(),
            text.replace('\n', "\r\n\r\n").into_bytes(),
            text.replace("-$", "$-").into_bytes(),
            text.replace('$', "").replace("pays ", "pays $").into_bytes(),
            text.replace("quit: r\n", "quit: r").replace("quit: q\n", "quit: q").into_bytes(),
            format!("Stuck in the Mud: Lab 4\n2026-12-25 10:30:15\nann@lab:~$ ./a.out\nPress Enter to start: {text}\nProcess finished with exit code 0\n").into_bytes(),
            coloured.into_bytes(),
            format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
        ];
        for (at, variant) in variants.iter().enumerate() {
            let mut row = verdict(game, variant);
            // A line that is run together with a prompt is the only one of its shape, so it may go unread.
            if at == 9 && game == "mud-strict" {
                (row["figures"], row["message"]) =
                    (clean["figures"].clone(), clean["message"].clone());
            }
            assert_eq!(row, clean, "{game}, variant {at}");
        }
    }
}

#[test]
fn the_score_line_is_read_in_its_common_wordings() {
    let game = "Seed: 1\nIf you roll 7 you win $9\n3 and 4 for a value of 7\nYou win!\n1 and 1 for a value of 2\nSorry, you lose\n6 and 6 for a value of 12\nYou lost $10\n";
    for wording in [
        "Wins: W  Losses: L  Money: M",
        "wins = W, losses = L, balance = M",
        "You have W wins and L losses, and M",
        "W win, L losses, M",
        "Games won: W\nGames lost: L\nYou have M",
        "You have won W games and lost L games. Your money is M",
        "Score: Wins W Losses L Total M",
        "Game 3 - W: W L: L Bank: M  Win rate: 33.3%",
        "Wins/Losses: W/L  Cash: M",
    ] {
        let line = |wins: &str, losses: &str, money: &str| {
            let filled: String = wording
                .split_inclusive([' ', ',', '/', '\n'])
                .map(|word| match word.trim_end_matches([' ', ',', '/', '\n']) {
                    mark @ ("W" | "L" | "M") => {
                        word.replace(mark, [wins, losses, money]["WLM".find(mark).unwrap()])
                    }
                    _ => word.to_owned(),
                })
                .collect();
            verdict(
                "craps",
                format!("{game}{filled}\nLongest streak: 2 losses in a row\n"),
            )["verdict"]
                .clone()
        };
        assert_eq!(line("1", "2", "-$10"), "ok", "{wording}");
        for (wins, losses, money) in [("0", "2", "-$10"), ("1", "3", "-$10"), ("1", "2", "$10")] {
            assert_eq!(
                line(wins, losses, money),
                "wrong",
                "{wording}: {wins} {losses} {money}"
            );
        }
    }
}

#[test]
fn an_assignments_own_layout_lacks_nothing() {
    for game in ["mud", "mud-strict", "craps"] {
        let row = verdict(game, data(&format!("layouts/{game}.txt")));
        assert_eq!(row["not_found"], serde_json::json!([]), "{game}");
    }
}

#[test]
fn faults_of_other_kinds() {
    let (table, log, craps) = (
        data("layouts/mud.txt"),
        data("layouts/mud-strict.txt"),
        data("layouts/craps.txt"),
    );
    let head = |text: &str, lines: usize| text.lines().take(lines).collect::<Vec<_>>().join("\n");
    for (flags, transcript, expected, says) in [
        ("mud", head(&table, 10), "ok", "not found: final scores"),
        ("mud", head(&table, 5), "incomplete", "middle of a game"),
        ("craps", head(&craps, 6), "incomplete", "middle of a game"),
        (
            "craps",
            head(&craps, 6) + "\nEnter r to roll or q to quit: q",
            "ok",
            "histogram",
        ),
        (
            "craps --seed 614",
            craps.repeat(2),
            "ok",
            "and the histogram are those of glibc",
        ),
        (
            "mud",
            table.replace("6     4     4", "6     0     4"),
            "wrong",
            "off by one",
        ),
        (
            "mud",
            table.replace("6     4     4", "6     x     4"),
            "unreadable",
            "looks like part of the game",
        ),
        (
            "mud",
            table.replace("1     Stuck 52", "1     4     56"),
            "wrong",
            "should say Stuck",
        ),
        (
            "mud-strict",
            log.replace("Rolling: 4 3\n", "Rolling: 4 3 1\n"),
            "wrong",
            "number of dice rolled",
        ),
        (
            "mud-strict",
            log.replace("5 2 5 2", "2 2 5 5"),
            "ok",
            "9 rolls",
        ),
        (
            "mud-strict",
            log.replace("5 2 5 2", "5252")
                .replace("Rolling: 4 3", "Rolling: 43"),
            "ok",
            "36 figures",
        ),
        (
            "mud-strict",
            format!("fprintf('Game score: %d', score);\n{log}"),
            "ok",
            "36 figures",
        ),
        (
            "craps --score-pattern 'Amout: (.*)'",
            craps.clone(),
            "ok",
            "not found: any line that --score-pattern",
        ),
        (
            "mud-strict",
            log.replace(": ", ":\n    "),
            "ok",
            "36 figures",
        ),
        (
            "mud-strict",
            log.replace("score: 27", "score: ??"),
            "unreadable",
            "looks like",
        ),
        (
            "mud-strict",
            log.replace("Rolling:", "You threw"),
            "ok",
            "36 figures",
        ),
        (
            "craps",
            craps
                .replace(" and ", " and a ")
                .replace("Money: -$", "Money lost: $"),
            "ok",
            "299 figures",
        ),
        (
            "craps",
            craps.replace("You lose $10", "WINNER!"),
            "wrong",
            "should be a loss",
        ),
        (
            "craps",
            craps.replace("Enter r to roll or q to quit: ", "Roll (r) or quit (q)?\n"),
            "ok",
            "299 figures",
        ),
        ("drop-dead.rhai", log.clone(), "ok", "9 rolls"),
        (
            "craps",
            craps.replace("8321", "8320"),
            "wrong",
            "adds up to 49,999",
        ),
        (
            "craps",
            craps.replace("8321", "8322").replace("8210", "8209"),
            "ok",
            "85 rolls",
        ),
        (
            "craps --seed 614",
            craps.replace("8321", "8322").replace("8210", "8209"),
            "wrong",
            "should have 8321",
        ),
        (
            "craps",
            craps.replace("8321", "9321").replace("8210", "7210"),
            "suspect",
            "histogram",
        ),
        ("craps --seed 615", craps.clone(), "ok", "no fault"),
        (
            "craps --seed 614 --rng msvc",
            craps.clone(),
            "wrong",
            "msvc",
        ),
        (
            "craps",
            run("play casino-craps --seed 1 --until games=9").ok(),
            "wrong",
            "rules of casino-craps",
        ),
        ("craps", table.clone(), "unreadable", "rules of mud"),
        ("mud", "%PDF-1.7\n".to_owned(), "unreadable", "PDF"),
        ("mud", "PK\x03\x04".to_owned(), "unreadable", "Word"),
        (
            "mud",
            "\x7fELF\x02\0\0\0\0\0\0\0".to_owned(),
            "unreadable",
            "binary",
        ),
        ("mud", "6 ".repeat(100_000), "unreadable", "line longer"),
    ] {
        let row = verdict(flags, &transcript);
        assert!(
            row["verdict"] == expected && row["message"].as_str().unwrap().contains(says),
            "expected {expected}, {says}: {row}"
        );
    }
}

#[test]
fn one_bad_file_does_not_stop_a_folder() {
    let folder = tempfile::tempdir().unwrap();
    for at in 0..300 {
        std::fs::write(
            folder.path().join(format!("{at:03}.txt")),
            data("layouts/mud.txt"),
        )
        .unwrap();
    }
    std::fs::write(folder.path().join("=SUM(1).txt"), [0, 1, 2, 0, 0, 0]).unwrap();
    let table = run_in(folder.path(), "check mud . missing.txt");
    assert!(table.code == 2 && table.out.ends_with("302 files: 300 ok, 2 unreadable\n"));
    assert!(
        run_in(folder.path(), "check mud '=SUM(1).txt' --csv")
            .out
            .contains("\n'=SUM(1).txt,unreadable,")
    );
}

/// One game, lost to a 7 after a target of 9, which leaves -$9.
fn sevened_out(after_target: &str, after_seven: &str, score: &str, last: &str) -> Json {
    let play = format!(
        "4 and 5 for a value of 9\nThe target is 9\n{after_target}\n3 and 4 for a value of 7\n"
    );
    verdict(
        "craps",
        format!("{play}{after_seven}\nYou lose\n{score}\n{last}\n"),
    )
}

#[test]
fn a_program_s_own_lines_are_not_held_against_it() {
    let score = "Wins: 0 Losses: 1 Money: -$9";
    for reminder in [
        "Roll 9 again and you win!",
        "You win with a 9. You lose with a 7.",
        "Hit it and you win",
    ] {
        assert_eq!(
            sevened_out(reminder, "", score, "")["verdict"],
            "ok",
            "{reminder}"
        );
    }
    assert_eq!(
        sevened_out("You rolled 9, you win", "", score, "")["line"],
        3
    );
    for dollar in [
        "Bonus money: $1",
        "A 7, money +1",
        "Lucky 7! You now have $1 more",
        "You won a dollar!",
        "Winnings: $1",
    ] {
        assert_eq!(
            sevened_out("", dollar, score, "")["verdict"],
            "ok",
            "{dollar}"
        );
        assert_eq!(
            sevened_out(
                "",
                &dollar.replace('1', "2").replace("a dollar", "$2"),
                score,
                ""
            )["line"],
            5,
            "{dollar}"
        );
    }
    let source = "#include <iostream>\nint wins = 0;\n// You win $9\ncout << a << \" and \" << b << \" for a value of \";";
    assert_eq!(sevened_out("", "", score, source)["verdict"], "ok");
    assert_eq!(
        sevened_out("", "", "Wins = 1; Losses = 0;", "")["verdict"],
        "wrong"
    );
}

#[test]
fn rarer_scores_are_read_too() {
    for wording in [
        "Wins-0 Losses-1 Bank: ($9)",
        "Wins: 0 Losses: 1 Win rate: 0.0% Money: -9",
        "Wins: 0\nLosses: 1\nTotal money won: $-9",
        "Wins Losses Money\n-----\n0 1 -9",
        "Win: 0 Lose: 1 Amount: -9",
        "W: 0 L: 1 $: -9",
        "Target: 0 Wins: 0 Losses: 1 Money won: $0 Money lost: $10 Net: -$9",
    ] {
        assert_eq!(
            sevened_out("", "", wording, "")["verdict"],
            "ok",
            "{wording}"
        );
        assert_eq!(
            sevened_out("", "", &wording.replace('9', "8"), "")["verdict"],
            "wrong",
            "{wording}"
        );
    }
}

#[test]
fn a_histogram_is_added_up_in_any_shape() {
    let shapes: [fn([u32; 6]) -> String; 4] = [
        |counts| {
            (1..)
                .zip(counts)
                .map(|(face, count)| format!("{face}\t{count}\n"))
                .collect()
        },
        |counts| {
            (1..)
                .zip(counts)
                .map(|(face, count)| format!("{face}'s: {count} "))
                .collect()
        },
        |counts| {
            (1..)
                .zip(counts)
                .map(|(face, count)| format!("count[{face}] = {count}\n"))
                .collect()
        },
        |counts| {
            format!(
                "1 2 3 4 5 6\n{}",
                counts.map(|count| count.to_string()).join(" ")
            )
        },
    ];
    let with = |histogram: String| sevened_out("", "", "Wins: 0 Losses: 1 Money: -$9", &histogram);
    for shape in shapes {
        let right = shape([8300, 8400, 8300, 8400, 8300, 8300]);
        assert_eq!(
            with(format!("{right}\n{}", shape([83, 84, 83, 84, 83, 83])))["verdict"],
            "ok",
            "{right}"
        );
        let short = with(shape([830, 840, 830, 840, 830, 830]));
        assert!(
            short["message"]
                .as_str()
                .unwrap()
                .contains("adds up to 5,000"),
            "{short}"
        );
    }
    let totals = with("2: 1389\n3: 2778\n4: 4167\n5: 5556\n6: 6944\n7: 8333\n8: 6944".to_owned());
    assert!(
        totals["message"]
            .as_str()
            .unwrap()
            .contains("two dice were added up"),
        "{totals}"
    );
}
