//! x86-64, from SSE2 to AVX-512.

use super::description::{Architecture, Target, has};
use crate::compiler::llvm::{self, Builder, TargetMachine, Value, x86};
use crate::compiler::tuning::Tuning;

/// The extensions besides AVX that generated code can use.
const USED_FEATURES: &[&str] = &[
    "sse3", "ssse3", "sse4.1", "sse4.2", "sse4a", "popcnt", "lzcnt", "bmi", "bmi2", "tbm", "movbe", "f16c", "fma",
    "fma4", "xop", "gfni", "egpr", "ndd", "ccmp",
];

fn describe(name: String, features: String) -> Target {
    let has_avx512 = has(&features, "avx512vl") && has(&features, "avx512bw");
    // AVX alone has no integer instructions of 256 bits.
    let (vector_bits, vector_registers, min_masked_store_bytes) = match (has_avx512, has(&features, "avx2")) {
        (true, _) => (512, 32, Some(1)),
        (false, true) => (256, 16, Some(4)),
        (false, false) => (128, 16, None),
    };
    Target {
        tuning: Tuning::DEFAULT,
        vector_bits,
        vector_registers,
        shuffle_block_bits: 128,
        cache_line_bytes: 64,
        data_cache_bytes: 32 << 10,
        min_unprefetched_bytes: (name == "znver3").then_some(16 << 20),
        has_fused_multiply_add: has(&features, "fma"),
        has_mask_registers: has_avx512,
        min_masked_store_bytes,
        has_gather: has(&features, "avx2"),
        has_scatter: has_avx512,
        permutation: match vector_bits {
            512 => Some("llvm.x86.avx512.permvar.si.512"),
            256 => Some("llvm.x86.avx2.permd"),
            _ => None,
        },
        inserts_floats_faster: true,
        has_mask_to_bits: true,
        orders_memory_weakly: false,
        has_atomic_extremum: false,
        architecture: &X86_64,
        name,
        features,
    }
}

pub struct X86_64;

impl Architecture for X86_64 {
    fn name(&self) -> &'static str {
        "x86-64"
    }

    fn common_cpus(&self) -> &'static str {
        "haswell or x86-64-v2"
    }

    fn host(&self, name: String, features: String) -> Target {
        describe(name, features)
    }

    fn named(&self, name: &str) -> Option<Target> {
        let signed: Vec<String> = x86::features_of(name)?.iter().map(|feature| format!("+{feature}")).collect();
        Some(describe(name.to_owned(), signed.join(",")))
    }

    fn uses(&self, feature: &str) -> bool {
        feature.starts_with("avx") || USED_FEATURES.contains(&feature)
    }

    fn code_generator(&self, target: &Target, optimises: bool) -> Result<TargetMachine, llvm::Error> {
        // LLVM would put a `vzeroupper` behind the point where a thunk has restored its caller's vectors. It would
        // also expand a gather, which the plan asks for only to save that work.
        TargetMachine::new(
            x86::TRIPLE,
            &target.name,
            &format!("{},-vzeroupper,+fast-gather", target.features),
            optimises,
        )
    }

    fn annotate_entry(&self, target: &Target, function: Value, uses_vectors: bool) {
        // Without a frame pointer LLVM can't align the stack, and a vector that it spills straddles two cache lines.
        if uses_vectors {
            function.add_text_attribute("frame-pointer", "all");
        }
        // LLVM would otherwise split vectors of 512 bits on Intel's CPUs.
        function.add_text_attribute("prefer-vector-width", &target.vector_bits.to_string());
        function.add_text_attribute("min-legal-vector-width", &target.vector_bits.to_string());
    }

    fn preserve_registers(&self, target: &Target, call: Value) {
        match target.has_mask_registers {
            // `preserve_all` knows nothing of AVX-512's registers.
            true if call.is_function() => call.add_text_attribute("no_caller_saved_registers", ""),
            true => {}
            false => call.set_convention_to_preserve_all(),
        }
    }

    /// SSE instructions run slowly while the upper halves of the AVX registers are in use.
    fn leave_vector_code(&self, target: &Target, builder: &Builder) {
        if has(&target.features, "avx") {
            builder.intrinsic("llvm.x86.avx.vzeroupper", builder.context().void(), &[]);
        }
    }
}
