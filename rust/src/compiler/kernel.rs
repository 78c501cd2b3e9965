//! A kernel of a built program: what the front end hands to the back end.

#![forbid(unsafe_code)]

use super::usage::Usage;
use crate::abi::KernelSignature;
use std::sync::Arc;

#[derive(Clone)]
pub struct Kernel {
    pub signature: KernelSignature,
    pub usage: Usage,
    /// The whole linked program as Clang emitted it, with the built-ins unresolved.
    pub bitcode: Arc<[u8]>,
}
