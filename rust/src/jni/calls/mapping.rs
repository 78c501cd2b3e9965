//! Maps, and the pins that keep a mapped `ByteBuffer` safe.
//!
//! A pin holds the storage of one of the built-in driver's memory objects or SVM allocations, and not the object, whose
//! destructor callbacks therefore run on time. Java gives a pin back when its `ByteBuffer` has been collected.

use super::image::host_size;
use crate::api::{self, BackingStore};
use crate::jni::buffers::{Buffer, Extent, Pointers};
use crate::jni::driver::{Memory, Queue, ask, call};
use crate::jni::error::{Result, check, require};
use crate::jni::events::{Events, enqueue};
use crate::jni::host_size::Pitches;
use crate::jni::jvm::Frame;
use crate::jni::mapped::{self, BufferAddresses};
use crate::jni::native::{Class, ReturnValue, object};
use opencl_sys::*;
use parking_lot::Mutex;
use std::collections::BTreeMap;
use std::ffi::c_void;
use std::sync::Arc;

const MAX_BYTE_BUFFER: usize = i32::MAX as usize;

/// Each pinned storage and its number of pins, by its address.
static PINS: Mutex<BTreeMap<usize, (Arc<BackingStore>, usize)>> = Mutex::new(BTreeMap::new());

object! {
    /// Receives a map's address, length and pin, and the size of the pinned storage.
    Mapping(JLongArray): "[J"
}

pub fn methods(class: &mut Class) {
    class.add(c"mapBuffer", map_buffer);
    class.add(c"mapImage", map_image);
    class.add(c"unmap", unmap);
    class.add(c"copied", |memory: Memory, original: Buffer, extent: Extent| {
        mapped::copied(memory, original.bytes(extent, 0)? as usize)
    });
    class.add(c"newByteBuffer", |address: usize, length: usize| Ok(View { address, length }));
    class.add(c"unpin", unpin);
    class.add(c"orphanedBytes", orphaned_bytes);
}

fn map_buffer(
    mapping: Mapping,
    queue: Queue,
    buffer: Memory,
    blocking: u32,
    flags: u64,
    offset: usize,
    size: usize,
    events: Events,
) -> Result<()> {
    let (driver, raw) = (queue.driver, queue.driver.own(buffer)?);
    if size > MAX_BYTE_BUFFER {
        let inside = offset.saturating_add(size) <= ask!(driver, clGetMemObjectInfo(raw, CL_MEM_SIZE))?;
        return Err(if inside { CL_MAP_FAILURE } else { CL_INVALID_VALUE }.into());
    }
    let (storage, mut address) = (storage_of(buffer), std::ptr::null_mut());
    events.submit(queue, |count, waits, event| {
        let mut status = CL_SUCCESS;
        address = call!(
            driver,
            clEnqueueMapBuffer(queue.raw, raw, blocking, flags, offset, size, count, waits, event, &mut status)
        );
        check(status)
    })?;
    mapping.set(buffer, address, size, storage)
}

/// Either pitch may be null, as JOCL's own 3D map passes them.
fn map_image(
    mapping: Mapping,
    queue: Queue,
    image: Memory,
    blocking: u32,
    flags: u64,
    origin: Pointers,
    region: Pointers,
    row_pitch: Pointers,
    slice_pitch: Pointers,
    events: Events,
) -> Result<()> {
    let (driver, raw, origin, region) = (queue.driver, queue.driver.own(image)?, origin.triple()?, region.triple()?);
    row_pitch.reserve(1)?;
    slice_pitch.reserve(1)?;
    let row = ask!(driver, clGetImageInfo(raw, CL_IMAGE_ROW_PITCH))?;
    let mut pitches = Pitches { row, slice: ask!(driver, clGetImageInfo(raw, CL_IMAGE_SLICE_PITCH))? };
    let size = host_size(image, pitches, region)?;
    if size > MAX_BYTE_BUFFER {
        require(size <= ask!(driver, clGetMemObjectInfo(raw, CL_MEM_SIZE))?, CL_INVALID_VALUE)?;
        return Err(CL_MAP_FAILURE.into());
    }
    let (storage, mut address) = (storage_of(image), std::ptr::null_mut());
    events.submit(queue, |count, waits, event| {
        let (at, size, Pitches { row, slice }, mut status) = (origin.as_ptr(), region.as_ptr(), &mut pitches, 0);
        address = call!(
            driver,
            clEnqueueMapImage(queue.raw, raw, blocking, flags, at, size, row, slice, count, waits, event, &mut status)
        );
        check(status)
    })?;
    row_pitch.write(&[pitches.row]);
    slice_pitch.write(&[pitches.slice]);
    // A system driver may map with other pitches than the image's own.
    mapping.set(image, address, host_size(image, pitches, region)?.min(MAX_BYTE_BUFFER), storage)
}

