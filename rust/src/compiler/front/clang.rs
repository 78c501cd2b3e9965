//! The Rust side of the Clang shim. The layouts here are those of `bridge.h`.

use super::limits;
use crate::compiler::llvm::{Context, Module};
use crate::compiler::thread::COMPILER_STACK_BYTES;
use llvm_sys::prelude::{LLVMContextRef, LLVMModuleRef};
use std::collections::HashMap;
use std::ffi::{CString, c_char, c_void};

/// A complaint of Clang's that a more lenient second attempt may remove.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
#[expect(dead_code, reason = "the shim makes the values")]
pub enum ObstacleKind {
    UnmatchedCall,
    IncompatiblePointer,
    ScalarOutranksVector,
    /// The program has an error, and a function that is named like a built-in.
    HiddenBuiltin,
    /// A pointer or a program-scope variable lacks the address space that OpenCL C 1.x asks for.
    MissingAddressSpace,
    /// `half` is used without the pragma of its extension.
    MissingHalf,
    // These have a repair.
    NeedlessAddressSpace,
    ZeroForImage,
    /// A `local` or `constant` variable is declared elsewhere than at the top of a kernel. The attempt has let that
    /// pass.
    NestedVariable,
}

/// A change of one token, which only the shim can read.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[repr(C)]
pub struct Repair {
    token: u64,
    image_type: u32,
}

pub struct Allowances<'a> {
    /// A function that is named like a built-in hides only the overload with its own parameters.
    pub keeps_builtins: bool,
    /// If not, `pipe` and `generic` are names like any other.
    pub is_opencl_2_or_later: bool,
    pub repairs: &'a [Repair],
}

pub struct Obstacle {
    pub kind: ObstacleKind,
    /// The function that is unmatched or hidden.
    pub function: String,
    /// Such as `<source>:3:14`.
    pub place: String,
    pub repair: Repair,
}

pub struct Attempt<'c> {
    /// `None` if the log holds an error.
    pub module: Option<Module<'c>>,
    pub log: String,
    pub obstacles: Vec<Obstacle>,
    pub has_run_out_of_memory: bool,
}

/// Compiles with `clang -cc1`'s `arguments`. Every file, the main one too, comes from `read`.
///
/// Must run on a compiler thread. `context` must hold no other module, and once memory has run out it is only fit to be
/// dropped.
pub fn run<'c>(
    context: &'c Context,
    arguments: &[CString],
    allowances: Allowances,
    read: &mut ReadFile,
) -> Attempt<'c> {
    let mut host = Host { read, files: HashMap::new(), log: String::new(), obstacles: Vec::new() };
    let arguments: Vec<_> = arguments.iter().map(|argument| argument.as_ptr()).collect();
    let request = Request {
        arguments: arguments.as_ptr(),
        argument_count: arguments.len(),
        limits: Limits {
            source_bytes: limits::SOURCE_BYTES,
            tokens: limits::TOKENS,
            tokens_in_one_expansion: limits::TOKENS_IN_ONE_EXPANSION,
            bracket_depth: limits::BRACKET_DEPTH,
            expression_depth: limits::EXPRESSION_DEPTH,
            initialised_bytes: limits::CONSTANT_BYTES,
            stack_bytes: COMPILER_STACK_BYTES as u64 / 8,
            heap_bytes: limits::CLANG_HEAP_BYTES,
            log_bytes: limits::LOG_BYTES,
        },
        keeps_builtins: allowances.keeps_builtins,
        is_opencl_2_or_later: allowances.is_opencl_2_or_later,
        repairs: allowances.repairs.as_ptr(),
        repair_count: allowances.repairs.len(),
        host: (&raw mut host).cast(),
        read_file,
        write_log,
        note_obstacle,
    };
    let mut ran_out_of_memory = false;
    // SAFETY: what the request points to outlives the call, which returns null or a new module of the given context.
    let module = unsafe { context.adopt(|raw| joclrs_run_clang(&request, raw, &mut ran_out_of_memory)) };
    if ran_out_of_memory {
        context.abandon();
        let limit = limits::CLANG_HEAP_BYTES;
        let log = format!(
            "error: the compiler needs more memory than the system has left, or than its limit of {limit} bytes\n"
        );
        return Attempt { module: None, log, obstacles: Vec::new(), has_run_out_of_memory: true };
    }
    Attempt { module, log: host.log, obstacles: host.obstacles, has_run_out_of_memory: false }
}

