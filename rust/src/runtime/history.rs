//! Finds data races between commands: those that touch a byte, one of them writing, with nothing to order them.
//!
//! A command's *ancestors* are the commands that are sure to end before it starts: those that its queue and its wait
//! list put before it, those that the host had seen end when it was enqueued, and theirs. When a command ends, it is
//! compared with the ended ones that are not among them. So the verdict does not depend on how they happened to run.
//!
//! Only sanitized commands are followed, and only where a context can run two at once. Any other command wipes the
//! history, since order could pass through it unseen.

#![forbid(unsafe_code)]

use super::backing_store::BackingStore;
use crate::sys::sync::Mutex;
use opencl_sys::*;
use std::collections::{BTreeSet, VecDeque};
use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Weak};

/// A command is compared with at most so many of those before it.
const MAX_REMEMBERED: usize = 256;

/// Ended commands, by the order in which they ended.
pub type Ancestors = BTreeSet<u64>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Reads,
    Writes,
    UpdatesAtomically,
}

/// What a command has done to one memory object.
pub struct Trace {
    pub storage: Weak<BackingStore>,
    pub action: Action,
    /// In the storage, in order.
    pub bytes: Vec<Range<usize>>,
    /// The kernel's name for the object.
    pub argument: Option<String>,
}

/// What a command has done.
#[derive(Default)]
pub struct Deeds {
    /// A kernel's name, or the kind of any other command.
    pub name: String,
    pub traces: Vec<Trace>,
}

/// A command, or a user event that one waits for.
pub struct Node {
    generation: u64,
    /// Once it has ended, it is among these itself.
    ancestors: Mutex<Ancestors>,
    /// Those that it waits for, until it ends.
    parents: Mutex<Vec<Arc<Node>>>,
}

impl Node {
    pub fn follow(&self, parent: &Arc<Node>) {
        self.parents.lock().push(parent.clone());
    }

    pub fn inherit(&self, ancestors: &Ancestors) {
        self.ancestors.lock().extend(ancestors);
    }

    pub fn ancestors(&self) -> Ancestors {
        self.ancestors.lock().clone()
    }
}

/// One context's.
#[derive(Default)]
pub struct History {
    /// How many the context has now.
    pub queues: AtomicUsize,
    /// Whether there has been a node since the history was last wiped.
    is_active: AtomicBool,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    generation: u64,
    ended: u64,
    /// The oldest first.
    remembered: VecDeque<(u64, Deeds)>,
    seen_by_host: Ancestors,
}

impl History {
    /// It starts with no ancestors.
    pub fn new_node(&self) -> Arc<Node> {
        let state = self.state.lock();
        self.is_active.store(true, Relaxed);
        Arc::new(Node { generation: state.generation, ancestors: Mutex::default(), parents: Mutex::default() })
    }

    /// For a command that has no node.
    #[inline]
    pub fn wipe(&self) {
        if self.is_active.load(Relaxed) {
            let mut state = self.state.lock();
            self.is_active.store(false, Relaxed);
            *state = State { generation: state.generation + 1, ended: state.ended, ..State::default() };
        }
    }

    #[inline]
    pub fn is_active(&self) -> bool {
        self.is_active.load(Relaxed)
    }

    /// Puts what the host has seen end before `node`.
    pub fn follow_host(&self, node: &Node) {
        let seen = self.state.lock().seen_by_host.clone();
        node.inherit(&seen);
    }

    pub fn show_host(&self, ended: &Ancestors) {
        let mut state = self.state.lock();
        state.seen_by_host.extend(ended);
        let oldest = state.oldest();
        state.seen_by_host = state.seen_by_host.split_off(&oldest);
    }

    /// Drops from `ancestors` those that are no longer remembered.
    pub fn trim(&self, ancestors: &mut Ancestors) {
        *ancestors = ancestors.split_off(&self.state.lock().oldest());
    }

    /// Remembers a command that has ended. Returns a report for each earlier one that it races with, if `is_wanted`
    /// picks that by its name.
    pub fn end(&self, node: &Node, deeds: Deeds, is_wanted: impl Fn(&str) -> bool) -> Vec<String> {
        let parents = std::mem::take(&mut *node.parents.lock());
        parents.iter().for_each(|parent| node.inherit(&parent.ancestors()));
        let (mut ancestors, mut state) = (node.ancestors(), self.state.lock());
        let unordered = state.remembered.iter().filter(|(id, it)| !ancestors.contains(id) && is_wanted(&it.name));
        let is_current = node.generation == state.generation;
        let races: BTreeSet<String> = unordered.filter(|_| is_current).filter_map(|(_, it)| race(it, &deeds)).collect();

        if is_current && !deeds.traces.is_empty() {
            let id = state.ended;
            state.ended += 1;
            ancestors.insert(id);
            state.remembered.push_back((id, deeds));
            if state.remembered.len() > MAX_REMEMBERED {
                state.remembered.pop_front();
            }
        }
        let oldest = state.oldest();
        drop(state);
        *node.ancestors.lock() = ancestors.split_off(&oldest);
        races.into_iter().collect()
    }
}

impl State {
    fn oldest(&self) -> u64 {
        self.remembered.front().map_or(self.ended, |&(id, _)| id)
    }
}

fn race(one: &Deeds, other: &Deeds) -> Option<String> {
    let pairs = one.traces.iter().flat_map(|first| other.traces.iter().map(move |second| (first, second)));
    let mut conflicts = pairs.filter(|(first, second)| {
        first.storage.ptr_eq(&second.storage) && (first.action != second.action || first.action == Action::Writes)
    });
    conflicts.find_map(|(first, second)| {
        let byte = first_in_common(&first.bytes, &second.bytes)?;
        // Either may have ended first.
        let mut sides =
            [(first.action == Action::Reads, side(one, first)), (second.action == Action::Reads, side(other, second))];
        sides.sort();
        let [(_, first), (_, second)] = sides;
        Some(format!(
            "data race on byte {byte} of a memory object: {first}, and {second}, with no event or queue to order them"
        ))
    })
}

fn side(deeds: &Deeds, trace: &Trace) -> String {
    let action = match trace.action {
        Action::Reads => "reads it",
        Action::Writes => "writes it",
        Action::UpdatesAtomically => "updates it atomically",
    };
    match &trace.argument {
        Some(argument) => format!("the kernel {} {action} through {argument}", deeds.name),
        None => format!("{} {action}", deeds.name),
    }
}

fn first_in_common(mut one: &[Range<usize>], mut other: &[Range<usize>]) -> Option<usize> {
    loop {
        let (first, second) = (one.first()?, other.first()?);
        match (first.end <= second.start, second.end <= first.start) {
            (true, _) => one = &one[1..],
            (_, true) => other = &other[1..],
            _ => return Some(first.start.max(second.start)),
        }
    }
}

/// For a report of a race.
pub fn command_name(command_type: cl_command_type) -> &'static str {
    match command_type {
        CL_COMMAND_READ_BUFFER | CL_COMMAND_READ_BUFFER_RECT | CL_COMMAND_READ_IMAGE => "a read by the host",
        CL_COMMAND_WRITE_BUFFER | CL_COMMAND_WRITE_BUFFER_RECT | CL_COMMAND_WRITE_IMAGE => "a write by the host",
        CL_COMMAND_FILL_BUFFER | CL_COMMAND_FILL_IMAGE => "a fill",
        CL_COMMAND_MAP_BUFFER | CL_COMMAND_MAP_IMAGE => "a map",
        _ => "a copy",
    }
}
