//! A course site's own export of marks, and a copy of it with one column filled in.

use std::collections::{BTreeMap, BTreeSet};

use csv::{ReaderBuilder, Terminator, WriterBuilder};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::report::grade::{Graded, Site, Student};
use crate::support::encoding::decode;
use crate::support::error::{Error, Result};
use crate::support::words::joined;

const BYTE_ORDER_MARK: &str = "\u{feff}";
/// The headings of columns that say who a student is have one of these words.
const IDENTITIES: [&str; 8] = [
    "name",
    "student",
    "id",
    "login",
    "username",
    "email",
    "identifier",
    "orgdefinedid",
];

/// What the sites put in the cell of a student who need not hand anything in.
const EXCUSED: [&str; 3] = ["EX", "Excused", "Exempt"];

pub struct Roster {
    rows: Vec<Vec<String>>,
    form: Dialect,
    site: Option<Site>,
    /// The column that has the same number or username as the site's download.
    key: Option<usize>,
    column: usize,
    /// As it is written, if the export says.
    out_of: Option<String>,
}

/// How the file was saved, so that its copy is saved alike.
struct Dialect {
    delimiter: u8,
    has_returns: bool,
    /// Whether a spreadsheet would need a byte-order mark to read the copy, which is UTF-8, as it read this.
    is_marked: bool,
}

pub struct Filled {
    pub text: String,
    /// What was done, and who is left without a mark.
    pub notes: Vec<String>,
}

/// Whether it is a number such as `7,5`. With three digits after it, a comma parts thousands.
fn has_a_decimal_comma(cell: &str) -> bool {
    let digits = |text: &str| {
        !text.is_empty()
            && text
                .bytes()
                .all(|byte| byte.is_ascii_digit() || byte == b'.')
    };
    cell.trim().split_once(',').is_some_and(|(whole, rest)| {
        digits(whole) && digits(rest) && !rest.contains('.') && rest.len() != 3
    })
}

fn number(cell: &str) -> Option<f64> {
    let plain = if has_a_decimal_comma(cell) {
        cell.replace('.', "").replace(',', ".")
    } else {
        cell.replace(',', "")
    };
    plain
        .trim()
        .parse()
        .ok()
        .filter(|number: &f64| number.is_finite())
}

/// The number that follows a label, as in `MaxPoints:10`.
fn number_after(label: &str, heading: &str) -> Option<String> {
    let rest = heading
        .split_once(label)?
        .1
        .trim_start()
        .trim_start_matches("up to ");
    Some(
        rest.chars()
            .take_while(|&c| c.is_ascii_digit() || c == '.' || c == ',')
            .collect(),
    )
}

/// The same for a name in any case, accents and punctuation. `Lee, Ann` is `ann lee`.
fn plain(name: &str) -> String {
    let name = name
        .split_once(',')
        .map_or(name.to_owned(), |(last, first)| format!("{first} {last}"));
    let letters = name
        .nfd()
        .filter(|&c| !is_combining_mark(c) && c != '\'' && c != '\u{2019}');
    let name = letters.collect::<String>().to_lowercase();
    joined(
        name.split(|c: char| !c.is_alphanumeric())
            .filter(|word| !word.is_empty()),
        " ",
    )
}

/// And in any order.
fn unordered(name: &str) -> String {
    let name = plain(name);
    let mut words: Vec<&str> = name.split(' ').collect();
    words.sort_unstable();
    words.join(" ")
}

/// `123` for `Participant 123`, in any language.
fn participant(cell: &str) -> Option<&str> {
    let digits = &cell[cell.trim_end_matches(|c: char| c.is_ascii_digit()).len()..];
    Some(digits).filter(|digits| !digits.is_empty() && digits.len() < cell.len())
}

