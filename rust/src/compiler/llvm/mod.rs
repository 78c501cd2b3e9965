//! The part of LLVM that the compiler uses, as Rust types.
//!
//! [`Value`], [`Type`] and [`Block`] are `Copy` handles, which are checked at each use. No handle can leave its thread.
//! A misuse panics, which fails one compilation:
//! - A value or block is *stale* once anything has run that may free it: passes, linking, promoting variables,
//!   generating code, or dropping a module. A type is stale once a context is made or dropped. To find something again
//!   afterwards, look it up by name or keep a [`Tracked`].
//! - An *erased* instruction or block can't be used, nor built at. Only what has no uses can be erased, so none can be
//!   reached through the IR either.
//! - A method for one kind of value or type checks the kind, and an index is checked against its range.
//! - An instruction or a constant is refused operands of the wrong types, wherever LLVM would act on them at once.
//!
//! What only a whole function shows, such as a use that its definition doesn't dominate, is left to [`Module::verify`].
//! LLVM's passes and its code generator trust their input, so a stage must give them only what would pass that.

/// Calls LLVM's C interface.
macro_rules! ffi {
    ($call:expr) => {
        // SAFETY: a handle gives out its pointer only after the checks of the module header, and each call site
        // passes pointers to data that outlives the call.
        unsafe { $call }
    };
}

pub mod aarch64;
pub mod address_space;
mod block;
mod builder;
mod epoch;
mod error;
mod extras;
mod front_end;
mod global;
mod host;
mod instruction;
mod intrinsic;
mod jit;
mod module;
mod operands;
mod scalar_evolution;
mod target;
#[cfg(test)]
mod tests;
mod tracked;
mod types;
mod value;
pub mod x86;

pub use block::Block;
pub use builder::Builder;
pub use error::Error;
pub use host::host_cpu;
pub use instruction::Ordering;
pub use intrinsic::Intrinsic;
pub use jit::LoadedObject;
pub use module::{Context, Module};
pub use scalar_evolution::InductionVariable;
pub use target::TargetMachine;
pub use tracked::Tracked;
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

/// Takes over an error of LLVM's, as the given kind of ours.
fn check(error: LLVMErrorRef, kind: fn(String) -> Error) -> Result<(), Error> {
    if error.is_null() {
        return Ok(());
    }
    let message = ffi!(LLVMGetErrorMessage(error));
    let text = ffi!(CStr::from_ptr(message)).to_string_lossy().into_owned();
    ffi!(LLVMDisposeErrorMessage(message));
    Err(kind(text))
}

/// Collects one of LLVM's linked lists, so that the caller may edit it while looping.
fn list<T>(first: *mut T, next: unsafe extern "C" fn(*mut T) -> *mut T) -> impl Iterator<Item = *mut T> {
    let present = |item: *mut T| (!item.is_null()).then_some(item);
    std::iter::successors(present(first), move |&item| present(ffi!(next(item))))
}
