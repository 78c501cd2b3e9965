//! Which mapping a Java buffer names in an unmap.
//!
//! Stock JOCL passes the address at the buffer's position, so a `CL_MEM_USE_HOST_PTR` host buffer names a mapping by
//! its offset. But applications also pass the mapped buffer, or a view of it, wherever reading left its position.
//! Drivers need not survive a guess, so each object's open mappings are recorded here until it is destroyed.

use super::driver::{Memory, ask, run};
use super::error::Result;
use opencl_sys::*;
use parking_lot::Mutex;
use std::collections::BTreeMap;
use std::ffi::c_void;

/// The addresses of a Java buffer's first byte, its position and its capacity.
#[derive(Clone, Copy)]
pub struct BufferAddresses {
    pub start: usize,
    pub position: usize,
    pub end: usize,
}

#[derive(Default)]
struct Record {
    open: Vec<Mapping>,
    /// How far the object's memory is from the read-only host buffer that it is a copy of.
    displacement: usize,
}

struct Mapping {
    address: usize,
    length: usize,
    /// The address of another mapping, which was closed by an unmap that may have meant this one.
    alias: Option<usize>,
}

/// By the object's handle.
static RECORDS: Mutex<BTreeMap<usize, Record>> = Mutex::new(BTreeMap::new());

pub fn opened(memory: Memory, address: usize, length: usize) {
    update(memory, |record| record.open.push(Mapping { address, length, alias: None }));
}

/// Notes that the object uses a copy of the host buffer whose position is at `original`.
pub fn copied(memory: Memory, original: usize) -> Result<()> {
    let copy = ask!(memory.driver, clGetMemObjectInfo(memory.raw, CL_MEM_HOST_PTR))?;
    update(memory, |record| record.displacement = copy.wrapping_sub(original));
    Ok(())
}

/// Calls `unmap` with the address of the mapping that `buffer` names. If it names none, the driver judges its position.
pub fn close(memory: Memory, buffer: BufferAddresses, unmap: impl FnOnce(usize) -> Result<()>) -> Result<()> {
    let take = |buffer| RECORDS.lock().get_mut(&(memory.raw as usize))?.take(buffer);
    match take(buffer).or_else(|| take(buffer.moved(displacement(memory).ok()?))) {
        Some(mapping) => unmap(mapping.address).inspect_err(|_| update(memory, |it| it.open.push(mapping))),
        None => unmap(buffer.position),
    }
}

/// A sub-buffer's is its parent's.
fn displacement(memory: Memory) -> Result<usize> {
    let parent = ask!(memory.driver, clGetMemObjectInfo(memory.raw, CL_MEM_ASSOCIATED_MEMOBJECT))?;
    let owner = if parent == 0 { memory.raw as usize } else { parent };
    Ok(RECORDS.lock().get(&owner).map_or(0, |record| record.displacement))
}

fn update(memory: Memory, change: impl FnOnce(&mut Record)) {
    let mut records = RECORDS.lock();
    let is_new = !records.contains_key(&(memory.raw as usize));
    change(records.entry(memory.raw as usize).or_default());
    drop(records);
    if is_new {
        // A driver of OpenCL 1.0 has no such callback. The map has happened, so that only costs the record's memory.
        let _ = forget_when_destroyed(memory);
    }
}

fn forget_when_destroyed(memory: Memory) -> Result<()> {
    extern "C" fn destroyed(memory: cl_mem, _: *mut c_void) {
        RECORDS.lock().remove(&(memory as usize));
    }
    run!(memory.driver, clSetMemObjectDestructorCallback(memory.raw, Some(destroyed), std::ptr::null_mut()))
}

impl BufferAddresses {
    fn moved(self, by: usize) -> BufferAddresses {
        let [start, position, end] = [self.start, self.position, self.end].map(|address| address.wrapping_add(by));
        BufferAddresses { start, position, end }
    }
}

impl Record {
    fn take(&mut self, BufferAddresses { start, position, end }: BufferAddresses) -> Option<Mapping> {
        let at_position = if position == end { None } else { self.find(position, 0) };
        let viewed = self.find(start, end.wrapping_sub(start));
        if let (Some(viewed), Some(other)) = (viewed, at_position.filter(|_| position != start)) {
            // A wholly mapped host buffer looks just like a view of that mapping. Closing the outer one is right for
            // the view and harmless for the host buffer, provided that the inner one then answers to both names.
            self.open[other].alias = Some(self.open[viewed].address);
        }
        Some(self.open.swap_remove(viewed.or(at_position).or_else(|| self.find(start, 0))?))
    }

    /// The shortest mapping at `address` with at least `length` bytes, or else the one that stands in for it.
    fn find(&self, address: usize, length: usize) -> Option<usize> {
        let long_enough = || self.open.iter().enumerate().filter(|(_, mapping)| mapping.length >= length);
        let exact = long_enough().filter(|(_, mapping)| mapping.address == address).min_by_key(|(_, it)| it.length);
        exact.or_else(|| long_enough().find(|(_, mapping)| mapping.alias == Some(address))).map(|(index, _)| index)
    }
}
