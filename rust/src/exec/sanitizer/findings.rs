//! What the sanitizer has found in a launch: one example for each line, or each pair of lines that race.

#![forbid(unsafe_code)]

use crate::abi::SourceLine;
use std::collections::BTreeMap;

/// The most that a report lists.
const MAX_LISTED: usize = 16;

/// The lower of a race's lines comes first. Any other finding has one.
pub type Lines = (SourceLine, Option<SourceLine>);

/// Of two examples the one with the lower rank is kept, whichever thread comes first.
pub type Rank = [u64; 4];

#[derive(Default)]
pub struct Findings(BTreeMap<Lines, (Rank, String)>);

impl Findings {
    pub fn add(&mut self, lines: Lines, rank: Rank, text: impl FnOnce() -> String) {
        if self.0.get(&lines).is_none_or(|(known, _)| rank < *known) {
            self.0.insert(lines, (rank, text()));
        }
    }

    /// A line of text for each.
    pub fn into_report(self) -> Option<String> {
        let more = self.0.len().checked_sub(MAX_LISTED).filter(|&more| more > 0);
        let listed = self.0.into_values().take(MAX_LISTED).map(|(_, text)| text);
        listed.chain(more.map(|more| format!("and {more} more"))).reduce(|report, line| report + "\n" + &line)
    }
}
