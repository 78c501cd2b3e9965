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
    /// A stream through a buffer of this size comes from main memory, and our prefetches then only slow the
    /// processor's.
    pub min_unprefetched_bytes: Option<u64>,
    pub has_fused_multiply_add: bool,
    /// Masks have registers of their own, and a store under one is as cheap as any.
    pub has_mask_registers: bool,
    /// The narrowest element that can be stored under a mask, if any can.
    pub min_masked_store_bytes: Option<u64>,
    /// It has an instruction that gathers, or scatters, elements of 32 or 64 bits under a mask.
    pub has_gather: bool,
    pub has_scatter: bool,
    /// The intrinsic that picks from a machine vector of 32-bit elements, by the low bits of each lane's index.
    pub permutation: Option<&'static str>,
    /// A `float` goes from memory into a lane faster than an integer of its width.
    pub inserts_floats_faster: bool,
    /// One instruction takes a bit from each lane of a mask.
    pub has_mask_to_bits: bool,
    /// Other threads may see accesses in any order but for fences, and not in x86's total store order.
    pub orders_memory_weakly: bool,
    /// An atomic minimum or maximum needs no compare-and-swap.
    pub has_atomic_extremum: bool,
    pub(super) architecture: &'static dyn Architecture,
}

impl Target {
    /// The `float`s in one machine vector.
    pub fn native_lanes(&self) -> u64 {
        self.vector_bits / 32
    }

    pub(super) fn enabled_features(&self) -> impl Iterator<Item = &str> {
        enabled(&self.features)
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

fn enabled(features: &str) -> impl Iterator<Item = &str> {
    features.split(',').filter_map(|listed| listed.strip_prefix('+'))
}

pub(super) fn has(features: &str, wanted: &str) -> bool {
    enabled(features).any(|feature| feature == wanted)
}

/// What each architecture has its own code for. The last four are the methods of [`Target`].
pub(super) trait Architecture: Sync {
    fn name(&self) -> &'static str;
    /// For messages: CPUs that most hosts can stand in for.
    fn common_cpus(&self) -> &'static str;
    /// From LLVM's name and features for the host.
    fn host(&self, name: String, features: String) -> Target;
    fn named(&self, name: &str) -> Option<Target>;
    /// Whether generated code may need the feature. A host that lacks any other feature of a CPU runs its code.
    fn uses(&self, feature: &str) -> bool;
    fn code_generator(&self, target: &Target, optimises: bool) -> Result<TargetMachine, llvm::Error>;
    fn annotate_entry(&self, target: &Target, function: Value, uses_vectors: bool);
    fn preserve_registers(&self, target: &Target, call: Value);
    fn leave_vector_code(&self, target: &Target, builder: &Builder);
}
