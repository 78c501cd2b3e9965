//! Command queues.
//!
//! Order is kept by dependencies alone. Each command waits for the queue's fence, which is its latest barrier, and
//! on an in-order queue every command is a barrier. A command with nothing left to wait for goes to the ready
//! list, from which a blocking caller or a worker takes it, whichever comes first.

use super::cancellation::Cancellation;
use super::{Context, Device, Dispatch, Event, Failure, Identity, Memory, Transfer, callbacks, pool};
use crate::sys::sync::{Mutex, MutexGuard};
use opencl_sys::*;
use smallvec::SmallVec;
use std::collections::VecDeque;
use std::mem;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU64};

pub enum Work {
    /// Markers, maps and migrations do nothing but keep their memory objects alive.
    Hold(#[expect(dead_code)] Vec<Arc<Memory>>),
    Transfer(Transfer),
    Kernel(Dispatch),
}

impl Work {
    /// The error is a report for the application.
    pub(super) fn run(&self, queue: &Queue, command: &Arc<Event>) -> Result<(), String> {
        match self {
            Work::Kernel(dispatch) => dispatch.run(queue, command)?,
            _ => command.timing(|| self.transfer(queue)),
        }
        Ok(())
    }

    fn transfer(&self, queue: &Queue) {
        if let Work::Transfer(transfer) = self {
            transfer.run(queue.device.compute_units);
        }
    }
}

/// How a command is ordered on an out-of-order queue, beyond its wait list.
#[derive(Clone, Copy, Default)]
pub struct Ordering {
    pub after_earlier: bool,
    pub before_later: bool,
}

pub struct Queue {
    pub identity: Identity,
    pub context: Arc<Context>,
    pub device: Arc<Device>,
    properties: AtomicU64,
    /// A kernel has made a report that no blocking call has waited for yet.
    has_reported: AtomicBool,
    pub(super) cancellation: Cancellation,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    enqueued: u64,
    unfinished: usize,
    fence: Option<Arc<Event>>,
    /// The commands that the fence doesn't wait for. Finished ones are dropped in batches.
    loose: Vec<Arc<Event>>,
    ready: VecDeque<Arc<Event>>,
    /// The pool will look at `ready`.
    listed: bool,
    /// A caller is in [`Queue::run_if_idle`], and nothing else may start.
    reserved: bool,
    /// The first failure that no blocking call has returned yet.
    failure: Option<Failure>,
}

impl Queue {
    pub fn new(context: Arc<Context>, device: Arc<Device>, properties: cl_command_queue_properties) -> Arc<Queue> {
        let (identity, has_reported, cancellation, state) = Default::default();
        Arc::new(Queue { identity, context, device, properties: properties.into(), has_reported, cancellation, state })
    }

    pub fn properties(&self) -> cl_command_queue_properties {
        self.properties.load(Relaxed)
    }

    /// Applies to commands enqueued from now on. Returns the previous properties.
    pub fn switch_properties(&self, properties: cl_command_queue_properties, on: bool) -> cl_command_queue_properties {
        if on { self.properties.fetch_or(properties, Relaxed) } else { self.properties.fetch_and(!properties, Relaxed) }
    }

    /// Never blocks, and never runs the command.
    pub fn enqueue(self: &Arc<Self>, command: &Arc<Event>, wait_list: &[Arc<Event>], ordering: Ordering) {
        wait_list.iter().for_each(|earlier| command.wait_for(earlier, true));
        let in_order = self.properties() & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE == 0;
        let mut state = self.state.lock();
        state.enqueued += 1;
        state.unfinished += 1;
        command.set_sequence(state.enqueued);
        state.fence.iter().for_each(|fence| command.wait_for(fence, false));
        if in_order || ordering.after_earlier {
            state.loose.iter().for_each(|earlier| command.wait_for(earlier, false));
            state.loose.clear();
        }
        if in_order || ordering.before_later {
            state.fence = Some(command.clone());
        } else {
            if state.loose.len() > 2 * state.unfinished {
                state.loose.retain(|earlier| !earlier.is_finished());
            }
            state.loose.push(command.clone());
        }
        // Nobody knows the command yet, so this runs no callback.
        if command.unblock() {
            state.ready.push_back(command.clone());
            self.offer(state);
        }
    }

