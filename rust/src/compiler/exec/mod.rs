//! Runs compiled kernels. This is the edge at which the compiler touches device memory.
//!
//! Every descriptor that compiled code sees covers memory that is valid for the whole call: a launch's buffers by
//! the contract of [`Launch::new`], constants through the loaded code, and the rest through the thread's scratch and subtotals.

mod access;
mod atomic;
mod code;
mod contest;
mod imports;
mod notices;
mod running;
mod shift;
mod subtotals;
mod trial;

pub use code::Code;
pub use contest::{Contest, Entrants};

use super::layout::{
    Accumulator, Descriptor, FIRST_ARGUMENT_OBJECT, Geometry, LOCAL_SLACK_BYTES, OBJECT_ALIGNMENT, Space, Storage,
    field,
};
use super::variant::{Variant, local_size};
use super::{Argument, Kernel, LaunchError, LaunchOptions, MemoryView, NdRange, Outcome, Safety};
use parking_lot::Mutex;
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
    scratch_bytes: u64,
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
        let bind = |code, fields| Launch::bind(code, range, local, arguments, fields);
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
            scratch_bytes: 0,
            stop: AtomicBool::new(false),
            has_report: AtomicBool::new(false),
            outcome: Mutex::default(),
            contest: None,
            narrower: None,
            is_rival: false,
        };
        launch.describe_objects(arguments);
        launch.scratch_bytes = launch.frames_start.saturating_add(frames.saturating_mul(layout.frame_bytes));
        if launch.scratch_bytes > MOST_SCRATCH_BYTES {
            return Err(too_much("much local and private memory for one work-group"));
        }
        Ok(launch)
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
        let mut used = code.layout.exchange_bytes;
        let mut local = |size: u64| {
            let start = used.next_multiple_of(OBJECT_ALIGNMENT);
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
        self.frames_start = (used + LOCAL_SLACK_BYTES).next_multiple_of(OBJECT_ALIGNMENT);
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

    /// Runs some of `0..units()` on this thread, whatever its stack size and floating-point mode.
    pub fn run(&self, units: Range<u64>) {
        self.run_chunks(&mut std::iter::once(units));
    }

    /// The same for several ranges, the longest first, of which some may take effect only with the last.
    pub fn run_chunks(&self, chunks: &mut dyn Iterator<Item = Range<u64>>) {
        shift::work(self, chunks);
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
