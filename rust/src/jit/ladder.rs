//! The way up for one kind of launch: from quick code to optimised code, and on through the autotuner's candidates.
//!
//! Background threads only finish [`Compilation`]s. Launches look at those, and take each step themselves.

#![forbid(unsafe_code)]

use super::autotuner::{Autotuner, Selection, Verdict};
use super::compilation::Compilation;
use super::error::CodeError;
use super::options::CompileObserver;
use super::queue::{CompileQueue, Job, Priority};
use super::variant::Variant;
use crate::compiler::Choice;
use crate::sys::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::task::Poll;
use std::time::Duration;

type Observer<'a> = Option<&'a Arc<dyn CompileObserver>>;

pub struct Ladder {
    pub optimised: Arc<Compilation>,
    was_launched: AtomicBool,
    /// What its launches have spent on quick code.
    quick_time: Mutex<Duration>,
    /// Set once there is optimised code.
    tuner: OnceLock<Arc<Autotuner>>,
    /// The one that the autotuner is waiting for.
    candidate: Mutex<Option<Arc<Compilation>>>,
}

impl Ladder {
    pub fn new(optimised: Arc<Compilation>) -> Arc<Ladder> {
        let (was_launched, quick_time, tuner, candidate) = Default::default();
        Arc::new(Ladder { optimised, was_launched, quick_time, tuner, candidate })
    }

    /// Says whether this launch is the first, which goes on from where earlier processes got.
    pub fn begin_launch(&self, observer: Observer) -> bool {
        let is_first = !self.was_launched.load(Relaxed) && !self.was_launched.swap(true, Relaxed);
        if is_first && self.restore_verdict(observer).is_none() && self.optimised.is_cached() {
            // A failure is met again by whoever needs the code.
            let _ = self.optimised.wait(observer);
        }
        is_first
    }

    pub fn is_in_use(&self) -> bool {
        self.was_launched.load(Relaxed) || self.optimised.has_begun()
    }

    fn restore_verdict(&self, observer: Observer) -> Option<()> {
        let verdict: Verdict = self.optimised.recipe.cache_entry()?.for_verdict().read()?;
        let load = |choice: &Choice| {
            let compilation = Compilation::new(self.optimised.recipe.with_choice(choice));
            compilation.is_cached().then(|| compilation.wait(observer).ok())?
        };
        self.tuner.set(Autotuner::restore(self.name(), verdict, load)?).ok()
    }

    fn name(&self) -> &str {
        &self.optimised.recipe.source.signature.name
    }

    /// `None` until there is optimised code.
    pub fn tuner(&self) -> Option<&Arc<Autotuner>> {
        self.tuner.get().or_else(|| Some(self.tuner_from(self.optimised.result()?.as_ref().ok()?.clone())))
    }

    pub fn wait_for_tuner(&self, observer: Observer) -> Result<&Arc<Autotuner>, Arc<CodeError>> {
        self.tuner().map_or_else(|| Ok(self.tuner_from(self.optimised.wait(observer)?)), Ok)
    }

    fn tuner_from(&self, optimised: Arc<Variant>) -> &Arc<Autotuner> {
        self.tuner.get_or_init(|| Autotuner::new(self.name(), optimised))
    }

    /// Returns the sum so far.
    pub fn add_quick_time(&self, time: Duration) -> Duration {
        let mut sum = self.quick_time.lock();
        *sum += time;
        *sum
    }

    /// [Asks](Autotuner::select) this ladder's `tuner`, has `queue` compile what that wants, and keeps its verdicts.
    pub fn select(
        &self,
        tuner: &Arc<Autotuner>,
        argument_block: &[u8],
        new_items: usize,
        queue: &Arc<CompileQueue>,
        observer: Observer,
    ) -> Selection {
        let mut selection = tuner.select(argument_block, new_items, |choice| self.poll(choice, queue, observer));
        if let Some(verdict) = selection.verdict.take()
            && let Some(entry) = self.optimised.recipe.cache_entry()
        {
            entry.for_verdict().write(&verdict);
        }
        selection
    }

    fn poll(&self, choice: &Choice, queue: &Arc<CompileQueue>, observer: Observer) -> Poll<Option<Arc<Variant>>> {
        let mut slot = self.candidate.lock();
        let known = slot.take().filter(|it| it.recipe.choice == *choice);
        let compilation = known.unwrap_or_else(|| Compilation::new(self.optimised.recipe.with_choice(choice)));
        let Some(result) = compilation.result() else {
            queue.submit(slot.insert(compilation), Priority::Candidate, observer);
            return Poll::Pending;
        };
        Poll::Ready(result.clone().ok())
    }
}
