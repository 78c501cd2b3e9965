//! Chooses the dimension along which lanes lie, and the order of the vectors. Kernels often take their row from
//! `get_global_id(0)`, and then neighbours in memory are neighbours along another dimension.

use super::order::Order;
use super::shape::{Shape, Shapes};
use crate::abi::{Geometry, Space};
use crate::compiler::legalize::{Access, Id, Op};
use crate::compiler::llvm::Value;
use crate::compiler::spec::Spec;

/// Relative to a contiguous access.
const STRIDED_COST: u64 = 3;
const PER_LANE_COST: u64 = 8;

/// The other geometries that the launch allows.
pub fn alternatives(spec: &Spec) -> impl Iterator<Item = Geometry> {
    let long = (0..3).filter(|&dimension| spec.long_dimensions[dimension]);
    let along = |lane_dimension| match spec.geometry {
        Geometry::Flat { .. } => Geometry::Flat { lane_dimension },
        _ => Geometry::Groups { lane_dimension },
    };
    long.map(along).filter(|&other| other != spec.geometry)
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
/// transposition.
pub fn reuses_across_rows(order: &Order, shapes: &Shapes, geometry: Geometry) -> bool {
    let rows = geometry.dimensions()[1];
    let asks_for_row = |call: Value| Op::of(call) == Some(Op::Id) && Id::of(call) == Id::Global(rows);
    if !matches!(geometry, Geometry::Flat { .. }) || !order.all_instructions().any(asks_for_row) {
        return false;
    }
    let mut across_rows = Shapes::across_lanes(Geometry::Flat { lane_dimension: rows });
    super::propagate(order, &mut across_rows);

    let is_near = |shapes: &Shapes, access: &Access| {
        shapes.of(access.offset).stride().is_some_and(|stride| stride.unsigned_abs() <= access.bytes())
    };
    let depths = order.loop_depths();
    let is_in_loop = |call: Value| order.node_of(call).is_some_and(|node| depths[node] > 0);
    let weigh = |reuses: bool| {
        order.weigh(|call| match Access::of(call) {
            Some(access) if access.space == Space::Global && shapes.of(access.offset) != Shape::Uniform => {
                let is_scattered = is_in_loop(call) || !is_near(shapes, &access);
                u64::from((is_scattered && is_near(&across_rows, &access)) == reuses)
            }
            _ => 0,
        })
    };
    weigh(true) >= weigh(false).max(1)
}
