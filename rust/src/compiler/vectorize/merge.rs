//! Joins the accesses that are neighbours within each lane, such as a struct's fields. They are far cheaper together.

use super::linear::{Extension, Linear};
use super::shape::{Shape, Shapes};
use crate::abi::{AccessKind, Space};
use crate::compiler::legalize::{Access, Op};
use crate::compiler::llvm::{Builder, Module, Opcode, Value};

const MOST_COMPONENTS: u64 = 16;

/// An offset without its constant part.
type Root = Vec<(Value, Extension, i64)>;

/// Accesses of one kind, object and width, at constant distances from `root`, with nothing conflicting between them.
struct Group {
    root: Root,
    members: Vec<Member>,
}

struct Member {
    call: Value,
    access: Access,
    displacement: i64,
    widest_run: u64,
    /// The place in the block.
    order: usize,
}

/// Returns whether any were joined.
pub fn merge_neighbours(module: &Module, function: Value, shapes: &Shapes, distinct_buffers: bool) -> bool {
    let mut finished = Vec::new();
    for block in function.blocks() {
        let mut open: Vec<Group> = Vec::new();
        for (order, call) in block.instructions().into_iter().enumerate() {
            let Some(access) = Access::of(call) else {
                if call.is_a(Opcode::LLVMFence) || Op::of(call).is_some_and(Op::has_location) {
                    finished.append(&mut open);
                }
                continue;
            };
            let Linear { terms: root, constant: displacement } = Linear::of(access.offset);
            let widest_run = if displacement.unsigned_abs() < 1 << 40 { widest_run(shapes, &access) } else { 0 };
            let member = Member { call, access, displacement, widest_run, order };
            let ended =
                |group: &mut Group| !group.accepts(&root, &member) && group.conflicts(&member.access, distinct_buffers);
            finished.extend(open.extract_if(.., ended));
            match open.iter_mut().find(|group| group.accepts(&root, &member)) {
                Some(group) => group.members.push(member),
                None if widest_run > member.access.bytes() => open.push(Group { root, members: vec![member] }),
                None => {}
            }
        }
        finished.append(&mut open);
    }

    let (builder, mut merged_any) = (Builder::new(module.context()), false);
    for group in finished.iter_mut().filter(|group| group.members.len() > 1) {
        group.members.sort_by_key(|member| member.displacement);
        let mut rest = &group.members[..];
        while !rest.is_empty() {
            let (run, later) = rest.split_at(run_length(rest));
            if run.len() > 1 {
                merge(module, &builder, run);
                merged_any = true;
            }
            rest = later;
        }
    }
    merged_any
}

/// The most bytes that an access may be joined into. It must not reach into the next lane's, since accesses to
/// neighbouring elements are contiguous across lanes as they are.
pub fn widest_run(shapes: &Shapes, access: &Access) -> u64 {
    let most = MOST_COMPONENTS * access.component_bytes();
    match shapes.of(access.offset) {
        _ if !matches!(access.kind, AccessKind::Load | AccessKind::Store) || access.space == Space::Private => 0,
        Shape::Uniform | Shape::Likely(0) | Shape::Varying => most,
        Shape::Affine(stride) | Shape::Likely(stride) => stride.unsigned_abs().min(most),
    }
}

impl Group {
    fn accepts(&self, root: &Root, new: &Member) -> bool {
        let (first, access) = (&self.members[0].access, &new.access);
        let is_apart = |old: &Member| old.end() <= new.displacement || new.end() <= old.displacement;
        (&self.root, first.kind, first.object, first.component) == (root, access.kind, access.object, access.component)
            && new.widest_run > 0
            && self.members.iter().all(is_apart)
    }

    fn conflicts(&self, other: &Access, distinct_buffers: bool) -> bool {
        let own = &self.members[0].access;
        let are_apart = own.is_apart_from(other, distinct_buffers);
        match other.kind {
            AccessKind::Load => own.kind == AccessKind::Store && !are_apart,
            AccessKind::Store => !are_apart,
            AccessKind::VolatileLoad | AccessKind::Atomic(_) => true,
        }
    }
}

impl Member {
    fn end(&self) -> i64 {
        self.displacement + self.access.bytes() as i64
    }
}

/// How many of the sorted `members` touch, and fit one access.
fn run_length(members: &[Member]) -> usize {
    let (first, most) = (&members[0], members[0].widest_run);
    let continues =
        |pair: &&[Member]| pair[0].end() == pair[1].displacement && pair[1].end() - first.displacement <= most as i64;
    1 + members.windows(2).take_while(continues).count()
}

/// A load moves up to the first of the run, and a store down to the last.
fn merge(module: &Module, builder: &Builder, run: &[Member]) {
    let earliest = run.iter().min_by_key(|member| member.order).expect("a member");
    let latest = run.iter().max_by_key(|member| member.order).expect("a member");
    let current = |member: &Member| Access::of(member.call).expect("an access");
    let anchor = if earliest.access.kind == AccessKind::Load { earliest } else { latest };
    builder.before(anchor.call);
    let merged = Access {
        location: earliest.access.location,
        offset: builder.add(current(anchor).offset, builder.i64(run[0].displacement - anchor.displacement)),
        components: run.iter().map(|member| member.access.components).sum(),
        values: run.iter().flat_map(|member| current(member).values).collect(),
        ..current(anchor)
    }
    .build(module, builder);

    let mut first = 0;
    for member in run {
        for user in member.call.users() {
            user.replace_uses_with(builder.member(merged, first + u64::from(user.indices()[0])));
        }
        first += member.access.components;
    }
    for member in run {
        member.call.users().into_iter().for_each(Value::erase);
        member.call.erase();
    }
}
