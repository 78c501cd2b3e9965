//! Instructions that compute a value from their operands alone.

use super::simd::Simd;
use super::values::Values;
use crate::compiler::ir::{self, BinaryOp, Conversion, FloatRelation, Intrinsic, Op, Relation, Sign};
use crate::compiler::llvm::{Builder, FloatPredicate, IntPredicate, Opcode, Type, Value};

pub fn compute(values: &Values, instruction: ir::Value) -> Value {
    let (function, simd, builder) = (values.function, values.simd, values.simd.builder);
    let (op, is_scalar) = (function.op(instruction), values.is_scalar(instruction));
    if !is_scalar
        && function.ty(instruction) == ir::Type::BOOL
        && let Some(mask) = combine_masks(values, op)
    {
        return mask;
    }
    let ty = values.scalar_type(instruction);
    let ty = if is_scalar { ty } else { ty.vector(simd.lanes) };
    let operand = |value| if is_scalar { values.scalar(value) } else { values.plain_vector(value) };
    match *op {
        // A count or a condition that all lanes share picks a cheaper instruction.
        Op::Binary(op, left, count) if op.is_shift() && !is_scalar && values.is_uniform(count) => {
            binary(builder, op, operand(left), simd.splat(wrap_count(builder, values.scalar(count))))
        }
        Op::Select(condition, if_true, if_false) if values.is_uniform(condition) => {
            builder.select(values.scalar(condition), operand(if_true), operand(if_false))
        }
        _ => build_operation(builder, op, ty, op.operands().map(operand).collect()),
    }
}

/// On scalars, or element by element on vectors of any one length. The result has the type `ty`.
pub fn build_operation(builder: &Builder, op: &Op, ty: Type, operands: Vec<Value>) -> Value {
    match *op {
        Op::Binary(op, ..) if op.is_shift() => binary(builder, op, operands[0], wrap_count(builder, operands[1])),
        Op::Binary(op, ..) => binary(builder, op, operands[0], operands[1]),
        Op::Negate(_) => builder.fneg(operands[0]),
        Op::Compare(relation, ..) => compare(builder, relation, operands[0], operands[1]),
        Op::CompareFloats(relation, ..) => builder.compare_floats(float_predicate(relation), operands[0], operands[1]),
        Op::Convert(conversion, _) => convert(builder, conversion, operands[0], ty),
        Op::Select(..) => builder.select(operands[0], operands[1], operands[2]),
        Op::Intrinsic(ref intrinsic, _) => call_intrinsic(builder, intrinsic, ty, operands),
        _ => unreachable!("{op:?} is no arithmetic"),
    }
}

/// LLVM may have proved a shift's count small for the active lanes only.
fn wrap_count(builder: &Builder, count: Value) -> Value {
    builder.urem(count, count.ty().int(count.ty().bits().into()))
}

/// Logic on masks as they are, without narrowing them to `i1`.
fn combine_masks(values: &Values, op: &Op) -> Option<Value> {
    let (Simd { builder, .. }, mask) = (values.simd, |value| values.vector(value));
    Some(match *op {
        Op::Binary(op @ (BinaryOp::And | BinaryOp::Or | BinaryOp::Xor), left, right) => {
            binary(builder, op, mask(left), mask(right))
        }
        Op::Select(condition, if_true, if_false) if values.function.as_int(if_true).is_some_and(|it| it != 0) => {
            builder.or(mask(condition), mask(if_false))
        }
        Op::Select(condition, if_true, if_false) => {
            let condition = mask(condition);
            builder.or(builder.and(condition, mask(if_true)), builder.and(builder.not(condition), mask(if_false)))
        }
        _ => return None,
    })
}

pub fn binary(builder: &Builder, op: BinaryOp, left: Value, right: Value) -> Value {
    use {BinaryOp::*, Opcode::*};
    let extremum = |name| builder.apply(name, &[left, right]);
    let opcode = match op {
        UMin => return extremum("llvm.umin"),
        UMax => return extremum("llvm.umax"),
        SMin => return extremum("llvm.smin"),
        SMax => return extremum("llvm.smax"),
        Add => LLVMAdd,
        Sub => LLVMSub,
        Mul => LLVMMul,
        UDiv => LLVMUDiv,
        SDiv => LLVMSDiv,
        URem => LLVMURem,
        SRem => LLVMSRem,
        Shl => LLVMShl,
        LShr => LLVMLShr,
        AShr => LLVMAShr,
        And => LLVMAnd,
        Or => LLVMOr,
        Xor => LLVMXor,
        FAdd => LLVMFAdd,
        FSub => LLVMFSub,
        FMul => LLVMFMul,
        FDiv => LLVMFDiv,
        FRem => LLVMFRem,
    };
    builder.binary(opcode, left, right)
}

