//! Joins the accesses to neighbouring fields of one array element, which are far cheaper together than apart.

use super::{Access, Op};
use crate::compiler::layout::{AccessKind, FIRST_ARGUMENT_OBJECT, Space};
use crate::compiler::llvm::{Builder, Module, Opcode, Value};

const MOST_COMPONENTS: u64 = 16;

/// Accesses of one kind, object and width, at constant distances from `root`, with nothing conflicting between them.
struct Group {
    root: Value,
    members: Vec<Member>,
}

struct Member {
    call: Value,
    access: Access,
    displacement: i64,
    /// The place in the block.
    order: usize,
}

pub fn merge_neighbours(module: &Module, function: Value, distinct_buffers: bool) {
    let mut finished = Vec::new();
    for block in function.blocks() {
        let mut open: Vec<Group> = Vec::new();
        for (order, call) in block.instructions().into_iter().enumerate() {
            let Some(access) = Access::of(call) else {
                if call.is_a(Opcode::LLVMFence) || Op::of(call).is_some_and(Op::has_line) {
                    finished.append(&mut open);
                }
                continue;
            };
            let (root, displacement) = split_offset(access.offset);
            let member = Member { call, access, displacement, order };
            let ended =
                |group: &mut Group| !group.accepts(root, &member) && group.conflicts(&member.access, distinct_buffers);
            finished.extend(open.extract_if(.., ended));
            match open.iter_mut().find(|group| group.accepts(root, &member)) {
                Some(group) => group.members.push(member),
                None if is_mergeable(&member.access) => open.push(Group { root, members: vec![member] }),
                None => {}
            }
        }
        finished.append(&mut open);
    }

    let builder = Builder::new(module.context());
    for group in finished.iter_mut().filter(|group| group.members.len() > 1) {
        group.members.sort_by_key(|member| member.displacement);
        let mut rest = &group.members[..];
        while !rest.is_empty() {
            let (run, later) = rest.split_at(run_length(rest));
            if run.len() > 1 {
                merge(module, &builder, run);
            }
            rest = later;
        }
    }
}

fn is_mergeable(access: &Access) -> bool {
    matches!(access.kind, AccessKind::Load | AccessKind::Store) && access.space != Space::Private
}

impl Group {
    fn accepts(&self, root: Value, new: &Member) -> bool {
        let (first, access) = (&self.members[0].access, &new.access);
        let is_apart = |old: &Member| old.end() <= new.displacement || new.end() <= old.displacement;
        (self.root, first.kind, first.object, first.component) == (root, access.kind, access.object, access.component)
            && self.members.iter().all(is_apart)
    }

    fn conflicts(&self, other: &Access, distinct_buffers: bool) -> bool {
        let own = &self.members[0].access;
        let traced = |access: &Access| access.known_object().filter(|&index| index >= FIRST_ARGUMENT_OBJECT);
        let are_apart = matches!((traced(own), traced(other)), (Some(left), Some(right)) if left != right)
            && (distinct_buffers || own.space != Space::Global || other.space != Space::Global);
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

fn split_offset(offset: Value) -> (Value, i64) {
    match offset.is_a(Opcode::LLVMAdd).then(|| offset.operand(1).as_int()).flatten() {
        Some(step) if step.unsigned_abs() < 1 << 32 => {
            let (root, displacement) = split_offset(offset.operand(0));
            (root, displacement + step)
        }
        _ => (offset, 0),
    }
}

/// The size of the array elements that an offset counts in, as far as its form shows.
fn element_bytes(offset: Value) -> u64 {
    let constant = || offset.operand(1).as_int();
    match offset.opcode() {
        Some(Opcode::LLVMMul) => constant().map_or(1, i64::unsigned_abs),
        Some(Opcode::LLVMShl) => constant().map_or(1, |count| 1 << (count & 31)),
        Some(Opcode::LLVMAdd) => element_bytes(offset.operand(0)).min(element_bytes(offset.operand(1))),
        _ => 1,
    }
}

/// How many of the sorted `members` touch and stay in one element. Accesses to neighbouring elements stay apart,
/// since each of them is contiguous across lanes.
fn run_length(members: &[Member]) -> usize {
    let first = &members[0];
    let most = element_bytes(split_offset(first.access.offset).0).min(MOST_COMPONENTS * first.access.component_bytes());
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
        line: earliest.access.line,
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
