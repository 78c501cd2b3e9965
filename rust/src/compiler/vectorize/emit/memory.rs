//! Picks the way that each access reaches memory.
//!
//! An access has a fast path, taken when a check passes for the whole vector, and a slow one, which hands the lanes to
//! `exec::access`. That helper alone decides what strays, and reports it.

use super::Emitter;
use super::address::{Address, Bounds, LanePointers};
use crate::compiler::layout::{
    AccessKind, Descriptor, Pattern, Site, Space, Storage, UNTRACED_OBJECT, exchange, symbol,
};
use crate::compiler::llvm::{Block, Value};
use crate::compiler::middle::Access;
use crate::compiler::vectorize::bounds::upper_bound;
use crate::compiler::vectorize::shape::Shape;
use std::mem::offset_of;

/// The paths of one access, and what each has read.
struct Paths {
    slow: Block,
    done: Block,
    results: Vec<(Vec<Value>, Block)>,
}

impl Emitter<'_, '_> {
    /// Returns the components read: scalars if all lanes read the same ones, and else vectors.
    pub(super) fn access(&mut self, access: &Access, is_used: bool) -> Vec<Value> {
        let builder = self.builder;
        let address = self.address(access.offset);
        let mut paths = Paths { slow: builder.new_block("slow"), done: builder.new_block(""), results: Vec::new() };
        let is_atomic = matches!(access.kind, AccessKind::Atomic(_));
        let is_per_lane = access.space == Space::Private && self.lanes > 1;
        let is_scalar =
            address.index.is_none() && self.shape(access.object) == Shape::Uniform && !is_atomic && !is_per_lane;

        let bounds = self.bounds(access);
        match (bounds, access.kind) {
            (None, _) => builder.jump(paths.slow),
            (Some(bounds), AccessKind::Atomic(kind)) => {
                let old = self.atomic(access, kind, bounds, &address, is_used, paths.slow);
                self.finish_path(&mut paths, vec![old]);
            }
            (Some(bounds), _) if is_scalar => self.access_one(access, bounds, address.common, &mut paths),
            (Some(bounds), _) if is_per_lane => {
                let read = self.access_private(access, bounds, &address, paths.slow);
                self.finish_path(&mut paths, read);
            }
            (Some(bounds), _) => self.access_lanes(access, bounds, &address, &mut paths),
        }
        let is_checked = paths.slow.has_predecessors();
        self.sites.push(Site {
            line: access.line,
            kind: access.kind,
            component_bytes: access.component_bytes(),
            components: access.components,
            index: address.index.map(|index| index.ty),
            scale: address.index.map_or(0, |index| index.scale),
            step: address
                .index
                .filter(|&index| self.has_exact_stride(index))
                .and_then(|index| self.shape(index.value).stride()),
            object_varies: self.shape(access.object) != Shape::Uniform,
            pattern: bounds.map_or(Pattern::Untraced, |_| self.pattern(access, &address)),
            is_checked,
        });
        if is_checked {
            builder.at_end(paths.slow);
            let read = self.access_slowly(access, &address, is_scalar);
            self.finish_path(&mut paths, read);
        } else {
            paths.slow.erase();
        }

        builder.at_end(paths.done);
        let merge = |index: usize| {
            let incoming: Vec<_> = paths.results.iter().map(|(values, block)| (values[index], *block)).collect();
            builder.phi(incoming[0].0.ty(), &incoming)
        };
        (0..paths.results[0].0.len()).map(merge).collect()
    }

    fn pattern(&self, access: &Access, address: &Address) -> Pattern {
        let is_private = access.space == Space::Private;
        let Some(index) = address.index else {
            return if is_private && self.lanes > 1 { Pattern::Contiguous } else { Pattern::OnePlace };
        };
        match self.stride_bytes(index).filter(|_| !is_private && !matches!(access.kind, AccessKind::Atomic(_))) {
            None => Pattern::PerLane,
            Some(_) if !self.has_exact_stride(index) => Pattern::Tested,
            Some(stride) if stride.unsigned_abs() == access.bytes() => Pattern::Contiguous,
            Some(_) => Pattern::Strided,
        }
    }

    fn finish_path(&self, paths: &mut Paths, read: Vec<Value>) {
        paths.results.push((read, self.builder.block()));
        self.builder.jump(paths.done);
    }

    /// The storage that every object that the access may reach has.
    pub(super) fn storage(&self, access: &Access) -> Option<Storage> {
        let mut all = access.possible_objects().into_iter().map(|index| self.plan.item.objects[index].storage);
        all.next().filter(|&first| all.all(|other| other == first))
    }

    /// A cast can put another object behind a `__local` pointer.
    pub(super) fn is_local(&self, access: &Access) -> bool {
        access.possible_objects().into_iter().all(|index| self.plan.item.objects[index].space == Space::Local)
    }

