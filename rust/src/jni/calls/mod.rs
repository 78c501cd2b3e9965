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

use super::error::Result;
use super::native::Class;
use super::{fields, jvm};
use jni::Env;

/// Binds the classes that work without GlueGen.
pub fn register_basics(env: &mut Env) -> jni::errors::Result<()> {
    register(env, "Startup", |class| class.add(c"bind", || jvm::with_env(register_opencl).expect("Java is calling")))?;
    register(env, "Settings", settings::methods)?;
    register(env, "CommandLine", command_line::methods)
}

fn register_opencl(env: &mut Env) -> Result<()> {
    fields::look_up(env)?;
    register(env, "Audit", audit::methods)?;
    register(env, "Mappings", mapping::methods)?;
    register(env, "PlatformCalls", platform::methods)?;
    register(env, "ContextCalls", context::methods)?;
    register(env, "MemoryCalls", memory::methods)?;
    register(env, "ImageCalls", image::methods)?;
    register(env, "ProgramCalls", program::methods)?;
    register(env, "TransferCalls", transfer::methods)?;
    register(env, "SharingCalls", sharing::methods)?;
    Ok(register(env, "SharedMemoryCalls", shared_memory::methods)?)
}

fn register(env: &mut Env, name: &str, add_methods: fn(&mut Class)) -> jni::errors::Result<()> {
    let mut class = Class::default();
    add_methods(&mut class);
    class.register(env, &format!("dev/joclrs/internal/{name}"))
}