pub fn compare(builder: &Builder, relation: Relation, left: Value, right: Value) -> Value {
    use {IntPredicate::*, Relation::*, Sign::*};
    let predicate = match relation {
        Equal => LLVMIntEQ,
        NotEqual => LLVMIntNE,
        Less(Signed) => LLVMIntSLT,
        AtMost(Signed) => LLVMIntSLE,
        Greater(Signed) => LLVMIntSGT,
        AtLeast(Signed) => LLVMIntSGE,
        Less(Unsigned) => LLVMIntULT,
        AtMost(Unsigned) => LLVMIntULE,
        Greater(Unsigned) => LLVMIntUGT,
        AtLeast(Unsigned) => LLVMIntUGE,
    };
    builder.compare(predicate, left, right)
}

fn float_predicate(FloatRelation { less, equal, greater, unordered }: FloatRelation) -> FloatPredicate {
    use FloatPredicate::*;
    let [ordered, or_unordered] = match (less, equal, greater) {
        (false, false, false) => [LLVMRealPredicateFalse, LLVMRealUNO],
        (false, false, true) => [LLVMRealOGT, LLVMRealUGT],
        (false, true, false) => [LLVMRealOEQ, LLVMRealUEQ],
        (false, true, true) => [LLVMRealOGE, LLVMRealUGE],
        (true, false, false) => [LLVMRealOLT, LLVMRealULT],
        (true, false, true) => [LLVMRealONE, LLVMRealUNE],
        (true, true, false) => [LLVMRealOLE, LLVMRealULE],
        (true, true, true) => [LLVMRealORD, LLVMRealPredicateTrue],
    };
    if unordered { or_unordered } else { ordered }
}

fn convert(builder: &Builder, conversion: Conversion, operand: Value, to: Type) -> Value {
    use {Conversion::*, Opcode::*, Sign::*};
    let opcode = match conversion {
        Truncate => LLVMTrunc,
        Extend(Signed) => LLVMSExt,
        Extend(Unsigned) => LLVMZExt,
        IntToFloat(Signed) => LLVMSIToFP,
        IntToFloat(Unsigned) => LLVMUIToFP,
        FloatToInt(Signed) => LLVMFPToSI,
        FloatToInt(Unsigned) => LLVMFPToUI,
        FloatTruncate => LLVMFPTrunc,
        FloatExtend => LLVMFPExt,
        Bitcast => LLVMBitCast,
    };
    let result = builder.cast(opcode, operand, to);
    // To LLVM, a float that does not fit gives poison.
    if matches!(conversion, FloatToInt(_)) { builder.freeze(result) } else { result }
}

fn call_intrinsic(builder: &Builder, intrinsic: &Intrinsic, ty: Type, mut operands: Vec<Value>) -> Value {
    let never_poison = Some(builder.bool(false));
    let (name, immediate) = match intrinsic {
        Intrinsic::Abs => ("llvm.abs", never_poison),
        Intrinsic::LeadingZeros => ("llvm.ctlz", never_poison),
        Intrinsic::TrailingZeros => ("llvm.cttz", never_poison),
        Intrinsic::UnsignedSaturatingSub => ("llvm.usub.sat", None),
        Intrinsic::SquareRoot => ("llvm.sqrt", None),
        Intrinsic::IsFloatClass(classes) => ("llvm.is.fpclass", Some(builder.i32((*classes).into()))),
        Intrinsic::Other(name) => (name.as_str(), None),
    };
    operands.extend(immediate);
    match (name, &operands[..]) {
        // Against a constant, LLVM's own code is right and shorter.
        (_, &[x, y]) if x.is_constant() || y.is_constant() => builder.intrinsic(name, ty, &operands),
        ("llvm.minimumnum", &[x, y]) => float_extremum(builder, FloatPredicate::LLVMRealOLT, Opcode::LLVMOr, x, y),
        ("llvm.maximumnum", &[x, y]) => float_extremum(builder, FloatPredicate::LLVMRealOGT, Opcode::LLVMAnd, x, y),
        _ => builder.intrinsic(name, ty, &operands),
    }
}

/// `fmin` or `fmax`, which pass over a NaN and take -0 to be less than 0: `tie` combines the bits of equal operands.
///
/// With AVX-512, LLVM 22's code for its intrinsics returns the NaN if it knows that the other operand is none.
fn float_extremum(builder: &Builder, beats: FloatPredicate, tie: Opcode, x: Value, y: Value) -> Value {
    let bits = |value: Value| builder.bitcast(value, value.ty().with_int_bits(value.ty().bits()));
    let better = builder.select(builder.compare_floats(beats, y, x), y, x);
    let tied = builder.bitcast(builder.binary(tie, bits(x), bits(y)), x.ty());
    let ordered = builder.select(builder.compare_floats(FloatPredicate::LLVMRealOEQ, x, y), tied, better);
    builder.select(builder.compare_floats(FloatPredicate::LLVMRealUNO, x, x), y, ordered)
}
