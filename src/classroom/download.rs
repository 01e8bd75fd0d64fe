//! Whose each file is, in a download from a course site. `docs/class.md` has each site's way of naming them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::report::grade::{Site, Student};

/// The first two numbers of so many digits are Canvas's own, and no part of a name.
const TELLING_DIGITS: usize = 3;
const MONTHS: &str = "jan feb mar apr may jun jul aug sep oct nov dec";

pub struct Class {
    pub submissions: Vec<Submission>,
    /// Each path, and why.
    pub passed_over: Vec<(String, &'static str)>,
}

pub struct Submission {
    pub student: Student,
    /// Its first file or folder, as the download names it.
    pub origin: String,
    /// Each file's place among the download's paths, and the path that the student gave it.
    pub files: Vec<(usize, String)>,
    /// Whether files were passed over that these may need.
    pub has_earlier_attempts: bool,
}

/// What a path tells.
struct PathFacts {
    student: Student,
    /// `None` for a file of the site's own.
    file: Option<String>,
    /// Of a student's attempts, the one that sorts last is kept.
    attempt: String,
    /// And of two files of one name, the one with the higher number.
    version: u64,
}

impl PathFacts {
    fn new(site: Option<Site>, name: &str, id: Option<&str>, file: Option<&str>) -> Self {
        Self {
            student: Student {
                name: name.to_owned(),
                id: id.map(str::to_owned),
                is_late: None,
                site,
            },
            file: file.map(str::to_owned),
            attempt: String::new(),
            version: 0,
        }
    }
}

macro_rules! captures {
    ($pattern:literal, $text:expr) => {{
        static PATTERN: LazyLock<Regex> =
            LazyLock::new(|| Regex::new($pattern).expect("a valid pattern"));
        PATTERN.captures($text)
    }};
}

fn group<'a>(found: &Captures<'a>, name: &str) -> Option<&'a str> {
    found.name(name).map(|text| text.as_str())
}

/// `name[_LATE]_USERID_FILEID_file`. A name may hold digits and `_`, and a file's name may open with digits.
fn canvas(path: &str) -> Option<PathFacts> {
    let words: Vec<&str> = path.split('/').next()?.split('_').collect();
    let digits = |word: &str| {
        word.parse::<u64>()
            .ok()
            .map(|_| word.len().min(TELLING_DIGITS))
    };
    let is_late = |at: usize| words[at - 1].eq_ignore_ascii_case("late") && at > 1;
    let is_a_side_file =
        |at: usize| at + 2 == words.len() && ["text.html", "link.html"].contains(&words[at + 1]);
    let rank = |at: usize| match digits(words[at])? {
        _ if is_a_side_file(at) => Some((is_late(at), 1, std::cmp::Reverse(at))),
        _ if at + 2 >= words.len() => None,
        user => Some((
            is_late(at),
            user.min(digits(words[at + 1])?),
            std::cmp::Reverse(at),
        )),
    };
    let (_, _, std::cmp::Reverse(at)) = (1..words.len()).filter_map(rank).max()?;
    let file = path.splitn(at + 3, '_').nth(at + 2);
    let mut entry = PathFacts::new(
        Some(Site::Canvas),
        &words[..at - usize::from(is_late(at))].join("_"),
        Some(words[at]),
        file,
    );
    (entry.student.is_late, entry.version) =
        (Some(is_late(at)), words[at + 1].parse().unwrap_or(0));
    Some(entry)
}

/// Canvas numbers a name that the student has used before. But `part-1.c` and `part-2.c` together are the student's own names.
fn restore_canvas_names(entries: &mut [(usize, PathFacts)]) {
    let unnumbered = |entry: &PathFacts| {
        let parts = captures!(r"^(.+)-\d{1,2}(\.\w+)$", entry.file.as_deref()?)?;
        Some(format!("{}{}", &parts[1], &parts[2]))
    };
    let names: Vec<Option<String>> = entries.iter().map(|(_, entry)| unnumbered(entry)).collect();
    for ((_, entry), name) in entries.iter_mut().zip(&names) {
        if name.is_some() && names.iter().filter(|other| *other == name).count() == 1 {
            entry.file.clone_from(name);
        }
    }
}

fn moodle(path: &str) -> Option<PathFacts> {
    let found = captures!(
        r"^(?<name>[^/]+?)_(?<id>\d+)_assignsubmission_(?:file(?:_/|/|_)(?<file>.*)|.*)$",
        path
    )?;
    Some(PathFacts::new(
        Some(Site::Moodle),
        &found["name"],
        group(&found, "id"),
        group(&found, "file"),
    ))
}

