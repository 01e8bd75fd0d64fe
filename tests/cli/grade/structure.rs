//! How a program is built, and the table of the first assignment.

use super::{Row, changed, grade};

/// The checks that did not pass, each with its result.
fn shortfalls(row: &Row) -> Vec<String> {
    let checks = row.0["checks"].as_array().unwrap().iter();
    let short = checks.filter(|check| check["result"] != "pass");
    short
        .map(|check| {
            format!(
                "{} {}",
                check["name"].as_str().unwrap(),
                check["result"].as_str().unwrap()
            )
        })
        .collect()
}

#[track_caller]
fn expect(game: &str, file: &str, changes: &[(&str, &str)], due: &[&str]) {
    if let Some(row) = grade(game, file, &changed(file, changes)) {
        assert_eq!(shortfalls(&row), due, "{changes:?}: {:#}", row.0);
    }
}

#[test]
fn each_sentence_of_the_first_assignment_is_a_check() {
    let define = "#define STUCK (-1)";
    let padding = format!("{} a(dice);", "sum += 0;".repeat(20));
    for (changes, due) in [
        (&[("puts(\"Die#1", "//")][..], "header fail"),
        (&[("c(dice, sum); /*", "/*")], "all-stuck-row fail"),
        (&[("STUCK", "OUT")], "stuck-constant fail"),
        (&[(define, "int STUCK = -1;")], "stuck-constant fail"),
        (
            &[
                ("STUCK", "-1"),
                ("#define -1 (-1)", "const int STUCK = -1;"),
            ],
            "stuck-constant fail",
        ),
        (
            &[
                ("STUCK", "-1"),
                ("#define -1 (-1)", "// const int STUCK = -1;"),
            ],
            "stuck-constant fail",
        ),
        (&[("a(dice);", &padding)], "short-main fail"),
        // A function that is never called does not count, and nor does a helper.
        (
            &[("a(dice);", ""), ("one();", "rand() % 6 + 1;")],
            "four-functions fail",
        ),
        (&[("dice[i] = 0;", ";")], "four-functions untested"),
    ] {
        expect("mud", "mud.c", changes, &[due]);
    }
    expect(
        "mud",
        "mud.c",
        &[("Stuck\\t", "-\\t")],
        &[
            "shows-rolls fail",
            "all-stuck-row fail",
            "four-functions untested",
        ],
    );
    expect("mud", "mud.c", &[(define, "enum { STUCK = -1 };")], &[]);
}

#[test]
fn a_class_with_methods_is_built_as_prescribed() {
    let source = r#"
        #include <algorithm>
        #include <array>
        #include <iostream>
        #include <random>
        constexpr int STUCK{-1};
        class Table {
            std::array<int, 5> dice;
            std::mt19937 engine{std::random_device{}()};
            std::uniform_int_distribution<int> die{1, 6};
          public:
            Table() { dice.fill(0); }
            int roll(int sum);
            void show(int sum) const {
                for (int face : dice) std::cout << (face == STUCK ? "Stuck" : std::to_string(face)) << ' ';
                std::cout << sum << std::endl;
            }
            bool over() {
                std::replace_if(dice.begin(), dice.end(), [](int face) { return face == 2 || face == 5; }, STUCK);
                return std::count(dice.begin(), dice.end(), STUCK) == 5;
            }
        };
        int Table::roll(int sum) {
            for (int& face : dice) if (face != STUCK) { face = die(engine); if (face != 2 && face != 5) sum += face; }
            return sum;
        }
        int main() {
            Table table;
            int sum = 0;
            std::cout << "Die 1 Die 2 Die 3 Die 4 Die 5 Total\n";
            do table.show(sum = table.roll(sum)); while (!table.over());
            table.show(sum);
            std::cout << "Your final score: " << sum << '\n';
        }"#;
    grade("mud", "ann.cpp", source).inspect(Row::has_full_marks);
}

#[test]
fn the_roll_function_is_known_by_what_it_does() {
    let (game, calls) = ("craps --only structure", "a = roll(), b = roll()");
    let inline = (calls, "a = rand() % 6 + 1, b = rand() % 6 + 1");
    expect(game, "craps.c", &[("roll(", "toss(")], &[]);
    expect(
        game,
        "craps.c",
        &[inline, ("counts[roll()]", "counts[rand() % 6 + 1]")],
        &["roll-function fail"],
    );
    expect(game, "craps.c", &[inline], &["roll-function untested"]);
    expect(
        game,
        "craps.c",
        &[("roll(void)", "roll(int sides)"), ("roll()", "roll(6)")],
        &["roll-function untested"],
    );
    // The sentence is about C++, so in another language its lack is for a person to weigh.
    let python = [
        ("[roll(), roll()]", "[random.randint(1, 6) for _ in (1, 2)]"),
        ("[roll() for", "[random.randint(1, 6) for"),
    ];
    expect(game, "craps.py", &python, &["roll-function untested"]);
}
