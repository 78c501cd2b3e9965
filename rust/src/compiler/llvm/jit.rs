//! Loads object code with ORC.
//!
//! One JIT serves the process. Each object has a library of its own, which sees only the symbols
//! that it is given, and whose memory is freed with it.

use super::extras::{joclrs_create_jit, joclrs_remove_library};
use super::{Error, c_string, target};
use llvm_sys::core::LLVMCreateMemoryBufferWithMemoryRangeCopy;
use llvm_sys::error::LLVMErrorRef;
use llvm_sys::orc2::lljit::*;
use llvm_sys::orc2::*;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

pub struct LoadedObject {
    jit: LLVMOrcLLJITRef,
    library: LLVMOrcJITDylibRef,
}

// SAFETY: ORC locks its own state.
unsafe impl Send for LoadedObject {}
// SAFETY: as for `Send`.
unsafe impl Sync for LoadedObject {}

fn check(error: LLVMErrorRef) -> Result<(), Error> {
    super::check(error, Error::Jit)
}

fn shared_jit() -> Result<LLVMOrcLLJITRef, Error> {
    static JIT: OnceLock<Result<usize, Error>> = OnceLock::new();
    let address = JIT.get_or_init(|| {
        target::initialize();
        let mut jit = std::ptr::null_mut();
        check(ffi!(joclrs_create_jit(&mut jit))).map(|()| jit as usize)
    });
    address.clone().map(|address| address as LLVMOrcLLJITRef)
}

impl LoadedObject {
    /// `imports` are the names and addresses of the functions that `object` may call.
    pub fn load(object: &[u8], imports: &[(&str, usize)]) -> Result<LoadedObject, Error> {
        static LIBRARIES: AtomicU64 = AtomicU64::new(0);
        let jit = shared_jit()?;
        let name = c_string(&LIBRARIES.fetch_add(1, Ordering::Relaxed).to_string());
        let library =
            ffi!(LLVMOrcExecutionSessionCreateBareJITDylib(LLVMOrcLLJITGetExecutionSession(jit), name.as_ptr()));
        let loaded = LoadedObject { jit, library };

        let flags = LLVMJITSymbolGenericFlags::LLVMJITSymbolGenericFlagsCallable as u8;
        let mut symbols: Vec<LLVMOrcCSymbolMapPair> = imports
            .iter()
            .map(|&(name, address)| LLVMOrcCSymbolMapPair {
                Name: ffi!(LLVMOrcLLJITMangleAndIntern(jit, c_string(name).as_ptr())),
                Sym: LLVMJITEvaluatedSymbol {
                    Address: address as u64,
                    Flags: LLVMJITSymbolFlags { GenericFlags: flags, TargetFlags: 0 },
                },
            })
            .collect();
        check(ffi!(LLVMOrcJITDylibDefine(library, LLVMOrcAbsoluteSymbols(symbols.as_mut_ptr(), symbols.len()))))?;

        let buffer =
            ffi!(LLVMCreateMemoryBufferWithMemoryRangeCopy(object.as_ptr().cast(), object.len(), name.as_ptr()));
        check(ffi!(LLVMOrcLLJITAddObjectFile(jit, library, buffer)))?;
        Ok(loaded)
    }

    /// The address of a symbol that the object defines. The first call links it.
    pub fn address_of(&self, symbol: &str) -> Result<usize, Error> {
        let (symbol, mut address) = (c_string(symbol), 0);
        check(ffi!(super::extras::joclrs_lookup(self.jit, self.library, symbol.as_ptr(), &mut address)))?;
        Ok(address as usize)
    }
}

impl Drop for LoadedObject {
    fn drop(&mut self) {
        // Any thread gets here, and takes the JIT's lock.
        let _hold = crate::sys::fork::hold_off();
        if let Err(error) = check(ffi!(joclrs_remove_library(self.jit, self.library))) {
            log::warn!("a kernel's code could not be freed: {error}");
        }
    }
}
