//! Command queues, markers and barriers.

use super::device_info::QUEUE_PROPERTIES;
use super::error::{Result, ensure, error};
use super::event;
use super::handle::Handle;
use super::info::{Info, UNKNOWN_QUERY};
use super::pointer::{In, List, Out};
use super::properties::{self, Properties};
use super::submission::Submission;
use crate::runtime::{Context, Device, Queue, Work};
use opencl_sys::*;
use std::sync::Arc;

pub fn create(
    context: Arc<Context>,
    device: Arc<Device>,
    properties: cl_command_queue_properties,
) -> Result<Arc<Queue>> {
    ensure(device.position_in(&context.devices).is_some(), CL_INVALID_DEVICE, "the device is not in the context")?;
    ensure_known(properties)?;
    Ok(Queue::new(context, device, properties))
}

pub fn create_with_properties(context: Arc<Context>, device: Arc<Device>, list: In<u64>) -> Result<Arc<Queue>> {
    let list = Properties::read(list, &[CL_QUEUE_PROPERTIES, CL_QUEUE_SIZE], CL_INVALID_VALUE)?;
    let bits = list.get(CL_QUEUE_PROPERTIES).unwrap_or(0);
    ensure(bits & CL_QUEUE_ON_DEVICE == 0, CL_INVALID_QUEUE_PROPERTIES, "enqueueing from a kernel is not supported")?;
    ensure(list.get(CL_QUEUE_SIZE).is_none(), CL_INVALID_VALUE, "only a queue on the device has a size")?;
    create(context, device, bits).inspect(|queue| _ = queue.property_list.set(list.0))
}

pub fn set_property(
    queue: Arc<Queue>,
    properties: cl_command_queue_properties,
    on: bool,
    previous: Out<u64>,
) -> Result {
    ensure_known(properties)?;
    previous.set(queue.switch_properties(properties, on));
    Ok(())
}

fn ensure_known(properties: cl_command_queue_properties) -> Result {
    ensure(properties & !QUEUE_PROPERTIES == 0, CL_INVALID_VALUE, "unknown queue property")
}

pub fn info(queue: Handle<Queue>, name: cl_command_queue_info) -> Result<Info> {
    queue.inspect(|queue, references| match name {
        CL_QUEUE_CONTEXT => Info::handle(&queue.context),
        CL_QUEUE_DEVICE => Info::handle(&queue.device),
        CL_QUEUE_REFERENCE_COUNT => Ok(references.into()),
        CL_QUEUE_PROPERTIES => Ok(queue.properties().into()),
        CL_QUEUE_PROPERTIES_ARRAY => Ok(properties::info(queue.property_list.get())),
        CL_QUEUE_DEVICE_DEFAULT => Ok(0usize.into()),
        CL_QUEUE_SIZE => Err(error(CL_INVALID_COMMAND_QUEUE, "only a queue on the device has a size")),
        _ => Err(UNKNOWN_QUERY),
    })
}

pub fn flush(queue: Arc<Queue>) -> Result {
    queue.flush();
    Ok(())
}

pub fn finish(queue: Arc<Queue>) -> Result {
    Ok(queue.finish()?)
}

/// Starts the queue's commands, and counts those that are not finished. `None` for a bad handle.
pub fn unfinished_commands(queue: cl_command_queue) -> Option<usize> {
    let queue = Handle::<Queue>::new(queue).get().ok()?;
    queue.flush();
    Some(queue.unfinished())
}

/// Fails the kernels that were enqueued so far and are not finished. `None` for a bad handle.
pub fn cancel_kernels(queue: cl_command_queue) -> Option<()> {
    Handle::<Queue>::new(queue).get().ok().map(|queue| queue.cancel_kernels())
}

pub fn marker(queue: Arc<Queue>, submission: Submission) -> Result {
    submission.synchronizing(false).submit(&queue, CL_COMMAND_MARKER, Work::Hold(Vec::new()))
}

pub fn barrier(queue: Arc<Queue>, submission: Submission) -> Result {
    submission.synchronizing(true).submit(&queue, CL_COMMAND_BARRIER, Work::Hold(Vec::new()))
}

pub fn marker_1_1(queue: Arc<Queue>, event: Out<cl_event>) -> Result {
    ensure(!event.is_null(), CL_INVALID_VALUE, "a marker needs an event")?;
    marker(queue, Submission::new(List::EMPTY, event))
}

pub fn barrier_1_1(queue: Arc<Queue>) -> Result {
    barrier(queue, Submission::new(List::EMPTY, Out::NULL))
}

pub fn wait_for_events_1_1(queue: Arc<Queue>, count: cl_uint, events: In<cl_event>) -> Result {
    // SAFETY: `count` is the list's length.
    let events = unsafe { events.list(count) };
    event::read_list(events)?;
    barrier(queue, Submission::new(events, Out::NULL))
}
