//! The operations that stand for everything but arithmetic, as calls that LLVM can't see through.

use crate::compiler::layout::{AccessKind, AtomicKind, FIRST_ARGUMENT_OBJECT, Space, UNTRACED_OBJECT};
use crate::compiler::llvm::{Builder, Module, Opcode, Type, Value};
use rustc_hash::FxHashSet;

const PREFIX: &str = "joclrs.";

/// The operands follow each name. Where there is a line, it comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    /// `line, pointer, values…`
    Marked(AccessKind),
    /// `line, object, offset, space, values…`; see [`Access`].
    Access(AccessKind),
    /// `line, target, source, bytes`; the two may overlap.
    Copy,
    /// `line, target, byte, bytes`
    Fill,
    /// `line`
    Barrier,
    /// `line`: now and then lets the group's other work-items run.
    Yield,
    /// `line, notice, condition, values…`: hands a notice to the runtime, and gives its answer.
    Notify,
    /// `id`, from [`Id::code`].
    Id,
    /// `offset`: a value in the launch's fields.
    Field,
    /// `object`: the address of its first byte.
    Address,
    /// `pointer`: tells LLVM that barriers and atomics may touch this memory.
    Escape,
}

/// A coordinate that the loops over work-items supply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Id {
    Global(usize),
    Group(usize),
    /// A local id or, where a group's work-items are packed into one row, the place in that row.
    Position(usize),
}

impl Id {
    pub fn code(self) -> i64 {
        (match self {
            Id::Global(dimension) => dimension,
            Id::Group(dimension) => 3 + dimension,
            Id::Position(dimension) => 6 + dimension,
        }) as i64
    }

    /// The id that an [`Op::Id`] asks for.
    pub fn of(call: Value) -> Id {
        let code = call.operand(0).as_int().expect("a constant id") as usize;
        [Id::Global, Id::Group, Id::Position][code / 3](code % 3)
    }
}

impl Op {
    fn all() -> impl Iterator<Item = Op> {
        let atomics = AtomicKind::ALL.into_iter().map(AccessKind::Atomic);
        let kinds = [AccessKind::Load, AccessKind::Store, AccessKind::VolatileLoad].into_iter().chain(atomics);
        let others =
            [Op::Id, Op::Field, Op::Address, Op::Copy, Op::Fill, Op::Barrier, Op::Yield, Op::Notify, Op::Escape];
        others.into_iter().chain(kinds.flat_map(|kind| [Op::Marked(kind), Op::Access(kind)]))
    }

    pub fn of(instruction: Value) -> Option<Op> {
        let name = instruction.callee()?.name();
        let (index, _) = name.strip_prefix(PREFIX)?.split_once('.')?;
        Op::all().nth(index.parse().ok()?)
    }

    /// Whether a vector may stop at this instruction, and be resumed later.
    pub fn suspends(instruction: Value) -> bool {
        matches!(Op::of(instruction), Some(Op::Barrier | Op::Yield))
    }

    pub fn has_line(self) -> bool {
        !matches!(self, Op::Id | Op::Field | Op::Address | Op::Escape)
    }

    pub fn build(self, module: &Module, builder: &Builder, result: Type, operands: &[Value]) -> Value {
        let signature = result.function(&operands.iter().map(|operand| operand.ty()).collect::<Vec<_>>());
        let index = Op::all().position(|op| op == self).expect("every operation is listed");
        let name = format!("{PREFIX}{index}.{self:?}.{signature:?}");
        let function = module.function(&name).unwrap_or_else(|| self.declare(module.add_function(&name, signature)));
        builder.call(function, operands)
    }

    fn declare(self, function: Value) -> Value {
        function.add_attribute("nounwind");
        function.add_attribute("willreturn");
        // One access for two branches would have a line, and perhaps an object, that differs by lane.
        function.add_attribute("nomerge");
        match self {
            Op::Id | Op::Field | Op::Address => {
                function.set_memory_effects(false, false, false);
                function.add_attribute("speculatable");
            }
            Op::Marked(AccessKind::Load) => {
                function.set_memory_effects(true, false, false);
                // Without a value, this says that nothing is captured.
                function.add_parameter_attribute(1, "captures");
            }
            // A stray write is reported even if nothing reads it back.
            Op::Marked(AccessKind::Store) => function.set_memory_effects(false, true, true),
            Op::Copy | Op::Fill => function.set_memory_effects(true, true, true),
            Op::Notify | Op::Escape => function.set_memory_effects(false, false, true),
            Op::Barrier | Op::Yield => function.add_attribute("convergent"),
            Op::Marked(_) | Op::Access(_) => {}
        }
        function
    }
}

/// A checked access to consecutive integers of one width. What it reads, it gives as an array.
#[derive(Clone, Debug)]
pub struct Access {
    pub kind: AccessKind,
    pub line: u32,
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
        Some(Access {
            kind,
            line: operands[0].as_int().unwrap_or(0) as u32,
            object: operands[1],
            offset: operands[2],
            space: Space::ALL[operands[3].as_int()? as usize],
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
        let head = [builder.i32(self.line.into()), self.object, self.offset, builder.i32(self.space as i64)];
        Op::Access(self.kind).build(module, builder, result, &[&head, &self.values[..]].concat())
    }

    pub fn component_bytes(&self) -> u64 {
        u64::from(self.component.bits() / 8)
    }

    pub fn bytes(&self) -> u64 {
        self.component_bytes() * self.components
    }

    /// The objects among which the kernel chooses at run time.
    pub fn possible_objects(&self) -> Vec<usize> {
        let (mut pending, mut seen, mut found) = (vec![self.object], FxHashSet::default(), Vec::new());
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

    /// Whether the two lie in objects that can't overlap.
    pub fn is_apart_from(&self, other: &Access, distinct_buffers: bool) -> bool {
        let traced = |access: &Access| access.known_object().filter(|&index| index >= FIRST_ARGUMENT_OBJECT);
        matches!((traced(self), traced(other)), (Some(left), Some(right)) if left != right)
            && (distinct_buffers || self.space != Space::Global || other.space != Space::Global)
    }

    pub fn known_object(&self) -> Option<usize> {
        self.object.as_int().map(|index| index as usize)
    }
}
