//! What the planner's steps are given.

use crate::abi::{Geometry, Object, Reduction};
use crate::compiler::analysis::alias::Aliasing;
use crate::compiler::analysis::divergence::Divergence;
use crate::compiler::analysis::shape::{Shape, Shapes};
use crate::compiler::ir::{Function, Value};
use crate::compiler::plan::kernel::Jam;
use crate::compiler::plan::packs::Packs;
use crate::compiler::spec::{Choice, Spec};
use crate::compiler::target::Target;
use crate::compiler::tuning::Tuning;
use rustc_hash::FxHashSet;

/// What a kernel is compiled for.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub spec: &'a Spec,
    pub choice: &'a Choice,
    pub target: &'a Target,
}

impl<'a> Request<'a> {
    pub fn tuning(self) -> &'a Tuning {
        &self.target.tuning
    }

    pub fn aliasing(self, function: &'a Function) -> Aliasing<'a> {
        Aliasing { function, distinct_buffers: self.spec.distinct_buffers }
    }
}

/// The decisions about the whole kernel, and the facts about one version of it.
#[derive(Clone, Copy)]
pub(super) struct VersionContext<'a> {
    pub function: &'a Function,
    pub request: Request<'a>,
    pub geometry: Geometry,
    pub lanes: u64,
    pub is_tiled: bool,
    pub jam: Option<&'a Jam>,
    pub objects: &'a [Object],
    pub reductions: &'a [Reduction],
    /// The objects that some access writes, if all that can be read of them can be written too.
    pub written_objects: &'a FxHashSet<Value>,
    pub divergence: &'a Divergence,
    pub packs: &'a Packs,
    /// The instructions at which a vector may bail out. The general version has none.
    pub may_bail_out: &'a FxHashSet<Value>,
    /// What is computed before each stretch, if the version runs in stretches.
    pub known_ahead: Option<&'a FxHashSet<Value>>,
}

impl<'a> VersionContext<'a> {
    pub fn shapes(&self) -> &'a Shapes {
        &self.divergence.shapes
    }

    pub fn shape(&self, value: Value) -> Shape {
        self.shapes().of(value)
    }

    pub fn is_uniform(&self, value: Value) -> bool {
        self.shapes().is_uniform(value)
    }

    pub fn is_packed(&self, access: Value) -> bool {
        self.packs.by_leader.contains_key(&access)
    }

    pub fn tuning(&self) -> &'a Tuning {
        self.request.tuning()
    }
}
