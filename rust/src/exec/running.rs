//! A launch on one thread: its view of memory, its stack, and the call itself.

use super::launch::Launch;
use super::privatized::PrivatizedCopies;
use super::sanitizer::Checker;
use super::scratch::Scratch;
use crate::abi::{Descriptor, Geometry, Safety, Space, Worker};
use crate::sys::float_mode;
use smallvec::SmallVec;
use std::ops::Range;

/// The stack that runtime calls, and their loggers, may need beyond the kernel's own.
const RUNTIME_STACK_BYTES: usize = 64 << 10;

/// What a runtime call sees of the kernel that calls them.
#[repr(C)]
pub struct Running<'a> {
    /// First, since compiled code passes its address for the whole.
    pub worker: Worker,
    pub launch: &'a Launch,
    pub descriptors: &'a [Descriptor],
    /// The barrier, and its line, at which the group's first vector ended this pass.
    pub first_arrival: (u32, u32),
    /// For sanitized code.
    pub checker: Option<Box<Checker<'a>>>,
}

pub fn run(launch: &Launch, units: Range<u64>, scratch: &mut Scratch, copies: &mut PrivatizedCopies) {
    assert!(units.end <= launch.units(), "units of this launch");
    assert!(scratch.size() >= launch.scratch_bytes(), "scratch memory for this launch");
    launch.canaries.paint(scratch);
    let start = scratch.start();
    let mut descriptors = SmallVec::<[Descriptor; 32]>::from_slice(&launch.descriptors);
    for (descriptor, object) in descriptors.iter_mut().zip(&launch.code.layout.objects) {
        if object.space != Space::Global {
            descriptor.address += start as u64;
        }
    }
    copies.redirect(&launch.code.layout, &mut descriptors);

    let frames = start.wrapping_add(launch.frames_start as usize);
    let worker = Worker {
        arguments: launch.argument_block.as_ptr(),
        descriptors: descriptors.as_ptr(),
        frames,
        frame_bytes: launch.frame_stride,
        spill: start.wrapping_add(launch.gap as usize),
        stop: &launch.status.stop,
        from: [0; 3],
        to: [0; 3],
        frame: frames,
        position: [0; 3],
        group: [0; 3],
    };
    let (layout, stop) = (launch.layout(), &launch.status.stop);
    // SAFETY: these are the worker's descriptors.
    let checker = launch.shadow.as_ref().map(|shadow| unsafe { Checker::new(shadow, layout, &descriptors, stop) });
    let checker = match checker.transpose() {
        Ok(checker) => checker.map(Box::new),
        Err(error) => return launch.fail(error),
    };
    // The sanitizer has work to do between two groups.
    let is_group_by_group = checker.is_some() && !matches!(layout.geometry, Geometry::Flat { .. });
    let step = if is_group_by_group { 1 } else { units.end - units.start };
    let mut running = Running { worker, launch, descriptors: &descriptors, first_arrival: (0, 0), checker };
    let run_boxes = || {
        let all = units.step_by(step.max(1) as usize).flat_map(|first| boxes(first..first + step, launch.extent));
        for (from, to) in all.take_while(|_| !launch.status.is_stopped()) {
            let corners = [from, to].map(|unit| launch.shape.corner(launch.subrange, unit));
            [running.worker.from, running.worker.to] = corners;
            running.checker.iter_mut().filter(|_| is_group_by_group).for_each(|it| it.begin_group(corners[0]));
            // SAFETY: the worker describes valid memory (see the header of `exec`), laid out as this code expects,
            // and the box is not empty.
            unsafe { (launch.code.entry)((&raw mut running).cast()) };
            running.checker.iter_mut().filter(|_| !launch.status.is_stopped()).for_each(|it| it.end_group());
        }
    };
    let stack = launch.code.stack_bytes as usize + RUNTIME_STACK_BYTES;
    float_mode::with_default(|| stacker::maybe_grow(stack, stack, run_boxes));
    if let Some(checker) = running.checker {
        checker.hand_over(&launch.code.name, &mut launch.status.findings.lock());
    }
    launch.canaries.check(scratch).unwrap_or_else(|overwritten| launch.fail(overwritten));
}

