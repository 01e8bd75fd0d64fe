//! `check` on the habits of real programs. Each transcript is checked as it is, and with one thing made wrong.

use crate::fed;

/// The honest text passes. With the last `was` changed, it is wrong at that line.
#[track_caller]
fn catches(game: &str, honest: &str, was: &str, becomes: &str) {
    let (before, after) = honest.rsplit_once(was).unwrap();
    let line = before.matches('\n').count() + 1;
    passes(game, honest);
    is_wrong_at(game, &format!("{before}{becomes}{after}"), line);
}

#[track_caller]
fn passes(game: &str, transcript: &str) {
    let row = &fed(&format!("check {game} - --json"), transcript).json()[0];
    assert_eq!(row["verdict"], "ok", "{row}");
}

#[track_caller]
fn is_wrong_at(game: &str, transcript: &str, line: usize) {
    let row = &fed(&format!("check {game} - --json"), transcript).json()[0];
    assert!(row["verdict"] == "wrong" && row["line"] == line, "{row}");
}

#[test]
fn a_whole_game_may_be_one_list_of_totals() {
    let games = "Game 1: 6 9 4 6 (win)\nGame 2: 3 (loss)\nGame 3: 8 5 10 11 7 (loss)\nGame 4: 11 (win)\nGame 5: 9 2 7 (loss)\n";
    catches("casino-craps", games, "7 (loss)", "7 (win)");
}

#[test]
fn one_roll_may_show_its_faces_and_the_next_only_its_total() {
    let game = "First throw: 4 + 5 = 9\nYou rolled 6\nYou rolled 11\nYou rolled 4\nYou rolled 9\nYou win\n";
    catches("casino-craps", game, "win", "lose");
}

#[test]
fn a_sum_is_checked_however_its_dice_are_parted() {
    let crossed =
        "Roll: 9 | 4x5\nRoll: 5 | 2x3\nRoll: 10 | 6x4\nRoll: 8 | 2x6\nRoll: 7 | 3x4\nYou lose\n";
    catches("casino-craps", crossed, "8 |", "9 |");
    let by_line = "Dado 1: 4\nDado 2: 4\nSuma: 8\nDado 1: 2\nDado 2: 3\nSuma: 5\nDado 1: 5\nDado 2: 3\nSuma: 8\nGanaste\n";
    catches("casino-craps", by_line, "Suma: 5", "Suma: 4");
}

#[test]
fn to_seven_out_is_to_lose() {
    let game = "You rolled 2 and 4\nYou rolled 5 and 5\nYou rolled 6 and 1\nSeven out\n";
    passes("casino-craps", game);
    is_wrong_at("casino-craps", &game.replace("6 and 1", "5 and 1"), 4);
}

#[test]
fn a_last_roll_that_is_told_only_in_words_is_no_fault() {
    let won = "Throw: 9\nThe point is 9\nThrow: 4\nThrow: 6\nYou threw the point! You win\n";
    let lost = "Throw: 3\nYou lose\nThrow: 5\nThe point is 5\nThrow: 7\nYou lose\n";
    for transcript in [won.to_owned(), [won, lost].concat().repeat(2)] {
        let row = &fed("check casino-craps - --json", transcript).json()[0];
        assert!(row["verdict"] == "unreadable" && row["line"] == 5, "{row}");
    }
    let shown = [won, lost].concat().replace("Throw: 6", "Throw: 9");
    passes("casino-craps", &shown.repeat(2));
    is_wrong_at("casino-craps", &[&shown, &shown, won].concat(), 27);
}

#[test]
fn a_game_that_ends_too_soon_spoils_no_other() {
    let games = "Throw: 5\nThrow: 8\nThrow: 5\nYou win\nThrow: 6\nThrow: 7\nYou lose\nThrow: 9\nThrow: 4\nThrow: 9\nYou win\n\
                 Throw: 7\nYou win\nThrow: 10\nThrow: 3\nThrow: 7\nYou lose\nThrow: 2\nYou lose\n";
    passes("casino-craps", games);
    let spoilt = games.replacen("Throw: 7", "Throw: 11", 1);
    let row = &fed("check casino-craps - --json", spoilt).json()[0];
    assert_eq!(row["line"], 7, "{row}");
    assert_eq!(row["faults"].as_array().unwrap().len(), 1, "{row}");
}

/// Pig to 50. A turn that does not end on a 1 is held. The second player wins, by 53 to 28.
const TURNS: [&[u32]; 8] = [
    &[4, 6, 5],
    &[3, 6, 6, 4],
    &[2, 5, 1],
    &[5, 4, 1],
    &[6, 3, 4],
    &[6, 5, 5],
    &[3, 1],
    &[2, 6, 4, 6],
];
const PIG: &str = "pig --set target=50";

