//! The generic address space, which Clang's target does not tell from the private one.
//!
//! An access gets the space of the objects that it can reach. Where those lie in several, it becomes a branch between
//! one access for each. So no later stage meets a generic access.

use super::access::{Access, Scope, possible_objects};
use super::objects::{Table, space_of};
use super::ops::Op;
use crate::abi::{NULL_OBJECT, Space, UNTRACED_OBJECT};
use crate::compiler::llvm::{Builder, Module, Value};
use itertools::Itertools;

/// `to_global` and its kin.
pub fn replace_checked_casts(module: &Module) {
    let builder = Builder::new(module.context());
    for call in ["__to_global", "__to_local", "__to_private"].into_iter().flat_map(|name| module.calls_of(name)) {
        let (pointer, ty) = (call.operand(0), call.ty());
        let space = Op::SpaceOf.build(module, builder.before(call), module.context().int(32), &[pointer]);
        let fits = builder.eq(space, builder.i32(space_of(ty) as i64));
        call.replace_with(builder.select(fits, builder.cast_pointer(pointer, ty), ty.zero()));
    }
}

/// For a function whose pointers are split into objects and offsets.
pub fn resolve_spaces(module: &Module, function: Value, table: &Table, has_generic_pointers: bool) {
    let instructions = function.instructions();
    let with = |op| instructions.iter().copied().filter(move |&it| Op::of(it) == Some(op)).collect_vec();
    let revealed = with(Op::Address).into_iter().flat_map(|it| possible_objects(it.operand(0)));
    let untraced_spaces = revealed.map(|index| table.space(index)).chain([Space::Global]).unique().collect();
    let resolver = Resolver { module, builder: Builder::new(module.context()), table, untraced_spaces };

    let is_generic = |it: &Value| has_generic_pointers && Access::of(*it).is_some_and(|it| it.space == Space::Private);
    let (accesses, queries) = (instructions.iter().copied().filter(is_generic).collect_vec(), with(Op::SpaceOf));
    for query in queries {
        resolver.builder.before(query);
        query.replace_with(resolver.space_at(query.operand(0), query.operand(1)));
    }
    accesses.into_iter().for_each(|access| resolver.resolve(access));
}

struct Resolver<'a> {
    module: &'a Module<'a>,
    builder: Builder<'a>,
    table: &'a Table<'a, 'a>,
    /// An address is one of local or private memory only if the kernel takes that of such an object.
    untraced_spaces: Vec<Space>,
}

impl Resolver<'_> {
    fn spaces_of(&self, object: usize) -> Vec<Space> {
        match object {
            NULL_OBJECT => Vec::new(),
            UNTRACED_OBJECT => self.untraced_spaces.clone(),
            _ => vec![self.table.space(object)],
        }
    }

    /// The value that `each` gives for whichever of `indices` the `object` is, or else for the first.
    fn by_object(&self, object: Value, indices: &[usize], each: impl Fn(usize) -> Value) -> Value {
        let builder = &self.builder;
        let choose =
            |other, &index: &usize| builder.select(builder.eq(object, builder.i32(index as i64)), each(index), other);
        indices[1..].iter().fold(each(indices[0]), choose)
    }

    fn space_at(&self, object: Value, offset: Value) -> Value {
        self.by_object(object, &possible_objects(object), |index| match self.spaces_of(index)[..] {
            [_, _, ..] => Op::SpaceOf.build(self.module, &self.builder, object.ty(), &[offset]),
            _ => self.builder.i32(self.table.space(index) as i64),
        })
    }

    fn resolve(&self, instruction: Value) {
        let (builder, access) = (self.builder.before(instruction), Access::of(instruction).expect("an access"));
        let objects = access.possible_objects();
        let spaces = objects.iter().flat_map(|&index| self.spaces_of(index)).unique().collect_vec();
        let build = |space, object| {
            Access { space, scope: Scope::widest_in(space), object, ..access.clone() }.build(self.module, builder)
        };
        let (last, others) = match spaces[..] {
            [] | [Space::Private] => return,
            [only] => return instruction.replace_with(build(only, access.object)),
            [ref others @ .., last] => (last, others),
        };

        let (found, head, users) =
            (self.space_at(access.object, access.offset), instruction.block(), instruction.users());
        let (join, mut ends) = (instruction.split_block(), Vec::new());
        let mut access_in = |space: Space, takes_null: bool| {
            let fits = |&index: &usize| self.spaces_of(index).contains(&space) || takes_null && index == NULL_OBJECT;
            let candidates = objects.iter().copied().filter(fits).collect_vec();
            let read = build(space, self.by_object(access.object, &candidates, |index| builder.i32(index as i64)));
            let components = users.iter().map(|user| builder.member(read, user.indices()[0].into())).collect_vec();
            ends.push((components, builder.block()));
            builder.jump(join);
        };
        builder.at_end(head);
        let null_space = if spaces.contains(&Space::Global) { Space::Global } else { last };
        for &space in others {
            let [taken, next] = ["space", ""].map(|name| builder.new_block(name));
            builder.branch(builder.eq(found, builder.i32(space as i64)), taken, next);
            builder.at_end(taken);
            access_in(space, space == null_space);
            builder.at_end(next);
        }
        access_in(last, last == null_space);

        builder.before(instruction);
        for (index, user) in users.into_iter().enumerate() {
            let incoming = ends.iter().map(|(components, from)| (components[index], *from)).collect_vec();
            user.replace_with(builder.phi(user.ty(), &incoming));
        }
        instruction.erase();
    }
}
