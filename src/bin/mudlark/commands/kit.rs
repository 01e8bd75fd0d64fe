//! `mudlark kit`

use std::io::{Cursor, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use mudlark::app::bad_input;
use mudlark::app::classroom::{Kit, KitFile};
use mudlark::app::grading::Grader;
use mudlark::app::report::document::Document;
use mudlark::app::report::grade::{self as reports, Graded};
use zip::write::SimpleFileOptions;

use super::grade::grade_all;
use crate::failure::{Exit, Result, refusal};
use crate::load::LoadedGame;
use crate::programs::{Confinement, Work};
use crate::screen::Screen;
use crate::{args, files, wording};

const PROGRAM: &str = "mudlark";
/// How an ELF file for x86-64 begins, and its machine at byte 18 (elf(5)).
const ELF_64: &[u8] = b"\x7fELF\x02";
const X86_64: &[u8] = &[62, 0];

pub fn run(arguments: &args::Kit, screen: &mut Screen) -> Result<Exit> {
    let loaded = match LoadedGame::of(&arguments.assignment, &arguments.set) {
        Err(_) if files::has_extension(&arguments.folder, "toml") => {
            return Err(refusal(
                "name the assignment first, and then the folder",
                "as in `mudlark kit term.toml kit`",
            ));
        }
        loaded => loaded?,
    };
    let LoadedGame::Assignment(file) = loaded else {
        return Err(refusal(
            "a kit is made from an assignment file, or from mud, mud-strict or craps",
            "`mudlark new term.toml --from craps` writes one, whose `rules` can name a rule file",
        ));
    };
    let (grader, program) = (
        file.grader(Vec::new(), &[], wording::with_flags)?,
        program(arguments)?,
    );
    let kit = Kit::of(&file, &grader)?;
    let contents = contents(&kit, program);
    let mut paths = contents.iter().map(|(name, _)| arguments.folder.join(name));
    if let Some(path) = paths.find(|path| path.symlink_metadata().is_ok()) {
        return Err(refusal(
            format!("{} exists already, so nothing was written", path.display()),
            "name a new folder",
        ));
    }
    let (answers, unchanged) = (
        try_out(&kit.answers, &grader)?,
        try_out(&kit.unchanged_answers, &grader)?,
    );
    let mut document = Document::default();
    document.line(format!("Wrote in {}:", arguments.folder.display()));
    for (name, bytes) in &contents {
        let path = arguments.folder.join(name);
        write(&path, bytes).map_err(|cause| files::cannot_write(&path, &cause))?;
        document.line(format!("  {name}"));
    }
    let (trial, is_sound) = reports::trial_of_a_kit(&answers, &unchanged);
    document.blank().blocks.extend(trial.blocks);
    if !arguments.set.is_empty() {
        document.blank().prose(
            "The changes from --set are in students/assignment.toml, so grade with that file.",
        );
    }
    if arguments.binary.is_none() && !cfg!(target_feature = "crt-static") {
        document.blank().prose(
            "The autograders carry this mudlark, which needs a C library as new as this machine's. \
             One from a release, or from scripts/build-static, runs on any Linux: name it with --binary.",
        );
    }
    screen.show(&document)?;
    Ok(if is_sound {
        Exit::Success
    } else {
        Exit::FoundFault
    })
}

fn program(arguments: &args::Kit) -> Result<Vec<u8>> {
    let path = arguments
        .binary
        .clone()
        .map_or_else(std::env::current_exe, Ok);
    let bytes = path.and_then(std::fs::read).map_err(|cause| {
        bad_input(
            format!("cannot read the program for the autograders: {cause}"),
            None,
        )
    })?;
    if !bytes.starts_with(ELF_64) || bytes.get(18..20) != Some(X86_64) {
        return Err(refusal(
            "the autograders need a mudlark for x86-64 Linux, and this is not one",
            "take it from a release, or build it there with scripts/build-static, and name it with --binary",
        ));
    }
    Ok(bytes)
}

fn contents(kit: &Kit, program: Vec<u8>) -> Vec<(String, Vec<u8>)> {
    let mut contents = Vec::new();
    for (folder, files) in [
        ("students", &kit.students),
        ("teacher/answers", &kit.answers),
        ("teacher/github", &kit.classroom),
    ] {
        contents.extend(
            files
                .iter()
                .map(|(name, text)| (format!("{folder}/{name}"), text.clone().into_bytes())),
        );
    }
    let archive = zipped(&kit.gradescope, &program).expect("memory takes any file");
    contents.push((
        format!("teacher/github/{}/{PROGRAM}", Kit::CLASSROOM_FOLDER),
        program,
    ));
    contents.push(("teacher/gradescope.zip".to_owned(), archive));
    contents
}

fn is_a_program(bytes: &[u8]) -> bool {
    bytes.starts_with(b"#!") || bytes.starts_with(ELF_64)
}

fn zipped(files: &[KitFile], program: &[u8]) -> zip::result::ZipResult<Vec<u8>> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let files = files
        .iter()
        .map(|(name, text)| (name.as_str(), text.as_bytes()));
    for (name, bytes) in files.chain([(PROGRAM, program)]) {
        let options =
            SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
        archive.start_file(
            name,
            options.unix_permissions(if is_a_program(bytes) { 0o755 } else { 0o644 }),
        )?;
        archive.write_all(bytes)?;
    }
    Ok(archive.finish()?.into_inner())
}

fn write(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    std::fs::create_dir_all(files::folder_of(path))?;
    files::write_new(path, bytes)?;
    if is_a_program(bytes) {
        std::fs::set_permissions(path, std::fs::Permissions::from_mode(0o755))?;
    }
    Ok(())
}

/// The model answers are our own, so they are graded even where they cannot be confined.
fn try_out(answers: &[KitFile], grader: &Grader) -> Result<Vec<Graded>> {
    let work: Vec<Work<'_>> = answers
        .iter()
        .map(|(name, text)| Work::Text { name, text })
        .collect();
    grade_all(grader, &work, None, &Confinement::new(&[]))
}
