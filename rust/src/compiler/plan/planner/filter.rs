//! Decides whether a kernel on one lane tests its early returns for many work-items at once.

use super::arithmetic::plan_lanes;
use super::context::VersionContext;
use super::routes::plan_access;
use crate::abi::{AccessKind, Geometry, MAX_LANES, Space};
use crate::compiler::analysis::divergence::Divergence;
use crate::compiler::ir::{Block, Function, Op, Value};
use crate::compiler::plan::accesses::{AccessPlan, AccessPlans, Check, Failure, Route, Run, Transfer};
use crate::compiler::plan::kernel::Filter;
use crate::compiler::plan::packs::Packs;
use crate::compiler::spec::SizeClass;

/// `general` is the context of the general version, and `divergence` that of the kernel on several lanes.
pub fn plan_filter(general: VersionContext, divergence: &Divergence) -> Option<Filter> {
    let VersionContext { function, request, .. } = general;
    let Geometry::Flat { lane_dimension } = general.geometry else { return None };
    let runs_along_rows = general.lanes == 1 && !general.is_tiled && divergence.lane_dimension == Some(lane_dimension);
    if !runs_along_rows || request.spec.size_class == SizeClass::One {
        return None;
    }
    let context = VersionContext { lanes: MAX_LANES, divergence, packs: &Packs::default(), ..general };

    let (mut statements, mut conditions, mut loads) = (Vec::new(), Vec::new(), AccessPlans::default());
    for (block, condition) in early_returns(function) {
        let more = function.statements(block);
        if statements.len() + more.len() > context.tuning().lanes.max_filter_instructions {
            break;
        }
        let plans = function.accesses_in([block]).map(|(load, _)| Some((load, plan_load(&context, load)?)));
        let Some(plans) = plans.collect::<Option<Vec<_>>>() else { break };
        statements.extend(more);
        conditions.push(condition);
        loads.extend(plans);
    }
    // What ids and arguments alone decide, the processor predicts.
    let depends_on_data = loads.values().any(|it| !it.is_scalar);
    depends_on_data.then(|| Filter {
        lanes: plan_lanes(function, request.target, MAX_LANES, divergence.shapes.clone(), Packs::default()),
        statements,
        conditions,
        loads,
    })
}

/// The blocks with which the kernel starts, while each has no effect and then either returns or goes on to the next.
/// Each comes with its condition, and the value of that for which it goes on.
fn early_returns(function: &Function) -> impl Iterator<Item = (Block, (Value, bool))> {
    let ends_filter = |op: &Op| match op {
        Op::Access(access) => (access.kind, access.space) != (AccessKind::Load, Space::Global),
        op => op.has_side_effect() || op.is_division() || op.is_phi(),
    };
    let mut next = Block::ENTRY;
    std::iter::from_fn(move || {
        let block = next;
        let Op::Branch { condition, targets, .. } = *function.op(function.terminator(block)) else { return None };
        let going_on = 1 - targets.iter().position(|&it| only_returns(function, it))?;
        next = targets[going_on];
        (!function.any_in([block], ends_filter)).then_some((block, (condition, going_on == 0)))
    })
}

fn only_returns(function: &Function, block: Block) -> bool {
    function.statements(block).is_empty()
        && match *function.op(function.terminator(block)) {
            Op::Jump(next) => only_returns(function, next),
            ref op => matches!(op, Op::Return),
        }
}

/// `None` unless one load serves all lanes. Even with `safety=off` it is checked, since not all of them get to it.
fn plan_load(context: &VersionContext, load: Value) -> Option<AccessPlan> {
    let plan = plan_access(context, load);
    let route = match plan.route {
        Route::OnePlace => Route::OnePlace,
        Route::Run(run @ Run { transfer: Transfer::Wide(_), .. })
        | Route::TestedRun { run: run @ Run { transfer: Transfer::Wide(_), .. }, .. } => Route::Run(run),
        _ => return None,
    };
    Some(AccessPlan { route, check: Check::EachTime, on_failure: Failure::Bailout, ..plan })
}
