//! `mudlark new`

use mudlark::app::catalogue::new_rule_file;
use mudlark::app::classroom::AssignmentFile;
use mudlark::app::text::sanitize;

use crate::failure::{Result, refusal};
use crate::screen::Screen;
use crate::{args, files};

pub fn run(arguments: &args::New, screen: &mut Screen) -> Result {
    let name = sanitize(&arguments.file.to_string_lossy());
    let (text, next) = match (
        files::has_extension(&arguments.file, "toml"),
        &arguments.from,
    ) {
        (false, like) => (new_rule_file(like.as_deref())?.to_owned(), String::new()),
        (true, Some(like)) => (
            AssignmentFile::named(like)?.text(),
            format!("\n  mudlark kit {name} kit"),
        ),
        (true, None) => {
            return Err(refusal(
                "say which assignment to start from",
                "add --from mud, --from mud-strict or --from craps",
            ));
        }
    };
    files::write_new(&arguments.file, text.as_bytes()).map_err(|cause| match cause.kind() {
        std::io::ErrorKind::AlreadyExists => refusal(
            format!("{name} exists already, and is left as it was"),
            "choose another name",
        ),
        _ => files::cannot_write(&arguments.file, &cause).into(),
    })?;
    screen.line(format_args!(
        "Wrote {name}. Try:\n  mudlark play {name}\n  mudlark odds {name}{next}"
    ))
}