impl Roster {
    /// `wanted` is the column that was named with the `flag`.
    pub fn read(contents: &[u8], wanted: Option<&str>, flag: &str) -> Result<Self> {
        let text = decode(contents)
            .map_err(|why| Error::input(format!("it is {why}")).with_help("save it as CSV"))?;
        let split = |delimiter: u8| {
            let reader = ReaderBuilder::new()
                .has_headers(false)
                .flexible(true)
                .delimiter(delimiter)
                .from_reader(text.as_bytes());
            reader
                .into_records()
                .flatten()
                .map(|row| Vec::from_iter(row.iter().map(str::to_owned)))
        };
        let width = |delimiter: &u8| {
            split(*delimiter)
                .next()
                .map_or(0, |headings| headings.len())
        };
        let delimiter = [b'\t', b';', b',']
            .into_iter()
            .max_by_key(width)
            .unwrap_or(b',');
        let is_marked = contents.starts_with(BYTE_ORDER_MARK.as_bytes())
            || std::str::from_utf8(contents).is_err();
        let form = Dialect {
            delimiter,
            has_returns: contents.contains(&b'\r'),
            is_marked,
        };
        let mut roster = Self {
            rows: split(delimiter).collect(),
            form,
            site: None,
            key: None,
            column: 0,
            out_of: None,
        };
        if roster.rows.len() < 2 || roster.rows[0].len() < 2 {
            return Err(Error::input(
                "it must open with a line of headings, and have students under them",
            ));
        }
        (roster.site, roster.key) = roster.recognise();
        roster.column = roster.choose_column(wanted, flag)?;
        roster.out_of = roster
            .maximum_of(roster.column)
            .filter(|text| number(text).is_some_and(|points| points > 0.0));
        Ok(roster)
    }

    fn cell(&self, row: usize, column: usize) -> &str {
        self.rows[row].get(column).map_or("", |cell| cell.trim())
    }

    fn heading(&self, name: &str) -> Option<usize> {
        (0..self.rows[0].len()).find(|&column| self.cell(0, column).eq_ignore_ascii_case(name))
    }

    fn recognise(&self) -> (Option<Site>, Option<usize>) {
        let has = |words: &str| self.rows[0].iter().any(|heading| heading.contains(words));
        let mut below = (1..self.rows.len())
            .map(|row| self.cell(row, 0))
            .filter(|cell| !cell.is_empty());
        let label = |cell: &str| {
            participant(cell).map(|digits| cell[..cell.len() - digits.len()].to_owned())
        };
        let first_label =
            label(self.cell(1, 0)).filter(|label| label.chars().count() > 4 || !label.is_ascii());
        if has("Points Grade") || has("End-of-Line Indicator") {
            (Some(Site::Brightspace), None)
        } else if has("[Total Pts:") {
            (Some(Site::Blackboard), self.heading("Username"))
        } else if let Some(id) = self.heading("ID")
            && self.heading("Student").is_some()
        {
            (Some(Site::Canvas), Some(id))
        } else if first_label.is_some() && below.all(|cell| label(cell) == first_label) {
            (Some(Site::Moodle), Some(0))
        } else {
            (None, None)
        }
    }

    /// The rows of students. Under Canvas's headings are rows of its own, which have no ID.
    fn students(&self) -> impl Iterator<Item = usize> {
        (1..self.rows.len()).filter(|&row| match self.key {
            Some(key) => !self.cell(row, key).is_empty(),
            None => self.rows[row].iter().any(|cell| !cell.trim().is_empty()),
        })
    }

    /// What a column is out of, if it is one that the site takes marks in.
    fn maximum_of(&self, column: usize) -> Option<String> {
        let heading = self.cell(0, column);
        match self.site? {
            Site::Blackboard => number_after("[Total Pts:", heading),
            Site::Brightspace if heading.contains("Points Grade") => {
                Some(number_after("MaxPoints:", heading).unwrap_or_default())
            }
            Site::Brightspace => None,
            Site::Canvas => {
                let own_rows = 1..self.students().next().unwrap_or(self.rows.len());
                let mut cells = own_rows.map(|row| self.cell(row, column));
                cells.find(|cell| number(cell).is_some()).map(str::to_owned)
            }
            // Its headings are translated, but the maximum is the same for everyone, and follows the grade.
            Site::Moodle => {
                let maximum = self.cell(self.students().next()?, column + 1);
                let is_level = |column: usize| {
                    self.students().all(|row| {
                        number(self.cell(row, column)).is_some()
                            && self.cell(row, column) == self.cell(1, column)
                    })
                };
                (is_level(column + 1) && !is_level(column + 2) && column > 1)
                    .then(|| maximum.to_owned())
            }
        }
    }

