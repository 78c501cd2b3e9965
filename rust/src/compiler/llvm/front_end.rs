//! What only the front end asks of LLVM: Clang's metadata, source positions, and modules from elsewhere.

use super::{Context, Error, Module, Type, Value, borrowed_text, epoch};
use llvm_sys::LLVMCallConv::LLVMPTXKernelCallConv;
use llvm_sys::bit_reader::LLVMGetBitcodeModuleInContext2;
use llvm_sys::core::*;
use llvm_sys::prelude::*;

impl Context {
    /// Takes over the module that `make` returns, if it returns one.
    ///
    /// # Safety
    /// `make` must return null, or a module of the context that it is given and that nothing else owns.
    pub unsafe fn adopt(&self, make: impl FnOnce(LLVMContextRef) -> LLVMModuleRef) -> Option<Module<'_>> {
        let raw = make(self.raw());
        (!raw.is_null()).then(|| Module::owning(raw, self))
    }

    /// A module that is only fit to be linked into another, which reads no more of it than it needs.
    pub fn parse_lazily(&self, bitcode: &[u8]) -> Result<Module<'_>, Error> {
        let (start, length) = (bitcode.as_ptr().cast(), bitcode.len());
        // The module takes over the buffer.
        let buffer = ffi!(LLVMCreateMemoryBufferWithMemoryRangeCopy(start, length, c"".as_ptr()));
        let mut raw = std::ptr::null_mut();
        let failed = ffi!(LLVMGetBitcodeModuleInContext2(self.raw(), buffer, &mut raw)) != 0;
        if failed { Err(Error::UnreadableBitcode(self.take_errors())) } else { Ok(Module::owning(raw, self)) }
    }
}

impl<'c> Module<'c> {
    /// A new module for the same target.
    pub fn empty_sibling(&self) -> Module<'c> {
        let sibling = self.context().empty_module();
        ffi!(LLVMSetTarget(sibling.raw(), LLVMGetTarget(self.raw())));
        ffi!(LLVMSetDataLayout(sibling.raw(), LLVMGetDataLayoutStr(self.raw())));
        sibling
    }

    pub fn has_aliases(&self) -> bool {
        ffi!(!LLVMGetFirstGlobalAlias(self.raw()).is_null() || !LLVMGetFirstGlobalIFunc(self.raw()).is_null())
    }
}

impl Value {
    /// The file and line of an instruction or function.
    pub fn source_position(self) -> Option<(String, u32)> {
        if (self.opcode().is_none() && !self.is_function()) || self.line() == 0 {
            return None;
        }
        let mut length = 0;
        let file = ffi!(LLVMGetDebugLocFilename(self.raw(), &mut length));
        Some((borrowed_text(file, length as usize), self.line()))
    }

    pub fn is_kernel(self) -> bool {
        ffi!(LLVMGetFunctionCallConv(self.raw_as(&[LLVMIsAFunction]))) == LLVMPTXKernelCallConv as u32
    }

    /// What a function returns.
    pub fn result_type(self) -> Type {
        self.value_type().result()
    }

    /// Whether a function has a use, other than as a callee, that an instruction or a variable can reach.
    pub fn has_address_taken(self) -> bool {
        self.users().into_iter().any(|user| match user.callee() {
            Some(_) => user.operands().contains(&self),
            None => user.is_reachable_use(),
        })
    }

    fn is_reachable_use(self) -> bool {
        !self.is_constant() || self.is_global_variable() || self.users().into_iter().any(Value::is_reachable_use)
    }

    /// Whether a direct call passes and expects the types that its callee has.
    pub fn matches_callee(self) -> bool {
        self.callee().is_some_and(|callee| callee.value_type().raw() == ffi!(LLVMGetCalledFunctionType(self.raw())))
    }

    /// Erases a global variable that has no uses. All values become stale.
    pub fn erase_global(self) {
        assert!(self.users().is_empty(), "a Value that is still used was erased: {self:?}");
        ffi!(LLVMDeleteGlobal(self.raw_as(&[LLVMIsAGlobalVariable])));
        epoch::end_for_values();
    }

    /// The operands of the node that a function has under `key`: constants, or texts for [`Value::metadata_text`].
    pub fn metadata(self, key: &str) -> Vec<Value> {
        let context = ffi!(LLVMGetTypeContext(self.ty().raw()));
        let kind = ffi!(LLVMGetMDKindIDInContext(context, key.as_ptr().cast(), key.len() as u32));
        let mut count = 0;
        let entries = ffi!(LLVMGlobalCopyAllMetadata(self.raw_as(&[LLVMIsAFunction]), &mut count));
        let index = (0..count as u32).find(|&index| ffi!(LLVMValueMetadataEntriesGetKind(entries, index)) == kind);
        let node =
            index.map(|index| ffi!(LLVMMetadataAsValue(context, LLVMValueMetadataEntriesGetMetadata(entries, index))));
        ffi!(LLVMDisposeValueMetadataEntries(entries));
        let Some(node) = node else { return Vec::new() };
        let mut operands = vec![std::ptr::null_mut(); ffi!(LLVMGetMDNodeNumOperands(node)) as usize];
        ffi!(LLVMGetMDNodeOperands(node, operands.as_mut_ptr()));
        operands.into_iter().map(Value::new).collect()
    }

    pub fn metadata_text(self) -> String {
        let mut length = 0;
        let start = ffi!(LLVMGetMDString(self.raw(), &mut length));
        borrowed_text(start, length as usize)
    }
}
