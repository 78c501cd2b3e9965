//! What `java -jar` prints. It runs without GlueGen, so it can't go through JOCL.

use crate::api::settings;
use crate::api::{BuildRefusal, OfflineProgram};
use crate::jni::buffers::{Query, Text};
use crate::jni::driver::{Platform, answer, ask};
use crate::jni::error::Result;
use crate::jni::native::Class;
use crate::jni::{platforms, upcalls};
use opencl_sys::*;

/// What the compiler's messages call the program's own text.
const SOURCE_NAME: &str = "<source>";

pub fn methods(class: &mut Class) {
    class.add(c"info", info);
    class.add(c"check", |name: Text, source: Text, options: Text| build(name, source, options).map(drop));
    class.add(c"explain", explain);
}

fn print(line: &str) {
    upcalls::print(format!("{line}\n").as_bytes());
}

fn info() -> Result<()> {
    print("Platforms");
    for &address in platforms::all() {
        let platform @ Platform { driver, .. } = Platform::find(address)?;
        let [name, version] = [CL_PLATFORM_NAME, CL_PLATFORM_VERSION].map(|name| platforms::text(platform, name));
        print(&format!("  {} ({})", name?, version?));
        for device in platforms::devices(platform, CL_DEVICE_TYPE_ALL) {
            let name = Query::text(CL_DEVICE_NAME, |query| answer!(driver, clGetDeviceInfo(device), query))?;
            let number = |name| ask!(driver, clGetDeviceInfo(device, name));
            let kind = match number(CL_DEVICE_TYPE)? as cl_device_type & !CL_DEVICE_TYPE_DEFAULT {
                CL_DEVICE_TYPE_CPU => "CPU",
                CL_DEVICE_TYPE_GPU => "GPU",
                _ => "accelerator",
            };
            let (units, memory) = (number(CL_DEVICE_MAX_COMPUTE_UNITS)?, number(CL_DEVICE_GLOBAL_MEM_SIZE)? >> 20);
            print(&format!("    {name}: {kind}, {units} compute units, {memory} MiB"));
        }
    }
    print("Settings");
    for name in settings::NAMES {
        print(&format!("  {name} = {}", settings::get(name)?));
    }
    Ok(())
}

fn explain(name: Text, source: Text, options: Text, assembly: u32) -> Result<()> {
    for explained in build(name, source, options)?.explain(assembly != 0) {
        print(&explained.map_err(|error| error.to_string())?);
    }
    Ok(())
}

/// Prints the build log, with the file's name in it.
fn build(name: Text, source: Text, options: Text) -> Result<OfflineProgram> {
    let (program, log) = OfflineProgram::build(&source.bytes()?.unwrap_or_default(), options.string()?.as_bytes());
    upcalls::print(log.replace(&format!("{SOURCE_NAME}:"), &format!("{}:", name.string()?)).as_bytes());
    Ok(program.map_err(|refusal| match refusal {
        BuildRefusal::InvalidOptions => CL_INVALID_BUILD_OPTIONS,
        _ => CL_BUILD_PROGRAM_FAILURE,
    })?)
}