fn unmap(queue: Queue, memory: Memory, buffer: Buffer, extent: Extent, events: Events) -> Result<()> {
    let (raw, position) = (queue.driver.own(memory)?, buffer.bytes(extent, 0)? as usize);
    let span = BufferAddresses { start: buffer.base() as usize, position, end: position + extent as u32 as usize };
    mapped::close(memory, span, |address| enqueue!(queue, events, clEnqueueUnmapMemObject(raw, address as _)))
}

/// Taken before the map, since another thread may release the object at any time.
fn storage_of(memory: Memory) -> Option<Arc<BackingStore>> {
    memory.driver.is_builtin().then(|| api::storage_of(memory.raw)).flatten()
}

impl Mapping<'_> {
    fn set(
        self,
        memory: Memory,
        address: *mut c_void,
        length: usize,
        storage: Option<Arc<BackingStore>>,
    ) -> Result<()> {
        mapped::opened(memory, address as usize, length);
        self.pin(address, length, storage)
    }

    /// `storage` is the built-in driver's, and holds the bytes.
    pub fn pin(self, address: *mut c_void, length: usize, storage: Option<Arc<BackingStore>>) -> Result<()> {
        let (pin, pinned) = storage.map_or((0, 0), |storage| {
            let (pin, size) = (Arc::as_ptr(&storage) as usize, storage.size());
            PINS.lock().entry(pin).or_insert((storage, 0)).1 += 1;
            (pin, size)
        });
        let words = [address as usize, length, pin, pinned].map(|word| word as i64);
        Ok(self.0.frame.with_env(|env| self.0.object.set_region(env, 0, &words))?)
    }
}

/// A new `ByteBuffer` over a driver's memory.
struct View {
    address: usize,
    length: usize,
}

impl ReturnValue for View {
    type Raw = jni::sys::jobject;
    const SIGNATURE: &str = "Ljava/nio/ByteBuffer;";

    fn encode(self, frame: Frame) -> Result<Self::Raw> {
        // SAFETY: a pin keeps the built-in driver's memory. A system driver's is valid for as long as OpenCL says.
        Ok(frame
            .with_env(|env| unsafe { env.new_direct_byte_buffer(self.address as *mut u8, self.length) })?
            .into_raw())
    }

    fn failure(_: cl_int) -> Self::Raw {
        std::ptr::null_mut()
    }
}

fn unpin(pin: usize) -> Result<()> {
    let mut pins = PINS.lock();
    let (_, count) = pins.get_mut(&pin).ok_or(CL_INVALID_VALUE)?;
    *count -= 1;
    let last = (*count == 0).then(|| pins.remove(&pin));
    // Freeing the storage may call into Java.
    drop(pins);
    drop(last);
    Ok(())
}

/// The size of the storage that nothing but pins holds.
fn orphaned_bytes() -> Result<usize> {
    let pins = PINS.lock();
    Ok(pins.values().filter(|(storage, _)| Arc::strong_count(storage) == 1).map(|(storage, _)| storage.size()).sum())
}
