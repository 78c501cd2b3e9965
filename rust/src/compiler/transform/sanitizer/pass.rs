//! Goes through the instructions in order: starts shadows at their sources, and checks them at their uses.

use super::cursor::{Cursor, WORD};
use super::probes::Probes;
use super::shadows::{Shadow, Shadows, shadow_type};
use super::twins::Twins;
use crate::abi::{AccessKind, AtomicKind, ORIGIN_OBJECT_SHIFT, Object, RuntimeCall, Space, Storage, Use};
use crate::compiler::ir::{Access, BinaryOp, Conversion, Function, Location, Op, Purpose, Sign, Type, Value};
use crate::compiler::spec::Spec;
use itertools::Itertools;
use rustc_hash::FxHashSet;

/// The bytes that one answer of the runtime covers.
const ANSWER_BYTES: u64 = 4;

/// Leaves dead code.
pub fn instrument(function: &mut Function, spec: &Spec) {
    let probes = Probes::new(function, spec);
    let mut pass = Pass { twins: Twins::new(function), probes, shadows: Shadows::default() };
    let instructions: Vec<Value> = function.instructions().collect();
    let phis = pass.add_phis(function);

    // A block's last instruction is its terminator, which needs nothing.
    for (&value, &next) in instructions.iter().tuple_windows() {
        match function.op(value).clone() {
            Op::Unset(variable) => pass.start_variable(&mut Cursor { function, before: value }, variable),
            Op::Access(access) => {
                pass.before_access(&mut Cursor { function, before: value }, value, &access);
                pass.after_access(&mut Cursor { function, before: next }, value, &access);
            }
            Op::Barrier { flags, location } => {
                pass.probes.announce_barrier(&mut Cursor { function, before: value }, flags, location)
            }
            Op::SubGroupBarrier(flags) => {
                pass.probes.announce_sub_group_barrier(&mut Cursor { function, before: value }, flags)
            }
            Op::RuntimeCall { .. } => pass.runtime_call(&mut Cursor { function, before: value }),
            op if computes(&op) && !op.is_phi() => {
                pass.shadows.propagate(&mut Cursor { function, before: value }, value)
            }
            _ => {}
        }
    }
    phis.into_iter().for_each(|phi| pass.complete_phi(&mut Cursor { function, before: phi }));

    for value in instructions {
        if let Op::Unset(_) = function.op(value) {
            let zero = function.scalar(function.ty(value), 0);
            function.replace_uses(value, zero);
        } else if matches!(*function.op(value), Op::RuntimeCall { index, .. } if function.runtime_calls[index as usize] == RuntimeCall::Branch)
        {
            function.remove(value);
        }
    }
}

/// Whether an instruction's result is unset where its operands are.
fn computes(op: &Op) -> bool {
    matches!(op, Op::CrossLane(..)) || !op.has_side_effect() && !op.is_terminator() && !matches!(op, Op::Component(..))
}

struct Pass<'a> {
    twins: Twins,
    probes: Probes<'a>,
    shadows: Shadows,
}

