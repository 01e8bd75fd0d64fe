//! A progress bar for long work, on a terminal only.

use std::io::IsTerminal;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use crate::watch::Watch;

/// The bar is cleared when this is dropped.
pub struct Progress {
    bar: Arc<OnceLock<ProgressBar>>,
    pub watch: Watch,
}

impl Progress {
    /// Work that is over sooner than this shows no bar.
    const DELAY: Duration = Duration::from_millis(400);

    pub fn new() -> Self {
        let (bar, mut watch) = (Arc::new(OnceLock::new()), Watch::default());
        let (shared, began) = (Arc::clone(&bar), Instant::now());
        let listener = move |task: &'static str, done: u64, of: u64| {
            if began.elapsed() < Self::DELAY {
                return;
            }
            let bar: &ProgressBar = shared.get_or_init(ProgressBar::no_length);
            if bar.message() != task {
                let template = if of > 0 {
                    "{msg} [{wide_bar}] {human_pos}/{human_len} {elapsed}"
                } else {
                    "{msg} {spinner} {elapsed}"
                };
                let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
                bar.set_style(style.progress_chars("=> ").tick_chars("|/-\\ "));
                bar.set_message(task);
            }
            bar.set_length(of);
            bar.set_position(done);
        };
        if std::io::stderr().is_terminal() {
            watch.listener = Some(Arc::new(listener));
        }
        Self { bar, watch }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.get().into_iter().for_each(ProgressBar::finish_and_clear);
    }
}
