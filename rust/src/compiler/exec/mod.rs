//! Runs compiled kernels. This is the edge at which the compiler touches device memory.
//!
//! Every descriptor that compiled code sees covers memory that is valid for the whole call: a launch's buffers by
//! the contract of [`Launch::new`], constants through the loaded code, and the rest through the thread's scratch and subtotals.

mod access;
mod atomic;
mod canaries;
mod code;
mod contest;
mod imports;
mod notices;
mod running;
mod scratch;
mod shift;
mod subtotals;
mod trial;

pub use code::Code;
pub use contest::{Contest, Entrants};
pub use scratch::{Scratch, free_spare_scratch};

use super::layout::{
    Accumulator, Descriptor, FIRST_ARGUMENT_OBJECT, Geometry, LOCAL_SLACK_BYTES, OBJECT_ALIGNMENT, Space, Storage,
    field,
};
use super::variant::{Variant, local_size};
use super::{Argument, Kernel, LaunchError, LaunchOptions, MemoryView, NdRange, Outcome, Safety};
use crate::sys::sync::Mutex;
use canaries::{CANARY_BYTES, Canaries};
use scratch::Area;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// The most that one thread may need for a group's local and private memory.
const MOST_SCRATCH_BYTES: u64 = 2 << 30;

/// A kernel's machine code with its arguments bound. Any number of threads may run its units at once.
pub struct Launch {
    code: Arc<Code>,
    range: NdRange,
    local: [usize; 3],
    /// The units along each axis.
    extent: [u64; 3],
    fields: Vec<u8>,
    /// The addresses of local and private objects are offsets into a thread's scratch.
    descriptors: Vec<Descriptor>,
    frames_start: u64,
    frame_stride: u64,
    frames_end: u64,
    /// The room around each area of scratch memory; 0 without canaries.
    gap: u64,
    canaries: Canaries,
    stop: AtomicBool,
    has_report: AtomicBool,
    outcome: Mutex<Outcome>,
    /// Present while the kernel's best code is still open.
    contest: Option<Arc<Contest>>,
    /// The same launch in other code, on no more lanes, which takes over some of the units.
    narrower: Option<Box<Launch>>,
    is_rival: bool,
}

impl Launch {
    /// Binds `arguments`, compiling first if this variant of the kernel is new.
    ///
    /// # Safety
    /// Each [`MemoryView`] must stay readable and writable until the last [`Launch::run`] returns.
    pub unsafe fn new(
        kernel: &Kernel,
        range: &NdRange,
        arguments: &[Argument],
        options: &LaunchOptions,
    ) -> Result<Launch, LaunchError> {
        assert_eq!(arguments.len(), kernel.signature().parameters.len(), "one argument for each parameter");
        let usage = kernel.usage();
        let local = local_size(usage, range);
        let fields = fields(kernel.argument_offsets(), range, local, arguments);
        let Entrants { champion, rival, contest } =
            kernel.code(Variant::new(usage, range, local, arguments, options), &fields, range.items(), options)?;
        let gap = if options.canaries || cfg!(debug_assertions) { CANARY_BYTES } else { 0 };
        let bind = |code, fields| Launch::bind(code, range, local, arguments, fields, gap);
        let Some(rival) = rival else { return Ok(Launch { contest, ..bind(champion, fields)? }) };
        let mut both = [Launch { is_rival: true, ..bind(rival, fields.clone())? }, bind(champion, fields)?];
        both.sort_by_key(Launch::lanes);
        let [narrower, wider] = both;
        Ok(Launch { contest, narrower: Some(Box::new(narrower)), ..wider })
    }

