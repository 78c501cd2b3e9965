//! A kernel of a built program, and the variants of machine code made for it.

use super::exec::Code;
use super::llvm::Context;
use super::middle::Usage;
use super::thread::on_compiler_thread;
use super::variant::Variant;
use super::{KernelSignature, LaunchError, pipeline};
use parking_lot::Mutex;
use std::sync::{Arc, OnceLock};

/// Past this many, new launches share code that is specialised on less.
const MOST_SPECIALISED_VARIANTS: usize = 12;

pub struct Kernel {
    signature: KernelSignature,
    bitcode: Arc<[u8]>,
    usage: OnceLock<Result<Usage, String>>,
    /// Locked while a variant compiles, so that none is compiled twice.
    variants: Mutex<Vec<Arc<Code>>>,
}

impl Kernel {
    /// `bitcode` is the whole linked program as Clang emitted it, with the built-ins unresolved.
    pub(super) fn new(signature: KernelSignature, bitcode: Arc<[u8]>) -> Kernel {
        Kernel { signature, bitcode, usage: OnceLock::new(), variants: Mutex::default() }
    }

    pub fn signature(&self) -> &KernelSignature {
        &self.signature
    }

    pub(super) fn usage(&self) -> Result<Usage, LaunchError> {
        let find = || Ok(Usage::of(&Context::new().parse(&self.bitcode)?, &self.signature));
        self.usage.get_or_init(|| on_compiler_thread(find).flatten()).clone().map_err(LaunchError::Internal)
    }

    pub(super) fn code(&self, mut variant: Variant) -> Result<Arc<Code>, LaunchError> {
        let mut variants = self.variants.lock();
        let find = |variant: &Variant| variants.iter().find(|code| code.variant == *variant).cloned();
        if variants.len() >= MOST_SPECIALISED_VARIANTS && find(&variant).is_none() {
            variant = variant.generalized();
        }
        if let Some(code) = find(&variant) {
            return Ok(code);
        }
        let make =
            || Code::load(pipeline::compile(&self.bitcode, &self.signature, &variant)?, &self.signature, &variant);
        let code = Arc::new(on_compiler_thread(make).flatten().map_err(LaunchError::Internal)?);
        variants.push(code.clone());
        Ok(code)
    }
}
