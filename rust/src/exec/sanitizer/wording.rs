//! Puts findings into words.

#![forbid(unsafe_code)]

use super::findings::{Findings, Rank};
use super::happens_before::Missing;
use super::numbering::linear;
use super::record::Record;
use super::shadow::LaunchShadow;
use crate::abi::UNTRACED_OBJECT;
use crate::abi::{Effect, FIRST_ARGUMENT_OBJECT, Layout, ORIGIN_OBJECT_SHIFT, Probe, RuntimeCall, Space, Storage, Use};

/// The work-items that NVIDIA's GPUs run in lock-step. AMD's run as many or twice as many.
const WARP_ITEMS: u64 = 32;

#[derive(Clone, Copy)]
pub struct Race {
    pub object: usize,
    pub offset: u64,
    pub records: [Record; 2],
    pub missing: Missing,
}

impl Race {
    pub fn rank(&self) -> Rank {
        let [one, other] = self.records.map(|record| record.item);
        let [earlier, later] = self.records.map(|record| record.site.into());
        [self.object as u64, self.offset, one.min(other), one.max(other), earlier, later]
    }
}

/// An uninitialised value that a work-item has used.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Misuse {
    pub item: u64,
    pub origin: u64,
}

pub struct Wording<'a> {
    pub kernel: &'a str,
    pub layout: &'a Layout,
    pub shadow: &'a LaunchShadow,
}