    fn bind(
        code: Arc<Code>,
        range: &NdRange,
        local: [usize; 3],
        arguments: &[Argument],
        fields: Vec<u8>,
        gap: u64,
    ) -> Result<Launch, LaunchError> {
        let (layout, geometry) = (&code.layout, code.layout.geometry);
        let extent = match geometry {
            Geometry::Flat { .. } => {
                let [x, y, z] = geometry.dimensions().map(|dimension| range.global[dimension] as u64);
                [x.div_ceil(layout.lanes), y, z]
            }
            _ => [0, 1, 2].map(|dimension| (range.global[dimension] / local[dimension]) as u64),
        };
        let [row, rows, planes] = geometry.group_extent(local).map(|size| size as u64);
        let frames = if layout.has_barriers { row.div_ceil(layout.lanes) * rows * planes } else { 1 };
        let too_much = |what: &str| LaunchError::OutOfResources(format!("{} needs too {what}", code.name));
        extent
            .iter()
            .try_fold(1u64, |units, &size| units.checked_mul(size))
            .ok_or_else(|| too_much("many work-items"))?;

        let mut launch = Launch {
            fields,
            descriptors: Vec::with_capacity(layout.objects.len()),
            code: code.clone(),
            range: *range,
            local,
            extent,
            frames_start: 0,
            frame_stride: layout.frame_bytes + gap,
            frames_end: 0,
            gap,
            canaries: Canaries::default(),
            stop: AtomicBool::new(false),
            has_report: AtomicBool::new(false),
            outcome: Mutex::default(),
            contest: None,
            narrower: None,
            is_rival: false,
        };
        launch.describe_objects(arguments);
        launch.frames_end = launch.frames_start.saturating_add(frames.saturating_mul(launch.frame_stride));
        if launch.frames_end > MOST_SCRATCH_BYTES {
            return Err(too_much("much local and private memory for one work-group"));
        }
        if gap > 0 {
            launch.place_canaries();
        }
        Ok(launch)
    }

