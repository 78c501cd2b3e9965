//! Contexts and modules.

use super::extras::*;
use super::{TargetMachine, Type, Value, c_string, check, list, take_message};
use llvm_sys::analysis::{LLVMVerifierFailureAction, LLVMVerifyModule};
use llvm_sys::bit_reader::LLVMParseBitcodeInContext2;
use llvm_sys::bit_writer::LLVMWriteBitcodeToMemoryBuffer;
use llvm_sys::core::*;
use llvm_sys::debuginfo::LLVMStripModuleDebugInfo;
use llvm_sys::linker::LLVMLinkModules2;
use llvm_sys::prelude::*;
use llvm_sys::target::*;
use llvm_sys::transforms::pass_builder::*;
use std::cell::{Cell, RefCell};
use std::ffi::c_void;

/// Owns types and constants, and collects LLVM's errors, which would otherwise end the process.
pub struct Context {
    pub(super) raw: LLVMContextRef,
    reports: Box<Reports>,
    is_abandoned: Cell<bool>,
}

#[derive(Default)]
struct Reports {
    errors: RefCell<String>,
    stack_bytes: Cell<u64>,
}

extern "C" fn record_diagnostic(diagnostic: LLVMDiagnosticInfoRef, reports: *mut c_void) {
    // SAFETY: `reports` is the box of the context that reports, which frees it only after itself.
    let reports = unsafe { &*reports.cast::<Reports>() };
    reports.stack_bytes.update(|bytes| bytes + ffi!(joclrs_reported_stack_bytes(diagnostic)));
    if ffi!(LLVMGetDiagInfoSeverity(diagnostic)) == llvm_sys::LLVMDiagnosticSeverity::LLVMDSError {
        reports.errors.borrow_mut().push_str(&take_message(ffi!(LLVMGetDiagInfoDescription(diagnostic))));
    }
}

impl Context {
    pub fn new() -> Context {
        let context =
            Context { raw: ffi!(LLVMContextCreate()), reports: Box::default(), is_abandoned: Cell::new(false) };
        let reports = std::ptr::from_ref(&*context.reports).cast_mut().cast();
        ffi!(LLVMContextSetDiagnosticHandler(context.raw, Some(record_diagnostic), reports));
        context
    }

    /// Leaks the context when it is dropped, since LLVM was stopped while it changed it.
    pub fn abandon(&self) {
        self.is_abandoned.set(true);
    }

    pub(super) fn take_errors(&self) -> String {
        self.reports.errors.take()
    }

    pub(super) fn take_stack_bytes(&self) -> u64 {
        self.reports.stack_bytes.take()
    }

    pub fn parse(&self, bitcode: &[u8]) -> Result<Module<'_>, String> {
        let buffer =
            ffi!(LLVMCreateMemoryBufferWithMemoryRange(bitcode.as_ptr().cast(), bitcode.len(), c"".as_ptr(), 0));
        let mut raw = std::ptr::null_mut();
        let failed = ffi!(LLVMParseBitcodeInContext2(self.raw, buffer, &mut raw)) != 0;
        ffi!(LLVMDisposeMemoryBuffer(buffer));
        if failed { Err(self.take_errors()) } else { Ok(Module { raw, context: self }) }
    }

    pub fn void(&self) -> Type {
        Type(ffi!(LLVMVoidTypeInContext(self.raw)))
    }

    pub fn int(&self, bits: u32) -> Type {
        Type(ffi!(LLVMIntTypeInContext(self.raw, bits)))
    }

    pub fn float(&self) -> Type {
        Type(ffi!(LLVMFloatTypeInContext(self.raw)))
    }

    pub fn double(&self) -> Type {
        Type(ffi!(LLVMDoubleTypeInContext(self.raw)))
    }

    /// A pointer into address space 0.
    pub fn pointer(&self) -> Type {
        Type(ffi!(LLVMPointerTypeInContext(self.raw, 0)))
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        if !self.is_abandoned.get() {
            ffi!(LLVMContextDispose(self.raw));
        }
    }
}

pub struct Module<'c> {
    pub(super) raw: LLVMModuleRef,
    pub(super) context: &'c Context,
}

/// Copies and frees a buffer that LLVM handed over.
pub(super) fn take_buffer(buffer: LLVMMemoryBufferRef) -> Vec<u8> {
    let bytes = ffi!(std::slice::from_raw_parts(LLVMGetBufferStart(buffer).cast(), LLVMGetBufferSize(buffer))).to_vec();
    ffi!(LLVMDisposeMemoryBuffer(buffer));
    bytes
}

