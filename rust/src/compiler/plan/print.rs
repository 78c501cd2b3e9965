//! The text form of a plan: the decisions about the kernel, and then the IR once for each version, with notes.

use super::accesses::{AccessPlan, Address, AtomicPlan, Check, Failure, PartialStore, Prefetch, PrivateRoute, Route};
use super::accesses::{LaneMoves, Run, Transfer, Update, WindowStart};
use super::kernel::{Branching, GuardPlan, Plan, Skip, Version};
use super::lanes::Division;
use super::loops::{Fallback, LoopPlan, Repetition, VectorLoop, VersionedLoop};
use crate::abi::{Geometry, IndexType, ONE_COPY, Storage};
use crate::compiler::analysis::guard::Predicate;
use crate::compiler::ir::{self, Access, Block, Function, Name, Notes, Type, Value};
use crate::compiler::spec::Candidate;
use itertools::Itertools;
use std::fmt::{self, Display, Formatter};

pub struct PlanText<'a>(pub &'a Function, pub &'a Plan);

impl Display for PlanText<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let PlanText(function, plan) = *self;
        writeln!(out, "plan for {}", function.name)?;
        kernel_decisions(plan).iter().try_for_each(|line| writeln!(out, "{line}"))?;
        if let Some(speculative) = &plan.speculative {
            let back_off = if speculative.back_off.is_some() { ", with back-off" } else { "" };
            let stretches = if speculative.known_ahead.is_some() { ", in stretches" } else { "" };
            writeln!(out, "\nspeculative version{back_off}{stretches}:")?;
            ir::print(function, &VersionNotes { function, version: &speculative.version }, out)?;
        }
        writeln!(out, "\ngeneral version:")?;
        ir::print(function, &VersionNotes { function, version: &plan.general }, out)
    }
}

fn kernel_decisions(plan: &Plan) -> Vec<String> {
    let mut lines = vec![
        format!("lanes: {}, as {}", plan.lanes(), plan.lane_reason),
        match plan.geometry {
            Geometry::Flat { lane_dimension } => format!("geometry: along dimension {lane_dimension} of the range"),
            Geometry::Groups { lane_dimension } => format!("geometry: along dimension {lane_dimension} of a group"),
            Geometry::PackedGroups => "geometry: each group as one row".to_owned(),
        },
        format!("masks: i{}", plan.general.lanes.mask_bits),
    ];
    lines.extend(plan.tile_rows.map(|rows| format!("tiles: {rows} rows")));
    lines.extend(plan.jam.as_ref().map(|jam| {
        let tests = jam.comparisons.iter().map(|it| format!(", if they agree on {it}")).format("");
        format!("jammed: {} rows{tests}", jam.rows)
    }));
    lines.extend(plan.filter.as_ref().map(|filter| {
        let tests = filter.conditions.iter().map(|(condition, wanted)| format!("{condition} is {wanted}"));
        format!("filter: of {} work-items, those for which {}", filter.lanes.count, tests.format(" and "))
    }));
    if let Some(coroutines) = plan.coroutines {
        let yields = coroutines.spins_per_yield.map(|spins| format!(", yielding every {spins} spins"));
        let checks = if coroutines.checks_barriers { ", with barrier checks" } else { "" };
        lines.push(format!("coroutines: one for each vector{}{checks}", yields.unwrap_or_default()));
    }
    lines.extend(plan.lazily_cleared.iter().map(|it| format!("cleared lazily: {}", plan.objects[it.object].name)));
    lines.extend(plan.polls_stop_flag.then(|| "polls: the stop flag".to_owned()));
    for object in &plan.objects {
        match object.storage {
            Storage::Private { granule: ONE_COPY, .. } => {
                lines.push(format!("one copy for all lanes: {}", object.name))
            }
            Storage::Private { bytes, granule } if granule < bytes => {
                lines.push(format!("interleaved: {}, every {granule} bytes", object.name))
            }
            _ => {}
        }
    }
    lines.extend(
        plan.reductions.iter().map(|it| format!("privatized: {}, by {:?}", plan.objects[it.object].name, it.kind)),
    );
    lines.extend(plan.candidates.iter().map(|candidate| match candidate {
        Candidate::Speculation => "candidate: speculation".to_owned(),
        Candidate::Lanes(lanes) => format!("candidate: lanes {lanes}"),
        Candidate::LastResort => "candidate: lanes 1, as a last resort".to_owned(),
    }));
    lines.extend(plan.specialization_candidates.iter().map(|it| {
        format!(
            "candidate: specialize the argument at {}{}",
            it.offset,
            if it.only_if_small { ", if small" } else { "" }
        )
    }));
    lines
}

