//! Finds the buffers that no work-item can see into, such as a histogram. Each thread may keep a subtotal of those.

use super::order::Order;
use crate::abi::{AccessKind, Object, Reduction, Space, Storage, UNTRACED_OBJECT};
use crate::compiler::legalize::{Access, Op};
use std::collections::BTreeMap;

/// The launch's buffers must not overlap.
pub fn accumulators(order: &Order, objects: &[Object]) -> Vec<Reduction> {
    let mut found: BTreeMap<usize, Option<Reduction>> = BTreeMap::new();
    for call in order.all_instructions() {
        // A subtotal has another address than its buffer.
        if Op::of(call) == Some(Op::Address) {
            match call.operand(0).as_int() {
                Some(object) => _ = found.insert(object as usize, None),
                None => return Vec::new(),
            }
        }
        let Some(access) = Access::of(call) else { continue };
        let combining = match access.kind {
            AccessKind::Atomic(kind) if call.users().is_empty() && access.known_object().is_some() => {
                kind.identity(access.component.bits()).map(|_| kind.combining())
            }
            _ => None,
        };
        for object in access.possible_objects() {
            let wanted = combining.map(|kind| Reduction { object, kind, cell_bytes: access.bytes() });
            let agreed = found.entry(object).or_insert(wanted);
            *agreed = agreed.filter(|_| *agreed == wanted);
        }
    }
    if found.contains_key(&UNTRACED_OBJECT) {
        return Vec::new();
    }
    let is_buffer = |it: &Reduction| {
        (objects[it.object].space, objects[it.object].storage) == (Space::Global, Storage::Argument)
            && matches!(it.cell_bytes, 4 | 8)
    };
    found.into_values().flatten().filter(is_buffer).collect()
}
