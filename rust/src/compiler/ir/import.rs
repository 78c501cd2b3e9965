//! Translates the legalized item function from LLVM's IR into ours.
//!
//! Code generation makes no poison, so what only serves to contain poison is dropped: `freeze` is its operand, and an
//! undefined constant is zero.

use super::function::{Function, ValueData};
use super::handles::{Block, Value};
use super::layout::{Layout, Origin};
use super::op::{Access, BinaryOp, Conversion, FloatFormat, FloatRelation, Intrinsic, Op, Relation, Sign, Type};
use crate::compiler::legalize::{self, Cfg, CrossLane, Id, ItemFunction, Location};
use crate::compiler::llvm::{self, IntPredicate, Module, Opcode};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

/// Holds the text of an instruction or a constant that our IR has no counterpart for.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unsupported operation: {0}")]
pub struct ImportError(String);

pub struct Imported {
    pub function: Function,
    /// LLVM's block for each of ours that has one.
    pub origins: FxHashMap<Block, llvm::Block>,
}

pub fn import(module: &Module, name: &str, item: &ItemFunction) -> Result<Imported, ImportError> {
    let cfg = Cfg::new(item.function);
    let layout = Layout::new(&cfg);
    let mut function = Function::default();
    (function.name, function.variables) = (name.to_owned(), item.variables.clone());
    (function.objects, function.runtime_calls) = (item.objects.clone(), item.runtime_calls.clone());
    (function.files, function.blocks) = (item.files.clone(), layout.empty_blocks());
    let mut importer = Importer { module, cfg: &cfg, layout: &layout, function, values: FxHashMap::default() };

    // A phi may use a later instruction, so all are declared before any is translated.
    let declared = importer.declare_instructions()?;
    for (value, instruction) in declared {
        importer.function.values[value].op = importer.translate(instruction)?;
    }
    let mut function = importer.function;
    for (block, branch) in function.blocks().zip(layout.rare_branches()) {
        function.blocks[block].rare_branch = branch.map(|from| function.terminator(from));
    }
    function.instructions().collect::<Vec<_>>().into_iter().for_each(|user| function.record_uses_by(user));
    let origins = cfg.blocks.iter().enumerate().map(|(number, &block)| (layout.place(number), block)).collect();
    Ok(Imported { function, origins })
}

struct Importer<'a> {
    module: &'a Module<'a>,
    cfg: &'a Cfg,
    layout: &'a Layout<'a>,
    function: Function,
    values: FxHashMap<llvm::Value, Value>,
}

