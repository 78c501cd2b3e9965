//! Chooses the dimension along which lanes lie, and the order of the vectors. Kernels often take their row from
//! `get_global_id(0)`, and then neighbours in memory are neighbours along another dimension.

use super::context::Request;
use super::cost::weighted_cost;
use crate::abi::{Geometry, Space};
use crate::compiler::analysis::divergence::Divergence;
use crate::compiler::analysis::shape::{Shape, Shapes};
use crate::compiler::ir::{Access, Function, Id, Op, Value};
use crate::compiler::spec::Spec;
use crate::compiler::tuning::CostTuning;

pub fn divergence_for(function: &Function, geometry: Geometry) -> Divergence {
    Divergence::new(function, Some(geometry.dimensions()[0]))
}

/// Another geometry must clearly beat the launch's own, since the estimate is rough.
pub fn best_geometry(function: &Function, request: Request) -> (Geometry, Divergence) {
    let tuning = &request.tuning().cost;
    let assess = |geometry| {
        let divergence = divergence_for(function, geometry);
        (access_cost(function, &divergence.shapes, tuning), (geometry, divergence))
    };
    let (own_cost, own) = assess(request.spec.geometry);
    // A cost of 0 is that of a dimension which the kernel's accesses ignore.
    let is_better = |cost: u64| cost > 0 && 100 * cost < tuning.max_turned_percent * own_cost;
    let better = alternatives(request.spec).map(assess).filter(|&(cost, _)| is_better(cost));
    better.min_by_key(|&(cost, _)| cost).map_or(own, |(_, other)| other)
}

/// The other geometries that the launch allows.
fn alternatives(spec: &Spec) -> impl Iterator<Item = Geometry> {
    let long = (0..3).filter(|&dimension| spec.long_dimensions[dimension]);
    let along = |lane_dimension| match spec.geometry {
        Geometry::Flat { .. } => Geometry::Flat { lane_dimension },
        _ => Geometry::Groups { lane_dimension },
    };
    long.map(along).filter(|&other| other != spec.geometry)
}

/// Roughly what the kernel's accesses to shared memory cost, if lanes differ as `shapes` says.
fn access_cost(function: &Function, shapes: &Shapes, tuning: &CostTuning) -> u64 {
    let cost = |access: &Access| match shapes.of(access.offset) {
        _ if access.space == Space::Private => 0,
        Shape::Uniform => 0,
        shape => match shape.stride().map(i64::unsigned_abs) {
            Some(stride) if stride <= access.bytes() => 1,
            Some(stride) if stride <= tuning.max_strided_elements * access.bytes() => tuning.strided_access,
            _ => tuning.per_lane_access,
        },
    };
    weighted_cost(function, tuning, |value| function.access(value).map_or(0, cost))
}

/// Whether a vector mostly touches the cache lines that the one in the row before did, as in a matrix product or a
/// transposition. Then loop tiling pays.
pub fn reuses_across_rows(function: &Function, shapes: &Shapes, geometry: Geometry, tuning: &CostTuning) -> bool {
    let rows = geometry.dimensions()[1];
    let asks_for_row = |op: &Op| matches!(*op, Op::Id(id) if id == Id::Global(rows));
    if !matches!(geometry, Geometry::Flat { .. }) || !function.any_in(function.blocks(), asks_for_row) {
        return false;
    }
    let across_rows = Divergence::new(function, Some(rows)).shapes;
    let is_near = |shapes: &Shapes, access: &Access| {
        shapes.of(access.offset).stride().is_some_and(|stride| stride.unsigned_abs() <= access.bytes())
    };
    let is_in_loop = |value: Value| function[value].block.is_some_and(|block| function[block].loop_depth > 0);
    let count = |reuses: bool| {
        weighted_cost(function, tuning, |value| match function.access(value) {
            Some(access) if access.space == Space::Global && !shapes.is_uniform(access.offset) => {
                let is_scattered = is_in_loop(value) || !is_near(shapes, access);
                u64::from((is_scattered && is_near(&across_rows, access)) == reuses)
            }
            _ => 0,
        })
    };
    count(true) >= count(false).max(1)
}