impl Pass<'_> {
    fn may_read_unset(&self, access: &Access) -> bool {
        access.kind != AccessKind::Store && (self.twins.cover(access) || self.probes.meets_unset_buffer(access))
    }

    /// Gives each phi that may be unset a shadow, which has no incoming values yet. Returns those phis.
    fn add_phis(&mut self, function: &mut Function) -> Vec<Value> {
        let is_source = |&value: &Value| match *function.op(value) {
            Op::Component(read, _) => function.access(read).is_some_and(|it| self.may_read_unset(it)),
            ref op => matches!(op, Op::Unset(_)),
        };
        let (mut pending, mut reached) =
            (function.instructions().filter(is_source).collect_vec(), FxHashSet::default());
        while let Some(value) = pending.pop() {
            pending.extend(function.users(value).iter().filter(|&&it| computes(function.op(it)) && reached.insert(it)));
        }
        let phis =
            function.instructions().filter(|&it| function.op(it).is_phi() && reached.contains(&it)).collect_vec();
        for &phi in &phis {
            let types = [shadow_type(function.ty(phi)), WORD];
            let [bits, origin] = types.map(|ty| function.insert_before(phi, ty, Op::Phi(Default::default())));
            self.shadows.insert(phi, Shadow { bits, origin });
        }
        phis
    }

    fn complete_phi(&self, cursor: &mut Cursor) {
        let Op::Phi(incoming) = cursor.function.op(cursor.before).clone() else { unreachable!("a phi") };
        let own = self.shadows.of(cursor, cursor.before);
        let incoming = incoming.iter().map(|&(from, value)| (from, self.shadows.of(cursor, value))).collect_vec();
        cursor.function.set_op(own.bits, Op::Phi(incoming.iter().map(|&(from, it)| (from, it.bits)).collect()));
        cursor.function.set_op(own.origin, Op::Phi(incoming.iter().map(|&(from, it)| (from, it.origin)).collect()));
    }

    /// An object without storage lends the variable's name to the origin.
    fn start_variable(&mut self, cursor: &mut Cursor, variable: usize) {
        let (value, name) = (cursor.before, cursor.function.variables[variable].clone());
        let origin = cursor.constant(WORD, (cursor.function.objects.len() as i64) << ORIGIN_OBJECT_SHIFT);
        cursor.function.objects.push(Object {
            name,
            element_bytes: None,
            space: Space::Global,
            storage: Storage::None,
        });
        self.shadows.insert(value, Shadow { bits: cursor.constant(shadow_type(cursor.ty(value)), -1), origin });
    }

    fn check(&self, cursor: &mut Cursor, values: &[Value], used_as: Use, location: Location) {
        if let Some(shadow) = self.shadows.of_any(cursor, values.iter().copied()) {
            report(cursor, shadow, used_as, location);
        }
    }

    fn runtime_call(&self, cursor: &mut Cursor) {
        let value = cursor.before;
        let Op::RuntimeCall { index, condition, arguments, location } = cursor.function.op(value).clone() else {
            unreachable!("a runtime call")
        };
        match cursor.function.runtime_calls[index as usize] {
            RuntimeCall::Branch => self.check(cursor, &arguments, Use::Branch, location),
            RuntimeCall::Print(_) => self.check(cursor, &arguments, Use::Print, location),
            RuntimeCall::StrayPixel => self.check(cursor, &arguments, Use::Address, location),
            // An unset divisor is 0 only because we have made it so.
            _ if self.shadows.contains(condition) => {
                let is_unset = self.shadows.of(cursor, condition).bits;
                let is_set = cursor.not(is_unset);
                let condition = cursor.and(condition, is_set);
                cursor.function.set_op(value, Op::RuntimeCall { index, condition, arguments, location });
            }
            _ => {}
        }
    }

    fn before_access(&mut self, cursor: &mut Cursor, value: Value, access: &Access) {
        // The math functions' own tables have no line. To look an unset value up there is to compute with it.
        if access.location.line > 0 {
            self.check(cursor, &[access.object, access.offset], Use::Address, access.location);
        }
        let mut handed_on = None;
        if access.is_atomic() {
            self.check(cursor, &access.values, Use::Atomic, access.location);
            // The update is about to set the bytes.
            if !self.twins.cover(access) {
                self.start_components(cursor, value, access);
            }
        } else if access.space == Space::Global && access.values.iter().any(|&it| self.shadows.contains(it)) {
            let is_new = |&(index, stored): &(u64, Value)| {
                access.purpose == Purpose::Plain && !is_written_back(cursor.function, access, index, stored)
            };
            let new = (0..).zip(access.values.iter().copied()).filter(is_new).map(|(_, it)| it).collect_vec();
            self.check(cursor, &new, Use::Store, access.location);
            // What has been reported counts as set from now on.
            let unset = |stored: &Value| match new.contains(stored) {
                true => cursor.constant(Type::Int(access.component_bits), 0),
                false => self.shadows.of(cursor, *stored).bits,
            };
            handed_on = (new.len() < access.values.len()).then(|| access.values.iter().map(unset).collect_vec());
        }
        self.probes.announce_access(cursor, value, access, handed_on.as_deref());
    }

    /// Twins come second, so that an offset out of bounds is reported for the access itself.
    fn after_access(&mut self, cursor: &mut Cursor, value: Value, access: &Access) {
        if self.twins.cover(access) || !access.is_atomic() {
            self.start_components(cursor, value, access);
        }
        if self.twins.cover(access) && access.kind.writes() {
            let unset = match access.is_atomic() {
                true => vec![cursor.constant(Type::Int(access.component_bits), 0)],
                false => access.values.iter().map(|&it| self.shadows.of(cursor, it).bits).collect(),
            };
            self.twins.store(cursor, access, &unset);
        }
    }

    /// Gives what `access` reads its shadows. An atomic update, other than an exchange, needs its target set.
    fn start_components(&mut self, cursor: &mut Cursor, value: Value, access: &Access) {
        if !self.may_read_unset(access) {
            return;
        }
        let from_twin = self.twins.cover(access).then(|| self.twins.load(cursor, access));
        let (object, shift) =
            (cursor.resize(access.object, WORD, Sign::Unsigned), cursor.constant(WORD, ORIGIN_OBJECT_SHIFT.into()));
        let object = cursor.binary(BinaryOp::Shl, object, shift);
        let first_origin = cursor.binary(BinaryOp::Add, object, access.offset);
        let shadow = |cursor: &mut Cursor, index: u64| Shadow {
            bits: from_twin.as_ref().map_or_else(|| ask_runtime(cursor, access, index), |all| all[index as usize]),
            origin: cursor.plus(first_origin, (index * access.component_bytes()) as i64),
        };
        if access.is_atomic() && access.kind != AccessKind::Atomic(AtomicKind::Swap) {
            let target = shadow(cursor, 0);
            let bits = cursor.any(target.bits);
            return report(cursor, Shadow { bits, ..target }, Use::Atomic, access.location);
        }
        for component in cursor.function.users(value).to_vec() {
            let Op::Component(_, index) = *cursor.function.op(component) else { unreachable!("a component") };
            self.shadows.insert(component, shadow(cursor, index));
        }
    }
}

