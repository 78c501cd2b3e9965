//! The compiler's own intermediate representation: what one work-item does, as scalar code in SSA form.
//!
//! A [`Function`] keeps its values and blocks in arenas, and [`Value`] and [`Block`] are indices into those. It has no
//! pointers: an [`Access`] names an object and an offset. No value is poison or undefined.
//!
//! Invariants, which [`verify`] checks:
//! - Blocks are numbered in the order in which a vector of work-items visits them. Every edge leads to a later block,
//!   except that of an [`Op::Repeat`].
//! - The blocks of a [`Loop`] are consecutive. Its header is entered from one block, and its last block holds nothing
//!   but the `Repeat`.
//! - A block is its phis, then its statements, then one terminator.
//! - A value's definition dominates its uses, and only a phi uses it outside its loop (loop-closed SSA).
//! - Each operation's operands and result have the types that it asks for.

#![forbid(unsafe_code)]

mod function;
mod handles;
mod import;
mod layout;
mod op;
mod print;
mod verify;

pub use function::Function;
pub use handles::{Block, Loop, Value};
pub use import::{ImportError, Imported, import};
pub use op::*;
pub use print::{Name, Notes, print};
pub use verify::{VerifyError, verify};
