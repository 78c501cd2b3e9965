//! The operands of a runtime call, and the places that they name.

#![forbid(unsafe_code)]

use crate::abi::{Descriptor, Probe, UNTRACED_OBJECT};
use std::ops::Range;

/// The rows of an access's operands.
const OBJECTS: u64 = 0;
const OFFSETS: u64 = 1;
const VALUES: u64 = 2;

#[derive(Clone, Copy)]
pub struct Operands<'a> {
    pub rows: &'a [u64],
    pub width: u64,
    /// The lanes that make the call, as bits.
    pub lanes: u64,
}

/// Neighbouring lanes whose accesses follow each other, inside one object.
#[derive(Clone, PartialEq)]
pub struct Run {
    pub lanes: Range<u64>,
    pub object: usize,
    pub bytes: Range<u64>,
}

/// An object, as the lanes of one access reach it.
#[derive(Clone, Copy)]
pub struct Target {
    pub object: usize,
    /// What a lane gives as its object, and as the offset of the object's first byte.
    pub named_as: u64,
    pub first_offset: u64,
    /// The greatest offset at which the access fits.
    pub last: u64,
}

impl<'a> Operands<'a> {
    pub fn get(self, row: u64, lane: u64) -> u64 {
        self.rows[(row * self.width + lane) as usize]
    }

    /// The unset bits of a component that a lane stores, for a probe that carries those.
    pub fn unset_bits(self, probe: &Probe, component: u64, lane: u64) -> u64 {
        self.values(component + if probe.compares_values() { probe.components } else { 0 })[lane as usize]
    }

    pub fn objects(self) -> &'a [u64] {
        self.row(OBJECTS)
    }

    pub fn offsets(self) -> &'a [u64] {
        self.row(OFFSETS)
    }

    /// A component that each lane stores.
    pub fn values(self, component: u64) -> &'a [u64] {
        self.row(VALUES + component)
    }

    #[inline]
    fn row(self, row: u64) -> &'a [u64] {
        &self.rows[(row * self.width) as usize..][..self.width as usize]
    }

    /// What a lane's access of `size` bytes reaches. `None` if it is out of bounds, which is for its slow path to
    /// report.
    #[inline]
    pub fn target(self, lane: u64, descriptors: &[Descriptor], size: u64, writes: bool) -> Option<Target> {
        let (named_as, offset) = (self.get(OBJECTS, lane), self.get(OFFSETS, lane));
        let (object, first_offset) = match named_as as usize {
            UNTRACED_OBJECT => {
                let object = descriptors.iter().position(|it| offset.wrapping_sub(it.address) < it.size)?;
                (object, descriptors[object].address)
            }
            object => (object, 0),
        };
        let descriptor = descriptors.get(object)?;
        let last = if writes { descriptor.writable_size } else { descriptor.size }.checked_sub(size)?;
        (offset - first_offset <= last).then_some(Target { object, named_as, first_offset, last })
    }

    /// For accesses of `size` bytes. A lane that is out of bounds is left out.
    pub fn runs(self, descriptors: &'a [Descriptor], size: u64, writes: bool) -> impl Iterator<Item = Run> + 'a {
        let mut left = self.lanes;
        let next = move || {
            let first = (left != 0).then(|| u64::from(left.trailing_zeros()))?;
            left &= left - 1;
            let Some(target) = self.target(first, descriptors, size, writes) else { return Some(None) };
            let (objects, offsets) = (self.objects(), self.offsets());
            let start = offsets[first as usize] - target.first_offset;
            let mut run = Run { lanes: first..first + 1, object: target.object, bytes: start..start + size };
            while left != 0
                && let lane = left.trailing_zeros() as usize
                && (lane as u64, objects[lane]) == (run.lanes.end, target.named_as)
                && offsets[lane].wrapping_sub(target.first_offset) == run.bytes.end
                && run.bytes.end <= target.last
            {
                (run.lanes.end, run.bytes.end, left) = (run.lanes.end + 1, run.bytes.end + size, left & (left - 1));
            }
            Some(Some(run))
        };
        std::iter::from_fn(next).flatten()
    }
}
