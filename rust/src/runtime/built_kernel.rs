//! A kernel of a built program, and the values of its arguments.

#![forbid(unsafe_code)]

use super::Memory;
use super::work_sharing::UnitCost;
use crate::jit;
use smallvec::SmallVec;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Weak};

/// A kernel of one build, with what its launches have shown. All kernel objects made from it share this.
pub(super) struct BuiltKernel {
    pub kernel: jit::Kernel,
    pub variables: Arc<jit::ProgramVariables>,
    pub unit_cost: UnitCost,
    /// The guard reports only a kernel's first access out of bounds.
    pub has_reported: AtomicBool,
}

impl BuiltKernel {
    pub fn new(kernel: jit::Kernel, variables: Arc<jit::ProgramVariables>) -> Arc<BuiltKernel> {
        Arc::new(BuiltKernel {
            kernel,
            variables,
            unit_cost: UnitCost::default(),
            has_reported: AtomicBool::new(false),
        })
    }

    pub fn local_bytes<'a, M: 'a>(&self, arguments: impl IntoIterator<Item = &'a ArgumentValue<M>>) -> u64 {
        arguments.into_iter().fold(self.kernel.signature().local_bytes, |total, argument| match argument {
            ArgumentValue::Local { size } => total.saturating_add(*size as u64),
            _ => total,
        })
    }
}

/// `M` is a weak or a strong reference to a memory object.
#[derive(Clone)]
pub enum ArgumentValue<M = Weak<Memory>> {
    Bytes(SmallVec<[u8; 16]>),
    Memory(M),
    NullBuffer,
    /// An address in shared virtual memory. An enqueue makes a memory object of it.
    SharedPointer(usize),
    Local {
        size: usize,
    },
    Sampler(u32),
}
