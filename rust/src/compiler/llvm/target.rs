//! The x86-64 code generator.

use super::extras::{joclrs_cpu_features, joclrs_set_options};
use super::module::take_buffer;
use super::{Module, c_string, take_message};
use llvm_sys::core::LLVMSetTarget;
use llvm_sys::target::*;
use llvm_sys::target_machine::*;
use std::ffi::CStr;
use std::sync::Once;

const TRIPLE: &CStr = c"x86_64-unknown-linux-gnu";

pub(super) fn initialize() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        ffi!(LLVMInitializeX86TargetInfo());
        ffi!(LLVMInitializeX86Target());
        ffi!(LLVMInitializeX86TargetMC());
        ffi!(LLVMInitializeX86AsmPrinter());
        let options = [
            c"jocl-rs",
            // A short loop that straddles two cache lines takes up to a quarter longer.
            c"-x86-experimental-pref-innermost-loop-alignment=6",
            // It takes a twentieth of the time, and the CPU reorders instructions anyway.
            c"-disable-post-ra",
            // These passes would derive addresses anew, or widen accesses, behind the bounds checks.
            c"-disable-lsr",
            c"-disable-mergeicmps",
            c"-lower-interleaved-accesses=false",
        ]
        .map(CStr::as_ptr);
        assert!(ffi!(joclrs_set_options(options.as_ptr(), options.len() as i32)), "this LLVM lacks one of {options:?}");
    });
}

/// The host's CPU name, and its features as `+avx2,-avx512f`.
pub fn host_cpu() -> (String, String) {
    (take_message(ffi!(LLVMGetHostCPUName())), take_message(ffi!(LLVMGetHostCPUFeatures())))
}

pub struct TargetMachine {
    pub(super) raw: LLVMTargetMachineRef,
}

impl TargetMachine {
    /// The features of the CPU `name`, without signs; `None` if it is no x86-64 CPU.
    pub fn features_of(name: &str) -> Option<Vec<String>> {
        let name = std::ffi::CString::new(name).ok()?;
        let features = ffi!(joclrs_cpu_features(name.as_ptr()));
        (!features.is_null()).then(|| take_message(features).split(',').map(str::to_owned).collect())
    }

    pub fn new(cpu: &str, features: &str, optimises: bool) -> Result<TargetMachine, String> {
        initialize();
        let (mut target, mut message) = (std::ptr::null_mut(), std::ptr::null_mut());
        if ffi!(LLVMGetTargetFromTriple(TRIPLE.as_ptr(), &mut target, &mut message)) != 0 {
            return Err(take_message(message));
        }
        let (cpu, features) = (c_string(cpu), c_string(features));
        let raw = ffi!(LLVMCreateTargetMachine(
            target,
            TRIPLE.as_ptr(),
            cpu.as_ptr(),
            features.as_ptr(),
            if optimises {
                LLVMCodeGenOptLevel::LLVMCodeGenLevelDefault
            } else {
                LLVMCodeGenOptLevel::LLVMCodeGenLevelNone
            },
            LLVMRelocMode::LLVMRelocPIC,
            LLVMCodeModel::LLVMCodeModelSmall,
        ));
        Ok(TargetMachine { raw })
    }

    /// Gives a module this machine's triple and data layout.
    pub fn adopt(&self, module: &Module) {
        let layout = ffi!(LLVMCreateTargetDataLayout(self.raw));
        ffi!(LLVMSetTarget(module.raw, TRIPLE.as_ptr()));
        ffi!(LLVMSetModuleDataLayout(module.raw, layout));
        ffi!(LLVMDisposeTargetData(layout));
    }

    /// Returns the code, and the sum of its functions' stack frames.
    pub fn object_code(&self, module: &Module) -> Result<(Vec<u8>, u64), String> {
        // LLVM tells a frame's size only in a warning.
        module.functions().into_iter().for_each(|function| function.add_text_attribute("warn-stack-size", "0"));
        let code = self.emit(module, LLVMCodeGenFileType::LLVMObjectFile)?;
        Ok((code, module.context().take_stack_bytes()))
    }

    pub fn assembly(&self, module: &Module) -> Result<String, String> {
        Ok(String::from_utf8_lossy(&self.emit(module, LLVMCodeGenFileType::LLVMAssemblyFile)?).into_owned())
    }

    fn emit(&self, module: &Module, kind: LLVMCodeGenFileType) -> Result<Vec<u8>, String> {
        let (mut message, mut buffer) = (std::ptr::null_mut(), std::ptr::null_mut());
        if ffi!(LLVMTargetMachineEmitToMemoryBuffer(self.raw, module.raw, kind, &mut message, &mut buffer)) != 0 {
            return Err(take_message(message));
        }
        let (code, errors) = (take_buffer(buffer), module.context().take_errors());
        if errors.is_empty() { Ok(code) } else { Err(errors) }
    }
}

impl Drop for TargetMachine {
    fn drop(&mut self) {
        ffi!(LLVMDisposeTargetMachine(self.raw));
    }
}
