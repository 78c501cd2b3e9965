//! The types and the operations.

use super::handles::{Block, Value};
use crate::abi::{AccessKind, Space};
use smallvec::{SmallVec, smallvec};

pub use crate::compiler::legalize::{Combination, CrossLane, Id, Location, Purpose, Scope};
pub use crate::compiler::llvm::Ordering;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    /// Of so many bits. It has no sign; operations say how they read it.
    Int(u32),
    Float(FloatFormat),
    /// What an access reads: `count` integers, which only [`Op::Component`] takes apart.
    Components {
        bits: u32,
        count: u64,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatFormat {
    Half,
    BFloat,
    Single,
    Double,
}

impl Type {
    pub const BOOL: Type = Type::Int(1);

    /// The width of a scalar; 0 for other types.
    pub fn bits(self) -> u32 {
        match self {
            Type::Int(bits) => bits,
            Type::Float(FloatFormat::Half | FloatFormat::BFloat) => 16,
            Type::Float(FloatFormat::Single) => 32,
            Type::Float(FloatFormat::Double) => 64,
            Type::Void | Type::Components { .. } => 0,
        }
    }

    pub fn is_int(self) -> bool {
        matches!(self, Type::Int(_))
    }

    pub fn is_float(self) -> bool {
        matches!(self, Type::Float(_))
    }
}

/// A constant's bits, in words of 64, the lowest first. Those beyond its type's width are 0.
pub type Bits = SmallVec<[u64; 2]>;

#[derive(Clone, Debug)]
pub enum Op {
    Constant(Bits),
    Id(Id),
    /// The value at this offset in the launch's argument block.
    Argument(u64),
    /// The address of the first byte of the object with this index.
    Address(Value),
    /// The index in [`Space::ALL`] of the memory that holds this address.
    SpaceOf(Value),
    /// What the variable with this index holds before it is set. Only the sanitizer's pass sees one, and makes it 0.
    Unset(usize),

    Binary(BinaryOp, Value, Value),
    Negate(Value),
    Compare(Relation, Value, Value),
    CompareFloats(FloatRelation, Value, Value),
    Convert(Conversion, Value),
    /// The condition, the value if it holds, and the value if not.
    Select(Value, Value, Value),
    Intrinsic(Intrinsic, SmallVec<[Value; 3]>),
    /// One value for each predecessor.
    Phi(SmallVec<[(Block, Value); 2]>),

    Access(Box<Access>),
    /// One of the integers that an access has read.
    Component(Value, u64),
    Fence(Ordering),
    /// `flags` is the argument of `barrier`, and need not be constant.
    Barrier {
        flags: Value,
        location: Location,
    },
    /// Has the flags of `sub_group_barrier`. A sub-group is one vector, so only the sanitizer has work to do.
    SubGroupBarrier(Value),
    /// Where the source has a `mem_fence`. No access moves across it.
    LocalFence,
    /// The value, and for a shuffle the lane to take it from.
    CrossLane(CrossLane, Value, Value),
    /// Now and then lets the group's other work-items run.
    Yield,
    /// Waits for the group's work-items that are at an earlier step, which brings about lock-step on one lane.
    Step,
    /// Where `condition` holds, makes the call with this index in the function's table, and gives the answer.
    RuntimeCall {
        index: u32,
        condition: Value,
        arguments: Vec<Value>,
        location: Location,
    },

    Jump(Block),
    /// Goes to the first of two different targets if the condition holds. `rare` is the one that is hardly ever taken.
    Branch {
        condition: Value,
        targets: [Block; 2],
        rare: Option<usize>,
    },
    /// A loop's back edge.
    Repeat(Block),
    Return,
}

/// Integers wrap around, and a shift's count is taken modulo the width. No work-item divides by zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    UDiv,
    SDiv,
    URem,
    SRem,
    Shl,
    LShr,
    AShr,
    And,
    Or,
    Xor,
    UMin,
    UMax,
    SMin,
    SMax,
    FAdd,
    FSub,
    FMul,
    FDiv,
    FRem,
}

impl BinaryOp {
    /// Of integers, for the quotient or the remainder.
    pub fn is_division(self) -> bool {
        matches!(self, BinaryOp::UDiv | BinaryOp::SDiv | BinaryOp::URem | BinaryOp::SRem)
    }

