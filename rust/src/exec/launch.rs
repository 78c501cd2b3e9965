//! Machine code with its arguments bound, and the plan of each thread's scratch memory.

use super::canaries::{CANARY_BYTES, Canaries};
use super::code::Code;
use super::error::ResourceError;
use super::sanitizer::{LaunchShadow, Numbering, Watch};
use super::status::Status;
use super::subrange::{Subrange, UnitShape};
use crate::abi::{
    Argument, Descriptor, FIRST_ARGUMENT_OBJECT, Geometry, LOCAL_SLACK_BYTES, Layout, MAX_SCRATCH_BYTES, MemoryView,
    NdRange, OBJECT_ALIGNMENT, Safety, Space, Storage,
};
use std::sync::Arc;

/// What all the code that runs a part of one launch is given.
pub struct Binding<'a> {
    pub range: &'a NdRange,
    pub local: [usize; 3],
    pub arguments: &'a [Argument<'a>],
    pub argument_block: Vec<u8>,
    pub has_canaries: bool,
    pub watch: Option<&'a Arc<Watch>>,
    /// The allocations of shared virtual memory that pointers may reach, by address.
    pub shared_memory: Option<&'a Arc<[MemoryView]>>,
    pub status: Arc<Status>,
}

/// Any number of threads may run a launch's units at once.
pub struct Launch {
    pub(super) code: Arc<Code>,
    pub(super) range: NdRange,
    pub(super) local: [usize; 3],
    pub(super) subrange: Subrange,
    pub(super) shape: UnitShape,
    /// The units along each axis.
    pub(super) extent: [u64; 3],
    pub(super) argument_block: Vec<u8>,
    /// The addresses of local and private objects are offsets into a thread's scratch.
    pub(super) descriptors: Vec<Descriptor>,
    pub(super) shared_memory: Option<Arc<[MemoryView]>>,
    pub(super) frames_start: u64,
    pub(super) frame_stride: u64,
    frames_end: u64,
    /// The room around each area of scratch memory; 0 without canaries.
    pub(super) gap: u64,
    pub(super) canaries: Canaries,
    /// For sanitized code.
    pub(super) shadow: Option<Box<LaunchShadow>>,
    pub status: Arc<Status>,
}

impl Launch {
    /// The launch of those work-items that lie in `subrange`, which must be whole units of `code`.
    ///
    /// # Safety
    /// `code` must be compiled for a spec that serves this launch, and for no constant that the argument block lacks.
    /// That block must be [packed](crate::abi::argument_block::pack) from the rest of `binding`. Each [`MemoryView`]
    /// must stay readable and writable for as long as units are run.
    pub unsafe fn new(code: Arc<Code>, binding: &Binding, subrange: Subrange) -> Result<Launch, ResourceError> {
        let &Binding { range, local, arguments, has_canaries, .. } = binding;
        let gap = if has_canaries { CANARY_BYTES } else { 0 };
        let (layout, geometry) = (&code.layout, code.layout.geometry);
        let shape = UnitShape::new(layout, local);
        assert!(subrange.is_whole_units(shape, range), "whole units of this code");
        let extent = subrange.extent(shape);
        let [row, rows, planes] = geometry.group_extent(local).map(|size| size as u64);
        let frames = if layout.has_barriers { row.div_ceil(layout.lanes) * rows * planes } else { 1 };
        extent
            .iter()
            .try_fold(1u64, |units, &size| units.checked_mul(size))
            .ok_or_else(|| ResourceError::TooManyWorkItems { kernel: code.name.clone() })?;

        let mut launch = Launch {
            argument_block: binding.argument_block.clone(),
            descriptors: Vec::with_capacity(layout.objects.len()),
            shared_memory: binding.shared_memory.cloned(),
            code: code.clone(),
            range: *range,
            local,
            subrange,
            shape,
            extent,
            frames_start: 0,
            frame_stride: layout.frame_bytes + gap,
            frames_end: 0,
            gap,
            canaries: Canaries::default(),
            shadow: None,
            status: binding.status.clone(),
        };
        launch.describe_objects(arguments);
        launch.frames_end = launch.frames_start.saturating_add(frames.saturating_mul(launch.frame_stride));
        if launch.frames_end > MAX_SCRATCH_BYTES {
            return Err(ResourceError::TooMuchScratch { kernel: code.name.clone() });
        }
        if gap > 0 {
            launch.place_canaries();
        }
        if code.safety == Safety::Sanitize {
            let (numbering, watch) =
                (Numbering::new(geometry, range, local), binding.watch.cloned().unwrap_or_default());
            let shadow = LaunchShadow::new(layout, &launch.descriptors, arguments, numbering, *range, watch)?;
            let buffers = arguments.iter().filter_map(Argument::view).map(|view| view.size);
            log::debug!(
                "{} has {} bytes of shadow memory for {} of buffers",
                code.name,
                shadow.bytes(),
                buffers.sum::<usize>()
            );
            launch.shadow = Some(Box::new(shadow));
        }
        Ok(launch)
    }