/// A roll's lines are given its seat, face and pot. A turn's last lines are given its seat and both totals.
fn pig(
    turns: &[&[u32]],
    roll: impl Fn(usize, u32, u32) -> String,
    close: impl Fn(usize, [u32; 2]) -> String,
) -> String {
    let (mut text, mut totals) = (String::new(), [0, 0]);
    for (faces, seat) in turns.iter().zip([0, 1].into_iter().cycle()) {
        let mut pot = 0;
        for &face in *faces {
            pot = if face == 1 { 0 } else { pot + face };
            text += &roll(seat, face, pot);
        }
        totals[seat] += pot;
        text += &close(seat, totals);
    }
    text
}

fn pig_with_a_scoreboard(turns: &[&[u32]]) -> String {
    pig(
        turns,
        |_, face, pot| format!("The die shows {face}, which makes {pot}\n"),
        |_, [ann, ben]| format!("Ann: {ann}, Ben: {ben}\n"),
    )
}

#[test]
fn a_winner_is_known_by_the_name_on_the_scoreboard() {
    let game = pig_with_a_scoreboard(&TURNS);
    catches(PIG, &format!("{game}The winner is Ben\n"), "Ben", "Ann");
    catches(PIG, &format!("{game}Ben has won\n"), "Ben", "Ann");
    catches(PIG, &format!("{game}Ann has lost\n"), "Ann", "Ben");
}

#[test]
fn a_turn_after_the_goal_must_even_the_turns_or_be_announced() {
    let game = pig_with_a_scoreboard(&TURNS);
    let goes_on = pig_with_a_scoreboard(&[&TURNS[..], &[&[5, 2, 1]]].concat());
    let last_turn = goes_on.strip_prefix(&game).unwrap();
    passes(
        PIG,
        &format!("{game}Ann has one more chance\n{last_turn}Ben wins\n"),
    );
    is_wrong_at(
        PIG,
        &format!("{goes_on}Ben wins\n"),
        game.lines().count() + 1,
    );
}

#[test]
fn a_numbered_player_or_a_person_against_a_computer_is_known_as_the_winner() {
    let game = |names: [&'static str; 2]| {
        pig(
            &TURNS,
            move |seat, face, pot| format!("{} threw {face} and has {pot} at risk\n", names[seat]),
            |seat, totals| format!("Banked: {}\n", totals[seat]),
        )
    };
    let numbered = game(["Player number 1", "Player number 2"]);
    catches(PIG, &format!("{numbered}Player number 2 wins\n"), "2", "1");
    let against = game(["Ann", "Computer"]);
    catches(PIG, &format!("{against}PC wins\n"), "PC wins", "You win");
}

#[test]
fn a_race_is_not_lost_before_the_goal() {
    let game = pig_with_a_scoreboard(&TURNS[..6]);
    is_wrong_at(
        PIG,
        &format!("{game}Sorry, you lose\n"),
        game.lines().count() + 1,
    );
}

#[test]
fn the_roll_that_wins_a_race_need_not_be_shown() {
    let game = pig_with_a_scoreboard(&TURNS);
    let unshown = game.replace("The die shows 6, which makes 18\n", "");
    assert_ne!(unshown, game);
    passes(PIG, &format!("{unshown}Ben wins\n"));
}

#[test]
fn either_player_may_start_the_next_race() {
    let first = pig_with_a_scoreboard(&TURNS);
    let second = pig(
        &[
            &[6, 6, 3],
            &[2, 1],
            &[5, 6, 6, 4],
            &[4, 2, 5],
            &[3, 6, 5, 4],
        ],
        |_, face, pot| format!("The die shows {face}, which makes {pot}\n"),
        |_, [ben, ann]| format!("Ann: {ann}, Ben: {ben}\n"),
    );
    let both = format!("Game 1\n{first}Ben wins\nGame 2\n{second}Ben wins\n");
    catches(PIG, &both, "Ann: 11", "Ann: 14");
}

#[test]
fn a_bust_may_be_told_in_words_alone() {
    let roll = |_, face, pot| match face {
        1 => "What a pity\n".to_owned(),
        _ => format!("Rolled {face}, for {pot}\n"),
    };
    let turns = [&TURNS[..4], &[&[1], &[1]], &TURNS[4..]].concat();
    let game = pig(&turns, roll, |seat, totals| {
        format!("Your total is {}\n", totals[seat])
    });
    catches(PIG, &game, "is 28", "is 38");
}

#[test]
fn a_total_that_is_never_right_is_wrong() {
    let game = |total: fn(u32) -> u32| {
        pig(
            &TURNS,
            |_, face, pot| format!("Rolled {face}\nScore for this turn: {pot}\n"),
            |seat, totals| format!("Your total score is {}\n", total(totals[seat])),
        )
    };
    passes(PIG, &game(|total| total));
    is_wrong_at(PIG, &game(|total| 2 * total + 5), 7);
}