    pub fn is_shift(self) -> bool {
        matches!(self, BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr)
    }

    pub fn is_extremum(self) -> bool {
        matches!(self, BinaryOp::UMin | BinaryOp::UMax | BinaryOp::SMin | BinaryOp::SMax)
    }

    pub fn is_on_floats(self) -> bool {
        matches!(self, BinaryOp::FAdd | BinaryOp::FSub | BinaryOp::FMul | BinaryOp::FDiv | BinaryOp::FRem)
    }

    /// How a division, a minimum or a maximum reads its operands.
    pub fn sign(self) -> Sign {
        match self {
            BinaryOp::SDiv | BinaryOp::SRem | BinaryOp::SMin | BinaryOp::SMax => Sign::Signed,
            _ => Sign::Unsigned,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sign {
    Signed,
    Unsigned,
}

/// Between two integers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Equal,
    NotEqual,
    Less(Sign),
    AtMost(Sign),
    Greater(Sign),
    AtLeast(Sign),
}

impl Relation {
    /// The relation that holds where this one does not.
    pub fn inverse(self) -> Relation {
        use Relation::*;
        match self {
            Equal => NotEqual,
            NotEqual => Equal,
            Less(sign) => AtLeast(sign),
            AtMost(sign) => Greater(sign),
            Greater(sign) => AtMost(sign),
            AtLeast(sign) => Less(sign),
        }
    }

    /// The same relation, for operands that have changed places.
    pub fn swapped(self) -> Relation {
        use Relation::*;
        match self {
            Equal | NotEqual => self,
            Less(sign) => Greater(sign),
            AtMost(sign) => AtLeast(sign),
            Greater(sign) => Less(sign),
            AtLeast(sign) => AtMost(sign),
        }
    }

    /// `None` where the sign makes no difference.
    pub fn sign(self) -> Option<Sign> {
        use Relation::*;
        match self {
            Equal | NotEqual => None,
            Less(sign) | AtMost(sign) | Greater(sign) | AtLeast(sign) => Some(sign),
        }
    }
}

/// Between two floats: the outcomes for which the comparison is true. They are unordered if either is a NaN.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FloatRelation {
    pub less: bool,
    pub equal: bool,
    pub greater: bool,
    pub unordered: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conversion {
    Truncate,
    Extend(Sign),
    IntToFloat(Sign),
    /// A float that does not fit gives some integer.
    FloatToInt(Sign),
    FloatTruncate,
    FloatExtend,
    Bitcast,
}

/// A pure function of scalars that LLVM has an intrinsic for. Those that no analysis asks about go by their names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Intrinsic {
    Abs,
    LeadingZeros,
    TrailingZeros,
    UnsignedSaturatingSub,
    SquareRoot,
    /// Whether a float is in one of these classes, as LLVM's `is.fpclass` numbers them.
    IsFloatClass(u32),
    Other(String),
}

/// A load, a store or an atomic update of consecutive integers of one width. It is defined at any offset: what lies
/// outside its object is for the launch's safety mode to deal with.
#[derive(Clone, Debug)]
pub struct Access {
    pub kind: AccessKind,
    /// An `i32`: the index in the function's table of objects.
    pub object: Value,
    /// The indices that `object` can have.
    pub possible_objects: SmallVec<[usize; 2]>,
    /// An `i64`: bytes from the object's start.
    pub offset: Value,
    /// A power of two that divides the offset.
    pub offset_alignment: u64,
    pub space: Space,
    pub component_bits: u32,
    pub components: u64,
    /// What a store writes, or an atomic's operands.
    pub values: Vec<Value>,
    /// What the source asks for. The fences that bring it about for a load or a store are instructions of their own.
    pub ordering: Ordering,
    pub scope: Scope,
    pub is_volatile: bool,
    pub purpose: Purpose,
    pub location: Location,
}

impl Access {
    pub fn component_bytes(&self) -> u64 {
        u64::from(self.component_bits / 8)
    }

    pub fn bytes(&self) -> u64 {
        self.component_bytes() * self.components
    }

    pub fn is_atomic(&self) -> bool {
        matches!(self.kind, AccessKind::Atomic(_))
    }