impl Importer<'_> {
    fn declare_instructions(&mut self) -> Result<Vec<(Value, llvm::Value)>, ImportError> {
        let mut declared = Vec::new();
        for (block, &origin) in self.function.blocks().zip(&self.layout.origins) {
            let source = match origin {
                Origin::Block(number) => self.cfg.blocks[number],
                Origin::EndOfLoop(header) => {
                    self.append(block, Type::Void, Op::Repeat(self.layout.place(header)));
                    continue;
                }
            };
            let is_dropped = |it: &llvm::Value| {
                it.is_a(Opcode::LLVMFreeze) || it.called_intrinsic() == Some(llvm::Intrinsic::Assume)
            };
            for instruction in source.instructions().into_iter().filter(|it| !is_dropped(it)) {
                let ty = import_type(instruction.ty()).ok_or_else(|| unsupported(instruction))?;
                let value = self.append(block, ty, Op::Return);
                self.function.values[value].never_wraps_unsigned =
                    instruction.never_wraps_unsigned() || instruction.is_disjoint_or();
                self.values.insert(instruction, value);
                declared.push((value, instruction));
            }
        }
        Ok(declared)
    }

    fn append(&mut self, block: Block, ty: Type, op: Op) -> Value {
        let value = self.function.values.push(ValueData { op, ty, block: Some(block), never_wraps_unsigned: false });
        self.function.blocks[block].instructions.push(value);
        value
    }

    fn value(&mut self, mut source: llvm::Value) -> Result<Value, ImportError> {
        while source.is_a(Opcode::LLVMFreeze) {
            source = source.operand(0);
        }
        if let Some(&known) = self.values.get(&source) {
            return Ok(known);
        }
        let constant = if source.is_undefined() { source.ty().zero() } else { source };
        let (ty, words) = import_type(source.ty()).zip(constant.constant_words()).ok_or_else(|| unsupported(source))?;
        Ok(self.function.constant(ty, words.into()))
    }

    fn values<T: FromIterator<Value>>(&mut self, sources: &[llvm::Value]) -> Result<T, ImportError> {
        sources.iter().map(|&source| self.value(source)).collect()
    }

    fn translate(&mut self, instruction: llvm::Value) -> Result<Op, ImportError> {
        use Opcode::*;
        let opcode = instruction.opcode().expect("an instruction");
        match opcode {
            LLVMPHI => return self.phi(instruction),
            LLVMBr => return self.branch(instruction),
            LLVMRet | LLVMUnreachable => return Ok(Op::Return),
            LLVMCall => return self.call(instruction),
            _ => {}
        }
        let operands: SmallVec<[Value; 3]> = self.values(&instruction.operands())?;
        Ok(match (opcode, &operands[..]) {
            (LLVMFence, _) => Op::Fence(instruction.ordering()),
            (LLVMExtractValue, &[access]) => Op::Component(access, instruction.indices()[0].into()),
            (LLVMFNeg, &[operand]) => Op::Negate(operand),
            (LLVMSelect, &[condition, if_true, if_false]) => Op::Select(condition, if_true, if_false),
            (LLVMICmp, &[left, right]) => Op::Compare(relation(instruction.int_predicate()), left, right),
            (LLVMFCmp, &[left, right]) => Op::CompareFloats(float_relation(instruction.float_predicate()), left, right),
            (_, &[operand]) if let Some(conversion) = conversion(instruction) => Op::Convert(conversion, operand),
            (_, &[left, right]) if let Some(op) = binary_op(instruction) => Op::Binary(op, left, right),
            _ => return Err(unsupported(instruction)),
        })
    }

    fn phi(&mut self, phi: llvm::Value) -> Result<Op, ImportError> {
        let (to, mut incoming) = (self.cfg.number[&phi.block()], SmallVec::<[(Block, Value); 2]>::new());
        for (value, from) in phi.incoming() {
            // An unreachable block has no number.
            let Some(&from) = self.cfg.number.get(&from) else { continue };
            incoming.push((self.layout.detour(from, to).unwrap_or(self.layout.place(from)), self.value(value)?));
        }
        incoming.sort_unstable();
        incoming.dedup();
        Ok(Op::Phi(incoming))
    }

    fn branch(&mut self, branch: llvm::Value) -> Result<Op, ImportError> {
        let (from, layout) = (self.cfg.number[&branch.block()], self.layout);
        let target = |to: usize| layout.detour(from, to).unwrap_or(layout.place(to));
        Ok(match (branch.condition(), &self.cfg.successors[from][..]) {
            (Some(condition), &[first, second]) if first != second => Op::Branch {
                condition: self.value(condition)?,
                targets: [first, second].map(target),
                rare: branch.rare_edge(),
            },
            (_, successors) => Op::Jump(target(successors[0])),
        })
    }

    fn call(&mut self, call: llvm::Value) -> Result<Op, ImportError> {
        let operands = call.operands();
        let immediate = |index: usize| operands[index].as_int().ok_or_else(|| unsupported(call));
        Ok(match legalize::Op::of(call) {
            None => return self.intrinsic(call),
            Some(legalize::Op::Id) => Op::Id(Id::of(call)),
            Some(legalize::Op::Argument) => Op::Argument(immediate(0)? as u64),
            Some(legalize::Op::Address) => Op::Address(self.value(operands[0])?),
            Some(legalize::Op::SpaceOf) => Op::SpaceOf(self.value(operands[0])?),
            Some(legalize::Op::SubGroupBarrier) => Op::SubGroupBarrier(self.value(operands[0])?),
            Some(legalize::Op::LocalFence) => Op::LocalFence,
            Some(legalize::Op::CrossLane) => {
                Op::CrossLane(CrossLane::of(call), self.value(operands[2])?, self.value(operands[3])?)
            }
            Some(legalize::Op::Unset) => Op::Unset(immediate(0)? as usize),
            Some(legalize::Op::Barrier) => {
                Op::Barrier { flags: self.value(operands[1])?, location: Location::of(call) }
            }
            Some(legalize::Op::RuntimeCall) => Op::RuntimeCall {
                index: immediate(1)? as u32,
                condition: self.value(operands[2])?,
                arguments: self.values(&operands[3..])?,
                location: Location::of(call),
            },
            Some(_) => Op::Access(Box::new(self.access(legalize::Access::of(call).ok_or_else(|| unsupported(call))?)?)),
        })
    }

    fn access(&mut self, access: legalize::Access) -> Result<Access, ImportError> {
        Ok(Access {
            kind: access.kind,
            object: self.value(access.object)?,
            possible_objects: access.possible_objects().into(),
            offset: self.value(access.offset)?,
            offset_alignment: 1 << self.module.known_trailing_zeros(access.offset).min(63),
            space: access.space,
            component_bits: access.component.bits(),
            components: access.components,
            values: self.values(&access.values)?,
            ordering: access.ordering,
            scope: access.scope,
            is_volatile: access.is_volatile,
            purpose: access.purpose,
            location: access.location,
        })
    }

    fn intrinsic(&mut self, call: llvm::Value) -> Result<Op, ImportError> {
        use llvm::Intrinsic as Called;
        let operands: SmallVec<[Value; 3]> = self.values(&call.operands())?;
        let binary = |op| Op::Binary(op, operands[0], operands[1]);
        // The second operand of these only allows poison, or is part of the operation.
        let unary = |intrinsic| Op::Intrinsic(intrinsic, smallvec![operands[0]]);
        Ok(match call.called_intrinsic().filter(|_| !call.ty().is_void()).ok_or_else(|| unsupported(call))? {
            Called::SMin => binary(BinaryOp::SMin),
            Called::SMax => binary(BinaryOp::SMax),
            Called::UMin => binary(BinaryOp::UMin),
            Called::UMax => binary(BinaryOp::UMax),
            Called::Abs => unary(Intrinsic::Abs),
            Called::Ctlz => unary(Intrinsic::LeadingZeros),
            Called::Cttz => unary(Intrinsic::TrailingZeros),
            Called::IsFpClass => {
                unary(Intrinsic::IsFloatClass(call.operand(1).as_int().ok_or_else(|| unsupported(call))? as u32))
            }
            Called::Sqrt => Op::Intrinsic(Intrinsic::SquareRoot, operands),
            Called::USubSat => Op::Intrinsic(Intrinsic::UnsignedSaturatingSub, operands),
            _ => Op::Intrinsic(Intrinsic::Other(call.intrinsic().expect("an intrinsic")), operands),
        })
    }
}

