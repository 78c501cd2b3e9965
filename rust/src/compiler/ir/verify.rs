//! Checks the invariants that the [module's header](super) lists.

use super::function::Function;
use super::handles::{Block, Loop, Value};
use super::op::{Access, Conversion, Op, Type};
use super::print::Instruction;
use crate::abi::{AccessKind, AtomicKind};
use cranelift_entity::SecondaryMap;
use itertools::Itertools;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{place}: {defect}")]
pub struct VerifyError {
    /// The name of a block, or the text of an instruction.
    pub place: String,
    pub defect: Defect,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Defect {
    #[error("it is not phis, statements and one terminator, in that order")]
    BlockShape,
    #[error("an edge leads backwards, into a loop or out of the function")]
    Edge,
    #[error("its predecessors are not the blocks that lead to it")]
    Predecessors,
    #[error("its dominator does not dominate it")]
    Dominator,
    #[error("its loop has no single entry, or does not end in a back edge behind its latch")]
    LoopShape,
    #[error("it does not know its block")]
    Placement,
    #[error("it does not have one value for each predecessor")]
    Incoming,
    #[error("an operand's definition does not dominate it, or lies in a loop that it is outside")]
    Operand,
    #[error("its list of users is wrong")]
    Users,
    #[error("its types don't fit")]
    Types,
}

pub fn verify(function: &Function) -> Result<(), VerifyError> {
    let at = |block: Block| move |defect| VerifyError { place: block.to_string(), defect };
    function.blocks().try_for_each(|block| check_shape(function, block).map_err(at(block)))?;
    let verifier = Verifier::new(function);
    function.blocks().try_for_each(|block| verifier.check_edges(block).map_err(at(block)))?;
    for block in function.blocks() {
        for &value in &function[block].instructions {
            let at = |defect| VerifyError { place: Instruction(function, value).to_string(), defect };
            verifier.check_instruction(block, value).map_err(at)?;
        }
    }
    Ok(())
}

fn require(holds: bool, defect: Defect) -> Result<(), Defect> {
    if holds { Ok(()) } else { Err(defect) }
}

/// What the other checks need before they can ask the function about a block.
fn check_shape(function: &Function, block: Block) -> Result<(), Defect> {
    let ends = function[block].instructions.last().is_some_and(|&last| function.op(last).is_terminator());
    let is_statement = |&it: &Value| !function.op(it).is_phi() && !function.op(it).is_terminator();
    require(ends && function.statements(block).iter().all(is_statement), Defect::BlockShape)?;
    require(function.successors(block).iter().all(|&to| to < function.past_last_block()), Defect::Edge)?;
    require(block == Block::ENTRY || function[block].dominator < block, Defect::Dominator)
}

struct Verifier<'a> {
    function: &'a Function,
    /// The blocks with a forward edge to each.
    sources: SecondaryMap<Block, Vec<Block>>,
    /// Each instruction's place in its block.
    position: SecondaryMap<Value, usize>,
    users: SecondaryMap<Value, Vec<Value>>,
}

