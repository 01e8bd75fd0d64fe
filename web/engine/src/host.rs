//! What the page gives the engine.

use mudlark::Watch;

#[link(wasm_import_module = "page")]
unsafe extern "C" {
    /// `out_of` is 0 where it is not known.
    safe fn progress(task: *const u8, task_length: usize, done: f64, out_of: f64);
}

/// The page stops work by ending the worker, so this is never cancelled.
pub fn watch() -> Watch {
    Watch::new().on_progress(|report| {
        let (task, out_of) = (report.task(), report.out_of().unwrap_or(0));
        progress(
            task.as_ptr(),
            task.len(),
            report.done() as f64,
            out_of as f64,
        );
    })
}
