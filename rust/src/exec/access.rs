//! The slow path of every memory access, and the definition of one that is out of bounds.
//!
//! Each component of each active lane is checked by itself. One that is not wholly inside its object reads as 0 and
//! is not written. For a pointer into shared virtual memory, the object is its whole allocation.

use super::atomic;
use super::lane_mask::each_lane;
use super::running::Running;
use crate::abi::*;

/// See [`symbol::ACCESS`].
///
/// # Safety
/// As for [`Running::serve`].
pub unsafe extern "C" fn access(
    worker: *mut Worker,
    site: u32,
    lanes: u64,
    object: u32,
    common: i64,
    first_index: i64,
) {
    let body = |running: &mut Running| {
        let site = &running.launch.code.layout.sites[site as usize];
        let place_of = |lane| running.object_and_offset(site, lane, object, common, first_index);
        if running.copy_contiguous(site, lanes, place_of) {
            return;
        }
        match site.component_bytes {
            1 => running.access_lanes::<1>(site, lanes, place_of),
            2 => running.access_lanes::<2>(site, lanes, place_of),
            4 => running.access_lanes::<4>(site, lanes, place_of),
            _ => running.access_lanes::<8>(site, lanes, place_of),
        }
    };
    // SAFETY: the contract is the same.
    unsafe { Running::serve(worker, body) }
}

impl Running<'_> {
    fn object_and_offset(&self, site: &Site, lane: u64, object: u32, common: i64, first_index: i64) -> (usize, u64) {
        let counted = site.step.map(|step| first_index.wrapping_add(step.wrapping_mul(lane as i64)));
        let narrow = || counted.map_or_else(|| self.read(spill::INDICES, lane), |index| index as u32);
        let index = match site.index {
            None => 0,
            Some(IndexType::Signed32) => (narrow() as i32).into(),
            Some(IndexType::Unsigned32) => narrow().into(),
            Some(IndexType::Wide) => counted.unwrap_or_else(|| self.read(spill::INDICES, lane)),
        };
        let object = if site.object_varies { self.read(spill::OBJECTS, lane) } else { object };
        (object as usize, common.wrapping_add(index.wrapping_mul(site.scale)) as u64)
    }

    /// Serves the commonest case in one copy: a contiguous load of which only inactive lanes are out of bounds.
    /// Returns whether this is that case.
    fn copy_contiguous(&self, site: &Site, lanes: u64, place_of: impl Fn(u64) -> (usize, u64)) -> bool {
        if (site.kind, site.pattern, site.components) != (AccessKind::Load, Pattern::Contiguous, 1)
            || site.step.is_none()
            || lanes == 0
        {
            return false;
        }
        let (first, last) = (u64::from(lanes.trailing_zeros()), u64::from(lanes.ilog2()));
        let ((object, start), (_, last_start)) = (place_of(first), place_of(last));
        let (descriptor, bytes) = (&self.descriptors[object], (last - first + 1) * site.component_bytes);
        let is_one_piece = last_start.wrapping_sub(start) == bytes - site.component_bytes
            && start < descriptor.size
            && bytes <= descriptor.size - start;
        if is_one_piece {
            let target = self.spilled(spill::VALUES + first * site.component_bytes, bytes);
            // SAFETY: the bytes are inside the object, as just checked, and no object lies in the spill area.
            unsafe { target.copy_from_nonoverlapping((descriptor.address + start) as *const u8, bytes as usize) };
        }
        is_one_piece
    }

    fn access_lanes<const BYTES: usize>(&self, site: &Site, lanes: u64, place_of: impl Fn(u64) -> (usize, u64)) {
        let width = self.launch.code.layout.lanes;
        let slot = |row: u64, lane: u64| {
            let place = if site.is_packed { lane * site.components + row } else { row * width + lane };
            self.spilled(spill::VALUES + place * BYTES as u64, BYTES as u64).cast::<[u8; BYTES]>()
        };
        for lane in each_lane(lanes) {
            let (object, first) = place_of(lane);
            for row in 0..site.components {
                let (value, offset) = (slot(row, lane), first.wrapping_add(row * BYTES as u64));
                // SAFETY: slots lie in the spill area, and `locate` gives only places inside their objects.
                unsafe {
                    match (self.locate(site, lane, object, offset), site.kind) {
                        (None, _) => *value = [0; BYTES],
                        (Some(place), AccessKind::Atomic(kind)) => {
                            *value = place.update(kind, [*value, *slot(1, lane)])
                        }
                        (Some(place), AccessKind::Store) => place.write(*value),
                        (Some(place), _) => *value = place.read(),
                    }
                }
            }
        }
        // Code that reads one value for all lanes takes it from the first slot, whichever lanes are active.
        if let Some(first @ 1..) = each_lane(lanes).next() {
            // SAFETY: slots lie in the spill area.
            (0..site.components).for_each(|row| unsafe { *slot(row, 0) = *slot(row, first) });
        }
    }

    /// `None` for an access that is out of bounds, which it reports.
    #[inline]
    fn locate(&self, site: &Site, lane: u64, mut object: usize, mut offset: u64) -> Option<LaneAddress> {
        if object == UNTRACED_OBJECT
            && let Some(holder) = self.object_at(offset)
        {
            (object, offset) = (holder, offset - self.descriptors[holder].address);
        }
        let (descriptor, layout) = (&self.descriptors[object], &self.launch.code.layout);
        let size = if site.kind.writes() { descriptor.writable_size } else { descriptor.size };
        let place = match layout.objects[object].storage {
            Storage::Private { granule, .. } => {
                let start =
                    descriptor.address + (self.worker.frame as u64 - self.worker.frames as u64) + lane * granule;
                LaneAddress { start, offset, interleaving: (granule != ONE_COPY).then_some((granule, layout.lanes)) }
            }
            _ => LaneAddress { start: descriptor.address, offset, interleaving: None },
        };
        let is_inside = offset < size && site.component_bytes <= size - offset;
        let is_inside = is_inside || self.is_in_shared_memory(site, object, offset);
        if is_inside && (!matches!(site.kind, AccessKind::Atomic(_)) || place.suits_atomic(site.component_bytes)) {
            return Some(place);
        }
        self.fault(site.line, lane, false, || self.describe_fault(site, object, offset as i64));
        None
    }

    #[cold]
    fn is_in_shared_memory(&self, site: &Site, object: usize, offset: u64) -> bool {
        let (Some(allocations), code) = (&self.launch.shared_memory, &self.launch.code) else { return false };
        let start = self.descriptors[object].address as usize;
        let address = start.wrapping_add(offset as usize);
        let anchor = match &code.layout.objects[object] {
            _ if object == UNTRACED_OBJECT => address,
            Object { space: Space::Global, storage: Storage::Argument, .. } => start,
            _ => return false,
        };
        let below = &allocations[..allocations.partition_point(|it| it.address <= anchor)];
        below.last().is_some_and(|it| {
            let room = it.size.checked_sub(address.wrapping_sub(it.address));
            anchor - it.address <= it.size
                && room.is_some_and(|room| site.component_bytes <= room as u64)
                && !(site.kind.writes() && it.read_only && code.safety.is_strict())
        })
    }

    #[cold]
    fn describe_fault(&self, site: &Site, index: usize, offset: i64) -> String {
        let (object, descriptor) = (&self.launch.code.layout.objects[index], &self.descriptors[index]);
        let action = match site.kind {
            AccessKind::Load | AccessKind::VolatileLoad => "read of",
            AccessKind::Store => "write to",
            AccessKind::Atomic(_) => "atomic operation on",
        };
        let element_bytes = object.element_bytes.unwrap_or(site.component_bytes);
        let element = format!("{}[{}]", object.name, offset.div_euclid(element_bytes as i64));
        let is_inside = offset >= 0 && offset as u64 + site.component_bytes <= descriptor.size;
        match (index, descriptor.size / element_bytes) {
            (NULL_OBJECT, _) => format!("{action} a null pointer"),
            (UNTRACED_OBJECT, _) => format!("{action} address {offset:#x}, which lies in none of the kernel's objects"),
            _ if is_inside && descriptor.writable_size == 0 => format!("{action} {element}, which is read-only"),
            _ if is_inside => format!("{action} {element}, which is not aligned to {} bytes", site.component_bytes),
            (_, 1) => format!("{action} {element}, which has 1 element"),
            (_, count) => format!("{action} {element}, which has {count} elements"),
        }
    }
}

