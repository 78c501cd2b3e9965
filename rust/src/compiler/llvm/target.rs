//! LLVM's code generator, for any target.

use super::extras::joclrs_set_options;
use super::module::take_buffer;
use super::{Error, Module, aarch64, c_string, epoch, take_message, x86};
use crate::sys::sync::Mutex;
use llvm_sys::core::LLVMSetTarget;
use llvm_sys::target::*;
use llvm_sys::target_machine::*;
use std::ffi::{CStr, CString};
use std::sync::Once;

/// These passes would derive addresses anew, or widen accesses, behind the bounds checks.
const SAFETY_OPTIONS: &[&CStr] = &[c"-disable-lsr", c"-disable-mergeicmps", c"-lower-interleaved-accesses=false"];

/// Starts the back ends, and sets LLVM's command-line options, which hold for the whole process.
///
/// A release build links only the host's back end. A debug build has both, so that file tests can name any CPU.
pub(super) fn initialize() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let mut options = [&[c"jocl-rs"], SAFETY_OPTIONS].concat();
        if cfg!(any(target_arch = "x86_64", debug_assertions)) {
            options.extend(x86::initialize());
        }
        if cfg!(any(target_arch = "aarch64", debug_assertions)) {
            options.extend(aarch64::initialize());
        }
        let raw: Vec<_> = options.iter().map(|option| option.as_ptr()).collect();
        assert!(ffi!(joclrs_set_options(raw.as_ptr(), raw.len() as i32)), "this LLVM lacks one of {options:?}");
    });
}

/// A machine builds its tables of instructions at its first use, which takes as long as a small kernel's code. So it is
/// kept for the next compilation. There are never more of one kind than have been in use at once.
///
/// Only compiler threads lock this, and they hold off forks.
static UNUSED_MACHINES: Mutex<Vec<(MachineKind, usize)>> = Mutex::new(Vec::new());

#[derive(Clone, PartialEq)]
struct MachineKind {
    triple: &'static CStr,
    cpu: CString,
    features: CString,
    optimises: bool,
}

pub struct TargetMachine {
    pub(super) raw: LLVMTargetMachineRef,
    kind: MachineKind,
}

impl TargetMachine {
    /// A code generator for `cpu`, with `features` such as `+avx2,-avx512f`.
    pub fn new(triple: &'static CStr, cpu: &str, features: &str, optimises: bool) -> Result<Self, Error> {
        initialize();
        let kind = MachineKind { triple, cpu: c_string(cpu), features: c_string(features), optimises };
        if let Some((kind, address)) = UNUSED_MACHINES.lock().extract_if(.., |(unused, _)| *unused == kind).next() {
            return Ok(TargetMachine { raw: address as LLVMTargetMachineRef, kind });
        }
        let (mut target, mut message) = (std::ptr::null_mut(), std::ptr::null_mut());
        if ffi!(LLVMGetTargetFromTriple(triple.as_ptr(), &mut target, &mut message)) != 0 {
            return Err(Error::UnknownTarget(take_message(message)));
        }
        let raw = ffi!(LLVMCreateTargetMachine(
            target,
            triple.as_ptr(),
            kind.cpu.as_ptr(),
            kind.features.as_ptr(),
            if optimises {
                LLVMCodeGenOptLevel::LLVMCodeGenLevelDefault
            } else {
                LLVMCodeGenOptLevel::LLVMCodeGenLevelNone
            },
            LLVMRelocMode::LLVMRelocPIC,
            LLVMCodeModel::LLVMCodeModelSmall,
        ));
        Ok(TargetMachine { raw, kind })
    }

    /// Gives a module this machine's triple and data layout.
    pub fn adopt(&self, module: &Module) {
        let layout = ffi!(LLVMCreateTargetDataLayout(self.raw));
        ffi!(LLVMSetTarget(module.raw(), self.kind.triple.as_ptr()));
        ffi!(LLVMSetModuleDataLayout(module.raw(), layout));
        ffi!(LLVMDisposeTargetData(layout));
    }

    /// Returns the code, and the sum of its functions' stack frames.
    pub fn object_code(&self, module: &Module) -> Result<(Vec<u8>, u64), Error> {
        // LLVM tells a frame's size only in a warning.
        module.functions().into_iter().for_each(|function| function.add_text_attribute("warn-stack-size", "0"));
        let code = self.emit(module, LLVMCodeGenFileType::LLVMObjectFile)?;
        Ok((code, module.context().take_stack_bytes()))
    }

    pub fn assembly(&self, module: &Module) -> Result<String, Error> {
        Ok(String::from_utf8_lossy(&self.emit(module, LLVMCodeGenFileType::LLVMAssemblyFile)?).into_owned())
    }

    fn emit(&self, module: &Module, kind: LLVMCodeGenFileType) -> Result<Vec<u8>, Error> {
        // The code generator runs passes of its own over the IR.
        epoch::end_for_values();
        let (mut message, mut buffer) = (std::ptr::null_mut(), std::ptr::null_mut());
        if ffi!(LLVMTargetMachineEmitToMemoryBuffer(self.raw, module.raw(), kind, &mut message, &mut buffer)) != 0 {
            return Err(Error::CodeGeneration(take_message(message)));
        }
        let (code, errors) = (take_buffer(buffer), module.context().take_errors());
        if errors.is_empty() { Ok(code) } else { Err(Error::CodeGeneration(errors)) }
    }
}

impl Drop for TargetMachine {
    fn drop(&mut self) {
        UNUSED_MACHINES.lock().push((self.kind.clone(), self.raw as usize));
    }
}