    /// Fills the room that [`Launch::describe_objects`] has left between the areas.
    fn place_canaries(&mut self) {
        let (layout, canaries) = (&self.code.layout, &mut self.canaries);
        let objects_in =
            |space| layout.objects.iter().zip(&self.descriptors).filter(move |(object, _)| object.space == space);
        canaries.add(0..self.gap, "the scratch's start");
        let mut previous = (self.gap + layout.exchange_bytes, "the exchange area");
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

    /// A thread's scratch holds the exchange area, then the local objects, then the frames.
    fn describe_objects(&mut self, arguments: &[Argument]) {
        let code = &*self.code;
        let writable = |address, size| Descriptor { address, size, writable_size: size, is_subtotal: false };
        let constant = |address, size| Descriptor { writable_size: 0, ..writable(address, size) };
        let buffer = |view: MemoryView| match view.read_only && code.variant.safety == Safety::Strict {
            true => constant(view.address as u64, view.size as u64),
            false => writable(view.address as u64, view.size as u64),
        };
        let gap = self.gap;
        let mut used = gap + code.layout.exchange_bytes;
        let mut local = |size: u64| {
            let start = used.next_multiple_of(OBJECT_ALIGNMENT) + gap;
            used = start + size.min(MOST_SCRATCH_BYTES);
            writable(start, size)
        };
        let mut constants = code.constants.iter();

        for (index, object) in code.layout.objects.iter().enumerate() {
            self.descriptors.push(match object.storage {
                Storage::None => Descriptor::default(),
                Storage::Constant { bytes } => constant(*constants.next().expect("an address"), bytes),
                Storage::Local { bytes } => local(bytes),
                Storage::Private { bytes, .. } => writable(code.frame_offsets[index], bytes),
                Storage::Argument => match arguments[index - FIRST_ARGUMENT_OBJECT] {
                    Argument::Buffer(view) | Argument::Image(view, _) => buffer(view),
                    Argument::Local { size } => local(size as u64),
                    Argument::Sampler(_) => Descriptor::default(),
                    Argument::Value(bytes) => {
                        let start = code.argument_offsets[index - FIRST_ARGUMENT_OBJECT];
                        constant(self.fields.as_ptr() as u64 + start, bytes.len() as u64)
                    }
                },
            });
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

    fn items_per_unit(&self) -> u64 {
        match self.code.layout.geometry {
            Geometry::Flat { .. } => self.lanes(),
            _ => self.local.iter().product::<usize>() as u64,
        }
    }

    /// Those that both codes have, if there are two.
    fn accumulators(&self) -> impl Iterator<Item = &Accumulator> {
        let in_other =
            |it: &&Accumulator| self.narrower.iter().all(|other| other.code.layout.accumulators.contains(it));
        self.code.layout.accumulators.iter().filter(in_other)
    }

    /// What one thread needs, for either code.
    fn scratch_bytes(&self) -> usize {
        self.frames_end.max(self.narrower.as_ref().map_or(0, |narrower| narrower.frames_end)) as usize
    }

    /// The memory for the one thread that the launch can't do without. This may wait for other launches to free it.
    pub fn scratch(&self) -> Result<Scratch, LaunchError> {
        Scratch::required(self)
    }

    /// The memory for one more thread, if the device has plenty.
    pub fn scratch_for_helper(&self) -> Option<Scratch> {
        Scratch::optional(Area::Variables, self.scratch_bytes())
    }

    /// Runs some of `0..units()` on this thread, whatever its stack size and floating-point mode.
    pub fn run(&self, units: Range<u64>) {
        match self.scratch() {
            Ok(mut scratch) => self.run_chunks(&mut scratch, &mut std::iter::once(units)),
            Err(error) => self.report(true, || format!("{}: {error}", self.code.name)),
        }
    }

    /// The same for several ranges, the longest first, of which some may take effect only with the last.
    pub fn run_chunks(&self, scratch: &mut Scratch, chunks: &mut dyn Iterator<Item = Range<u64>>) {
        assert!(scratch.size() >= self.scratch_bytes(), "scratch memory for this launch");
        shift::work(self, scratch, chunks);
    }

    /// Makes running and later calls of [`Launch::run`] return soon, and the launch fail.
    pub fn interrupt(&self) {
        self.stop.store(true, Relaxed);
        self.narrower.iter().for_each(|narrower| narrower.interrupt());
    }

    /// Takes the outcome, once every unit has run.
    pub fn finish(&self) -> Outcome {
        let own = std::mem::take(&mut *self.outcome.lock());
        let other = self.narrower.as_ref().map(|narrower| narrower.finish()).unwrap_or_default();
        Outcome { failed: self.stop.load(Relaxed) || other.failed, report: own.report.or(other.report), ..own }
    }

    /// Keeps the first report, unless a later one is what stops the launch.
    fn report(&self, is_fatal: bool, text: impl FnOnce() -> String) {
        let stops = is_fatal && !self.stop.swap(true, Relaxed);
        if stops || !(self.has_report.load(Relaxed) || self.stop.load(Relaxed)) {
            let mut outcome = self.outcome.lock();
            if !self.has_report.swap(true, Relaxed) || stops {
                outcome.report = Some(text());
            }
        }
    }
}

fn fields(argument_offsets: &[u64], range: &NdRange, local: [usize; 3], arguments: &[Argument]) -> Vec<u8> {
    let mut fields = vec![0; argument_offsets[arguments.len()] as usize];
    let put = |fields: &mut [u8], start: u64, words: &[usize]| {
        let slots = fields[start as usize..].chunks_exact_mut(8);
        slots.zip(words).for_each(|(slot, word)| slot.copy_from_slice(&word.to_ne_bytes()));
    };
    put(&mut fields, field::OFFSET, &range.offset);
    put(&mut fields, field::GLOBAL_SIZE, &range.global);
    put(&mut fields, field::LOCAL_SIZE, &local);
    put(&mut fields, field::GROUPS, &[0, 1, 2].map(|dimension| range.global[dimension] / local[dimension]));
    put(&mut fields, field::DIMENSIONS, &[range.dimensions as usize]);
    for (argument, &start) in arguments.iter().zip(argument_offsets) {
        match *argument {
            Argument::Value(bytes) => fields[start as usize..][..bytes.len()].copy_from_slice(bytes),
            Argument::Sampler(bits) => put(&mut fields, start, &[bits as usize]),
            Argument::Image(_, it) => {
                let (order, ty) = (it.channel_order as usize, it.channel_type as usize);
                put(
                    &mut fields,
                    start,
                    &[order, ty, it.width, it.height, it.depth, it.array_size, it.row_pitch, it.slice_pitch],
                );
            }
            Argument::Buffer(_) | Argument::Local { .. } => {}
        }
    }
    fields
}
