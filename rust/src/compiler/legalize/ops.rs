//! The operations that stand for everything but arithmetic, as calls that LLVM can't see through.
//!
//! Each operation has one declaration for each signature. A declaration's tag says which operation it is; its name only
//! serves a reader.

use crate::abi::{AccessKind, AtomicKind};
use crate::compiler::llvm::{Builder, Module, Type, Value};
use std::sync::LazyLock;

/// The operands follow each name. An `annotation` is a constant that holds a location; see `Location::of`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    /// `annotation, pointer, values…`: an access whose pointer is not yet split into an object and an offset.
    Outlined(AccessKind),
    /// `annotation, object, offset, space, values…`; see `Access`.
    Access(AccessKind),
    /// `annotation, target, source, bytes`; the two may overlap.
    Copy,
    /// `annotation, target, byte, bytes`
    Fill,
    /// `annotation, flags`: the flags are the 32-bit argument of `barrier`, and need not be constant.
    Barrier,
    /// `flags`, as for a barrier.
    SubGroupBarrier,
    /// Marks a `mem_fence` or its kin.
    LocalFence,
    /// `kind, combination, value, lane`; see [`CrossLane`].
    CrossLane,
    /// `pointer`, later `object, offset`, and at last `address`: the index of its space in `Space::ALL`.
    SpaceOf,
    /// `annotation, index, condition, values…`: where the condition holds, makes the call with that index in
    /// `ItemFunction::runtime_calls`, and gives the runtime's answer.
    RuntimeCall,
    /// `id`, from [`Id::code`].
    Id,
    /// `offset`: a value in the launch's argument block.
    Argument,
    /// `object`: the address of its first byte.
    Address,
    /// `variable`: the bits of a variable that is not set yet. The number indexes `ItemFunction::variables`.
    Unset,
    /// `pointer`: tells LLVM that barriers and atomics may touch this memory.
    Escape,
}

/// An operation's tag is its index here.
static ALL: LazyLock<Vec<Op>> = LazyLock::new(|| {
    let atomics = AtomicKind::ALL.into_iter().map(AccessKind::Atomic);
    let kinds = [AccessKind::Load, AccessKind::Store, AccessKind::VolatileLoad].into_iter().chain(atomics);
    let pure = [Op::Id, Op::Argument, Op::Address, Op::Unset, Op::SpaceOf];
    let others = [
        Op::Copy,
        Op::Fill,
        Op::Barrier,
        Op::RuntimeCall,
        Op::Escape,
        Op::SubGroupBarrier,
        Op::LocalFence,
        Op::CrossLane,
    ];
    pure.into_iter().chain(others).chain(kinds.flat_map(|kind| [Op::Outlined(kind), Op::Access(kind)])).collect()
});

/// A coordinate that the loops over work-items supply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Id {
    Global(usize),
    Group(usize),
    /// A local id or, where a group's work-items are packed into one row, the place in that row.
    Position(usize),
    /// The place in a sub-group, which is one vector.
    Lane,
    /// The global id of a later row, in a kernel that is jammed. Legalization makes none.
    JammedRow(u64),
}

/// An operation of a sub-group on the values of its active lanes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CrossLane {
    /// A bit for each lane whose value is not 0.
    Ballot,
    /// The value of the lane that each one names.
    Shuffle,
    Reduce(Combination),
    InclusiveScan(Combination),
    ExclusiveScan(Combination),
}

/// Floats count as signed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Combination {
    Add,
    SignedMin,
    SignedMax,
    UnsignedMin,
    UnsignedMax,
}

impl CrossLane {
    /// What an [`Op::CrossLane`] asks for, in the numbers of the library's `sub_groups.cl`.
    pub fn of(call: Value) -> CrossLane {
        use {Combination::*, CrossLane::*};
        let [kind, combination] = [0, 1].map(|index| call.operand(index).as_int().expect("a constant") as usize);
        let by = [Add, SignedMin, SignedMax, UnsignedMin, UnsignedMax][combination];
        [Ballot, Shuffle, Reduce(by), InclusiveScan(by), ExclusiveScan(by)][kind]
    }
}

impl Id {
    pub fn code(self) -> i64 {
        (match self {
            Id::Global(dimension) => dimension,
            Id::Group(dimension) => 3 + dimension,
            Id::Position(dimension) => 6 + dimension,
            Id::Lane => 9,
            Id::JammedRow(_) => unreachable!("only our own IR has jammed rows"),
        }) as i64
    }

    /// The id that an [`Op::Id`] asks for.
    pub fn of(call: Value) -> Id {
        let code = call.operand(0).as_int().expect("a constant id") as usize;
        [Id::Global, Id::Group, Id::Position, |_| Id::Lane][code / 3](code % 3)
    }
}

impl Op {
    pub fn of(instruction: Value) -> Option<Op> {
        instruction.callee_tag().map(|tag| ALL[tag as usize])
    }

    pub fn has_location(self) -> bool {
        matches!(self, Op::Outlined(_) | Op::Access(_) | Op::Copy | Op::Fill | Op::Barrier | Op::RuntimeCall)
    }

    pub fn build(self, module: &Module, builder: &Builder, result: Type, operands: &[Value]) -> Value {
        let types: Vec<Type> = operands.iter().map(|operand| operand.ty()).collect();
        // LLVM prices a call by its declared parameters, and a barrier's flags should not keep a loop from unrolling.
        let signature =
            if self == Op::Barrier { result.variadic_function(&types[..1]) } else { result.function(&types) };
        let name = format!("joclrs.{self:?}.{signature:?}");
        let function = module.function(&name).unwrap_or_else(|| self.declare(module.add_function(&name, signature)));
        builder.call(function, operands)
    }

    fn declare(self, function: Value) -> Value {
        function.set_tag(ALL.iter().position(|&op| op == self).expect("every operation is listed") as u32);
        function.add_attribute("nounwind");
        function.add_attribute("willreturn");
        // One access for two branches would have a location, and perhaps an object, that differs by lane.
        function.add_attribute("nomerge");
        match self {
            Op::Id | Op::Argument | Op::Address | Op::Unset | Op::SpaceOf => {
                function.set_memory_effects(false, false, false);
                function.add_attribute("speculatable");
            }
            Op::Outlined(AccessKind::Load) => {
                function.set_memory_effects(true, false, false);
                // Without a value, this says that nothing is captured.
                function.add_parameter_attribute(1, "captures");
            }
            // A write out of bounds is reported even if nothing reads it back.
            Op::Outlined(AccessKind::Store) => function.set_memory_effects(false, true, true),
            Op::Copy | Op::Fill => function.set_memory_effects(true, true, true),
            Op::RuntimeCall | Op::Escape => function.set_memory_effects(false, false, true),
            Op::CrossLane => {
                function.set_memory_effects(false, false, true);
                function.add_attribute("convergent");
            }
            Op::Barrier | Op::SubGroupBarrier | Op::LocalFence => function.add_attribute("convergent"),
            Op::Outlined(_) | Op::Access(_) => {}
        }
        function
    }
}
