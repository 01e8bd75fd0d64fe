//! Filling in the templates of kits.

use minijinja::{AutoEscape, Environment, Value};

use crate::support::words::{counted, joined, listed};

/// The templates are our own, and the tests fill in each, so a failure is a fault of ours.
pub fn render(template: &str, context: &Value) -> String {
    let mut environment = Environment::new();
    environment.set_trim_blocks(true);
    environment.set_keep_trailing_newline(true);
    environment.set_auto_escape_callback(|_| AutoEscape::None);
    environment.add_filter("listed", |items: Vec<i64>, word: &str| listed(&items, word));
    environment.add_filter("counted", |count: i64, one: &str, many: &str| {
        counted(count, one, many)
    });
    environment.add_filter("any_of", |items: Vec<i64>, name: &str, or: &str| {
        joined(
            items.iter().map(|item| format!("{name} == {item}")),
            &format!(" {or} "),
        )
    });
    environment.add_filter("points", |points: f64| points.to_string());
    environment
        .render_str(template, context)
        .expect("our own template is sound")
}
