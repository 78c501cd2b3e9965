//! Runs a case on another OpenCL runtime, through the system's ICD loader.

use crate::case::Case;
use crate::memory::Buffer;
use libloading::Library;
use opencl_sys::*;
use std::ffi::{CString, c_char, c_void};
use std::ptr::{null, null_mut};

type Handle = *mut c_void;
type Nothing = *const c_void;

/// Calls a function of the loader, given each argument's C type.
macro_rules! call {
    ($loader:ident.$name:ident($($value:expr => $type:ty),*) -> $result:ty) => {
        $loader
            .get::<unsafe extern "C" fn($($type),*) -> $result>(stringify!($name).as_bytes())
            .map_err(|error| error.to_string())?($($value),*)
    };
    ($loader:ident.$name:ident($($arguments:tt)*)) => {
        match call!($loader.$name($($arguments)*) -> cl_int) {
            CL_SUCCESS => {}
            code => return Err(format!("{} gave {code}", stringify!($name))),
        }
    };
}

#[derive(Clone, Copy)]
struct Peer {
    loader: &'static Library,
    context: Handle,
    queue: Handle,
}

thread_local!(static PEER: Result<Peer, String> = connect());

fn connect() -> Result<Peer, String> {
    // SAFETY: the types are those of OpenCL 1.2's headers, and each pointer is valid for its call.
    unsafe {
        let loader = Box::leak(Box::new(Library::new("libOpenCL.so.1").map_err(|error| error.to_string())?));
        let (mut platform, mut device) = (null_mut(), null_mut());
        call!(loader.clGetPlatformIDs(1 => u32, &mut platform => *mut Handle, null() => Nothing));
        call!(loader.clGetDeviceIDs(platform => Handle, CL_DEVICE_TYPE_ALL => u64, 1 => u32,
            &mut device => *mut Handle, null() => Nothing));
        let context = call!(loader.clCreateContext(null() => Nothing, 1 => u32, &device => *const Handle,
            null() => Nothing, null() => Nothing, null() => Nothing) -> Handle);
        let queue = call!(loader.clCreateCommandQueue(context => Handle, device => Handle, 0 => u64,
            null() => Nothing) -> Handle);
        Ok(Peer { loader, context, queue })
    }
}

/// Releases nothing, since the process ends soon. A creation that fails gives null, which a later call refuses.
pub fn run(case: &Case, source: &str, buffers: &mut [Buffer]) -> Result<(), String> {
    let Peer { loader, context, queue } = PEER.with(Clone::clone)?;
    let source = CString::new(source).map_err(|error| error.to_string())?;
    let range = &case.range;
    let local = range.local.as_ref().map_or(null(), |local| local.as_ptr());
    // SAFETY: as in `connect`.
    unsafe {
        let program = call!(loader.clCreateProgramWithSource(context => Handle, 1 => u32,
            &source.as_ptr() => *const *const c_char, null() => Nothing, null() => Nothing) -> Handle);
        call!(loader.clBuildProgram(program => Handle, 0 => u32, null() => Nothing,
            case.build_options().as_ptr() => *const c_char, null() => Nothing, null() => Nothing));
        let kernel = call!(loader.clCreateKernel(program => Handle, c"fuzz".as_ptr() => *const c_char,
            null() => Nothing) -> Handle);

        let mut memories = Vec::new();
        for (index, buffer) in (0..).zip(buffers.iter_mut()) {
            let memory = call!(loader.clCreateBuffer(context => Handle, CL_MEM_COPY_HOST_PTR => u64,
                buffer.size => usize, buffer.start() => *mut u8, null() => Nothing) -> Handle);
            call!(loader.clSetKernelArg(kernel => Handle, index => u32, 8 => usize, &memory => *const Handle));
            memories.push(memory);
        }
        call!(loader.clSetKernelArg(kernel => Handle, buffers.len() as u32 => u32, 4 => usize, &case.n => *const i32));
        call!(loader.clEnqueueNDRangeKernel(queue => Handle, kernel => Handle, range.dimensions => u32,
            range.offset.as_ptr() => *const usize, range.global.as_ptr() => *const usize, local => *const usize,
            0 => u32, null() => Nothing, null() => Nothing));
        for (memory, buffer) in memories.into_iter().zip(buffers) {
            call!(loader.clEnqueueReadBuffer(queue => Handle, memory => Handle, CL_TRUE => u32, 0 => usize,
                buffer.size => usize, buffer.start() => *mut u8, 0 => u32, null() => Nothing, null() => Nothing));
        }
    }
    Ok(())
}
