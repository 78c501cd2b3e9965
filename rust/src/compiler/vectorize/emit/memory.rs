//! Picks the way that each access reaches memory.
//!
//! An access has a fast path, taken when a check passes for the whole vector, and a slow one, which hands the lanes to
//! `exec::access`. That helper alone decides what strays, and reports it.

use super::Emitter;
use super::address::{Address, LanePointers};
use super::hoist::Hoisted;
use super::objects::Bounds;
use crate::abi::{AccessKind, Check, MIN_PACKED_COMPONENTS, Pattern, Site, Space, spill, symbol};
use crate::compiler::legalize::Access;
use crate::compiler::llvm::{Block, Value};
use crate::compiler::vectorize::shape::Shape;

/// The paths of one access, and what each has read.
struct Paths {
    slow: Block,
    done: Block,
    results: Vec<(Vec<Value>, Block)>,
}

impl Emitter<'_, '_> {
    /// Returns the components read: scalars if all lanes read the same ones, and else vectors.
    pub(super) fn access(&mut self, call: Value) -> Vec<Value> {
        let (builder, access) = (self.builder, &Access::of(call).expect("an access"));
        let hoisted = self.hoisted.get(&call).copied();
        let packed = self.packed_values(access);
        if let Some(hoisted) = hoisted.filter(|_| self.iteration.is_some()) {
            return self.access_unchecked(access, hoisted, packed);
        }
        self.prefetch_indirect(access);
        let address = self.address(access.offset);
        let restart = self.way_back(call).or(self.restart).filter(|_| self.has_bounds(access));
        let slow = restart.unwrap_or_else(|| builder.new_block("slow"));
        let mut paths = Paths { slow, done: builder.new_block(""), results: Vec::new() };
        let is_atomic = matches!(access.kind, AccessKind::Atomic(_));
        let is_scalar = address.index.is_none()
            && self.shape(access.object) == Shape::Uniform
            && !is_atomic
            && !self.has_copy_per_lane(access);

        let one_or_per_lane = if address.index.is_none() { Pattern::OnePlace } else { Pattern::PerLane };
        let (pattern, read) = match (self.has_bounds(access).then(|| self.bounds(access)), access.kind) {
            (None, _) => (Pattern::Untraced, self.access_untraced(access, is_scalar, paths.slow)),
            (Some(bounds), AccessKind::Atomic(kind)) => {
                let old = self.atomic(access, kind, bounds, &address, !call.users().is_empty(), paths.slow);
                (one_or_per_lane, Some(vec![old]))
            }
            (Some(bounds), _) if is_scalar => {
                self.check_one(bounds, address.common, access.bytes(), paths.slow);
                (Pattern::OnePlace, Some(self.access_one(access, builder.offset(bounds.start, address.common), packed)))
            }
            (Some(bounds), _) if self.has_copy_per_lane(access) => {
                let pattern = if address.index.is_none() { Pattern::Contiguous } else { Pattern::PerLane };
                (pattern, Some(self.access_private(access, bounds, &address, paths.slow)))
            }
            (Some(bounds), _) => {
                let (pattern, read) = self.access_lanes(access, bounds, &address, &mut paths);
                (pattern, Some(read))
            }
        };
        match read {
            Some(read) => self.finish_path(&mut paths, read),
            None => builder.jump(paths.slow),
        }
        if restart.is_some() {
            return self.join(paths);
        }
        let is_checked = paths.slow.has_predecessors();
        self.sites.push(Site {
            line: access.location.line,
            kind: access.kind,
            component_bytes: access.component_bytes(),
            components: access.components,
            index: address.index.map(|index| index.ty),
            scale: address.index.map_or(0, |index| index.scale),
            step: address.index.filter(|index| index.is_exact).and_then(|index| index.stride),
            object_varies: self.shape(access.object) != Shape::Uniform,
            pattern,
            check: match hoisted {
                Some(_) => Check::BeforeLoop,
                None if is_checked => Check::EachTime,
                None => Check::Proved,
            },
        });
        if is_checked {
            builder.at_end(paths.slow);
            let read = self.access_slowly(access, &address, is_scalar, packed);
            self.finish_path(&mut paths, read);
        } else {
            paths.slow.erase();
        }
        self.join(paths)
    }

