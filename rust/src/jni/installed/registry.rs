//! Decides which handles may reach an installed driver, which would crash on a bad one.
//!
//! A handle that Java holds a reference to is known to be good. Any other may be another native library's, and is
//! probed at each use. A probe can't tell an object that Java has released from a new one at the same address, so:
//! - a released object keeps its entry for as long as it lives. We learn of its end from a destructor callback, or
//!   else hold Java's last reference until the driver counts no other;
//! - a dead one leaves a tombstone, and its address is refused without asking until the memory there changes.
//!
//! The lock is never held during a call into a driver.

use super::functions::Functions;
use super::probe::{DriverObject, Evidence, fingerprint};
use crate::jni::error::{Result, check, require};
use opencl_sys::*;
use parking_lot::RwLock;
use std::collections::{BTreeMap, VecDeque};
use std::ffi::c_void;

/// The tombstones of one generation. An address whose tombstone has gone is probed like any other.
const MAX_TOMBSTONES: usize = 1 << 15;
/// How many held objects a release may look at in vain, which keeps its cost constant.
const SWEEP_PER_RELEASE: usize = 4;

/// A function that retains or releases.
pub type Counter = unsafe extern "C" fn(*mut c_void) -> cl_int;

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// A platform or a root device, which lives for ever.
    Permanent,
    /// All of the application's references are Java's.
    Java,
    /// Another library has references, and may hand them to Java to release.
    Foreign,
}

struct Entry {
    object: DriverObject,
    origin: Origin,
    /// Those that Java took.
    references: usize,
    /// An event's callbacks that have not returned yet.
    callbacks: usize,
    /// Whether a query has returned the handle since its last release.
    shown: bool,
    /// Whether it is in [`Registry::held`].
    held: bool,
}

impl Entry {
    fn new(object: DriverObject, origin: Origin, references: usize) -> Entry {
        Entry { object, origin, references, callbacks: 0, shown: false, held: false }
    }

    fn is_in_use(&self) -> bool {
        self.origin == Origin::Permanent || self.references > 0 || self.callbacks > 0
    }
}

#[derive(Clone, Copy)]
enum Tombstone {
    /// With the fingerprint that the object left.
    Released(Option<u64>),
    /// A query has returned the handle since, so the driver kept the object without counting that.
    Shown,
}

struct Registry {
    drivers: Vec<&'static Functions>,
    entries: BTreeMap<usize, Entry>,
    /// The references that Java has released and we have not, oldest first.
    held: VecDeque<(DriverObject, Counter)>,
    /// The current generation, and the one before.
    tombstones: [BTreeMap<usize, Tombstone>; 2],
    /// The addresses whose destructor callbacks have come since the latest release began.
    just_ended: Vec<usize>,
}

static REGISTRY: RwLock<Registry> = RwLock::new(Registry {
    drivers: Vec::new(),
    entries: BTreeMap::new(),
    held: VecDeque::new(),
    tombstones: [BTreeMap::new(), BTreeMap::new()],
    just_ended: Vec::new(),
});

impl Registry {
    /// The entry of a handle that [`find`] has accepted.
    fn entry(&mut self, object: DriverObject) -> &mut Entry {
        self.entries.entry(object.address).or_insert(Entry::new(object, Origin::Foreign, 0))
    }

    /// Another library may free its object unseen as soon as Java has no use for it.
    fn forget_if_foreign(&mut self, address: usize) {
        if self.entries.get(&address).is_some_and(|entry| entry.origin == Origin::Foreign && !entry.is_in_use()) {
            self.entries.remove(&address);
        }
    }

    fn tombstone(&self, address: usize) -> Option<Tombstone> {
        self.tombstones.iter().find_map(|generation| generation.get(&address).copied())
    }

    /// PoCL calls back on a thread of its own, while the release may still hold the object's lock. Unlocking changes
    /// the fingerprint, and the dying object would then pass for a new one.
    fn renew_fingerprints(&mut self) {
        for address in self.just_ended.drain(..) {
            if let Some(Tombstone::Released(left)) = self.tombstones[0].get_mut(&address) {
                *left = fingerprint(address);
            }
        }
    }

    fn bury(&mut self, address: usize) {
        // Another thread may have a new object at the address already.
        if self.entries.get(&address).is_some_and(|entry| entry.is_in_use() || entry.held) {
            return;
        }
        self.entries.remove(&address);
        if self.tombstones[0].len() == MAX_TOMBSTONES {
            self.tombstones[1] = std::mem::take(&mut self.tombstones[0]);
        }
        self.tombstones[0].insert(address, Tombstone::Released(fingerprint(address)));
    }
}