    fn choose_column(&self, wanted: Option<&str>, flag: &str) -> Result<usize> {
        let all = 0..self.rows[0].len();
        // Blackboard says "up to" of the columns that it adds up itself.
        let is_for_marks = |&column: &usize| {
            self.maximum_of(column).is_some() && !self.cell(0, column).contains("Pts: up to")
        };
        let for_marks: Vec<usize> = all.clone().filter(is_for_marks).collect();
        let offered = if for_marks.is_empty() {
            all.filter(|&column| Some(column) != self.key).collect()
        } else {
            for_marks.clone()
        };
        let fitting: Vec<usize> = match wanted.map(|name| name.trim().to_lowercase()) {
            Some(name) => {
                // `Lab 1` is the whole name of `Lab 1 (52)`, and only the start of `Lab 10 (53)`.
                let likeness = |&column: &usize| {
                    let heading = self.cell(0, column).to_lowercase();
                    let rest = heading.strip_prefix(&name);
                    let is_its_name = rest.is_some_and(|rest| {
                        [" (", " [", " points grade"]
                            .iter()
                            .any(|end| rest.starts_with(end))
                    });
                    let has_its_words =
                        format!(" {} ", plain(&heading)).contains(&format!(" {} ", plain(&name)));
                    [has_its_words, is_its_name, rest == Some("")]
                        .iter()
                        .rposition(|&holds| holds)
                };
                let best = offered.iter().filter_map(likeness).max();
                offered
                    .iter()
                    .copied()
                    .filter(|column| best.is_some() && likeness(column) == best)
                    .collect()
            }
            None => for_marks,
        };
        if let [only] = fitting[..] {
            return Ok(only);
        }
        let message = match wanted {
            Some(name) if fitting.is_empty() => {
                format!("it has no column for marks called `{name}`")
            }
            None if self.site.is_none() => "its first line is not the headings of a course site's export, so it is not clear which column is for these marks".to_owned(),
            _ => "it is not clear which of its columns is for these marks".to_owned(),
        };
        let names = joined(
            offered
                .iter()
                .map(|&column| format!("`{}`", self.cell(0, column))),
            ", ",
        );
        Err(Error::input(message).with_help(format!("name one with {flag}: {names}")))
    }

    /// The names, usernames and numbers by which a row's student may be known. The first is the best to show.
    fn names_in(&self, row: usize) -> Vec<String> {
        let mut names = Vec::new();
        if let Some((first, last)) = self.heading("First Name").zip(self.heading("Last Name")) {
            names.push(format!(
                "{} {}",
                self.cell(row, first),
                self.cell(row, last)
            ));
        } else if self.site == Some(Site::Moodle) {
            names.push(self.cell(row, 1).to_owned());
        }
        for column in 0..self.rows[0].len() {
            let (heading, cell) = (plain(self.cell(0, column)), self.cell(row, column));
            let is_an_identity = heading.split(' ').any(|word| IDENTITIES.contains(&word));
            if is_an_identity && self.maximum_of(column).is_none() && column != self.column {
                names.push(cell.split('@').next().unwrap_or(cell).to_owned());
            }
        }
        names.push(self.cell(row, 0).to_owned());
        names.retain(|name| !plain(name).is_empty());
        names
    }

    /// The row of each student, where just one fits.
    fn rows_of(&self, students: &[Student]) -> Vec<Option<usize>> {
        let [mut by_key, mut by_name, mut by_words] =
            <[BTreeMap<String, BTreeSet<usize>>; 3]>::default();
        for row in self.students() {
            let key = self.key.map_or("", |key| self.cell(row, key));
            let key = match self.site {
                Some(Site::Moodle) => participant(key).unwrap_or(key),
                _ => key,
            };
            // A spreadsheet may have given a number decimals.
            let key = key
                .split_once(['.', ','])
                .filter(|(whole, rest)| {
                    number(whole).is_some() && rest.bytes().all(|digit| digit == b'0')
                })
                .map_or(key, |parts| parts.0);
            by_key.entry(key.to_lowercase()).or_default().insert(row);
            for name in self.names_in(row) {
                by_name.entry(plain(&name)).or_default().insert(row);
                by_words.entry(unordered(&name)).or_default().insert(row);
            }
        }
        // A site gives every name in one order. If that is the roster's, a name in the other is somebody else's.
        let is_in_order = students.iter().any(|student| {
            student.site.is_some()
                && student.name.contains(' ')
                && by_name.contains_key(&plain(&student.name))
        });
        let row_of = |student: &Student| {
            let rows = match &student.id {
                Some(id) if student.site == self.site && self.key.is_some() => {
                    by_key.get(&id.to_lowercase())
                }
                _ if is_in_order => by_name.get(&plain(&student.name)),
                _ => by_name
                    .get(&plain(&student.name))
                    .or(by_words.get(&unordered(&student.name))),
            };
            rows.filter(|rows| rows.len() == 1)
                .and_then(|rows| rows.first().copied())
        };
        let rows: Vec<Option<usize>> = students.iter().map(row_of).collect();
        let is_alone = |row: &usize| rows.iter().filter(|other| **other == Some(*row)).count() == 1;
        rows.iter().map(|row| row.filter(is_alone)).collect()
    }

