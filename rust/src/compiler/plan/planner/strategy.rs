//! The decisions that come before the transforms, since they say which of those to run.

use super::context::Request;
use super::geometry::{best_geometry, divergence_for};
use super::jam::plan_jam;
use super::lock_step::{LockStep, step_points};
use super::one_lane::{has_large_private_objects, reason_for_one_lane};
use super::specialization::specialization_candidates;
use crate::abi::Geometry;
use crate::compiler::analysis::divergence::Divergence;
use crate::compiler::analysis::spin_loops::SpinLoops;
use crate::compiler::ir::{Function, Value};
use crate::compiler::plan::kernel::Jam;
use crate::compiler::plan::lanes::LaneReason;
use crate::compiler::spec::{SizeClass, SpecializationCandidate, Speculation};

pub struct Strategy {
    pub geometry: Geometry,
    /// Why the kernel runs on one lane, if that is settled already.
    pub one_lane: Option<LaneReason>,
    pub(super) lock_step: Option<LockStep>,
    /// The instructions before which a work-item must let the others of its group run.
    pub yield_points: Vec<Value>,
    /// Those before which it must wait for the others that are behind it.
    pub step_points: Vec<Value>,
    /// Across the lanes of the best geometry. It must be [renewed](Strategy::reanalyse) after each transform.
    pub divergence: Divergence,
    pub has_polling_loop: bool,
    /// [Decided](Strategy::decide_on_jam) after the other transforms.
    pub jam: Option<Jam>,
    pub(super) unit_rows: u64,
    pub(super) specialization_candidates: Vec<SpecializationCandidate>,
}

impl Strategy {
    /// A `lock_step` must [suit](LockStep::suits_geometry) the spec's geometry.
    pub fn new(function: &Function, request: Request, lock_step: Option<LockStep>) -> Strategy {
        let spec = request.spec;
        let (geometry, divergence) = match lock_step {
            Some(_) => (spec.geometry, divergence_for(function, spec.geometry)),
            None => best_geometry(function, request),
        };
        let SpinLoops { any_polls, mut yield_points } = SpinLoops::new(request.aliasing(function));
        let (spins, is_large) =
            (!yield_points.is_empty(), has_large_private_objects(function, &request.tuning().lanes));
        let one_lane = match lock_step {
            Some(LockStep::SubGroups) => None,
            Some(LockStep::Warps) => spins.then_some(LaneReason::SteppedLockStep),
            _ if spins => Some(LaneReason::SpinLoop),
            Some(LockStep::MachineVectors) => is_large.then_some(LaneReason::LargePrivateArrays),
            None => reason_for_one_lane(function, &divergence.shapes, request),
        };
        // Each work-item that yields needs private memory of its own.
        if spec.size_class == SizeClass::One || is_large && one_lane == Some(LaneReason::SpinLoop) {
            yield_points.clear();
        }
        let takes_steps = one_lane == Some(LaneReason::SteppedLockStep) && !yield_points.is_empty();
        let step_points = if takes_steps { step_points(function) } else { Vec::new() };
        let geometry = match spec.geometry {
            // Those who take turns are a group.
            Geometry::Flat { .. } if !yield_points.is_empty() => Geometry::Groups { lane_dimension: 0 },
            // Work-items that wait for each other's ids most often do so in their natural order.
            natural if spins => natural,
            _ => geometry,
        };

        let specialization_candidates = match request.choice.constants.is_empty() {
            true => specialization_candidates(function, &divergence.shapes),
            false => Vec::new(),
        };
        let has_polling_loop = any_polls;
        Strategy {
            geometry,
            one_lane,
            lock_step,
            yield_points,
            step_points,
            divergence,
            has_polling_loop,
            jam: None,
            unit_rows: request.choice.unit_rows.unwrap_or(1),
            specialization_candidates,
        }
    }

    /// The first code leaves it to a candidate unless the launch is vast, but already has the units that it needs.
    pub fn decide_on_jam(&mut self, function: &Function, request: Request) -> Option<&mut Jam> {
        let jam = plan_jam(function, &self.divergence.shapes, self.geometry, request)?;
        self.unit_rows = jam.rows;
        let is_due = request.spec.size_class == SizeClass::Vast || request.choice.speculation != Speculation::Never;
        is_due.then(|| self.jam.insert(jam))
    }

    pub fn reanalyse(&mut self, function: &Function) {
        self.divergence = divergence_for(function, self.geometry);
    }
}