    fn join(&self, paths: Paths) -> Vec<Value> {
        let builder = self.builder;
        builder.at_end(paths.done);
        let merge = |index: usize| {
            let incoming: Vec<_> = paths.results.iter().map(|(values, block)| (values[index], *block)).collect();
            builder.phi(incoming[0].0.ty(), &incoming)
        };
        (0..paths.results[0].0.len()).map(merge).collect()
    }

    fn access_unchecked(&mut self, access: &Access, hoisted: Hoisted, packed: Option<Value>) -> Vec<Value> {
        let builder = self.builder;
        let moved = self.moved.iter().find(|(step, _)| *step == hoisted.lowest.step).map_or(builder.i64(0), |it| it.1);
        if self.has_copy_per_lane(access) {
            let bounds = Bounds { is_proved: true, ..self.bounds(access) };
            let address = Address { common: builder.add(hoisted.lowest.first, moved), index: None };
            // A proved access never goes to its slow path.
            return self.access_private(access, bounds, &address, self.exit);
        }
        match (hoisted.stride, builder.offset(hoisted.first, moved)) {
            (0, place) => self.access_one(access, place, packed),
            (stride, lowest) => {
                self.prefetch_down_column(access, lowest, hoisted);
                self.access_run(access, lowest, stride)
            }
        }
    }

    /// `None` if only the slow path can find the memory.
    fn access_untraced(&mut self, access: &Access, is_scalar: bool, slow: Block) -> Option<Vec<Value>> {
        let candidates = Some(self.likely_objects(access)).filter(|objects| !objects.is_empty())?;
        let pointers = self.find_lanes(access, &candidates, slow);
        Some(match is_scalar {
            true => self.access_one(access, self.lane_pointer(pointers, self.last_active(pointers.indices)), None),
            false => self.gather_or_scatter(access, pointers, &access.values),
        })
    }

    fn has_copy_per_lane(&self, access: &Access) -> bool {
        access.space == Space::Private && self.lanes > 1
    }

    fn finish_path(&self, paths: &mut Paths, read: Vec<Value>) {
        paths.results.push((read, self.builder.block()));
        self.builder.jump(paths.done);
    }

    /// Whether one lane moves the kernel's own vector as a whole, which lets LLVM compute on it as a whole too.
    fn is_packed(&self, access: &Access) -> bool {
        self.lanes == 1 && access.components >= MIN_PACKED_COMPONENTS
    }

    /// What such a store writes.
    fn packed_values(&self, access: &Access) -> Option<Value> {
        let values = access.values.iter().map(|&value| self.scalar(value));
        (self.is_packed(access) && access.kind.writes())
            .then(|| self.builder.assemble(access.component.vector(access.components), values))
    }

    fn load_packed(&self, access: &Access, place: Value) -> Vec<Value> {
        let whole = self.load(access, access.component.vector(access.components), place);
        (0..access.components).map(|index| self.builder.member(whole, index)).collect()
    }

    /// All lanes have this one place.
    pub(super) fn access_one(&self, access: &Access, first: Value, packed: Option<Value>) -> Vec<Value> {
        let builder = self.builder;
        if let Some(whole) = packed {
            builder.store(whole, first);
            return Vec::new();
        }
        if self.is_packed(access) && !access.kind.writes() {
            return self.load_packed(access, first);
        }
        let place = |index: u64| builder.offset_by(first, index * access.component_bytes());
        for (index, &value) in (0..).zip(&access.values) {
            let is_uniform = self.shape(value) == Shape::Uniform;
            builder.store(
                if is_uniform { self.scalar(value) } else { self.last_active(self.vector(value)) },
                place(index),
            );
        }
        let load = |index| self.load(access, access.component, place(index));
        if access.kind.writes() { Vec::new() } else { (0..access.components).map(load).collect() }
    }

