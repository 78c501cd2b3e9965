//! A function: its arenas, the questions that they answer directly, and the edits that a transform can make.
//!
//! No edit changes the blocks or their edges, so dominators and loops stay as the import has found them. Each edit
//! keeps the lists of users current.

use super::handles::{Block, Loop, Value};
use super::op::{Access, Bits, Op, Type};
use crate::abi::{Object, Ownership, RuntimeCall};
use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};
use std::ops::Index;

#[derive(Clone, Default)]
pub struct Function {
    pub name: String,
    pub objects: Vec<Object>,
    pub runtime_calls: Vec<RuntimeCall>,
    /// What the sanitizer's pass has assumed.
    pub ownerships: Vec<Ownership>,
    /// The names that a location's `file` indexes. The main source comes first.
    pub files: Vec<String>,
    /// The names that an [`Op::Unset`] indexes.
    pub variables: Vec<String>,
    pub(super) values: PrimaryMap<Value, ValueData>,
    pub(super) blocks: PrimaryMap<Block, BlockData>,
    /// Each constant exists once, so that equal constants are equal values.
    constants: FxHashMap<(Type, Bits), Value>,
    users: SecondaryMap<Value, SmallVec<[Value; 4]>>,
}

#[derive(Clone)]
pub struct ValueData {
    pub op: Op,
    pub ty: Type,
    /// `None` for a constant, and for an instruction that has been removed.
    pub block: Option<Block>,
    /// For a sum, a product or a left shift: whether it is known not to wrap as unsigned in any work-item.
    pub never_wraps_unsigned: bool,
}

#[derive(Clone, Default)]
pub struct BlockData {
    pub instructions: Vec<Value>,
    /// Without a header's back edge.
    pub predecessors: Vec<Block>,
    /// The nearest earlier block that every work-item passes on its way here, outside any loop that this one is not in.
    pub dominator: Block,
    /// For a loop's header, the last block of the loop.
    pub loop_end: Option<Block>,
    /// How many loops the block is in.
    pub loop_depth: u32,
    /// For a cold block, the first branch whose rare side a work-item must take to get here.
    pub rare_branch: Option<Value>,
}

impl Index<Value> for Function {
    type Output = ValueData;

    fn index(&self, value: Value) -> &ValueData {
        &self.values[value]
    }
}

impl Index<Block> for Function {
    type Output = BlockData;

    fn index(&self, block: Block) -> &BlockData {
        &self.blocks[block]
    }
}

/// Values.
impl Function {
    pub fn op(&self, value: Value) -> &Op {
        &self[value].op
    }

    pub fn ty(&self, value: Value) -> Type {
        self[value].ty
    }

    /// One entry for each use. A constant has none.
    pub fn users(&self, value: Value) -> &[Value] {
        &self.users[value]
    }

    pub fn is_constant(&self, value: Value) -> bool {
        matches!(self.op(value), Op::Constant(_))
    }

    /// An integer constant of up to 64 bits, extended with its sign.
    pub fn as_int(&self, value: Value) -> Option<i64> {
        let (Op::Constant(words), Type::Int(bits @ ..=64)) = (self.op(value), self.ty(value)) else { return None };
        Some((words[0] as i64) << (64 - bits) >> (64 - bits))
    }

    pub fn access(&self, value: Value) -> Option<&Access> {
        if let Op::Access(access) = self.op(value) { Some(access) } else { None }
    }

    /// Whether a value is an atomic access whose result is used, through which a work-item can learn of another.
    pub fn acquires(&self, value: Value) -> bool {
        self.access(value).is_some_and(Access::is_indivisible) && !self.users(value).is_empty()
    }

    /// The index of the object that an access always has.
    pub fn known_object(&self, access: &Access) -> Option<usize> {
        self.as_int(access.object).map(|index| index as usize)
    }

    /// What a phi takes from one of its block's predecessors.
    pub fn incoming(&self, phi: Value, from: Block) -> Option<Value> {
        let Op::Phi(incoming) = self.op(phi) else { return None };
        incoming.iter().find(|&&(block, _)| block == from).map(|&(_, value)| value)
    }
}

/// Blocks.
impl Function {
    pub fn blocks(&self) -> impl DoubleEndedIterator<Item = Block> + Clone + use<> {
        Block::ENTRY.up_to(self.past_last_block())
    }

    pub fn past_last_block(&self) -> Block {
        Block::new(self.blocks.len())
    }

    pub fn phis(&self, block: Block) -> &[Value] {
        let instructions = &self[block].instructions;
        &instructions[..instructions.iter().take_while(|&&it| self.op(it).is_phi()).count()]
    }

    /// The instructions between the phis and the terminator.
    pub fn statements(&self, block: Block) -> &[Value] {
        let instructions = &self[block].instructions;
        &instructions[self.phis(block).len()..instructions.len() - 1]
    }

    pub fn terminator(&self, block: Block) -> Value {
        *self[block].instructions.last().expect("a terminator")
    }

    pub fn successors(&self, block: Block) -> &[Block] {
        self.op(self.terminator(block)).targets()
    }

    /// What a block branches on.
    pub fn condition(&self, block: Block) -> Option<Value> {
        if let Op::Branch { condition, .. } = *self.op(self.terminator(block)) { Some(condition) } else { None }
    }

    /// Whether work-items hardly ever get to a block.
    pub fn is_cold(&self, block: Block) -> bool {
        self[block].rare_branch.is_some()
    }

    pub fn hot_blocks(&self) -> impl Iterator<Item = Block> {
        self.blocks().filter(|&block| !self.is_cold(block))
    }

    pub fn instructions(&self) -> impl Iterator<Item = Value> {
        self.instructions_in(self.blocks())
    }