type ReadFile<'a> = dyn FnMut(&[u8]) -> Option<Vec<u8>> + 'a;

struct Host<'a, 'r> {
    read: &'a mut ReadFile<'r>,
    /// Each with a final NUL. Clang holds pointers into them, so no entry is ever changed.
    files: HashMap<Vec<u8>, Option<Vec<u8>>>,
    log: String,
    obstacles: Vec<Obstacle>,
}

#[repr(C)]
struct Bytes {
    data: *const u8,
    size: usize,
}

impl Bytes {
    /// # Safety
    /// `data` must point to `size` bytes.
    unsafe fn to_vec(&self) -> Vec<u8> {
        // SAFETY: the caller's promise.
        if self.size == 0 { Vec::new() } else { unsafe { std::slice::from_raw_parts(self.data, self.size) }.to_vec() }
    }
}

#[repr(C)]
struct Limits {
    source_bytes: u64,
    tokens: u64,
    tokens_in_one_expansion: u64,
    bracket_depth: u64,
    expression_depth: u64,
    initialised_bytes: u64,
    stack_bytes: u64,
    heap_bytes: u64,
    log_bytes: u64,
}

#[repr(C)]
struct Request {
    arguments: *const *const c_char,
    argument_count: usize,
    limits: Limits,
    keeps_builtins: bool,
    is_opencl_2_or_later: bool,
    repairs: *const Repair,
    repair_count: usize,
    host: *mut c_void,
    read_file: unsafe extern "C" fn(*mut c_void, Bytes) -> Bytes,
    write_log: unsafe extern "C" fn(*mut c_void, Bytes),
    note_obstacle: unsafe extern "C" fn(*mut c_void, ObstacleKind, Bytes, Bytes, Repair),
}

unsafe extern "C" {
    fn joclrs_run_clang(request: &Request, context: LLVMContextRef, ran_out_of_memory: &mut bool) -> LLVMModuleRef;
}

unsafe extern "C" fn read_file(host: *mut c_void, path: Bytes) -> Bytes {
    // SAFETY: the shim passes the request's host, which nothing else uses during the call, and a live string.
    let (host, path) = unsafe { (&mut *host.cast::<Host>(), path.to_vec()) };
    let contents = host.files.entry(path).or_insert_with_key(|path| Some([(host.read)(path)?, vec![0]].concat()));
    match contents {
        Some(contents) => Bytes { data: contents.as_ptr(), size: contents.len() - 1 },
        None => Bytes { data: std::ptr::null(), size: 0 },
    }
}

unsafe extern "C" fn write_log(host: *mut c_void, text: Bytes) {
    // SAFETY: as in `read_file`.
    let (host, text) = unsafe { (&mut *host.cast::<Host>(), text.to_vec()) };
    host.log += &String::from_utf8_lossy(&text);
}

unsafe extern "C" fn note_obstacle(
    host: *mut c_void,
    kind: ObstacleKind,
    function: Bytes,
    place: Bytes,
    repair: Repair,
) {
    // SAFETY: as in `read_file`.
    let (host, texts) = unsafe { (&mut *host.cast::<Host>(), [function.to_vec(), place.to_vec()]) };
    let [function, place] = texts.map(|text| String::from_utf8_lossy(&text).into_owned());
    host.obstacles.push(Obstacle { kind, function, place, repair });
}
