//! What a build refuses, so that no source can exhaust the stack, the memory or the caller's patience.

#![forbid(unsafe_code)]

/// The source and every inclusion of a file, together.
pub const SOURCE_BYTES: u64 = 32 << 20;
/// The tokens that the preprocessor handles, those inside macro expansions included.
pub const TOKENS: u64 = 10_000_000;
/// The tokens that it handles before it yields the next one to the parser.
pub const TOKENS_IN_ONE_EXPANSION: u64 = 2_000_000;
pub const BRACKET_DEPTH: u64 = 1_000;
/// The operators and keywords of one statement, and of those that it stands in.
pub const EXPRESSION_DEPTH: u64 = 10_000;
pub const CALL_DEPTH: usize = 1_000;
/// A kernel's unoptimised instructions, with every call inlined.
pub const KERNEL_INSTRUCTIONS: u64 = 2_000_000;
/// The `__local` variables that a kernel declares.
pub const LOCAL_BYTES: u64 = 16 << 20;
/// One work-item's variables.
pub const PRIVATE_BYTES: u64 = 256 << 20;
/// A program's `__constant` variables, strings and initialisers.
pub const CONSTANT_BYTES: u64 = 256 << 20;
/// Warnings past this much of the log are left out.
pub const LOG_BYTES: u64 = 1 << 20;
/// What Clang may hold at once. A designated initialiser or a nest of types needs much of it for few tokens.
pub const CLANG_HEAP_BYTES: u64 = 2 << 30;