/// The name is still `Assignment_username`.
fn blackboard(path: &str) -> Option<PathFacts> {
    let found = captures!(
        r"^(?<name>[^/]+?)_attempt_(?<time>\d{4}(?:-\d\d){5})(?:\.txt|_(?<file>.+))$",
        path
    )?;
    Some(PathFacts {
        attempt: found["time"].to_owned(),
        ..PathFacts::new(
            Some(Site::Blackboard),
            &found["name"],
            group(&found, "name"),
            group(&found, "file"),
        )
    })
}

fn brightspace(path: &str) -> Option<PathFacts> {
    let found = captures!(
        r"^(?<id>\d+)-\d+ - (?<name>[^/]+?) - (?<time>[^/-]*\d{4}[^/]*?)(?:/| - )(?<file>.*)$",
        path
    )?;
    let entry = PathFacts::new(
        Some(Site::Brightspace),
        &found["name"],
        group(&found, "id"),
        group(&found, "file"),
    );
    Some(match sortable(&found["time"]) {
        Some(attempt) => PathFacts { attempt, ..entry },
        // Attempts that cannot be put in order are all kept, and a person chooses.
        None => PathFacts {
            file: Some(format!("{}/{}", &found["time"], &found["file"])),
            ..entry
        },
    })
}

/// `2025 09 21 22 50` for `Oct 21, 2025 1050 PM`.
fn sortable(time: &str) -> Option<String> {
    let found = captures!(
        r"^(\p{L}{3})\p{L}*\.? (\d{1,2}), (\d{4}) (\d{1,2})\D?(\d\d)\s?([AP])M$",
        time
    )?;
    let month = MONTHS
        .split(' ')
        .position(|month| month.eq_ignore_ascii_case(&found[1]))?;
    let hour = found[4].parse::<u32>().ok()? % 12 + if &found[6] == "P" { 12 } else { 0 };
    Some(format!(
        "{} {month:02} {:0>2} {hour:02} {}",
        &found[3], &found[2], &found[5]
    ))
}

/// A folder for each student, or files that are named after them.
fn plain(path: &str, is_work: &dyn Fn(&str) -> bool) -> Option<PathFacts> {
    match path.split_once('/') {
        Some((name, file)) => Some(PathFacts::new(None, name, None, Some(file))),
        None if is_work(path) => Some(PathFacts::new(
            None,
            path.rsplit_once('.').map_or(path, |parts| parts.0),
            None,
            Some(path),
        )),
        None => None,
    }
}

/// The entries of the site whose names most of the paths have, if there is one.
fn by_site(paths: &[&str]) -> Option<Vec<Option<PathFacts>>> {
    let readings = [moodle, blackboard, brightspace, canvas].into_iter();
    readings
        .map(|read| Vec::from_iter(paths.iter().map(|path| read(path))))
        .find(|entries| {
            let named: Vec<_> = entries
                .iter()
                .flatten()
                .map(|entry| (&entry.student.id, entry.version))
                .collect();
            // Numbers that every file has, as in `lab_2025_10_ann.c`, are not Canvas's.
            let is_a_label = named.len() > 1
                && named[0].1 > 0
                && named.iter().all(|numbers| *numbers == named[0]);
            2 * named.len() >= paths.len() && !named.is_empty() && !is_a_label
        })
}

/// Blackboard's assignment and username may both hold `_`. A receipt parts them; or else all share the assignment's words.
fn name_blackboards_students(
    entries: &mut [Option<PathFacts>],
    read: &dyn Fn(usize) -> Option<String>,
) {
    let mut receipts = BTreeMap::new();
    let mut shared: Option<Vec<String>> = None;
    for (at, entry) in entries.iter().enumerate() {
        let Some(PathFacts { student, file, .. }) = entry else {
            continue;
        };
        let receipt = if file.is_none() { read(at) } else { None };
        if let Some(found) = receipt
            .as_deref()
            .and_then(|text| captures!(r"^[^:\n]+: *(.+) \((\S+)\)\s*\n", text))
        {
            receipts.insert(
                student.name.clone(),
                (found[1].to_owned(), found[2].to_owned()),
            );
        }
        let mut words: Vec<String> = student.name.split('_').map(str::to_owned).collect();
        words.pop();
        if let Some(shared) = &shared {
            let common = shared
                .iter()
                .zip(&words)
                .take_while(|(a, b)| a == b)
                .count();
            words.truncate(common);
        }
        shared = Some(words);
    }
    let shared = shared.map_or(0, |words| words.len());
    for PathFacts { student, .. } in entries.iter_mut().flatten() {
        let username = student
            .name
            .splitn(shared + 1, '_')
            .last()
            .unwrap_or_default()
            .to_owned();
        let (name, username) = receipts
            .get(&student.name)
            .cloned()
            .unwrap_or((username.clone(), username));
        (student.name, student.id) = (name, Some(username));
    }
}

