//! Ctrl-C during long work. A hang-up is left alone, so that `nohup` can ignore it.

use mudlark::Watch;
use mudlark::front_end::cancel_flag;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use crate::failure::Exit;

/// The first signal cancels the work, and a second does not wait for the report.
pub fn cancel_on_interrupt(watch: &Watch) {
    for signal in [SIGINT, SIGTERM] {
        // If these fail, the signal ends the program as usual.
        let _ = flag::register_conditional_shutdown(
            signal,
            Exit::Interrupted as i32,
            cancel_flag(watch),
        );
        let _ = flag::register(signal, cancel_flag(watch));
    }
}

/// For work that has processes and files to clear away, however often it is interrupted.
#[cfg(unix)]
pub fn cancel_and_tidy_up(watch: &Watch) {
    for signal in [SIGINT, SIGTERM, signal_hook::consts::SIGQUIT] {
        let _ = flag::register(signal, cancel_flag(watch));
    }
    // Under `nohup` the output is not a terminal, and a hang-up is to be ignored.
    if std::io::IsTerminal::is_terminal(&std::io::stderr()) {
        let _ = flag::register(signal_hook::consts::SIGHUP, cancel_flag(watch));
    }
}
