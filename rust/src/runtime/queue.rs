//! Command queues.
//!
//! Order is kept by dependencies alone. Each command waits for the queue's fence, which is its latest barrier, and
//! on an in-order queue every command is a barrier. A command with nothing left to wait for goes to the ready
//! list, from which a blocking caller or a worker takes it, whichever comes first.

#![forbid(unsafe_code)]

use super::cancellation::Cancellation;
use super::history::Ancestors;
use super::pool::{Task, TaskSource};
use super::workers::POOL;
use super::{Context, Device, Failure, Identity, Work, callbacks, settings};
use crate::jit::Safety;
use crate::sys::sync::{Mutex, MutexGuard};
use opencl_sys::*;
use smallvec::SmallVec;
use std::collections::VecDeque;
use std::mem;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU64};

/// What a queue needs of its commands. They are events, which in turn hold their queue.
pub trait Command: Task + Send + Sync + 'static {
    fn set_sequence(&self, sequence: u64);

    /// Makes this command, which is being enqueued, wait for `earlier`.
    fn wait_for(self: &Arc<Self>, earlier: &Self, shares_failure: bool);

    /// Puts this command, which is being enqueued, behind those that the queue has already forgotten.
    fn follow_retired(&self, order: Fencing);

    /// Removes one blocker. Says whether that made the command ready.
    fn unblock(self: &Arc<Self>) -> bool;

    fn is_finished(&self) -> bool;

    /// Runs the queue's commands up to this one where it can, and leaves the rest to the workers.
    fn work_until_finished(&self);
}

/// How a command is ordered on an out-of-order queue, beyond its wait list.
#[derive(Clone, Copy, Default)]
pub struct Fencing {
    pub after_earlier: bool,
    pub before_later: bool,
}

pub struct CommandQueue<C> {
    pub identity: Identity,
    pub context: Arc<Context>,
    pub device: Arc<Device>,
    properties: AtomicU64,
    /// As the application gave it, if it did.
    pub property_list: std::sync::OnceLock<Vec<u64>>,
    /// A kernel has made a report that no blocking call has waited for yet.
    has_reported: AtomicBool,
    pub(super) cancellation: Cancellation,
    pub(super) retired: Mutex<Retired>,
    state: Mutex<State<C>>,
}

/// For the context's [history](super::history): the queue's commands that have ended, with their ancestors.
#[derive(Default)]
pub(super) struct Retired {
    pub all: Ancestors,
    pub fences: Ancestors,
}

impl<C> Drop for CommandQueue<C> {
    fn drop(&mut self) {
        self.context.history.queues.fetch_sub(1, Relaxed);
    }
}

struct State<C> {
    enqueued: u64,
    unfinished: usize,
    fence: Option<Arc<C>>,
    /// The commands that the fence doesn't wait for. Finished ones are dropped in batches.
    loose: Vec<Arc<C>>,
    ready: VecDeque<Arc<C>>,
    /// The pool will look at `ready`.
    listed: bool,
    /// A caller is in [`CommandQueue::run_if_idle`], and nothing else may start.
    reserved: bool,
    /// The first failure that no blocking call has returned yet.
    failure: Option<Failure>,
}

impl<C: Command> CommandQueue<C> {
    pub fn new(context: Arc<Context>, device: Arc<Device>, properties: cl_command_queue_properties) -> Arc<Self> {
        let (enqueued, unfinished, fence, loose, ready, listed, reserved, failure) = Default::default();
        let state = Mutex::new(State { enqueued, unfinished, fence, loose, ready, listed, reserved, failure });
        let ((identity, property_list, has_reported, cancellation, retired), properties) =
            (Default::default(), properties.into());
        context.history.queues.fetch_add(1, Relaxed);
        Arc::new(Self {
            identity,
            context,
            device,
            properties,
            property_list,
            has_reported,
            cancellation,
            retired,
            state,
        })
    }

    /// Whether a command that is enqueued now goes into the context's history. If not, that is wiped.
    pub(super) fn is_followed(&self) -> bool {
        let (history, is_unordered) =
            (&self.context.history, self.properties() & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE != 0);
        let is_followed = (is_unordered || history.queues.load(Relaxed) > 1) && settings::safety() == Safety::Sanitize;
        if !is_followed {
            history.wipe();
        }
        is_followed
    }

    /// The host has learnt that the commands which have ended have done so.
    fn show_host(&self) {
        if self.context.history.is_active() {
            let ended = self.retired.lock().all.clone();
            self.context.history.show_host(&ended);
        }
    }