struct VersionNotes<'a> {
    function: &'a Function,
    version: &'a Version,
}

impl Notes for VersionNotes<'_> {
    fn on_block(&self, block: Block) -> Vec<String> {
        let (plan, mut notes) = (&self.version.blocks[block], Vec::new());
        match plan.mask_owner {
            _ if self.version.lanes.count == 1 => {}
            Block::ENTRY => notes.push("all lanes".to_owned()),
            owner if owner == block => notes.push("own mask".to_owned()),
            owner => notes.push(format!("mask of {owner}")),
        }
        match plan.skip {
            Skip::Never => {}
            Skip::Sometimes => notes.push("skipped if empty".to_owned()),
            Skip::Mostly => notes.push("mostly skipped".to_owned()),
        }
        if !plan.waiting.is_empty() {
            notes.push(format!("others wait at {}", plan.waiting.iter().format(", ")));
        }
        match self.version.loops.get(&block) {
            Some(LoopPlan::Unrolled(iterations)) => notes.push(format!("unrolled {iterations} times")),
            Some(LoopPlan::Versioned(versioned)) => notes.extend(versioning(versioned)),
            None => {}
        }
        notes
    }

    fn on_instruction(&self, value: Value) -> Vec<String> {
        let (function, version, mut notes) = (self.function, self.version, Vec::new());
        let block = function[value].block.expect("an instruction");
        if version.lanes.count > 1 && !matches!(function.ty(value), Type::Void | Type::Components { .. }) {
            notes.push(version.lanes.shapes.of(value).to_string());
        }
        notes.extend(
            version.lanes.packs.places.get(&value).map(|(leader, place)| format!("in pack {leader} at {place}")),
        );
        notes.extend(version.guards.get(&value).map(|plan| guard(function, plan)));
        notes.extend(version.lanes.divisions.get(&value).map(|&it| division(it).to_owned()));
        if let Some(access) = function.access(value) {
            let fast_copy = version.loops.values().find_map(|plan| match plan {
                LoopPlan::Versioned(versioned) => Some((versioned.accesses.get(&value)?, versioned.fallback)),
                LoopPlan::Unrolled(_) => None,
            });
            let describe = |plan| access_plan(function, access, plan);
            match fast_copy {
                None => notes.push(describe(&version.accesses[&value])),
                Some((fast, Fallback::Bailout)) => notes.push(format!("fast copy: {}", describe(fast))),
                Some((fast, Fallback::CheckedCopy)) => notes.extend([
                    format!("fast copy: {}", describe(fast)),
                    format!("checked copy: {}", describe(&version.accesses[&value])),
                ]),
            }
        }
        if value == function.terminator(block) {
            match version.blocks[block].branching {
                Branching::Together => {}
                Branching::Divergent => notes.push("divergent".to_owned()),
                Branching::Speculated(edge) => {
                    notes.push(format!("guard: all go to {}", function.successors(block)[edge]))
                }
            }
        }
        notes
    }
}

