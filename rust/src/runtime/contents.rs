//! Which bytes of a memory object's storage have been set.
//!
//! Only sanitized commands are followed to the byte. Any other command that may write counts as setting all of them. A
//! byte that is set stays so.

#![forbid(unsafe_code)]

use crate::jit::{ByteSet, ResourceError};
use crate::sys::sync::Mutex;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

pub struct Contents {
    size: usize,
    is_whole: AtomicBool,
    /// Made by the first sanitized command, unless all bytes are set by then.
    set: Mutex<Option<Arc<ByteSet>>>,
}

impl Contents {
    pub fn new(size: usize, is_whole: bool) -> Contents {
        Contents { size, is_whole: is_whole.into(), set: Mutex::default() }
    }

    #[inline]
    pub fn is_whole(&self) -> bool {
        self.is_whole.load(Relaxed)
    }

    #[inline]
    pub fn set_all(&self) {
        if !self.is_whole() {
            self.is_whole.store(true, Relaxed);
            *self.set.lock() = None;
        }
    }

    /// The bytes that are set, for the caller to add to. `None` if all of `bytes` are.
    pub fn unless_set(&self, bytes: Range<usize>) -> Result<Option<Arc<ByteSet>>, ResourceError> {
        if self.is_whole() {
            return Ok(None);
        }
        let set = match &mut *self.set.lock() {
            Some(set) => set.clone(),
            none => none.insert(Arc::new(ByteSet::new(self.size)?)).clone(),
        };
        if !set.contains_all(bytes.clone()) {
            return Ok(Some(set));
        }
        if bytes.len() == self.size {
            self.set_all();
        }
        Ok(None)
    }
}
