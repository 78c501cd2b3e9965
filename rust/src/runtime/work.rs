//! What a command does.

#![forbid(unsafe_code)]

use super::dispatch::Dispatch;
use super::memory::Memory;
use super::transfer::Transfer;
use std::sync::Arc;

pub enum Work {
    /// Markers, maps and migrations do nothing but keep their memory objects alive.
    Hold(#[expect(dead_code)] Vec<Arc<Memory>>),
    Transfer(Transfer),
    Kernel(Dispatch),
}

impl Work {
    /// Does any work but a kernel's, none of which can fail.
    pub(super) fn transfer(&self, threads: usize) {
        if let Work::Transfer(transfer) = self {
            transfer.run(threads);
        }
    }
}
