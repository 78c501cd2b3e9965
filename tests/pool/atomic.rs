//! Loom's atomics, with `SeqCst` as strong as it really is.
//!
//! The pool relies on this: of two threads that each write one variable and then read the other's, at least one sees
//! the other's write. Loom takes `SeqCst` for `AcqRel`, which lets both read stale values. So here such a load is a
//! read-modify-write, which always gets the latest value. The price is that the check can't tell a `SeqCst` write from
//! a `Release` one.

pub use loom::sync::atomic::Ordering;

macro_rules! atomic {
    ($name:ident($ty:ty)) => {
        #[derive(Default)]
        pub struct $name(loom::sync::atomic::$name);

        impl $name {
            pub fn load(&self, ordering: Ordering) -> $ty {
                match ordering {
                    Ordering::SeqCst => self.0.fetch_or(<$ty>::default(), Ordering::Acquire),
                    _ => self.0.load(ordering),
                }
            }
        }

        impl std::ops::Deref for $name {
            type Target = loom::sync::atomic::$name;

            fn deref(&self) -> &Self::Target {
                &self.0
            }
        }
    };
}

atomic!(AtomicBool(bool));
atomic!(AtomicUsize(usize));
atomic!(AtomicU64(u64));

// Stores are swaps for the same reason: so that all of a variable's accesses have one order.
impl AtomicBool {
    pub fn store(&self, value: bool, ordering: Ordering) {
        self.0.swap(value, ordering);
    }
}

impl AtomicUsize {
    pub fn new(value: usize) -> AtomicUsize {
        AtomicUsize(value.into())
    }

    pub fn store(&self, value: usize, ordering: Ordering) {
        self.0.swap(value, ordering);
    }
}

impl AtomicU64 {
    pub fn new(value: u64) -> AtomicU64 {
        AtomicU64(value.into())
    }
}
