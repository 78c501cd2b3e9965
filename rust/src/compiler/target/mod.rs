//! The processor that code is compiled for. No pass names an instruction set: each asks the [`Target`].

#![forbid(unsafe_code)]

mod aarch64;
mod description;
mod x86_64;

use crate::compiler::llvm::host_cpu;
pub use description::Target;
use description::{Architecture, has};
use std::sync::LazyLock;

/// The host's comes first.
const ARCHITECTURES: [&dyn Architecture; 2] = match cfg!(target_arch = "aarch64") {
    true => [&aarch64::Aarch64, &x86_64::X86_64],
    false => [&x86_64::X86_64, &aarch64::Aarch64],
};
const NATIVE: &dyn Architecture = ARCHITECTURES[0];

static HOST: LazyLock<Target> = LazyLock::new(|| {
    let (name, features) = host_cpu();
    NATIVE.host(name, features)
});

/// Why code can't be made for a CPU that was asked for by name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CpuError {
    #[error("LLVM knows no {} CPU called {name:?}; try {}", NATIVE.name(), NATIVE.common_cpus())]
    Unknown { name: String },
    #[error("this machine can't run code for {name}: it lacks {feature}")]
    HostLacks { name: String, feature: String },
}

impl Target {
    /// `None` is the host. Any other must be a CPU whose code the host can run.
    pub fn named(name: Option<&str>) -> Result<Target, CpuError> {
        let Some(name) = name else { return Ok(HOST.clone()) };
        let target = NATIVE.named(name).ok_or_else(|| CpuError::Unknown { name: name.to_owned() })?;
        let lacking = target.enabled_features().find(|feature| NATIVE.uses(feature) && !has(&HOST.features, feature));
        match lacking.map(str::to_owned) {
            Some(feature) => Err(CpuError::HostLacks { name: name.to_owned(), feature }),
            None => Ok(target),
        }
    }

    /// Any CPU that LLVM knows, whether or not the host can run its code. Only a debug build can compile for one of
    /// another architecture.
    pub fn unchecked(name: &str) -> Result<Target, CpuError> {
        let known = ARCHITECTURES.iter().find_map(|architecture| architecture.named(name));
        known.ok_or_else(|| CpuError::Unknown { name: name.to_owned() })
    }
}

/// For tests: a common CPU of the host's architecture, and one with few extensions.
pub const TYPICAL_CPUS: [&str; 2] =
    if cfg!(target_arch = "aarch64") { ["neoverse-n1", "cortex-a72"] } else { ["haswell", "x86-64-v2"] };

/// Checks that LLVM knows the CPU `name` and that the host can run its code.
pub fn check_cpu(name: &str) -> Result<(), CpuError> {
    Target::named(Some(name)).map(drop)
}
