//! A kernel of a built program: what the front end hands to the back end.

#![forbid(unsafe_code)]

use super::usage::Usage;
use crate::abi::KernelSignature;
use sha2::{Digest, Sha256};
use std::sync::Arc;

#[derive(Clone)]
pub struct Kernel {
    pub signature: KernelSignature,
    pub usage: Usage,
    /// Its source has a loop, or that of a built-in that it calls.
    pub may_loop: bool,
    /// The whole linked program as Clang emitted it, with the built-ins unresolved.
    pub bitcode: Bitcode,
}

/// Shared by a program's kernels, none of which may take time for its whole length.
#[derive(Clone)]
pub struct Bitcode {
    pub bytes: Arc<[u8]>,
    /// The SHA-256 of `bytes`.
    pub digest: [u8; 32],
}

impl Bitcode {
    pub fn new(bytes: Vec<u8>) -> Bitcode {
        Bitcode { digest: Sha256::digest(&bytes).into(), bytes: bytes.into() }
    }
}
