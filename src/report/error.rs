//! An error, with its line of the rule file if it has one.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::document::{Document, Ink};
use crate::rules::Game;
use crate::support::error::{Error, Place};
use crate::support::safe_text::sanitize;
use crate::support::tip::Tips;

/// With colour codes, for the front end to strip if it must.
pub fn render(error: &Error, tips: Tips) -> String {
    Renderer::styled().render(&[annotated(Level::ERROR, error, tips)])
}

/// The same, for one of a game's warnings.
pub fn render_warning(warning: &Error, tips: Tips) -> String {
    Renderer::styled().render(&[annotated(Level::WARNING, warning, tips)])
}

/// Each warning of some games once, for a front end that has nowhere to put them but above an answer.
pub fn warnings(games: &[&Game]) -> Document {
    let mut document = Document::default();
    for alike in games.chunk_by(|a, b| a.name() == b.name()) {
        for warning in alike[0].warnings() {
            document.prose(Ink::Yellow.on(format!("Warning: {warning}.")));
        }
    }
    document
}

fn annotated<'a>(level: Level<'a>, error: &Error, tips: Tips) -> Group<'a> {
    let mut group = Group::with_title(level.primary_title(sanitize(error.message())));
    match error.place() {
        Some(Place {
            file,
            text,
            at: Some(at),
        }) => {
            let source = sanitize(text.lines().nth(at.line - 1).unwrap_or_default());
            let mark = AnnotationKind::Primary.span(word_at(&source, at.column));
            group = group.element(
                Snippet::source(source)
                    .line_start(at.line)
                    .path(sanitize(file))
                    .annotation(mark),
            );
        }
        Some(Place { file, .. }) => group = group.element(Origin::path(sanitize(file))),
        None => {}
    }
    let notes = error
        .notes()
        .iter()
        .map(|note| Level::NOTE.message(sanitize(note)));
    let help = help(error, tips).map(|help| Level::HELP.message(help));
    group.elements(notes.chain(help))
}

/// What to do about it, in a front end's own words.
pub fn help(error: &Error, tips: Tips) -> Option<String> {
    error.tip().map(tips).or(error.help().map(sanitize))
}

/// The bytes of the word that starts at a column, or else of the one character there.
fn word_at(line: &str, column: usize) -> Range<usize> {
    let start = line
        .char_indices()
        .nth(column - 1)
        .map_or(line.len(), |(at, _)| at);
    let rest = &line[start..];
    let word = rest
        .find(|c: char| !c.is_alphanumeric() && c != '_')
        .unwrap_or(rest.len());
    start..start + word.max(rest.chars().next().map_or(0, char::len_utf8))
}
