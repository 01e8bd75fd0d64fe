//! Programs whose dice leave their seed's stream, each by one known mistake.

use mudlark::{Dice, Generator};

use crate::{fed, run};

const ROLLS: usize = 30;

fn glibc(seed: u64) -> Dice {
    Dice::with_generator(Generator::Glibc, seed).unwrap()
}

fn listed(faces: &[u32]) -> String {
    Vec::from_iter(faces.iter().map(u32::to_string)).join(",")
}

fn message(game: &str, seed: u64, transcript: &str) -> String {
    let checked = fed(
        &format!("check {game} - --seed {seed} --rng glibc --json"),
        transcript,
    )
    .json();
    checked[0]["message"].as_str().unwrap().to_owned()
}

/// `slip` is given each roll's number, and the stream just before it.
fn craps(seed: u64, slip: impl Fn(usize, &mut Dice)) -> String {
    let (mut dice, mut faces) = (glibc(seed), Vec::new());
    for roll in 0..ROLLS {
        slip(roll, &mut dice);
        faces.extend([dice.roll(6), dice.roll(6)]);
    }
    let played = fed(
        &format!("play craps --faces {}", listed(&faces)),
        "r".repeat(ROLLS) + "q",
    );
    message("craps", seed, played.out.split("50000").next().unwrap())
}

#[test]
fn the_mistake_is_named() {
    for seed in [614, 2, 77] {
        let says =
            |words: &str, message: String| assert!(message.contains(words), "{seed}: {message}");
        let at_first = |instead: Dice| {
            craps(seed, |roll, dice| {
                if roll == 0 {
                    *dice = instead.clone()
                }
            })
        };
        says("are those of glibc", craps(seed, |_, _| ()));
        says("never seeded", at_first(glibc(1)));
        says(
            "on Windows",
            at_first(Dice::with_generator(Generator::Msvc, seed).unwrap()),
        );
        says("srand(time(0))", at_first(glibc(1_700_000_000)));
        says(
            "seeded again",
            craps(seed, |roll, dice| {
                if roll % 4 == 0 {
                    *dice = glibc(seed)
                }
            }),
        );
        says(
            "1 die was rolled",
            craps(seed, |roll, dice| {
                if roll == 5 {
                    dice.roll(6);
                }
            }),
        );
        says(
            "2 dice were rolled",
            craps(seed, |_, dice| _ = [dice.roll(6), dice.roll(6)]),
        );
        let unexplained = craps(seed, |roll, dice| {
            if roll == 9 {
                *dice = glibc(99)
            }
        });
        assert!(
            unexplained.contains("should be") && !unexplained.contains("Likely"),
            "{unexplained}"
        );
    }
}

#[test]
fn rolling_the_stuck_dice_too_is_named() {
    let (mut dice, mut is_free, mut faces) = (glibc(614), [true; 5], Vec::new());
    while is_free.contains(&true) {
        for is_free in &mut is_free {
            let face = dice.roll(6);
            if *is_free {
                faces.push(face);
                *is_free = face != 2 && face != 5;
            }
        }
    }
    let message = message(
        "mud",
        614,
        &run(&format!("play mud --faces {}", listed(&faces))).out,
    );
    assert!(message.contains("stuck dice are rolled too"), "{message}");
}
