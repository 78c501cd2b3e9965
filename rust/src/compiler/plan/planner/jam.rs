//! Decides on unroll-and-jam: one vector runs the work-items of several rows, whose loops then load what they share
//! once.

use super::context::Request;
use super::geometry::reuses_across_rows;
use crate::abi::{AccessKind, Geometry, Space};
use crate::compiler::analysis::divergence::Divergence;
use crate::compiler::analysis::launch_values::known_ahead;
use crate::compiler::analysis::shape::Shape::{Affine, Uniform};
use crate::compiler::analysis::shape::Shapes;
use crate::compiler::ir::{Function, Op, Type, Value};
use crate::compiler::plan::kernel::Jam;
use crate::compiler::spec::SizeClass;
use rustc_hash::FxHashSet;

/// `shapes` are those across the lanes.
pub fn plan_jam(function: &Function, shapes: &Shapes, geometry: Geometry, request: Request) -> Option<Jam> {
    let (tuning, dimension) = (request.tuning(), geometry.dimensions()[1]);
    let is_large =
        matches!(request.spec.size_class, SizeClass::Many | SizeClass::Vast) && request.spec.long_dimensions[dimension];
    let is_wanted = request.choice.unit_rows.map_or(is_large && tuning.loops.max_jammed_rows > 1, |rows| rows > 1);
    if !is_wanted
        || function.loops().next().is_none()
        || function.any_in(function.blocks(), forbids_jamming)
        || !reuses_across_rows(function, shapes, geometry, &tuning.cost)
    {
        return None;
    }
    let unguarded = Divergence::new(function, Some(dimension));
    let (comparisons, tested) = row_tests(function, shapes, &unguarded.shapes);
    let across_rows = unguarded.speculating(function, comparisons.iter().copied().collect());
    if function.blocks().any(|block| across_rows.is_divergent(function, block)) {
        return None;
    }
    let differs = |value| !across_rows.shapes.is_uniform(value);
    let is_copied = |&it: &Value| match function.ty(it) {
        Type::Void => function.op(it).operands().any(differs),
        _ => differs(it),
    };
    let copied: FxHashSet<Value> = function.instructions().filter(is_copied).collect();
    let rows = request.choice.unit_rows.or_else(|| best_rows(function, shapes, &copied, request))?;
    Some(Jam { rows, copied, comparisons, tested, row_of_copy: Default::default() })
}

/// Where rows can't run together, one stands in for all. So each effect must be one that can be made twice in a row.
fn forbids_jamming(op: &Op) -> bool {
    match op {
        Op::Access(access) => {
            access.space != Space::Global || !matches!(access.kind, AccessKind::Load | AccessKind::Store)
        }
        op => op.has_side_effect(),
    }
}

/// The comparisons such as `row < n`, on which nearly all neighbouring rows agree, and all that they are computed from.
fn row_tests(function: &Function, shapes: &Shapes, across_rows: &Shapes) -> (Vec<Value>, Vec<Value>) {
    let known = known_ahead(function, shapes);
    let (mut comparisons, mut tested) = (Vec::new(), FxHashSet::default());
    for value in function.instructions().filter(|it| known.contains(it)) {
        let Op::Compare(_, left, right) = *function.op(value) else { continue };
        if !matches!([left, right].map(|it| across_rows.of(it)), [Affine(_), Uniform] | [Uniform, Affine(_)]) {
            continue;
        }
        let (mut slice, mut pending) = (FxHashSet::default(), vec![value]);
        while let Some(next) = pending.pop() {
            pending
                .extend(function.op(next).operands().filter(|&it| !function.is_constant(it) && !slice.contains(&it)));
            slice.insert(next);
        }
        if slice.iter().all(|&it| shapes.is_uniform(it) && !function.op(it).is_division()) {
            comparisons.push(value);
            tested.extend(slice);
        }
    }
    (comparisons, function.instructions().filter(|it| tested.contains(it)).collect())
}

/// As many as the registers hold, if the inner loops mostly load vectors that all rows share.
fn best_rows(function: &Function, shapes: &Shapes, copied: &FxHashSet<Value>, request: Request) -> Option<u64> {
    let (tuning, inner) = (&request.tuning().loops, || function.loops().filter(|&of| function.is_innermost(of)));
    let vectors =
        inner().flat_map(|of| function.accesses_in(of.blocks())).filter(|(_, it)| !shapes.is_uniform(it.offset));
    let (own, shared): (Vec<_>, Vec<_>) = vectors.partition(|(value, _)| copied.contains(value));
    let words = |phi: &Value| match copied.contains(phi) && !shapes.of(*phi).is_exact() {
        true => u64::from(function.ty(*phi).bits().div_ceil(32)),
        false => 0,
    };
    let carried = inner().map(|of| function.phis(of.header).iter().map(words).sum::<u64>()).max()?;
    let by_registers = request.target.vector_registers / (tuning.registers_per_jammed_word * carried.max(1));
    let rows =
        tuning.max_jammed_rows.min(by_registers).min(tuning.max_jammed_instructions / copied.len().max(1) as u64);
    (rows > 1 && shared.len() > own.len()).then(|| 1 << rows.ilog2())
}
