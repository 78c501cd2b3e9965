//! Upper bounds on offsets, which spare the checks of small indices into objects of known size.
//!
//! A bound holds in every lane, active or not, so it relies on no flag and on no branch that lanes may take differently.

use crate::compiler::legalize::{Id, Op};
use crate::compiler::llvm::{IntPredicate, Opcode, Value};

const MOST_DEPTH: u32 = 10;

/// `group_extent` is the number of positions along each dimension, counting the lanes past a row's end.
pub fn upper_bound(value: Value, group_extent: Option<[u64; 3]>) -> u64 {
    bound(value, group_extent, 0)
}

fn bound(value: Value, group_extent: Option<[u64; 3]>, depth: u32) -> u64 {
    use Opcode::*;
    let highest = |value: Value| u64::MAX >> 64u32.saturating_sub(value.ty().bits());
    if let Some(constant) = value.as_int() {
        return constant as u64 & highest(value);
    }
    let of = |index| bound(value.operand(index), group_extent, depth + 1);
    let constant = || value.operand(1).as_int().and_then(|it| u64::try_from(it).ok());
    let count = || constant().filter(|&count| count < value.ty().bits().into());
    let found = || match value.opcode().filter(|_| depth < MOST_DEPTH && value.ty().bits() <= 64)? {
        LLVMAdd | LLVMOr | LLVMXor => of(0).checked_add(of(1)),
        LLVMMul => of(0).checked_mul(of(1)),
        LLVMShl => of(0).checked_mul(1 << count()?),
        LLVMLShr => Some(of(0) >> count()?),
        LLVMUDiv => of(0).checked_div(constant()?),
        LLVMURem => constant()?.checked_sub(1),
        LLVMAnd => Some(of(0).min(of(1))),
        LLVMPHI => counter_bound(value),
        LLVMSelect => Some(of(1).max(of(2))),
        LLVMZExt | LLVMTrunc => Some(of(0)),
        LLVMSExt => Some(of(0)).filter(|&bound| bound <= highest(value.operand(0)) / 2),
        LLVMCall if value.intrinsic().as_deref() == Some("llvm.umin") => Some(of(0).min(of(1))),
        LLVMCall
            if Op::of(value) == Some(Op::Id)
                && let Id::Position(dimension) = Id::of(value) =>
        {
            Some(group_extent?[dimension] - 1)
        }
        _ => None,
    };
    found().map_or(highest(value), |bound| bound.min(highest(value)))
}

/// The bound of a loop's counter that goes up from one constant towards another.
fn counter_bound(phi: Value) -> Option<u64> {
    let small = |value: Value| {
        value.as_int().filter(|it| (0..1 << 30).contains(it) && phi.ty().bits() >= 32).map(|it| it as u64)
    };
    let mut edges = phi.incoming();
    edges.sort_by_key(|(value, _)| !value.is_constant());
    let [(start, _), (next, latch)] = edges[..] else { return None };
    let step = (next.is_a(Opcode::LLVMAdd) && next.operand(0) == phi).then(|| small(next.operand(1)))??;
    let test = latch.terminator().condition().filter(|it| it.is_a(Opcode::LLVMICmp))?;
    let repeats_if_less = matches!(test.int_predicate(), IntPredicate::LLVMIntSLT | IntPredicate::LLVMIntULT)
        && latch.successors()[0] == phi.block()
        && latch.successors()[1] != phi.block();
    let below = small(test.operand(1)).filter(|_| repeats_if_less)?.saturating_sub(1);
    let last = [(next, below), (phi, below + step)].into_iter().find(|&(tested, _)| tested == test.operand(0))?.1;
    Some(last.max(small(start)?))
}
