//! Finds the driver of a handle, and calls it.
//!
//! The built-in driver knows its own handles, stale ones too. A system driver would crash on a bad handle, so the
//! [`registry`] judges theirs.
//!
//! The macros here are the only way into a driver. Their callers pass pointers from [`super::buffers`], checked
//! for the length that the other arguments imply, and handles that are the driver's own ([`Driver::own`]).

use super::buffers::{List, Pointers, Query};
use super::error::{Result, require};
use super::installed::Functions;
use super::installed::registry::{self, Origin};
use super::jvm::Frame;
use super::native::{Argument, ReturnValue};
use super::upcalls;
use crate::api;
use jni::sys::jlong;
use opencl_sys::cl_icd::{cl_icd_dispatch, clRetainContext_t};
use opencl_sys::*;
use std::ffi::c_void;

/// Calls a function, and gives what it returns. One that the driver lacks is `CL_INVALID_OPERATION`.
macro_rules! call {
    ($driver:expr, $function:ident($($argument:expr),*)) => {
        $crate::jni::driver::call!(@pointer $driver.table().$function, ($($argument),*))
    };
    (@pointer $function:expr, ($($argument:expr),*)) => {{
        let function = $function.ok_or(opencl_sys::CL_INVALID_OPERATION)?;
        // SAFETY: the arguments were checked as the module's header says.
        unsafe { function($($argument),*) }
    }};
}

/// Calls a function that returns a status.
macro_rules! run {
    ($($call:tt)*) => { $crate::jni::error::check($crate::jni::driver::call!($($call)*)) };
}

/// Calls a function that makes an object, adding its last argument.
macro_rules! create {
    ($driver:expr, $function:ident($($argument:expr),*)) => {{
        let mut status = opencl_sys::CL_SUCCESS;
        let raw = $crate::jni::driver::call!($driver, $function($($argument,)* &mut status));
        $crate::jni::error::check(status).map(|()| $driver.adopt(raw))
    }};
}

/// Answers Java's `Query` with a `clGet…Info` function.
macro_rules! answer {
    ($driver:expr, $function:ident($($argument:expr),*), $query:ident) => {{
        let mut size = 0;
        $crate::jni::driver::run!($driver, $function($($argument,)* $query.name, $query.size, $query.value, &mut size))
            // SAFETY: the driver has just been given the same room.
            .map(|()| unsafe { $driver.note_answer(&$query, size) })
    }};
}

/// Asks a `clGet…Info` function for a value of one word or less.
macro_rules! ask {
    ($driver:expr, $function:ident($($argument:expr),*)) => {{
        let mut value = 0usize;
        let (size, address) = (size_of::<usize>(), (&raw mut value).cast());
        $crate::jni::driver::run!($driver, $function($($argument,)* size, address, std::ptr::null_mut()))
            .map(|()| value)
    }};
}

pub(super) use {answer, ask, call, create, run};

