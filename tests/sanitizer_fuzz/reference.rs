//! A slow checker that shares nothing with the sanitizer. It lists each byte's accesses, and compares every pair.

use crate::program::{Action, Array, Program, Statement};
use std::collections::{BTreeSet, HashMap};

pub struct Verdict {
    /// The pairs of statements that race, the earlier first.
    pub races: BTreeSet<(usize, usize)>,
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

/// The global array starts unset.
pub fn check(program: &Program) -> Verdict {
    let items = program.groups * program.group_items;
    let mut bytes: HashMap<(Array, usize, usize), Vec<Touch>> = HashMap::new();
    let (mut is_sum_set, mut uses_unset_value, mut races) = (vec![false; items], false, BTreeSet::new());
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

                let touch =
                    Touch { statement, group, item, action, stored: program.stored_byte(action, statement, item) };
                let racing = earlier.iter().filter(|other| race(program, access.array, other, &touch));
                races.extend(racing.map(|other| (other.statement, statement)));
                earlier.push(touch);
            }
        }
    }
    Verdict { races, uses_unset_value: uses_unset_value || is_sum_set.contains(&false) }
}

fn race(program: &Program, array: Array, earlier: &Touch, later: &Touch) -> bool {
    let fences = |statement: &Statement| matches!(*statement, Statement::Barrier { local, global } if if array == Array::Local { local } else { global });
    let is_fenced =
        earlier.group == later.group && program.statements[earlier.statement..later.statement].iter().any(fences);
    let is_harmless = match earlier.stored {
        Some(_) => earlier.stored == later.stored,
        None => earlier.action == later.action,
    };
    earlier.item != later.item && !is_fenced && !is_harmless
}
