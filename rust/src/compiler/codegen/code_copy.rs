//! What differs between the copies of a block: the two versions of the body, and a loop's fast and checked copy.

use crate::compiler::ir;
use crate::compiler::llvm::{Block, Builder, Value};
use crate::compiler::plan::{AccessPlans, GuardPlan, Version};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

#[derive(Clone, Copy)]
pub struct CodeCopy<'a> {
    pub accesses: &'a AccessPlans,
    pub guards: &'a FxHashMap<ir::Value, GuardPlan>,
    /// In the speculative version, starts the vector again in the general one.
    pub bailout: Option<Block>,
    /// In a fast copy, starts the iteration again in the checked one.
    pub checked_copy: Option<Block>,
    /// In a fast copy, and in a stretch, whose iterations are its work-items.
    pub iteration: Option<&'a Iteration<'a>>,
    pub uniform_in_stretch: Option<&'a FxHashMap<ir::Value, Value>>,
}

impl<'a> CodeCopy<'a> {
    /// For a version as it stands.
    pub fn of(version: &'a Version, bailout: Option<Block>) -> CodeCopy<'a> {
        let Version { accesses, guards, .. } = version;
        CodeCopy { accesses, guards, bailout, checked_copy: None, iteration: None, uniform_in_stretch: None }
    }
}

/// A recurrence's value in the first lane and the first iteration, and what each iteration adds.
#[derive(Clone, Copy)]
pub struct StartAndStep {
    pub start: Value,
    pub step: Value,
}

impl StartAndStep {
    /// `iteration` is an `i64`.
    pub fn at(self, builder: &Builder, iteration: Value) -> Value {
        builder.add(self.start, builder.mul(builder.resize(iteration, self.step.ty().bits(), false), self.step))
    }
}

/// What an access has in place of a check.
#[derive(Clone, Copy)]
pub struct Hoisted {
    /// The offset of the lowest lane, as the range check has seen it.
    pub offset: StartAndStep,
    /// The pointer to that lane in the first iteration.
    pub first: Value,
    /// In a loop, the number of the last iteration that was checked.
    pub last_iteration: Option<Value>,
}

pub type HoistedAccesses = BTreeMap<ir::Value, Hoisted>;

/// One iteration of a fast copy.
pub struct Iteration<'a> {
    pub hoisted: &'a HoistedAccesses,
    /// Counted from 0.
    pub number: Value,
    /// Each step that an access has, and its product with the number.
    pub distances: Vec<(Value, Value)>,
}

impl<'a> Iteration<'a> {
    pub fn new(builder: &Builder, hoisted: &'a HoistedAccesses, number: Value) -> Iteration<'a> {
        let mut distances: Vec<(Value, Value)> = Vec::new();
        for step in hoisted.values().map(|it| it.offset.step).filter(|step| !step.is_zero()) {
            if distances.iter().all(|&(known, _)| known != step) {
                distances.push((step, builder.mul(number, step)));
            }
        }
        Iteration { hoisted, number, distances }
    }

    /// How far an access has moved since the first iteration.
    pub fn distance(&self, hoisted: Hoisted) -> Value {
        let step = hoisted.offset.step;
        self.distances.iter().find(|&&(known, _)| known == step).map_or(step.ty().zero(), |&(_, distance)| distance)
    }
}
