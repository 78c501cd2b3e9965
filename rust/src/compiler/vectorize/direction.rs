//! Chooses the dimension along which lanes lie. Kernels often take their row from `get_global_id(0)`, and then
//! neighbours in memory are neighbours along another dimension.

use super::order::Order;
use super::shape::{Shape, Shapes};
use crate::compiler::layout::{Geometry, Space};
use crate::compiler::middle::Access;
use crate::compiler::variant::Variant;

/// Relative to a contiguous access.
const STRIDED_COST: u64 = 3;
const PER_LANE_COST: u64 = 8;

/// The other geometries that the launch allows.
pub fn alternatives(variant: &Variant) -> impl Iterator<Item = Geometry> {
    let long = (0..3).filter(|&dimension| variant.long_dimensions[dimension]);
    long.map(|lane_dimension| Geometry::Flat { lane_dimension }).filter(|&other| other != variant.geometry)
}

/// Roughly what the kernel's accesses to global memory cost, if lanes differ as `shapes` says.
pub fn access_cost(order: &Order, shapes: &Shapes) -> u64 {
    let cost = |access: Access| match shapes.of(access.offset) {
        _ if access.space != Space::Global => 0,
        Shape::Uniform => 0,
        shape => match shape.stride().map(i64::unsigned_abs) {
            Some(stride) if stride <= access.bytes() => 1,
            Some(stride) if stride <= 4 * access.bytes() => STRIDED_COST,
            _ => PER_LANE_COST,
        },
    };
    order.weigh(|instruction| Access::of(instruction).map_or(0, cost))
}
