//! What a command does.

#![forbid(unsafe_code)]

use super::dispatch::Dispatch;
use super::history::{Action, Trace};
use super::memory::Memory;
use super::transfer::{Span, Transfer};
use std::sync::Arc;

pub enum Work {
    /// Markers, unmaps and migrations do nothing but keep their memory objects alive.
    Hold(#[expect(dead_code)] Vec<Arc<Memory>>),
    /// The host gets these bytes, and may write them if the flag says so.
    Map(Span, bool),
    Transfer(Transfer),
    Kernel(Dispatch),
    /// Runs once, before the command's event completes.
    Call(Box<dyn Fn() + Send + Sync>),
}

impl Work {
    /// Does any work but a kernel's, none of which can fail.
    pub(super) fn transfer(&self, threads: usize) {
        match self {
            Work::Transfer(transfer) => transfer.run(threads),
            Work::Map(span, true) => span.mark_set(None),
            Work::Call(function) => function(),
            Work::Map(_, false) | Work::Hold(_) | Work::Kernel(_) => {}
        }
    }

    /// What any work but a kernel's touches.
    pub(super) fn traces(&self) -> Vec<Trace> {
        match self {
            Work::Transfer(transfer) => transfer.traces(),
            Work::Map(span, writes) => Vec::from_iter(span.trace(if *writes { Action::Writes } else { Action::Reads })),
            Work::Hold(_) | Work::Kernel(_) | Work::Call(_) => Vec::new(),
        }
    }
}
