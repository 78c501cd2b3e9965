//! Inserts instructions at one place, and leaves out those that a constant decides.

use crate::abi::{RuntimeCall, SourceLine};
use crate::compiler::ir::{BinaryOp, Conversion, Function, Location, Op, Relation, Sign, Type, Value};

pub const WORD: Type = Type::Int(64);

pub struct Cursor<'a> {
    pub function: &'a mut Function,
    /// The instruction in front of which the new ones go.
    pub before: Value,
}

impl Cursor<'_> {
    pub fn emit(&mut self, ty: Type, op: Op) -> Value {
        self.function.insert_before(self.before, ty, op)
    }

    pub fn ty(&self, value: Value) -> Type {
        self.function.ty(value)
    }

    pub fn constant(&mut self, ty: Type, value: i64) -> Value {
        self.function.scalar(ty, value)
    }

    pub fn is_zero(&self, value: Value) -> bool {
        self.function.as_int(value) == Some(0)
    }

    pub fn binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        match (op, self.is_zero(left), self.is_zero(right)) {
            (BinaryOp::And, true, _) | (BinaryOp::Or | BinaryOp::Xor | BinaryOp::Add, _, true) => left,
            (BinaryOp::And, _, true) | (BinaryOp::Or | BinaryOp::Xor | BinaryOp::Add, true, _) => right,
            _ => self.emit(self.ty(left), Op::Binary(op, left, right)),
        }
    }

    pub fn and(&mut self, left: Value, right: Value) -> Value {
        self.binary(BinaryOp::And, left, right)
    }

    pub fn or(&mut self, left: Value, right: Value) -> Value {
        self.binary(BinaryOp::Or, left, right)
    }

    pub fn xor(&mut self, left: Value, right: Value) -> Value {
        self.binary(BinaryOp::Xor, left, right)
    }

    pub fn not(&mut self, value: Value) -> Value {
        let ones = self.constant(self.ty(value), -1);
        self.xor(value, ones)
    }

    pub fn plus(&mut self, value: Value, constant: i64) -> Value {
        let constant = self.constant(self.ty(value), constant);
        self.binary(BinaryOp::Add, value, constant)
    }

    pub fn compare(&mut self, relation: Relation, left: Value, right: Value) -> Value {
        self.emit(Type::BOOL, Op::Compare(relation, left, right))
    }

    /// Whether any bit of an integer is set.
    pub fn any(&mut self, bits: Value) -> Value {
        let zero = self.constant(self.ty(bits), 0);
        match self.ty(bits) {
            Type::BOOL => bits,
            _ if bits == zero => self.constant(Type::BOOL, 0),
            _ => self.compare(Relation::NotEqual, bits, zero),
        }
    }

    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        match self.is_zero(condition) || if_true == if_false {
            true => if_false,
            false => self.emit(self.ty(if_true), Op::Select(condition, if_true, if_false)),
        }
    }

    pub fn resize(&mut self, value: Value, to: Type, sign: Sign) -> Value {
        match self.ty(value).bits().cmp(&to.bits()) {
            _ if self.is_zero(value) => self.constant(to, 0),
            std::cmp::Ordering::Equal => value,
            std::cmp::Ordering::Less => self.emit(to, Op::Convert(Conversion::Extend(sign), value)),
            std::cmp::Ordering::Greater => self.emit(to, Op::Convert(Conversion::Truncate, value)),
        }
    }

    /// Gives the runtime's answer. `operands` are integers.
    pub fn call(
        &mut self,
        call: RuntimeCall,
        condition: Option<Value>,
        operands: &[Value],
        location: Location,
    ) -> Value {
        let index = self.function.runtime_calls.len() as u32;
        self.function.runtime_calls.push(call);
        let condition = condition.unwrap_or_else(|| self.constant(Type::BOOL, 1));
        let arguments = operands.iter().map(|&operand| self.resize(operand, WORD, Sign::Unsigned)).collect();
        self.emit(Type::Int(32), Op::RuntimeCall { index, condition, arguments, location })
    }

    pub fn source_line(&self, Location { file, line }: Location) -> SourceLine {
        SourceLine { file: (file > 0).then(|| self.function.files[file as usize].clone()), line }
    }
}