fn versioning(versioned: &VersionedLoop) -> Vec<String> {
    let fallback = match versioned.fallback {
        Fallback::CheckedCopy => "a checked copy",
        Fallback::Bailout => "bail out",
    };
    let checks = versioned.range_checks.len();
    let mut notes =
        vec![format!("versioned on {checks} range check{}, else {fallback}", if checks == 1 { "" } else { "s" })];
    match &versioned.repetition {
        Repetition::Rolled => {}
        Repetition::Unrolled(iterations) => notes.push(format!("unrolled {iterations} times")),
        Repetition::Vectorized(vector_loop) => {
            let VectorLoop { lanes: [main, epilogue], reductions, overlap_tests, .. } = &**vector_loop;
            notes.push(format!("vectorized by {} and {} iterations", main.count, epilogue.count));
            notes.extend(reductions.iter().map(|it| format!("reduces {}", it.phi)));
            notes.extend(overlap_tests.iter().map(|[one, other]| format!("overlap test of {one} and {other}")));
        }
    }
    notes
}

fn guard(function: &Function, GuardPlan { guard, may_wrap, is_hoisted }: &GuardPlan) -> String {
    let name = |value| Name(function, value);
    let predicate = match guard.predicate {
        Predicate::Misses(other) => format!("misses {}", name(other)),
        Predicate::Parallel(other) => format!("is parallel to {}", name(other)),
        Predicate::AtMost(limit) => format!("is at most {}", name(limit)),
        Predicate::AtLeast(limit) => format!("is at least {}", name(limit)),
        Predicate::SameQuotient(divisor) => format!("has one quotient by {}", name(divisor)),
        Predicate::SameHighBits(low_bits) => format!("differs only in {low_bits} low bits"),
        Predicate::Selected(..) => "is selected".to_owned(),
    };
    let wraps = may_wrap.iter().map(|value| format!(", {value} does not wrap")).format("");
    format!("guard: {} {predicate}{wraps}{}", guard.operand, if *is_hoisted { ", hoisted" } else { "" })
}

fn division(division: Division) -> &'static str {
    match division {
        Division::ByConstant(_) => "by multiplication",
        Division::ThroughDouble => "through double",
        Division::ThroughDoubleIfSmall => "through double if small",
        Division::EachLane => "each lane by itself",
    }
}

