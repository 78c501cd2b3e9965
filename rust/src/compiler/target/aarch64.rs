//! 64-bit Arm, with NEON.
//!
//! Code is made for the base architecture, and only tuned for the CPU. A CPU's name would also bring in extensions such
//! as SVE, which a kernel or a hypervisor may have switched off. The one extension that is used is LSE, for atomics.

use super::description::{Architecture, Target};
use crate::compiler::llvm::{self, Builder, TargetMachine, Value, aarch64};
use crate::compiler::tuning::Tuning;

fn describe(name: String, has_lse: bool) -> Target {
    Target {
        name,
        features: if has_lse { "+neon,+lse" } else { "+neon" }.to_owned(),
        tuning: Tuning::DEFAULT,
        vector_bits: 128,
        vector_registers: 32,
        shuffle_block_bits: 128,
        cache_line_bytes: 64,
        data_cache_bytes: 64 << 10,
        min_unprefetched_bytes: None,
        has_fused_multiply_add: true,
        has_mask_registers: false,
        min_masked_store_bytes: None,
        has_gather: false,
        has_scatter: false,
        permutation: None,
        inserts_floats_faster: false,
        has_mask_to_bits: false,
        orders_memory_weakly: true,
        has_atomic_extremum: true,
        architecture: &Aarch64,
    }
}

pub struct Aarch64;

impl Architecture for Aarch64 {
    fn name(&self) -> &'static str {
        "64-bit Arm"
    }

    fn common_cpus(&self) -> &'static str {
        "neoverse-n1 or cortex-a72"
    }

    fn host(&self, name: String, _: String) -> Target {
        describe(name, crate::sys::host::has_lse())
    }

    fn named(&self, name: &str) -> Option<Target> {
        Some(describe(name.to_owned(), aarch64::has_lse(name)?))
    }

    fn uses(&self, _: &str) -> bool {
        true
    }

    fn code_generator(&self, target: &Target, optimises: bool) -> Result<TargetMachine, llvm::Error> {
        TargetMachine::new(aarch64::TRIPLE, "generic", &target.features, optimises)
    }

    fn annotate_entry(&self, target: &Target, function: Value, _: bool) {
        function.add_text_attribute("tune-cpu", &target.name);
    }

    fn preserve_registers(&self, _: &Target, call: Value) {
        call.set_convention_to_preserve_all();
    }

    fn leave_vector_code(&self, _: &Target, _: &Builder) {}
}
