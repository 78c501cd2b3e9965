//! Declarations of `extras.cpp` and `ssa.cpp`.

use llvm_sys::error::LLVMErrorRef;
use llvm_sys::orc2::LLVMOrcJITDylibRef;
use llvm_sys::orc2::lljit::LLVMOrcLLJITRef;
use llvm_sys::prelude::*;
use std::ffi::{c_char, c_void};

unsafe extern "C" {
    pub fn joclrs_unlink(value: LLVMValueRef);
    pub fn joclrs_is_unlinked(value: LLVMValueRef) -> bool;
    pub fn joclrs_delete_unlinked(value: LLVMValueRef);
    pub fn joclrs_create_weak(value: LLVMValueRef) -> *mut c_void;
    pub fn joclrs_weak_target(weak: *mut c_void) -> LLVMValueRef;
    pub fn joclrs_dispose_weak(weak: *mut c_void);
    pub fn joclrs_operand_count(value: LLVMValueRef) -> u32;
    pub fn joclrs_direct_callee(value: LLVMValueRef) -> LLVMValueRef;
    pub fn joclrs_set_tag(function: LLVMValueRef, tag: u32);
    pub fn joclrs_callee_tag(value: LLVMValueRef) -> i64;
    pub fn joclrs_split_block(first: LLVMValueRef) -> LLVMBasicBlockRef;
    pub fn joclrs_drop_assumptions(value: LLVMValueRef);
    pub fn joclrs_by_value_type(parameter: LLVMValueRef) -> LLVMTypeRef;
    pub fn joclrs_expand_constant_users(global: LLVMValueRef);
    pub fn joclrs_build_constant_expression(builder: LLVMBuilderRef, expression: LLVMValueRef) -> LLVMValueRef;
    pub fn joclrs_build_gep_offset(builder: LLVMBuilderRef, gep: LLVMValueRef) -> LLVMValueRef;
    pub fn joclrs_strip_constant_offset(module: LLVMModuleRef, pointer: LLVMValueRef, offset: *mut i64)
    -> LLVMValueRef;
    pub fn joclrs_known_trailing_zeros(module: LLVMModuleRef, value: LLVMValueRef) -> u32;
    pub fn joclrs_build_intrinsic(
        builder: LLVMBuilderRef,
        id: u32,
        result: LLVMTypeRef,
        arguments: *mut LLVMValueRef,
        count: u32,
    ) -> LLVMValueRef;
    pub fn joclrs_intrinsic_base_name(id: u32, length: *mut usize) -> *const c_char;
    pub fn joclrs_build_opaque(builder: LLVMBuilderRef, integer: LLVMValueRef) -> LLVMValueRef;
    pub fn joclrs_build_atomic_result(builder: LLVMBuilderRef, update: LLVMValueRef, old: LLVMValueRef)
    -> LLVMValueRef;
    pub fn joclrs_constant_word(number: LLVMValueRef, index: u32) -> u64;
    pub fn joclrs_is_normal_float(constant: LLVMValueRef) -> bool;
    pub fn joclrs_set_options(arguments: *const *const c_char, count: i32) -> bool;
    pub fn joclrs_set_branch_weights(branch: LLVMValueRef, taken: u32, not_taken: u32);
    pub fn joclrs_is_rarely_taken(branch: LLVMValueRef, successor: u32) -> bool;
    pub fn joclrs_set_memory_effects(function: LLVMValueRef, reads: bool, writes: bool, hidden: bool);
    pub fn joclrs_request_unrolling(branch: LLVMValueRef, count: u32);
    pub fn joclrs_promote_variables(entry: LLVMBasicBlockRef);
    pub fn joclrs_reported_stack_bytes(diagnostic: LLVMDiagnosticInfoRef) -> u64;
    pub fn joclrs_set_result_range(call: LLVMValueRef, end: u64);
    pub fn joclrs_parse_reachable(
        context: LLVMContextRef,
        bitcode: *const u8,
        size: usize,
        root: *const c_char,
        result: *mut LLVMModuleRef,
    ) -> LLVMErrorRef;
    pub fn joclrs_create_jit(result: *mut LLVMOrcLLJITRef) -> LLVMErrorRef;
    pub fn joclrs_lookup(
        jit: LLVMOrcLLJITRef,
        library: LLVMOrcJITDylibRef,
        name: *const c_char,
        address: *mut u64,
    ) -> LLVMErrorRef;
    pub fn joclrs_remove_library(jit: LLVMOrcLLJITRef, library: LLVMOrcJITDylibRef) -> LLVMErrorRef;
}
