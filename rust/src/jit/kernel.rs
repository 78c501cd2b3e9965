//! A kernel with the machine code that has been made for it: one autotuner for each kind of launch that it has seen.

use super::autotuner::{Autotuner, Selection};
use super::cache::{Compiled, Entry};
use super::clock::Clock;
use super::error::CodeError;
use super::options::LaunchOptions;
use super::variant::Variant;
use crate::abi::{KernelSignature, argument_offsets};
use crate::compiler::{self, Choice, Spec, Speculation, Target, on_compiler_thread};
use crate::exec::{self, Code};
use crate::sys::sync::Mutex;
use std::sync::Arc;

/// Past this many, new launches share code that is specialized on less.
const MAX_SPECIALIZED_KEYS: usize = 12;

pub struct Kernel {
    pub(super) source: Arc<compiler::Kernel>,
    pub(super) argument_offsets: Vec<u64>,
    pub(super) clock: Clock,
    /// Locked while a variant compiles, so that none is compiled twice.
    tuners: Mutex<Vec<(Key, Arc<Autotuner>)>>,
}

/// Launches with equal keys share code.
#[derive(PartialEq)]
struct Key {
    spec: Spec,
    /// Where tuning starts. Only tests ask for another than the default.
    choice: Choice,
    cpu: Option<String>,
}

impl Kernel {
    /// It has no code yet.
    pub fn new(source: &Arc<compiler::Kernel>) -> Kernel {
        let argument_offsets = argument_offsets(&source.signature);
        Kernel { source: source.clone(), argument_offsets, clock: Clock::REAL, tuners: Mutex::default() }
    }

    pub fn signature(&self) -> &KernelSignature {
        &self.source.signature
    }

    /// Says how many lanes a large launch runs on, and how each line reaches memory; with `asm`, in what code.
    pub fn explain(&self, cpu: Option<&str>, asm: bool) -> Result<String, CodeError> {
        on_compiler_thread(|| Ok(compiler::explain(&self.source, &Target::named(cpu)?, asm)?))?
    }

    /// The code for a launch on so many `items`, which is compiled first if need be.
    pub(super) fn select(
        &self,
        spec: Spec,
        argument_block: &[u8],
        items: usize,
        options: &LaunchOptions,
    ) -> Result<Selection, CodeError> {
        let speculation = if options.hot { Speculation::Always } else { Speculation::Never };
        let choice = Choice { lanes: options.lanes, speculation, ..Choice::default() };
        let mut key = Key { spec, choice, cpu: options.cpu.map(str::to_owned) };

        let mut tuners = self.tuners.lock();
        let find = |key: &Key| tuners.iter().position(|(known, _)| known == key);
        if tuners.len() >= MAX_SPECIALIZED_KEYS && find(&key).is_none() {
            key.spec = key.spec.generalized();
        }
        let index = find(&key).unwrap_or(tuners.len());
        if index == tuners.len() {
            let first = self.load(&key.spec, &key.choice, options, false)?;
            tuners.push((key, Autotuner::new(&self.signature().name, first)));
        }
        let (Key { spec, .. }, tuner) = &tuners[index];
        if options.hot {
            let current = self.load(spec, &tuner.fully_specialized(argument_block), options, true)?;
            return Ok(Selection { current, candidate: None, tuner: None });
        }
        Ok(tuner.select(argument_block, items, |choice| {
            let candidate = self.load(spec, choice, options, true);
            candidate.inspect_err(|error| log::warn!("{} keeps its code: {error}", self.signature().name)).ok()
        }))
    }

    /// Takes a variant from the cache, or else compiles it.
    fn load(
        &self,
        spec: &Spec,
        choice: &Choice,
        options: &LaunchOptions,
        is_tuning: bool,
    ) -> Result<Arc<Variant>, CodeError> {
        let &LaunchOptions { cpu, cache_dir, on_compile, .. } = options;
        let load = || {
            let target = Target::named(cpu)?;
            let entry = cache_dir.and_then(|folder| Entry::new(folder, &self.source, spec, choice, &target));
            let compile = || {
                let started = (self.clock.wall)();
                let artifact = compiler::compile(&self.source, spec, choice, &target)?;
                let compiled = Compiled { artifact, compile_time: (self.clock.wall)() - started };
                entry.iter().for_each(|entry| entry.write(&compiled));
                Ok::<_, CodeError>(compiled)
            };
            let Compiled { mut artifact, compile_time } =
                entry.as_ref().and_then(Entry::read).map_or_else(compile, Ok)?;
            Ok(Arc::new(Variant {
                choice: choice.clone(),
                geometry: artifact.layout.geometry,
                lanes: artifact.layout.lanes,
                candidates: std::mem::take(&mut artifact.candidates),
                specialization_candidates: std::mem::take(&mut artifact.specialization_candidates),
                compile_time,
                // SAFETY: the artifact is fresh, or comes from an entry whose key covers the compiler, the kernel and
                // the CPU. `Target::named` has checked that the host can run it.
                code: Arc::new(unsafe { Code::load(artifact, self.signature(), spec.safety, &exec::imports()) }?),
            }))
        };
        on_compile.inspect(|observer| observer.began(is_tuning));
        let variant = on_compiler_thread(load).unwrap_or_else(|error| Err(error.into()));
        on_compile.inspect(|observer| observer.ended(variant.is_ok()));
        variant
    }
}
