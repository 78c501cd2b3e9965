//! A box of a launch's work-items, and the units into which one piece of code divides it.
//!
//! A box means the same work-items to any code, whatever its geometry and lanes. So one code can take over from
//! another.

#![forbid(unsafe_code)]

use crate::abi::{Geometry, Layout, NdRange};

/// By dimension, and not counting the range's offset. It is never empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Subrange {
    from: [usize; 3],
    to: [usize; 3],
}

/// The work-items of one unit: a work-group, or a vector in each of a few rows.
#[derive(Clone, Copy)]
pub struct UnitShape {
    /// By dimension.
    size: [usize; 3],
    /// The dimension of each axis. Units are counted with axis 0 fastest.
    dimensions: [usize; 3],
    is_vector: bool,
}

impl UnitShape {
    pub fn new(layout: &Layout, local: [usize; 3]) -> UnitShape {
        UnitShape::of(layout.geometry, [layout.lanes, layout.unit_rows].map(|it| it as usize), local)
    }

    fn of(geometry: Geometry, [lanes, rows]: [usize; 2], local: [usize; 3]) -> UnitShape {
        match geometry {
            Geometry::Flat { .. } => {
                let (dimensions, mut size) = (geometry.dimensions(), [1; 3]);
                (size[dimensions[0]], size[dimensions[1]]) = (lanes, rows);
                UnitShape { size, dimensions, is_vector: true }
            }
            _ => UnitShape { size: local, dimensions: [0, 1, 2], is_vector: false },
        }
    }

    pub fn items(self) -> u64 {
        self.size.iter().product::<usize>() as u64
    }

    /// Where the unit with these indices starts in `subrange`, as [`Worker::from`](crate::abi::Worker::from) has it.
    pub(super) fn corner(self, subrange: Subrange, unit: [u64; 3]) -> [u64; 3] {
        [0, 1, 2].map(|axis| {
            let dimension = self.dimensions[axis];
            let (from, size) = (subrange.from[dimension] as u64, self.size[dimension] as u64);
            // Code masks the lanes beyond the range's end, but not the rows.
            let end = if axis == 0 { u64::MAX } else { subrange.to[dimension] as u64 };
            if self.is_vector { (from + unit[axis] * size).min(end) } else { from / size + unit[axis] }
        })
    }
}

impl Subrange {
    pub fn whole(range: &NdRange) -> Subrange {
        Subrange { from: [0; 3], to: range.global }
    }

    /// This saturates.
    pub fn items(self) -> u64 {
        (0..3).fold(1, |items, dimension| items.saturating_mul((self.to[dimension] - self.from[dimension]) as u64))
    }

    /// The units along each axis.
    pub(super) fn extent(self, shape: UnitShape) -> [u64; 3] {
        shape.dimensions.map(|it| (self.to[it] - self.from[it]).div_ceil(shape.size[it]) as u64)
    }

    /// This saturates.
    pub fn units(self, shape: UnitShape) -> u64 {
        self.extent(shape).into_iter().fold(1, u64::saturating_mul)
    }

    /// Whether units of `shape` cover these work-items and no others. Only the range's end masks a vector's lanes.
    pub(super) fn is_whole_units(self, shape: UnitShape, range: &NdRange) -> bool {
        let (from, to, size) = (self.from, self.to, shape.size);
        (0..3).all(|it| match shape.is_vector {
            true => to[it] == range.global[it] || (to[it] - from[it]).is_multiple_of(size[it]),
            false => from[it].is_multiple_of(size[it]) && to[it].is_multiple_of(size[it]),
        })
    }

    /// Whether this is whole units for all code of the geometry of `shape`, on any number of lanes.
    pub fn suits_geometry(self, shape: UnitShape, range: &NdRange) -> bool {
        let along_lanes = shape.dimensions[0];
        self.is_whole_units(shape, range) && (!shape.is_vector || self.to[along_lanes] == range.global[along_lanes])
    }

    /// The first units, at least one and at most `max_units`. The boxes that are left go to `rest`, the last first.
    /// They [suit the geometry](Subrange::suits_geometry) if this one does.
    pub fn take_front(mut self, shape: UnitShape, max_units: u64, mut rest: impl FnMut(Subrange)) -> Subrange {
        let extent = self.extent(shape);
        for axis in [2, 1, 0] {
            let units_per_layer = extent[..axis].iter().copied().fold(1, u64::saturating_mul);
            let (layers, dimension) = ((max_units / units_per_layer).max(1), shape.dimensions[axis]);
            if layers < extent[axis] {
                let mut behind = self;
                behind.from[dimension] += layers as usize * shape.size[dimension];
                self.to[dimension] = behind.from[dimension];
                rest(behind);
            }
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use itertools::iproduct;

    const RANGE: NdRange = NdRange { dimensions: 3, offset: [0; 3], global: [10, 6, 4], local: Some([5, 2, 2]) };

    fn flat(lane_dimension: usize, lanes: usize) -> UnitShape {
        UnitShape::of(Geometry::Flat { lane_dimension }, [lanes, 1], [1; 3])
    }

    fn jammed() -> UnitShape {
        UnitShape::of(Geometry::Flat { lane_dimension: 0 }, [4, 4], [1; 3])
    }

    fn groups() -> UnitShape {
        UnitShape::of(Geometry::PackedGroups, [8, 1], RANGE.local.unwrap())
    }

    #[test]
    fn fronts_of_any_length_cover_each_work_item_once() {
        for (shape, max_units) in iproduct!([flat(0, 4), flat(1, 4), flat(2, 8), flat(0, 1), jammed(), groups()], 1..70)
        {
            let (mut left, mut covered) = (vec![Subrange::whole(&RANGE)], Vec::new());
            while let Some(next) = left.pop() {
                assert!(next.suits_geometry(shape, &RANGE));
                let front @ Subrange { from, to } = next.take_front(shape, max_units, |rest| left.push(rest));
                assert!(front.is_whole_units(shape, &RANGE));
                assert!((next.units(shape).min(max_units) / 2..=max_units).contains(&front.units(shape)));
                covered.extend(iproduct!(from[0]..to[0], from[1]..to[1], from[2]..to[2]));
            }
            covered.sort();
            assert_eq!(covered, iproduct!(0..10, 0..6, 0..4).collect::<Vec<_>>());
        }
    }

    #[test]
    fn the_rest_of_a_row_suits_only_lanes_along_that_row() {
        let rest_of_row = Subrange { from: [4, 0, 0], to: [10, 1, 1] };
        let suited = [flat(0, 8), flat(1, 8), flat(1, 1), groups()].map(|it| rest_of_row.suits_geometry(it, &RANGE));
        assert_eq!(suited, [true, false, false, false]);
    }
}
