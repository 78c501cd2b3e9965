//! The native methods. Each module serves one Java class, and takes the parameters of OpenCL's functions in order.
#![allow(clippy::too_many_arguments, reason = "OpenCL's signatures")]

mod audit;
mod command_line;
mod context;
mod image;
mod mapping;
mod memory;
mod platform;
mod program;
mod settings;
mod shared_memory;
mod sharing;
mod transfer;

use super::jvm::{self, Env, Local};
use super::native::{Class, Result};
use std::ffi::CStr;

/// Binds the classes that work without GlueGen.
pub fn register_basics(env: Env) -> Result<()> {
    register(env, c"dev/joclrs/internal/Startup", |class| class.add(c"bind", |null: Local| register_opencl(null.env)))?;
    register(env, c"dev/joclrs/internal/Settings", settings::methods)?;
    register(env, c"dev/joclrs/internal/CommandLine", command_line::methods)
}

fn register_opencl(env: Env) -> Result<()> {
    jvm::find_gluegen(env)?;
    register(env, c"dev/joclrs/internal/Audit", audit::methods)?;
    register(env, c"dev/joclrs/internal/Mappings", mapping::methods)?;
    register(env, c"dev/joclrs/internal/PlatformCalls", platform::methods)?;
    register(env, c"dev/joclrs/internal/ContextCalls", context::methods)?;
    register(env, c"dev/joclrs/internal/MemoryCalls", memory::methods)?;
    register(env, c"dev/joclrs/internal/ImageCalls", image::methods)?;
    register(env, c"dev/joclrs/internal/ProgramCalls", program::methods)?;
    register(env, c"dev/joclrs/internal/TransferCalls", transfer::methods)?;
    register(env, c"dev/joclrs/internal/SharingCalls", sharing::methods)?;
    register(env, c"dev/joclrs/internal/SharedMemoryCalls", shared_memory::methods)
}

fn register(env: Env, name: &CStr, add_methods: fn(&mut Class)) -> Result<()> {
    let mut class = Class::default();
    add_methods(&mut class);
    class.register(env, name)
}