impl Class {
    /// Sorts out the `paths` of a download, which have `/` between their parts. `read` gives the text of one of them.
    /// Where no site has named a lone file, `is_work` says whether it is a student's.
    pub fn of(
        paths: &[String],
        is_an_archive: bool,
        is_work: &dyn Fn(&str) -> bool,
        read: &dyn Fn(usize) -> Option<String>,
    ) -> Self {
        let whole: Vec<&str> = paths.iter().map(String::as_str).collect();
        // Packing or unpacking a download often puts one more folder around it, and other files may lie beside that.
        let tops: BTreeSet<&str> = whole
            .iter()
            .filter_map(|path| Some(&path[..=path.find('/')?]))
            .collect();
        let top = if tops.len() == 1 {
            tops.first().copied()
        } else {
            None
        };
        let inner: Vec<&str> = whole
            .iter()
            .map(|path| {
                top.and_then(|top| path.strip_prefix(top))
                    .unwrap_or_default()
            })
            .collect();
        let plainly = |paths: &[&str]| paths.iter().map(|path| plain(path, is_work)).collect();
        let (mut entries, wrapper) = match (by_site(&whole), by_site(&inner), top) {
            (Some(entries), ..) => (entries, 0),
            (_, Some(entries), Some(top)) => (entries, top.len()),
            (.., Some(top)) if is_an_archive && !inner.contains(&"") => {
                (plainly(&inner), top.len())
            }
            _ => (plainly(&whole), 0),
        };
        if entries
            .iter()
            .flatten()
            .any(|entry| entry.student.site == Some(Site::Blackboard))
        {
            name_blackboards_students(&mut entries, read);
        }
        let mut class = Self {
            submissions: Vec::new(),
            passed_over: Vec::new(),
        };
        let mut students: BTreeMap<String, Vec<(usize, PathFacts)>> = BTreeMap::new();
        for (at, entry) in entries.into_iter().enumerate() {
            match entry {
                Some(entry) => students
                    .entry(
                        entry
                            .student
                            .id
                            .clone()
                            .unwrap_or(entry.student.name.clone()),
                    )
                    .or_default()
                    .push((at, entry)),
                None => class
                    .passed_over
                    .push((paths[at].clone(), "it is no student's work")),
            }
        }
        for entries in students.into_values() {
            class.add(entries, paths, wrapper);
        }
        class
            .submissions
            .sort_by_key(|submission| submission.student.name.to_lowercase());
        class.passed_over.sort();
        class
    }

    /// One student's entries. The first so many bytes of each path are a `wrapper` around the whole download.
    fn add(&mut self, mut entries: Vec<(usize, PathFacts)>, paths: &[String], wrapper: usize) {
        if entries[0].1.student.site == Some(Site::Canvas) {
            restore_canvas_names(&mut entries);
        }
        entries.sort_by_key(|(_, entry)| {
            std::cmp::Reverse((entry.attempt.clone(), entry.file.is_some(), entry.version))
        });
        let (first, latest) = &entries[0];
        let top = paths[*first][wrapper..]
            .split('/')
            .next()
            .unwrap_or_default();
        let mut files = BTreeMap::new();
        let has_earlier_attempts = entries
            .iter()
            .any(|(_, entry)| entry.attempt != latest.attempt);
        for (at, entry) in &entries {
            let reason = match &entry.file {
                None => "it is the site's own, or text that was typed there",
                Some(_) if entry.attempt != latest.attempt => "a later attempt replaces it",
                Some(file) if files.contains_key(file) => "a later file of that name replaces it",
                Some(file) => {
                    files.insert(file.clone(), *at);
                    continue;
                }
            };
            self.passed_over.push((paths[*at].clone(), reason));
        }
        self.submissions.push(Submission {
            student: latest.student.clone(),
            has_earlier_attempts,
            origin: paths[*first][..wrapper + top.len()].to_owned(),
            files: files.into_iter().map(|(file, at)| (at, file)).collect(),
        });
    }
}