pub fn add_driver(functions: &'static Functions) {
    REGISTRY.write().drivers.push(functions);
}

/// Takes on an object that a driver has just made or listed.
pub fn adopt(functions: &'static Functions, address: usize, kind: cl_int, origin: Origin) {
    REGISTRY.write().entries.insert(address, Entry::new(DriverObject { functions, address, kind }, origin, 1));
}

/// The driver of a handle that may be used.
pub fn find(address: usize, kind: cl_int) -> Option<&'static Functions> {
    let known = REGISTRY.read().entries.get(&address).map(|entry| (entry.object, entry.is_in_use(), entry.shown));
    match known {
        None => probe(address, kind),
        Some((object, in_use, shown)) if object.kind == kind => (in_use || shown).then_some(object.functions),
        // Java may have handed its reference to another library, which then freed the object.
        Some((object, true, _)) if is_freed_elsewhere(object) => {
            let functions = probe(address, kind)?;
            REGISTRY.write().entries.remove(&address);
            Some(functions)
        }
        Some(_) => None,
    }
}

fn is_freed_elsewhere(object: DriverObject) -> bool {
    !matches!(object.kind, CL_INVALID_PLATFORM | CL_INVALID_DEVICE | CL_INVALID_VALUE)
        && !object.is_alive(Evidence::Uncontradicted)
}

fn probe(address: usize, kind: cl_int) -> Option<&'static Functions> {
    let registry = REGISTRY.read();
    let (drivers, tombstone) = (registry.drivers.clone(), registry.tombstone(address));
    drop(registry);
    let evidence = match tombstone {
        None => Evidence::Uncontradicted,
        Some(Tombstone::Released(left)) if left.is_some() && left == fingerprint(address) => return None,
        Some(Tombstone::Released(_)) => Evidence::Counted,
        Some(Tombstone::Shown) => Evidence::Valid,
    };
    drivers.into_iter().find(|&functions| DriverObject { functions, address, kind }.is_alive(evidence))
}

/// Whether Java holds this handle of this driver, which needs no probe to tell.
pub fn is_in_use(functions: &Functions, address: usize, kind: cl_int) -> bool {
    let fits = |object: DriverObject| object.kind == kind && object.functions.vendor == functions.vendor;
    REGISTRY.read().entries.get(&address).is_some_and(|entry| entry.is_in_use() && fits(entry.object))
}

/// Whether an object at this address was released at some time.
pub fn was_released(address: usize) -> bool {
    let registry = REGISTRY.read();
    registry.entries.get(&address).map_or(registry.tombstone(address).is_some(), |entry| !entry.is_in_use())
}

/// Makes a released handle usable again, since a query has returned it.
pub fn show(address: usize) {
    let registry = &mut *REGISTRY.write();
    if let Some(entry) = registry.entries.get_mut(&address) {
        entry.shown = entry.references == 0;
    } else if let Some(tombstone) = registry.tombstones.iter_mut().find_map(|generation| generation.get_mut(&address)) {
        *tombstone = Tombstone::Shown;
    }
}

/// Keeps an event usable until [`callback_returned`].
pub fn expect_callback(functions: &'static Functions, address: usize) {
    REGISTRY.write().entry(DriverObject { functions, address, kind: CL_INVALID_EVENT }).callbacks += 1;
}

pub fn callback_returned(address: usize) {
    let mut registry = REGISTRY.write();
    registry.entries.entry(address).and_modify(|entry| entry.callbacks = entry.callbacks.saturating_sub(1));
    registry.forget_if_foreign(address);
}

/// Forgets an allocation of shared virtual memory, which has no count. Of two racing calls, one fails.
pub fn free(address: usize) -> Result<()> {
    require(REGISTRY.write().entries.remove(&address).is_some(), CL_INVALID_VALUE)
}

fn call(counter: Counter, object: DriverObject) -> Result<()> {
    // SAFETY: the object is alive, and of the function's kind.
    check(unsafe { counter(object.raw()) })
}

pub fn retain(functions: &'static Functions, address: usize, kind: cl_int, retain: Counter) -> Result<()> {
    let object = DriverObject { functions, address, kind };
    // First, so that no sweep frees the object in between.
    REGISTRY.write().entry(object).references += 1;
    call(retain, object).inspect_err(|_| {
        let mut registry = REGISTRY.write();
        registry.entries.entry(address).and_modify(|entry| entry.references = entry.references.saturating_sub(1));
        registry.forget_if_foreign(address);
    })
}

