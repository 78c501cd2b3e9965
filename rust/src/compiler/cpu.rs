//! The processor that code is compiled for.

use super::error::CpuError;
use super::llvm::{host_cpu, x86};
use std::sync::LazyLock;

/// The extensions that generated code can use. A host that lacks any other feature of a CPU still runs its code.
const USED_FEATURES: &[&str] = &[
    "sse3", "ssse3", "sse4.1", "sse4.2", "sse4a", "popcnt", "lzcnt", "bmi", "bmi2", "tbm", "movbe", "f16c", "fma",
    "fma4", "xop", "gfni", "egpr", "ndd", "ccmp",
];

#[derive(Clone, Debug)]
pub struct Cpu {
    pub name: String,
    /// As LLVM takes them: `+avx2,-avx512f`.
    pub features: String,
}

static HOST: LazyLock<Cpu> = LazyLock::new(|| {
    let (name, features) = host_cpu();
    Cpu { name, features }
});

impl Cpu {
    /// `None` is the host. Any other must be one whose code the host can run.
    pub fn named(name: Option<&str>) -> Result<Cpu, CpuError> {
        let Some(name) = name else { return Ok(HOST.clone()) };
        let cpu = Cpu::unchecked(name)?;
        let is_used = |feature: &str| feature.starts_with("avx") || USED_FEATURES.contains(&feature);
        match cpu.enabled().find(|feature| is_used(feature) && !HOST.has(feature)) {
            Some(missing) => Err(CpuError::HostLacks { name: name.to_owned(), feature: missing.to_owned() }),
            None => Ok(cpu.clone()),
        }
    }

    /// Any x86-64 CPU, whether or not the host can run its code.
    pub fn unchecked(name: &str) -> Result<Cpu, CpuError> {
        let features = x86::features_of(name).ok_or_else(|| CpuError::Unknown { name: name.to_owned() })?;
        let signed: Vec<String> = features.iter().map(|feature| format!("+{feature}")).collect();
        Ok(Cpu { name: name.to_owned(), features: signed.join(",") })
    }

    fn enabled(&self) -> impl Iterator<Item = &str> {
        self.features.split(',').filter_map(|listed| listed.strip_prefix('+'))
    }

    pub fn has(&self, feature: &str) -> bool {
        self.enabled().any(|enabled| enabled == feature)
    }

    /// AVX-512: masks have registers of their own, and any element can be stored under one.
    pub fn has_mask_registers(&self) -> bool {
        self.has("avx512vl") && self.has("avx512bw")
    }

    /// The `float`s in one machine vector.
    pub fn native_lanes(&self) -> u64 {
        if self.has_mask_registers() {
            16
        } else if self.has("avx2") {
            8
        } else {
            4
        }
    }

    pub fn vector_registers(&self) -> u64 {
        if self.has_mask_registers() { 32 } else { 16 }
    }
}

/// Checks that LLVM knows the CPU `name` and that the host can run its code.
pub fn check_cpu(name: &str) -> Result<(), CpuError> {
    Cpu::named(Some(name)).map(drop)
}