    /// Adds to `paths` any but the last, which it leaves open.
    fn access_lanes(
        &mut self,
        access: &Access,
        bounds: Bounds,
        address: &Address,
        paths: &mut Paths,
    ) -> (Pattern, Vec<Value>) {
        let builder = self.builder;
        let index = address.index.expect("a varying offset");
        let mut pattern = Pattern::PerLane;
        if let Some(stride) = index.stride_bytes().filter(|&stride| stride != 0 || !access.kind.writes()) {
            let otherwise = if index.is_exact { paths.slow } else { builder.new_block("uneven") };
            let bytes = self.run_bytes(access, stride);
            let bounds =
                Bounds { is_proved: bounds.is_proved && bytes == self.touched_bytes(access, stride), ..bounds };
            let lowest = builder.offset(bounds.start, self.check_run(bounds, address.common, index, bytes, otherwise));
            let read = self.access_run(access, lowest, stride);
            if index.is_exact {
                return (
                    if stride.unsigned_abs() == access.bytes() { Pattern::Contiguous } else { Pattern::Strided },
                    read,
                );
            }
            self.finish_path(paths, read);
            builder.at_end(otherwise);
            pattern = Pattern::Tested;
        }
        let pointers = self.check_lanes(bounds, address, access.bytes(), paths.slow);
        (pattern, self.gather_or_scatter(access, pointers, &access.values))
    }

    fn touched_bytes(&self, access: &Access, stride: i64) -> u64 {
        stride.unsigned_abs() * (self.lanes - 1) + access.bytes()
    }

    /// The bytes that must be in bounds for [`Emitter::access_run`]. A wide load covers the gap after the last lane
    /// too, for which local memory has slack.
    pub(super) fn run_bytes(&self, access: &Access, stride: i64) -> u64 {
        let loaded = self.shuffled_length(access, stride).filter(|_| !access.kind.writes() && !self.is_local(access));
        loaded.map_or(self.touched_bytes(access, stride), |length| length * access.component_bytes())
    }

    fn access_run(&mut self, access: &Access, lowest: Value, stride: i64) -> Vec<Value> {
        self.prefetch_for_later_vectors(access, lowest, stride);
        if !access.kind.writes() {
            return self.load_run(access, lowest, stride);
        }
        self.store_run(access, lowest, stride, &self.vectors(&access.values));
        Vec::new()
    }

    pub(super) fn gather_or_scatter(
        &mut self,
        access: &Access,
        pointers: LanePointers,
        values: &[Value],
    ) -> Vec<Value> {
        if values.is_empty() {
            return self.gather(access, pointers);
        }
        let pointers = self.divert_idle_lanes(access, pointers);
        self.scatter(pointers, &self.vectors(values));
        Vec::new()
    }

    /// Calls the helper for the latest site.
    fn access_slowly(
        &mut self,
        access: &Access,
        address: &Address,
        is_scalar: bool,
        packed: Option<Value>,
    ) -> Vec<Value> {
        let builder = self.builder;
        let (site, object_varies) =
            (builder.i32(self.sites.len() as i64 - 1), self.shape(access.object) != Shape::Uniform);
        let mut first_index = builder.i64(0);
        match address.index {
            Some(index) if index.is_exact => first_index = builder.resize(self.scalar(index.value), 64, false),
            Some(index) => {
                _ = builder.store(self.index_vector(index), builder.offset_by(self.exchange, spill::INDICES))
            }
            None => {}
        }
        let object = if object_varies {
            builder.store(self.vector(access.object), builder.offset_by(self.exchange, spill::OBJECTS));
            builder.i32(0)
        } else {
            self.scalar(access.object)
        };
        self.exchange_row(access.components - 1, access.component);
        let first_row = self.exchange_row(0, access.component);
        match packed {
            Some(whole) => _ = builder.store(whole, first_row),
            None => _ = self.spill(&self.vectors(&access.values)),
        }
        self.call_helper(symbol::ACCESS, &[site, self.bits(self.mask), object, address.common, first_index]);

        if is_scalar && self.is_packed(access) && !access.kind.writes() {
            return self.load_packed(access, first_row);
        }
        let ty = if is_scalar { access.component } else { access.component.vector(self.lanes) };
        let rows = if access.kind == AccessKind::Store { 0 } else { access.components };
        (0..rows).map(|row| builder.load(ty, self.exchange_row(row, access.component))).collect()
    }
}
