//! Asks LLVM's ScalarEvolution about loops.

use super::Value;
use llvm_sys::core::{LLVMIsAFunction, LLVMIsAPHINode};
use llvm_sys::prelude::LLVMValueRef;

/// A phi with a constant step, whose start and trip count follow from constants and the counters of outer loops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct InductionVariable {
    pub step: i64,
    /// How often the loop's header runs. 0 if that, or the start, depends on an outer loop.
    pub trip_count: u32,
    pub max_trip_count: u32,
}

unsafe extern "C" {
    fn joclrs_induction_variables(
        function: LLVMValueRef,
        phis: *const LLVMValueRef,
        count: usize,
        results: *mut InductionVariable,
    );
}

impl Value {
    /// One answer for each of this function's `phis`. Each call analyses the function anew, so ask for all at once.
    pub fn induction_variables(self, phis: &[Value]) -> Vec<Option<InductionVariable>> {
        if phis.is_empty() {
            return Vec::new();
        }
        assert!(self.blocks().iter().all(|block| block.is_finished()), "an unfinished function was analysed");
        assert!(phis.iter().all(|phi| phi.block().function() == self), "a phi lies in another function");
        let raw: Vec<_> = phis.iter().map(|phi| phi.raw_as(&[LLVMIsAPHINode])).collect();
        let mut results = vec![InductionVariable { step: 0, trip_count: 0, max_trip_count: 0 }; raw.len()];
        ffi!(joclrs_induction_variables(
            self.raw_as(&[LLVMIsAFunction]),
            raw.as_ptr(),
            raw.len(),
            results.as_mut_ptr()
        ));
        results.into_iter().map(|result| (result.max_trip_count != 0).then_some(result)).collect()
    }
}
