//! A slow checker that shares nothing with the sanitizer. It lists each byte's accesses, and compares every pair.

use crate::program::{Action, Array, Program, Statement};
use std::collections::{BTreeSet, HashMap};

pub struct Verdict {
    /// The pairs of statements that race, the earlier first.
    pub races: BTreeSet<(usize, usize)>,
    /// Unordered stores of one value to a byte on which another value or an atomic races. A report may name these too.
    pub bystanders: BTreeSet<(usize, usize)>,
    /// Means nothing if there is a race.
    pub uses_unset_value: bool,
}

struct Touch {
    statement: usize,
    group: usize,
    item: usize,
    action: Action,
    stored: Option<u8>,
}

/// The earlier first.
type Pair<'a> = (&'a Touch, &'a Touch);

/// The global array starts unset.
pub fn check(program: &Program) -> Verdict {
    let items = program.groups * program.group_items;
    let mut bytes: HashMap<(Array, usize, usize), Vec<Touch>> = HashMap::new();
    let (mut is_sum_set, mut uses_unset_value) = (vec![false; items], false);
    for (statement, what) in program.statements.iter().enumerate() {
        let access = match what {
            Statement::Access(access) => access,
            Statement::ClearSum => {
                is_sum_set.fill(true);
                continue;
            }
            Statement::Barrier { .. } => continue,
        };
        for (item, is_sum_set) in is_sum_set.iter_mut().enumerate() {
            let (group, action) = (item / program.group_items, access.action);
            let Some(first) = program.place(access, group, item % program.group_items) else { continue };
            for byte in first..first + access.bytes {
                let owner = if access.array == Array::Local { group } else { 0 };
                let earlier = bytes.entry((access.array, owner, byte)).or_default();
                let is_set = earlier.iter().any(|touch| touch.action != Action::Load);
                *is_sum_set &= is_set || action != Action::Load;
                uses_unset_value |= !is_set && action == Action::AtomicAdd;
                let stored = program.stored_byte(action, statement, item);
                earlier.push(Touch { statement, group, item, action, stored });
            }
        }
    }
    let (mut races, mut bystanders) = (BTreeSet::new(), BTreeSet::new());
    for (&(array, ..), touches) in &bytes {
        let pairs = touches.iter().enumerate().flat_map(|(at, later)| touches[..at].iter().map(move |it| (it, later)));
        let (harmless, racing): (Vec<_>, Vec<_>) =
            pairs.filter(|&pair| is_unordered(program, array, pair)).partition(|&pair| is_harmless(pair));
        let statements = |&(earlier, later): &Pair| (earlier.statement, later.statement);
        let are_stores = |(earlier, later): &&Pair| earlier.stored.is_some() && later.stored.is_some();
        races.extend(racing.iter().map(statements));
        if racing.iter().any(|(earlier, later)| earlier.action != Action::Load && later.action != Action::Load) {
            bystanders.extend(harmless.iter().filter(are_stores).map(statements));
        }
    }
    Verdict { races, bystanders, uses_unset_value: uses_unset_value || is_sum_set.contains(&false) }
}

fn is_unordered(program: &Program, array: Array, (earlier, later): Pair) -> bool {
    let fences = |statement: &Statement| match *statement {
        Statement::Barrier { local, .. } if array == Array::Local => local,
        Statement::Barrier { global, .. } => global,
        _ => false,
    };
    let is_fenced =
        earlier.group == later.group && program.statements[earlier.statement..later.statement].iter().any(fences);
    earlier.item != later.item && !is_fenced
}

fn is_harmless((earlier, later): Pair) -> bool {
    match earlier.stored {
        Some(_) => earlier.stored == later.stored,
        None => earlier.action == later.action,
    }
}
