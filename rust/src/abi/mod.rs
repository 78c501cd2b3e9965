//! What compiled code and the code that runs it agree on. Plain data, with no tie to LLVM.

#![forbid(unsafe_code)]

mod access;
pub mod argument_block;
mod inputs;
mod layout;
mod limits;
mod objects;
mod ownership;
mod runtime_calls;
mod sanitizer;
mod signature;
mod variables;
mod worker;

pub use access::*;
pub use argument_block::argument_offsets;
pub use inputs::*;
pub use layout::*;
pub use limits::*;
pub use objects::*;
pub use ownership::*;
pub use runtime_calls::*;
pub use sanitizer::*;
pub use signature::*;
pub use variables::*;
pub use worker::*;
