//! The operations of a sub-group, which is the vector. Floats are combined in one fixed order.

use super::active::Active;
use super::arithmetic::binary;
use crate::abi::SUB_GROUP_ITEMS;
use crate::compiler::ir::{self, BinaryOp, Combination, CrossLane};
use crate::compiler::llvm::{Builder, FloatPredicate, Type, Value};

/// Gives a scalar or a vector.
pub fn across_lanes(active: Active, op: CrossLane, value: ir::Value, lane: ir::Value) -> Value {
    let Active { builder, simd, values, mask, .. } = active;
    assert_eq!(simd.lanes, SUB_GROUP_ITEMS, "a sub-group is one vector");
    let vector = values.vector(value);
    let operands = |by| simd.blend(mask, vector, identity(by, vector.ty()));
    // Each lane gets the element that lies so far below it.
    let shifted = |by, vector: Value, far: u64| {
        builder.shuffle(identity(by, vector.ty()), vector, simd.lanes - far..2 * simd.lanes - far)
    };
    let scan = |by| {
        (0..simd.lanes.ilog2())
            .fold(operands(by), |sums, step| combine(builder, by, shifted(by, sums, 1 << step), sums))
    };
    match op {
        CrossLane::Ballot => {
            builder.resize(simd.bits(active.lanes_where(builder.ne(vector, vector.ty().zero()))), 32, false)
        }
        CrossLane::Shuffle => shuffle(active, vector, lane),
        CrossLane::Reduce(by) => simd.reduce(operands(by), |low, high| combine(builder, by, low, high)),
        CrossLane::InclusiveScan(by) => scan(by),
        CrossLane::ExclusiveScan(by) => shifted(by, scan(by), 1),
    }
}

/// A lane beyond the vector wraps around.
fn shuffle(Active { builder, simd, values, .. }: Active, vector: Value, lane: ir::Value) -> Value {
    let wrapped = |lanes: Value| builder.and(lanes, lanes.ty().int(simd.lanes as i64 - 1));
    if values.is_uniform(lane) {
        return builder.extract(vector, wrapped(values.scalar(lane)));
    }
    let lanes = wrapped(values.vector(lane));
    let sources = || (0..simd.lanes).map(|index| builder.member(lanes, index));
    match lanes.is_constant().then(|| sources().map(|it| Some(it.as_int()? as u64)).collect::<Option<Vec<_>>>()) {
        Some(Some(picks)) => builder.pick(vector, picks),
        _ => builder.assemble(vector.ty(), sources().map(|source| builder.extract(vector, source))),
    }
}

fn identity(combination: Combination, ty: Type) -> Value {
    let lowest = i64::MIN >> (64 - ty.bits());
    match (combination, ty.element().is_float()) {
        (Combination::Add | Combination::UnsignedMax, _) => ty.zero(),
        (Combination::UnsignedMin, _) => ty.int(-1),
        (Combination::SignedMin, false) => ty.int(!lowest),
        (Combination::SignedMax, false) => ty.int(lowest),
        (Combination::SignedMin, true) => ty.float(f64::INFINITY),
        (Combination::SignedMax, true) => ty.float(f64::NEG_INFINITY),
    }
}

fn combine(builder: &Builder, combination: Combination, left: Value, right: Value) -> Value {
    let better = |beats| builder.select(builder.compare_floats(beats, right, left), right, left);
    let op = match (combination, left.ty().element().is_float()) {
        (Combination::SignedMin, true) => return better(FloatPredicate::LLVMRealOLT),
        (Combination::SignedMax, true) => return better(FloatPredicate::LLVMRealOGT),
        (Combination::Add, true) => BinaryOp::FAdd,
        (Combination::Add, false) => BinaryOp::Add,
        (Combination::SignedMin, false) => BinaryOp::SMin,
        (Combination::SignedMax, false) => BinaryOp::SMax,
        (Combination::UnsignedMin, _) => BinaryOp::UMin,
        (Combination::UnsignedMax, _) => BinaryOp::UMax,
    };
    binary(builder, op, left, right)
}
