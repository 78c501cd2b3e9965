//! A memory access as the item function has it: to an object at an offset, with no pointer.

use super::annotation::{Annotation, Location, Purpose};
use super::ops::Op;
use crate::abi::{AccessKind, Space, UNTRACED_OBJECT};
use crate::compiler::llvm::{Builder, Module, Opcode, Ordering, Type, Value};
use rustc_hash::FxHashSet;

/// The work-items for which an atomic access is atomic, and its ordering holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Scope {
    WorkItem,
    WorkGroup,
    Device,
}

impl Scope {
    /// All who share the memory. A kernel that asks for fewer gets these too.
    pub(super) fn widest_in(space: Space) -> Scope {
        match space {
            Space::Private => Scope::WorkItem,
            Space::Local => Scope::WorkGroup,
            Space::Global => Scope::Device,
        }
    }
}

/// A checked access to consecutive integers of one width. What it reads, it gives as an array.
#[derive(Clone, Debug)]
pub struct Access {
    pub kind: AccessKind,
    pub location: Location,
    /// What the source asks for. The fences that bring it about for a load or a store are instructions of their own.
    pub ordering: Ordering,
    /// Whether the source says `volatile`. An atomic load has the kind `VolatileLoad` even if it doesn't.
    pub is_volatile: bool,
    pub purpose: Purpose,
    pub scope: Scope,
    /// An index into the table of objects.
    pub object: Value,
    /// Bytes from the object's start.
    pub offset: Value,
    pub space: Space,
    pub component: Type,
    pub components: u64,
    /// What a store writes, or an atomic's operands.
    pub values: Vec<Value>,
}

impl Access {
    pub fn of(instruction: Value) -> Option<Access> {
        let Op::Access(kind) = Op::of(instruction)? else { return None };
        let operands = instruction.operands();
        let values = operands[4..].to_vec();
        let (component, components) = match kind {
            AccessKind::Store => (values[0].ty(), values.len() as u64),
            _ => (instruction.ty().element(), instruction.ty().count()),
        };
        let Annotation { location, ordering, is_volatile, purpose } = Annotation::of(instruction);
        let space = Space::ALL[operands[3].as_int()? as usize];
        Some(Access {
            kind,
            location,
            ordering,
            is_volatile,
            purpose,
            scope: Scope::widest_in(space),
            object: operands[1],
            offset: operands[2],
            space,
            component,
            components,
            values,
        })
    }

    pub fn build(&self, module: &Module, builder: &Builder) -> Value {
        let result = match self.kind {
            AccessKind::Store => module.context().void(),
            _ => self.component.array(self.components),
        };
        let Access { location, ordering, is_volatile, purpose, .. } = *self;
        let annotation = Annotation { location, ordering, is_volatile, purpose };
        let head = [annotation.to_operand(builder), self.object, self.offset, builder.i32(self.space as i64)];
        Op::Access(self.kind).build(module, builder, result, &[&head, &self.values[..]].concat())
    }

    pub fn possible_objects(&self) -> Vec<usize> {
        possible_objects(self.object)
    }
}

/// The indices among which the kernel chooses an `object` at run time.
pub(super) fn possible_objects(object: Value) -> Vec<usize> {
    let (mut pending, mut seen, mut found) = (vec![object], FxHashSet::default(), Vec::new());
    while let Some(object) = pending.pop() {
        match object.opcode() {
            _ if !seen.insert(object) => {}
            Some(Opcode::LLVMSelect) => pending.extend(&object.operands()[1..]),
            Some(Opcode::LLVMPHI) => pending.extend(object.operands()),
            _ => found.push(object.as_int().map_or(UNTRACED_OBJECT, |index| index as usize)),
        }
    }
    found
}
