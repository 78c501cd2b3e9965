//! The plan for a memory access: how its offset is taken apart, checked, and turned into loads and stores.
//!
//! An access has a fast path, its [`Route`], which is taken if a check passes for the whole vector. A check may be too
//! strict, since what follows a failure is exact. It must never pass an offset outside the object.

use crate::abi::{AtomicKind, IndexType, Pattern};
use crate::compiler::analysis::affine::Term;
use crate::compiler::ir::{Access, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub type AccessPlans = FxHashMap<Value, AccessPlan>;

#[derive(Clone, Debug)]
pub struct AccessPlan {
    pub address: Address,
    pub route: Route,
    pub check: Check,
    pub on_failure: Failure,
    pub prefetch: Option<Prefetch>,
    /// The size of its object, if that is a constant.
    pub object_bytes: Option<u64>,
    /// It is checked against the bytes that may be written. A load that is can share the check of a store.
    pub needs_writable: bool,
    /// Its object is local or private, and so lies in the thread's scratch memory.
    pub is_in_scratch: bool,
    /// All lanes have one place, so what it reads are scalars.
    pub is_scalar: bool,
    /// It moves a [pack](super::Packs), and not a vector for each component.
    pub is_packed: bool,
    /// A gather or a scatter moves each lane's components in blocks of so many, which it transposes.
    pub block_length: Option<u64>,
    pub lane_moves: LaneMoves,
    /// Which of a [jammed](super::Jam) kernel's rows makes it, for the report of a fault.
    pub jammed_row: u64,
}

/// How a gather or a scatter is written. The last two are less code, for where the time to compile counts more.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LaneMoves {
    /// A load or a store for each lane.
    Unrolled,
    OneInstruction,
    /// Over the active lanes.
    Loop,
}

impl AccessPlan {
    pub fn pattern(&self, access: &Access) -> Pattern {
        let has_index = self.address.index.is_some();
        match self.route {
            Route::SlowPath | Route::Search(_) => Pattern::Untraced,
            Route::OnePlace => Pattern::OnePlace,
            Route::Atomic(_) if !has_index => Pattern::OnePlace,
            Route::Private(_) if !has_index => Pattern::Contiguous,
            Route::TestedRun { .. } if self.address.index.is_some_and(|index| !index.is_exact) => Pattern::Tested,
            Route::Run(run) | Route::TestedRun { run, .. } if run.stride.unsigned_abs() == access.bytes() => {
                Pattern::Contiguous
            }
            Route::Run(_) | Route::TestedRun { .. } => Pattern::Strided,
            Route::PerLane | Route::Table(_) | Route::Window(_) | Route::Atomic(_) | Route::Private(_) => {
                Pattern::PerLane
            }
        }
    }
}

/// A lane's offset is what all have in common, plus its index times a scale.
#[derive(Clone, Debug, Default)]
pub struct Address {
    /// The common part is the constant plus these uniform values, each times its factor.
    pub common: SmallVec<[(Value, i64); 2]>,
    pub constant: i64,
    pub index: Option<Index>,
    /// The lowest offset is just an extended 32-bit number times a small power of two. Its check then compares the
    /// number, and leaves the product to the machine's addressing mode.
    pub counts_elements: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Index {
    /// It fits 32 bits, unless `ty` is wide.
    pub value: Value,
    pub ty: IndexType,
    pub scale: i64,
    /// From each lane's index to the next's, if that is likely to be the same for all.
    pub stride: Option<i64>,
    /// Whether the stride is a fact.
    pub is_exact: bool,
}

#[derive(Clone, Debug)]
pub enum Route {
    /// There is no fast path.
    SlowPath,
    /// Each lane's object is looked for among these.
    Search(Vec<usize>),
    OnePlace,
    /// The lanes are evenly spaced.
    Run(Run),
    /// The same, unless a test shows that they aren't, or that the run is out of bounds. Then they go as for `PerLane`.
    TestedRun {
        run: Run,
        is_proved: bool,
        /// A load from local memory whose lanes behind the last active one may lie past the object's end. The whole run
        /// is no longer than `LOCAL_SLACK_BYTES`, and its stride is positive.
        may_overhang: bool,
    },
    /// A gather or a scatter.
    PerLane,
    /// The object has so many entries. All are loaded, and each lane picks its own from the registers.
    Table(u64),
    /// A load from local memory. If the active lanes lie in a window of one element for each lane, that is loaded and
    /// permuted. Else they go as for `PerLane`. The index has 32 bits, and counts elements.
    Window(WindowStart),
    /// Each lane has a copy of the object.
    Private(PrivateRoute),
    Atomic(AtomicPlan),
}

#[derive(Clone, Copy, Debug)]
pub enum WindowStart {
    FirstLane,
    /// The first lane's index, rounded down to a multiple of the number of lanes.
    Aligned,
}

#[derive(Clone, Copy, Debug)]
pub struct Run {
    /// Bytes from each lane to the next.
    pub stride: i64,
    /// What must be in bounds from the lowest lane on. Inactive lanes count, since they may be read.
    pub checked_bytes: u64,
    pub transfer: Transfer,
    /// `None` for a load.
    pub partial_store: Option<PartialStore>,
}

/// How the lanes of a run get between memory and vectors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transfer {
    /// One load or store of so many components, with shuffles unless each lane has just one.
    Wide(u64),
    /// Loads of blocks of so many components, which are transposed. They may cover the gap behind each lane.
    Transposed(u64),
    PerLane,
}