pub fn release(functions: &'static Functions, address: usize, kind: cl_int, release: Counter) -> Result<()> {
    let object = DriverObject { functions, address, kind };
    // The count falls before the driver's, so that one of two racing releases fails.
    let mut registry = REGISTRY.write();
    let origin = match registry.entries.get_mut(&address) {
        Some(Entry { origin: Origin::Java, references: 0, .. }) => return Err(kind.into()),
        Some(entry) => {
            (entry.references, entry.shown) = (entry.references.saturating_sub(1), false);
            if entry.references > 0 || entry.origin == Origin::Permanent || entry.held {
                drop(registry);
                return call(release, object);
            }
            Some(entry.origin)
        }
        None => None,
    };
    registry.just_ended.clear();
    drop(registry);
    // The other release may have finished since this one's handle was found.
    require(origin.is_some() || probe(address, kind).is_some(), kind)?;
    let references = object.references().ok();
    let released = if origin == Some(Origin::Java) || references == Some(1) {
        release_last(object, release, references.is_some_and(|references| references > 1))
    } else {
        REGISTRY.write().forget_if_foreign(address);
        require(references != Some(0), kind).and_then(|()| call(release, object))
    };
    REGISTRY.write().renew_fingerprints();
    // Releasing one of these ends a piece of work, and no later call may come.
    let ends_work = matches!(kind, CL_INVALID_CONTEXT | CL_INVALID_COMMAND_QUEUE | CL_INVALID_PROGRAM);
    sweep_some(if ends_work { usize::MAX } else { SWEEP_PER_RELEASE });
    released
}

/// Gives up the application's last reference. If the object is `shared`, something else keeps it alive.
fn release_last(object: DriverObject, release: Counter, shared: bool) -> Result<()> {
    let watched = shared && watch(object);
    if shared && object.kind == CL_INVALID_COMMAND_QUEUE {
        // As the release would.
        object.functions.table.clFlush.map(|flush| call(flush, object));
    }
    let mut registry = REGISTRY.write();
    let entry = registry.entry(object);
    entry.origin = Origin::Java;
    if watched || entry.held {
        drop(registry);
        call(release, object)
    } else if shared || entry.is_in_use() {
        entry.held = true;
        registry.held.push_back((object, release));
        Ok(())
    } else {
        drop(registry);
        destroy(object, release)
    }
}

/// Has the driver tell us of the object's end, if it can.
fn watch(object: DriverObject) -> bool {
    extern "C" fn destroyed(handle: *mut c_void, _: *mut c_void) {
        let mut registry = REGISTRY.write();
        registry.bury(handle as usize);
        registry.just_ended.push(handle as usize);
    }
    let register = match object.kind {
        CL_INVALID_MEM_OBJECT => object.functions.table.clSetMemObjectDestructorCallback,
        CL_INVALID_CONTEXT => object.functions.table.clSetContextDestructorCallback,
        _ => None,
    };
    // SAFETY: we still have a reference, and the function is the one for the object's kind.
    register
        .is_some_and(|register| unsafe { register(object.raw(), Some(destroyed), std::ptr::null_mut()) } == CL_SUCCESS)
}

fn destroy(object: DriverObject, release: Counter) -> Result<()> {
    let released = call(release, object);
    REGISTRY.write().bury(object.address);
    released
}

/// Frees each held object that nothing else keeps alive.
pub fn sweep() {
    sweep_some(usize::MAX);
}

/// Stops after `max_misses` objects in a row that must stay. Freeing one may free up others, so it goes round.
fn sweep_some(max_misses: usize) {
    let mut misses = 0;
    loop {
        let mut registry = REGISTRY.write();
        let due = misses < max_misses.min(registry.held.len());
        let Some((object, release)) = registry.held.pop_front_if(|_| due) else { return };
        drop(registry);
        let shared = object.references().is_ok_and(|references| references > 1);
        let mut registry = REGISTRY.write();
        // Without its entry, the object is gone: another library released it once too often.
        let Some(entry) = registry.entries.get_mut(&object.address).filter(|entry| entry.held) else { continue };
        if shared || entry.is_in_use() {
            registry.held.push_back((object, release));
            misses += 1;
        } else {
            (entry.held, entry.shown, misses) = (false, false, 0);
            drop(registry);
            // Java was told of success long ago.
            let _ = destroy(object, release);
        }
    }
}
