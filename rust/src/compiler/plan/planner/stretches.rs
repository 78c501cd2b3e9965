//! Decides which guards and checks are tested once for a stretch of vectors, and not in each of them.

use super::context::VersionContext;
use crate::abi::{Geometry, Space};
use crate::compiler::ir::{Function, Value};
use crate::compiler::plan::accesses::{AccessPlans, Check, Route};

/// Vectors must follow each other along a row. In a kernel with a loop, the tests outside it hardly show.
pub fn has_stretches(function: &Function, geometry: Geometry, lanes: u64, is_tiled: bool) -> bool {
    matches!(geometry, Geometry::Flat { .. }) && lanes > 1 && !is_tiled && function.loops().next().is_none()
}

pub fn hoist_checks_from_stretch(context: &VersionContext, plans: &mut AccessPlans) {
    let (function, Some(known)) = (context.function, context.known_ahead) else { return };
    let is_known = |value: Value| function.is_constant(value) || known.contains(&value);
    for (value, access) in function.accesses() {
        let plan = plans.get_mut(&value).expect("a plan for each access");
        let has_known_offset = plan.address.common.iter().all(|&(term, _)| is_known(term))
            && plan.address.index.is_none_or(|index| is_known(index.value));
        if matches!(plan.route, Route::OnePlace | Route::Run(_))
            && plan.check == Check::EachTime
            && has_known_offset
            && access.space != Space::Private
            && function.known_object(access).is_some()
        {
            plan.check = Check::Hoisted;
        }
    }
}
