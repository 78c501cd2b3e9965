//! Kernels of straight-line statements on one global and one local array, which are clean until they are mutated.

use fastrand::Rng;
use std::fmt::Write;

/// The bytes of an array for each work-item of a group.
pub const SLOT_BYTES: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Array {
    Global,
    Local,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    /// Adds to the work-item's sum, which it stores at its end.
    Load,
    /// Of a value that differs between work-items and lines.
    Store,
    /// Of one byte in all places.
    StoreSame(u8),
    AtomicAdd,
}

/// Every `every`-th work-item touches the element `(stride * local id + shift) % count` of `bytes` each.
#[derive(Clone, Copy, Debug)]
pub struct Access {
    pub array: Array,
    pub action: Action,
    pub bytes: usize,
    pub stride: usize,
    pub shift: usize,
    pub count: usize,
    pub every: usize,
    /// In the next group's part of the global array.
    pub crosses_groups: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Statement {
    Access(Access),
    Barrier { local: bool, global: bool },
    ClearSum,
}

#[derive(Clone, Debug)]
pub struct Program {
    pub groups: usize,
    pub group_items: usize,
    /// Whether the group is two rows.
    pub has_rows: bool,
    pub statements: Vec<Statement>,
}

const FULL_BARRIER: Statement = Statement::Barrier { local: true, global: true };

impl Program {
    pub fn new(random: &mut Rng) -> Program {
        let (groups, group_items) = (random.usize(1..4), 2 * random.usize(1..24));
        let mut program =
            Program { groups, group_items, has_rows: random.bool(), statements: vec![Statement::ClearSum] };
        for array in [Array::Global, Array::Local] {
            program.statements.push(Statement::Access(program.own(array, Action::Store, SLOT_BYTES, 0)));
        }
        for _ in 0..random.usize(1..6) {
            program.statements.push(FULL_BARRIER);
            for array in [Array::Global, Array::Local] {
                program.add_phase(random, array);
            }
        }
        program
    }

    fn own(&self, array: Array, action: Action, bytes: usize, shift: usize) -> Access {
        Access { array, action, bytes, stride: 1, shift, count: self.group_items, every: 1, crosses_groups: false }
    }

    /// Accesses that may all run at once.
    fn add_phase(&mut self, random: &mut Rng, array: Array) {
        let (kind, bytes, shift, byte) = (random.u8(..4), 1 << random.u8(..4), random.usize(..3), random.u8(..));
        for _ in 0..random.usize(..3) {
            let (stride, every, any_bytes) = (random.usize(..4), random.usize(1..4), 1 << random.u8(..4));
            let any = |action, bytes| {
                let count = self.group_items * SLOT_BYTES / bytes;
                Access { stride, count, every, ..self.own(array, action, bytes, 7 * shift + every) }
            };
            self.statements.push(Statement::Access(match kind {
                0 => any(Action::Load, any_bytes),
                1 => any(Action::AtomicAdd, 4),
                2 => any(Action::StoreSame(byte), any_bytes),
                _ => Access {
                    every,
                    ..self.own(array, if random.bool() { Action::Load } else { Action::Store }, bytes, shift)
                },
            }));
        }
    }

    /// Removes or weakens a barrier, an initialiser or an atomic, or reaches into another group. It may still be clean.
    pub fn mutate(&mut self, random: &mut Rng) {
        let index = random.usize(..self.statements.len());
        match &mut self.statements[index] {
            Statement::Barrier { local, global } if random.bool() => (*local, *global) = (random.bool(), random.bool()),
            Statement::Access(access) if access.action == Action::AtomicAdd => {
                access.action = if random.bool() { Action::Store } else { Action::Load }
            }
            Statement::Access(access) if index > 2 => match random.bool() && access.array == Array::Global {
                true => access.crosses_groups = true,
                false => access.shift += 1,
            },
            _ => _ = self.statements.remove(index),
        }
    }

    /// The first byte of an access in its array, if this work-item makes it.
    pub fn place(&self, access: &Access, group: usize, local_id: usize) -> Option<usize> {
        let part =
            if access.array == Array::Global { (group + usize::from(access.crosses_groups)) % self.groups } else { 0 };
        let element = (access.stride * local_id + access.shift) % access.count;
        local_id.is_multiple_of(access.every).then_some(part * self.group_items * SLOT_BYTES + element * access.bytes)
    }

    /// Statement `n` is on line `n + 2`.
    pub fn source(&self) -> String {
        let Program { groups, group_items, .. } = *self;
        let mut text = format!(
            "kernel void k(global ulong* g, global ulong* out) {{ local ulong t[{group_items}]; ulong sum; \
             uint l = get_local_id(1) * get_local_size(0) + get_local_id(0), group = get_group_id(0);\n"
        );
        for (index, statement) in self.statements.iter().enumerate() {
            let line = match *statement {
                Statement::ClearSum => "sum = 0;".into(),
                Statement::Barrier { local, global } => {
                    format!("barrier({});", u8::from(local) | u8::from(global) << 1)
                }
                Statement::Access(Access { array, action, bytes, stride, shift, count, every, crosses_groups }) => {
                    let ty = ["uchar", "ushort", "uint", "ulong"][bytes.ilog2() as usize];
                    let start = match array {
                        Array::Local => format!("(local {ty}*)t"),
                        Array::Global => {
                            format!(
                                "(global {ty}*)(g + (group + {}) % {groups} * {group_items})",
                                u8::from(crosses_groups)
                            )
                        }
                    };
                    let element = format!("({start})[({stride} * l + {shift}) % {count}]");
                    let action = match action {
                        Action::Load => format!("sum += {element}"),
                        Action::Store => {
                            format!("{element} = (group * {group_items} + l + {index}) % 256 * {SPREAD}ul")
                        }
                        Action::StoreSame(byte) => format!("{element} = {byte} * {SPREAD}ul"),
                        Action::AtomicAdd => format!("atomic_add(&{element}, 1)"),
                    };
                    format!("if (l % {every} == 0) {action};")
                }
            };
            writeln!(text, "{line}").unwrap();
        }
        text + &format!("out[group * {group_items} + l] = sum; }}")
    }

    /// What statement `index` stores in each of its bytes.
    pub fn stored_byte(&self, action: Action, index: usize, item: usize) -> Option<u8> {
        match action {
            Action::Store => Some((item + index) as u8),
            Action::StoreSame(byte) => Some(byte),
            Action::Load | Action::AtomicAdd => None,
        }
    }
}

/// Repeats a byte in all places of a word.
const SPREAD: u64 = 0x0101_0101_0101_0101;
