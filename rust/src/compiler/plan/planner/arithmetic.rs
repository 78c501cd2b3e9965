//! Decides how values are computed across lanes: the width of masks, and how vectors are divided.

use crate::compiler::analysis::shape::{Shape, Shapes};
use crate::compiler::ir::{FloatFormat, Function, Op, Type, Value};
use crate::compiler::plan::lanes::{Division, LanePlan};
use crate::compiler::plan::packs::Packs;
use crate::compiler::target::Target;

pub fn plan_lanes(function: &Function, target: &Target, count: u64, shapes: Shapes, packs: Packs) -> LanePlan {
    let vectors = || function.instructions().filter(|&it| !shapes.of(it).is_exact());
    LanePlan {
        count,
        mask_bits: if target.has_mask_registers || count == 1 { 1 } else { usual_width(function, &shapes) },
        divisions: vectors().filter_map(|value| Some((value, division(function, value)?))).collect(),
        shapes,
        packs,
    }
}

/// Without mask registers, LLVM would pack a vector of `i1` at each block's end and unpack it at the next's start. So
/// a mask has the width of the values that it mostly selects between.
fn usual_width(function: &Function, shapes: &Shapes) -> u32 {
    let types = || function.instructions().filter(|&it| shapes.of(it) == Shape::Varying).map(|it| function.ty(it));
    let doubles = types().filter(|&ty| ty == Type::Float(FloatFormat::Double)).count();
    if doubles > types().filter(|ty| ty.bits() == 32).count() { 64 } else { 32 }
}

/// No target divides vectors of integers, and LLVM would take most of them lane by lane.
fn division(function: &Function, value: Value) -> Option<Division> {
    let Op::Binary(op, _, divisor) = *function.op(value) else { return None };
    Some(match (function.ty(value).bits(), function.as_int(divisor)) {
        _ if !op.is_division() => return None,
        // LLVM turns these into shifts or products. With 0 or -1, an inactive lane could trap.
        (bits, Some(constant @ (..-1 | 1..))) if bits != 64 || constant.unsigned_abs().is_power_of_two() => {
            return None;
        }
        (64, Some(constant)) if constant.unsigned_abs() > 1 => Division::ByConstant(constant),
        (64, _) => Division::ThroughDoubleIfSmall,
        (..=32, _) => Division::ThroughDouble,
        _ => Division::EachLane,
    })
}
