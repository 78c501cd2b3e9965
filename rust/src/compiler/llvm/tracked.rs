//! Finds a value or block again after its handle has gone stale.

use super::extras::*;
use super::{Block, Value, epoch};
use llvm_sys::core::{LLVMGetValueContext, LLVMValueAsBasicBlock};
use llvm_sys::prelude::LLVMValueRef;
use std::ffi::c_void;

/// A weak reference (LLVM's `WeakVH`), which LLVM clears when it frees the target.
pub struct Tracked<T> {
    weak: *mut c_void,
    make_handle: fn(LLVMValueRef) -> T,
}

impl Value {
    pub fn track(self) -> Tracked<Value> {
        Tracked { weak: ffi!(joclrs_create_weak(self.raw())), make_handle: Value::new }
    }
}

impl Block {
    pub fn track(self) -> Tracked<Block> {
        let make_handle = |raw| Block::new(ffi!(LLVMValueAsBasicBlock(raw)));
        Tracked { weak: ffi!(joclrs_create_weak(self.as_value().raw())), make_handle }
    }
}

impl<T> Tracked<T> {
    /// A handle for the current epoch, unless the target is gone.
    pub fn try_get(&self) -> Option<T> {
        let raw = ffi!(joclrs_weak_target(self.weak));
        (!raw.is_null() && !ffi!(joclrs_is_unlinked(raw))).then(|| {
            epoch::assert_newest_context(ffi!(LLVMGetValueContext(raw)));
            (self.make_handle)(raw)
        })
    }

    /// Panics if the target is gone.
    pub fn get(&self) -> T {
        self.try_get().expect("a tracked value was erased")
    }
}

impl<T> Drop for Tracked<T> {
    fn drop(&mut self) {
        ffi!(joclrs_dispose_weak(self.weak));
    }
}
