//! Finds out whether an address that Java did not get from us is a live object of an installed driver.
//!
//! An address goes to a driver only if it can be read and, for an ICD, starts with that driver's table. It then goes
//! only to queries that copy a number out of the object.

use super::functions::{Functions, Vendor};
use crate::sys::peek;
use opencl_sys::*;
use std::ffi::c_void;
use std::hash::BuildHasher;
use std::ptr::null_mut;

/// A larger reference count is taken for what an allocator has left in freed memory.
const MAX_REFERENCES: usize = 1 << 24;

/// What a driver must say of an object before it counts as alive.
#[derive(Clone, Copy, PartialEq)]
pub enum Evidence {
    /// That it has references.
    Counted,
    /// That it has references, unless the driver can't count them.
    Uncontradicted,
    /// Only that it is valid: some drivers leave their own references out of the count.
    Valid,
}

/// An address that claims to be an object of one driver. The kind is named by the error that a bad one gives.
#[derive(Clone, Copy)]
pub struct DriverObject {
    pub functions: &'static Functions,
    pub address: usize,
    pub kind: cl_int,
}

impl DriverObject {
    pub fn raw(self) -> *mut c_void {
        self.address as *mut c_void
    }

    pub fn is_alive(self, evidence: Evidence) -> bool {
        if !self.could_be_at(self.address) {
            return false;
        }
        let counted = match self.references() {
            Ok(0) => evidence == Evidence::Valid,
            Ok(references) => references <= MAX_REFERENCES,
            Err(CL_INVALID_VALUE | CL_INVALID_OPERATION) => {
                evidence != Evidence::Counted && self.functions.vendor.is_some()
            }
            Err(_) => false,
        };
        counted && self.fits_its_kind()
    }

    /// The driver's count. The object is alive, or [`DriverObject::is_alive`] is asking.
    pub fn references(self) -> Result<usize, cl_int> {
        self.ask::<u32>(match self.kind {
            CL_INVALID_DEVICE => CL_DEVICE_REFERENCE_COUNT,
            CL_INVALID_CONTEXT => CL_CONTEXT_REFERENCE_COUNT,
            CL_INVALID_COMMAND_QUEUE => CL_QUEUE_REFERENCE_COUNT,
            CL_INVALID_MEM_OBJECT => CL_MEM_REFERENCE_COUNT,
            CL_INVALID_SAMPLER => CL_SAMPLER_REFERENCE_COUNT,
            CL_INVALID_PROGRAM => CL_PROGRAM_REFERENCE_COUNT,
            CL_INVALID_KERNEL => CL_KERNEL_REFERENCE_COUNT,
            CL_INVALID_EVENT => CL_EVENT_REFERENCE_COUNT,
            _ => return Err(self.kind),
        })
        .map(|references| references as usize)
    }

    fn could_be_at(self, address: usize) -> bool {
        match self.functions.vendor {
            Some(vendor) => Vendor::of(address) == Some(vendor),
            None => peek::words::<1>(address).is_some(),
        }
    }

    /// Some drivers answer for an object of any kind, with whatever lies where this kind has its fields.
    fn fits_its_kind(self) -> bool {
        let has_context = |name| self.ask::<usize>(name).map_or(true, |context| self.could_be_at(context));
        let is_from = |name, first: u32| self.ask::<u32>(name).map_or(true, |code| (first..=0xffff).contains(&code));
        match self.kind {
            CL_INVALID_COMMAND_QUEUE => has_context(CL_QUEUE_CONTEXT),
            CL_INVALID_MEM_OBJECT => is_from(CL_MEM_TYPE, CL_MEM_OBJECT_BUFFER) && has_context(CL_MEM_CONTEXT),
            CL_INVALID_SAMPLER => is_from(CL_SAMPLER_FILTER_MODE, CL_FILTER_NEAREST) && has_context(CL_SAMPLER_CONTEXT),
            CL_INVALID_PROGRAM => has_context(CL_PROGRAM_CONTEXT),
            CL_INVALID_KERNEL => has_context(CL_KERNEL_CONTEXT),
            CL_INVALID_EVENT => is_from(CL_EVENT_COMMAND_TYPE, CL_COMMAND_NDRANGE_KERNEL),
            CL_INVALID_CONTEXT => self.ask::<u32>(CL_CONTEXT_NUM_DEVICES).map_or(true, |n| (1..=0xffff).contains(&n)),
            _ => true,
        }
    }

    fn ask<Integer: Default>(self, name: u32) -> Result<Integer, cl_int> {
        let table = &self.functions.table;
        let query = match self.kind {
            CL_INVALID_DEVICE => table.clGetDeviceInfo,
            CL_INVALID_CONTEXT => table.clGetContextInfo,
            CL_INVALID_COMMAND_QUEUE => table.clGetCommandQueueInfo,
            CL_INVALID_MEM_OBJECT => table.clGetMemObjectInfo,
            CL_INVALID_SAMPLER => table.clGetSamplerInfo,
            CL_INVALID_PROGRAM => table.clGetProgramInfo,
            CL_INVALID_KERNEL => table.clGetKernelInfo,
            CL_INVALID_EVENT => table.clGetEventInfo,
            _ => None,
        };
        let (query, mut value) = (query.ok_or(CL_INVALID_OPERATION)?, Integer::default());
        // SAFETY: the value has the size that is given, and the module's header says what is known of the handle.
        match unsafe { query(self.raw(), name, size_of::<Integer>(), (&raw mut value).cast(), null_mut()) } {
            CL_SUCCESS => Ok(value),
            status => Err(status),
        }
    }
}

/// A hash of the memory at a handle, which changes when a new object is made there. It starts a little earlier, since
/// some drivers keep the reference count in front of the handle.
pub fn fingerprint(address: usize) -> Option<u64> {
    let words = peek::words::<16>(address.wrapping_sub(2 * size_of::<usize>()))?;
    Some(rustc_hash::FxBuildHasher.hash_one(words))
}
