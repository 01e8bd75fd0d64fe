//! The file that `--plot` names.

use std::path::Path;

use mudlark::app::bad_input;

use crate::failure::{Result, refusal};
use crate::files;

/// Before the work, so that none is wasted.
pub fn check_path(path: &Path) -> Result {
    let cannot = |why: &str| format!("cannot write the plot {}: {why}", path.display());
    if !path
        .extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("svg"))
    {
        return Err(refusal(
            cannot("plots are SVG"),
            "give a name that ends in .svg",
        ));
    }
    if files::holds_another_kind(path, |text| text.contains("<svg")) {
        return Err(refusal(
            cannot("that file is not a plot, and would be lost"),
            "give another name",
        ));
    }
    if !files::folder_of(path).is_dir() {
        return Err(bad_input(cannot("there is no such folder"), None).into());
    }
    Ok(())
}

/// Before the report, so that a failure to write it leaves nothing that looks like success.
pub fn save(path: &Path, svg: &str) -> Result {
    let cannot = |cause| {
        bad_input(
            format!("cannot write the plot {}: {cause}", path.display()),
            None,
        )
    };
    Ok(files::replace(path, svg).map_err(cannot)?)
}