#[test]
fn whose_turn_it_is_is_no_label_for_a_score() {
    let game = pig(
        &TURNS,
        |_, face, _| format!("Rolled {face}\n"),
        |seat, totals| {
            let (name, next) = (["Ben", "Ann"][seat], totals[1 - seat]);
            format!("Banked {}\n{name}'s turn, score is {next}\n", totals[seat])
        },
    );
    passes(PIG, &game);
}

/// Each game of craps: its rolls, its bet, and whether it is won.
const GAMES: [(&[u32], i32, bool); 6] = [
    (&[6, 9, 6], 50, true),
    (&[3], 100, false),
    (&[8, 5, 7], 50, false),
    (&[11], 150, true),
    (&[4, 10, 7], 200, false),
    (&[9, 9], 100, true),
];

/// The lines before a game are given the bank and the bet. Those after it also have the result and the new bank.
fn craps(before: fn(i32, i32) -> String, after: fn(i32, i32, &str, i32) -> String) -> String {
    let (mut text, mut bank) = (String::new(), 500);
    for (rolls, bet, is_won) in GAMES {
        text += &before(bank, bet);
        text.extend(rolls.iter().map(|roll| format!("You rolled {roll}\n")));
        let (result, gain) = if is_won { ("win", bet) } else { ("lose", -bet) };
        text += &after(bank, bet, result, bank + gain);
        bank += gain;
    }
    text
}

#[test]
fn a_bank_is_followed_however_it_is_shown() {
    let asks = |bank, bet| format!("Of {bank} tokens, you risk {bet}\n");
    let as_a_sum = craps(asks, |was, bet, result, now| {
        let sign = if result == "win" { "+" } else { "-" };
        format!("You {result}\n${was} {sign} ${bet} = ${now}\n")
    });
    catches("casino-craps", &as_a_sum, "= $450", "= $460");
    let in_the_result = craps(
        |_, bet| format!("Risk {bet}\n"),
        |_, _, result, now| format!("You {result}, which leaves {now}\n"),
    );
    let opened = format!("You start with 500\n{in_the_result}");
    catches("casino-craps", &opened, "leaves 350", "leaves 750");
    let told_twice = craps(asks, |_, bet, result, now| {
        format!("You {result} {bet} tokens. That leaves {now}\n")
    });
    catches(
        "casino-craps",
        &told_twice,
        "Of 550 tokens",
        "Of 400 tokens",
    );
}

#[test]
fn a_bank_that_cannot_be_followed_is_no_fault() {
    let game = |bank: &str, bet: &str, roll, result, after: &str| {
        format!(
            "Balance: ${bank}\nBet: ${bet}\nYou rolled {roll}\nYou {result}\nBalance: ${after}\n"
        )
    };
    let with_cents = [
        game("80", "20", 7, "win", "100"),
        game("100", "2.50", 2, "lose", "97.50"),
        game("97.50", "7.50", 11, "win", "105"),
        game("105", "15", 3, "lose", "90"),
        game("90", "30", 7, "win", "120"),
    ];
    passes("casino-craps", &with_cents.concat());
}

#[test]
fn counts_of_wins_and_losses_are_compared_even_if_both_are_wrong() {
    let games = craps(
        |_, _| String::new(),
        |_, _, result, _| format!("You {result}\n"),
    );
    for summary in ["Wins: 3 Losses: 3", "You had 3 wins and 3 losses"] {
        let wrong = summary.replacen('3', "5", 1).replace('3', "1");
        catches(
            "casino-craps",
            &format!("{games}{summary}\n"),
            summary,
            &wrong,
        );
    }
}

#[test]
fn a_first_roll_that_ends_the_game_is_no_point() {
    let game =
        "Tirada: 6 + 5 = 11\nEl punto es 11\nTirada: 1 + 2 = 3\nTirada: 5 + 6 = 11\nGanaste\n";
    is_wrong_at("casino-craps", game, 2);
    let reminded = "Dice: 2 4\nRoll it again to win\nDice: 3 3\nYou win\nDice: 3 4\nRoll it again to win\nDice: 1 6\nYou win\n";
    is_wrong_at("casino-craps", reminded, 6);
}

#[test]
fn a_face_that_never_sticks_is_named() {
    let game = "Rolled 3 5 6 4 1\nScore 19\nRolled 6 2 3 4 1\nScore 33\nRolled 5 5 6 3\nScore 52\nRolled 2 2 4 5\nScore 61\n\
                Rolled 6 5\nScore 72\nRolled 2 2\nScore 72\n";
    let row = &fed("check mud - --json", game).json()[0];
    let message = row["message"].as_str().unwrap();
    assert!(
        row["verdict"] == "wrong" && message.contains("a 5 does not stick"),
        "{row}"
    );
}
