//! Tests what the speculative version assumes. Each test goes on if it holds, and else to `bailout`.

use super::active::Active;
use super::arithmetic::{binary, compare};
use super::branches::Branches;
use crate::compiler::analysis::guard::Predicate;
use crate::compiler::ir::{self, BinaryOp, Relation, Sign};
use crate::compiler::llvm::Block;
use crate::compiler::plan::GuardPlan;

pub fn test_guard(Active { builder, simd, values, .. }: Active, plan: &GuardPlan, bailout: Block) {
    let (guard, sign) = (plan.guard, plan.guard.sign.unwrap_or(Sign::Unsigned));
    let (ty, span) = (values.scalar_type(guard.operand), simd.span(guard.stride));
    let at_most = |left, right| compare(builder, Relation::AtMost(sign), left, right);
    let lowest_lane = |affine: ir::Value| builder.add(values.scalar(affine), ty.int(span.min(0)));
    let highest_of_type = if sign == Sign::Signed { i64::MAX >> (64 - ty.bits()) } else { -1 };
    for &operand in &plan.may_wrap {
        builder.likely(at_most(lowest_lane(operand), ty.int(highest_of_type - span.abs())), bailout);
    }

    let lowest = lowest_lane(guard.operand);
    let highest = builder.add(lowest, ty.int(span.abs()));
    let holds = match guard.predicate {
        Predicate::Parallel(_) => return,
        Predicate::Misses(other) => builder.ult(ty.int(span.abs()), builder.sub(values.scalar(other), lowest)),
        Predicate::AtMost(limit) => at_most(highest, values.scalar(limit)),
        Predicate::AtLeast(limit) => at_most(values.scalar(limit), lowest),
        Predicate::SameQuotient(divisor) => {
            let (op, divisor) =
                (if sign == Sign::Signed { BinaryOp::SRem } else { BinaryOp::URem }, values.scalar(divisor));
            builder.likely(at_most(ty.zero(), lowest), bailout);
            builder.not(at_most(divisor, builder.add(binary(builder, op, lowest, divisor), ty.int(span))))
        }
        Predicate::SameHighBits(low_bits) => builder.ult(builder.xor(lowest, highest), ty.int(1 << low_bits)),
        Predicate::Selected(condition, wanted) => builder.eq(values.scalar(condition), builder.bool(wanted)),
    };
    builder.likely(holds, bailout);
}

/// Tests that a condition is `wanted` in all active lanes.
pub fn test_condition(active: Active, condition: ir::Value, wanted: bool, bailout: Block) {
    let Active { builder, simd, values, mask, .. } = active;
    let holds = if values.is_uniform(condition) {
        builder.eq(values.scalar(condition), builder.bool(wanted))
    } else {
        let differs = builder.xor(values.vector(condition), simd.mask_type.int(-i64::from(wanted)));
        builder.not(simd.any(builder.and(mask, differs)))
    };
    builder.likely(holds, bailout);
}
