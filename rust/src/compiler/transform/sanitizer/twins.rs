//! Shadow memory for private and local objects. Each has a *twin* of its size, with ones in the bits that are set.
//!
//! A twin is an ordinary object, so its accesses are vectorized and checked like any. It starts as zeros: a frame is
//! cleared for each vector, and sanitized launches clear local memory for each group.

use super::cursor::Cursor;
use crate::abi::{AccessKind, NULL_OBJECT, Object, Space, Storage, UNTRACED_OBJECT};
use crate::compiler::ir::{Access, Function, Op, Ordering, Relation, Type, Value};
use std::collections::{BTreeMap, BTreeSet};

/// The index of each twin, by that of its object.
pub struct Twins(BTreeMap<usize, usize>);

impl Twins {
    /// Adds them to the function's objects.
    pub fn new(function: &mut Function) -> Twins {
        let objects = followed_objects(function);
        let add = |index: usize| {
            let object = &function.objects[index];
            let storage = if object.storage == Storage::Argument { Storage::LocalLike(index) } else { object.storage };
            let twin = Object { storage, ..object.clone() };
            function.objects.push(twin);
            (index, function.objects.len() - 1)
        };
        Twins(objects.into_iter().map(add).collect())
    }

    pub fn cover(&self, access: &Access) -> bool {
        access.possible_objects.iter().any(|index| self.0.contains_key(index))
    }

    /// The unset bits of each component that `access` reads.
    pub fn load(&self, cursor: &mut Cursor, access: &Access) -> Vec<Value> {
        let load = Access { kind: AccessKind::Load, values: Vec::new(), ..self.mirror(cursor, access) };
        let read = cursor.emit(load.result_type(), Op::Access(Box::new(load)));
        let component = |index| {
            let set = cursor.emit(Type::Int(access.component_bits), Op::Component(read, index));
            cursor.not(set)
        };
        (0..access.components).map(component).collect()
    }

    pub fn store(&self, cursor: &mut Cursor, access: &Access, unset: &[Value]) {
        let values = unset.iter().map(|&bits| cursor.not(bits)).collect();
        let store = Access { kind: AccessKind::Store, values, ..self.mirror(cursor, access) };
        cursor.emit(Type::Void, Op::Access(Box::new(store)));
    }

    fn mirror(&self, cursor: &mut Cursor, access: &Access) -> Access {
        let twin_of = |index: &usize| self.0.get(index).copied().unwrap_or(NULL_OBJECT);
        let number = |cursor: &mut Cursor, index: usize| cursor.constant(Type::Int(32), index as i64);
        let (first, others) = access.possible_objects.split_first().expect("an object");
        let mut object = number(cursor, twin_of(first));
        for index in others {
            let [own, twin] = [*index, twin_of(index)].map(|it| number(cursor, it));
            let is_chosen = cursor.compare(Relation::Equal, access.object, own);
            object = cursor.select(is_chosen, twin, object);
        }
        let possible_objects = access.possible_objects.iter().map(twin_of).collect();
        Access { object, possible_objects, ordering: Ordering::NotAtomic, is_volatile: false, ..access.clone() }
    }
}

/// Those that are read, and whose every store can be mirrored. The others count as set.
fn followed_objects(function: &Function) -> BTreeSet<usize> {
    let reads = function.accesses().filter(|(_, access)| access.kind != AccessKind::Store);
    let read = reads.flat_map(|(_, access)| access.possible_objects.iter().copied());
    let mut objects: BTreeSet<usize> = read.filter(|&index| function.objects[index].space != Space::Global).collect();
    loop {
        let before = objects.len();
        for (_, access) in function.accesses() {
            let possible = &access.possible_objects;
            let is_followed = |index: &usize| {
                *index == NULL_OBJECT || objects.contains(index) && function.objects[*index].space == access.space
            };
            if !possible.iter().all(is_followed) {
                let may_write_any = possible.contains(&UNTRACED_OBJECT) && access.kind.writes();
                let is_reached = |index: &usize| {
                    possible.contains(index) || may_write_any && function.objects[*index].space == access.space
                };
                objects.retain(|index| !is_reached(index));
            }
        }
        if objects.len() == before {
            return objects;
        }
    }
}