impl Wording<'_> {
    pub fn add_race(&self, findings: &mut Findings, race: Race) {
        let mut sides = race.records.map(|record| (self.probe(record.site), record));
        sides.sort_by_key(|&(probe, record)| (!probe.effect.writes(), &probe.place, record.item));
        let (mut lines, filter) = (sides.map(|(probe, _)| probe.place.clone()), &self.shadow.watch.filter);
        if filter.ignores_races || lines.iter().any(|line| filter.accepts(self.kernel, Some(line))) {
            findings.has_accepted_race |= !filter.ignores_races;
            return;
        }
        lines.sort();
        let [lower, higher] = lines;
        findings.add((lower, Some(higher)), race.rank(), || {
            let [first, second] = sides.map(|(probe, record)| self.side(probe, record));
            let element = self.element(race.object, race.offset, sides[0].0.component_bytes);
            format!("{}: data race on {element}: {first}, and {second}, {}", self.kernel, self.cause(race, sides[0].0))
        });
    }

    /// For an asynchronous copy that is still under way when its group ends.
    pub fn add_unawaited_copy(&self, findings: &mut Findings, copy: Record) {
        let (place, filter) = (&self.probe(copy.site).place, &self.shadow.watch.filter);
        if !filter.ignores_races && !filter.accepts(self.kernel, Some(place)) {
            let what = "data race: the group ends with no wait_group_events for this asynchronous copy";
            let text = || format!("{}, {place}: {what}, in {}", self.kernel, self.work_item(copy.item));
            findings.add((place.clone(), Some(place.clone())), [u64::MAX, copy.item, copy.site.into(), 0, 0, 0], text);
        }
    }

    pub fn add_misuse(&self, findings: &mut Findings, site: u32, Misuse { item, origin }: Misuse) {
        let RuntimeCall::Uninitialised(used_as, place) = &self.layout.runtime_calls[site as usize] else { return };
        let filter = &self.shadow.watch.filter;
        if filter.ignores_uninitialised || filter.accepts(self.kernel, Some(place)) {
            return;
        }
        let action = match used_as {
            Use::Branch => "branches on",
            Use::Address => "takes an address from",
            Use::Print => "prints",
            Use::Atomic => "makes an atomic update with",
            Use::Store => "stores",
        };
        findings.add((place.clone(), None), [item, site.into(), origin, 0, 0, 0], || {
            let (source, advice) = self.origin(origin);
            format!(
                "{}, {place}: {action} an uninitialised value{source}, in {}{advice}",
                self.kernel,
                self.work_item(item)
            )
        });
    }

    fn probe(&self, site: u32) -> &Probe {
        self.layout.runtime_calls[site as usize].as_probe().expect("a record names a probe")
    }

    fn work_item(&self, item: u64) -> String {
        let [x, y, z] = self.shadow.numbering.global_id(item);
        format!("work-item ({x}, {y}, {z})")
    }

    fn element(&self, object: usize, offset: u64, accessed_bytes: u64) -> String {
        let object = &self.layout.objects[object];
        format!("{}[{}]", object.name, offset / object.element_bytes.unwrap_or(accessed_bytes))
    }

    fn side(&self, probe: &Probe, record: Record) -> String {
        let action = match probe.effect {
            Effect::Read => "reads it",
            Effect::Write => "writes it",
            Effect::AtomicRead => "reads it atomically",
            Effect::AtomicUpdate => "updates it atomically",
            Effect::AsyncRead => "reads it by an asynchronous copy",
            Effect::AsyncWrite => "writes it by an asynchronous copy",
        };
        format!("{} {action} in {}", probe.place, self.work_item(record.item))
    }

    fn cause(&self, race: Race, probe: &Probe) -> String {
        let range = &self.shadow.range;
        let Some(local) = range.local.map(|sizes| sizes.map(|it| it as u64)).or(self.shadow.numbering.chosen_local())
        else {
            return "with nothing to order them".into();
        };
        let [(group, place), (other_group, other_place)] = race.records.map(|record| {
            let id = self.shadow.numbering.global_id(record.item);
            let id = [0, 1, 2].map(|it| id[it] - range.offset[it] as u64);
            ([0, 1, 2].map(|it| id[it] / local[it]), linear([0, 1, 2].map(|it| id[it] % local[it]), local))
        });
        let is_plain = race.records.iter().all(|it| matches!(it.effect, Effect::Read | Effect::Write));
        let may_count_on_warp = is_plain && place / WARP_ITEMS == other_place / WARP_ITEMS;
        match race.missing {
            _ if group != other_group => "in work-groups that no barrier can order".into(),
            Missing::Wait => "with no wait_group_events between".into(),
            missing if missing == Missing::Fence || probe.is_timeless && self.layout.has_barriers => {
                let memory = if probe.space == Space::Local { "LOCAL" } else { "GLOBAL" };
                format!("with no barrier between that has CLK_{memory}_MEM_FENCE")
            }
            _ if may_count_on_warp => {
                "with no barrier between; the code may count on a warp's lock-step, which OpenCL does not promise"
                    .into()
            }
            _ => "with no barrier between".into(),
        }
    }

    /// A clause that names it, and one with advice. Either may be empty.
    fn origin(&self, origin: u64) -> (String, String) {
        let (index, offset) = ((origin >> ORIGIN_OBJECT_SHIFT) as usize, origin % (1 << ORIGIN_OBJECT_SHIFT));
        let source = match self.layout.objects.get(index).filter(|_| index > UNTRACED_OBJECT) {
            None => String::new(),
            Some(variable) if variable.storage == Storage::None => {
                return (format!(", from {}", variable.name), String::new());
            }
            Some(_) => format!(", from {}", self.element(index, offset, 1)),
        };
        let was_never_written = |index: &usize| {
            let buffer = index.checked_sub(FIRST_ARGUMENT_OBJECT).and_then(|it| self.shadow.watch.buffer(it));
            buffer.is_some_and(|it| it.was_never_written)
        };
        // A value keeps no origin through local or private memory, so each input that it may have come from is named.
        let is_copy = self.layout.objects.get(index).is_none_or(|it| it.space != Space::Global);
        let is_read = |call: &RuntimeCall, index: usize| matches!(call, RuntimeCall::UnsetBytes { objects, .. } if objects.contains(&index));
        let inputs = (0..self.layout.objects.len())
            .filter(|&it| is_copy && self.layout.runtime_calls.iter().any(|call| is_read(call, it)));
        let names = match was_never_written(&index) {
            true => vec!["that buffer"],
            false => inputs.filter(was_never_written).map(|it| self.layout.objects[it].name.as_str()).collect(),
        };
        let advice = (!names.is_empty())
            .then(|| format!("; nothing has written to {}, which may lack a putWriteBuffer", names.join(" or ")));
        (source, advice.unwrap_or_default())
    }
}
