//! Finds the private objects that hold the same in all lanes, such as a table that each work-item builds alike. One
//! copy of those serves a whole vector.

use super::frontiers::Frontiers;
use super::shape::Shapes;
use crate::abi::{Space, UNTRACED_OBJECT};
use crate::compiler::ir::{Access, Block, Function};
use std::collections::BTreeSet;

/// By their indices.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct UniformObjects(BTreeSet<usize>);

impl UniformObjects {
    /// All those whose every access is known to be theirs. The analysis starts from these.
    pub fn candidates(function: &Function) -> UniformObjects {
        let is_private = |&index: &usize| function.objects[index].space == Space::Private;
        let mut objects: BTreeSet<usize> = (0..function.objects.len()).filter(is_private).collect();
        let is_plain =
            |it: &Access| it.space == Space::Private && !it.is_atomic() && function.known_object(it).is_some();
        for (_, access) in function.accesses() {
            if access.possible_objects.contains(&UNTRACED_OBJECT) {
                objects.clear();
            } else if !is_plain(access) {
                objects.retain(|index| !access.possible_objects.contains(index));
            }
        }
        UniformObjects(objects)
    }

    pub fn contains(&self, object: usize) -> bool {
        self.0.contains(&object)
    }

    pub fn is_object_of(&self, function: &Function, access: &Access) -> bool {
        function.known_object(access).is_some_and(|object| self.contains(object))
    }

    /// Drops each object in which a store can make lanes differ. Returns whether there was any.
    pub(super) fn drop_differing(&mut self, function: &Function, shapes: &Shapes, frontiers: &Frontiers) -> bool {
        let before = self.0.len();
        for (value, store) in function.accesses().filter(|(_, access)| access.kind.writes()) {
            let Some(object) = function.known_object(store).filter(|&it| self.contains(it)) else { continue };
            let mut waiting = frontiers.waiting(function[value].block.expect("an instruction"));
            let is_missed =
                waiting.next().is_some_and(|first| may_yet_access(function, first, |it| it.object == store.object));
            if is_missed || !function.op(value).operands().all(|it| shapes.is_uniform(it)) {
                self.0.remove(&object);
            }
        }
        self.0.len() < before
    }
}

/// Whether a lane that waits at `block`, or at any later one, may come to an access that passes `test`.
pub fn may_yet_access(function: &Function, block: Block, test: impl Fn(&Access) -> bool) -> bool {
    let first = function.loops().find(|of| of.contains(block)).map_or(block, |outermost| outermost.header);
    function.accesses_in(first.up_to(function.past_last_block())).any(|(_, access)| test(access))
}
