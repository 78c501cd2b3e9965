//! Numbers a launch's work-items from 0, group by group.

#![forbid(unsafe_code)]

use crate::abi::{Geometry, NdRange, Worker};

#[derive(Clone, Copy)]
pub struct Numbering {
    geometry: Geometry,
    offset: [u64; 3],
    /// In a flat geometry, which has no barriers, each work-item counts as a group.
    local: [u64; 3],
    groups: [u64; 3],
    /// What a step along each axis of the kernel's loops adds to a work-item's number.
    strides: [u64; 3],
}

/// The work-items of a vector.
#[derive(Clone, Copy)]
pub struct LaneItems {
    first: u64,
    pub stride: u64,
    /// Where the first lies in its group. In a flat geometry, each has its lane for a place.
    first_place: usize,
    place_stride: u64,
}

impl LaneItems {
    pub fn item(self, lane: u64) -> u64 {
        self.first + lane * self.stride
    }

    /// Those from `lane` on.
    pub fn skip(self, lane: u64) -> LaneItems {
        LaneItems { first: self.item(lane), first_place: self.place(lane), ..self }
    }

    /// Among those that a [clock](super::happens_before::GroupClock) serves.
    pub fn place(self, lane: u64) -> usize {
        self.first_place + (lane * self.place_stride) as usize
    }
}

impl Numbering {
    pub fn new(geometry: Geometry, range: &NdRange, local: [usize; 3]) -> Numbering {
        let local = if let Geometry::Flat { .. } = geometry { [1; 3] } else { local.map(|size| size as u64) };
        let groups = [0, 1, 2].map(|it| range.global[it] as u64 / local[it]);
        let [width, height, _] = if let Geometry::Flat { .. } = geometry { groups } else { local };
        let strides = geometry.dimensions().map(|dimension| [1, width, width * height][dimension]);
        Numbering { geometry, offset: range.offset.map(|it| it as u64), local, groups, strides }
    }

    pub fn is_flat(&self) -> bool {
        matches!(self.geometry, Geometry::Flat { .. })
    }

    /// The local size that the launch has been given, if the kernel can tell.
    pub fn chosen_local(&self) -> Option<[u64; 3]> {
        (!self.is_flat()).then_some(self.local)
    }

    pub fn group_items(&self) -> u64 {
        self.local.iter().product()
    }

    pub fn groups(&self) -> u64 {
        self.groups.iter().product()
    }

    pub fn first_of_group(&self, group: [u64; 3]) -> u64 {
        linear(group, self.groups) * self.group_items()
    }

    #[inline]
    pub fn lanes_of(&self, worker: &Worker) -> LaneItems {
        let place = (0..3).map(|axis| worker.position[axis] * self.strides[axis]).sum();
        match self.is_flat() {
            true => LaneItems { first: place, stride: self.strides[0], first_place: 0, place_stride: 1 },
            false => LaneItems {
                first: self.first_of_group(worker.group) + place,
                stride: self.strides[0],
                first_place: place as usize,
                place_stride: self.strides[0],
            },
        }
    }

    pub fn global_id(&self, item: u64) -> [u64; 3] {
        let (group, local) =
            (split(item / self.group_items(), self.groups), split(item % self.group_items(), self.local));
        [0, 1, 2].map(|it| self.offset[it] + group[it] * self.local[it] + local[it])
    }
}

pub fn linear([x, y, z]: [u64; 3], extent: [u64; 3]) -> u64 {
    x + extent[0] * (y + extent[1] * z)
}

fn split(index: u64, extent: [u64; 3]) -> [u64; 3] {
    [index % extent[0], index / extent[0] % extent[1], index / extent[0] / extent[1]]
}
