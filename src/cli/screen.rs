//! Standard output and standard error.

use std::fmt::Display;
use std::io::{BufWriter, IsTerminal, Stdout, Write};

use anstream::{AutoStream, ColorChoice};
use clap::builder::styling::{AnsiColor, Style};

use super::{Outcome, show};

pub struct Screen {
    out: BufWriter<Stdout>,
    pub is_terminal: bool,
    pub columns: usize,
    /// Whether the locale can show more than ASCII.
    pub unicode: bool,
    colour: bool,
}

#[derive(Clone, Copy)]
pub enum Ink {
    Bold,
    Faint,
    Red,
    Green,
    Yellow,
}

impl Screen {
    pub fn new() -> Self {
        let out = std::io::stdout();
        let setting = |name: &str| std::env::var(name).ok().filter(|value| !value.is_empty());
        let locale = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().find_map(setting);
        let unicode = locale.map_or(cfg!(windows), |locale| locale.to_lowercase().replace('-', "").contains("utf8"));
        let measured = terminal_size::terminal_size_of(&out).map(|(width, _)| usize::from(width.0));
        let columns = measured.or_else(|| setting("COLUMNS")?.parse().ok()).unwrap_or(80).clamp(12, 1000);
        let is_terminal = out.is_terminal();
        // Making the stream is what turns on escape codes in a Windows console.
        let colour = is_terminal && AutoStream::auto(std::io::stdout()).current_choice() == ColorChoice::AlwaysAnsi;
        Self { out: BufWriter::with_capacity(1 << 16, out), is_terminal, columns, unicode, colour }
    }

    pub fn text(&mut self, text: impl Display) -> Outcome {
        Ok(write!(self.out, "{text}")?)
    }

    pub fn line(&mut self, text: impl Display) -> Outcome {
        Ok(writeln!(self.out, "{text}")?)
    }

    /// Prose, broken between words to fit.
    pub fn prose(&mut self, text: &str) -> Outcome {
        show::wrap(text, self.columns.min(100)).into_iter().try_for_each(|line| self.line(line))
    }

    pub fn flush(&mut self) -> Outcome {
        Ok(self.out.flush()?)
    }

    pub fn paint(&self, ink: Ink, text: impl Display) -> String {
        let style = match ink {
            _ if !self.colour => Style::new(),
            Ink::Bold => Style::new().bold(),
            Ink::Faint => Style::new().dimmed(),
            Ink::Red => AnsiColor::Red.on_default(),
            Ink::Green => AnsiColor::Green.on_default(),
            Ink::Yellow => AnsiColor::Yellow.on_default(),
        };
        format!("{style}{text}{style:#}")
    }

    /// Rows in columns. A column is set to the right if its entry in `align` is `>`.
    pub fn table(&mut self, align: &str, rows: &[Vec<String>]) -> Outcome {
        let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
        let widest =
            |at: usize| rows.iter().filter_map(|row| row.get(at)).map(|cell| show::width(cell)).max().unwrap_or(0);
        let widths: Vec<usize> = (0..columns).map(widest).collect();
        for row in rows {
            let right = |at: usize| align.as_bytes().get(at).or(align.as_bytes().last()) == Some(&b'>');
            let cells: Vec<String> =
                row.iter().enumerate().map(|(at, cell)| show::pad(cell, widths[at], right(at))).collect();
            self.line(cells.join("  ").trim_end())?;
        }
        Ok(())
    }

    /// One CSV record. Text that a spreadsheet would run as a formula gets a leading apostrophe.
    pub fn csv<S: AsRef<str>>(&mut self, cells: impl IntoIterator<Item = S>) -> Outcome {
        static QUOTING: std::sync::LazyLock<csv_core::Writer> = std::sync::LazyLock::new(csv_core::Writer::new);
        for (at, cell) in cells.into_iter().enumerate() {
            let mut cell = show::tame(cell.as_ref());
            let is_number = cell.starts_with('-') && cell.parse::<f64>().is_ok_and(f64::is_finite);
            if cell.trim_start().starts_with(['=', '+', '-', '@']) && !is_number {
                cell.insert(0, '\'');
            }
            if QUOTING.should_quote(cell.as_bytes()) || cell.contains(';') {
                cell = format!("\"{}\"", cell.replace('"', "\"\""));
            }
            write!(self.out, "{}{cell}", if at > 0 { "," } else { "" })?;
        }
        self.line("")
    }
}

/// A line on standard error. There is nobody to tell if that fails.
pub fn aside(text: impl Display) {
    prompt_aside(format_args!("{text}\n"));
}

pub fn prompt_aside(text: impl Display) {
    let colour = if std::io::stderr().is_terminal() { ColorChoice::Auto } else { ColorChoice::Never };
    let _ = AutoStream::new(std::io::stderr(), colour).write_all(text.to_string().as_bytes());
}
