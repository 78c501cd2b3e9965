//! The calling convention between compiled code and `exec`: the symbols, and the structs that they pass.

use super::limits::MAX_LANES;
use std::sync::atomic::AtomicBool;

/// The names that compiled code defines and imports.
pub mod symbol {
    /// `fn(*mut Worker)`
    pub const ENTRY: &str = "joclrs_entry";
    /// The addresses of the objects of constant storage.
    pub const CONSTANTS: &str = "joclrs_constants";
    /// `fn(*mut Worker, site: u32, lanes: u64, object: u32, common_offset: i64, first_index: i64)`
    pub const ACCESS: &str = "joclrs_access";
    /// `fn(*mut Worker, runtime_call: u32, line: u32, lanes: u64)`
    pub const NOTIFY: &str = "joclrs_notify";
    /// `fn(*mut Worker, barrier: u32, line: u32, absent_lanes: u64)`, where barrier 0 is the kernel's end.
    pub const ARRIVE: &str = "joclrs_arrive";
}

/// Given to [`symbol::ARRIVE`] as the barrier, before a group's vectors go on to their next one.
pub const NO_ARRIVAL: u32 = u32::MAX;

/// One thread's view of a launch: the only parameter of the entry, which hands it on to each call into `exec`.
#[repr(C)]
pub struct Worker {
    /// The [argument block](super::argument_block).
    pub arguments: *const u8,
    /// One for each object of the layout.
    pub descriptors: *const Descriptor,
    pub frames: *mut u8,
    pub frame_bytes: u64,
    /// The [spill area](spill).
    pub spill: *mut u8,
    pub stop: *const AtomicBool,
    /// The box to run, by axis: of groups, or in a flat geometry of work-items. Along the lanes it may start at any
    /// work-item, and is a whole number of vectors long.
    pub from: [u64; 3],
    pub to: [u64; 3],
    /// Compiled code keeps the rest current: the running vector's frame, and where its first lane is.
    pub frame: *mut u8,
    pub position: [u64; 3],
    pub group: [u64; 3],
}

/// Where an object lies. A private object has the address of its copy in the first frame, whichever item asks.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Descriptor {
    pub address: u64,
    pub size: u64,
    /// 0 if writes are refused.
    pub writable_size: u64,
    /// The object is this thread's privatized copy of a [`Reduction`](super::Reduction)'s target.
    pub is_privatized: bool,
}

/// Byte offsets into the spill area, in which compiled code and `exec` pass one value per lane.
pub mod spill {
    pub const OBJECTS: u64 = 0;
    pub const INDICES: u64 = 4 * super::MAX_LANES;
    /// One row of all lanes for each component or operand.
    pub const VALUES: u64 = INDICES + 8 * super::MAX_LANES;
    /// The slow path of any atomic reads as many rows as a compare-and-swap has operands.
    pub const MIN_ROWS: u64 = 2;
}