    /// `None` if only the slow path can find the memory.
    fn bounds(&self, access: &Access) -> Option<Bounds> {
        let builder = self.builder;
        if self.shape(access.object) != Shape::Uniform || access.possible_objects().contains(&UNTRACED_OBJECT) {
            return None;
        }
        let object = self.scalar(access.object);
        if access.space == Space::Private {
            let Storage::Private { bytes, .. } = self.storage(access)? else { return None };
            let choose = |other: Option<Value>, index: usize| {
                let offset = builder.i64(self.frame_offsets[index] as i64);
                Some(other.map_or(offset, |other| {
                    builder.select(builder.eq(object, builder.i32(index as i64)), offset, other)
                }))
            };
            let start = builder.offset(self.frame, access.possible_objects().into_iter().fold(None, choose)?);
            return (!matches!(access.kind, AccessKind::Atomic(_)))
                .then(|| self.proved(access, start, builder.i64(bytes as i64)));
        }
        let size = match self.storage(access) {
            Some(Storage::None) => return None,
            Some(Storage::Local { bytes }) => builder.i64(bytes as i64),
            Some(Storage::Constant { .. }) if access.kind.writes() => return None,
            Some(Storage::Constant { bytes }) => builder.i64(bytes as i64),
            _ if access.kind.writes() => {
                self.describe(object, self.context.int(64), offset_of!(Descriptor, writable_size))
            }
            _ => self.describe(object, self.context.int(64), offset_of!(Descriptor, size)),
        };
        Some(self.proved(access, self.describe(object, self.context.pointer(), offset_of!(Descriptor, address)), size))
    }

    fn proved(&self, access: &Access, start: Value, size: Value) -> Bounds {
        let variant = self.plan.variant;
        let extent = variant.local_size.map(|local| variant.geometry.group_extent(local).map(|size| size as u64));
        let extent = extent.map(|[row, rows, planes]| [row.next_multiple_of(self.lanes), rows, planes]);
        let fits = |size: i64| upper_bound(access.offset, extent).saturating_add(access.bytes()) <= size as u64;
        Bounds { start, size, is_proved: size.as_int().is_some_and(fits) }
    }

    fn access_one(&self, access: &Access, bounds: Bounds, offset: Value, paths: &mut Paths) {
        let builder = self.builder;
        self.check_one(bounds, offset, access.bytes(), paths.slow);
        let place =
            |index: u64| builder.offset_by(builder.offset(bounds.start, offset), index * access.component_bytes());
        for (index, &value) in (0..).zip(&access.values) {
            let is_uniform = self.shape(value) == Shape::Uniform;
            builder.store(
                if is_uniform { self.scalar(value) } else { self.last_active(self.vector(value)) },
                place(index),
            );
        }
        let load = |index| self.load(access, access.component, place(index));
        self.finish_path(
            paths,
            if access.kind.writes() { Vec::new() } else { (0..access.components).map(load).collect() },
        );
    }

    fn access_lanes(&mut self, access: &Access, bounds: Bounds, address: &Address, paths: &mut Paths) {
        let builder = self.builder;
        let index = address.index.expect("a varying offset");
        let is_store = access.kind.writes();
        if let Some(stride) = self.stride_bytes(index).filter(|&stride| stride != 0 || !is_store) {
            let is_exact = self.has_exact_stride(index);
            let otherwise = if is_exact { paths.slow } else { builder.new_block("uneven") };
            let touched = stride.unsigned_abs() * (self.lanes - 1) + access.bytes();
            let has_slack = self.is_local(access);
            let loaded = self.shuffled_length(access, stride).filter(|_| !is_store && !has_slack);
            let bytes = loaded.map_or(touched, |length| length * access.component_bytes());
            let bounds = Bounds { is_proved: bounds.is_proved && bytes == touched, ..bounds };
            let lowest = builder.offset(bounds.start, self.check_run(bounds, address.common, index, bytes, otherwise));
            let read = if is_store {
                self.store_run(access, lowest, stride, &self.vectors(&access.values));
                Vec::new()
            } else {
                self.load_run(access, lowest, stride)
            };
            self.finish_path(paths, read);
            if is_exact {
                return;
            }
            builder.at_end(otherwise);
        }
        let pointers = self.check_lanes(bounds, address, access.bytes(), paths.slow);
        let read = self.gather_or_scatter(access, pointers, &access.values);
        self.finish_path(paths, read);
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
        self.scatter(pointers, &self.vectors(values), self.mask);
        Vec::new()
    }

    /// Calls the helper for the latest site.
    fn access_slowly(&mut self, access: &Access, address: &Address, is_scalar: bool) -> Vec<Value> {
        let builder = self.builder;
        let (site, object_varies) =
            (builder.i32(self.sites.len() as i64 - 1), self.shape(access.object) != Shape::Uniform);
        let mut first_index = builder.i64(0);
        match address.index {
            Some(index) if self.has_exact_stride(index) => {
                first_index = builder.resize(self.scalar(index.value), 64, false)
            }
            Some(index) => {
                _ = builder.store(self.index_vector(index), builder.offset_by(self.exchange, exchange::INDICES))
            }
            None => {}
        }
        let object = if object_varies {
            builder.store(self.vector(access.object), builder.offset_by(self.exchange, exchange::OBJECTS));
            builder.i32(0)
        } else {
            self.scalar(access.object)
        };
        self.spill(&self.vectors(&access.values));
        self.call_helper(symbol::ACCESS, &[site, self.bits(self.mask), object, address.common, first_index]);

        let ty = if is_scalar { access.component } else { access.component.vector(self.lanes) };
        let rows = if access.kind == AccessKind::Store { 0 } else { access.components };
        (0..rows).map(|row| builder.load(ty, self.exchange_row(row, access.component))).collect()
    }
}
