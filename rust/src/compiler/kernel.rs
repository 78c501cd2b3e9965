//! A kernel of a built program, and the variants of machine code made for it.

use super::KernelSignature;
use std::sync::Arc;

pub struct Kernel {
    signature: KernelSignature,
    bitcode: Arc<[u8]>,
}

impl Kernel {
    /// `bitcode` is the whole linked program as Clang emitted it, with the built-ins unresolved.
    pub(super) fn new(signature: KernelSignature, bitcode: Arc<[u8]>) -> Kernel {
        Kernel { signature, bitcode }
    }

    pub fn signature(&self) -> &KernelSignature {
        &self.signature
    }
}
