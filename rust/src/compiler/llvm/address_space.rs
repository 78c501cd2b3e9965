//! The numbers of OpenCL's address spaces in the IR, which are those of Clang's `nvptx64` target.

/// Also that of generic pointers.
pub const PRIVATE: u32 = 0;
pub const GLOBAL: u32 = 1;
pub const LOCAL: u32 = 3;
pub const CONSTANT: u32 = 4;