    pub fn properties(&self) -> cl_command_queue_properties {
        self.properties.load(Relaxed)
    }

    /// Applies to commands enqueued from now on. Returns the previous properties.
    pub fn switch_properties(&self, properties: cl_command_queue_properties, on: bool) -> cl_command_queue_properties {
        if on { self.properties.fetch_or(properties, Relaxed) } else { self.properties.fetch_and(!properties, Relaxed) }
    }

    /// Never blocks, and never runs the command.
    pub fn enqueue(self: &Arc<Self>, command: &Arc<C>, wait_list: &[Arc<C>], fencing: Fencing) {
        wait_list.iter().for_each(|earlier| command.wait_for(earlier, true));
        let in_order = self.properties() & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE == 0;
        let mut state = self.state.lock();
        state.enqueued += 1;
        state.unfinished += 1;
        command.set_sequence(state.enqueued);
        state.fence.iter().for_each(|fence| command.wait_for(fence, false));
        if in_order || fencing.after_earlier {
            state.loose.iter().for_each(|earlier| command.wait_for(earlier, false));
            state.loose.clear();
        }
        if in_order || fencing.before_later {
            state.fence = Some(command.clone());
        } else {
            if state.loose.len() > 2 * state.unfinished {
                state.loose.retain(|earlier| !earlier.is_finished());
            }
            state.loose.push(command.clone());
        }
        command.follow_retired(if in_order { Fencing { after_earlier: true, before_later: true } } else { fencing });
        // Nobody knows the command yet, so this runs no callback.
        if command.unblock() {
            state.ready.push_back(command.clone());
            self.offer(state);
        }
    }

    /// Does a blocking command's work without an event, if no other is unfinished. Says whether it did.
    pub fn run_if_idle(self: &Arc<Self>, work: &Work) -> bool {
        let mut state = self.state.lock();
        if state.unfinished > 0 || state.reserved || matches!(work, Work::Kernel(_)) || self.is_followed() {
            return false;
        }
        state.reserved = true;
        MutexGuard::unlocked(&mut state, || work.transfer(self.device.compute_units));
        state.reserved = false;
        self.offer(state);
        true
    }

    /// Starts ready commands without the short delay that leaves them to a blocking call.
    pub fn flush(&self) {
        if !self.state.lock().ready.is_empty() {
            POOL.hurry();
        }
    }

    /// Blocks until the commands enqueued so far are finished.
    pub fn finish(&self) -> Result<(), Failure> {
        let last: SmallVec<[Arc<C>; 1]> = {
            let state = self.state.lock();
            state.fence.iter().chain(&state.loose).cloned().collect()
        };
        let waited = self.cancellation.during(|| last.iter().for_each(|command| command.work_until_finished()));
        self.show_host();
        self.check().and(waited)
    }

    pub fn unfinished(&self) -> usize {
        let count = self.state.lock().unfinished;
        if count == 0 {
            self.show_host();
        }
        count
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

    pub(super) fn make_ready(self: &Arc<Self>, command: Arc<C>) {
        let mut state = self.state.lock();
        state.ready.push_back(command);
        self.offer(state);
    }

    pub(super) fn take_for_caller(&self, is_needed: impl Fn(&C) -> bool) -> Option<Arc<C>> {
        let mut state = self.state.lock();
        let index = state.ready.iter().position(|command| is_needed(command)).filter(|_| !state.reserved)?;
        state.ready.remove(index)
    }

    /// Forgets a finished command, which would otherwise keep the queue alive.
    pub(super) fn retire(&self, command: &Arc<C>) {
        let mut state = self.state.lock();
        state.unfinished -= 1;
        state.fence.take_if(|fence| Arc::ptr_eq(fence, command));
        if state.unfinished == 0 {
            state.loose.clear();
        }
    }

    fn offer(self: &Arc<Self>, mut state: MutexGuard<State<C>>) {
        if !state.ready.is_empty() && !state.reserved && !mem::replace(&mut state.listed, true) {
            drop(state);
            POOL.list(Arc::<Self>::downgrade(self));
        }
    }
}

impl<C: Command> TaskSource for CommandQueue<C> {
    fn take_for_worker(self: Arc<Self>) -> Option<Arc<dyn Task>> {
        let mut state = self.state.lock();
        state.listed = false;
        let command = if state.reserved { None } else { state.ready.pop_front() };
        self.offer(state);
        Some(command?)
    }
}
