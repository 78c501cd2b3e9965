//! The drivers that the system has installed: their library, their functions, and which handles they may be given.

mod functions;
pub mod library;
mod probe;
pub mod registry;

pub use functions::{Functions, address_in};