/// A system platform's functions, or none for the built-in driver.
#[derive(Clone, Copy)]
pub struct Driver(Option<&'static Functions>);

/// One driver may have several platforms, whose handles it tells apart itself.
impl PartialEq for Driver {
    #[inline]
    fn eq(&self, other: &Driver) -> bool {
        self.0.map(|functions| functions.vendor) == other.0.map(|functions| functions.vendor)
    }
}

/// A handle and its driver. The kind is named by the error that a bad one gives.
#[derive(Clone, Copy)]
pub struct Handle<const KIND: cl_int> {
    pub driver: Driver,
    pub raw: *mut c_void,
}

pub type Platform = Handle<CL_INVALID_PLATFORM>;
pub type Device = Handle<CL_INVALID_DEVICE>;
pub type Context = Handle<CL_INVALID_CONTEXT>;
pub type Queue = Handle<CL_INVALID_COMMAND_QUEUE>;
pub type Memory = Handle<CL_INVALID_MEM_OBJECT>;
pub type Sampler = Handle<CL_INVALID_SAMPLER>;
pub type Program = Handle<CL_INVALID_PROGRAM>;
pub type Kernel = Handle<CL_INVALID_KERNEL>;
pub type Event = Handle<CL_INVALID_EVENT>;
/// An allocation of shared virtual memory.
pub type Shared = Handle<CL_INVALID_VALUE>;

/// The queries whose values are handles that the application may have released.
const HANDLE_QUERIES: [u32; 14] = [
    CL_DEVICE_PARENT_DEVICE,
    CL_CONTEXT_DEVICES,
    CL_QUEUE_CONTEXT,
    CL_QUEUE_DEVICE,
    CL_MEM_CONTEXT,
    CL_MEM_ASSOCIATED_MEMOBJECT,
    CL_IMAGE_BUFFER,
    CL_SAMPLER_CONTEXT,
    CL_PROGRAM_CONTEXT,
    CL_PROGRAM_DEVICES,
    CL_KERNEL_CONTEXT,
    CL_KERNEL_PROGRAM,
    CL_EVENT_CONTEXT,
    CL_EVENT_COMMAND_QUEUE,
];

impl Driver {
    pub const BUILTIN: Driver = Driver(None);

    pub fn system(functions: &'static Functions) -> Driver {
        Driver(Some(functions))
    }

    pub fn is_builtin(self) -> bool {
        self.0.is_none()
    }

    pub fn table(self) -> &'static cl_icd_dispatch {
        self.0.map_or_else(api::dispatch_table, |functions| &functions.table)
    }

    pub fn installed(self) -> Option<&'static Functions> {
        self.0
    }

    /// Lets the application use the handles in the `size` bytes that a query has just returned. Gives `size`.
    ///
    /// # Safety
    /// The query's value must be null, or have the room that the query states.
    #[inline]
    pub unsafe fn note_answer(self, query: &Query, size: usize) -> usize {
        #[inline(never)]
        fn show_handles(name: u32, value: *const usize, size: usize) {
            if HANDLE_QUERIES.contains(&name) && !value.is_null() {
                // SAFETY: the driver has just written these bytes.
                (0..size / size_of::<usize>())
                    .for_each(|index| registry::show(unsafe { value.add(index).read_unaligned() }));
            }
        }
        if !self.is_builtin() {
            show_handles(query.name, query.value.cast(), size.min(query.size));
        }
        size
    }

    /// Frees the released objects that only waited for commands or for other objects.
    pub fn sweep(self) {
        if !self.is_builtin() {
            registry::sweep();
        }
    }

    /// Takes on an object that the driver has just made.
    pub fn adopt<const KIND: cl_int>(self, raw: *mut c_void) -> Handle<KIND> {
        upcalls::counted(raw, KIND, 1, true);
        self.register(raw, Origin::Java)
    }

    /// Takes on a platform or a root device.
    pub fn adopt_for_ever<const KIND: cl_int>(self, raw: *mut c_void) -> Handle<KIND> {
        self.register(raw, Origin::Permanent)
    }

    fn register<const KIND: cl_int>(self, raw: *mut c_void, origin: Origin) -> Handle<KIND> {
        if let Some(functions) = self.0.filter(|_| !raw.is_null()) {
            registry::adopt(functions, raw as usize, KIND, origin);
        }
        Handle { driver: self, raw }
    }

    /// A second handle of a call, which must be of the same driver as the first.
    pub fn own<const KIND: cl_int>(self, handle: Handle<KIND>) -> Result<*mut c_void> {
        require(handle.driver == self, KIND).map(|()| handle.raw)
    }

    /// As [`Driver::own`], for a handle that may be null.
    pub fn own_or_null<const KIND: cl_int>(self, address: usize) -> Result<*mut c_void> {
        if address == 0 { Ok(std::ptr::null_mut()) } else { self.own(Handle::<KIND>::find(address)?) }
    }

    /// As [`Driver::own`], for a list.
    pub fn own_all<const KIND: cl_int>(self, count: u32, handles: Pointers) -> Result<List> {
        require(count == 0 || !handles.is_null(), CL_INVALID_VALUE)?;
        let list = handles.read(count)?;
        list.words().iter().try_for_each(|&address| self.own(Handle::<KIND>::find(address)?).map(drop))?;
        Ok(list)
    }
}

