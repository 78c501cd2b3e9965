//! The native methods. Each module serves one Java class, and takes the parameters of OpenCL's functions in order.
#![allow(clippy::too_many_arguments, reason = "OpenCL's signatures")]

mod audit;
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

use super::jvm::Env;
use super::native::{Class, Result};
use std::ffi::CStr;

pub fn register(env: Env) -> Result<()> {
    let register = |name: &CStr, add_methods: fn(&mut Class)| {
        let mut class = Class::default();
        add_methods(&mut class);
        class.register(env, name)
    };
    register(c"dev/joclrs/internal/Settings", settings::methods)?;
    register(c"dev/joclrs/internal/Audit", audit::methods)?;
    register(c"dev/joclrs/internal/Mappings", mapping::methods)?;
    register(c"dev/joclrs/internal/PlatformCalls", platform::methods)?;
    register(c"dev/joclrs/internal/ContextCalls", context::methods)?;
    register(c"dev/joclrs/internal/MemoryCalls", memory::methods)?;
    register(c"dev/joclrs/internal/ImageCalls", image::methods)?;
    register(c"dev/joclrs/internal/ProgramCalls", program::methods)?;
    register(c"dev/joclrs/internal/TransferCalls", transfer::methods)?;
    register(c"dev/joclrs/internal/SharingCalls", sharing::methods)?;
    register(c"dev/joclrs/internal/SharedMemoryCalls", shared_memory::methods)
}
