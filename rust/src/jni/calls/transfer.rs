//! Reads, writes, copies and fills.

use super::image::host_size;
use crate::jni::buffers::{Buffer, Extent, Pointers};
use crate::jni::driver::{Memory, Queue};
use crate::jni::error::Result;
use crate::jni::events::{Events, enqueue};
use crate::jni::host_size::Pitches;
use crate::jni::native::Class;

const FILL_COLOR_SIZE: usize = 16;

pub fn methods(class: &mut Class) {
    class.add(c"readBuffer", transfer_buffer::<true>);
    class.add(c"writeBuffer", transfer_buffer::<false>);
    class.add(c"readRect", transfer_rect::<true>);
    class.add(c"writeRect", transfer_rect::<false>);
    class.add(c"readImage", transfer_image::<true>);
    class.add(c"writeImage", transfer_image::<false>);
    class.add(c"clEnqueueCopyBuffer", copy_buffer);
    class.add(c"clEnqueueCopyBufferRect", copy_rect);
    class.add(c"clEnqueueCopyImage", copy_image);
    class.add(c"clEnqueueCopyImageToBuffer", copy_image_to_buffer);
    class.add(c"clEnqueueCopyBufferToImage", copy_buffer_to_image);
    class.add(c"fillBuffer", fill_buffer);
    class.add(c"fillImage", fill_image);
}

/// Enqueues the first function for a read, or the second for a write.
macro_rules! transfer {
    ($read:ident, $queue:ident, $events:ident, $reader:ident | $writer:ident $arguments:tt) => {
        if $read {
            enqueue!($queue, $events, $reader $arguments)
        } else {
            enqueue!($queue, $events, $writer $arguments)
        }
    };
}

fn transfer_buffer<const READ: bool>(
    queue: Queue,
    buffer: Memory,
    blocking: u32,
    offset: usize,
    size: usize,
    host: Buffer,
    extent: Extent,
    events: Events,
) -> Result<()> {
    let (buffer, address) = (queue.driver.own(buffer)?, host.bytes(extent, size)?);
    let events = events.borrowing(host, blocking)?;
    transfer!(READ, queue, events, clEnqueueReadBuffer | clEnqueueWriteBuffer(buffer, blocking, offset, size, address))
}

fn transfer_rect<const READ: bool>(
    queue: Queue,
    buffer: Memory,
    blocking: u32,
    origin: Pointers,
    host_origin: Pointers,
    region: Pointers,
    row: usize,
    slice: usize,
    host_row: usize,
    host_slice: usize,
    host: Buffer,
    extent: Extent,
    events: Events,
) -> Result<()> {
    let buffer = queue.driver.own(buffer)?;
    let (origin, host_origin, region) = (origin.triple()?, host_origin.triple()?, region.triple()?);
    let address = host.bytes(extent, Pitches { row: host_row, slice: host_slice }.end_of(host_origin, region))?;
    let [at, host_at, size] = [origin.as_ptr(), host_origin.as_ptr(), region.as_ptr()];
    let events = events.borrowing(host, blocking)?;
    transfer!(
        READ,
        queue,
        events,
        clEnqueueReadBufferRect
            | clEnqueueWriteBufferRect(buffer, blocking, at, host_at, size, row, slice, host_row, host_slice, address)
    )
}

fn transfer_image<const READ: bool>(
    queue: Queue,
    image: Memory,
    blocking: u32,
    origin: Pointers,
    region: Pointers,
    row: usize,
    slice: usize,
    host: Buffer,
    extent: Extent,
    events: Events,
) -> Result<()> {
    let (raw, origin, region) = (queue.driver.own(image)?, origin.triple()?, region.triple()?);
    let address = host.bytes(extent, host_size(image, Pitches { row, slice }, region)?)?;
    let events = events.borrowing(host, blocking)?;
    transfer!(
        READ,
        queue,
        events,
        clEnqueueReadImage | clEnqueueWriteImage(raw, blocking, origin.as_ptr(), region.as_ptr(), row, slice, address)
    )
}

fn copy_buffer(
    queue: Queue,
    source: Memory,
    target: Memory,
    from: usize,
    to: usize,
    size: usize,
    events: Events,
) -> Result<()> {
    let (source, target) = (queue.driver.own(source)?, queue.driver.own(target)?);
    enqueue!(queue, events, clEnqueueCopyBuffer(source, target, from, to, size))
}

fn copy_rect(
    queue: Queue,
    source: Memory,
    target: Memory,
    from: Pointers,
    to: Pointers,
    region: Pointers,
    from_row: usize,
    from_slice: usize,
    to_row: usize,
    to_slice: usize,
    events: Events,
) -> Result<()> {
    let (source, target) = (queue.driver.own(source)?, queue.driver.own(target)?);
    let triples = [from.triple()?, to.triple()?, region.triple()?];
    let [from, to, size] = triples.each_ref().map(|triple| triple.as_ptr());
    enqueue!(
        queue,
        events,
        clEnqueueCopyBufferRect(source, target, from, to, size, from_row, from_slice, to_row, to_slice)
    )
}

fn copy_image(
    queue: Queue,
    source: Memory,
    target: Memory,
    from: Pointers,
    to: Pointers,
    region: Pointers,
    events: Events,
) -> Result<()> {
    let (source, target) = (queue.driver.own(source)?, queue.driver.own(target)?);
    let (from, to, region) = (from.triple()?, to.triple()?, region.triple()?);
    enqueue!(queue, events, clEnqueueCopyImage(source, target, from.as_ptr(), to.as_ptr(), region.as_ptr()))
}

fn copy_image_to_buffer(
    queue: Queue,
    image: Memory,
    buffer: Memory,
    from: Pointers,
    region: Pointers,
    to: usize,
    events: Events,
) -> Result<()> {
    let (image, buffer) = (queue.driver.own(image)?, queue.driver.own(buffer)?);
    let (from, region) = (from.triple()?, region.triple()?);
    enqueue!(queue, events, clEnqueueCopyImageToBuffer(image, buffer, from.as_ptr(), region.as_ptr(), to))
}

fn copy_buffer_to_image(
    queue: Queue,
    buffer: Memory,
    image: Memory,
    from: usize,
    to: Pointers,
    region: Pointers,
    events: Events,
) -> Result<()> {
    let (buffer, image) = (queue.driver.own(buffer)?, queue.driver.own(image)?);
    let (to, region) = (to.triple()?, region.triple()?);
    enqueue!(queue, events, clEnqueueCopyBufferToImage(buffer, image, from, to.as_ptr(), region.as_ptr()))
}

/// The driver copies the pattern before it returns.
fn fill_buffer(
    queue: Queue,
    buffer: Memory,
    pattern: Buffer,
    extent: Extent,
    pattern_size: usize,
    offset: usize,
    size: usize,
    events: Events,
) -> Result<()> {
    let (buffer, pattern) = (queue.driver.own(buffer)?, pattern.bytes(extent, pattern_size)?);
    enqueue!(queue, events, clEnqueueFillBuffer(buffer, pattern, pattern_size, offset, size))
}

fn fill_image(
    queue: Queue,
    image: Memory,
    color: Buffer,
    extent: Extent,
    origin: Pointers,
    region: Pointers,
    events: Events,
) -> Result<()> {
    let (image, color) = (queue.driver.own(image)?, color.bytes(extent, FILL_COLOR_SIZE)?);
    let (origin, region) = (origin.triple()?, region.triple()?);
    enqueue!(queue, events, clEnqueueFillImage(image, color, origin.as_ptr(), region.as_ptr()))
}
