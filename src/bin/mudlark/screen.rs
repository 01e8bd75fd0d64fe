//! Standard output and standard error.

use std::fmt::Display;
use std::io::{BufWriter, IsTerminal, Stdout, Write};

use anstream::{AutoStream, ColorChoice};
use mudlark::app::report::document::Document;
use mudlark::app::report::json::SafeFormatter;
use mudlark::app::report::terminal::Terminal;
use serde::Serialize;

use crate::failure::Result;

pub struct Screen {
    out: BufWriter<Stdout>,
    pub terminal: Terminal,
}

impl Screen {
    pub fn new() -> Self {
        let out = std::io::stdout();
        let setting = |name: &str| std::env::var(name).ok().filter(|value| !value.is_empty());
        let locale = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().find_map(setting);
        let measured = terminal_size::terminal_size_of(&out).map(|(width, _)| usize::from(width.0));
        let is_screen = out.is_terminal();
        let terminal = Terminal {
            columns: measured
                .or_else(|| setting("COLUMNS")?.parse().ok())
                .unwrap_or(80)
                .clamp(12, 1000),
            unicode: locale.map_or(cfg!(windows), |locale| {
                locale.to_lowercase().replace('-', "").contains("utf8")
            }),
            // Making the stream is what turns on escape codes in a Windows console.
            colour: is_screen
                && AutoStream::auto(std::io::stdout()).current_choice() == ColorChoice::AlwaysAnsi,
            is_screen,
        };
        Self {
            out: BufWriter::with_capacity(1 << 16, out),
            terminal,
        }
    }

    pub fn text(&mut self, text: impl Display) -> Result {
        Ok(write!(self.out, "{text}")?)
    }

    pub fn line(&mut self, text: impl Display) -> Result {
        Ok(writeln!(self.out, "{text}")?)
    }

    pub fn show(&mut self, document: &Document) -> Result {
        Ok(self
            .out
            .write_all(self.terminal.render(document).as_bytes())?)
    }

    /// One line of JSON.
    pub fn json(&mut self, value: &impl Serialize) -> Result {
        let mut serializer = serde_json::Serializer::with_formatter(&mut self.out, SafeFormatter);
        value
            .serialize(&mut serializer)
            .map_err(std::io::Error::from)?;
        Ok(self.out.write_all(b"\n")?)
    }

    pub fn flush(&mut self) -> Result {
        Ok(self.out.flush()?)
    }
}

/// A line on standard error. There is nobody to tell if that fails.
pub fn aside(text: impl Display) {
    prompt_aside(format_args!("{text}\n"));
}

pub fn prompt_aside(text: impl Display) {
    let colour = if std::io::stderr().is_terminal() {
        ColorChoice::Auto
    } else {
        ColorChoice::Never
    };
    let _ = AutoStream::new(std::io::stderr(), colour).write_all(text.to_string().as_bytes());
}
