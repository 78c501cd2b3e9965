//! One piece of a kernel's machine code, with what the autotuner needs to know of it.

#![forbid(unsafe_code)]

use crate::abi::Geometry;
use crate::compiler::{Candidate, Choice, Loops, SpecializationCandidate};
use crate::exec::Code;
use std::sync::Arc;
use std::time::Duration;

/// The autotuner never looks at the code, so its tests have none.
pub struct Variant<C = Arc<Code>> {
    pub code: C,
    /// What the compiler was asked for.
    pub choice: Choice,
    /// What it settled on.
    pub geometry: Geometry,
    pub unit_rows: u64,
    pub lanes: u64,
    pub loops: Loops,
    /// The most promising first.
    pub candidates: Vec<Candidate>,
    pub specialization_candidates: Vec<SpecializationCandidate>,
    pub compile_time: Duration,
}

impl<C> Variant<C> {
    /// This variant's choice, held to its geometry and its units' rows. Code that is derived from that can share a
    /// launch with it.
    pub fn settled_choice(&self) -> Choice {
        Choice { geometry: Some(self.geometry), unit_rows: Some(self.unit_rows), ..self.choice.clone() }
    }

    pub fn describe(&self) -> String {
        let Choice { constants, speculation, .. } = &self.choice;
        format!("on {} lanes ({} values compiled in, speculation: {speculation:?})", self.lanes, constants.len())
    }
}
