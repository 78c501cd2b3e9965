//! Splits vectors, structs and arrays into scalars, so that SIMD lanes can be work-items.
//!
//! Afterwards an outlined store takes its components as separate operands, and an outlined read gives an array of
//! them, which is only ever taken apart.

use super::cfg::Cfg;
use super::error::LegalizeError;
use super::ops::Op;
use crate::compiler::llvm::{Builder, Intrinsic, Module, Opcode, Type, Value};
use rustc_hash::FxHashMap;

pub fn scalarize(module: &Module, function: Value) -> Result<(), LegalizeError> {
    let mut pass = Scalarizer { module, builder: Builder::new(module.context()), parts: FxHashMap::default() };
    let instructions = Cfg::new(function).instructions();
    let (mut phis, mut obsolete) = (Vec::new(), Vec::new());

    for instruction in instructions {
        let is_outlined = matches!(Op::of(instruction), Some(Op::Outlined(_)));
        let touches_whole = instruction.operands().iter().chain([&instruction]).any(|it| is_whole(it.ty()));
        if !is_outlined && !touches_whole {
            restore_extension(&pass.builder, instruction);
            continue;
        }
        pass.builder.before(instruction);
        let parts = pass.split(instruction)?;
        if instruction.is_a(Opcode::LLVMPHI) {
            phis.push(instruction);
        }
        if is_whole(instruction.ty()) {
            pass.parts.insert(instruction, parts);
            obsolete.push(instruction);
        } else {
            instruction.replace_with(parts[0]);
        }
    }
    for phi in phis {
        for (value, from) in phi.incoming() {
            pass.builder.before(from.terminator());
            pass.parts[&phi].iter().zip(pass.parts_of(value)).for_each(|(part, value)| part.add_incoming(value, from));
        }
    }
    obsolete.into_iter().for_each(|instruction| instruction.replace_with(instruction.ty().poison()));
    Ok(())
}

fn is_whole(ty: Type) -> bool {
    ty.is_vector() || ty.is_struct() || ty.is_array()
}

fn part_types(ty: Type) -> Vec<Type> {
    if is_whole(ty) { (0..ty.count()).flat_map(|index| part_types(ty.member(index))).collect() } else { vec![ty] }
}

/// InstCombine writes the extension of a truncated `long` with shifts or a mask, which would hide a 32-bit index.
fn restore_extension(builder: &Builder, instruction: Value) {
    if !instruction.ty().is_int() || instruction.ty().bits() != 64 {
        return;
    }
    let with_constant = |it: Value, opcode| it.is_a(opcode).then(|| Some((it.operand(0), it.operand(1).as_int()?)))?;
    let extend = |value, signed| builder.before(instruction).resize(builder.resize(value, 32, signed), 64, signed);
    if let Some((shifted, down @ 1..=32)) = with_constant(instruction, Opcode::LLVMAShr)
        && let Some((value, 32)) = with_constant(shifted, Opcode::LLVMShl)
    {
        instruction.replace_with(builder.shl(extend(value, true), builder.i64(32 - down)));
    } else if let Some((value, 0xffff_ffff)) = with_constant(instruction, Opcode::LLVMAnd) {
        instruction.replace_with(extend(value, false));
    }
}

struct Scalarizer<'a, 'c> {
    module: &'a Module<'c>,
    builder: Builder<'c>,
    parts: FxHashMap<Value, Vec<Value>>,
}

impl Scalarizer<'_, '_> {
    fn parts_of(&self, value: Value) -> Vec<Value> {
        let ty = value.ty();
        if let Some(parts) = self.parts.get(&value) {
            parts.clone()
        } else if value.is_undefined() {
            part_types(ty).into_iter().map(Type::zero).collect()
        } else if is_whole(ty) {
            (0..ty.count()).flat_map(|index| self.parts_of(self.builder.member(value, index))).collect()
        } else {
            vec![value]
        }
    }

