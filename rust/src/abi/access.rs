//! Memory accesses, as compiled code describes them to their slow path.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum AccessKind {
    Load,
    VolatileLoad,
    Store,
    Atomic(AtomicKind),
}

impl AccessKind {
    pub fn writes(self) -> bool {
        matches!(self, AccessKind::Store | AccessKind::Atomic(_))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum AtomicKind {
    Add,
    Sub,
    And,
    Or,
    Xor,
    SignedMin,
    SignedMax,
    UnsignedMin,
    UnsignedMax,
    Swap,
    CompareSwap,
}

impl AtomicKind {
    pub const ALL: [AtomicKind; 11] = {
        use AtomicKind::*;
        [Add, Sub, And, Or, Xor, SignedMin, SignedMax, UnsignedMin, UnsignedMax, Swap, CompareSwap]
    };

    /// The operand that changes nothing, where operands can be combined beforehand.
    pub fn identity(self, bits: u32) -> Option<i64> {
        use AtomicKind::*;
        let lowest = i64::MIN >> (64 - bits);
        match self {
            Add | Sub | Or | Xor | UnsignedMax => Some(0),
            And | UnsignedMin => Some(-1),
            SignedMin => Some(!lowest),
            SignedMax => Some(lowest),
            Swap | CompareSwap => None,
        }
    }

    pub fn is_extremum(self) -> bool {
        use AtomicKind::*;
        matches!(self, SignedMin | SignedMax | UnsignedMin | UnsignedMax)
    }

    /// The operation that combines two operands of this one.
    pub fn combining(self) -> AtomicKind {
        if self == AtomicKind::Sub { AtomicKind::Add } else { self }
    }
}

/// An access in the code, as its slow path needs it. A lane's offset is a common one plus `scale` times its index.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Site {
    pub line: u32,
    pub kind: AccessKind,
    pub component_bytes: u64,
    pub components: u64,
    pub index: Option<IndexType>,
    pub scale: i64,
    /// If the indices count from the first by this step, only the first is passed.
    pub step: Option<i64>,
    pub object_varies: bool,
    /// The spill area has each lane's components side by side, and not a row for each component.
    pub is_packed: bool,
    pub pattern: Pattern,
}

/// How the lanes of an access's fast path reach memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Pattern {
    OnePlace,
    Contiguous,
    Strided,
    /// Evenly spaced if a test says so, and else per lane.
    Tested,
    PerLane,
    /// Each lane's object must be found first.
    Untraced,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum IndexType {
    Signed32,
    Unsigned32,
    Wide,
}
