//! What stands for each value of the IR: a scalar if its shape is exact, and else a vector or a mask.

use super::simd::Simd;
use crate::compiler::analysis::shape::Shape;
use crate::compiler::ir::{self, FloatFormat, Function, Op};
use crate::compiler::llvm::{Context, Type, Value};
use crate::compiler::plan::LanePlan;
use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

pub struct Values<'a> {
    pub function: &'a Function,
    pub plan: &'a LanePlan,
    pub simd: Simd<'a>,
    /// `None` also for a member of a pack, which is extracted where it is used.
    defined: SecondaryMap<ir::Value, Option<Value>>,
    /// By leader, with their sizes.
    packs: FxHashMap<ir::Value, (Value, u64)>,
    /// Each member's leader and place.
    places: &'a FxHashMap<ir::Value, (ir::Value, u64)>,
    /// What each access has read.
    components: FxHashMap<ir::Value, Vec<Value>>,
}

impl<'a> Values<'a> {
    pub fn new(function: &'a Function, plan: &'a LanePlan, simd: Simd<'a>) -> Values<'a> {
        Values {
            function,
            plan,
            simd,
            defined: SecondaryMap::new(),
            packs: FxHashMap::default(),
            places: &plan.packs.places,
            components: FxHashMap::default(),
        }
    }

    /// For code on other lanes, to which all that is defined so far is uniform.
    pub fn across(&self, plan: &'a LanePlan, simd: Simd<'a>) -> Values<'a> {
        Values {
            function: self.function,
            plan,
            simd,
            defined: self.defined.clone(),
            packs: self.packs.clone(),
            places: self.places,
            components: self.components.clone(),
        }
    }

    pub fn is_scalar(&self, value: ir::Value) -> bool {
        self.plan.shapes.of(value).is_exact()
    }

    pub fn is_uniform(&self, value: ir::Value) -> bool {
        self.plan.shapes.is_uniform(value)
    }

    /// The type of one lane.
    pub fn scalar_type(&self, value: ir::Value) -> Type {
        llvm_type(self.simd.builder.context(), self.function.ty(value))
    }

    /// The type of what stands for a value.
    pub fn kept_type(&self, value: ir::Value) -> Type {
        match self.scalar_type(value) {
            ty if self.is_scalar(value) => ty,
            ty if ty.is_bool() => self.simd.mask_type,
            ty => ty.vector(self.simd.lanes),
        }
    }

    /// Takes a scalar, a vector, or for truth values also a mask.
    pub fn define(&mut self, value: ir::Value, result: Value) {
        self.defined[value] = Some(self.in_kept_form(value, result));
    }

    fn in_kept_form(&self, value: ir::Value, result: Value) -> Value {
        let simd = self.simd;
        match (self.is_scalar(value), result.ty().is_vector()) {
            (true, true) => simd.builder.member(result, 0),
            (true, false) => result,
            (false, is_vector) => {
                let vector = if is_vector { result } else { simd.splat(result) };
                if self.function.ty(value) == ir::Type::BOOL { simd.mask_of(vector) } else { vector }
            }
        }
    }

    pub fn define_pack(&mut self, leader: ir::Value, vector: Value) {
        let pack = &self.plan.packs.by_leader[&leader];
        pack.members.iter().for_each(|&member| self.defined[member] = None);
        self.packs.insert(leader, (vector, pack.size));
    }

    /// With its size.
    pub fn pack(&self, leader: ir::Value) -> (Value, u64) {
        self.packs[&leader]
    }

    pub fn define_components(&mut self, access: ir::Value, components: Vec<Value>) {
        self.components.insert(access, components);
    }

    pub fn component(&self, access: ir::Value, index: u64) -> Value {
        self.components[&access][index as usize]
    }

    /// The first lane of a uniform or affine value.
    pub fn scalar(&self, value: ir::Value) -> Value {
        assert!(self.is_scalar(value), "{value} is a vector");
        match self.function.op(value) {
            Op::Constant(words) => self.scalar_type(value).constant_from_words(words),
            _ => self.kept(value),
        }
    }

    /// All lanes of a value; a mask if it is a truth value.
    pub fn vector(&self, value: ir::Value) -> Value {
        let simd = self.simd;
        match self.plan.shapes.of(value) {
            Shape::Uniform if self.function.ty(value) == ir::Type::BOOL => {
                simd.splat(simd.builder.resize(self.scalar(value), simd.mask_type.bits(), true))
            }
            Shape::Uniform => simd.splat(self.scalar(value)),
            Shape::Affine(stride) => simd.counting(self.scalar(value), stride),
            Shape::Likely(_) | Shape::Varying => self.kept(value),
        }
    }

    pub fn vectors(&self, values: &[ir::Value]) -> Vec<Value> {
        values.iter().map(|&value| self.vector(value)).collect()
    }

    /// As [`Values::vector`], with `i1`s for truth values.
    pub fn plain_vector(&self, value: ir::Value) -> Value {
        let vector = self.vector(value);
        if self.function.ty(value) == ir::Type::BOOL { self.simd.truths(vector) } else { vector }
    }

    fn kept(&self, value: ir::Value) -> Value {
        self.defined[value].unwrap_or_else(|| {
            let (builder, (leader, place)) = (self.simd.builder, self.places[&value]);
            let (pack, size) = self.pack(leader);
            let extracted = match pack.ty().count() / size {
                1 => builder.member(pack, place),
                lanes => builder.pick(pack, (0..lanes).map(|lane| lane * size + place)),
            };
            self.in_kept_form(value, extracted)
        })
    }
}

fn llvm_type(context: &Context, ty: ir::Type) -> Type {
    match ty {
        ir::Type::Int(bits) => context.int(bits),
        ir::Type::Float(FloatFormat::Half) => context.half(),
        ir::Type::Float(FloatFormat::BFloat) => context.bfloat(),
        ir::Type::Float(FloatFormat::Single) => context.float(),
        ir::Type::Float(FloatFormat::Double) => context.double(),
        ir::Type::Void | ir::Type::Components { .. } => unreachable!("{ty} is no scalar"),
    }
}
