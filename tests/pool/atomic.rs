//! Loom's atomics, with `SeqCst` as strong as it really is.
//!
//! Loom gives only fences that ordering, and takes an access with it for `AcqRel`. The pool relies on more: of two
//! threads that each write one variable and then read the other's, at least one sees the other's write.

pub use loom::sync::atomic::Ordering;

fn fenced<T>(ordering: Ordering, access: impl FnOnce() -> T) -> T {
    let fence = || (ordering == Ordering::SeqCst).then(|| loom::sync::atomic::fence(ordering));
    fence();
    let result = access();
    fence();
    result
}

macro_rules! atomic {
    ($name:ident($ty:ty): $($method:ident($($operand:ident)?) -> $result:ty),*) => {
        #[derive(Default)]
        pub struct $name(loom::sync::atomic::$name);

        impl $name {
            $(pub fn $method(&self, $($operand: $ty,)? ordering: Ordering) -> $result {
                fenced(ordering, || self.0.$method($($operand,)? ordering))
            })*
        }
    };
}

atomic!(AtomicBool(bool): load() -> bool, store(value) -> ());
atomic!(AtomicUsize(usize): load() -> usize, store(value) -> (), fetch_add(value) -> usize, fetch_sub(value) -> usize);
atomic!(AtomicU64(u64): load() -> u64, fetch_add(value) -> u64, fetch_sub(value) -> u64);

impl AtomicUsize {
    pub fn new(value: usize) -> AtomicUsize {
        AtomicUsize(value.into())
    }
}

impl AtomicU64 {
    pub fn new(value: u64) -> AtomicU64 {
        AtomicU64(value.into())
    }

    pub fn fetch_update(&self, set: Ordering, get: Ordering, new: impl FnMut(u64) -> Option<u64>) -> Result<u64, u64> {
        fenced(set, || self.0.fetch_update(set, get, new))
    }
}