    fn split(&self, instruction: Value) -> Result<Vec<Value>, LegalizeError> {
        let (builder, ty) = (&self.builder, instruction.ty());
        let types = part_types(ty);
        if instruction.is_a(Opcode::LLVMPHI) {
            return Ok(types.into_iter().map(|ty| builder.phi(ty, &[])).collect());
        }
        let operands: Vec<Vec<Value>> = instruction.operands().into_iter().map(|it| self.parts_of(it)).collect();
        let is_at = |index: &[Value], place: usize| builder.eq(index[0], index[0].ty().int(place as i64));
        let choose = |condition: Value, if_true, if_false| match condition.as_int() {
            Some(0) => if_false,
            Some(_) => if_true,
            None => builder.select(condition, if_true, if_false),
        };

        Ok(match instruction.opcode().expect("an instruction") {
            Opcode::LLVMExtractElement => {
                let pick = |other, (place, &part)| choose(is_at(&operands[1], place), part, other);
                vec![operands[0].iter().enumerate().skip(1).fold(operands[0][0], pick)]
            }
            Opcode::LLVMInsertElement => {
                let put = |(place, &part)| choose(is_at(&operands[2], place), operands[1][0], part);
                operands[0].iter().enumerate().map(put).collect()
            }
            Opcode::LLVMShuffleVector => {
                let both = operands.concat();
                let pick = |pick: Option<u64>| pick.map_or(types[0].zero(), |index| both[index as usize]);
                instruction.shuffle_mask().into_iter().map(pick).collect()
            }
            Opcode::LLVMExtractValue => operands[0][first_part(instruction)..][..types.len()].to_vec(),
            Opcode::LLVMInsertValue => {
                let mut parts = operands[0].clone();
                parts[first_part(instruction)..][..operands[1].len()].copy_from_slice(&operands[1]);
                parts
            }
            Opcode::LLVMBitCast => reinterpret(builder, &operands[0], types[0]),
            Opcode::LLVMCall => self.split_call(instruction, &operands, &types)?,
            _ => self.split_elementwise(instruction, &operands, &types)?,
        })
    }

    fn split_elementwise(
        &self,
        instruction: Value,
        operands: &[Vec<Value>],
        types: &[Type],
    ) -> Result<Vec<Value>, LegalizeError> {
        let part = |(index, &ty): (usize, &Type)| {
            let operands: Vec<Value> = operands.iter().map(|parts| parts[index.min(parts.len() - 1)]).collect();
            Ok(self.builder.like(instruction, ty, &operands)?)
        };
        types.iter().enumerate().map(part).collect()
    }

    fn split_call(&self, call: Value, operands: &[Vec<Value>], types: &[Type]) -> Result<Vec<Value>, LegalizeError> {
        let builder = &self.builder;
        if let Some(op) = Op::of(call) {
            if call.ty().is_void() {
                return Ok(vec![op.build(self.module, builder, call.ty(), &operands.concat())]);
            }
            let whole = op.build(self.module, builder, types[0].array(types.len() as u64), &operands.concat());
            return Ok((0..types.len() as u64).map(|index| builder.member(whole, index)).collect());
        }
        let intrinsic = call.called_intrinsic();
        if let Some(step) = intrinsic.and_then(reduction_step) {
            let combine = |left, right| match step {
                Step::Instruction(opcode) => builder.binary(opcode, left, right),
                Step::Intrinsic(name) => builder.apply(name, &[left, right]),
            };
            return Ok(operands.concat().into_iter().reduce(combine).into_iter().collect());
        }
        if let Some((opcode, signed)) = intrinsic.and_then(checked_operation) {
            let pairs =
                operands[0].iter().zip(&operands[1]).map(|(&l, &r)| with_overflow(builder, opcode, signed, l, r));
            let (results, overflows): (Vec<Value>, Vec<Value>) = pairs.unzip();
            return Ok([results, overflows].concat());
        }
        if call.ty().is_struct() {
            return Err(LegalizeError::UnsupportedOperation(format!("{call:?}")));
        }
        self.split_elementwise(call, operands, types)
    }
}

/// Where the member that an `extractvalue` or `insertvalue` names starts among the parts.
fn first_part(instruction: Value) -> usize {
    let (mut ty, mut first) = (instruction.operand(0).ty(), 0);
    for index in instruction.indices() {
        first += (0..index.into()).map(|earlier| part_types(ty.member(earlier)).len()).sum::<usize>();
        ty = ty.member(index.into());
    }
    first
}