    /// Does a blocking command's work without an event, if no other is unfinished. Says whether it did.
    pub fn run_if_idle(self: &Arc<Self>, work: &Work) -> bool {
        let mut state = self.state.lock();
        if state.unfinished > 0 || state.reserved || matches!(work, Work::Kernel(_)) {
            return false;
        }
        state.reserved = true;
        MutexGuard::unlocked(&mut state, || work.transfer(self));
        state.reserved = false;
        self.offer(state);
        true
    }

    /// Starts ready commands without the short delay that leaves them to a blocking call.
    pub fn flush(&self) {
        if !self.state.lock().ready.is_empty() {
            pool::hurry();
        }
    }

    /// Blocks until the commands enqueued so far are finished.
    pub fn finish(&self) -> Result<(), Failure> {
        let last: SmallVec<[Arc<Event>; 1]> = {
            let state = self.state.lock();
            state.fence.iter().chain(&state.loose).cloned().collect()
        };
        let waited = self.cancellation.during(|| last.iter().for_each(|command| command.work_until_finished()));
        self.check().and(waited)
    }

    pub fn unfinished(&self) -> usize {
        self.state.lock().unfinished
    }

    /// Fails the kernels that were enqueued so far and are not finished.
    pub fn cancel_kernels(&self) {
        let last = self.state.lock().enqueued;
        self.cancellation.cancel_up_to(last);
    }

    /// Ends every blocking call: lets the error handler hear of the kernels' reports, and takes their failure.
    pub fn check(&self) -> Result<(), Failure> {
        if !self.has_reported.load(Acquire) || !self.has_reported.swap(false, Acquire) {
            return Ok(());
        }
        let failure = self.state.lock().failure.take();
        callbacks::catch_up();
        failure.map_or(Ok(()), Err)
    }

    pub(super) fn report(&self, report: &str) {
        self.context.report(report);
        self.has_reported.store(true, Release);
    }

    pub(super) fn fail(&self, report: &str) -> Failure {
        let failure = Failure { code: CL_OUT_OF_RESOURCES, report: Some(report.into()) };
        self.state.lock().failure.get_or_insert_with(|| failure.clone());
        self.report(report);
        failure
    }

    pub(super) fn make_ready(self: &Arc<Self>, command: Arc<Event>) {
        let mut state = self.state.lock();
        state.ready.push_back(command);
        self.offer(state);
    }

    pub(super) fn take_for_caller(&self, is_needed: impl Fn(&Event) -> bool) -> Option<Arc<Event>> {
        let mut state = self.state.lock();
        let index = state.ready.iter().position(|command| is_needed(command)).filter(|_| !state.reserved)?;
        state.ready.remove(index)
    }

    /// Answers one [`pool::list`].
    pub(super) fn take_for_worker(self: &Arc<Self>) -> Option<Arc<Event>> {
        let mut state = self.state.lock();
        state.listed = false;
        let command = if state.reserved { None } else { state.ready.pop_front() };
        self.offer(state);
        command
    }

    /// Forgets a finished command, which would otherwise keep the queue alive.
    pub(super) fn retire(&self, command: &Arc<Event>) {
        let mut state = self.state.lock();
        state.unfinished -= 1;
        state.fence.take_if(|fence| Arc::ptr_eq(fence, command));
        if state.unfinished == 0 {
            state.loose.clear();
        }
    }

    fn offer(self: &Arc<Self>, mut state: MutexGuard<State>) {
        if !state.ready.is_empty() && !state.reserved && !mem::replace(&mut state.listed, true) {
            drop(state);
            pool::list(self);
        }
    }
}