impl<const KIND: cl_int> Handle<KIND> {
    #[inline]
    pub fn find(address: usize) -> Result<Self> {
        let raw = address as *mut c_void;
        let driver =
            if api::owns(raw) { Driver::BUILTIN } else { Driver::system(registry::find(address, KIND).ok_or(KIND)?) };
        Ok(Handle { driver, raw })
    }

    /// The first of a list, which decides the call's driver.
    pub fn first_of(count: u32, handles: Pointers) -> Result<Self> {
        Self::find(*handles.read(count.min(1))?.words().first().ok_or(CL_INVALID_VALUE)?)
    }

    pub fn retain(self) -> Result<()> {
        self.retain_with(self.counters()[0])
    }

    pub fn release(self) -> Result<()> {
        self.release_with(self.counters()[1])
    }

    #[inline]
    pub fn retain_with(self, function: clRetainContext_t) -> Result<()> {
        match self.driver.0 {
            None => run!(@pointer function, (self.raw)),
            Some(functions) => {
                registry::retain(functions, self.raw as usize, KIND, function.ok_or(CL_INVALID_OPERATION)?)
            }
        }?;
        upcalls::counted(self.raw, KIND, 1, false);
        Ok(())
    }

    #[inline]
    pub fn release_with(self, function: clRetainContext_t) -> Result<()> {
        let release = function.ok_or(CL_INVALID_OPERATION)?;
        // First, since the driver may reuse the address at once.
        upcalls::counted(self.raw, KIND, -1, false);
        match self.driver.0 {
            None => run!(@pointer function, (self.raw)),
            Some(functions) => registry::release(functions, self.raw as usize, KIND, release),
        }
    }

    /// The functions that retain and release this kind.
    fn counters(self) -> [clRetainContext_t; 2] {
        let table = self.driver.table();
        match KIND {
            CL_INVALID_DEVICE => [table.clRetainDevice, table.clReleaseDevice],
            CL_INVALID_CONTEXT => [table.clRetainContext, table.clReleaseContext],
            CL_INVALID_COMMAND_QUEUE => [table.clRetainCommandQueue, table.clReleaseCommandQueue],
            CL_INVALID_MEM_OBJECT => [table.clRetainMemObject, table.clReleaseMemObject],
            CL_INVALID_SAMPLER => [table.clRetainSampler, table.clReleaseSampler],
            CL_INVALID_PROGRAM => [table.clRetainProgram, table.clReleaseProgram],
            CL_INVALID_KERNEL => [table.clRetainKernel, table.clReleaseKernel],
            CL_INVALID_EVENT => [table.clRetainEvent, table.clReleaseEvent],
            _ => [None, None],
        }
    }
}

impl Shared {
    /// Comes before the driver frees the memory, since it may reuse the address at once.
    pub fn forget(self) -> Result<()> {
        upcalls::counted(self.raw, CL_INVALID_VALUE, -1, false);
        if self.driver.is_builtin() { Ok(()) } else { registry::free(self.raw as usize) }
    }
}

impl<const KIND: cl_int> Argument for Handle<KIND> {
    type Raw<'frame> = jlong;
    type In<'frame> = Self;
    const SIGNATURE: &str = "J";

    unsafe fn decode<'frame, 'call: 'frame>(_: Frame<'frame>, raw: &'frame jlong) -> Result<Self> {
        Self::find(*raw as usize)
    }
}

impl<const KIND: cl_int> ReturnValue for Handle<KIND> {
    type Raw = jlong;
    const SIGNATURE: &str = "J";

    fn encode(self, _: Frame) -> Result<jlong> {
        Ok(self.raw as jlong)
    }

    fn failure(status: cl_int) -> jlong {
        usize::failure(status)
    }
}