fn unsupported(value: llvm::Value) -> ImportError {
    ImportError(format!("{value:?}"))
}

fn import_type(ty: llvm::Type) -> Option<Type> {
    Some(match ty.bits() {
        _ if ty.is_void() => Type::Void,
        bits if ty.is_int() => Type::Int(bits),
        _ if ty.is_array() && ty.element().is_int() => {
            Type::Components { bits: ty.element().bits(), count: ty.count() }
        }
        _ if ty.is_bfloat() => Type::Float(FloatFormat::BFloat),
        16 if ty.is_float() => Type::Float(FloatFormat::Half),
        32 if ty.is_float() => Type::Float(FloatFormat::Single),
        64 if ty.is_float() => Type::Float(FloatFormat::Double),
        _ => return None,
    })
}

fn binary_op(instruction: llvm::Value) -> Option<BinaryOp> {
    use {BinaryOp::*, Opcode::*};
    Some(match instruction.opcode()? {
        // LLVM writes a sum without carries as an `or`. The analyses should see the sum.
        LLVMOr if instruction.is_disjoint_or() && !instruction.ty().is_bool() => Add,
        LLVMAdd => Add,
        LLVMSub => Sub,
        LLVMMul => Mul,
        LLVMUDiv => UDiv,
        LLVMSDiv => SDiv,
        LLVMURem => URem,
        LLVMSRem => SRem,
        LLVMShl => Shl,
        LLVMLShr => LShr,
        LLVMAShr => AShr,
        LLVMAnd => And,
        LLVMOr => Or,
        LLVMXor => Xor,
        LLVMFAdd => FAdd,
        LLVMFSub => FSub,
        LLVMFMul => FMul,
        LLVMFDiv => FDiv,
        LLVMFRem => FRem,
        _ => return None,
    })
}

fn conversion(instruction: llvm::Value) -> Option<Conversion> {
    use {Conversion::*, Opcode::*, Sign::*};
    Some(match instruction.opcode()? {
        LLVMTrunc => Truncate,
        LLVMSExt => Extend(Signed),
        LLVMZExt => Extend(Unsigned),
        // Where both give the same, the signed conversion is never the slower.
        LLVMUIToFP if instruction.converts_non_negative() => IntToFloat(Signed),
        LLVMSIToFP => IntToFloat(Signed),
        LLVMUIToFP => IntToFloat(Unsigned),
        LLVMFPToSI => FloatToInt(Signed),
        LLVMFPToUI => FloatToInt(Unsigned),
        LLVMFPTrunc => FloatTruncate,
        LLVMFPExt => FloatExtend,
        LLVMBitCast => Bitcast,
        _ => return None,
    })
}

fn relation(predicate: IntPredicate) -> Relation {
    use {IntPredicate::*, Relation::*, Sign::*};
    match predicate {
        LLVMIntEQ => Equal,
        LLVMIntNE => NotEqual,
        LLVMIntSLT => Less(Signed),
        LLVMIntSLE => AtMost(Signed),
        LLVMIntSGT => Greater(Signed),
        LLVMIntSGE => AtLeast(Signed),
        LLVMIntULT => Less(Unsigned),
        LLVMIntULE => AtMost(Unsigned),
        LLVMIntUGT => Greater(Unsigned),
        LLVMIntUGE => AtLeast(Unsigned),
    }
}

/// LLVM numbers its predicates with one bit for each outcome.
fn float_relation(predicate: llvm::FloatPredicate) -> FloatRelation {
    let [equal, greater, less, unordered] = [0, 1, 2, 3].map(|bit| predicate as u32 >> bit & 1 == 1);
    FloatRelation { less, equal, greater, unordered }
}
