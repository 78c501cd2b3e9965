//! Replaces each pointer with the object that it came from and an offset into it, which makes its provenance
//! explicit.
//!
//! A pointer that came out of memory, or out of an integer with no single pointer in it, belongs to
//! [`UNTRACED_OBJECT`], whose offsets are addresses.

use super::access::{Access, Scope};
use super::annotation::Annotation;
use super::cfg::Cfg;
use super::error::LegalizeError;
use super::objects::{Table, space_of};
use super::ops::Op;
use super::scalarize::reinterpret;
use crate::abi::{AccessKind, FIRST_ARGUMENT_OBJECT, NULL_OBJECT, UNTRACED_OBJECT};
use crate::compiler::llvm::{Builder, IntPredicate, Intrinsic, Module, Opcode, Type, Value};
use crate::compiler::tuning::LegalizeTuning;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy)]
struct Place {
    object: Value,
    offset: Value,
}

pub fn replace_with_objects(
    module: &Module,
    function: Value,
    table: &Table,
    tuning: &LegalizeTuning,
) -> Result<(), LegalizeError> {
    let builder = Builder::new(module.context());
    function.instructions().into_iter().for_each(|instruction| expand_constant_expressions(&builder, instruction));
    let instructions = Cfg::new(function).instructions();
    let casts = instructions.iter().filter(|it| it.is_a(Opcode::LLVMIntToPtr));
    let cast_sources =
        casts.filter_map(|&cast| Some((cast, pointer_within(cast.operand(0), tuning.max_provenance_depth)?))).collect();
    let mut pass =
        Pass { module, builder, table, cast_sources, provenances: FxHashMap::default(), places: FxHashMap::default() };
    pass.trace(&instructions);

    let mut obsolete = Vec::new();
    for &instruction in &instructions {
        pass.builder.before(instruction);
        if pass.replace(instruction)? {
            obsolete.push(instruction);
        }
    }
    for &phi in obsolete.iter().filter(|it| it.is_a(Opcode::LLVMPHI)) {
        for (value, from) in phi.incoming() {
            let (merged, incoming) = (pass.place(phi), pass.place(value));
            merged.offset.add_incoming(incoming.offset, from);
            if !merged.object.is_constant() {
                merged.object.add_incoming(incoming.object, from);
            }
        }
    }
    for instruction in obsolete {
        instruction.replace_with(if instruction.ty().is_void() { instruction } else { instruction.ty().poison() });
    }
    Ok(())
}

fn expand_constant_expressions(builder: &Builder, instruction: Value) {
    for (index, operand) in instruction.operands().into_iter().enumerate() {
        if !operand.is_constant_expression() || instruction.operand(index) != operand {
            continue;
        }
        let incoming = instruction.is_a(Opcode::LLVMPHI).then(|| instruction.incoming());
        let expanded = builder
            .before(incoming.as_ref().map_or(instruction, |edges| edges[index].1.terminator()))
            .constant_expression(operand);
        instruction.set_operand(index, expanded);
        // A phi must have one value for all the edges from a block.
        for (other, edge) in incoming.iter().flatten().enumerate() {
            if incoming.as_ref().is_some_and(|edges| edges[index] == *edge) {
                instruction.set_operand(other, expanded);
            }
        }
        expand_constant_expressions(builder, expanded);
    }
}

/// The one pointer that an integer was computed from by moving, aligning or tagging it.
fn pointer_within(integer: Value, max_depth: u32) -> Option<Value> {
    fn collect(integer: Value, is_added: bool, depth_left: u32, found: &mut Vec<(Value, bool)>) {
        match integer.opcode() {
            Some(Opcode::LLVMPtrToInt | Opcode::LLVMPtrToAddr) => found.push((integer.operand(0), is_added)),
            Some(opcode @ (Opcode::LLVMAdd | Opcode::LLVMSub | Opcode::LLVMAnd | Opcode::LLVMOr)) if depth_left > 0 => {
                collect(integer.operand(0), is_added, depth_left - 1, found);
                collect(integer.operand(1), is_added && opcode != Opcode::LLVMSub, depth_left - 1, found);
            }
            _ => {}
        }
    }
    let mut found = Vec::new();
    collect(integer, true, max_depth, &mut found);
    if let [(pointer, true)] = found[..] { Some(pointer) } else { None }
}

#[derive(Clone, Copy, PartialEq)]
enum Provenance {
    One(usize),
    Several,
}

