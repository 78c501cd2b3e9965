//! The names under which a system has its OpenCL library.

#![forbid(unsafe_code)]

/// In stock JOCL's order. Some vendors put OpenCL into their OpenGL library.
pub const NAMES: [&str; 5] = ["libOpenCL.so.1", "libOpenCL.so", "libGL.so.1", "libGLESv2.so.2", "libGLESv2.so"];
