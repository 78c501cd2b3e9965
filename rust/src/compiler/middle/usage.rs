//! What a kernel knows of its work-group, which decides what a launch may change about the groups.

use crate::compiler::llvm::Module;
use crate::compiler::{KernelSignature, ParameterKind};
use rustc_hash::FxHashSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Usage {
    /// Groups make no difference to it.
    IgnoresGroups,
    /// It asks for a local id, a group id or their sizes.
    KnowsGroups,
    /// Its work-items share local memory or meet at barriers.
    Cooperates,
}

impl Usage {
    pub fn of(module: &Module, signature: &KernelSignature) -> Usage {
        if signature.local_bytes > 0 || signature.parameters.iter().any(|it| it.kind == ParameterKind::Local) {
            return Usage::Cooperates;
        }
        let mut pending: Vec<_> = module.function(&signature.name).into_iter().collect();
        let mut seen = FxHashSet::default();
        let mut usage = Usage::IgnoresGroups;
        while let Some(function) = pending.pop() {
            if function.is_declaration() {
                usage = usage.max(Usage::of_builtin(&function.name()));
            }
            pending.extend(function.instructions().iter().filter_map(|it| it.callee()).filter(|&it| seen.insert(it)));
        }
        usage
    }

    fn of_builtin(name: &str) -> Usage {
        let mentions = |parts: &[&str]| parts.iter().any(|part| name.contains(part));
        if mentions(&["barrier", "work_group", "wait_group"]) {
            Usage::Cooperates
        } else if mentions(&["get_local_", "get_group_id", "get_num_groups"]) {
            Usage::KnowsGroups
        } else {
            Usage::IgnoresGroups
        }
    }
}
