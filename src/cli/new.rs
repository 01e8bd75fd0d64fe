//! `mudlark new`

use std::io::Write;

use super::screen::Screen;
use super::{Outcome, args, show};
use crate::error::{Error, Result};
use crate::games::{CATALOGUE, Entry, Origin};

pub fn run(arguments: &args::New, screen: &mut Screen) -> Outcome {
    let text = arguments.from.as_deref().map_or(Ok(include_str!("starter.rhai")), bundled)?;
    let (path, name) = (&arguments.file, show::tame(&arguments.file.to_string_lossy()));
    let cannot = |cause: std::io::Error| match cause.kind() {
        std::io::ErrorKind::AlreadyExists => {
            Error::input(format!("{name} exists already, and is left as it was")).help("choose another name")
        }
        _ => Error::input(format!("cannot write {name}: {cause}")),
    };
    let mut file = std::fs::File::create_new(path).map_err(cannot)?;
    if let Err(cause) = file.write_all(text.as_bytes()).and_then(|()| file.sync_all()) {
        let _ = std::fs::remove_file(path);
        return Err(cannot(cause).into());
    }
    screen.line(format_args!("Wrote {name}. Try:\n  mudlark play {name}\n  mudlark odds {name}"))
}

fn bundled(name: &str) -> Result<&'static str> {
    let text = |entry: &Entry| if let Origin::RuleFile(text) = entry.origin { Some(text) } else { None };
    text(Entry::find(name)?).ok_or_else(|| {
        let names: Vec<&str> = CATALOGUE.iter().filter(|entry| text(entry).is_some()).map(|entry| entry.name).collect();
        Error::input(format!("{name} is built in, and has no rule file to copy"))
            .help(format!("choose from: {}", names.join(", ")))
    })
}