fn access_plan(function: &Function, access: &Access, plan: &AccessPlan) -> String {
    let by_lane = |plan: &AccessPlan| {
        let manner = match plan.lane_moves {
            LaneMoves::OneInstruction => ", one instruction",
            LaneMoves::Loop => ", a loop",
            LaneMoves::Unrolled if plan.block_length.is_some() => ", transposed",
            LaneMoves::Unrolled => "",
        };
        format!("{}{}{manner}", if access.kind.writes() { "scatter" } else { "gather" }, index(&plan.address))
    };
    let route = match &plan.route {
        Route::SlowPath => return "slow path".to_owned(),
        Route::Search(objects) => {
            format!("search {}", objects.iter().map(|&it| &function.objects[it].name).format(" and "))
        }

        Route::OnePlace => "one place".to_owned(),
        Route::Run(it) => run(access, plan, it),
        Route::TestedRun { run: it, may_overhang: true, .. } => {
            format!("if inside to the last active lane {}, or {}", run(access, plan, it), by_lane(plan))
        }
        Route::TestedRun { run: it, .. } if plan.address.index.is_some_and(|index| index.is_exact) => {
            format!("if inside {}, or {}", run(access, plan, it), by_lane(plan))
        }
        Route::TestedRun { run: it, .. } => format!("if even {}, or {}", run(access, plan, it), by_lane(plan)),
        Route::PerLane => by_lane(plan),
        Route::Table(entries) => format!("permutation of {entries} entries"),
        Route::Window(WindowStart::FirstLane) => format!("if close a permuted window, or {}", by_lane(plan)),
        Route::Window(WindowStart::Aligned) => format!("if close an aligned, permuted window, or {}", by_lane(plan)),
        Route::Private(PrivateRoute::Row { is_masked: true }) if access.kind.writes() => "one row, blended".to_owned(),
        Route::Private(PrivateRoute::Row { .. }) => "one row".to_owned(),
        Route::Private(PrivateRoute::EachRow(rows)) => format!("each of {rows} rows"),
        Route::Private(PrivateRoute::AcrossRows) => "across rows".to_owned(),
        Route::Private(PrivateRoute::AcrossCopies(_)) => "across copies".to_owned(),
        Route::Atomic(it) => atomic(it),
    };
    let check = match (plan.check, plan.on_failure) {
        (Check::Proved, _) => "proved",
        (Check::Hoisted, _) => "hoisted",
        (Check::Off, _) => "unchecked",
        (Check::EachTime, Failure::SlowPath) => "checked, else slow path",
        (Check::EachTime, Failure::Bailout) => "checked, else bail out",
        (Check::EachTime, Failure::CheckedCopy) => "checked, else to the checked copy",
    };
    let prefetch = plan.prefetch.map(|prefetch| match prefetch {
        Prefetch::Ahead { distance, size_limit: Some(limit), .. } => {
            format!(", prefetch {distance} bytes ahead in less than {limit}")
        }
        Prefetch::Ahead { distance, .. } => format!(", prefetch {distance} bytes ahead"),
        Prefetch::LaterIteration { iterations, if_short: Some(short), .. } => {
            format!(", prefetch {iterations} iterations ahead or, if few, {} bytes", short.distance)
        }
        Prefetch::LaterIteration { iterations, .. } => format!(", prefetch {iterations} iterations ahead"),
        Prefetch::EachLane { distance } => format!(", prefetch {distance} bytes ahead of each lane"),
        Prefetch::Indirect(it) => format!(", prefetch through {}", it.index_load),
    });
    format!("{route}{}, {check}{}", if plan.is_packed { ", packed" } else { "" }, prefetch.unwrap_or_default())
}

fn index(address: &Address) -> String {
    let describe = |index: super::accesses::Index| {
        format!(" by {}-bit index {}", if index.ty == IndexType::Wide { 64 } else { 32 }, index.value)
    };
    address.index.map(describe).unwrap_or_default()
}

fn run(access: &Access, plan: &AccessPlan, run: &Run) -> String {
    let spacing = match run.stride {
        stride if stride == access.bytes() as i64 => "contiguous".to_owned(),
        stride => format!("every {stride} bytes"),
    };
    let transfer = match run.transfer {
        Transfer::Wide(_) if (access.components == 1 || plan.is_packed) && run.stride == access.bytes() as i64 => "",
        Transfer::Wide(_) => ", shuffled",
        Transfer::Transposed(_) => ", transposed",
        Transfer::PerLane => ", lane by lane",
    };
    let partial = match run.partial_store {
        None => "",
        Some(PartialStore::Masked) => ", masked",
        Some(PartialStore::Blended) => ", blended",
        Some(PartialStore::BlendedUnlessFull) => ", blended unless full",
        Some(PartialStore::MaskedUnlessFull) => ", masked unless full",
        Some(PartialStore::EachLaneUnlessFull) => ", a loop unless full",
    };
    format!("{spacing}{transfer}{partial}")
}

fn atomic(plan: &AtomicPlan) -> String {
    let update = |update| match update {
        Update::OneLane => "one lane",
        Update::Combined => "combined",
        Update::Unrolled => "unrolled",
        Update::UnrolledWithIdentity => "unrolled with identity",
        Update::Loop => "a loop",
        Update::FilteredLoop => "a filtered loop",
    };
    let unshared = plan.unshared.map(|it| format!("unshared: {}", update(it)));
    let shared = plan.shared.map(|it| format!("shared: {}", update(it)));
    let alignment = if plan.is_aligned { "" } else { ", alignment tested" };
    format!("{}{alignment}", unshared.into_iter().chain(shared).format(" or "))
}
