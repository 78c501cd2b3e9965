//! The points in the pipeline at which a kernel's code can be looked at.

#![forbid(unsafe_code)]

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// What one work-item does, in LLVM's IR.
    Legalized,
    /// The same in our IR.
    Imported,
    Transformed,
    /// The plan, beside that IR.
    Planned,
    /// The function that runs many work-items, in LLVM's IR.
    Generated,
    Assembly,
}

impl Stage {
    pub const ALL: [Stage; 6] =
        [Stage::Legalized, Stage::Imported, Stage::Transformed, Stage::Planned, Stage::Generated, Stage::Assembly];
}

impl fmt::Display for Stage {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&format!("{self:?}").to_lowercase())
    }
}
