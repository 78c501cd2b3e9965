//! Locks that work in a [forked child](super::fork).
//!
//! `parking_lot` keeps all sleeping threads in one table for the process. In a child, that table may be locked for
//! ever, and it lists threads whose memory is about to be reused. Nothing here touches it there.

use super::fork;
use parking_lot::lock_api;
use std::ops::Deref;
use std::sync::PoisonError;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

// The pool takes these from here too, so that its model check can put others in their place.
pub use std::sync::{RwLock, atomic};

pub type Mutex<T> = lock_api::Mutex<RawMutex, T>;
pub type MutexGuard<'a, T> = lock_api::MutexGuard<'a, RawMutex, T>;

/// `parking_lot`'s mutex, for which a child's threads poll instead of parking.
pub struct RawMutex(parking_lot::RawMutex);

// SAFETY: every acquisition and release is the inner mutex's.
unsafe impl lock_api::RawMutex for RawMutex {
    const INIT: RawMutex = RawMutex(parking_lot::RawMutex::INIT);

    type Guard = <parking_lot::RawMutex as lock_api::RawMutex>::Guard;

    #[inline]
    fn lock(&self) -> Self::Guard {
        if fork::is_in_child() { self.poll() } else { self.0.lock() }
    }

    #[inline]
    fn try_lock(&self) -> Option<Self::Guard> {
        self.0.try_lock()
    }

    #[inline]
    unsafe fn unlock(&self, guard: Self::Guard) {
        // SAFETY: the contract is the same.
        unsafe { self.0.unlock(guard) }
    }

    fn is_locked(&self) -> bool {
        self.0.is_locked()
    }
}

impl RawMutex {
    #[cold]
    fn poll(&self) -> <Self as lock_api::RawMutex>::Guard {
        let mut attempts = 0u32;
        loop {
            if let Some(guard) = lock_api::RawMutex::try_lock(self) {
                return guard;
            }
            attempts = attempts.saturating_add(1);
            match attempts {
                ..64 => std::hint::spin_loop(),
                64..128 => std::thread::yield_now(),
                _ => std::thread::sleep(Duration::from_micros(200)),
            }
        }
    }
}

/// A condition variable with no spurious wake-ups, which costs no system call while nobody waits.
///
/// A notifier must hold the waiters' mutex, or have held it since it changed the condition.
#[derive(Default)]
pub struct Condvar {
    /// The waiters that no wake-up is meant for yet. Changes only under the lock of `wakeups`.
    sleepers: AtomicUsize,
    /// Given, and not yet taken by a waiter.
    wakeups: std::sync::Mutex<usize>,
    signal: std::sync::Condvar,
}

impl Condvar {
    /// Says whether a notifier ended the wait, and not the `limit`.
    pub fn wait<T>(&self, guard: &mut MutexGuard<T>, limit: Option<Duration>) -> bool {
        let wakeups = self.lock_wakeups();
        self.sleepers.fetch_add(1, Relaxed);
        MutexGuard::unlocked(guard, move || {
            let is_none = |wakeups: &mut usize| *wakeups == 0;
            let waited = self.signal.wait_timeout_while(wakeups, limit.unwrap_or(Duration::MAX), is_none);
            let (mut wakeups, _) = waited.unwrap_or_else(PoisonError::into_inner);
            let is_woken = *wakeups > 0;
            match is_woken {
                true => *wakeups -= 1,
                false => _ = self.sleepers.fetch_sub(1, Relaxed),
            }
            is_woken
        })
    }

    /// Says whether a thread was waiting.
    pub fn notify_one(&self) -> bool {
        if self.sleepers.load(Relaxed) == 0 {
            return false;
        }
        let mut wakeups = self.lock_wakeups();
        let has_sleeper = self.sleepers.fetch_update(Relaxed, Relaxed, |count| count.checked_sub(1)).is_ok();
        *wakeups += usize::from(has_sleeper);
        drop(wakeups);
        self.signal.notify_one();
        has_sleeper
    }

    pub fn notify_all(&self) {
        while self.notify_one() {}
    }

    fn lock_wakeups(&self) -> std::sync::MutexGuard<'_, usize> {
        self.wakeups.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Polls `done` for about `limit`. Says whether it came true.
pub fn spin_until(limit: Duration, done: impl Fn() -> bool) -> bool {
    /// Reading the clock costs as much as many polls.
    const POLLS_PER_CLOCK_READ: usize = 32;
    let mut deadline = None;
    loop {
        for _ in 0..POLLS_PER_CLOCK_READ {
            if done() {
                return true;
            }
            std::hint::spin_loop();
        }
        let now = Instant::now();
        if now >= *deadline.get_or_insert(now + limit) {
            return false;
        }
    }
}

/// A static that is made on first use, which no fork leaves half made.
pub struct LazyLock<T>(std::sync::LazyLock<T>);

impl<T> LazyLock<T> {
    pub const fn new(make: fn() -> T) -> LazyLock<T> {
        LazyLock(std::sync::LazyLock::new(make))
    }

    #[cold]
    fn make(&self) -> &T {
        let _hold = fork::hold_off();
        &self.0
    }
}

impl<T> Deref for LazyLock<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        std::sync::LazyLock::get(&self.0).unwrap_or_else(|| self.make())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wait_and_a_notification_each_say_whether_they_met() {
        let (mutex, changed) = (Mutex::new(()), Condvar::default());
        let mut guard = mutex.lock();
        assert!(!changed.wait(&mut guard, Some(Duration::from_millis(1))));
        assert!(!changed.notify_one());
        std::thread::scope(|scope| {
            let notifier = scope.spawn(|| {
                let _guard = mutex.lock();
                [changed.notify_one(), changed.notify_one()]
            });
            assert!(changed.wait(&mut guard, Some(Duration::from_secs(60))));
            assert_eq!(notifier.join().unwrap(), [true, false]);
        });
    }
}
