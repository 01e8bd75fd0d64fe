//! `grade`, on the programs in `tests/data/programs` and on copies of them with a bug put in.

mod building;
mod downloads;
mod gradebooks;
mod guards;
mod kits;
mod reports;
mod rules;
mod structure;

use serde_json::Value as Json;
use tempfile::TempDir;

use crate::{can_build, data, run_in};

/// A program of ours, with each of these pieces of text replaced.
fn changed(file: &str, changes: &[(&str, &str)]) -> String {
    changes
        .iter()
        .fold(data(&format!("programs/{file}")), |source, (old, new)| {
            assert!(source.contains(old), "{file} has no `{old}`");
            source.replace(old, new)
        })
}

fn folder_with(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    folder
}

/// One submission's row of the JSON.
struct Row(Json);

/// `None` if this machine cannot build it.
fn grade(game: &str, file: &str, source: &str) -> Option<Row> {
    can_build(file).then(|| {
        let folder = folder_with(&[(file, source)]);
        Row(run_in(folder.path(), &format!("grade {game} {file} --json")).json()[0].clone())
    })
}

impl Row {
    #[track_caller]
    fn has_full_marks(&self) {
        let row = &self.0;
        assert!(
            row["verdict"] == "ok" && row["points"] == row["out_of"],
            "{row:#}"
        );
    }

    #[track_caller]
    fn check(&self, name: &str) -> &Json {
        let checks = self.0["checks"].as_array().unwrap();
        checks.iter().find(|check| check["name"] == name).unwrap()
    }

    fn failures(&self) -> Vec<&str> {
        let checks = self.0["checks"].as_array().unwrap().iter();
        checks
            .filter(|check| check["result"] == "fail")
            .map(|check| check["name"].as_str().unwrap())
            .collect()
    }

    /// It has this verdict, for failing this check with these words.
    #[track_caller]
    fn fails(&self, verdict: &str, name: &str, words: &str) {
        let (row, check) = (&self.0, self.check(name));
        let says_so = check["message"].as_str().unwrap().contains(words);
        assert!(
            row["verdict"] == verdict && check["result"] == "fail" && says_so,
            "{row:#}"
        );
    }
}