impl<'c> Module<'c> {
    pub fn context(&self) -> &'c Context {
        self.context
    }

    pub fn to_bitcode(&self) -> Vec<u8> {
        take_buffer(ffi!(LLVMWriteBitcodeToMemoryBuffer(self.raw)))
    }

    pub fn link(&self, other: Module<'c>) -> Result<(), String> {
        // The linker frees its source, after a failure too.
        let other = std::mem::ManuallyDrop::new(other);
        if ffi!(LLVMLinkModules2(self.raw, other.raw)) != 0 { Err(self.context.take_errors()) } else { Ok(()) }
    }

    pub fn verify(&self) -> Result<(), String> {
        let mut message = std::ptr::null_mut();
        let broken = ffi!(LLVMVerifyModule(self.raw, LLVMVerifierFailureAction::LLVMReturnStatusAction, &mut message));
        let message = take_message(message);
        if broken != 0 { Err(message) } else { Ok(()) }
    }

    /// Runs a pipeline, written as for `opt -passes`.
    pub fn run_passes(&self, pipeline: &str, machine: &TargetMachine) -> Result<(), String> {
        let pipeline = c_string(pipeline);
        let options = ffi!(LLVMCreatePassBuilderOptions());
        let result = check(ffi!(LLVMRunPasses(self.raw, pipeline.as_ptr(), machine.raw, options)));
        ffi!(LLVMDisposePassBuilderOptions(options));
        result
    }

    pub fn strip_debug_info(&self) {
        ffi!(LLVMStripModuleDebugInfo(self.raw));
    }

    pub fn functions(&self) -> Vec<Value> {
        list(ffi!(LLVMGetFirstFunction(self.raw)), LLVMGetNextFunction).map(Value).collect()
    }

    pub fn globals(&self) -> Vec<Value> {
        list(ffi!(LLVMGetFirstGlobal(self.raw)), LLVMGetNextGlobal).map(Value).collect()
    }

    pub fn function(&self, name: &str) -> Option<Value> {
        Value::present(ffi!(LLVMGetNamedFunctionWithLength(self.raw, name.as_ptr().cast(), name.len())))
    }

    pub fn add_function(&self, name: &str, signature: Type) -> Value {
        let name = c_string(name);
        Value(ffi!(LLVMAddFunction(self.raw, name.as_ptr(), signature.0)))
    }

    pub fn add_constant(&self, name: &str, content: Value) -> Value {
        let name = c_string(name);
        let global = Value(ffi!(LLVMAddGlobal(self.raw, content.ty().0, name.as_ptr())));
        global.set_initializer(content);
        ffi!(LLVMSetGlobalConstant(global.0, 1));
        global
    }

    fn layout(&self) -> LLVMTargetDataRef {
        ffi!(LLVMGetModuleDataLayout(self.raw))
    }

    /// The distance between array elements of this type.
    pub fn size_of(&self, ty: Type) -> u64 {
        ffi!(LLVMABISizeOfType(self.layout(), ty.0))
    }

    /// The bytes that a load or store of this type touches.
    pub fn stored_size_of(&self, ty: Type) -> u64 {
        ffi!(LLVMStoreSizeOfType(self.layout(), ty.0))
    }

    /// Where a member of a struct, array or vector starts.
    pub fn offset_of(&self, ty: Type, index: u64) -> u64 {
        if ty.is_struct() {
            ffi!(LLVMOffsetOfElement(self.layout(), ty.0, index as u32))
        } else {
            index * self.size_of(ty.element())
        }
    }

    /// What remains of a pointer without its constant offsets, and their sum.
    pub fn strip_constant_offset(&self, pointer: Value) -> (Value, i64) {
        let mut offset = 0;
        let base = Value(ffi!(joclrs_strip_constant_offset(self.raw, pointer.0, &mut offset)));
        (base, offset)
    }

    pub fn known_trailing_zeros(&self, integer: Value) -> u32 {
        ffi!(joclrs_known_trailing_zeros(self.raw, integer.0))
    }
}

impl std::fmt::Display for Module<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(&take_message(ffi!(LLVMPrintModuleToString(self.raw))))
    }
}

impl Drop for Module<'_> {
    fn drop(&mut self) {
        ffi!(LLVMDisposeModule(self.raw));
    }
}
