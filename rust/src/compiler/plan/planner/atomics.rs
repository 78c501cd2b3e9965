//! Decides how the lanes of an atomic operation are applied.

use super::bounds::is_local;
use super::context::VersionContext;
use crate::abi::AtomicKind;
use crate::compiler::ir::Value;
use crate::compiler::plan::accesses::{Address, AtomicPlan, Update};

pub fn plan_atomic(context: &VersionContext, value: Value, kind: AtomicKind, address: &Address) -> AtomicPlan {
    let function = context.function;
    let (access, is_used) = (function.access(value).expect("an access"), !function.users(value).is_empty());
    let can_combine = kind.identity(access.component_bits).is_some();
    let update = |is_shared: bool| match can_combine {
        _ if context.lanes == 1 => Update::OneLane,
        true if address.index.is_none() => Update::Combined,
        true if !is_shared && !is_used && context.is_uniform(access.values[0]) => Update::Unrolled,
        true if !is_shared && !is_used => Update::UnrolledWithIdentity,
        // Loading all lanes first overlaps their cache misses, and most then have nothing to write.
        _ if is_shared && kind.is_extremum() => Update::FilteredLoop,
        _ => Update::Loop,
    };
    // One thread runs a whole group.
    let is_local = is_local(context, access);
    let may_be_privatized = context.reductions.iter().any(|it| Some(it.object) == function.known_object(access));
    AtomicPlan {
        kind,
        is_aligned: access.offset_alignment >= access.bytes(),
        is_used,
        shared: (!is_local).then(|| update(true)),
        unshared: (is_local || may_be_privatized).then(|| update(false)),
    }
}
