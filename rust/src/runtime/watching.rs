//! Tells the sanitizer about a launch's memory objects, and reads back what the launch did to them.

#![forbid(unsafe_code)]

use super::built_kernel::ArgumentValue;
use super::history::{Action, Deeds, Trace};
use super::memory::Memory;
use crate::abi::KernelSignature;
use crate::jit::{Filter, Footprint, ResourceError, Watch, WatchedBuffer};
use std::sync::Arc;

type Arguments<'a> = &'a [ArgumentValue<Arc<Memory>>];

pub fn memory_of(argument: &ArgumentValue<Arc<Memory>>) -> Option<&Memory> {
    if let ArgumentValue::Memory(memory) = argument { Some(memory) } else { None }
}

pub fn watch(arguments: Arguments, filter: Filter, records_footprints: bool) -> Result<Arc<Watch>, ResourceError> {
    let watch_one = |memory: &Memory| {
        let bytes = memory.bytes_in_storage();
        let set = memory.storage.contents.unless_set(bytes.clone())?;
        let was_never_written = set.as_ref().is_some_and(|set| !set.contains_any(bytes.clone()));
        let footprint = records_footprints.then(|| Footprint::new(memory.size)).transpose()?;
        Ok(WatchedBuffer { set, offset: bytes.start, was_never_written, footprint })
    };
    let buffers = arguments.iter().map(|argument| memory_of(argument).map(watch_one).transpose());
    Ok(Arc::new(Watch { buffers: buffers.collect::<Result<_, _>>()?, filter }))
}

pub fn deeds(signature: &KernelSignature, arguments: Arguments, watch: &Watch) -> Deeds {
    let mut traces = Vec::new();
    for ((parameter, argument), buffer) in signature.parameters.iter().zip(arguments).zip(&watch.buffers) {
        let (Some(memory), Some(WatchedBuffer { footprint: Some(footprint), offset, .. })) =
            (memory_of(argument), buffer)
        else {
            continue;
        };
        let Footprint { read, written, atomic } = footprint;
        for (action, set) in [(Action::Writes, written), (Action::UpdatesAtomically, atomic), (Action::Reads, read)] {
            let bytes: Vec<_> =
                set.runs(0..memory.size).into_iter().map(|run| offset + run.start..offset + run.end).collect();
            let (storage, argument) = (Arc::downgrade(&memory.storage), Some(parameter.name.clone()));
            traces.extend((!bytes.is_empty()).then_some(Trace { storage, action, bytes, argument }));
        }
    }
    Deeds { name: signature.name.clone(), traces }
}
