//! All that a teacher hands out or keeps for one assignment, as text. A front end writes it, and adds the program.

use std::collections::BTreeMap;

use minijinja::{Value, context};

use super::assignment_file::AssignmentFile;
use super::sample::SampleRun;
use super::templates::render;
use crate::grade::Grader;
use crate::play::contest::Until;
use crate::report::games::paragraphs;
use crate::report::grade::escaped;

use crate::rules::Game;
use crate::support::error::Result;
use crate::support::words::{counted, dollars, joined};

/// A path within its part of the kit, and its text.
pub type KitFile = (String, String);

pub struct Kit {
    pub students: Vec<KitFile>,
    /// There are none for a rule file.
    pub answers: Vec<KitFile>,
    /// The model answers of the assignment as it was first set, if this one's rules are not those.
    pub unchanged_answers: Vec<KitFile>,
    pub gradescope: Vec<KitFile>,
    /// The assignment goes in [`Self::CLASSROOM_FOLDER`], and the program belongs there too.
    pub classroom: Vec<KitFile>,
}

impl Kit {
    /// Hidden folders are no part of a submission.
    pub const CLASSROOM_FOLDER: &str = ".github/mudlark";

    pub fn of(file: &AssignmentFile, grader: &Grader) -> Result<Self> {
        let (assignment, game) = (file.assignment, &file.game);
        let (sample, original) = (
            SampleRun::find(game, assignment.generator)?,
            Game::named(assignment.game)?,
        );
        let answers_to = |game: &Game| -> Vec<KitFile> {
            let answers = assignment.answers.iter();
            answers
                .map(|(name, template)| ((*name).to_owned(), render(template, &numbers_in(game))))
                .collect()
        };
        let task = match &game.file {
            Some(_) => context! { rules => rules_in_words(game) },
            None => numbers_in(game),
        };
        let context = context! {
            title => escaped(&file.title),
            task => render(assignment.task, &task),
            sample => sample.text,
            seed => sample.seed,
            generator => assignment.generator.to_string(),
            platform => assignment.generator.platform(),
            source => assignment.answers[0].0,
            has_rules => game.file.is_some(),
            rubric => grader.rubric(),
            hand_in => file.hand_in.map(|(seed, until)| context! { seed, until => until_in_words(until) }),
        };
        let filled = |name: &str, template: &str| (name.to_owned(), render(template, &context));
        let mut definition = vec![("assignment.toml".to_owned(), file.text())];
        definition.extend(
            game.file
                .as_ref()
                .map(|rules| ("rules.rhai".to_owned(), rules.text.to_string())),
        );
        let with_definition = |own: Vec<KitFile>| [own, definition.clone()].concat();
        let mut classroom = vec![filled(
            ".github/workflows/classroom.yml",
            include_str!("templates/classroom.yml.jinja"),
        )];
        classroom.extend(
            definition
                .iter()
                .map(|(name, text)| (format!("{}/{name}", Self::CLASSROOM_FOLDER), text.clone())),
        );
        let is_changed = game.file.is_some() || game.options != original.options;
        Ok(Self {
            students: with_definition(vec![
                filled("handout.md", include_str!("templates/handout.md.jinja")),
                ("sample.txt".to_owned(), sample.text.clone()),
            ]),
            answers: if game.file.is_some() {
                Vec::new()
            } else {
                answers_to(game)
            },
            unchanged_answers: if is_changed {
                answers_to(&original)
            } else {
                Vec::new()
            },
            gradescope: with_definition(vec![
                filled("setup.sh", include_str!("templates/setup.sh.jinja")),
                filled(
                    "run_autograder",
                    include_str!("templates/run_autograder.jinja"),
                ),
            ]),
            classroom,
        })
    }
}

/// A built-in game's options. Its lists are sets.
fn numbers_in(game: &Game) -> Value {
    let options = game
        .options()
        .iter()
        .map(|(name, value)| match value.number() {
            Some(number) => (name, Value::from(number)),
            None => (
                name,
                Value::from(game.options.set_of(name).unwrap_or_default()),
            ),
        });
    Value::from_serialize(BTreeMap::from_iter(options))
}

/// A rule file's opening comment, and the options that it cannot know.
fn rules_in_words(game: &Game) -> String {
    let mut words: Vec<String> = paragraphs(game)
        .iter()
        .map(|text| escaped(&text.replace('\n', " ")))
        .collect();
    if !game.options().is_empty() {
        let values = game.options().iter().map(|(name, value)| {
            format!("- {}", escaped(&format!("{name}: {}", value.as_typed())))
        });
        words.push(format!(
            "Its numbers are these.\n\n{}",
            joined(values, "\n")
        ));
    }
    words.push("`rules.rhai` has the rules exactly.".to_owned());
    words.join("\n\n")
}

fn until_in_words(until: Until) -> String {
    match until {
        Until::Games(games) => format!("you have played {}", counted(games, "game", "games")),
        Until::Wins(wins) => format!("you have {}", counted(wins, "win", "wins")),
        Until::Losses(losses) => format!("you have {}", counted(losses, "loss", "losses")),
        Until::Up(money) => format!("a game leaves you with {} or more", dollars(money as i64)),
        Until::Down(money) => format!(
            "a game leaves you with {} or less",
            dollars(-(money as i64))
        ),
    }
}
