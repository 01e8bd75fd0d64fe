//! The one error type.

use std::fmt;
use std::sync::Arc;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong and, where it is known, what to do about it.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

/// The broad cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A bad name, option, face or question.
    Input,
    /// The game's rules are at fault.
    Rules,
    /// The game, or one step of it, does not end.
    Endless,
    /// The work would pass one of the limits.
    TooLarge,
    /// The work was cancelled.
    Interrupted,
}

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    message: String,
    help: Option<String>,
    notes: Vec<String>,
    place: Option<Place>,
}

/// Where in a rule file an error lies.
#[derive(Clone, Debug)]
pub(crate) struct Place {
    pub file: Arc<str>,
    pub text: Arc<str>,
    /// Line and column, both from 1.
    pub at: Option<(usize, usize)>,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details { kind, message: message.into(), help: None, notes: Vec::new(), place: None }))
    }

    pub(crate) fn input(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    pub(crate) fn rules(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Rules, message)
    }

    pub(crate) fn endless(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Endless, message)
    }

    pub(crate) fn too_large(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::TooLarge, message)
    }

    pub(crate) fn no_bound() -> Self {
        Self::too_large("the game can go on too long for any bound on its answer to be proved")
    }

    pub(crate) fn overflow() -> Self {
        Self::rules("overflow: the score or a tally no longer fits in 64 bits")
    }

    /// A name that is not among `known`, with the nearest one as a suggestion.
    pub(crate) fn unknown<S: AsRef<str>>(what: &str, name: &str, known: impl IntoIterator<Item = S>) -> Self {
        let known: Vec<String> = known.into_iter().map(|name| name.as_ref().to_owned()).collect();
        let all = known.join(", ");
        Self::input(format!("unknown {what} `{}`", excerpt(name))).help(match nearest(name, &known) {
            _ if known.is_empty() => "there are none to choose from".to_owned(),
            Some(near) => format!("did you mean `{near}`? Choose from: {all}"),
            None => format!("choose from: {all}"),
        })
    }

    pub(crate) fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    pub(crate) fn note(mut self, note: impl Into<String>) -> Self {
        self.0.notes.push(note.into());
        self
    }

    /// Places the error, unless it has a place already.
    pub(crate) fn at(mut self, place: Option<Place>) -> Self {
        self.0.place = self.0.place.take().or(place);
        self
    }

    pub(crate) fn of_kind(mut self, kind: ErrorKind) -> Self {
        self.0.kind = kind;
        self
    }

    /// The broad cause.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    pub(crate) fn message(&self) -> &str {
        &self.0.message
    }

    pub(crate) fn advice(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    pub(crate) fn notes(&self) -> &[String] {
        &self.0.notes
    }

    pub(crate) fn place(&self) -> Option<&Place> {
        self.0.place.as_ref()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.place() {
            Some(Place { file, at: Some((line, column)), .. }) => write!(f, "{file}:{line}:{column}: ")?,
            Some(Place { file, .. }) => write!(f, "{file}: ")?,
            None => {}
        }
        f.write_str(self.message())?;
        for line in self.notes().iter().map(String::as_str).chain(self.advice()) {
            write!(f, "; {line}")?;
        }
        Ok(())
    }
}

impl std::error::Error for Error {}

/// Turns "too large" into `None`, for work that is welcome but not needed.
pub(crate) fn if_affordable<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::TooLarge => Ok(None),
        other => other.map(Some),
    }
}

/// The known name that `name` is most likely a slip for.
pub(crate) fn nearest<'a, S: AsRef<str>>(name: &str, known: &'a [S]) -> Option<&'a str> {
    let name = excerpt(name).to_lowercase();
    let likeness = |other: &S| strsim::jaro_winkler(&name, &other.as_ref().to_lowercase());
    let best = known.iter().rev().max_by(|a, b| likeness(a).total_cmp(&likeness(b)))?;
    (likeness(best) > 0.75).then(|| best.as_ref())
}

/// Users' text, cut to a length that fits in a message.
pub(crate) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(120) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}
