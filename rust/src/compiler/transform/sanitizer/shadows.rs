//! How unset bits go from an instruction's operands to its result, much as in MemorySanitizer (Stepanov and
//! Serebryany, CGO 2015).
//!
//! The rules for logic, shifts, comparisons and selects are exact, since LLVM packs a partly set struct into an integer
//! with those. For most other operations, one unset bit makes the whole result unset.

use super::cursor::{Cursor, WORD};
use crate::compiler::ir::{BinaryOp, Combination, Conversion, CrossLane, Op, Relation, Sign, Type, Value};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy)]
pub struct Shadow {
    /// Has ones where the value is unset. A float is unset as a whole, and has a truth value here.
    pub bits: Value,
    /// Means something only if some bit is unset.
    pub origin: Value,
}

/// A value that has none is always set.
#[derive(Default)]
pub struct Shadows(FxHashMap<Value, Shadow>);

pub fn shadow_type(ty: Type) -> Type {
    if ty.is_int() { ty } else { Type::BOOL }
}

impl Shadows {
    pub fn insert(&mut self, value: Value, shadow: Shadow) {
        self.0.insert(value, shadow);
    }

    pub fn contains(&self, value: Value) -> bool {
        self.0.contains_key(&value)
    }

    pub fn of(&self, cursor: &mut Cursor, value: Value) -> Shadow {
        self.0.get(&value).copied().unwrap_or_else(|| Shadow {
            bits: cursor.constant(shadow_type(cursor.ty(value)), 0),
            origin: cursor.constant(WORD, 0),
        })
    }

    /// Whether any of `values` is unset, and the origin of the first that is. `None` if they never are.
    pub fn of_any(&self, cursor: &mut Cursor, values: impl DoubleEndedIterator<Item = Value>) -> Option<Shadow> {
        values.rev().filter_map(|value| self.0.get(&value)).fold(None, |later: Option<Shadow>, shadow| {
            let is_unset = cursor.any(shadow.bits);
            Some(later.map_or(Shadow { bits: is_unset, ..*shadow }, |later| Shadow {
                bits: cursor.or(is_unset, later.bits),
                origin: cursor.select(is_unset, shadow.origin, later.origin),
            }))
        })
    }

    /// For an instruction that computes from its operands alone.
    pub fn propagate(&mut self, cursor: &mut Cursor, value: Value) {
        let (op, ty) = (cursor.function.op(value).clone(), shadow_type(cursor.ty(value)));
        let Some(whole) = self.of_any(cursor, op.operands()) else { return };
        let shadow = match op {
            Op::Select(condition, if_true, if_false) => self.of_select(cursor, condition, if_true, if_false),
            Op::CrossLane(op, _, lane) => across_lanes(cursor, op, whole, lane, ty),
            _ => {
                let exact = self.exact_bits(cursor, &op, ty);
                Shadow { bits: exact.unwrap_or_else(|| cursor.resize(whole.bits, ty, Sign::Signed)), ..whole }
            }
        };
        self.insert(value, shadow);
    }

    fn exact_bits(&self, cursor: &mut Cursor, op: &Op, ty: Type) -> Option<Value> {
        let bits: Vec<Value> = op.operands().map(|operand| self.of(cursor, operand).bits).collect();
        Some(match *op {
            Op::Convert(Conversion::Truncate, _) => cursor.resize(bits[0], ty, Sign::Unsigned),
            Op::Convert(Conversion::Extend(sign), _) => cursor.resize(bits[0], ty, sign),
            // A sum's carries are left out, since the IR writes an `or` of disjoint bits as a sum.
            Op::Binary(BinaryOp::Xor | BinaryOp::Add | BinaryOp::Sub, ..) => cursor.or(bits[0], bits[1]),
            Op::Binary(BinaryOp::And, left, right) => unless_dominated(cursor, [left, right], [bits[0], bits[1]]),
            Op::Binary(BinaryOp::Or, left, right) => {
                let inverted = [left, right].map(|operand| cursor.not(operand));
                unless_dominated(cursor, inverted, [bits[0], bits[1]])
            }
            Op::Binary(shift, _, count) if shift.is_shift() => {
                let (shifted, is_count_unset) = (cursor.binary(shift, bits[0], count), cursor.any(bits[1]));
                let all = cursor.resize(is_count_unset, ty, Sign::Signed);
                cursor.or(shifted, all)
            }
            Op::Compare(relation, left, right) if cursor.ty(left).bits() <= 64 => {
                of_comparison(cursor, relation, [left, right], [bits[0], bits[1]])
            }
            _ => return None,
        })
    }