    /// A cell is changed only where a mark is final.
    pub fn fill(&self, all: &[Graded]) -> Filled {
        let students: Vec<Student> = all.iter().map(Graded::whose).collect();
        let (places, mut rows) = (self.rows_of(&students), self.rows.clone());
        let (mut filled, mut undecided, mut unmatched) = (0, Vec::new(), Vec::new());
        let maximum = self.out_of.as_deref().and_then(number);
        let point = if self
            .rows
            .iter()
            .flatten()
            .any(|cell| has_a_decimal_comma(cell))
        {
            ","
        } else {
            "."
        };
        let (mut changed, is_excused) = (Vec::new(), |row: usize| {
            EXCUSED
                .iter()
                .any(|word| self.cell(row, self.column).eq_ignore_ascii_case(word))
        });
        for ((Graded { grade, .. }, student), place) in all.iter().zip(&students).zip(&places) {
            match (place, grade.final_points()) {
                (None, _) => unmatched.push(student.in_words()),
                (Some(_), None) => undecided.push(student.in_words()),
                (Some(row), _) if is_excused(*row) => {
                    undecided.push(format!("{}, who is excused", student.in_words()))
                }
                (Some(row), Some(points)) => {
                    let scaled = maximum.map_or(points, |most| {
                        most.min((points / grade.out_of() * most * 100.0).round() / 100.0)
                    });
                    let old = self.cell(*row, self.column);
                    if number(old).is_some_and(|old| old != scaled) {
                        changed.push(format!("{}, from {old}", student.in_words()));
                    }
                    let cells = &mut rows[*row];
                    cells.resize(cells.len().max(self.column + 1), String::new());
                    cells[self.column] = scaled.to_string().replace('.', point);
                    filled += 1;
                }
            }
        }
        let without_work = self.students().filter(|row| !places.contains(&Some(*row)));
        let without_work = without_work
            .filter_map(|row| self.names_in(row).into_iter().next())
            .collect();
        let scale = self.out_of.as_ref().map_or(
            "which does not say what it is out of, so they are not scaled".to_owned(),
            |most| format!("out of {most}"),
        );
        let mut notes = vec![format!(
            "Filled in {filled} of the marks under `{}`, {scale}.",
            self.cell(0, self.column)
        )];
        for (names, what) in [
            (changed, "Marks that were changed"),
            (undecided, "Left as they were, for a person to mark"),
            (unmatched, "Not matched with just one row of the roster"),
            (without_work, "In the roster, with no submission matched"),
        ] {
            if !names.is_empty() {
                notes.push(format!("{what}: {}.", names.join("; ")));
            }
        }
        if self.site == Some(Site::Brightspace) && self.heading("Last Name").is_none() {
            notes.push("Brightspace's download has only names, so export the marks again with First Name and Last Name.".to_owned());
        }
        Filled {
            text: self.form.write(&rows),
            notes,
        }
    }
}

impl Dialect {
    fn write(&self, rows: &[Vec<String>]) -> String {
        let terminator = if self.has_returns {
            Terminator::CRLF
        } else {
            Terminator::Any(b'\n')
        };
        let start = if self.is_marked { BYTE_ORDER_MARK } else { "" };
        let mut writer = WriterBuilder::new()
            .flexible(true)
            .delimiter(self.delimiter)
            .terminator(terminator)
            .from_writer(Vec::from(start));
        rows.iter()
            .try_for_each(|row| writer.write_record(row))
            .expect("memory takes any row");
        String::from_utf8(writer.into_inner().expect("memory takes any row"))
            .expect("the cells are text")
    }
}
