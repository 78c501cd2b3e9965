//! Limits that memory safety rests on. `exec` enforces some and the compiler the others, and each relies on the rest.

/// The most work-items in one vector. A mask of lanes is passed as a `u64`.
pub const MAX_LANES: u64 = 64;
const _: () = assert!(MAX_LANES <= u64::BITS as u64);

/// The most work-items in one group.
pub const MAX_GROUP_ITEMS: usize = 1024;

/// The work-items of a sub-group, on every CPU.
pub const SUB_GROUP_ITEMS: u64 = 32;

/// The most that one thread may need for its spill area and a group's local and private memory. `exec` refuses a launch
/// that needs more.
pub const MAX_SCRATCH_BYTES: u64 = 2 << 30;

/// The width of the offsets, from the spill area, by which a scatter addresses local and private memory.
pub const SCRATCH_OFFSET_BITS: u32 = 32;
// Every offset must keep its value whether it is extended with zeros or with its sign.
const _: () = assert!(MAX_SCRATCH_BYTES <= 1 << (SCRATCH_OFFSET_BITS - 1));

/// The widest component of an access.
pub const MAX_COMPONENT_BYTES: u64 = 8;

/// Lanes that lie up to this many components apart may be read by one wide load and shuffles. So may lanes that lie
/// further apart, up to the access's own components rounded up to a power of two.
pub const MAX_SHUFFLED_STRIDE: u64 = 4;

/// An access with more components is never read by a wide load that has gaps.
pub const MAX_SHUFFLED_COMPONENTS: u64 = 64;

/// The largest distance between lanes, in components, at which one wide load may read an access of `components`.
///
/// The load also covers the gap behind the last lane. In local memory that gap is not bounds checked.
pub const fn max_shuffled_stride(components: u64) -> u64 {
    if components > MAX_SHUFFLED_COMPONENTS {
        components
    } else if components > MAX_SHUFFLED_STRIDE {
        components.next_power_of_two()
    } else {
        MAX_SHUFFLED_STRIDE
    }
}

/// `exec` leaves this much readable memory behind the last local object, for the gap that a wide load covers, and for
/// inactive lanes or a window that a load reads past its array's end.
pub const LOCAL_SLACK_BYTES: u64 = 4096;
const _: () = {
    let mut components = 1;
    while components <= MAX_SHUFFLED_COMPONENTS + 1 {
        assert!((max_shuffled_stride(components) - components) * MAX_COMPONENT_BYTES <= LOCAL_SLACK_BYTES);
        components += 1;
    }
};
