//! Progress reports, cancellation, counted work and the threads that do it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::error::{Error, ErrorKind, Result};
use crate::limits;

type Listener = dyn Fn(&'static str, u64, u64) + Send + Sync;

/// Hears how long work is going, and can call it off.
#[derive(Clone, Default)]
pub(crate) struct Watch {
    /// Gets the name of the task, how much is done, and of how much (0 when that is unknown).
    pub listener: Option<Arc<Listener>>,
    pub cancelled: Arc<AtomicBool>,
}

impl Watch {
    pub fn report(&self, task: &'static str, done: u64, of: u64) -> Result<()> {
        if let Some(listener) = &self.listener {
            listener(task, done, of);
        }
        self.carry_on()
    }

    pub fn carry_on(&self) -> Result<()> {
        if self.cancelled.load(Ordering::Relaxed) {
            return Err(Error::new(ErrorKind::Interrupted, "interrupted"));
        }
        Ok(())
    }
}

/// Counts the work of one task against its budget.
pub(crate) struct Meter<'a> {
    task: &'static str,
    spent: u64,
    budget: u64,
    next_report: u64,
    watch: &'a Watch,
}

impl<'a> Meter<'a> {
    const REPORT_EVERY: u64 = 20_000_000;

    pub fn new(task: &'static str, budget: u64, watch: &'a Watch) -> Self {
        Self { task, spent: 0, budget, next_report: Self::REPORT_EVERY.min(budget), watch }
    }

    #[inline]
    pub fn spend(&mut self, work: u64) -> Result<()> {
        self.spent = self.spent.saturating_add(work);
        if self.spent > self.next_report { self.report() } else { Ok(()) }
    }

    #[cold]
    fn report(&mut self) -> Result<()> {
        if self.spent > self.budget {
            return Err(Error::too_large(format!("{} would take too much arithmetic", self.task.to_lowercase())));
        }
        self.next_report = (self.spent + Self::REPORT_EVERY).min(self.budget);
        self.watch.report(self.task, self.spent / 1_000_000, 0)
    }
}

/// Threads with stacks deep enough for rule files. Zero means one for each core.
pub(crate) fn workers(threads: usize) -> Result<rayon::ThreadPool> {
    rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .stack_size(limits::STACK_BYTES)
        .build()
        .map_err(|cause| Error::input(format!("cannot start the threads: {cause}")).help("ask for fewer threads"))
}
