//! Checks an access's offsets against its object's size.
//!
//! A check may be too strict, since what follows a failure is exact. It must never pass an offset outside the object.

use super::bounds::{Bounds, elements_below, offset_limit};
use super::context::AccessContext;
use super::pointers::LanePointers;
use crate::abi::{IndexType, SCRATCH_OFFSET_BITS};
use crate::compiler::codegen::active::Active;
use crate::compiler::codegen::branches::Branches;
use crate::compiler::llvm::{Block, Opcode, Value};
use crate::compiler::plan::{Check, Index, Run, WindowStart};

/// The most elements that a check of 32-bit indices lets pass, so that its sums can't wrap.
const NARROW_RANGE: i64 = 1 << 30;

/// Each check goes on if it passes, and else to `on_failure`.
#[derive(Clone, Copy)]
pub struct Checker<'a> {
    pub context: AccessContext<'a>,
    pub bounds: Bounds,
    /// What the lanes' offsets have in common.
    pub common: Value,
    pub check: Check,
    pub on_failure: Block,
}

impl Checker<'_> {
    /// For lanes that all have the common offset.
    pub fn one_place(self) {
        if self.check != Check::EachTime {
            return;
        }
        let AccessContext { active: Active { builder, values, .. }, access, plan, .. } = self.context;
        let limit = offset_limit(builder, self.bounds.size, access.bytes());
        let is_inside = match plan.address.common[..] {
            [(number, scale)] if plan.address.counts_elements => {
                builder.ult(values.scalar(number), elements_below(builder, limit, scale))
            }
            _ => builder.ult(self.common, limit),
        };
        builder.likely(is_inside, self.on_failure);
    }

    /// Checks that the lanes, active or not, are evenly spaced and in bounds. Returns the pointer to the lowest.
    pub fn run(self, run: Run) -> Value {
        let AccessContext { active: Active { builder, simd, .. }, plan, .. } = self.context;
        let index = plan.address.index.expect("an offset that varies");
        let span = simd.span(index.stride.expect("a stride"));
        let first = widen(self.context, index, self.first_of_even_lanes(index));
        let mut lowest = builder.mul(first, builder.i64(index.scale));
        let rest = builder.add(self.common, builder.i64(span.min(0) * index.scale));
        if !rest.is_zero() {
            lowest = builder.add(lowest, rest);
        }
        if self.check != Check::Proved {
            let limit = self.exclude_wrapping(index, first, offset_limit(builder, self.bounds.size, run.checked_bytes));
            let is_inside = match plan.address.counts_elements {
                true => builder.ult(first, elements_below(builder, limit, index.scale)),
                false => builder.ult(lowest, limit),
            };
            builder.likely(is_inside, self.on_failure);
        }
        builder.offset(self.bounds.start, lowest)
    }

    /// As [`Checker::run`], but not for the lanes behind the last active one. The first lane's check alone keeps those
    /// within local memory's slack.
    pub fn run_to_last_active(self, run: Run) -> Value {
        let AccessContext { active: active @ Active { builder, .. }, access, .. } = self.context;
        let lowest = self.run(Run { checked_bytes: access.bytes(), ..run });
        let first = builder.sub(builder.address_of(lowest), builder.address_of(self.bounds.start));
        let last = builder.add(first, builder.mul(active.last_lane(), builder.i64(run.stride)));
        builder.likely(builder.ult(last, offset_limit(builder, self.bounds.size, access.bytes())), self.on_failure);
        lowest
    }

    /// Checks that the active lanes are in bounds, and in one window. Returns the pointer to that, and each lane's
    /// element in it. The window begins within the object, so it ends within local memory's slack.
    pub fn window(self, start: WindowStart) -> (Value, Value) {
        let AccessContext { active: active @ Active { builder, simd, .. }, access, plan, .. } = self.context;
        let index = Index { stride: Some(1), ..plan.address.index.expect("an offset that varies") };
        let indices = self.context.index_vector(index);
        let first = match start {
            WindowStart::FirstLane => builder.member(indices, 0),
            WindowStart::Aligned => builder.and(builder.member(indices, 0), builder.i32(-(simd.lanes as i64))),
        };
        let wide = widen(self.context, index, first);
        let offset = builder.add(self.common, builder.mul(wide, builder.i64(index.scale)));
        let limit = self.exclude_wrapping(index, wide, offset_limit(builder, self.bounds.size, access.bytes()));
        builder.likely(builder.ult(offset, limit), self.on_failure);
        let inside = elements_below(builder, builder.sub(limit, offset), index.scale);
        let usable = builder.resize(builder.apply("llvm.umin", &[inside, builder.i64(simd.lanes as i64)]), 32, false);
        let elements = builder.sub(indices, simd.splat(first));
        builder.usually(simd.all_below(active.zero_inactive(elements), usable), self.on_failure);
        (builder.offset(self.bounds.start, offset), elements)
    }

    fn first_of_even_lanes(self, index: Index) -> Value {
        let Active { builder, simd, values, .. } = self.context.active;
        if index.is_exact {
            return values.scalar(index.value);
        }
        let indices = self.context.index_vector(index);
        let first = builder.member(indices, 0);
        let even = simd.counting(first, index.stride.expect("a stride"));
        builder.usually(simd.all(simd.mask_of(builder.eq(indices, even))), self.on_failure);
        first
    }

    /// The last lane's 32-bit index must not have wrapped. Tests that, or returns a lower limit that implies it.
    fn exclude_wrapping(self, index: Index, first: Value, limit: Value) -> Value {
        let Active { builder, simd, .. } = self.context.active;
        let span = simd.span(index.stride.expect("a stride"));
        let (least, highest) = match index.ty {
            _ if span == 0 => return limit,
            IndexType::Wide => return limit,
            IndexType::Signed32 => (i64::from(i32::MIN), i64::from(i32::MAX)),
            IndexType::Unsigned32 => (0, i64::from(u32::MAX)),
        };
        if let Some(common) = self.common.as_int().filter(|common| span > 0 && common.unsigned_abs() < 1 << 60) {
            let end_of_type = (common + (highest - span) * index.scale + 1).max(0);
            return builder.apply("llvm.umin", &[limit, builder.i64(end_of_type)]);
        }
        let last = builder.add(first, builder.i64(span - least));
        builder.likely(builder.ule(last, builder.i64(highest - least)), self.on_failure);
        limit
    }

    /// Checks each active lane's offset. An inactive lane gets a pointer that is in bounds too.
    pub fn lanes(self) -> LanePointers {
        let AccessContext { active, access, plan, .. } = self.context;
        let Active { builder, simd, .. } = active;
        let base = || builder.offset(self.bounds.start, self.common);
        let Some(index) = plan.address.index else {
            self.one_place();
            return LanePointers {
                base: base(),
                indices: builder.context().int(32).vector(simd.lanes).zero(),
                scale: 1,
            };
        };
        let (indices, scale) = (self.context.index_vector(index), index.scale as u64);
        match self.check {
            Check::Proved => return LanePointers { base: base(), indices, scale },
            Check::Off if let Some(pointers) = self.unchecked_lanes(index, indices) => return pointers,
            _ => {}
        }
        let limit = offset_limit(builder, self.bounds.size, access.bytes());
        let (pointers, count) = self.rebase(index, indices, limit).unwrap_or_else(|| {
            let scaled = builder.mul(widen(self.context, index, indices), simd.splat(builder.i64(index.scale)));
            (
                LanePointers {
                    base: self.bounds.start,
                    indices: builder.add(scaled, simd.splat(self.common)),
                    scale: 1,
                },
                limit,
            )
        });
        let indices = active.zero_inactive(pointers.indices);
        builder.likely(simd.all_below(indices, count), self.on_failure);
        // Narrow indices leave their vector in half the moves.
        let indices = if plan.is_in_scratch { builder.resize(indices, SCRATCH_OFFSET_BITS, false) } else { indices };
        LanePointers { indices, ..pointers }
    }

    /// As [`Checker::lanes`], for an object so small that 32 bits hold each lane's offset from its start.
    pub fn small_offsets(self) -> Value {
        let (Active { builder, simd, .. }, checked) = (self.context.active, self.lanes());
        let common = builder.sub(builder.address_of(checked.base), builder.address_of(self.bounds.start));
        let indices = builder.resize(checked.indices, 32, false);
        builder.add(
            builder.mul(indices, indices.ty().int(checked.scale as i64)),
            simd.splat(builder.resize(common, 32, false)),
        )
    }

    /// `None` if only a check can find a place for the inactive lanes.
    fn unchecked_lanes(self, index: Index, indices: Value) -> Option<LanePointers> {
        let (active, builder, scale) = (self.context.active, self.context.active.builder, index.scale as u64);
        // The first element is such a place, if an active lane has any.
        if index.ty != IndexType::Wide && self.common.as_int().is_some_and(|it| (0..index.scale).contains(&it)) {
            let base = builder.offset(self.bounds.start, self.common);
            return Some(LanePointers { base, indices: active.zero_inactive(indices), scale });
        }
        active.is_full().then(|| {
            // Adding 2^31 makes a signed index an unsigned one.
            let bias = if index.ty == IndexType::Signed32 { i64::from(i32::MIN) } else { 0 };
            let base = builder.offset(self.bounds.start, builder.add(self.common, builder.i64(bias * index.scale)));
            LanePointers { base, indices: builder.xor(indices, indices.ty().int(bias)), scale }
        })
    }

    /// Moves the common offset's whole elements into the indices, where that keeps them at 32 bits cheaply. Returns the
    /// pointers, and the number that their indices must stay below.
    fn rebase(self, index: Index, indices: Value, limit: Value) -> Option<(LanePointers, Value)> {
        let (Active { builder, simd, .. }, scale) = (self.context.active, index.scale);
        let (skipped, remainder) = match self.common.as_int() {
            _ if index.ty == IndexType::Wide => return None,
            Some(common) => (builder.i64(common.div_euclid(scale)), builder.i64(common.rem_euclid(scale))),
            None if (scale as u64).is_power_of_two() => (
                builder.binary(Opcode::LLVMAShr, self.common, builder.i64(scale.trailing_zeros().into())),
                builder.and(self.common, builder.i64(scale - 1)),
            ),
            None => return None,
        };
        let count = elements_below(builder, builder.apply("llvm.usub.sat", &[limit, remainder]), scale);
        let count = builder.apply("llvm.umin", &[count, builder.i64(NARROW_RANGE)]);
        let is_near = builder.ult(builder.add(skipped, builder.i64(NARROW_RANGE)), builder.i64(2 * NARROW_RANGE));
        let count = builder.resize(builder.select(is_near, count, builder.i64(0)), 32, false);
        let mut moved = builder.add(indices, simd.splat(builder.resize(skipped, 32, false)));
        if index.ty == IndexType::Unsigned32 && !skipped.is_zero() {
            // A large index must not wrap round into range.
            moved = builder.or(moved, builder.and(indices, indices.ty().int(i32::MIN.into())));
        }
        Some((
            LanePointers { base: builder.offset(self.bounds.start, remainder), indices: moved, scale: scale as u64 },
            count,
        ))
    }

    /// As [`Checker::lanes`], and that each pointer is aligned to the access's size.
    pub fn aligned_lanes(mut self, has_aligned_offset: bool) -> LanePointers {
        let AccessContext { active: Active { builder, simd, .. }, access, plan, .. } = self.context;
        let is_aligned =
            |it: Value| builder.eq(builder.and(it, it.ty().int(access.bytes() as i64 - 1)), it.ty().zero());
        if has_aligned_offset {
            // Then only a buffer's start can be misaligned. Giving that no room needs no test in a loop.
            if !plan.is_in_scratch {
                let start = builder.address_of(self.bounds.start);
                self.bounds.size = builder.select(is_aligned(start), self.bounds.size, builder.i64(0));
            }
            return self.lanes();
        }
        let pointers = self.lanes();
        builder.likely(is_aligned(builder.address_of(pointers.base)), self.on_failure);
        if !pointers.scale.is_multiple_of(access.bytes()) {
            let offsets = builder.mul(pointers.indices, pointers.indices.ty().int(pointers.scale as i64));
            builder.likely(simd.all(simd.mask_of(is_aligned(offsets))), self.on_failure);
        }
        pointers
    }
}

fn widen(context: AccessContext, index: Index, value: Value) -> Value {
    context.active.builder.resize(value, 64, index.ty == IndexType::Signed32)
}
