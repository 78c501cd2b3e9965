//! Kernel objects and their arguments.
//!
//! Setting an argument doesn't keep a memory object alive, as OpenCL demands; enqueueing does.

#![forbid(unsafe_code)]

use super::built_kernel::{ArgumentValue, BuiltKernel};
use super::dispatch::{Dispatch, Reach};
use super::launch_settings::LaunchSettings;
use super::{Context, Device, Identity, Memory, Program};
use crate::abi::{KernelSignature, NdRange};
use crate::sys::sync::Mutex;
use opencl_sys::{CL_ADDRESS_NONE, CL_FILTER_LINEAR, cl_addressing_mode, cl_filter_mode, cl_int};
use smallvec::SmallVec;
use std::sync::Arc;

/// Why a kernel can't be enqueued.
pub enum UnboundArgument {
    NotSet,
    Released,
}

pub struct Kernel {
    pub identity: Identity,
    pub program: Arc<Program>,
    /// For each of the program's devices. At least one has code, and all have the same parameters.
    code: Vec<Option<Arc<BuiltKernel>>>,
    arguments: Mutex<Vec<Option<ArgumentValue>>>,
}

impl Kernel {
    /// The error is OpenCL's code for why there is no such kernel.
    pub fn new(program: Arc<Program>, name: &[u8]) -> Result<Arc<Kernel>, cl_int> {
        let code = program.attach_kernel(name)?;
        let mut kernel = Kernel { identity: Identity::default(), program, code, arguments: Mutex::default() };
        let count = kernel.signature().declared_parameters().len();
        kernel.arguments.get_mut().resize_with(count, || None);
        kernel.code.iter().flatten().for_each(|code| LaunchSettings::now().prepare(&code.kernel));
        Ok(Arc::new(kernel))
    }

    /// Another kernel object, with the arguments that this one has now.
    pub fn copy(&self) -> Arc<Kernel> {
        self.program.attach_copy();
        let (program, arguments) = (self.program.clone(), Mutex::new(self.arguments.lock().clone()));
        Arc::new(Kernel { identity: Identity::default(), program, code: self.code.clone(), arguments })
    }

    pub fn signature(&self) -> &KernelSignature {
        self.any_code().kernel.signature()
    }

    pub fn is_built_for(&self, device: &Arc<Device>) -> bool {
        self.code_for(device).is_some()
    }

    pub fn set_argument(&self, index: usize, value: ArgumentValue) {
        self.arguments.lock()[index] = Some(value);
    }

    /// Bytes of local memory that one work-group needs, with the arguments set so far.
    pub fn local_bytes(&self) -> u64 {
        self.any_code().local_bytes(self.arguments.lock().iter().flatten())
    }

    /// Captures the arguments for a launch on `device`, for which the kernel is built.
    pub fn dispatch(&self, device: &Arc<Device>, range: NdRange) -> Result<Dispatch, UnboundArgument> {
        // Declared first, so that on an error it is dropped after the lock.
        let mut captured = Vec::with_capacity(self.signature().parameters.len());
        let (context, mut reach) = (&self.program.context, Reach::of(self.signature()));
        for argument in self.arguments.lock().iter() {
            captured.push(match argument.as_ref().ok_or(UnboundArgument::NotSet)? {
                ArgumentValue::Bytes(bytes) => ArgumentValue::Bytes(SmallVec::from_slice(bytes)),
                ArgumentValue::Memory(memory) => {
                    let memory = memory.upgrade().ok_or(UnboundArgument::Released)?;
                    if let Some(allocation) = memory.shared_allocation().filter(|_| memory.image.is_none()) {
                        reach.include(&allocation, memory.size);
                    }
                    ArgumentValue::Memory(memory)
                }
                ArgumentValue::NullBuffer => ArgumentValue::NullBuffer,
                &ArgumentValue::SharedPointer(address) => {
                    let allocation = context.shared_memory.find(address).ok_or(UnboundArgument::Released)?;
                    let memory = Memory::rest_of(context, &allocation, address);
                    reach.include(&allocation, memory.size);
                    ArgumentValue::Memory(memory)
                }
                &ArgumentValue::Local { size } => ArgumentValue::Local { size },
                &ArgumentValue::Sampler(bits) => ArgumentValue::Sampler(bits),
            });
        }
        let code = self.code_for(device).expect("the kernel is built for the device").clone();
        Ok(Dispatch::new(code, range, captured, reach))
    }

    fn any_code(&self) -> &BuiltKernel {
        self.code.iter().flatten().next().expect("a kernel is built for some device")
    }

    fn code_for(&self, device: &Arc<Device>) -> Option<&Arc<BuiltKernel>> {
        self.code[device.lineage().find_map(|device| device.position_in(&self.program.devices))?].as_ref()
    }
}

impl Drop for Kernel {
    fn drop(&mut self) {
        self.program.detach_kernel();
    }
}

pub struct Sampler {
    pub identity: Identity,
    pub context: Arc<Context>,
    pub normalized: bool,
    pub addressing: cl_addressing_mode,
    pub filter: cl_filter_mode,
    /// As the application gave it, if it did.
    pub property_list: Vec<u64>,
}

impl Sampler {
    /// The `CLK_*` bits, whose addressing modes are the API's in the same order, doubled.
    pub fn bits(&self) -> u32 {
        let filter = if self.filter == CL_FILTER_LINEAR { 0x20 } else { 0x10 };
        u32::from(self.normalized) | ((self.addressing - CL_ADDRESS_NONE) << 1) | filter
    }
}
