//! A kernel of a built program, and the values of its arguments.

#![forbid(unsafe_code)]

use super::Memory;
use super::work_sharing::UnitCost;
use crate::jit;
use smallvec::SmallVec;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Weak};

/// A kernel of one build, with what its launches have shown. All kernel objects made from it share this.
pub(super) struct BuiltKernel {
    pub kernel: jit::Kernel,
    pub variables: Arc<jit::ProgramVariables>,
    pub unit_cost: UnitCost,
    /// The guard reports only a kernel's first access out of bounds.
    pub has_reported: AtomicBool,
    /// The kernel behind it in the source.
    next: Weak<BuiltKernel>,
    was_launched: AtomicBool,
}

impl BuiltKernel {
    pub fn new(
        kernel: jit::Kernel,
        variables: Arc<jit::ProgramVariables>,
        next: Weak<BuiltKernel>,
    ) -> Arc<BuiltKernel> {
        Arc::new(BuiltKernel {
            kernel,
            variables,
            unit_cost: UnitCost::default(),
            has_reported: AtomicBool::new(false),
            next,
            was_launched: AtomicBool::new(false),
        })
    }

    /// At its first launch, gives the kernels that are likely to be launched after it. At any other, none.
    pub fn begin_launch(&self) -> impl Iterator<Item = Arc<BuiltKernel>> {
        let is_first = !self.was_launched.load(Relaxed) && !self.was_launched.swap(true, Relaxed);
        let next = if is_first { self.next.upgrade() } else { None };
        std::iter::successors(next, |it| it.next.upgrade()).take(jit::MAX_PREDICTED_KERNELS)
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

#[cfg(test)]
mod tests {
    use crate::jit;
    use crate::runtime::program::load;
    use itertools::Itertools;

    #[test]
    fn only_a_first_launch_predicts_those_of_the_next_kernels() {
        let source = (0..jit::MAX_PREDICTED_KERNELS + 3).map(|it| format!("kernel void k{it}() {{}}")).join("\n");
        let kernels = load(&jit::Program::build(source.as_bytes(), b"").unwrap().program).unwrap();
        let predicted = || kernels[1].begin_launch().map(|it| it.kernel.signature().name.clone()).collect_vec();
        assert_eq!(predicted(), (2..).take(jit::MAX_PREDICTED_KERNELS).map(|it| format!("k{it}")).collect_vec());
        assert!(predicted().is_empty());
    }
}
