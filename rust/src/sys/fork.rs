//! Keeps the library usable in a forked child, where only the forking thread goes on.
//!
//! Whatever another thread had locked or half changed stays so in the child. So all state that a new context can reach
//! is of one of three kinds:
//! - atomic;
//! - a [`PerProcess`], which the child makes anew;
//! - touched only under [`hold_off`], which a fork waits for. That covers all of Clang and LLVM.

use std::cell::Cell;
use std::marker::PhantomData;
use std::ops::Deref;
use std::ptr;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicPtr, AtomicU64};
use std::time::Duration;

/// How many forks lie between this process and the one that loaded the library.
static GENERATION: AtomicU64 = AtomicU64::new(0);
/// The threads that hold off forks, plus [`ONE_FORK`] for each fork that is under way. It is no lock, since a lock
/// could not be reset in the child.
static GATE: AtomicU64 = AtomicU64::new(0);
const ONE_FORK: u64 = 1 << 32;
const POLL_INTERVAL: Duration = Duration::from_micros(200);

thread_local!(static HOLDS: Cell<usize> = const { Cell::new(0) });

/// Runs when the library is loaded. On first use, it could itself be overtaken by a fork.
#[used]
#[unsafe(link_section = ".init_array")]
static REGISTER_HANDLERS: extern "C" fn() = register_handlers;

extern "C" fn register_handlers() {
    extern "C" fn before() {
        GATE.fetch_add(ONE_FORK, AcqRel);
        while !GATE.load(Acquire).is_multiple_of(ONE_FORK) {
            std::thread::sleep(POLL_INTERVAL);
        }
    }
    extern "C" fn in_parent() {
        GATE.fetch_sub(ONE_FORK, Release);
    }
    extern "C" fn in_child() {
        GATE.store(0, Relaxed);
        GENERATION.fetch_add(1, Relaxed);
    }
    // SAFETY: the library is never unloaded, and the handlers only count and sleep.
    unsafe { libc::pthread_atfork(Some(before), Some(in_parent), Some(in_child)) };
}

pub fn is_in_child() -> bool {
    GENERATION.load(Relaxed) > 0
}

/// Belongs to the thread that made it.
#[must_use]
pub struct Hold(PhantomData<*const ()>);

/// Makes forks wait until the result is dropped. Holds nest.
///
/// A thread's first hold waits for a fork that is under way. So a holder must not call the application, nor wait for a
/// thread that has yet to take its hold.
pub fn hold_off() -> Hold {
    if HOLDS.replace(HOLDS.get() + 1) == 0 {
        while GATE.fetch_update(Acquire, Relaxed, |gate| (gate < ONE_FORK).then_some(gate + 1)).is_err() {
            std::thread::sleep(POLL_INTERVAL);
        }
    }
    Hold(PhantomData)
}

impl Drop for Hold {
    fn drop(&mut self) {
        if HOLDS.replace(HOLDS.get() - 1) == 1 {
            GATE.fetch_sub(1, Release);
        }
    }
}

/// A static that is made on first use, and again in each forked child. The parent's value is left as it is.
pub struct PerProcess<T> {
    /// Null, or a leaked value with its generation.
    current: AtomicPtr<(u64, T)>,
    make: fn() -> T,
}

impl<T: Send + Sync> PerProcess<T> {
    /// Threads that race to the first use may each call `make`. All values but one are dropped.
    pub const fn new(make: fn() -> T) -> PerProcess<T> {
        PerProcess { current: AtomicPtr::new(ptr::null_mut()), make }
    }

    #[cold]
    fn replace(&self, stale: *mut (u64, T)) {
        let fresh = Box::into_raw(Box::new((GENERATION.load(Relaxed), (self.make)())));
        if self.current.compare_exchange(stale, fresh, AcqRel, Acquire).is_err() {
            // SAFETY: the box was never shared.
            drop(unsafe { Box::from_raw(fresh) });
        }
    }
}

impl<T: Send + Sync> Deref for PerProcess<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        loop {
            let current = self.current.load(Acquire);
            // SAFETY: a value that was stored is never freed.
            match unsafe { current.as_ref() } {
                Some((generation, value)) if *generation == GENERATION.load(Relaxed) => return value,
                _ => self.replace(current),
            }
        }
    }
}
