//! Games, listed and explained.

use serde::Serialize;

use super::document::{Align, Document, Ink};
use super::json::{ValueJson, fields};
use crate::games::Entry;
use crate::rules::{Game, Goal};
use crate::support::tip::{Tip, Tips};
use crate::support::words::capitalised;

/// For any report of best play between two players, since a game such as liar's dice is then another game.
pub const NOTHING_IS_HIDDEN: &str =
    "Every player sees everything: all the dice, and the whole state.";

fn alias(game: &Game) -> Option<&'static str> {
    Entry::by_name(game.name())?.alias
}

/// A game's title and the first paragraph of its rules.
pub fn headline(game: &Game) -> String {
    let (title, rules) = (
        game.title(),
        game.about.summary.split('\n').next().unwrap_or_default(),
    );
    match rules {
        "" => title.to_owned(),
        _ if rules
            .to_lowercase()
            .starts_with(&title.to_lowercase().replace('-', " ")) =>
        {
            rules.to_owned()
        }
        _ => format!("{title}: {rules}"),
    }
}

/// A game's rules, as sentences.
pub fn paragraphs(game: &Game) -> Vec<String> {
    let paragraphs = game
        .about
        .summary
        .split("\n\n")
        .filter(|text| !text.is_empty());
    paragraphs.map(capitalised).collect()
}

/// The headline, with the options of a rule file, whose comment cannot know them.
pub fn rules_in_a_line(game: &Game) -> String {
    // A built-in game's own are in its headline, and its strategies' come after those.
    let told = match (&game.file, &game.tactics) {
        (Some(_), _) => 0,
        (None, Some(tactics)) => tactics.plain.options().len(),
        (None, None) => game.options().len(),
    };
    let settings: Vec<String> = game.options.settings().skip(told).collect();
    if settings.is_empty() {
        headline(game)
    } else {
        format!("{} ({})", headline(game), settings.join(" "))
    }
}

/// For a game with tactics. The first seat's `varies` if several are compared.
pub fn who_chooses(game: &Game, varies: bool) -> Option<String> {
    game.tactics.as_ref()?;
    let [first, other] = game.tactic_names().map(|name| match name {
        Some(name) if !name.eq_ignore_ascii_case("best") => format!("`{name}`"),
        _ if game.about.players == 2 => "the best reply".to_owned(),
        _ => "best play".to_owned(),
    });
    let first = if varies {
        "each strategy in turn".to_owned()
    } else {
        first
    };

    Some(match game.about.players {
        1 => format!("Choices are made by {first}."),
        _ => format!("The first player chooses by {first}, and the other by {other}."),
    })
}

pub fn list(games: &[Game], tips: Tips) -> Document {
    let row = |game: &Game| {
        let alias = alias(game).map_or_else(String::new, |alias| format!(" (also {alias})"));
        vec![
            Ink::Bold.on(game.name()).into(),
            format!("{}{alias}", game.title()).into(),
        ]
    };
    let mut document = Document::default();
    document
        .grid(&[Align::Left], games.iter().map(row).collect())
        .blank()
        .prose(tips(Tip::AboutTheCatalogue));
    document
}

pub fn explain(game: &Game, tips: Tips) -> Document {
    let mut document = Document::default();
    document.prose(headline(game));
    for paragraph in game.about.summary.split("\n\n").skip(1) {
        document.blank().prose(paragraph);
    }
    document
        .blank()
        .line(match (game.about.goal, game.about.players) {
            (Goal::High, _) => "One player, for a high score.",
            (Goal::Low, _) => "One player, for a low score.",
            (Goal::Win, 1) => "One player, who plays to win.",
            (Goal::Win, _) => "Two players, who each play to win.",
        });
    if !game.options().is_empty() {
        document.blank().line(tips(Tip::OptionsHeading));
    }
    for setting in game.options.settings() {
        document.line(format!("  {setting}"));
    }
    document
}

#[derive(Serialize)]
pub struct DescriptionJson<'a> {
    name: &'a str,
    aliases: Vec<&'static str>,
    title: &'a str,
    rules: &'a str,
    players: usize,
    goal: &'static str,
    options: ValueJson,
}

pub fn json(game: &Game) -> DescriptionJson<'_> {
    DescriptionJson {
        name: game.name(),
        aliases: Vec::from_iter(alias(game)),
        title: game.title(),
        rules: &game.about.summary,
        players: game.about.players,
        goal: match game.about.goal {
            Goal::High => "high",
            Goal::Low => "low",
            Goal::Win => "win",
        },
        options: fields(game.options()),
    }
}