/// What combines two elements in the reduction of a vector.
#[derive(Clone, Copy)]
enum Step {
    Instruction(Opcode),
    Intrinsic(&'static str),
}

fn reduction_step(reduction: Intrinsic) -> Option<Step> {
    Some(match reduction {
        Intrinsic::ReduceAdd => Step::Instruction(Opcode::LLVMAdd),
        Intrinsic::ReduceMul => Step::Instruction(Opcode::LLVMMul),
        Intrinsic::ReduceAnd => Step::Instruction(Opcode::LLVMAnd),
        Intrinsic::ReduceOr => Step::Instruction(Opcode::LLVMOr),
        Intrinsic::ReduceXor => Step::Instruction(Opcode::LLVMXor),
        Intrinsic::ReduceFAdd => Step::Instruction(Opcode::LLVMFAdd),
        Intrinsic::ReduceFMul => Step::Instruction(Opcode::LLVMFMul),
        Intrinsic::ReduceSMin => Step::Intrinsic("llvm.smin"),
        Intrinsic::ReduceSMax => Step::Intrinsic("llvm.smax"),
        Intrinsic::ReduceUMin => Step::Intrinsic("llvm.umin"),
        Intrinsic::ReduceUMax => Step::Intrinsic("llvm.umax"),
        Intrinsic::ReduceFMin => Step::Intrinsic("llvm.minnum"),
        Intrinsic::ReduceFMax => Step::Intrinsic("llvm.maxnum"),
        Intrinsic::ReduceFMinimum => Step::Intrinsic("llvm.minimum"),
        Intrinsic::ReduceFMaximum => Step::Intrinsic("llvm.maximum"),
        _ => return None,
    })
}

/// The operation of an intrinsic that also reports overflow, and whether it is signed.
fn checked_operation(intrinsic: Intrinsic) -> Option<(Opcode, bool)> {
    Some(match intrinsic {
        Intrinsic::SAddWithOverflow => (Opcode::LLVMAdd, true),
        Intrinsic::UAddWithOverflow => (Opcode::LLVMAdd, false),
        Intrinsic::SSubWithOverflow => (Opcode::LLVMSub, true),
        Intrinsic::USubWithOverflow => (Opcode::LLVMSub, false),
        Intrinsic::SMulWithOverflow => (Opcode::LLVMMul, true),
        Intrinsic::UMulWithOverflow => (Opcode::LLVMMul, false),
        _ => return None,
    })
}

fn with_overflow(builder: &Builder, opcode: Opcode, signed: bool, left: Value, right: Value) -> (Value, Value) {
    let bits = left.ty().bits();
    let widen = |value| builder.resize(value, 2 * bits, signed);
    let result = builder.binary(opcode, left, right);
    (result, builder.ne(builder.binary(opcode, widen(left), widen(right)), widen(result)))
}

/// The bits of `parts`, least significant first, as scalars of type `to`.
pub fn reinterpret(builder: &Builder, parts: &[Value], to: Type) -> Vec<Value> {
    let (from_bits, to_bits) = (parts[0].ty().bits(), to.bits());
    let result = |first_bit: u32| {
        let overlapping = first_bit / from_bits..(first_bit + to_bits).div_ceil(from_bits);
        let shifted = overlapping.map(|index| {
            let (part, part_bit) = (parts[index as usize], index * from_bits);
            let part = builder.bitcast(part, part.ty().with_int_bits(from_bits));
            let lowered = builder.lshr(part, part.ty().int(first_bit.saturating_sub(part_bit).into()));
            let resized = builder.resize(lowered, to_bits, false);
            builder.shl(resized, resized.ty().int(part_bit.saturating_sub(first_bit).into()))
        });
        builder.bitcast(shifted.reduce(|left, right| builder.or(left, right)).expect("a part"), to)
    };
    (0..from_bits * parts.len() as u32).step_by(to_bits as usize).map(result).collect()
}
