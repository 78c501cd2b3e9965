//! Contexts and modules.

use super::extras::*;
use super::{Error, TargetMachine, Type, Value, c_string, check, epoch, list, take_message};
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
///
/// While it lives, the older contexts of its thread can't be used.
pub struct Context {
    raw: LLVMContextRef,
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
        epoch::enter_context(context.raw);
        context
    }

    pub(super) fn assert_newest(&self) {
        assert!(!self.is_abandoned.get(), "an abandoned LLVM context was used");
        epoch::assert_newest_context(self.raw);
    }

    pub(super) fn raw(&self) -> LLVMContextRef {
        self.assert_newest();
        self.raw
    }

    /// For a context that LLVM was stopped in the middle of changing. It can't be used again, and leaks when it is
    /// dropped. All values and types become stale.
    pub fn abandon(&self) {
        epoch::end_for_all();
        self.is_abandoned.set(true);
    }

    pub(super) fn take_errors(&self) -> String {
        self.reports.errors.take()
    }

    pub(super) fn take_stack_bytes(&self) -> u64 {
        self.reports.stack_bytes.take()
    }

    pub fn empty_module(&self) -> Module<'_> {
        Module::owning(ffi!(LLVMModuleCreateWithNameInContext(c"".as_ptr(), self.raw())), self)
    }

    pub fn parse(&self, bitcode: &[u8]) -> Result<Module<'_>, Error> {
        let buffer =
            ffi!(LLVMCreateMemoryBufferWithMemoryRange(bitcode.as_ptr().cast(), bitcode.len(), c"".as_ptr(), 0));
        let mut raw = std::ptr::null_mut();
        let failed = ffi!(LLVMParseBitcodeInContext2(self.raw(), buffer, &mut raw)) != 0;
        ffi!(LLVMDisposeMemoryBuffer(buffer));
        if failed { Err(Error::UnreadableBitcode(self.take_errors())) } else { Ok(Module { raw, context: self }) }
    }

    /// The module with only the function `root` and those that it calls. The others' bodies are never read.
    pub fn parse_reachable(&self, bitcode: &[u8], root: &str) -> Result<Module<'_>, Error> {
        let (root, mut raw) = (c_string(root), std::ptr::null_mut());
        let error = ffi!(joclrs_parse_reachable(self.raw(), bitcode.as_ptr(), bitcode.len(), root.as_ptr(), &mut raw));
        check(error, Error::UnreadableBitcode).map(|()| Module { raw, context: self })
    }

    pub fn void(&self) -> Type {
        Type::new(ffi!(LLVMVoidTypeInContext(self.raw())))
    }

    pub fn int(&self, bits: u32) -> Type {
        Type::integer(self.raw(), bits)
    }

    pub fn half(&self) -> Type {
        Type::new(ffi!(LLVMHalfTypeInContext(self.raw())))
    }

    pub fn bfloat(&self) -> Type {
        Type::new(ffi!(LLVMBFloatTypeInContext(self.raw())))
    }

    pub fn float(&self) -> Type {
        Type::new(ffi!(LLVMFloatTypeInContext(self.raw())))
    }

    pub fn double(&self) -> Type {
        Type::new(ffi!(LLVMDoubleTypeInContext(self.raw())))
    }

    /// A pointer into address space 0.
    pub fn pointer(&self) -> Type {
        Type::new(ffi!(LLVMPointerTypeInContext(self.raw(), 0)))
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        epoch::leave_context(self.raw, self.is_abandoned.get());
        if !self.is_abandoned.get() {
            ffi!(LLVMContextDispose(self.raw));
        }
    }
}

pub struct Module<'c> {
    raw: LLVMModuleRef,
    context: &'c Context,
}

/// Copies and frees a buffer that LLVM handed over.
pub(super) fn take_buffer(buffer: LLVMMemoryBufferRef) -> Vec<u8> {
    let bytes = ffi!(std::slice::from_raw_parts(LLVMGetBufferStart(buffer).cast(), LLVMGetBufferSize(buffer))).to_vec();
    ffi!(LLVMDisposeMemoryBuffer(buffer));
    bytes
}

impl<'c> Module<'c> {
    /// Takes over a module of `context` that nothing else owns.
    pub(super) fn owning(raw: LLVMModuleRef, context: &'c Context) -> Module<'c> {
        Module { raw, context }
    }

    pub(super) fn raw(&self) -> LLVMModuleRef {
        self.context.assert_newest();
        self.raw
    }

    pub fn context(&self) -> &'c Context {
        self.context
    }

    pub fn to_bitcode(&self) -> Vec<u8> {
        take_buffer(ffi!(LLVMWriteBitcodeToMemoryBuffer(self.raw())))
    }

    /// All values become stale.
    pub fn link(&self, other: Module<'c>) -> Result<(), Error> {
        let (destination, source) = (self.raw(), other.raw());
        // The linker frees its source, after a failure too.
        std::mem::forget(other);
        epoch::end_for_values();
        let failed = ffi!(LLVMLinkModules2(destination, source)) != 0;
        if failed { Err(Error::Link(self.context.take_errors())) } else { Ok(()) }
    }

