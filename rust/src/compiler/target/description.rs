//! What the compiler knows of a processor: plain facts, and the few steps that only its architecture can take.

use crate::compiler::llvm::{self, Builder, TargetMachine, Value};
use crate::compiler::tuning::Tuning;

#[derive(Clone)]
pub struct Target {
    pub name: String,
    /// As LLVM takes them: `+avx2,-avx512f`.
    pub features: String,
    pub tuning: Tuning,
    /// The width of the vector registers that are worth using.
    pub vector_bits: u64,
    pub vector_registers: u64,
    /// Shuffles are fastest within aligned blocks of this width.
    pub shuffle_block_bits: u64,
    pub cache_line_bytes: u64,
    /// Of the first level.
    pub data_cache_bytes: u64,
    pub has_fused_multiply_add: bool,
    /// Masks have registers of their own, and a store under one is as cheap as any.
    pub has_mask_registers: bool,
    /// The narrowest element that can be stored under a mask, if any can.
    pub min_masked_store_bytes: Option<u64>,
    /// It has instructions that gather and scatter elements of 32 or 64 bits under a mask.
    pub has_gather_and_scatter: bool,
    /// A `float` goes from memory into a lane faster than an integer of its width.
    pub inserts_floats_faster: bool,
    pub(super) architecture: &'static dyn Architecture,
}

impl Target {
    /// The `float`s in one machine vector.
    pub fn native_lanes(&self) -> u64 {
        self.vector_bits / 32
    }

    /// Without `optimises`, it takes linear time.
    pub(in crate::compiler) fn code_generator(&self, optimises: bool) -> Result<TargetMachine, llvm::Error> {
        self.architecture.code_generator(self, optimises)
    }

    /// Gives the function that runs the work-items the attributes that its code generator needs.
    pub(in crate::compiler) fn annotate_entry(&self, function: Value, uses_vectors: bool) {
        self.architecture.annotate_entry(self, function, uses_vectors);
    }

    /// Makes a function keep all the vector registers of its callers, and most others. `call` is one of its calls, or
    /// the function itself.
    pub(in crate::compiler) fn preserve_registers(&self, call: Value) {
        self.architecture.preserve_registers(self, call);
    }

    /// Builds what must come before compiled code calls, or returns to, code that was built for any CPU.
    pub(in crate::compiler) fn leave_vector_code(&self, builder: &Builder) {
        self.architecture.leave_vector_code(self, builder);
    }
}

/// The methods of [`Target`] that each architecture has its own code for.
pub(super) trait Architecture: Sync {
    fn code_generator(&self, target: &Target, optimises: bool) -> Result<TargetMachine, llvm::Error>;
    fn annotate_entry(&self, target: &Target, function: Value, uses_vectors: bool);
    fn preserve_registers(&self, target: &Target, call: Value);
    fn leave_vector_code(&self, target: &Target, builder: &Builder);
}
