//! What a kernel knows of its work-group, which decides what a launch may change about the groups.

#![forbid(unsafe_code)]

use crate::abi::{KernelSignature, ParameterKind};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Usage {
    /// Groups make no difference to it.
    #[default]
    IgnoresGroups,
    /// It asks for a local id, a group id or their sizes.
    KnowsGroups,
    /// Its work-items share local memory, meet at barriers or form sub-groups.
    Cooperates,
}

impl Usage {
    pub fn of_memory(signature: &KernelSignature) -> Usage {
        let shares = signature.local_bytes > 0 || signature.parameters.iter().any(|it| it.kind == ParameterKind::Local);
        if shares { Usage::Cooperates } else { Usage::IgnoresGroups }
    }

    /// What a call of this mangled name shows.
    pub fn of_builtin(name: &str) -> Usage {
        let mentions = |parts: &[&str]| parts.iter().any(|part| name.contains(part));
        if mentions(&["barrier", "work_group", "wait_group", "sub_group"]) {
            Usage::Cooperates
        } else if mentions(&["get_local_", "get_enqueued_", "get_group_id", "get_num_groups"]) {
            Usage::KnowsGroups
        } else {
            Usage::IgnoresGroups
        }
    }
}
