//! Events. A command is its event: a node in the graph of what waits for what.
//!
//! A status only falls, from `CL_QUEUED` to `CL_COMPLETE` or an error. A command lets go of its memory objects
//! before it completes, so a release that follows a wait is the last one. A queue's lock may be held while an
//! event's is taken, never the reverse.

#![forbid(unsafe_code)]

use super::cancellation::Cancellation;
use super::failure::{CommandError, Failure};
use super::history::{Deeds, Node, command_name};
use super::pool::Task;
use super::queue::{Command, CommandQueue, Fencing, Retired};
use super::wait::wait_until;
use super::workers::POOL;
use super::{Context, Identity, Work, callbacks, settings};
use crate::sys::sync::{Condvar, LazyLock, Mutex, MutexGuard};
use crate::sys::thread::panic_message;
use opencl_sys::*;
use smallvec::SmallVec;
use std::mem;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicI32, AtomicU64, AtomicUsize};
use std::sync::{Arc, OnceLock};
use std::time::Instant;

pub type Queue = CommandQueue<Event>;

/// The moments that profiling records.
#[derive(Clone, Copy)]
pub enum Stage {
    Queued,
    Submitted,
    /// A kernel starts once it has its machine code and its memory.
    Started,
    Ended,
}

enum Origin {
    User(Arc<Context>),
    Command(Arc<Queue>),
}

pub struct Event {
    pub identity: Identity,
    pub command_type: cl_command_type,
    origin: Origin,
    /// The position in its queue.
    sequence: AtomicU64,
    status: AtomicI32,
    /// The unfinished events that this one waits for, plus one until it is enqueued.
    blockers: AtomicUsize,
    state: Mutex<State>,
    finished: Condvar,
    /// Its place in the context's history, if it is followed.
    node: OnceLock<Arc<Node>>,
}

type StatusCallback = Box<dyn FnOnce(&Arc<Event>, cl_int) + Send>;

#[derive(Default)]
struct State {
    work: Option<Work>,
    /// Set before the command's turn if an event in its wait list failed.
    failure: Option<Failure>,
    dependents: SmallVec<[Dependent; 1]>,
    /// Each with the status that triggers it.
    callbacks: Vec<(cl_int, StatusCallback)>,
    /// Nanoseconds by [`Stage`], if the command is profiled.
    times: Option<[u64; 4]>,
    /// The end was recorded ahead of the clean-up that follows the work.
    has_ended: bool,
    /// Later commands of its queue wait for it.
    is_fence: bool,
}

struct Dependent {
    command: Arc<Event>,
    /// True for a wait list. A queue's own order passes no failure on, so the queue stays usable.
    shares_failure: bool,
}

impl Event {
    pub fn user(context: Arc<Context>) -> Arc<Event> {
        Self::new(Origin::User(context), CL_COMMAND_USER, CL_SUBMITTED, State::default())
    }

    /// A command that is not yet enqueued.
    pub fn command(queue: Arc<Queue>, command_type: cl_command_type, work: Work) -> Arc<Event> {
        let times = (queue.properties() & CL_QUEUE_PROFILING_ENABLE != 0).then(|| [now(); 4]);
        let node = queue.is_followed().then(|| queue.context.history.new_node());
        let state = State { work: Some(work), times, ..State::default() };
        let command = Self::new(Origin::Command(queue), command_type, CL_QUEUED, state);
        node.into_iter().for_each(|node| _ = command.node.set(node));
        command
    }

    fn new(origin: Origin, command_type: cl_command_type, status: cl_int, state: State) -> Arc<Event> {
        Arc::new(Event {
            identity: Identity::default(),
            command_type,
            origin,
            sequence: AtomicU64::new(0),
            status: status.into(),
            blockers: AtomicUsize::new(1),
            state: Mutex::new(state),
            finished: Condvar::default(),
            node: OnceLock::new(),
        })
    }

    pub fn queue(&self) -> Option<&Arc<Queue>> {
        match &self.origin {
            Origin::User(_) => None,
            Origin::Command(queue) => Some(queue),
        }
    }

    pub fn context(&self) -> &Arc<Context> {
        match &self.origin {
            Origin::User(context) => context,
            Origin::Command(queue) => &queue.context,
        }
    }

    pub fn status(&self) -> cl_int {
        self.status.load(Acquire)
    }

    /// The status, for the application. What that enqueues from now on is ordered after an event that has ended.
    pub fn show_status(&self) -> cl_int {
        let status = self.status();
        if let Some(node) = self.node.get().filter(|_| status <= CL_COMPLETE) {
            self.context().history.show_host(&node.ancestors());
        }
        status
    }

    /// `None` unless the command was profiled and is complete.
    pub fn time(&self, stage: Stage) -> Option<u64> {
        let is_complete = self.show_status() == CL_COMPLETE;
        self.state.lock().times.filter(|_| is_complete).map(|times| times[stage as usize])
    }