impl<'a> Verifier<'a> {
    fn new(function: &'a Function) -> Verifier<'a> {
        let (sources, position, users) = Default::default();
        let mut verifier = Verifier { function, sources, position, users };
        for block in function.blocks() {
            let forward = function.successors(block).iter().filter(|&&to| to > block);
            forward.for_each(|&to| verifier.sources[to].push(block));
            for (position, &value) in function[block].instructions.iter().enumerate() {
                verifier.position[value] = position;
                function.op(value).operands().for_each(|operand| verifier.users[operand].push(value));
            }
        }
        verifier
    }

    fn dominates(&self, upper: Block, mut lower: Block) -> bool {
        while lower > upper {
            lower = self.function[lower].dominator;
        }
        lower == upper
    }

    fn check_edges(&self, block: Block) -> Result<(), Defect> {
        let (function, data) = (self.function, &self.function[block]);
        let goes_forward = match *function.op(function.terminator(block)) {
            Op::Repeat(header) => function[header].loop_end == Some(block),
            ref other => other.targets().iter().all(|&to| to > block) && other.targets().iter().all_unique(),
        };
        require(goes_forward, Defect::Edge)?;
        let is_reachable = block == Block::ENTRY || !data.predecessors.is_empty();
        require(is_reachable && data.predecessors.iter().sorted().eq(&self.sources[block]), Defect::Predecessors)?;
        require(data.predecessors.iter().all(|&from| self.dominates(data.dominator, from)), Defect::Dominator)?;
        function.loop_at(block).map_or(Ok(()), |of| self.check_loop(of))
    }

    fn check_loop(&self, of: Loop) -> Result<(), Defect> {
        let function = self.function;
        let ends = of.header < of.end
            && of.end < function.past_last_block()
            && matches!(function[of.end].instructions[..], [only] if function.op(only).targets() == [of.header])
            && self.sources[of.end] == [of.latch()];
        require(ends && self.sources[of.header].len() == 1, Defect::LoopShape)?;
        require(
            of.blocks().skip(1).all(|block| self.sources[block].iter().all(|&from| of.contains(from))),
            Defect::Edge,
        )
    }

    fn check_instruction(&self, block: Block, value: Value) -> Result<(), Defect> {
        let function = self.function;
        require(function[value].block == Some(block), Defect::Placement)?;
        // A loop's exits have a dominator outside it, so this also tests for loop-closed form.
        let reaches = |operand: Value, to: Block, position: usize| match function[operand].block {
            None => function.is_constant(operand),
            Some(home) if home == to => self.position[operand] < position,
            Some(home) => self.dominates(home, to),
        };
        match function.op(value) {
            Op::Phi(incoming) => {
                let edges = self.sources[block].iter().chain(&function[block].loop_end);
                require(incoming.iter().map(|(from, _)| from).sorted().eq(edges), Defect::Incoming)?;
                require(incoming.iter().all(|&(from, it)| reaches(it, from, usize::MAX)), Defect::Operand)?;
            }
            op => require(op.operands().all(|it| reaches(it, block, self.position[value])), Defect::Operand)?,
        }
        require(function.users(value).iter().sorted().eq(self.users[value].iter().sorted()), Defect::Users)?;
        require(types_fit(function, value), Defect::Types)
    }
}

fn types_fit(function: &Function, value: Value) -> bool {
    let (op, result) = (function.op(value), function.ty(value));
    let ty = |operand: &Value| function.ty(*operand);
    let is_scalar = |ty: Type| ty.is_int() || ty.is_float();
    match op {
        Op::Constant(_) => false,
        Op::Id(_) => matches!(result, Type::Int(32 | 64)),
        Op::Argument(_) | Op::Unset(_) => is_scalar(result),
        Op::Address(object) => (ty(object), result) == (Type::Int(32), Type::Int(64)),
        Op::Binary(op, left, right) => {
            [ty(left), ty(right)] == [result; 2] && if op.is_on_floats() { result.is_float() } else { result.is_int() }
        }
        Op::Negate(operand) => result.is_float() && ty(operand) == result,
        Op::Compare(_, left, right) => result == Type::BOOL && ty(left).is_int() && ty(left) == ty(right),
        Op::CompareFloats(_, left, right) => result == Type::BOOL && ty(left).is_float() && ty(left) == ty(right),
        Op::Convert(conversion, operand) => converts(*conversion, ty(operand), result),
        Op::Select(condition, if_true, if_false) => {
            is_scalar(result) && [ty(condition), ty(if_true), ty(if_false)] == [Type::BOOL, result, result]
        }
        Op::Intrinsic(_, operands) => is_scalar(result) && operands.iter().map(ty).all(is_scalar),
        Op::Phi(incoming) => is_scalar(result) && incoming.iter().all(|(_, it)| ty(it) == result),
        Op::Access(access) => result == access.result_type() && access_fits(function, access),
        Op::Component(access, index) => {
            matches!(ty(access), Type::Components { bits, count } if result == Type::Int(bits) && *index < count)
        }
        Op::SpaceOf(address) => (ty(address), result) == (Type::Int(64), Type::Int(32)),
        Op::CrossLane(_, value, lane) => is_scalar(result) && (ty(value), ty(lane)) == (result, Type::Int(32)),
        Op::Barrier { flags, .. } | Op::SubGroupBarrier(flags) => (ty(flags), result) == (Type::Int(32), Type::Void),
        Op::RuntimeCall { index, condition, arguments, .. } => {
            (*index as usize) < function.runtime_calls.len()
                && (ty(condition), result) == (Type::BOOL, Type::Int(32))
                && arguments.iter().all(|it| ty(it) == Type::Int(64))
        }
        Op::Branch { condition, .. } => (ty(condition), result) == (Type::BOOL, Type::Void),
        Op::Fence(_) | Op::LocalFence | Op::Yield | Op::Step | Op::Jump(_) | Op::Repeat(_) | Op::Return => {
            result == Type::Void
        }
    }
}

fn converts(conversion: Conversion, from: Type, to: Type) -> bool {
    let (ints, floats) = (from.is_int() && to.is_int(), from.is_float() && to.is_float());
    match conversion {
        Conversion::Truncate => ints && to.bits() < from.bits(),
        Conversion::Extend(_) => ints && to.bits() > from.bits(),
        Conversion::IntToFloat(_) => from.is_int() && to.is_float(),
        Conversion::FloatToInt(_) => from.is_float() && to.is_int(),
        Conversion::FloatTruncate => floats && to.bits() < from.bits(),
        Conversion::FloatExtend => floats && to.bits() > from.bits(),
        Conversion::Bitcast => to.bits() > 0 && to.bits() == from.bits(),
    }
}

fn access_fits(function: &Function, access: &Access) -> bool {
    let values = match access.kind {
        AccessKind::Load | AccessKind::VolatileLoad => 0,
        AccessKind::Store => access.components,
        AccessKind::Atomic(AtomicKind::CompareSwap) => 2,
        AccessKind::Atomic(_) => 1,
    };
    (function.ty(access.object), function.ty(access.offset)) == (Type::Int(32), Type::Int(64))
        && matches!(access.component_bits, 8 | 16 | 32 | 64)
        && (access.components == 1 || access.components > 1 && !access.is_atomic())
        && access.values.len() as u64 == values
        && access.values.iter().all(|&value| function.ty(value) == Type::Int(access.component_bits))
        && !access.possible_objects.is_empty()
        && access.possible_objects.iter().all(|&index| index < function.objects.len())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compiler::ir::function::{BlockData, ValueData};
    use crate::compiler::ir::op::{BinaryOp, Id, Relation};
    use cranelift_entity::EntityRef;
    use smallvec::smallvec;

    fn block(number: usize) -> Block {
        Block::new(number)
    }

    fn value(number: usize) -> Value {
        Value::new(number)
    }

    /// A loop of blocks 1 and 2 that doubles an id, and the block after it.
    fn doubling_loop() -> Function {
        let int = Type::Int(32);
        let instructions = [
            (0, int, Op::Id(Id::Global(0))),
            (0, Type::Void, Op::Jump(block(1))),
            (1, int, Op::Phi(smallvec![(block(0), value(0)), (block(2), value(3))])),
            (1, int, Op::Binary(BinaryOp::Add, value(2), value(2))),
            (1, Type::BOOL, Op::Compare(Relation::NotEqual, value(3), value(0))),
            (1, Type::Void, Op::Branch { condition: value(4), targets: [block(2), block(3)], rare: None }),
            (2, Type::Void, Op::Repeat(block(1))),
            (3, int, Op::Phi(smallvec![(block(1), value(3))])),
            (3, int, Op::Binary(BinaryOp::Mul, value(7), value(7))),
            (3, Type::Void, Op::Return),
        ];
        let mut function = Function::default();
        for (predecessors, dominator) in [(&[][..], 0), (&[0], 0), (&[1], 1), (&[1], 0)] {
            let predecessors = predecessors.iter().copied().map(block).collect();
            function.blocks.push(BlockData { predecessors, dominator: block(dominator), ..BlockData::default() });
        }
        function.blocks[block(1)].loop_end = Some(block(2));
        for (home, ty, op) in instructions {
            let data = ValueData { op, ty, block: Some(block(home)), never_wraps_unsigned: false };
            let value = function.values.push(data);
            function.blocks[block(home)].instructions.push(value);
        }
        (0..function.values.len()).for_each(|number| function.record_uses_by(value(number)));
        function
    }

    #[test]
    fn each_broken_invariant_is_named() {
        assert_eq!(verify(&doubling_loop()), Ok(()));
        type Damage = fn(&mut Function);
        let cases: [(Defect, Damage); 12] = [
            (Defect::BlockShape, |it| it.blocks[block(1)].instructions.swap(0, 1)),
            (Defect::BlockShape, |it| _ = it.blocks[block(3)].instructions.pop()),
            (Defect::Edge, |it| it.values[value(9)].op = Op::Jump(block(0))),
            (Defect::Predecessors, |it| it.blocks[block(3)].predecessors = vec![block(2)]),
            (Defect::Dominator, |it| it.blocks[block(3)].dominator = block(2)),
            (Defect::LoopShape, |it| it.blocks[block(1)].loop_end = Some(block(3))),
            (Defect::Placement, |it| it.values[value(8)].block = Some(block(0))),
            (Defect::Incoming, |it| {
                it.values[value(2)].op = Op::Phi(smallvec![(block(0), value(0)), (block(1), value(3))])
            }),
            // A use before its definition, and one outside its loop.
            (Defect::Operand, |it| it.blocks[block(1)].instructions.swap(1, 2)),
            (Defect::Operand, |it| it.replace_uses(value(7), value(3))),
            (Defect::Users, |it| it.record_uses_by(value(8))),
            (Defect::Types, |it| it.values[value(8)].ty = Type::Int(64)),
        ];
        for (defect, break_it) in cases {
            let mut function = doubling_loop();
            break_it(&mut function);
            assert_eq!(verify(&function).map_err(|error| error.defect), Err(defect));
        }
    }
}
