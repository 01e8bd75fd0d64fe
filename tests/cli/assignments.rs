//! The three assignments, to the letter.

use std::path::{Path, PathBuf};

use serde_json::{Value as Json, json};

use crate::{MUDLARK, ROOT, command, data, fed, finish, run};

#[test]
fn the_samples_are_reproduced() {
    assert_eq!(
        run("play mud --faces '6 4 4 3 1 3 4 6 4 5 6 6 4 1 3 5 2 1 6 1 1 4 5 3 1 2'").ok(),
        data("layouts/mud.txt")
    );
    assert_eq!(
        run("play mud-strict --faces '4 4 3 1 2 4 6 6 4 5 2 1 1 4 3 1 6 6 4 3 5 1 5'").ok(),
        data("layouts/mud-strict.txt")
    );
    assert_eq!(
        run("play craps --rng glibc --seed 614 --until losses=20").ok(),
        data("layouts/craps.txt")
    );
    let typed = fed(
        "play craps --rng GLIBC",
        format!("614\n{}q", "r".repeat(85)),
    )
    .ok();
    assert_eq!(
        typed,
        format!(
            "Enter a seed (negative for the clock): 614\n{}",
            data("layouts/craps.txt")
        )
    );
}

#[test]
fn seed_614_on_every_platform() {
    for row in serde_json::from_str::<Vec<Json>>(&data("craps-614.json")).unwrap() {
        let play = format!(
            "play craps --seed 614 --until losses=20 --rng {}",
            row["rng"]
        );
        let end = json!({"event": "end", "seed": 614, "score": row["money"], "rolls": row["rolls"], "wins": row["wins"], "losses": 20});
        assert_eq!(run(&format!("{play} --json")).events().last(), Some(&end));
        let text = run(&play).ok();
        let counts: Vec<u64> = text
            .lines()
            .skip(text.lines().count() - 6)
            .map(|line| line.split(' ').nth(1).unwrap().parse().unwrap())
            .collect();
        assert_eq!(json!(counts), row["histogram"]);
    }
}

/// `cargo test` builds the examples, unless it was asked for this test alone.
pub fn example(name: &str) -> PathBuf {
    let path = Path::new(MUDLARK)
        .with_file_name("examples")
        .join(format!("{name}{}", std::env::consts::EXE_SUFFIX));
    if !path.exists() {
        let profile = if cfg!(debug_assertions) {
            ""
        } else {
            "--release"
        };
        finish(
            command(env!("CARGO"), &format!("build --examples {profile}")).current_dir(ROOT),
            "",
        )
        .ok();
    }
    path
}

#[test]
fn the_model_answers_print_what_the_command_prints() {
    for (seed, rng) in (0..120).zip(["chacha8", "glibc", "msvc", "matlab"].into_iter().cycle()) {
        for (program, game) in [("mud", "mud"), ("mud_strict", "mud-strict")] {
            let model = finish(&mut command(example(program), &format!("{seed} {rng}")), "").ok();
            assert_eq!(
                model,
                run(&format!("play {game} --seed {seed} --rng {rng}")).ok()
            );
        }
        let keys = format!(
            "{seed}\n{} R x\nr{}",
            "r".repeat(seed),
            ["q", "", "Qr"][seed % 3]
        );
        assert_eq!(
            finish(&mut command(example("craps"), rng), &keys).ok(),
            fed(&format!("play craps --rng {rng}"), &keys).ok()
        );
    }
}

#[test]
fn a_mistyped_seed_is_asked_for_again() {
    let out = fed("play craps --rng glibc", "six\n99999999999\n614\nq").ok();
    assert_eq!(out.matches("Enter a seed").count(), 3);
    assert!(out.contains("0 to 4294967295") && out.contains("\nSeed: 614\n"));
}

#[test]
fn a_clock_seed_is_reported_and_repeats_the_run() {
    let (first, second) = (run("play mud"), run("play mud --seed -1"));
    let seed: u64 = first
        .err
        .trim()
        .strip_prefix("Seed: ")
        .unwrap()
        .parse()
        .unwrap();
    assert!(seed < 1 << 31 && first.err != second.err);
    assert_eq!(run(&format!("play mud --seed {seed}")).ok(), first.out);
    let craps = fed("play craps", "-5 rrrq").ok();
    let seed = craps
        .lines()
        .nth(1)
        .unwrap()
        .strip_prefix("Seed: ")
        .unwrap();
    assert!(craps.ends_with(&fed(&format!("play craps --seed {seed}"), "rrrq").ok()));
}

#[test]
fn ten_loses_at_once_and_an_unfinished_game_is_not_counted() {
    let out = fed("play craps --faces '4 6 2 2'", "rr").ok();
    assert!(
        out.contains("value of 10\nYou lose $10\n")
            && out.contains("q\nWins: 0  Losses: 1  Money: -$10\n\n50000 rolls")
    );
    assert!(
        fed("play casino-craps --faces '4 6'", "r")
            .ok()
            .contains("The target is 10")
    );
}

#[test]
fn either_layout_suits_either_game_and_columns_widen() {
    let log = run("play mud --layout log --set dice=2 --faces '1 3 6 2 5'").ok();
    assert!(
        log.contains("Stuck in the mud: none\nGame score: 4\n")
            && log.ends_with("mud: 5 2\nGame score: 10\nNumber of dice stuck: 2\n")
    );
    let table =
        run("play mud-strict --layout table --set dice=10 --faces 2,2,2,2,2,2,2,2,2,6,5").ok();
    assert!(table.contains("Die#9 Die#10 SUM\n") && table.contains("2     6      0\n"));
}

#[test]
fn roll_draws_the_same_dice() {
    assert_eq!(
        run("roll 2d6 --times 2 --seed 614 --rng glibc").ok(),
        "4 5 = 9\n3 5 = 8\n"
    );
    assert_eq!(
        run("roll --seed 614 --rng glibc --times 2 --json").json(),
        json!({"seed": 614, "rng": "glibc", "faces": [[4], [5]]})
    );
    let rows: Vec<Json> = serde_json::from_str(&data("vectors.json")).unwrap();
    let faces = rows
        .iter()
        .find(|row| row["rng"] == "glibc" && row["seed"] == 614 && row["sides"] == 6)
        .unwrap()["faces"]
        .as_array()
        .unwrap();
    let counts: Vec<(u64, usize)> = (1..=6)
        .map(|face| (face, faces.iter().filter(|other| **other == face).count()))
        .collect();
    let histogram = run("roll d6 --seed 614 --rng glibc --times 60 --histogram --json").json();
    assert_eq!(histogram["counts"], json!(counts));
    // The tail of χ² on 5 degrees of freedom, by the midpoint rule.
    let statistic: f64 = counts
        .iter()
        .map(|cell| (cell.1 as f64 - 10.0).powi(2) / 10.0)
        .sum();
    let density = |x: f64| x.powf(1.5) * (-x / 2.0).exp() / (3.0 * std::f64::consts::TAU.sqrt());
    let tail: f64 = (0..100_000)
        .map(|at| density(statistic + (f64::from(at) + 0.5) / 1000.0) / 1000.0)
        .sum();
    assert!((crate::number(&histogram["p_value"]) - tail).abs() < 1e-6);
    assert!(
        run("roll 3d6 --times 216 --histogram --seed 1")
            .ok()
            .lines()
            .any(|line| line.trim().starts_with("10 ") && line.contains(" 27.0"))
    );
}
