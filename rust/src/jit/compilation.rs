//! One variant on its way: taken from the cache or compiled, once, by whichever thread comes to it first.
//!
//! It goes from not begun to finished while forks are held off. So a child never finds one that no thread will finish.

use super::cache::{Compiled, Entry};
use super::clock::Clock;
use super::error::CodeError;
use super::options::{CompileObserver, LaunchOptions};
use super::queue::Job;
use super::variant::Variant;
use crate::compiler::{self, Choice, Spec, Target, on_compiler_thread};
use crate::exec::{self, Code};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

pub type VariantResult = Result<Arc<Variant>, Arc<CodeError>>;

/// All that a variant is made from.
#[derive(Clone)]
pub struct Recipe {
    pub source: Arc<compiler::Kernel>,
    pub spec: Spec,
    pub choice: Choice,
    pub cpu: Option<String>,
    pub cache_dir: Option<PathBuf>,
    pub clock: Clock,
}

impl Recipe {
    pub fn is_for(&self, spec: &Spec, choice: &Choice, options: &LaunchOptions) -> bool {
        self.spec == *spec && self.choice == *choice && self.cpu.as_deref() == options.cpu
    }

    pub fn with_choice(&self, choice: &Choice) -> Recipe {
        Recipe { choice: choice.clone(), ..self.clone() }
    }

    /// `None` if there can be no cache.
    pub fn cache_entry(&self) -> Option<Entry> {
        let (cache_dir, target) = (self.cache_dir.as_ref()?, Target::named(self.cpu.as_deref()).ok()?);
        Entry::new(cache_dir, &self.source, &self.spec, &self.choice, &target)
    }

    /// Must run on a compiler thread.
    fn make(&self) -> Result<Arc<Variant>, CodeError> {
        let Recipe { source, spec, choice, clock, .. } = self;
        let (target, entry) = (Target::named(self.cpu.as_deref())?, self.cache_entry());
        let compile = || {
            let started = (clock.thread)();
            let artifact = compiler::compile(source, spec, choice, &target)?;
            let compiled = Compiled { artifact, compile_time: (clock.thread)() - started };
            log::debug!(
                "{} took {:.1?} to compile in the tier {:?}",
                source.signature.name,
                compiled.compile_time,
                choice.tier
            );
            entry.iter().for_each(|entry| entry.write(&compiled));
            Ok::<_, CodeError>(compiled)
        };
        let Compiled { mut artifact, compile_time } = entry.as_ref().and_then(Entry::read).map_or_else(compile, Ok)?;
        Ok(Arc::new(Variant {
            choice: choice.clone(),
            geometry: artifact.layout.geometry,
            unit_rows: artifact.layout.unit_rows,
            lanes: artifact.layout.lanes,
            loops: artifact.loops,
            candidates: std::mem::take(&mut artifact.candidates),
            specialization_candidates: std::mem::take(&mut artifact.specialization_candidates),
            compile_time,
            // SAFETY: the artifact is fresh, or comes from an entry whose key covers the compiler, the kernel and the
            // CPU. `Target::named` has checked that the host can run it.
            code: Arc::new(unsafe { Code::load(artifact, &source.signature, spec.safety, &exec::imports()) }?),
        }))
    }
}

pub struct Compilation {
    pub recipe: Recipe,
    has_begun: AtomicBool,
    was_awaited: AtomicBool,
    result: OnceLock<VariantResult>,
}

impl Compilation {
    pub fn new(recipe: Recipe) -> Arc<Compilation> {
        let (has_begun, was_awaited, result) = Default::default();
        Arc::new(Compilation { recipe, has_begun, was_awaited, result })
    }

    /// `None` until it has finished.
    pub fn result(&self) -> Option<&VariantResult> {
        self.result.get()
    }

    pub fn may_succeed_if_repeated(&self) -> bool {
        matches!(self.result(), Some(Err(error)) if error.may_pass())
    }

    pub fn is_cached(&self) -> bool {
        self.recipe.cache_entry().is_some_and(|entry| entry.exists())
    }

    /// For a launch that can't start without the variant. `observer` hears of the first such, and of any that waits.
    pub fn wait(&self, observer: Option<&Arc<dyn CompileObserver>>) -> VariantResult {
        if let Some(result) = self.result().filter(|_| self.was_awaited.load(Relaxed)) {
            return result.clone();
        }
        self.was_awaited.store(true, Relaxed);
        observer.inspect(|observer| observer.began(false));
        let result = self.finish();
        observer.inspect(|observer| observer.ended(result.is_ok()));
        result.clone()
    }

    /// Makes the variant, or waits for the thread that is making it.
    fn finish(&self) -> &VariantResult {
        let make = || {
            self.has_begun.store(true, Relaxed);
            self.recipe.make().map_err(Arc::new)
        };
        self.result().unwrap_or_else(|| {
            let made = on_compiler_thread(|| self.result.get_or_init(make));
            made.unwrap_or_else(|error| self.result.get_or_init(|| Err(Arc::new(error.into()))))
        })
    }
}

impl Job for Compilation {
    fn has_begun(&self) -> bool {
        self.has_begun.load(Relaxed)
    }

    fn run(&self) -> bool {
        let name = &self.recipe.source.signature.name;
        self.finish().as_ref().inspect_err(|error| log::warn!("{name} keeps its code: {error}")).is_ok()
    }
}
