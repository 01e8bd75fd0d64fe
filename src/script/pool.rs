//! A machine's values cannot cross threads, so each thread keeps its own machines.

use std::cell::RefCell;
use std::sync::atomic::{AtomicU64, Ordering};

use super::machine::Machine;
use crate::support::error::Result;

const MACHINES_KEPT: usize = 8;

/// By program, the latest first.
#[derive(Default)]
pub struct MachinePool(RefCell<Vec<(u64, Machine)>>);

pub fn new_program_id() -> u64 {
    static NEXT_ID: AtomicU64 = AtomicU64::new(0);
    NEXT_ID.fetch_add(1, Ordering::Relaxed)
}

impl MachinePool {
    pub const fn new() -> Self {
        Self(RefCell::new(Vec::new()))
    }

    #[inline(always)]
    pub fn lend<T>(
        &self,
        id: u64,
        make: impl FnOnce() -> Result<Machine>,
        work: impl FnOnce(&mut Machine) -> T,
    ) -> Result<T> {
        let mut machines = self.0.borrow_mut();
        let place = match machines.iter().position(|known| known.0 == id) {
            Some(place) => place,
            None => {
                machines.truncate(MACHINES_KEPT - 1);
                machines.insert(0, (id, make()?));
                0
            }
        };
        Ok(work(&mut machines[place].1))
    }
}