/// Covers a range of units, counted with axis 0 fastest, by at most five boxes.
fn boxes(mut units: Range<u64>, [width, height, _]: [u64; 3]) -> impl Iterator<Item = ([u64; 3], [u64; 3])> {
    std::iter::from_fn(move || {
        let (left, plane) = (units.end.checked_sub(units.start).filter(|&left| left > 0)?, width * height);
        let from @ [x, y, z] = [units.start % width, units.start / width % height, units.start / plane];
        let size = if x > 0 || left < width {
            [left.min(width - x), 1, 1]
        } else if y > 0 || left < plane {
            [width, (left / width).min(height - y), 1]
        } else {
            [width, height, left / plane]
        };
        units.start += size.iter().product::<u64>();
        Some((from, [x + size[0], y + size[1], z + size[2]]))
    })
}

impl Running<'_> {
    /// Runs a runtime call's body. A panic must not unwind into compiled code, and fails the launch.
    ///
    /// # Safety
    /// `worker` must be the pointer that [`run`] gave the calling code.
    pub unsafe fn serve(worker: *mut Worker, body: impl FnOnce(&mut Running)) {
        // SAFETY: by the contract it points to a `Running`, which nothing else uses until the call returns.
        let running = unsafe { &mut *worker.cast::<Running>() };
        let launch = running.launch;
        if std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| body(running))).is_err() {
            launch.fail("internal error in the runtime");
        }
    }

    /// The place of `bytes` in the spill area.
    pub fn spilled(&self, offset: u64, bytes: u64) -> *mut u8 {
        assert!(offset + bytes <= self.launch.code.layout.spill_bytes);
        self.worker.spill.wrapping_add(offset as usize)
    }

    /// Element `index` of an array of integers that starts at `offset` in the spill area.
    pub fn read<T: Copy + Into<i128>>(&self, offset: u64, index: u64) -> T {
        let size = size_of::<T>() as u64;
        // SAFETY: the place is in the scratch, which is initialised, and any bits are an integer.
        unsafe { self.spilled(offset + index * size, size).cast::<T>().read_unaligned() }
    }

    pub fn write<T: Copy + Into<i128>>(&self, offset: u64, index: u64, value: T) {
        let size = size_of::<T>() as u64;
        // SAFETY: the place is in the scratch, to which no reference exists during a call.
        unsafe { self.spilled(offset + index * size, size).cast::<T>().write_unaligned(value) }
    }

    /// The object that holds an address.
    pub fn object_at(&self, address: u64) -> Option<usize> {
        self.descriptors.iter().position(|it| address.wrapping_sub(it.address) < it.size)
    }

    /// Reports what a lane did. In strict mode, or if `always_fatal`, that ends the launch.
    pub fn fault(&self, line: u32, lane: u64, always_fatal: bool, what: impl FnOnce() -> String) {
        let code = &self.launch.code;
        if code.safety == Safety::Off && !always_fatal {
            return;
        }
        self.launch.status.report(always_fatal || code.safety.is_strict(), || {
            let [x, y, z] = self.global_id(lane);
            let place = if line == 0 { String::new() } else { format!(", line {line}") };
            format!("{}{place}: {}, by work-item ({x}, {y}, {z})", code.name, what())
        });
    }

    fn global_id(&self, lane: u64) -> [u64; 3] {
        let (geometry, local) = (self.launch.code.layout.geometry, self.launch.local.map(|size| size as u64));
        let [first, y, z] = self.worker.position;
        let x = first + lane;
        let position = if geometry == Geometry::PackedGroups {
            [x % local[0], x / local[0] % local[1], x / (local[0] * local[1])]
        } else {
            [x, y, z]
        };
        let mut id = self.launch.range.offset.map(|offset| offset as u64);
        for (axis, dimension) in geometry.dimensions().into_iter().enumerate() {
            id[dimension] += self.worker.group[dimension] * local[dimension] + position[axis];
        }
        id
    }
}

#[cfg(test)]
mod tests {
    use super::boxes;

    #[test]
    fn boxes_cover_each_range_of_units_once_and_in_order() {
        for end in 0..=3 * 4 * 5 {
            for start in 0..=end {
                let mut covered = Vec::new();
                for (from, to) in boxes(start..end, [3, 4, 5]) {
                    for z in from[2]..to[2] {
                        for y in from[1]..to[1] {
                            covered.extend((from[0]..to[0]).map(|x| x + 3 * (y + 4 * z)));
                        }
                    }
                }
                assert_eq!(covered, (start..end).collect::<Vec<_>>());
                assert!(boxes(start..end, [3, 4, 5]).count() <= 5);
            }
        }
    }
}
