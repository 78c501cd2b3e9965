//! The rules of the uniformity analysis: an instruction's shape, from those of its operands.

use super::affine::summands;
use super::shape::Shape::{self, *};
use super::shape::Shapes;
use super::uniform_objects::UniformObjects;
use crate::abi::Space;
use crate::compiler::ir::{BinaryOp, Conversion, CrossLane, Function, Id, Intrinsic, Op, Value};
use crate::compiler::tuning::Tuning;

/// `is_blended` says that the lanes may have come to the phi by different edges, or in different iterations.
pub fn of_phi(function: &Function, shapes: &Shapes, phi: Value, is_blended: bool) -> Shape {
    // A back edge's value has no shape in the first round. Leaving it out is what lets a loop's counter be uniform.
    let reached = function.op(phi).operands().filter(|&it| function.is_constant(it) || shapes.is_known(it));
    let shape = reached.map(|it| shapes.of(it)).reduce(Shape::join).unwrap_or(Varying);
    if is_blended { shape.picked_by_lane() } else { shape }
}

/// For lanes that lie along `dimension`.
pub fn of_statement(
    function: &Function,
    shapes: &Shapes,
    objects: &UniformObjects,
    value: Value,
    dimension: usize,
) -> Shape {
    let op = function.op(value);
    match op {
        Op::Id(Id::Global(along) | Id::Position(along)) if *along == dimension => Affine(1),
        Op::Id(Id::Lane) => Affine(1),
        Op::CrossLane(CrossLane::Ballot | CrossLane::Reduce(_), ..) => Uniform,
        Op::CrossLane(CrossLane::Shuffle, ..) if op.operands().any(|it| shapes.is_uniform(it)) => Uniform,
        Op::CrossLane(..) => Varying,
        // Each lane gets an answer of its own, or has memory of its own.
        Op::RuntimeCall { .. } => Varying,
        Op::Access(access) if access.is_atomic() => Varying,
        Op::Access(access) if access.space == Space::Private && !objects.is_object_of(function, access) => Varying,
        _ if op.operands().all(|it| shapes.is_uniform(it)) => Uniform,
        _ if op.operands().all(|it| shapes.of(it).stride() == Some(0)) => Likely(0),
        _ if function.ty(value).is_int() => of_integer(function, shapes, value),
        _ => Varying,
    }
}

fn of_integer(function: &Function, shapes: &Shapes, value: Value) -> Shape {
    let bits = function.ty(value).bits();
    let sum_of = |parts: &[(Value, i64)]| {
        let add = |sum: i64, &(part, factor): &(Value, i64)| {
            Some(sum.wrapping_add(shapes.of(part).stride()?.wrapping_mul(factor)))
        };
        let is_exact = parts.iter().all(|&(part, _)| shapes.of(part).is_exact());
        Shape::with_stride(parts.iter().try_fold(0, add), is_exact, bits)
    };
    if let Some(parts) = summands(function, value) {
        return sum_of(&parts);
    }
    let stride_of = |operand| shapes.of(operand).stride();
    match *function.op(value) {
        Op::Convert(Conversion::Truncate, operand) => sum_of(&[(operand, 1)]),
        // An id is too small to wrap within a vector. Anything else only hardly ever does.
        Op::Convert(Conversion::Extend(_), operand) if matches!(function.op(operand), Op::Id(_)) => {
            sum_of(&[(operand, 1)])
        }
        Op::Convert(Conversion::Extend(_), operand) => Shape::with_stride(stride_of(operand), false, bits),
        Op::Select(condition, if_true, if_false) => match shapes.of(if_true).join(shapes.of(if_false)) {
            shape if shapes.is_uniform(condition) => shape,
            // An index that is mirrored at an edge.
            Varying if [if_true, if_false].into_iter().all(|it| matches!(stride_of(it), Some(1 | -1))) => Likely(1),
            shape => shape.picked_by_lane(),
        },
        Op::Binary(op, left, right) if op.is_extremum() => shapes.of(left).join(shapes.of(right)).guessed(),
        Op::Binary(op, left, right) => {
            let strides = stride_of(left).zip(stride_of(right));
            Shape::with_stride(strides.and_then(|it| likely_stride(op, it, function.as_int(right))), false, bits)
        }
        Op::Intrinsic(Intrinsic::Abs | Intrinsic::UnsignedSaturatingSub, ref operands) => {
            let is_offset_uniformly = operands[1..].iter().all(|&it| stride_of(it) == Some(0));
            Shape::with_stride(stride_of(operands[0]).filter(|_| is_offset_uniformly), false, bits)
        }
        _ => Varying,
    }
}

/// For an operation that splits an index into a row and a column, or puts one together. A row is taken to be longer
/// than a vector, unless `constant`, the right operand, shows that it isn't.
fn likely_stride(op: BinaryOp, (left, right): (i64, i64), constant: Option<i64>) -> Option<i64> {
    use BinaryOp::*;
    let is_below = |limit: i64| constant.is_some_and(|it| (0..limit).contains(&it));
    let is_short = is_below(1 << Tuning::LANE_BITS);
    let (row, column) = ((right == 0).then_some(0), (right == 0).then_some(left));
    let whichever_counts = (left == 0 || right == 0).then_some(left | right);
    match (op, constant) {
        (URem | SRem, _) if !is_short => column,
        (UDiv | SDiv, _) if !is_short => row,
        (LShr | AShr, _) if !is_below(Tuning::LANE_BITS.into()) => row,
        (And, Some(mask)) if mask.trailing_zeros() >= Tuning::LANE_BITS => row,
        (And, Some(mask)) if (mask | mask.wrapping_sub(1)).trailing_ones() < Tuning::LANE_BITS => None,
        (And, _) => whichever_counts,
        (Or | Xor, Some(-1)) => Some(left.wrapping_neg()),
        (Or | Xor, _) if !is_short => whichever_counts,
        _ => None,
    }
}
