//! The decisions that come before the transforms, since they say which of those to run.

use super::context::Request;
use super::geometry::{best_geometry, divergence_for};
use super::one_lane::{has_large_private_objects, reason_for_one_lane};
use super::specialization::specialization_candidates;
use crate::abi::Geometry;
use crate::compiler::analysis::divergence::Divergence;
use crate::compiler::analysis::spin_loops::SpinLoops;
use crate::compiler::ir::{Function, Value};
use crate::compiler::plan::lanes::LaneReason;
use crate::compiler::spec::{SizeClass, SpecializationCandidate};

pub struct Strategy {
    pub geometry: Geometry,
    /// Why the kernel runs on one lane, if that is settled already.
    pub one_lane: Option<LaneReason>,
    /// The instructions before which a work-item must let the others of its group run.
    pub yield_points: Vec<Value>,
    /// Across the lanes of the best geometry. It must be [renewed](Strategy::reanalyse) after each transform.
    pub divergence: Divergence,
    pub has_polling_loop: bool,
    pub(super) specialization_candidates: Vec<SpecializationCandidate>,
}

impl Strategy {
    pub fn new(function: &Function, request: Request) -> Strategy {
        let (spec, (geometry, divergence)) = (request.spec, best_geometry(function, request));
        let SpinLoops { any_polls, mut yield_points } = SpinLoops::new(request.aliasing(function));
        let spins = !yield_points.is_empty();
        // Each work-item that yields needs private memory of its own.
        if spec.size_class == SizeClass::One || has_large_private_objects(function, &request.tuning().lanes) {
            yield_points.clear();
        }
        let geometry = match spec.geometry {
            // Those who take turns are a group.
            Geometry::Flat { .. } if !yield_points.is_empty() => Geometry::Groups { lane_dimension: 0 },
            // Work-items that wait for each other's ids most often do so in their natural order.
            natural if spins => natural,
            _ => geometry,
        };
        let one_lane =
            if spins { Some(LaneReason::SpinLoop) } else { reason_for_one_lane(function, &divergence.shapes, request) };

        let specialization_candidates = match request.choice.constants.is_empty() {
            true => specialization_candidates(function, &divergence.shapes),
            false => Vec::new(),
        };
        let has_polling_loop = any_polls;
        Strategy { geometry, one_lane, yield_points, divergence, has_polling_loop, specialization_candidates }
    }

    pub fn reanalyse(&mut self, function: &Function) {
        self.divergence = divergence_for(function, self.geometry);
    }
}
