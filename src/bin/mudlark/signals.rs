//! Ctrl-C and other signals during long work.

use mudlark::Watch;
use mudlark::app::work::cancel_flag;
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

/// The signal that has interrupted work that must be tidied up, if any has.
#[cfg(unix)]
pub struct Interruption(std::sync::Arc<std::sync::atomic::AtomicUsize>);

#[cfg(unix)]
impl Interruption {
    /// For work that has processes and files to clear away, however often it is interrupted.
    pub fn cancels(watch: &Watch) -> Self {
        use signal_hook::consts::{SIGHUP, SIGQUIT};
        let caught = std::sync::Arc::default();
        for signal in [SIGINT, SIGTERM, SIGQUIT, SIGHUP]
            .into_iter()
            .filter(|&signal| !is_ignored(signal))
        {
            let _ = flag::register_usize(signal, std::sync::Arc::clone(&caught), signal as usize);
            let _ = flag::register(signal, cancel_flag(watch));
        }
        Self(caught)
    }

    /// A shell stops its loop only for a command that died by the signal.
    pub fn die_by_it(self) {
        let signal = self.0.load(std::sync::atomic::Ordering::SeqCst);
        if signal != 0 {
            let _ = signal_hook::low_level::emulate_default_handler(signal as i32);
        }
    }
}

/// As a hang-up is under `nohup`. Where there is no `/proc` to say, that one is taken to be.
#[cfg(unix)]
fn is_ignored(signal: i32) -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status
        .lines()
        .find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    signal == signal_hook::consts::SIGHUP
        && ignored.is_none_or(|mask| mask & 1 << (signal - 1) != 0)
}
