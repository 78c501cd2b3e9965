//! A kernel of a built program, and the variants of machine code made for it.

use super::cache::Entry;
use super::cpu::Cpu;
use super::exec::{Code, Contest, Entrants};
use super::layout::argument_offsets;
use super::llvm::Context;
use super::pipeline::Lowered;
use super::thread::on_compiler_thread;
use super::usage::Usage;
use super::variant::{Variant, local_size};
use super::{Argument, KernelSignature, LaunchError, LaunchOptions, explain};
use crate::sys::sync::Mutex;
use std::path::Path;
use std::sync::Arc;

/// Past this many, new launches share code that is specialised on less.
const MOST_SPECIALISED_VARIANTS: usize = 12;

pub struct Kernel {
    signature: KernelSignature,
    bitcode: Arc<[u8]>,
    usage: Usage,
    argument_offsets: Vec<u64>,
    /// Locked while a variant compiles, so that none is compiled twice.
    variants: Mutex<Vec<(Variant, Arc<Contest>)>>,
}

impl Kernel {
    /// `bitcode` is the whole linked program as Clang emitted it, with the built-ins unresolved.
    pub(super) fn new(signature: KernelSignature, usage: Usage, bitcode: Arc<[u8]>) -> Kernel {
        Kernel { argument_offsets: argument_offsets(&signature), signature, bitcode, usage, variants: Mutex::default() }
    }

    pub fn signature(&self) -> &KernelSignature {
        &self.signature
    }

    #[cfg(test)]
    pub(super) fn bitcode(&self) -> &[u8] {
        &self.bitcode
    }

    pub(super) fn argument_offsets(&self) -> &[u64] {
        &self.argument_offsets
    }

    pub(super) fn usage(&self) -> Usage {
        self.usage
    }

    pub(super) fn code(
        &self,
        mut variant: Variant,
        fields: &[u8],
        items: usize,
        options: &LaunchOptions,
    ) -> Result<Entrants, LaunchError> {
        let cache_dir = options.cache_dir;
        let load = |variant: &Variant, is_tuning| {
            options.on_compile.inspect(|observer| observer.began(is_tuning));
            let code = on_compiler_thread(|| self.make(variant, cache_dir)).flatten();
            options.on_compile.inspect(|observer| observer.ended(code.is_ok()));
            code.map(Arc::new)
        };
        let mut variants = self.variants.lock();
        let find = |variant: &Variant| variants.iter().position(|(known, _)| known == variant);
        if variants.len() >= MOST_SPECIALISED_VARIANTS && find(&variant).is_none() {
            variant = variant.generalized();
        }
        let index = find(&variant).unwrap_or(variants.len());
        if index == variants.len() {
            let code = load(&variant, false).map_err(LaunchError::Internal)?;
            variants.push((variant, Contest::new(code)));
        }
        let (_, contest) = &variants[index];
        if options.hot {
            let champion = load(&contest.pinned_variant(fields), true).map_err(LaunchError::Internal)?;
            return Ok(Entrants { champion, rival: None, contest: None });
        }
        Ok(contest.entrants(fields, items, |rival| {
            load(rival, true).inspect_err(|error| log::warn!("{} keeps its code: {error}", self.signature.name)).ok()
        }))
    }

    fn make(&self, variant: &Variant, cache_dir: Option<&Path>) -> Result<Code, String> {
        let cpu = Cpu::named(variant.cpu.as_deref())?;
        let entry = cache_dir.and_then(|folder| Entry::new(folder, &self.bitcode, &self.signature.name, variant, &cpu));
        let compile = || {
            let compiled = Lowered::new(&Context::new(), &self.bitcode, &self.signature, variant, &cpu)?.compile()?;
            entry.iter().for_each(|entry| entry.write(&compiled));
            Ok::<_, String>(compiled)
        };
        Code::load(entry.as_ref().and_then(Entry::read).map_or_else(compile, Ok)?, &self.signature, variant)
    }

    /// Says how many lanes a large launch runs on, and how each line reaches memory; with `asm`, in what code.
    pub fn explain(&self, cpu: Option<&str>, asm: bool) -> Result<String, LaunchError> {
        let usage = self.usage;
        let range = explain::typical_range(&self.signature, usage);
        let arguments = vec![Argument::Value(&[]); self.signature.parameters.len()];
        let options = LaunchOptions { cpu, ..LaunchOptions::default() };
        let variant = Variant::new(usage, &range, local_size(usage, &range), &arguments, &options);
        let explain = || {
            let context = Context::new();
            let lowered = Lowered::new(&context, &self.bitcode, &self.signature, &variant, &Cpu::named(cpu)?)?;
            let text = explain::describe(&self.signature.name, &lowered);
            Ok(if asm { text + &lowered.assembly()? } else { text })
        };
        on_compiler_thread(explain).flatten().map_err(LaunchError::Internal)
    }
}
