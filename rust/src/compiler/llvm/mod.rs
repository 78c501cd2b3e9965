//! The part of LLVM that the compiler uses, as Rust types.
//!
//! [`Value`], [`Type`] and [`Block`] are plain handles. The wrapper relies on its callers for what
//! LLVM itself relies on: a handle is used only while its [`Context`] lives and its target has not
//! been erased, and only with methods that fit its kind. No handle can leave its thread, and none
//! leaves `compiler`.

/// Calls LLVM's C interface.
macro_rules! ffi {
    ($call:expr) => {
        // SAFETY: handles are live and of the right kind (see the module header), and each call
        // site passes pointers to data that outlives the call.
        unsafe { $call }
    };
}

mod block;
mod builder;
mod extras;
mod front_end;
mod global;
mod instruction;
mod jit;
mod module;
mod target;
mod types;
mod value;

pub use block::Block;
pub use builder::Builder;
pub use instruction::Ordering;
pub use jit::LoadedObject;
pub use module::{Context, Module};
pub use target::{TargetMachine, host_cpu};
pub use types::Type;
pub use value::Value;

pub use llvm_sys::{
    LLVMAtomicRMWBinOp as AtomicOp, LLVMIntPredicate as IntPredicate, LLVMOpcode as Opcode,
    LLVMRealPredicate as FloatPredicate,
};

use llvm_sys::core::LLVMDisposeMessage;
use llvm_sys::error::{LLVMDisposeErrorMessage, LLVMErrorRef, LLVMGetErrorMessage};
use std::ffi::{CStr, CString, c_char};

/// Names come from LLVM or from this crate, and so hold no NUL.
fn c_string(text: &str) -> CString {
    CString::new(text).expect("a name without NUL")
}

/// Copies text that LLVM keeps.
fn borrowed_text(start: *const c_char, length: usize) -> String {
    if length == 0 {
        return String::new();
    }
    String::from_utf8_lossy(ffi!(std::slice::from_raw_parts(start.cast(), length))).into_owned()
}

/// Copies and frees text that LLVM handed over.
fn take_message(message: *mut c_char) -> String {
    if message.is_null() {
        return String::new();
    }
    let text = ffi!(CStr::from_ptr(message)).to_string_lossy().into_owned();
    ffi!(LLVMDisposeMessage(message));
    text
}

fn check(error: LLVMErrorRef) -> Result<(), String> {
    if error.is_null() {
        return Ok(());
    }
    let message = ffi!(LLVMGetErrorMessage(error));
    let text = ffi!(CStr::from_ptr(message)).to_string_lossy().into_owned();
    ffi!(LLVMDisposeErrorMessage(message));
    Err(text)
}

/// Collects one of LLVM's linked lists, so that the caller may edit it while looping.
fn list<T>(first: *mut T, next: unsafe extern "C" fn(*mut T) -> *mut T) -> impl Iterator<Item = *mut T> {
    let present = |item: *mut T| (!item.is_null()).then_some(item);
    std::iter::successors(present(first), move |&item| present(ffi!(next(item))))
}