    /// Fills the room that [`Launch::describe_objects`] has left between the areas.
    fn place_canaries(&mut self) {
        let (layout, canaries) = (&self.code.layout, &mut self.canaries);
        let objects_in =
            |space| layout.objects.iter().zip(&self.descriptors).filter(move |(object, _)| object.space == space);
        canaries.add(0..self.gap, "the scratch's start");
        let mut previous = (self.gap + layout.spill_bytes, "the spill area");
        for (object, descriptor) in objects_in(Space::Local) {
            canaries.add(previous.0..descriptor.address, previous.1);
            previous = (descriptor.address + descriptor.size, &object.name);
        }
        canaries.add(previous.0..self.frames_start, previous.1);
        for frame in (0..self.frames_end - self.frames_start).step_by(self.frame_stride as usize) {
            for (object, descriptor) in objects_in(Space::Private) {
                let end = frame + descriptor.address + descriptor.size * layout.lanes;
                canaries.add_zeroed(end..end.next_multiple_of(OBJECT_ALIGNMENT), &object.name);
            }
            let end = self.frames_start + frame + layout.frame_bytes;
            canaries.add(end..end + self.gap, "a frame of private memory");
        }
    }

    /// A thread's scratch holds the spill area, then the local objects, then the frames.
    fn describe_objects(&mut self, arguments: &[Argument]) {
        let code = &*self.code;
        let writable = |address, size| Descriptor { address, size, writable_size: size, is_privatized: false };
        let constant = |address, size| Descriptor { writable_size: 0, ..writable(address, size) };
        let buffer = |view: MemoryView| match view.read_only && code.safety.is_strict() {
            true => constant(view.address as u64, view.size as u64),
            false => writable(view.address as u64, view.size as u64),
        };
        let gap = self.gap;
        let mut used = gap + code.layout.spill_bytes;
        let mut local = |size: u64| {
            let start = used.next_multiple_of(OBJECT_ALIGNMENT) + gap;
            used = start + size.min(MAX_SCRATCH_BYTES);
            writable(start, size)
        };
        let mut constants = code.constants.iter();

        for (index, object) in code.layout.objects.iter().enumerate() {
            let descriptor = match object.storage {
                Storage::None => Descriptor::default(),
                Storage::Constant { bytes } => constant(*constants.next().expect("an address"), bytes),
                Storage::Local { bytes } => local(bytes),
                Storage::LocalLike(other) => local(self.descriptors[other].size),
                Storage::Private { bytes, .. } => writable(code.frame_offsets[index], bytes),
                Storage::Argument => match arguments[index - FIRST_ARGUMENT_OBJECT] {
                    Argument::Buffer(view) | Argument::Image(view, _) => buffer(view),
                    Argument::Local { size } => local(size as u64),
                    Argument::Sampler(_) => Descriptor::default(),
                    Argument::Value(bytes) => {
                        let start = code.argument_offsets[index - FIRST_ARGUMENT_OBJECT];
                        constant(self.argument_block.as_ptr() as u64 + start, bytes.len() as u64)
                    }
                },
            };
            self.descriptors.push(descriptor);
        }
        self.frames_start = (used + LOCAL_SLACK_BYTES).next_multiple_of(OBJECT_ALIGNMENT) + gap;
        for (descriptor, object) in self.descriptors.iter_mut().zip(&code.layout.objects) {
            if object.space == Space::Private {
                descriptor.address += self.frames_start;
            }
        }
    }

    /// The number of independent pieces of work: work-groups, or vectors of work-items.
    pub fn units(&self) -> u64 {
        self.extent.iter().product()
    }

    /// The work-items that run at once in a thread's SIMD lanes.
    pub fn lanes(&self) -> u64 {
        self.code.layout.lanes
    }

    /// The unit that starts with the same work-item as `unit` of `wider`, which is this launch in code of the same
    /// geometry and no fewer lanes. The end of the one's units gives the end of the other's.
    pub fn unit_matching(&self, wider: &Launch, unit: u64) -> u64 {
        match self.code.layout.geometry {
            Geometry::Flat { .. } => {
                unit / wider.extent[0] * self.extent[0] + unit % wider.extent[0] * (wider.lanes() / self.lanes())
            }
            _ => unit,
        }
    }

    pub fn layout(&self) -> &Layout {
        &self.code.layout
    }

    /// What each thread needs.
    pub fn scratch_bytes(&self) -> usize {
        self.frames_end as usize
    }

    /// Stops the launch, and reports `cause` unless it had stopped before.
    pub fn fail(&self, cause: impl std::fmt::Display) {
        self.status.fail(&self.code.name, cause);
    }
}
