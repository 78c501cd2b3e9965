//! What compiled code asks of the runtime, besides the slow path of an access.

use serde::{Deserialize, Serialize};

/// One call of [`NOTIFY`](super::symbol::NOTIFY). Its operands are rows of 64-bit values in the spill area.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum RuntimeCall {
    /// The format comes first.
    Print(Vec<PrintOperand>),
    /// The image's address, x, y, z, and whether it is a write.
    StrayPixel,
    DivisionByZero,
    Unreachable,
    Trap,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum PrintOperand {
    Int {
        bits: u32,
        components: usize,
    },
    /// Each component is passed as a `double`.
    Float {
        bits: u32,
        components: usize,
    },
    Pointer,
}
