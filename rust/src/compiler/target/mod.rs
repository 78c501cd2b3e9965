//! The processor that code is compiled for. No pass names an instruction set: each asks the [`Target`].

#![forbid(unsafe_code)]

mod description;
mod x86_64;

pub use description::Target;

/// Why code can't be made for a CPU that was asked for by name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CpuError {
    #[error("LLVM knows no x86-64 CPU called {name:?}; try haswell or x86-64-v2")]
    Unknown { name: String },
    #[error("this machine can't run code for {name}: it lacks {feature}")]
    HostLacks { name: String, feature: String },
}

impl Target {
    /// `None` is the host. Any other must be a CPU whose code the host can run.
    pub fn named(name: Option<&str>) -> Result<Target, CpuError> {
        let Some(name) = name else { return Ok(x86_64::host().clone()) };
        let target = Target::unchecked(name)?;
        match x86_64::feature_that_host_lacks(&target) {
            Some(feature) => Err(CpuError::HostLacks { name: name.to_owned(), feature: feature.to_owned() }),
            None => Ok(target),
        }
    }

    /// Any CPU that LLVM knows, whether or not the host can run its code.
    pub fn unchecked(name: &str) -> Result<Target, CpuError> {
        x86_64::named(name).ok_or_else(|| CpuError::Unknown { name: name.to_owned() })
    }
}

/// Checks that LLVM knows the CPU `name` and that the host can run its code.
pub fn check_cpu(name: &str) -> Result<(), CpuError> {
    Target::named(Some(name)).map(drop)
}