    /// Calls back once, with `trigger` when the status reaches it, or with the error that ends the event.
    pub fn on_status(self: &Arc<Self>, trigger: cl_int, callback: impl FnOnce(&Arc<Event>, cl_int) + Send + 'static) {
        let mut state = self.state.lock();
        let status = self.status();
        if status > trigger {
            return state.callbacks.push((trigger, Box::new(callback)));
        }
        drop(state);
        self.show_status();
        callback(self, if status < CL_COMPLETE { status } else { trigger });
    }

    /// Ends a user event with `CL_COMPLETE` or an error. Says whether it was still open.
    pub fn resolve(self: &Arc<Self>, status: cl_int) -> bool {
        let was_open = self.blockers.swap(0, AcqRel) == 1;
        if was_open {
            self.node.get().inspect(|node| self.context().history.follow_host(node));
            self.finish((status != CL_COMPLETE).then_some(Failure { code: status, report: None }), |_| false);
            POOL.hurry();
        }
        was_open
    }

    /// Blocks until the event is finished. Fails if it did, or if a kernel on its queue did and nobody was told yet.
    pub fn wait(&self) -> Result<(), Failure> {
        let on_queue = match self.queue() {
            Some(queue) => {
                let waited = queue.cancellation.during(|| self.work_until_finished());
                queue.check().and(waited)
            }
            None => {
                self.work_until_finished();
                Ok(())
            }
        };
        if self.show_status() == CL_COMPLETE {
            return on_queue;
        }
        let own_report = self.state.lock().failure.as_ref().and_then(|failure| failure.report.clone());
        let report = own_report.or_else(|| on_queue.err()?.report);
        Err(Failure { code: CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, report })
    }

    fn sequence(&self) -> u64 {
        self.sequence.load(Relaxed)
    }

    fn doom(&self, cause: &Failure) {
        let failure = Failure { code: CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, report: cause.report.clone() };
        self.state.lock().failure.get_or_insert(failure);
    }

    /// Runs this ready command, and then those of its queue that become ready, while `wants` them.
    fn run_with_successors(self: Arc<Self>, wants: impl Fn(&Event) -> bool) {
        let mut next = Some(self);
        while let Some(command) = next {
            let failure = command.execute().err();
            next = command.finish(failure, &wants);
        }
    }

    fn execute(self: &Arc<Self>) -> Result<(), Failure> {
        let queue = self.queue().expect("only commands become ready");
        let mut state = self.state.lock();
        let work = state.work.take().expect("a command runs once");
        if let Some(failure) = state.failure.clone() {
            drop(state);
            self.node.get().inspect(|node| _ = self.enter_history(node, queue, Deeds::default()));
            return Err(failure);
        }
        drop(state);
        let mut deeds =
            self.node.get().map(|_| Deeds { name: command_name(self.command_type).into(), traces: work.traces() });
        let mut outcome = panic::catch_unwind(AssertUnwindSafe(|| self.perform(&work, queue, deeds.as_mut())))
            .unwrap_or_else(|payload| Err(CommandError::Panicked(panic_message(&*payload).into())));
        if let Some((node, deeds)) = self.node.get().zip(deeds) {
            outcome = outcome.and(self.enter_history(node, queue, deeds));
        }
        outcome.map_err(|error| match queue.cancellation.covers(self.sequence()) {
            true => Cancellation::FAILURE,
            false => queue.fail(&error.to_string()),
        })
    }

    /// Fails if the command races with one that has ended before.
    fn enter_history(&self, node: &Node, queue: &Queue, deeds: Deeds) -> Result<(), CommandError> {
        let (history, filter) = (&queue.context.history, settings::filter());
        let is_wanted = |name: &str| !filter.ignores_races && !filter.accepts(name, None);
        let is_own_wanted = is_wanted(&deeds.name);
        let races = history.end(node, deeds, |other| is_own_wanted && is_wanted(other));

        let (ancestors, is_fence) = (node.ancestors(), self.state.lock().is_fence);
        let Retired { all, fences } = &mut *queue.retired.lock();
        for set in [all].into_iter().chain(is_fence.then_some(fences)) {
            set.extend(&ancestors);
            history.trim(set);
        }
        if races.is_empty() { Ok(()) } else { Err(CommandError::Faulted(races.join("\n"))) }
    }

    fn perform(self: &Arc<Self>, work: &Work, queue: &Queue, deeds: Option<&mut Deeds>) -> Result<(), CommandError> {
        let threads = queue.device.compute_units;
        if let Work::Kernel(dispatch) = work {
            let report = dispatch.run(
                &queue.context.shared_memory,
                &queue.cancellation,
                self.sequence(),
                threads,
                deeds,
                |run| self.timing(run),
            )?;
            report.inspect(|report| queue.report(report));
        } else {
            self.timing(|| work.transfer(threads));
        }
        Ok(())
    }

    /// Runs the part of this command that its status `CL_RUNNING` and its profile stand for.
    fn timing(self: &Arc<Self>, execution: impl FnOnce()) {
        let state = self.state.lock();
        let is_profiled = state.times.is_some();
        self.advance(state, CL_RUNNING, Stage::Started);
        execution();
        if is_profiled {
            let mut state = self.state.lock();
            state.record(Stage::Ended);
            state.has_ended = true;
        }
    }

