//! Coalesces the accesses that are neighbours within each lane, such as those to a struct's fields. One wide access
//! for each lane and a few shuffles are far cheaper than a gather or a scatter for each field.

use crate::abi::{AccessKind, Space};
use crate::compiler::analysis::affine::{AffineForm, Term};
use crate::compiler::analysis::alias::Aliasing;
use crate::compiler::analysis::shape::{Shape, Shapes};
use crate::compiler::ir::{Access, BinaryOp, Block, Function, Op, Type, Value};
use crate::compiler::tuning::Tuning;

/// Two offsets whose displacements are smaller and differ can't be equal, even if a 32-bit index wraps.
const MAX_DISPLACEMENT: u64 = 1 << 30;

/// Accesses of one kind, object and width, at constant distances from `base`, with nothing conflicting between them.
struct Chain<'a> {
    base: Vec<Term>,
    first: &'a Access,
    members: Vec<Member>,
}

#[derive(Clone, Copy)]
struct Member {
    value: Value,
    /// Its place in the block.
    position: usize,
    displacement: i64,
    end: i64,
    max_bytes: u64,
}

/// Returns whether any were coalesced. That may leave dead code.
pub fn coalesce_accesses(function: &mut Function, shapes: &Shapes, distinct_buffers: bool, tuning: &Tuning) -> bool {
    let aliasing = Aliasing { function, distinct_buffers };
    let chains = function.blocks().flat_map(|block| chains_in(aliasing, shapes, tuning, block));
    let runs: Vec<Vec<Member>> = chains.flat_map(|chain| contiguous_runs(chain.members)).collect();
    runs.iter().for_each(|run| coalesce(function, run));
    !runs.is_empty()
}

/// The most bytes that an access may be coalesced into. It must not reach into the next lane's, since accesses to
/// neighbouring elements are contiguous across lanes as they are.
pub(super) fn max_coalesced_bytes(shapes: &Shapes, tuning: &Tuning, access: &Access) -> u64 {
    let max = tuning.memory.max_coalesced_components * access.component_bytes();
    match shapes.of(access.offset) {
        _ if !matches!(access.kind, AccessKind::Load | AccessKind::Store) || access.space == Space::Private => 0,
        Shape::Uniform | Shape::Likely(0) | Shape::Varying => max,
        Shape::Affine(stride) | Shape::Likely(stride) => stride.unsigned_abs().min(max),
    }
}

fn chains_in<'a>(aliasing: Aliasing<'a>, shapes: &Shapes, tuning: &Tuning, block: Block) -> Vec<Chain<'a>> {
    let function = aliasing.function;
    let (mut open, mut closed): (Vec<Chain>, Vec<Chain>) = Default::default();
    for (position, &value) in function.statements(block).iter().enumerate() {
        let Some(access) = function.access(value) else {
            if function.op(value).has_side_effect() {
                closed.append(&mut open);
            }
            continue;
        };
        let AffineForm { terms: base, constant: displacement } = AffineForm::without_overflow(function, access.offset);
        let is_near = displacement.unsigned_abs() < MAX_DISPLACEMENT;
        let max_bytes = if is_near { max_coalesced_bytes(shapes, tuning, access) } else { 0 };
        let end = displacement.wrapping_add(access.bytes() as i64);
        let member = Member { value, position, displacement, end, max_bytes };

        let accepts = |chain: &Chain| chain.accepts(&base, access, &member);
        closed.extend(open.extract_if(.., |chain| !accepts(chain) && chain.conflicts(aliasing, access)));
        match open.iter().position(accepts) {
            Some(index) => open[index].members.push(member),
            None if max_bytes > access.bytes() => open.push(Chain { base, first: access, members: vec![member] }),
            None => {}
        }
    }
    closed.append(&mut open);
    closed
}

impl Chain<'_> {
    fn accepts(&self, base: &[Term], access: &Access, new: &Member) -> bool {
        let key = |it: &Access| (it.kind, it.object, it.component_bits);
        let is_apart = |old: &Member| old.end <= new.displacement || new.end <= old.displacement;
        self.base == base && key(self.first) == key(access) && new.max_bytes > 0 && self.members.iter().all(is_apart)
    }

    /// Whether the members must not move past `other`.
    fn conflicts(&self, aliasing: Aliasing, other: &Access) -> bool {
        match other.kind {
            AccessKind::Load => self.first.kind == AccessKind::Store && aliasing.may_alias(self.first, other),
            AccessKind::Store => aliasing.may_alias(self.first, other),
            AccessKind::VolatileLoad | AccessKind::Atomic(_) => true,
        }
    }
}

/// The groups of two or more members that touch, and fit one access. Each is sorted by address.
fn contiguous_runs(mut members: Vec<Member>) -> Vec<Vec<Member>> {
    members.sort_by_key(|member| member.displacement);
    let mut runs: Vec<Vec<Member>> = Vec::new();
    for member in members {
        let continues = |run: &&mut Vec<Member>| {
            run[run.len() - 1].end == member.displacement && member.end - run[0].displacement <= run[0].max_bytes as i64
        };
        match runs.last_mut().filter(continues) {
            Some(run) => run.push(member),
            None => runs.push(vec![member]),
        }
    }
    runs.retain(|run| run.len() > 1);
    runs
}

/// A load moves up to the first of the run, and a store down to the last.
fn coalesce(function: &mut Function, run: &[Member]) {
    let accesses: Vec<Access> = run.iter().map(|it| function.access(it.value).expect("an access").clone()).collect();
    let earliest = (0..run.len()).min_by_key(|&index| run[index].position).expect("a member");
    let latest = (0..run.len()).max_by_key(|&index| run[index].position).expect("a member");
    let anchor = if accesses[0].kind == AccessKind::Load { earliest } else { latest };
    let (place, distance) = (run[anchor].value, run[0].displacement - run[anchor].displacement);

    let mut wide = Access {
        location: accesses[earliest].location,
        components: accesses.iter().map(|access| access.components).sum(),
        values: accesses.iter().flat_map(|access| access.values.clone()).collect(),
        ..accesses[anchor].clone()
    };
    if distance != 0 {
        wide.offset_alignment = wide.offset_alignment.min(1 << distance.trailing_zeros());
        wide.offset = match function.as_int(wide.offset) {
            Some(offset) => function.i64(offset + distance),
            None => {
                let distance = function.i64(distance);
                function.insert_before(place, Type::Int(64), Op::Binary(BinaryOp::Add, wide.offset, distance))
            }
        };
    }
    let wide = function.insert_before(place, wide.result_type(), Op::Access(Box::new(wide)));

    let mut first_component = 0;
    for (member, access) in run.iter().zip(&accesses) {
        for user in function.users(member.value).to_vec() {
            let Op::Component(_, index) = *function.op(user) else { unreachable!("only a component uses an access") };
            let component =
                function.insert_before(place, function.ty(user), Op::Component(wide, first_component + index));
            function.replace_uses(user, component);
            function.remove(user);
        }
        first_component += access.components;
    }
    run.iter().for_each(|member| function.remove(member.value));
}