    pub fn verify(&self) -> Result<(), Error> {
        let mut message = std::ptr::null_mut();
        let broken =
            ffi!(LLVMVerifyModule(self.raw(), LLVMVerifierFailureAction::LLVMReturnStatusAction, &mut message));
        let message = take_message(message);
        if broken != 0 { Err(Error::InvalidModule(message)) } else { Ok(()) }
    }

    /// Runs a pipeline, written as for `opt -passes`. All values become stale.
    pub fn run_passes(&self, pipeline: &str, machine: &TargetMachine) -> Result<(), Error> {
        let pipeline = c_string(pipeline);
        let options = ffi!(LLVMCreatePassBuilderOptions());
        epoch::end_for_values();
        let result = check(ffi!(LLVMRunPasses(self.raw(), pipeline.as_ptr(), machine.raw, options)), Error::Passes);
        ffi!(LLVMDisposePassBuilderOptions(options));
        result
    }

    /// All values become stale.
    pub fn strip_debug_info(&self) {
        epoch::end_for_values();
        ffi!(LLVMStripModuleDebugInfo(self.raw()));
    }

    pub fn functions(&self) -> Vec<Value> {
        list(ffi!(LLVMGetFirstFunction(self.raw())), LLVMGetNextFunction).map(Value::new).collect()
    }

    pub fn globals(&self) -> Vec<Value> {
        list(ffi!(LLVMGetFirstGlobal(self.raw())), LLVMGetNextGlobal).map(Value::new).collect()
    }

    pub fn function(&self, name: &str) -> Option<Value> {
        Value::present(ffi!(LLVMGetNamedFunctionWithLength(self.raw(), name.as_ptr().cast(), name.len())))
    }

    pub fn add_function(&self, name: &str, signature: Type) -> Value {
        let name = c_string(name);
        Value::new(ffi!(LLVMAddFunction(self.raw(), name.as_ptr(), signature.raw_if(signature.is_function()))))
    }

    pub fn add_constant(&self, name: &str, content: Value) -> Value {
        let name = c_string(name);
        let global = Value::new(ffi!(LLVMAddGlobal(self.raw(), content.ty().raw(), name.as_ptr())));
        global.set_initializer(content);
        ffi!(LLVMSetGlobalConstant(global.raw(), 1));
        global
    }

    /// A variable with no initial content.
    pub fn add_variable(&self, name: &str, ty: Type, address_space: u32) -> Value {
        let name = c_string(name);
        let global = Value::new(ffi!(LLVMAddGlobalInAddressSpace(self.raw(), ty.raw(), name.as_ptr(), address_space)));
        global.set_initializer(ty.poison());
        global
    }

    /// Of a function that is used in no other way, if the module has it.
    pub fn calls_of(&self, name: &str) -> Vec<Value> {
        self.function(name).map(Value::users).unwrap_or_default()
    }

    pub fn global(&self, name: &str) -> Option<Value> {
        Value::present(ffi!(LLVMGetNamedGlobal(self.raw(), c_string(name).as_ptr())))
    }

    fn layout(&self) -> LLVMTargetDataRef {
        ffi!(LLVMGetModuleDataLayout(self.raw()))
    }

    /// The distance between array elements of this type.
    pub fn size_of(&self, ty: Type) -> u64 {
        ffi!(LLVMABISizeOfType(self.layout(), ty.raw_sized()))
    }

    /// The bytes that a load or store of this type touches.
    pub fn stored_size_of(&self, ty: Type) -> u64 {
        ffi!(LLVMStoreSizeOfType(self.layout(), ty.raw_sized()))
    }

    /// Where a member of a struct, array or vector starts.
    pub fn offset_of(&self, ty: Type, index: u64) -> u64 {
        if ty.is_struct() {
            ffi!(LLVMOffsetOfElement(self.layout(), ty.raw_sized(), ty.member_index(index)))
        } else {
            index * self.size_of(ty.element())
        }
    }

    /// What remains of a pointer without its constant offsets, and their sum.
    pub fn strip_constant_offset(&self, pointer: Value) -> (Value, i64) {
        let mut offset = 0;
        let base = Value::new(ffi!(joclrs_strip_constant_offset(self.raw(), pointer.raw(), &mut offset)));
        (base, offset)
    }

    pub fn known_trailing_zeros(&self, integer: Value) -> u32 {
        assert!(integer.ty().element().is_int(), "{integer:?} is no integer");
        ffi!(joclrs_known_trailing_zeros(self.raw(), integer.raw()))
    }
}

impl std::fmt::Display for Module<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(&take_message(ffi!(LLVMPrintModuleToString(self.raw()))))
    }
}

impl Drop for Module<'_> {
    fn drop(&mut self) {
        epoch::end_for_values();
        ffi!(LLVMDisposeModule(self.raw));
    }
}
