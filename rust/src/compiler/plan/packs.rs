//! Superword packs: the kernel's own vectors, such as `float4`, put together again (Larsen and Amarasinghe,
//! "Exploiting Superword Level Parallelism with Multimedia Instruction Sets", PLDI 2000).
//!
//! Without packs, each component has a vector of its own, and every access to a `float4` needs a transposition. A pack
//! keeps the components of each lane side by side, as memory has them. So few lanes, or even one, fill a register.

use crate::compiler::ir::Value;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

/// Each pack goes by its *leader*: the access, or the member that comes last.
#[derive(Clone, Debug, Default)]
pub struct Packs {
    pub by_leader: BTreeMap<Value, Pack>,
    /// Each member's leader, and its place in the pack.
    pub places: FxHashMap<Value, (Value, u64)>,
    /// The members that are used before their leader, and so are also computed by themselves.
    pub needed_early: FxHashSet<Value>,
}

/// Instructions of one block that do the same, or the components of one access.
#[derive(Clone, Debug)]
pub struct Pack {
    /// A power of two.
    pub size: u64,
    /// In the pack's order. An access has none: a load's components have only their places.
    pub members: Vec<Value>,
    /// All lanes have the same, so it holds one lane's members.
    pub is_uniform: bool,
    /// One for each operand of a member. For a store, what it writes.
    pub operands: Vec<PackOperand>,
}

#[derive(Clone, Debug)]
pub enum PackOperand {
    /// These places of the pack with this leader.
    Picked(Value, Vec<u64>),
    /// One value in every place.
    Splat(Value),
    /// Put together from values that are in no one pack.
    Gathered(Vec<Value>),
}
