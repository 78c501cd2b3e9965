//! Chooses the dimension along which lanes lie. Kernels often take their row from `get_global_id(0)`, and then
//! neighbours in memory are neighbours along another dimension.

use super::order::Order;
use super::shape::{Shape, Shapes};
use crate::compiler::layout::{Geometry, Space};
use crate::compiler::llvm::Value;
use crate::compiler::middle::Access;
use crate::compiler::variant::Variant;

/// Relative to a contiguous access.
const STRIDED_COST: u64 = 3;
const PER_LANE_COST: u64 = 8;

/// The other geometries that the launch allows.
pub fn alternatives(variant: &Variant) -> impl Iterator<Item = Geometry> {
    let long = (0..3).filter(|&dimension| variant.long_dimensions[dimension]);
    let along = |lane_dimension| match variant.geometry {
        Geometry::Flat { .. } => Geometry::Flat { lane_dimension },
        _ => Geometry::Groups { lane_dimension },
    };
    long.map(along).filter(|&other| other != variant.geometry)
}

/// Roughly what the kernel's accesses to shared memory cost, if lanes differ as `shapes` says.
pub fn access_cost(order: &Order, shapes: &Shapes) -> u64 {
    let cost = |access: Access| match shapes.of(access.offset) {
        _ if access.space == Space::Private => 0,
        Shape::Uniform => 0,
        shape => match shape.stride().map(i64::unsigned_abs) {
            Some(stride) if stride <= access.bytes() => 1,
            Some(stride) if stride <= 4 * access.bytes() => STRIDED_COST,
            _ => PER_LANE_COST,
        },
    };
    order.weigh(|instruction| Access::of(instruction).map_or(0, cost))
}

/// Whether a vector mostly touches the cache lines that the one in the row before did, as in a matrix product or a
/// transposition. `across_rows` has the shapes along the next axis.
pub fn reuses_across_rows(order: &Order, shapes: &Shapes, across_rows: &Shapes) -> bool {
    let is_near = |shapes: &Shapes, access: &Access| {
        shapes.of(access.offset).stride().is_some_and(|stride| stride.unsigned_abs() <= access.bytes())
    };
    let is_in_loop = |call: Value| order.loops().any(|nodes| order.node_of(call).is_some_and(|it| nodes.contains(&it)));
    let weigh = |reuses: bool| {
        order.weigh(|call| match Access::of(call) {
            Some(access) if access.space == Space::Global && shapes.of(access.offset) != Shape::Uniform => {
                let is_scattered = is_in_loop(call) || !is_near(shapes, &access);
                u64::from((is_scattered && is_near(across_rows, &access)) == reuses)
            }
            _ => 0,
        })
    };
    weigh(true) >= weigh(false).max(1)
}
