//! Tells whether a handle's target still exists, without looking at the target.
//!
//! Each thread counts *epochs*. A handle records the one in which it was made, and whatever may free its target ends
//! that epoch. Values and types have a count each, since a type lives as long as its context.
//!
//! Only a thread's newest living context can be used, and a change of that context ends both epochs. So all valid
//! handles belong to one context, and can't be mixed with another's.

use super::extras::{joclrs_delete_unlinked, joclrs_unlink};
use llvm_sys::prelude::{LLVMContextRef, LLVMValueRef};
use std::cell::{Cell, RefCell};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Epoch(u64);

struct LivingContext {
    raw: LLVMContextRef,
    /// Erased instructions and blocks. They keep their memory, so that a handle can still see that they are erased.
    erased: Vec<LLVMValueRef>,
}

thread_local! {
    static OF_VALUES: Cell<Epoch> = const { Cell::new(Epoch(0)) };
    static OF_TYPES: Cell<Epoch> = const { Cell::new(Epoch(0)) };
    /// The oldest first.
    static CONTEXTS: RefCell<Vec<LivingContext>> = const { RefCell::new(Vec::new()) };
}

#[inline]
pub(super) fn of_values() -> Epoch {
    OF_VALUES.get()
}

#[inline]
pub(super) fn of_types() -> Epoch {
    OF_TYPES.get()
}

/// Makes every `Value` and `Block` of this thread stale.
pub(super) fn end_for_values() {
    OF_VALUES.set(Epoch(of_values().0 + 1));
}

pub(super) fn end_for_all() {
    end_for_values();
    OF_TYPES.set(Epoch(of_types().0 + 1));
}

pub(super) fn enter_context(raw: LLVMContextRef) {
    end_for_all();
    CONTEXTS.with_borrow_mut(|contexts| contexts.push(LivingContext { raw, erased: Vec::new() }));
}

/// Frees what was erased in the context, unless that is to be leaked.
pub(super) fn leave_context(raw: LLVMContextRef, leaks: bool) {
    end_for_all();
    let left = CONTEXTS.with_borrow_mut(|contexts| contexts.extract_if(.., |context| context.raw == raw).next());
    for value in left.into_iter().filter(|_| !leaks).flat_map(|context| context.erased) {
        ffi!(joclrs_delete_unlinked(value));
    }
}

#[inline]
pub(super) fn assert_newest_context(raw: LLVMContextRef) {
    let is_newest = CONTEXTS.with_borrow(|contexts| contexts.last().is_some_and(|context| context.raw == raw));
    assert!(is_newest, "an LLVM context was used while a newer one lives");
}

/// Takes an instruction or an empty block out of its function, and frees it with the context.
pub(super) fn erase(value: LLVMValueRef) {
    ffi!(joclrs_unlink(value));
    CONTEXTS.with_borrow_mut(|contexts| contexts.last_mut().expect("a valid handle's context").erased.push(value));
}

/// Defines a handle that is valid during one epoch.
macro_rules! handle {
    ($(#[$doc:meta])* $name:ident($raw:ty), $current:path) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Eq)]
        pub struct $name {
            unchecked: $raw,
            epoch: super::epoch::Epoch,
        }

        impl $name {
            /// `raw` must have just come from LLVM.
            #[inline]
            pub(super) fn new(raw: $raw) -> $name {
                assert!(!raw.is_null(), concat!("LLVM gave no ", stringify!($name)));
                $name { unchecked: raw, epoch: $current() }
            }

            /// The pointer, whose target has not been freed.
            #[inline]
            pub(super) fn allocated(self) -> $raw {
                assert!(self.epoch == $current(), concat!("a stale ", stringify!($name), " was used"));
                self.unchecked
            }
        }

        impl PartialEq for $name {
            /// An address may be used again in a later epoch, so across epochs neither answer would be reliable.
            #[inline]
            fn eq(&self, other: &$name) -> bool {
                assert!(self.epoch == other.epoch, concat!("a stale ", stringify!($name), " was compared"));
                self.unchecked == other.unchecked
            }
        }

        impl std::hash::Hash for $name {
            #[inline]
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                self.unchecked.hash(state);
            }
        }
    };
}
pub(super) use handle;