    /// Whether it is an atomic update, or an atomic load or store of OpenCL C 2.0.
    pub fn is_indivisible(&self) -> bool {
        self.is_atomic() || self.ordering != Ordering::NotAtomic
    }

    pub fn result_type(&self) -> Type {
        match self.kind {
            AccessKind::Store => Type::Void,
            _ => Type::Components { bits: self.component_bits, count: self.components },
        }
    }
}

/// Lists an operation's operands as references, shared or mutable as `$op` is.
macro_rules! operands_of {
    ($op:expr, $iter:ident $(, $mutable:tt)?) => {
        match $op {
            Op::Constant(_) | Op::Id(_) | Op::Argument(_) | Op::Unset(_) | Op::Fence(_) | Op::Yield => smallvec![],
            Op::LocalFence | Op::Step | Op::Jump(_) | Op::Repeat(_) | Op::Return => smallvec![],
            Op::SpaceOf(only) | Op::SubGroupBarrier(only) => smallvec![only],
            Op::CrossLane(_, value, lane) => smallvec![value, lane],
            Op::Address(only) | Op::Negate(only) | Op::Convert(_, only) | Op::Component(only, _) => smallvec![only],
            Op::Barrier { flags: only, .. } | Op::Branch { condition: only, .. } => smallvec![only],
            Op::Binary(_, left, right) | Op::Compare(_, left, right) | Op::CompareFloats(_, left, right) => {
                smallvec![left, right]
            }
            Op::Select(condition, if_true, if_false) => smallvec![condition, if_true, if_false],
            Op::Intrinsic(_, operands) => operands.$iter().collect(),
            Op::Phi(incoming) => incoming.$iter().map(|(_, value)| value).collect(),
            Op::Access(access) => {
                let Access { object, offset, values, .. } = &$($mutable)? **access;
                [object, offset].into_iter().chain(values).collect()
            }
            Op::RuntimeCall { condition, arguments, .. } => [condition].into_iter().chain(arguments).collect(),
        }
    };
}

impl Op {
    pub fn operands(&self) -> impl DoubleEndedIterator<Item = Value> + Clone {
        let operands: SmallVec<[&Value; 4]> = operands_of!(self, iter);
        operands.into_iter().copied()
    }

    pub(super) fn operands_mut(&mut self) -> SmallVec<[&mut Value; 4]> {
        operands_of!(self, iter_mut, mut)
    }

    /// Where a terminator may go.
    pub fn targets(&self) -> &[Block] {
        match self {
            Op::Jump(target) | Op::Repeat(target) => std::slice::from_ref(target),
            Op::Branch { targets, .. } => targets,
            _ => &[],
        }
    }

    pub fn is_phi(&self) -> bool {
        matches!(self, Op::Phi(_))
    }

    pub fn is_terminator(&self) -> bool {
        matches!(self, Op::Jump(_) | Op::Branch { .. } | Op::Repeat(_) | Op::Return)
    }

    /// Whether a vector may stop here, and be resumed later.
    pub fn suspends(&self) -> bool {
        matches!(self, Op::Barrier { .. } | Op::Yield | Op::Step)
    }

    /// Whether it needs each sub-group to be one vector.
    pub fn involves_sub_group(&self) -> bool {
        matches!(self, Op::Id(Id::Lane) | Op::SubGroupBarrier(_) | Op::CrossLane(..))
    }

    /// Whether it touches memory, orders accesses, calls the runtime or depends on which lanes run it. Even a load
    /// counts, since it may be reported.
    pub fn has_side_effect(&self) -> bool {
        self.suspends()
            || matches!(self, Op::Access(_) | Op::Fence(_) | Op::LocalFence | Op::RuntimeCall { .. })
            || matches!(self, Op::SubGroupBarrier(_) | Op::CrossLane(..))
    }

    /// Whether it reads what the launch or the loops over work-items supply.
    pub fn reads_launch(&self) -> bool {
        matches!(self, Op::Id(_) | Op::Argument(_) | Op::Address(_) | Op::SpaceOf(_))
    }

    pub fn is_division(&self) -> bool {
        matches!(self, Op::Binary(op, ..) if op.is_division())
    }
}
