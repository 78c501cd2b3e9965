//! What the library knows of the class loader that has it.
//!
//! Once that loader is collected, the JVM lets another load the same copy, and each value is then replaced.

use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{Acquire, Release};

pub struct PerLoader<T: Sync + 'static>(AtomicPtr<T>);

impl<T: Sync> PerLoader<T> {
    pub const fn new() -> Self {
        PerLoader(AtomicPtr::new(std::ptr::null_mut()))
    }

    /// The old value, of a few words, is never freed: one of the runtime's threads may be reading it.
    pub fn set(&self, value: T) {
        self.0.store(Box::leak(Box::new(value)), Release);
    }

    #[inline]
    pub fn get(&self) -> Option<&'static T> {
        // SAFETY: the pointer is null, or that of a value which was leaked.
        unsafe { self.0.load(Acquire).as_ref() }
    }
}
