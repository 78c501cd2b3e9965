//! Has an idle core [warm up](compiler::warm_up) the back end, while a process's first program is in the front end.

#![forbid(unsafe_code)]

use super::error::CodeError;
use super::queue::{CompileQueue, Job, Priority};
use crate::compiler::{self, Target, on_compiler_thread};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

pub struct WarmUp {
    cpu: Option<String>,
    has_begun: AtomicBool,
}

impl WarmUp {
    pub fn new(cpu: Option<&str>) -> Arc<WarmUp> {
        Arc::new(WarmUp { cpu: cpu.map(Into::into), has_begun: AtomicBool::new(false) })
    }

    /// It runs once, however often it is asked for.
    pub fn submit(self: &Arc<Self>, queue: &Arc<CompileQueue>) {
        queue.submit(self, Priority::Speculative, None);
    }

    fn compile(&self) -> Result<(), CodeError> {
        on_compiler_thread(|| Ok(compiler::warm_up(&Target::named(self.cpu.as_deref())?)?))?
    }
}

impl Job for WarmUp {
    fn has_begun(&self) -> bool {
        self.has_begun.load(Relaxed)
    }

    fn run(&self) -> bool {
        self.has_begun.store(true, Relaxed);
        self.compile().inspect_err(|error| log::info!("the compiler is not warmed up: {error}")).is_ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::jit::ManualThreads;

    #[test]
    fn it_compiles_and_is_run_once() {
        let (threads, warm_up) = (Arc::new(ManualThreads::default()), WarmUp::new(None));
        let queue = CompileQueue::new(2, threads.clone());
        let runs = [(); 2].map(|()| {
            warm_up.submit(&queue);
            threads.run_all()
        });
        assert_eq!(runs, [1, 0]);
        warm_up.compile().unwrap();
    }
}