    /// What is not chosen makes no difference.
    fn of_select(&self, cursor: &mut Cursor, condition: Value, if_true: Value, if_false: Value) -> Shadow {
        let [choice, first, second] = [condition, if_true, if_false].map(|it| self.of(cursor, it));
        let chosen = cursor.select(condition, first.bits, second.bits);
        let chosen_origin = match (self.contains(if_true), self.contains(if_false)) {
            (true, true) => cursor.select(condition, first.origin, second.origin),
            (true, false) => first.origin,
            (false, _) => second.origin,
        };
        let differing =
            if cursor.ty(if_true).is_int() { cursor.xor(if_true, if_false) } else { cursor.constant(Type::BOOL, 1) };
        let either = cursor.or(first.bits, second.bits);
        let undecided = cursor.or(differing, either);
        Shadow {
            bits: cursor.select(choice.bits, undecided, chosen),
            origin: cursor.select(choice.bits, choice.origin, chosen_origin),
        }
    }
}

/// A result is unset if the value of any lane that goes into it is, and has the origin of one of those.
fn across_lanes(cursor: &mut Cursor, op: CrossLane, operands: Shadow, lane: Value, ty: Type) -> Shadow {
    let op = match op {
        CrossLane::Shuffle => op,
        CrossLane::Ballot | CrossLane::Reduce(_) => CrossLane::Reduce(Combination::UnsignedMax),
        CrossLane::InclusiveScan(_) => CrossLane::InclusiveScan(Combination::UnsignedMax),
        CrossLane::ExclusiveScan(_) => CrossLane::ExclusiveScan(Combination::UnsignedMax),
    };
    // The origin plus one, or 0 for a value that is set.
    let (unset, set) = (cursor.plus(operands.origin, 1), cursor.constant(WORD, 0));
    let own = cursor.select(operands.bits, unset, set);
    let gathered = cursor.emit(WORD, Op::CrossLane(op, own, lane));
    let is_unset = cursor.any(gathered);
    Shadow { bits: cursor.resize(is_unset, ty, Sign::Signed), origin: cursor.plus(gathered, -1) }
}

/// The unset bits of an `and`: a 0 that is set decides its place.
fn unless_dominated(cursor: &mut Cursor, operands: [Value; 2], bits: [Value; 2]) -> Value {
    let [left, right] = [0, 1].map(|side| {
        let may_be_one = cursor.or(operands[1 - side], bits[1 - side]);
        cursor.and(bits[side], may_be_one)
    });
    cursor.or(left, right)
}

/// Whether the unset bits could change the outcome.
fn of_comparison(cursor: &mut Cursor, relation: Relation, operands: [Value; 2], bits: [Value; 2]) -> Value {
    let Some(sign) = relation.sign() else {
        let (unset, differing) = (cursor.or(bits[0], bits[1]), cursor.xor(operands[0], operands[1]));
        let set = cursor.not(unset);
        let surely_differing = cursor.and(differing, set);
        let [is_unset, differs] = [unset, surely_differing].map(|it| cursor.any(it));
        let may_be_equal = cursor.not(differs);
        return cursor.and(is_unset, may_be_equal);
    };
    // With a sign, the highest bit counts the other way round.
    let ty = cursor.ty(operands[0]);
    let sign_bit = cursor.constant(ty, if sign == Sign::Signed { i64::MIN >> (64 - ty.bits()) } else { 0 });
    let [[least_left, most_left], [least_right, most_right]] = [0, 1].map(|side| {
        let (flipped, set) = (cursor.xor(operands[side], sign_bit), cursor.not(bits[side]));
        [cursor.and(flipped, set), cursor.or(flipped, bits[side])].map(|it| cursor.xor(it, sign_bit))
    });
    let (one, other) =
        (cursor.compare(relation, least_left, most_right), cursor.compare(relation, most_left, least_right));
    cursor.xor(one, other)
}
