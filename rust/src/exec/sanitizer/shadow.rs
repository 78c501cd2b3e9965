//! The shadow memory of one launch: where each object has its [cells](super::cells), and what its threads share.

#![forbid(unsafe_code)]

use super::happens_before::Releases;
use super::numbering::Numbering;
use super::record::Encoding;
use super::watch::Watch;
use super::words::Words;
use crate::abi::UNTRACED_OBJECT;
use crate::abi::{Argument, Descriptor, Effect, FIRST_ARGUMENT_OBJECT, Layout, NdRange, Probe, RuntimeCall, Space};
use crate::exec::error::ResourceError;
use crate::sys::sync::Mutex;
use std::ops::Range;
use std::sync::Arc;

/// The words of cells that share a lock, and the number of locks.
const WORDS_PER_LOCK: usize = 1024;
const LOCKS: usize = 256;
/// Two readers, or a work-item's write and its read.
const PLAIN_SLOTS: usize = 2;
/// After a barrier or an atomic, a write may have two readers.
const SYNCHRONISED_SLOTS: usize = 3;
const LOCAL_SLOTS: usize = 4;

pub struct LaunchShadow {
    pub watch: Arc<Watch>,
    pub range: NdRange,
    pub numbering: Numbering,
    pub encoding: Encoding,
    /// By object. `None` for one on which nothing can race.
    pub cells: Vec<Option<CellLayout>>,
    pub global_cells: Words,
    /// Each thread has so many words of cells for its group's local memory.
    pub local_words: u64,
    pub releases: Option<Releases>,
    locks: Box<[CacheLine]>,
}

#[derive(Default)]
#[repr(align(64))]
struct CacheLine(Mutex<()>);

#[derive(Clone, Copy)]
pub struct CellLayout {
    first_word: usize,
    pub granule_shift: u32,
    pub slots: usize,
}

impl CellLayout {
    /// The first word of the cell for an offset.
    pub fn word_at(self, offset: u64) -> usize {
        self.first_word + (offset >> self.granule_shift) as usize * self.slots
    }
}

/// Objects that overlap, and so share their cells.
struct Cluster {
    addresses: Range<u64>,
    objects: Vec<usize>,
}

impl LaunchShadow {
    /// The addresses of local objects may be offsets into any scratch memory.
    pub fn new(
        layout: &Layout,
        descriptors: &[Descriptor],
        arguments: &[Argument],
        numbering: Numbering,
        range: NdRange,
        watch: Arc<Watch>,
    ) -> Result<LaunchShadow, ResourceError> {
        let probes: Vec<&Probe> = layout.runtime_calls.iter().filter_map(RuntimeCall::as_probe).collect();
        let encoding = Encoding::new(layout.runtime_calls.len() as u64, range.items() as u64);
        let encoding = encoding.ok_or(ResourceError::TooLargeToSanitize)?;
        let releases = probes.iter().any(|probe| probe.acquires).then(|| Releases::new(&numbering)).transpose()?;
        let synchronises = layout.has_barriers || releases.is_some();

        let is_shared = |index: usize| match index.checked_sub(FIRST_ARGUMENT_OBJECT).and_then(|it| arguments.get(it)) {
            Some(Argument::Buffer(_) | Argument::Image(..)) => true,
            _ => layout.objects[index].space == Space::Local,
        };
        let mut cells = vec![None; layout.objects.len()];
        let [global_words, local_words] = [Space::Global, Space::Local].map(|space| {
            let objects = (0..layout.objects.len()).filter(|&it| is_shared(it) && layout.objects[it].space == space);
            let mut words = 0;
            for Cluster { addresses, objects } in clusters(objects, descriptors) {
                let reaches = |index: &usize| *index == UNTRACED_OBJECT || objects.contains(index);
                let racing = probes
                    .iter()
                    .filter(|it| it.may_race && it.space == space && it.possible_objects.iter().any(reaches));
                let Some(granule) = racing.clone().map(|probe| probe.granule).min() else { continue };
                let starts = objects.iter().map(|&index| descriptors[index].address - addresses.start);
                let granule_shift = starts.clone().fold(granule, |all, start| all | start).trailing_zeros();
                let slots = match space {
                    Space::Local => LOCAL_SLOTS,
                    _ if racing.clone().all(|it| it.effect == Effect::Write) => PLAIN_SLOTS,
                    _ if synchronises || racing.clone().any(|it| it.effect.is_atomic()) => SYNCHRONISED_SLOTS,
                    _ => PLAIN_SLOTS,
                };
                let whole = CellLayout { first_word: words, granule_shift, slots };
                for (&index, start) in objects.iter().zip(starts) {
                    cells[index] = Some(CellLayout { first_word: whole.word_at(start), ..whole });
                }
                words = whole.word_at(addresses.end - addresses.start);
            }
            words as u64
        });
        let (global_cells, locks) = (Words::new(global_words)?, (0..LOCKS).map(|_| CacheLine::default()).collect());
        Ok(LaunchShadow { watch, range, numbering, encoding, cells, global_cells, local_words, releases, locks })
    }

    /// The lock for the global cell that starts at `word`.
    pub fn lock_for(&self, word: usize) -> &Mutex<()> {
        &self.locks[word / WORDS_PER_LOCK % LOCKS].0
    }
}

fn clusters(objects: impl Iterator<Item = usize>, descriptors: &[Descriptor]) -> Vec<Cluster> {
    let mut objects: Vec<usize> = objects.collect();
    objects.sort_by_key(|&index| descriptors[index].address);
    let mut clusters: Vec<Cluster> = Vec::new();
    for index in objects {
        let Descriptor { address, size, .. } = descriptors[index];
        match clusters.last_mut().filter(|last| address < last.addresses.end) {
            Some(last) => {
                last.addresses.end = last.addresses.end.max(address + size);
                last.objects.push(index);
            }
            None => clusters.push(Cluster { addresses: address..address + size, objects: vec![index] }),
        }
    }
    clusters
}