/// An offset in one lane's copy of an object.
struct LaneAddress {
    start: u64,
    offset: u64,
    /// The granule and the number of lanes, for a private object.
    interleaving: Option<(u64, u64)>,
}

impl LaneAddress {
    fn byte(&self, index: usize) -> *mut u8 {
        let offset = self.offset.wrapping_add(index as u64);
        let spread = |(granule, lanes): (u64, u64)| offset / granule * granule * lanes + offset % granule;
        self.start.wrapping_add(self.interleaving.map_or(offset, spread)) as *mut u8
    }

    fn suits_atomic(&self, bytes: u64) -> bool {
        (if self.interleaving.is_some() { self.offset } else { self.byte(0) as u64 }).is_multiple_of(bytes)
    }

    /// Returns the old value.
    ///
    /// # Safety
    /// The bytes must be inside the object, and [suit an atomic](LaneAddress::suits_atomic).
    unsafe fn update<const BYTES: usize>(&self, kind: AtomicKind, operands: [[u8; BYTES]; 2]) -> [u8; BYTES] {
        let narrow = |value: u64| std::array::from_fn(|index| value.to_le_bytes()[index]);
        // SAFETY: by the contract. No other work-item reaches a private object.
        unsafe {
            if self.interleaving.is_none() {
                return narrow(atomic::apply::<BYTES>(kind, self.byte(0), operands.map(widen)));
            }
            let old = self.read();
            self.write::<BYTES>(narrow(atomic::updated::<BYTES>(kind, widen(old), operands.map(widen))));
            old
        }
    }

    /// # Safety
    /// The bytes must be inside the object.
    unsafe fn read<const BYTES: usize>(&self) -> [u8; BYTES] {
        // SAFETY: by the contract. A race with another work-item can only change the value read.
        unsafe {
            match self.interleaving {
                None => self.byte(0).cast::<[u8; BYTES]>().read(),
                Some(_) => std::array::from_fn(|index| *self.byte(index)),
            }
        }
    }

    /// # Safety
    /// The bytes must be inside the object.
    unsafe fn write<const BYTES: usize>(&self, value: [u8; BYTES]) {
        // SAFETY: by the contract.
        unsafe {
            match self.interleaving {
                None => self.byte(0).cast::<[u8; BYTES]>().write(value),
                Some(_) => (0..BYTES).for_each(|index| *self.byte(index) = value[index]),
            }
        }
    }
}

fn widen<const BYTES: usize>(bytes: [u8; BYTES]) -> u64 {
    u64::from_le_bytes(std::array::from_fn(|index| bytes.get(index).copied().unwrap_or(0)))
}
