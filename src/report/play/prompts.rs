//! What players see when they are asked to choose, or take a roll back.

use crate::report::document::{Align, Document, row};
use crate::report::numbers::worth;
use crate::rules::{Game, Goal, show_fields};
use crate::session::typed::are_picked_by_name;
use crate::session::{Menu, Session, Worths};

pub fn state_at_a_choice(menu: &Menu) -> Document {
    let mut document = Document::default();
    if !menu.state.is_empty() {
        document.prose(format!("State: {}", show_fields(&menu.state)));
    }
    document
}

/// The question, and the options, numbered from 1 unless their own numbers would be in the way.
pub fn menu(menu: &Menu, game: &Game) -> Document {
    let mut document = Document::default();
    if !menu.question.is_empty() {
        document.prose(&menu.question);
    }
    let is_numbered = !are_picked_by_name(&menu.options);
    let rows = menu.options.iter().enumerate().map(|(at, option)| {
        let worth = menu
            .worths
            .as_ref()
            .map(|worths| option_worth(worths, at, game));
        let place = if is_numbered {
            format!("  {})", at + 1)
        } else {
            "  -".to_owned()
        };
        row([place, option.to_string()].into_iter().chain(worth))
    });
    document.grid(&[Align::Right, Align::Left], rows.collect());
    document
}

pub(super) fn option_worth(worths: &Worths, option: usize, game: &Game) -> String {
    let unit = if game.about.goal == Goal::Win {
        "to win"
    } else {
        "points"
    };
    format!(
        "{} {unit}{}",
        worth(game, &worths.each[option]),
        if option == worths.best { " (best)" } else { "" }
    )
}

pub fn undone(session: &Session) -> Document {
    let whose = session
        .player()
        .map_or_else(|| "The".to_owned(), |name| format!("{name}'s"));
    let mut text = format!("Undone. {whose} last roll is taken back.");
    if session.setup.game.about.players == 1 {
        text += &format!(" The score this game is {} again.", session.play().score());
    }
    let mut document = Document::default();
    document.prose(text);
    document
}
