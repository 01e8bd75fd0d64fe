//! Stuck in the Mud as the C++ assignment prescribes it: a `STUCK` constant, four functions and a small `main`.
//!
//! `cargo run --example mud -- [SEED [GENERATOR]]` prints what `mudlark play mud` prints.

mod seeded;

use mudlark::Dice;

const STUCK: i32 = -1;

fn initialise(dice: &mut [i32; 5]) {
    dice.fill(0);
}

/// Rolls each die that is not stuck, and returns the new sum.
fn roll(dice: &mut [i32; 5], mut sum: i32, random: &mut Dice) -> i32 {
    for die in dice.iter_mut().filter(|die| **die != STUCK) {
        *die = random.roll(6) as i32;
        if *die != 2 && *die != 5 {
            sum += *die;
        }
    }
    sum
}

fn display(dice: &[i32; 5], sum: i32) {
    for &die in dice {
        if die == STUCK {
            print!("Stuck ");
        } else {
            print!("{die:<6}");
        }
    }
    println!("{sum}");
}

/// Makes each 2 and 5 stuck, and says whether all the dice now are.
fn game_over(dice: &mut [i32; 5]) -> bool {
    let mut stuck = 0;
    for die in dice.iter_mut() {
        if *die == 2 || *die == 5 {
            *die = STUCK;
        }
        if *die == STUCK {
            stuck += 1;
        }
    }
    stuck == dice.len()
}

fn main() {
    let mut random = seeded::from_arguments();
    let mut dice = [STUCK; 5];
    let mut sum = 0;
    initialise(&mut dice);
    println!("Die#1 Die#2 Die#3 Die#4 Die#5 SUM");
    while !game_over(&mut dice) {
        sum = roll(&mut dice, sum, &mut random);
        display(&dice, sum);
    }
    display(&dice, sum);
    println!("Your final score: {sum}");
}