    pub fn instructions_in(&self, blocks: impl IntoIterator<Item = Block>) -> impl Iterator<Item = Value> {
        blocks.into_iter().flat_map(|block| self[block].instructions.iter().copied())
    }

    /// A measure of code size: the instructions, without the back edges, which cost nothing.
    pub fn size_of(&self, blocks: impl IntoIterator<Item = Block>) -> usize {
        self.instructions_in(blocks).filter(|&it| !matches!(self.op(it), Op::Repeat(_))).count()
    }

    /// Whether any instruction of these blocks passes `test`.
    pub fn any_in(&self, blocks: impl IntoIterator<Item = Block>, test: impl Fn(&Op) -> bool) -> bool {
        self.instructions_in(blocks).any(|instruction| test(self.op(instruction)))
    }

    pub fn accesses(&self) -> impl Iterator<Item = (Value, &Access)> {
        self.accesses_in(self.blocks())
    }

    pub fn accesses_in(&self, blocks: impl IntoIterator<Item = Block>) -> impl Iterator<Item = (Value, &Access)> {
        self.instructions_in(blocks).filter_map(|value| Some((value, self.access(value)?)))
    }
}

/// Loops.
impl Function {
    /// Outer loops come first.
    pub fn loops(&self) -> impl Iterator<Item = Loop> {
        self.blocks().filter_map(|header| self.loop_at(header))
    }

    pub fn loop_at(&self, header: Block) -> Option<Loop> {
        Some(Loop { header, end: self[header].loop_end? })
    }

    pub fn is_innermost(&self, of: Loop) -> bool {
        of.blocks().skip(1).all(|block| self[block].loop_end.is_none())
    }

    pub fn is_in_loop(&self, value: Value, of: Loop) -> bool {
        self[value].block.is_some_and(|block| of.contains(block))
    }

    /// Whether a value is a phi of a loop's header, which carries it from one iteration to the next.
    pub fn is_carried(&self, value: Value, by: Loop) -> bool {
        self.op(value).is_phi() && self[value].block == Some(by.header)
    }

    /// The blocks from which a work-item can leave a loop.
    pub fn exiting_blocks(&self, of: Loop) -> impl Iterator<Item = Block> {
        of.blocks().filter(move |&block| self.successors(block).iter().any(|&to| !of.contains(to)))
    }

    /// A loop's latch and the blocks that dominate it, the latest first. Inner loops are left out.
    pub fn passed_in_each_iteration(&self, of: Loop) -> impl Iterator<Item = Block> {
        let earlier = move |&block: &Block| (block > of.header).then_some(self[block].dominator);
        std::iter::successors(Some(of.latch()), earlier).take_while(move |&block| of.contains(block))
    }
}

/// Edits.
impl Function {
    pub(super) fn constant(&mut self, ty: Type, bits: Bits) -> Value {
        let data = ValueData { op: Op::Constant(bits.clone()), ty, block: None, never_wraps_unsigned: false };
        *self.constants.entry((ty, bits)).or_insert_with(|| self.values.push(data))
    }

    pub fn i64(&mut self, value: i64) -> Value {
        self.constant(Type::Int(64), smallvec![value as u64])
    }

    /// The scalar whose bits are those of `value`, extended with its sign.
    pub fn scalar(&mut self, ty: Type, value: i64) -> Value {
        let word = |first_bit: u32| {
            let bits = if first_bit == 0 { value } else { value >> 63 } as u64;
            bits & (u64::MAX >> 64u32.saturating_sub(ty.bits() - first_bit))
        };
        self.constant(ty, (0..ty.bits()).step_by(64).map(word).collect())
    }

    pub fn insert_before(&mut self, next: Value, ty: Type, op: Op) -> Value {
        let block = self[next].block.expect("an instruction");
        let value = self.values.push(ValueData { op, ty, block: Some(block), never_wraps_unsigned: false });
        let instructions = &mut self.blocks[block].instructions;
        instructions.insert(instructions.iter().position(|&it| it == next).expect("an instruction"), value);
        self.record_uses_by(value);
        value
    }

    pub fn replace_uses(&mut self, old: Value, new: Value) {
        for user in std::mem::take(&mut self.users[old]) {
            let mut operands = self.values[user].op.operands_mut().into_iter();
            *operands.find(|operand| **operand == old).expect("a use") = new;
            drop(operands);
            self.record_use(new, user);
        }
    }

    pub fn set_op(&mut self, value: Value, op: Op) {
        self.forget_uses_by(value);
        self.values[value].op = op;
        self.record_uses_by(value);
    }

    pub fn replace_operands(&mut self, user: Value, replacement: impl Fn(Value) -> Value) {
        let mut op = self.op(user).clone();
        op.operands_mut().into_iter().for_each(|operand| *operand = replacement(*operand));
        self.set_op(user, op);
    }

    /// The instruction must have no users.
    pub fn remove(&mut self, value: Value) {
        assert!(self.users[value].is_empty(), "{value} is still used");
        let block = self.values[value].block.take().expect("an instruction");
        self.blocks[block].instructions.retain(|&it| it != value);
        self.forget_uses_by(value);
    }

    fn forget_uses_by(&mut self, user: Value) {
        for operand in self.values[user].op.operands() {
            self.users[operand].retain(|&mut it| it != user);
        }
    }

    pub(super) fn record_uses_by(&mut self, user: Value) {
        let operands: SmallVec<[Value; 4]> = self.op(user).operands().collect();
        operands.into_iter().for_each(|operand| self.record_use(operand, user));
    }

    fn record_use(&mut self, operand: Value, user: Value) {
        if !self.is_constant(operand) {
            self.users[operand].push(user);
        }
    }
}
