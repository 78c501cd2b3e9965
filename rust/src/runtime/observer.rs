//! Tells a profiler where a launch spends its time, at the moment and on the thread that it happens.

#![forbid(unsafe_code)]

use crate::jit::CompileObserver;
use std::cell::Cell;
use std::fmt;
use std::sync::Arc;

/// `LaunchRecording` in Java has the same numbers.
#[derive(Clone, Copy)]
pub enum Moment {
    Compiling = 0,
    Tuning = 1,
    Compiled = 2,
    CompileFailed = 3,
    Started = 4,
    Ended = 5,
}

pub(super) struct Observer(Box<dyn Fn(Moment) + Send + Sync>);

thread_local!(static NEXT: Cell<Option<Observer>> = const { Cell::new(None) });

/// Has `observer` follow the kernel that `enqueue` enqueues. It must be brief, and must not call OpenCL. Background
/// threads may call it after the kernel has ended.
pub fn observing<T>(observer: impl Fn(Moment) + Send + Sync + 'static, enqueue: impl FnOnce() -> T) -> T {
    NEXT.set(Some(Observer(Box::new(observer))));
    let result = enqueue();
    NEXT.set(None);
    result
}

impl Observer {
    /// A thread that is ending has none.
    pub fn take_next() -> Option<Arc<Observer>> {
        NEXT.try_with(Cell::take).ok()?.map(Arc::new)
    }

    pub fn tell(&self, moment: Moment) {
        (self.0)(moment);
    }
}

impl CompileObserver for Observer {
    fn began(&self, is_in_background: bool) {
        self.tell(if is_in_background { Moment::Tuning } else { Moment::Compiling });
    }

    fn ended(&self, succeeded: bool) {
        self.tell(if succeeded { Moment::Compiled } else { Moment::CompileFailed });
    }
}

impl fmt::Debug for Observer {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("Observer")
    }
}
