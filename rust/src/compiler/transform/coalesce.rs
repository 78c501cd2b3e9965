//! Coalesces the accesses that are neighbours within each lane, such as those to a struct's fields. One wide access
//! for each lane and a few shuffles are far cheaper than a gather or a scatter for each field.

use crate::abi::{AccessKind, Space};
use crate::compiler::analysis::alias::{Aliasing, Footprint};
use crate::compiler::analysis::shape::{Shape, Shapes};
use crate::compiler::ir::{Access, BinaryOp, Block, Function, Op, Type, Value};
use crate::compiler::tuning::Tuning;

/// Accesses of one kind and width, at constant distances from each other, that may all move to one place.
struct Chain<'a> {
    first: &'a Access,
    members: Vec<Member>,
    /// What stores since the first member have written beside them. A load that joins would move up past those.
    overwritten: Vec<Footprint>,
}

struct Member {
    value: Value,
    /// Its place in the block.
    position: usize,
    footprint: Footprint,
    max_bytes: u64,
}

impl Member {
    fn start(&self) -> i64 {
        self.footprint.bytes.start
    }

    fn end(&self) -> i64 {
        self.footprint.bytes.end
    }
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
        let (footprint, max_bytes) = (Footprint::of(function, access), max_coalesced_bytes(shapes, tuning, access));
        closed.extend(open.extract_if(.., |chain| !chain.survives(aliasing, access, footprint.as_ref())));
        let Some(footprint) = footprint.filter(|_| max_bytes > 0) else { continue };
        let member = Member { value, position, footprint, max_bytes };
        match open.iter().position(|chain| chain.accepts(access, &member.footprint)) {
            Some(index) => open[index].members.push(member),
            None if max_bytes > access.bytes() => {
                // The stores of the open chains may yet move down, to behind the first load.
                let pending =
                    open.iter().filter(|it| it.first.kind == AccessKind::Store && access.kind == AccessKind::Load);
                let stores = pending.filter(|it| aliasing.may_alias(it.first, access)).flat_map(|it| &it.members);
                let overwritten = stores.map(|it| it.footprint.clone()).collect();
                open.push(Chain { first: access, members: vec![member], overwritten })
            }
            None => {}
        }
    }
    closed.append(&mut open);
    closed
}

impl Chain<'_> {
    fn accepts(&self, access: &Access, footprint: &Footprint) -> bool {
        let mut taken = self.members.iter().map(|member| &member.footprint).chain(&self.overwritten);
        (self.first.kind, self.first.component_bits) == (access.kind, access.component_bits)
            && taken.all(|other| other.is_beside(footprint))
    }

    /// Takes note of the next access. Returns whether the chain may go on past it.
    fn survives(&mut self, aliasing: Aliasing, next: &Access, footprint: Option<&Footprint>) -> bool {
        match (self.first.kind, next.kind, footprint) {
            (_, AccessKind::VolatileLoad | AccessKind::Atomic(_), _) => false,
            (AccessKind::Load, AccessKind::Load, _) => true,
            _ if !aliasing.may_alias(self.first, next) => true,
            (_, _, None) => false,
            // Another lane may look at what is volatile.
            _ if next.is_volatile && self.first.kind != next.kind => false,
            (AccessKind::Load, _, Some(footprint)) => {
                self.overwritten.push(footprint.clone());
                footprint.has_base_of(&self.members[0].footprint)
            }
            (_, _, Some(footprint)) => self.members.iter().all(|member| member.footprint.is_beside(footprint)),
        }
    }
}

/// The groups of two or more members that touch, and fit one access. Each is sorted by address.
fn contiguous_runs(mut members: Vec<Member>) -> Vec<Vec<Member>> {
    members.sort_by_key(Member::start);
    let mut runs: Vec<Vec<Member>> = Vec::new();
    for member in members {
        let continues = |run: &&mut Vec<Member>| {
            run[run.len() - 1].end() == member.start() && member.end() - run[0].start() <= run[0].max_bytes as i64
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
    let (place, distance) = (run[anchor].value, run[0].start() - run[anchor].start());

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