/// How a run is stored when some lanes may be inactive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PartialStore {
    Masked,
    /// The inactive lanes are written with what they hold, so no other thread may see this memory.
    Blended,
    /// The last three are slow, so a vector whose lanes are all active goes round them.
    BlendedUnlessFull,
    MaskedUnlessFull,
    EachLaneUnlessFull,
}

/// An *interleaved* object is laid out as `[element][lane]`, so that an element of all lanes is one *row*.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PrivateRoute {
    /// All lanes have one index. Unless `is_masked`, the inactive ones are done with private memory.
    Row { is_masked: bool },
    /// Each of so many rows is read or written, under a mask of the lanes that have its index.
    EachRow(u64),
    /// A gather or a scatter for each component, across rows.
    AcrossRows,
    /// A gather or a scatter across whole copies of so many bytes.
    AcrossCopies(u64),
}

/// If it has both updates, the object's descriptor says whether the thread has a privatized copy.
#[derive(Clone, Copy, Debug)]
pub struct AtomicPlan {
    pub kind: AtomicKind,
    /// The offset is known to be a multiple of the size.
    pub is_aligned: bool,
    /// Whether anything uses the old value.
    pub is_used: bool,
    /// For memory that other threads reach.
    pub shared: Option<Update>,
    /// For memory that they don't, which needs no atomic instruction.
    pub unshared: Option<Update>,
}

/// How the lanes' operations are applied. They always take effect in the order of the lanes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Update {
    OneLane,
    /// All lanes have one address, so their operands are combined into one operation.
    Combined,
    /// Straight-line code for a full vector, whose lanes have one operand. Any other vector loops.
    Unrolled,
    /// Straight-line code, in which an inactive lane has the operand that changes nothing.
    UnrolledWithIdentity,
    Loop,
    /// A loop over the lanes that a gather shows to change their place.
    FilteredLoop,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Check {
    /// Every lane is known to be in bounds, active or not.
    Proved,
    /// A [range check](super::RangeCheck) before the loop has covered all its iterations, or one before
    /// the stretch all its vectors.
    Hoisted,
    EachTime,
    /// The launch has `safety=off`. Only what keeps inactive lanes in bounds is left.
    Off,
}

/// Where a vector goes whose check has failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    /// To `exec`, which takes each lane by itself and alone decides what is out of bounds.
    SlowPath,
    /// Back to its start, in the general version.
    Bailout,
    /// Back to the start of this iteration, in the loop's checked copy.
    CheckedCopy,
}

/// A prefetch never faults, so its address needs no check.
#[derive(Clone, Copy, Debug)]
pub enum Prefetch {
    /// So many bytes, at a distance from a run's lowest lane.
    Ahead {
        distance: u64,
        bytes: u64,
        /// In an object of this size or more, the distance is 0.
        size_limit: Option<u64>,
    },
    /// The run that a later iteration will have.
    LaterIteration {
        iterations: i64,
        bytes: u64,
        if_short: Option<ShortColumn>,
    },
    /// A line for each lane, at a distance from its place.
    EachLane {
        distance: i64,
    },
    Indirect(IndirectPrefetch),
}

/// A loop that goes down few rows has each fetch along itself instead, for later vectors.
#[derive(Clone, Copy, Debug)]
pub struct ShortColumn {
    pub max_iterations: i64,
    pub distance: u64,
}

/// For `table[indices[k]]`: reads a later index, and fetches that element.
#[derive(Clone, Copy, Debug)]
pub struct IndirectPrefetch {
    /// The load from `indices`, whose check is hoisted.
    pub index_load: Value,
    /// The offset is this term, whose value is the index, plus the constant.
    pub term: Term,
    pub constant: i64,
    pub iterations: i64,
    pub min_table_bytes: u64,
}
