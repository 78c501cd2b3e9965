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

impl<'a> Operands<'a> {
    pub fn get(self, row: u64, lane: u64) -> u64 {
        self.rows[(row * self.width + lane) as usize]
    }

    /// A component that a lane stores.
    pub fn value(self, component: u64, lane: u64) -> u64 {
        self.get(VALUES + component, lane)
    }

    /// Its unset bits, for a probe that carries those.
    pub fn unset_bits(self, probe: &Probe, component: u64, lane: u64) -> u64 {
        self.value(component + if probe.compares_values() { probe.components } else { 0 }, lane)
    }

    /// For accesses of `size` bytes. A lane that is out of bounds is left out, for its slow path to report.
    pub fn runs(self, descriptors: &'a [Descriptor], size: u64, writes: bool) -> impl Iterator<Item = Run> + 'a {
        let row = |row: u64| &self.rows[(row * self.width) as usize..][..self.width as usize];
        let (objects, offsets, mut left) = (row(OBJECTS), row(OFFSETS), self.lanes);
        let next = move || {
            let first = (left != 0).then(|| left.trailing_zeros() as usize)?;
            left &= left - 1;
            let Some((object, start, room)) = locate(descriptors, objects[first] as usize, offsets[first], writes)
            else {
                return Some(None);
            };
            let (mut end, mut length) = (first + 1, size);
            while end < objects.len()
                && left >> end & 1 != 0
                && (objects[end], offsets[end]) == (objects[first], offsets[first].wrapping_add(length))
                && length + size <= room
            {
                (end, length, left) = (end + 1, length + size, left & (left - 1));
            }
            Some((size <= room).then_some(Run {
                lanes: first as u64..end as u64,
                object,
                bytes: start..start + length,
            }))
        };
        std::iter::from_fn(next).flatten()
    }
}

/// The object and the offset, and how many bytes follow.
#[inline]
fn locate(descriptors: &[Descriptor], mut object: usize, mut offset: u64, writes: bool) -> Option<(usize, u64, u64)> {
    if object == UNTRACED_OBJECT {
        object = descriptors.iter().position(|it| offset.wrapping_sub(it.address) < it.size)?;
        offset -= descriptors[object].address;
    }
    let descriptor = descriptors.get(object)?;
    let size = if writes { descriptor.writable_size } else { descriptor.size };
    Some((object, offset, size.checked_sub(offset)?))
}