    /// Ends the event and unblocks its dependents. Returns the first of its own queue that the caller `wants` to run.
    fn finish(self: &Arc<Self>, failure: Option<Failure>, wants: impl Fn(&Event) -> bool) -> Option<Arc<Event>> {
        let mut state = self.state.lock();
        let dependents = mem::take(&mut state.dependents);
        state.failure.clone_from(&failure);
        let status = failure.as_ref().map_or(CL_COMPLETE, |failure| failure.code);
        let due = self.set_status(state, status, Stage::Ended);
        self.finished.notify_all();
        if let Some(queue) = self.queue() {
            queue.retire(self);
            // Ahead of the dependents' callbacks.
            self.call_back(due, status);
            return self.release(dependents, failure, wants);
        }
        // A user event's callbacks run on this thread, and may wait for its dependents.
        self.release(dependents, failure, wants);
        self.call_back(due, status);
        None
    }

    fn release(
        &self,
        dependents: impl IntoIterator<Item = Dependent>,
        failure: Option<Failure>,
        wants: impl Fn(&Event) -> bool,
    ) -> Option<Arc<Event>> {
        let mut successor = None;
        for Dependent { command, shares_failure } in dependents {
            if let Some(failure) = failure.as_ref().filter(|_| shares_failure) {
                command.doom(failure);
            }
            if callbacks::deferring(|| command.unblock()) {
                let queue = command.queue().expect("only commands wait");
                if successor.is_none() && self.queue().is_some_and(|own| Arc::ptr_eq(own, queue)) && wants(&command) {
                    successor = Some(command);
                } else {
                    queue.make_ready(command.clone());
                }
            }
        }
        successor
    }

    fn advance(self: &Arc<Self>, state: MutexGuard<State>, status: cl_int, stage: Stage) {
        let due = self.set_status(state, status, stage);
        self.call_back(due, status);
    }

    /// Returns the callbacks that are now due.
    fn set_status(&self, mut state: MutexGuard<State>, status: cl_int, stage: Stage) -> Vec<(cl_int, StatusCallback)> {
        state.record(stage);
        self.status.store(status, Release);
        state.callbacks.extract_if(.., |(trigger, _)| status <= *trigger).collect()
    }

    fn call_back(self: &Arc<Self>, due: Vec<(cl_int, StatusCallback)>, status: cl_int) {
        for (trigger, callback) in due {
            let event = self.clone();
            self.show_status();
            callbacks::call(move || callback(&event, if status < CL_COMPLETE { status } else { trigger }));
        }
    }
}

impl Command for Event {
    fn set_sequence(&self, sequence: u64) {
        self.sequence.store(sequence, Relaxed);
    }

    fn wait_for(self: &Arc<Self>, earlier: &Event, shares_failure: bool) {
        if let Some(node) = self.node.get() {
            let for_user_event =
                || earlier.queue().is_none().then(|| earlier.node.get_or_init(|| self.context().history.new_node()));
            earlier.node.get().or_else(for_user_event).inspect(|parent| node.follow(parent));
        }
        let mut state = earlier.state.lock();
        if !earlier.is_finished() {
            self.blockers.fetch_add(1, Relaxed);
            state.dependents.push(Dependent { command: self.clone(), shares_failure });
        } else if let Some(failure) = state.failure.as_ref().filter(|_| shares_failure) {
            self.doom(failure);
        }
    }

    fn follow_retired(&self, order: Fencing) {
        let Some((node, queue)) = self.node.get().zip(self.queue()) else { return };
        self.state.lock().is_fence = order.before_later;
        queue.context.history.follow_host(node);
        let retired = queue.retired.lock();
        node.inherit(if order.after_earlier { &retired.all } else { &retired.fences });
    }

    fn unblock(self: &Arc<Self>) -> bool {
        let is_ready = self.blockers.fetch_sub(1, AcqRel) == 1;
        if is_ready {
            self.advance(self.state.lock(), CL_SUBMITTED, Stage::Submitted);
        }
        is_ready
    }

    fn is_finished(&self) -> bool {
        self.status() <= CL_COMPLETE
    }

    fn work_until_finished(&self) {
        let is_needed = |command: &Event| !self.is_finished() && command.sequence() <= self.sequence();
        while !self.is_finished() {
            if let Some(command) = self.queue().and_then(|queue| queue.take_for_caller(is_needed)) {
                callbacks::deferring(|| command.run_with_successors(is_needed));
            } else {
                POOL.hurry();
                wait_until(&self.state, &self.finished, || self.is_finished());
            }
        }
    }
}

impl Task for Event {
    fn run(self: Arc<Self>, may_go_on: &dyn Fn() -> bool) {
        self.run_with_successors(|_| may_go_on());
    }
}

impl State {
    fn record(&mut self, stage: Stage) {
        if let Some(times) = self.times.as_mut().filter(|_| !self.has_ended) {
            times[stage as usize] = now();
        }
    }
}

/// The device's clock, in nanoseconds. Never 0, which applications take for a missing value.
fn now() -> u64 {
    static EPOCH: LazyLock<Instant> = LazyLock::new(Instant::now);
    EPOCH.elapsed().as_nanos() as u64 + 1
}