/// `shadow.bits` is a truth value.
fn report(cursor: &mut Cursor, shadow: Shadow, used_as: Use, location: Location) {
    let call = RuntimeCall::Uninitialised(used_as, cursor.source_line(location));
    cursor.call(call, Some(shadow.bits), &[shadow.origin], location);
}

/// The unset bits of one component in a buffer.
fn ask_runtime(cursor: &mut Cursor, access: &Access, index: u64) -> Value {
    let (ty, bytes) = (Type::Int(access.component_bits), access.component_bytes());
    (0..bytes).step_by(ANSWER_BYTES as usize).fold(cursor.constant(ty, 0), |lower, first| {
        let operands = [access.object, cursor.plus(access.offset, (index * bytes + first) as i64)];
        let call =
            RuntimeCall::UnsetBytes { count: bytes.min(ANSWER_BYTES), objects: access.possible_objects.to_vec() };
        let answer = cursor.call(call, None, &operands, access.location);
        let (bits, shift) = (cursor.resize(answer, ty, Sign::Unsigned), cursor.constant(ty, 8 * first as i64));
        let shifted = cursor.binary(BinaryOp::Shl, bits, shift);
        cursor.or(lower, shifted)
    })
}

/// Whether a store's component is just what was loaded from its place. Clang assigns to `p->xy` by rewriting all of
/// `*p`.
fn is_written_back(function: &Function, store: &Access, index: u64, mut stored: Value) -> bool {
    while let Op::Convert(Conversion::Bitcast, operand) = *function.op(stored) {
        stored = operand;
    }
    let Op::Component(load, loaded_index) = *function.op(stored) else { return false };
    let place = |it: &Access| (it.object, it.offset, it.component_bits);
    loaded_index == index && function.access(load).is_some_and(|load| place(load) == place(store))
}
