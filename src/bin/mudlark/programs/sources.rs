//! Which language a submission is in, and where it starts.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use super::scratch::Scratch;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    C,
    Cpp,
    Java,
    Python,
}

pub struct Source {
    /// From the top of the scratch copy. It starts with `./`, so that no name is taken for a flag.
    pub path: PathBuf,
    pub language: Language,
    pub text: String,
    pub is_utf8: bool,
}

static JAVA_NAMES: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let package = r"^\s*package\s+(?<package>[\w.]+)\s*;";
    let class = r"^(?<indent>[ \t]*)(?<public>public\s+)?(?:final\s+|abstract\s+)*(?:class|enum|interface)\s+(?<class>\w+)";
    Regex::new(&format!(
        r"(?m){package}|{class}|(?<main>\bvoid\s+main\s*\()"
    ))
    .ok()
});

impl Language {
    fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()? {
            "c" => Some(Self::C),
            "C" => Some(Self::Cpp),
            extension => match extension.to_lowercase().as_str() {
                "cpp" | "cc" | "cxx" | "c++" => Some(Self::Cpp),
                "java" => Some(Self::Java),
                "py" => Some(Self::Python),
                _ => None,
            },
        }
    }
}

/// The sources in the first of these languages that there are any of. C and C++ go together.
pub fn find(scratch: &Scratch) -> Vec<Source> {
    let read = |file: &PathBuf| {
        let (language, bytes) = (
            Language::of(file)?,
            std::fs::read(scratch.work().join(file)).ok()?,
        );
        let text = String::from_utf8_lossy(&bytes).into_owned();
        Some(Source {
            path: Path::new(".").join(file),
            language,
            is_utf8: text.as_bytes() == bytes,
            text,
        })
    };
    let mut sources: Vec<Source> = scratch.files.iter().filter_map(read).collect();
    for family in [&[Language::C, Language::Cpp][..], &[Language::Java]] {
        if sources
            .iter()
            .any(|source| family.contains(&source.language))
        {
            sources.retain(|source| family.contains(&source.language));
        }
    }
    sources
}

impl Source {
    pub fn stem(&self) -> String {
        self.path
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    }

    /// Whether another source takes it in whole, by `#include` or `import`.
    pub fn is_used_by(&self, other: &Self) -> bool {
        let (stem, name) = (
            self.stem(),
            self.path.file_name().unwrap_or_default().to_string_lossy(),
        );
        other
            .text
            .lines()
            .map(str::trim_start)
            .any(|line| match self.language {
                Language::Python => {
                    (line.starts_with("import ") || line.starts_with("from "))
                        && line.split([' ', ',', '.']).any(|word| word == stem)
                }
                _ => {
                    line.starts_with("#include") && line.split(['"', '/']).any(|word| word == name)
                }
            })
            && self.path != other.path
    }

    /// The name that Java demands of the file, whatever it was handed in as.
    pub fn public_class(&self) -> Option<String> {
        let mut classes = JAVA_NAMES
            .iter()
            .flat_map(|names| names.captures_iter(&self.text))
            .filter(|found| found.name("class").is_some())
            .peekable();
        let outermost = classes.peek()?["indent"].len();
        classes
            .find(|found| found.name("public").is_some() && found["indent"].len() <= outermost)
            .map(|found| found["class"].to_owned())
    }

    /// The full name of the class that has `main`.
    pub fn main_class(&self) -> Option<String> {
        let (mut package, mut class, mut outermost) = (String::new(), self.stem(), usize::MAX);
        for found in JAVA_NAMES
            .iter()
            .flat_map(|names| names.captures_iter(&self.text))
        {
            match (found.name("package"), found.name("class")) {
                (Some(name), _) => package = format!("{}.", name.as_str()),
                (_, Some(name)) if found["indent"].len() <= outermost => {
                    (class, outermost) = (name.as_str().to_owned(), found["indent"].len())
                }
                (None, None) => return Some(format!("{package}{class}")),
                _ => {}
            }
        }
        None
    }
}
