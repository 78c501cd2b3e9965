//! What the sanitizer has found in a launch: one example for each line, or each pair of lines that race.

#![forbid(unsafe_code)]

use crate::abi::SourceLine;
use std::collections::BTreeMap;

/// The most that a report lists.
const MAX_LISTED: usize = 16;

/// The lower of a race's lines comes first. Any other finding has one.
pub type Lines = (SourceLine, Option<SourceLine>);

/// Of two examples the one with the lower rank is kept, whichever thread comes first.
pub type Rank = [u64; 6];

#[derive(Default)]
pub struct Findings {
    by_lines: BTreeMap<Lines, (Rank, String)>,
    /// There was a race, which the user has accepted.
    pub(super) has_accepted_race: bool,
}

impl Findings {
    pub(super) fn add(&mut self, lines: Lines, rank: Rank, text: impl FnOnce() -> String) {
        if self.by_lines.get(&lines).is_none_or(|(known, _)| rank < *known) {
            self.by_lines.insert(lines, (rank, text()));
        }
    }

    pub fn merge(&mut self, others: Findings) {
        self.has_accepted_race |= others.has_accepted_race;
        others.by_lines.into_iter().for_each(|(lines, (rank, text))| self.add(lines, rank, || text));
    }

    /// Whether the launch is free of bugs, accepted races included.
    pub fn is_clean(&self) -> bool {
        self.by_lines.is_empty() && !self.has_accepted_race
    }

    /// A line of text for each.
    pub fn into_report(self) -> Option<String> {
        let more = self.by_lines.len().checked_sub(MAX_LISTED).filter(|&more| more > 0);
        let listed = self.by_lines.into_values().take(MAX_LISTED).map(|(_, text)| text);
        listed.chain(more.map(|more| format!("and {more} more"))).reduce(|report, line| report + "\n" + &line)
    }
}