struct Pass<'a, 't, 'c> {
    module: &'a Module<'c>,
    builder: Builder<'c>,
    table: &'a Table<'t, 'c>,
    /// For a cast from an integer, the pointer that the integer came from.
    cast_sources: FxHashMap<Value, Value>,
    provenances: FxHashMap<Value, Provenance>,
    places: FxHashMap<Value, Place>,
}

impl Pass<'_, '_, '_> {
    /// Finds the pointers that always have the same object, through loops too.
    fn trace(&mut self, instructions: &[Value]) {
        let pointers: Vec<Value> = instructions.iter().copied().filter(|it| it.ty().is_pointer()).collect();
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &pointer in &pointers {
                let sources = match pointer.opcode().expect("an instruction") {
                    Opcode::LLVMAlloca => continue,
                    Opcode::LLVMIntToPtr => self.cast_sources.get(&pointer).copied().into_iter().collect(),
                    _ => pointer.operands().into_iter().filter(|it| it.ty().is_pointer()).collect::<Vec<_>>(),
                };
                let known = sources.iter().filter_map(|&source| self.provenance(source));
                let provenance = match sources.is_empty() {
                    true => Some(Provenance::One(UNTRACED_OBJECT)),
                    false => known.reduce(|left, right| if left == right { left } else { Provenance::Several }),
                };
                changed |= provenance
                    .is_some_and(|provenance| self.provenances.insert(pointer, provenance) != Some(provenance));
            }
        }
    }

    fn provenance(&self, pointer: Value) -> Option<Provenance> {
        let root = self.table.index_of(pointer).or(pointer.is_constant().then_some(NULL_OBJECT));
        root.map(Provenance::One).or_else(|| self.provenances.get(&pointer).copied())
    }

    fn known_object(&self, pointer: Value) -> Option<Value> {
        let Provenance::One(index) = self.provenance(pointer)? else { return None };
        Some(self.builder.i32(index as i64))
    }

    fn place(&self, pointer: Value) -> Place {
        let root = || Place { object: self.known_object(pointer).expect("an object"), offset: self.builder.i64(0) };
        self.places.get(&pointer).copied().unwrap_or_else(root)
    }

    fn of_unknown_provenance(&self, address: Value) -> Place {
        Place { object: self.builder.i32(UNTRACED_OBJECT as i64), offset: address }
    }

    fn start(&self, object: Value) -> Value {
        match object.as_int() {
            Some(index) if (index as usize) < FIRST_ARGUMENT_OBJECT => self.builder.i64(0),
            _ => Op::Address.build(self.module, &self.builder, self.module.context().int(64), &[object]),
        }
    }

    fn address(&self, pointer: Value) -> Value {
        let place = self.place(pointer);
        self.builder.add(self.start(place.object), place.offset)
    }

    /// Returns whether the instruction is now obsolete.
    fn replace(&mut self, instruction: Value) -> Result<bool, LegalizeError> {
        let builder = &self.builder;
        let operand = |index| instruction.operand(index);
        match Op::of(instruction) {
            Some(Op::Outlined(kind)) => {
                self.replace_access(instruction, kind);
                return Ok(true);
            }
            Some(Op::Escape) => return Ok(true),
            Some(Op::SpaceOf) => {
                let Place { object, offset } = self.place(operand(0));
                instruction.replace_uses_with(Op::SpaceOf.build(
                    self.module,
                    builder,
                    instruction.ty(),
                    &[object, offset],
                ));
                return Ok(true);
            }
            _ => {}
        }
        match instruction.opcode().expect("an instruction") {
            Opcode::LLVMExtractValue => return Ok(true),
            _ if instruction.ty().is_pointer() => {
                let place = self.derive(instruction)?;
                self.places.insert(instruction, place);
            }
            Opcode::LLVMPtrToInt | Opcode::LLVMPtrToAddr => {
                let address = builder.resize(self.address(operand(0)), instruction.ty().bits(), false);
                instruction.replace_uses_with(address);
            }
            Opcode::LLVMICmp if operand(0).ty().is_pointer() => {
                instruction.replace_uses_with(self.compare(instruction))
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn derive(&self, pointer: Value) -> Result<Place, LegalizeError> {
        let builder = &self.builder;
        let known = self.known_object(pointer);
        let from = |index| self.place(pointer.operand(index));
        Ok(match pointer.opcode().expect("an instruction") {
            Opcode::LLVMAlloca => self.place(pointer),
            Opcode::LLVMAddrSpaceCast | Opcode::LLVMBitCast | Opcode::LLVMFreeze => from(0),
            Opcode::LLVMGetElementPtr => {
                Place { offset: builder.add(from(0).offset, builder.gep_offset(pointer)), ..from(0) }
            }
            Opcode::LLVMSelect => Place {
                object: known.unwrap_or_else(|| builder.select(pointer.operand(0), from(1).object, from(2).object)),
                offset: builder.select(pointer.operand(0), from(1).offset, from(2).offset),
            },
            Opcode::LLVMPHI => Place {
                object: known.unwrap_or_else(|| builder.phi(self.module.context().int(32), &[])),
                offset: builder.phi(self.module.context().int(64), &[]),
            },
            Opcode::LLVMIntToPtr => {
                let address = builder.resize(pointer.operand(0), 64, false);
                match self.cast_sources.get(&pointer).map(|&source| self.place(source).object) {
                    Some(object) => Place { object, offset: builder.sub(address, self.start(object)) },
                    None => self.of_unknown_provenance(address),
                }
            }
            _ if pointer.called_intrinsic() == Some(Intrinsic::PtrMask) => {
                let address = builder.and(self.address(pointer.operand(0)), pointer.operand(1));
                Place { offset: builder.sub(address, self.start(from(0).object)), ..from(0) }
            }
            _ => return Err(LegalizeError::UnsupportedPointer(format!("{pointer:?}"))),
        })
    }

    fn compare(&self, comparison: Value) -> Value {
        let (left, right) = (comparison.operand(0), comparison.operand(1));
        if self.place(left).object != self.place(right).object {
            return self.builder.compare(comparison.int_predicate(), self.address(left), self.address(right));
        }
        // An offset before the object's start is negative.
        let predicate = match comparison.int_predicate() {
            IntPredicate::LLVMIntULT => IntPredicate::LLVMIntSLT,
            IntPredicate::LLVMIntULE => IntPredicate::LLVMIntSLE,
            IntPredicate::LLVMIntUGT => IntPredicate::LLVMIntSGT,
            IntPredicate::LLVMIntUGE => IntPredicate::LLVMIntSGE,
            other => other,
        };
        self.builder.compare(predicate, self.place(left).offset, self.place(right).offset)
    }

    fn replace_access(&mut self, outlined: Value, kind: AccessKind) {
        let operands = outlined.operands();
        let Place { object, offset } = self.place(operands[1]);
        let ty = operands.get(2).map_or(outlined.ty().element(), |value| value.ty());
        let stored = ty.with_int_bits(8 * self.module.stored_size_of(ty) as u32);
        let component = ty.with_int_bits(1 << stored.bits().trailing_zeros().min(6));
        let per_value = u64::from(stored.bits() / component.bits());

        let to_components = |&value: &Value| reinterpret(&self.builder, &[self.as_stored(value, stored)], component);
        let values: Vec<Value> = operands[2..].iter().flat_map(to_components).collect();
        let components =
            if kind == AccessKind::Store { values.len() as u64 } else { outlined.ty().count() * per_value };
        let space = match object.as_int().map(|index| index as usize) {
            Some(index) if index >= FIRST_ARGUMENT_OBJECT => self.table.space(index),
            _ => space_of(operands[1].ty()),
        };
        let (Annotation { location, ordering, is_volatile, purpose }, scope) =
            (Annotation::of(outlined), Scope::widest_in(space));
        let access = Access {
            kind,
            location,
            ordering,
            is_volatile,
            purpose,
            scope,
            object,
            offset,
            space,
            component,
            components,
            values,
        };
        let result = access.build(self.module, &self.builder);

        for user in outlined.users() {
            let first = u64::from(user.indices()[0]) * per_value;
            let parts: Vec<Value> =
                (first..first + per_value).map(|index| self.builder.member(result, index)).collect();
            let integer = reinterpret(&self.builder, &parts, stored)[0];
            if ty.is_pointer() {
                self.places.insert(user, self.of_unknown_provenance(integer));
            } else {
                user.replace_uses_with(self.builder.bitcast(self.builder.resize(integer, ty.bits(), false), ty));
            }
        }
    }

    fn as_stored(&self, value: Value, stored: Type) -> Value {
        if value.ty().is_pointer() {
            return self.address(value);
        }
        let integer = self.builder.bitcast(value, stored.with_int_bits(value.ty().bits()));
        self.builder.resize(integer, stored.bits(), false)
    }
}
