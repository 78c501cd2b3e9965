//! What sanitized code tells the sanitizer, through [runtime calls](super::RuntimeCall).

use super::objects::Space;
use serde::{Deserialize, Serialize};
use std::fmt;

/// `CLK_LOCAL_MEM_FENCE` and `CLK_GLOBAL_MEM_FENCE`.
pub const LOCAL_FENCE: u64 = 1;
pub const GLOBAL_FENCE: u64 = 2;
/// `CLK_IMAGE_MEM_FENCE`, which the compiler turns into the global one.
pub const IMAGE_FENCE: u64 = 4;
/// Among the flags of the barrier that `wait_group_events` is.
pub const AWAITS_COPIES: u64 = 1 << 30;

/// The flag with which a barrier orders the accesses to `space`.
pub fn fence_for(space: Space) -> u64 {
    if space == Space::Local { LOCAL_FENCE } else { GLOBAL_FENCE }
}

/// An *origin* says where an uninitialised value comes from: an object's index from this bit on, and an offset below.
pub const ORIGIN_OBJECT_SHIFT: u32 = 40;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct SourceLine {
    /// `None` for the main source.
    pub file: Option<String>,
    pub line: u32,
}

impl fmt::Display for SourceLine {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "line {}", self.line)?;
        self.file.iter().try_for_each(|file| write!(out, " of {file}"))
    }
}

/// The uses of an uninitialised value that are errors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Use {
    Branch,
    Address,
    Print,
    Atomic,
    Store,
}

/// What an access does, as far as a data race goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Effect {
    Read,
    Write,
    AtomicRead,
    AtomicUpdate,
    AsyncRead,
    AsyncWrite,
}

impl Effect {
    pub const ALL: [Effect; 6] = {
        use Effect::*;
        [Read, Write, AtomicRead, AtomicUpdate, AsyncRead, AsyncWrite]
    };

    pub fn writes(self) -> bool {
        matches!(self, Effect::Write | Effect::AtomicUpdate | Effect::AsyncWrite)
    }

    pub fn is_atomic(self) -> bool {
        matches!(self, Effect::AtomicRead | Effect::AtomicUpdate)
    }

    pub fn is_async(self) -> bool {
        matches!(self, Effect::AsyncRead | Effect::AsyncWrite)
    }

    /// Whether the two race on a byte unless something orders them.
    pub fn conflicts_with(self, other: Effect) -> bool {
        (self.writes() || other.writes()) && !(self.is_atomic() && other.is_atomic())
    }
}

/// Announces an access to global or local memory that is about to be made.
///
/// Its operands are the object and the offset. A store's values follow if it [compares](Probe::compares_values) them,
/// and then their unset bits if it `carries_unset`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Probe {
    pub place: SourceLine,
    pub effect: Effect,
    pub space: Space,
    pub possible_objects: Vec<usize>,
    pub component_bytes: u64,
    pub components: u64,
    /// A power of two that divides both the offset and the size.
    pub granule: u64,
    /// If not, the compiler has shown that no other work-item's access conflicts with it.
    pub may_race: bool,
    /// Nothing in the kernel can order two work-items' accesses to its memory, so their times don't matter.
    pub is_timeless: bool,
    /// It is an atomic whose result is used, so the work-item may learn from it what others have done.
    pub acquires: bool,
    pub is_in_loop: bool,
    /// It is a store that also stands for a read of the same bytes.
    pub is_update: bool,
    /// It adds to a buffer's set bytes or to its footprint.
    pub notes_bytes: bool,
    /// It copies bytes that may be unset.
    pub carries_unset: bool,
}

impl Probe {
    pub fn bytes(&self) -> u64 {
        self.component_bytes * self.components
    }

    /// Stores of equal values don't race with each other.
    pub fn compares_values(&self) -> bool {
        self.may_race && !self.is_update && matches!(self.effect, Effect::Write | Effect::AsyncWrite)
    }
}
