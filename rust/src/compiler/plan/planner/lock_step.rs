//! Decides whether a kernel's results depend on which of its work-items run together. Then all its variants have the
//! same vectors, each a run of consecutive work-items.

use super::context::Request;
use crate::abi::{Geometry, MAX_LANES, RuntimeCall, SUB_GROUP_ITEMS, Space};
use crate::compiler::analysis::exchanges::{Exchange, find_exchange};
use crate::compiler::ir::{Function, Op, Value};
use crate::compiler::plan::lanes::LaneReason;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LockStep {
    SubGroups,
    /// Of 64 work-items on every CPU, for an exchange that the kernel announces.
    Warps,
    /// For any other exchange, which only must not change with the tier or the tuner's choices.
    MachineVectors,
}

impl LockStep {
    pub fn needed_by(function: &Function, request: Request) -> Option<LockStep> {
        if matches!(request.spec.geometry, Geometry::Flat { .. }) {
            return None;
        }
        if function.any_in(function.blocks(), Op::involves_sub_group) {
            return Some(LockStep::SubGroups);
        }
        match find_exchange(request.aliasing(function), request.spec.local_size)? {
            Exchange::Announced => Some(LockStep::Warps),
            // The tuner asks for no lanes here, so only tests and the sanitizer do.
            Exchange::Unannounced => request.choice.lanes.is_none().then_some(LockStep::MachineVectors),
        }
    }

    fn width(self, request: Request) -> u64 {
        match self {
            LockStep::SubGroups => SUB_GROUP_ITEMS,
            LockStep::Warps => MAX_LANES,
            LockStep::MachineVectors => request.target.native_lanes(),
        }
    }

    /// Whether the vectors of the spec's geometry are such runs. Those of [`Geometry::PackedGroups`] always are.
    pub fn suits_geometry(self, request: Request) -> bool {
        let has_whole_rows =
            |[row, rows, planes]: [usize; 3]| rows * planes == 1 || (row as u64).is_multiple_of(self.width(request));
        match request.spec.geometry {
            Geometry::Groups { lane_dimension: 0 } => request.spec.local_size.is_some_and(has_whole_rows),
            geometry => geometry == Geometry::PackedGroups,
        }
    }

    pub(super) fn lanes(self, request: Request) -> (u64, LaneReason) {
        let items = request.spec.local_size.map_or(MAX_LANES, |local| local.iter().product::<usize>() as u64);
        let filled = self.width(request).min(items.next_power_of_two());
        match self {
            LockStep::SubGroups => (SUB_GROUP_ITEMS, LaneReason::SubGroups),
            LockStep::Warps => (filled, LaneReason::LockStep),
            LockStep::MachineVectors => (filled, LaneReason::PossibleRace),
        }
    }
}

/// Where work-items on one lane must wait for each other to stay in lock-step: before each access to local memory, and
/// before the next iteration of a loop that has one.
pub fn step_points(function: &Function) -> Vec<Value> {
    let touches_local = |op: &Op| match *op {
        Op::Access(ref access) => access.space == Space::Local,
        // The sanitizer makes a store ahead of the kernel.
        Op::RuntimeCall { index, .. } => {
            matches!(&function.runtime_calls[index as usize], RuntimeCall::Probe(probe) if probe.space == Space::Local)
        }
        _ => false,
    };
    let loops = function.loops().filter(|of| function.any_in(of.blocks(), touches_local));
    let accesses = function.instructions().filter(|&it| touches_local(function.op(it)));
    accesses.chain(loops.map(|of| function.terminator(of.latch()))).collect()
}
