//! What compiled code asks of the runtime, besides the slow path of an access.

use super::sanitizer::{Probe, SourceLine, Use};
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
    /// Marks the source's branch on its operand, for the sanitizer's pass. That leaves none.
    Branch,
    Probe(Box<Probe>),
    /// Answers with ones in those of `count` bytes, at most four, that are unset at an object and an offset. The object
    /// is one of `objects`.
    UnsetBytes {
        count: u64,
        objects: Vec<usize>,
    },
    /// The [origin](super::ORIGIN_OBJECT_SHIFT) of the value that is put to this use.
    Uninitialised(Use, SourceLine),
    /// The flags of the barrier that follows. Without this call, it has both fences.
    BarrierFlags,
    /// The flags of a `sub_group_barrier`.
    SubGroupBarrier,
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

impl RuntimeCall {
    pub fn as_probe(&self) -> Option<&Probe> {
        if let RuntimeCall::Probe(probe) = self { Some(probe) } else { None }
    }
}
