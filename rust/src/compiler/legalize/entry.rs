//! Connects a kernel to its launch: the arguments, the work-item functions and the images' properties.
//!
//! The item function has one pointer parameter for each of the kernel's parameters, which stands for its memory.

use super::ops::{Id, Op};
use super::promote::argument_value;
use crate::abi::{AccessKind, Geometry, argument_block, argument_offsets};
use crate::compiler::llvm::{Builder, Module, Opcode, Type, Value};
use crate::compiler::spec::{Fixed, NARROW_LIMIT, Spec, SpecializationConstant};
use crate::compiler::{KernelSignature, ParameterKind};
use rustc_hash::FxHashSet;

pub const ITEM_FUNCTION: &str = "item";

pub fn define_item_function(module: &Module, kernel: Value, signature: &KernelSignature, spec: &Spec) {
    let context = module.context();
    let types: Vec<Type> = kernel.parameters().iter().map(|parameter| parameter.ty()).collect();
    let pointers: Vec<Type> = types.iter().map(|&ty| if ty.is_pointer() { ty } else { context.pointer() }).collect();
    let function = module.add_function(ITEM_FUNCTION, context.void().function(&pointers));
    function.add_attribute("nounwind");
    function.add_attribute("convergent");
    let builder = Builder::new(context);
    builder.at_end(function.append_block("entry"));

    let offsets = argument_offsets(signature);
    let argument = |(index, memory): (usize, Value)| match (signature.parameters[index].kind, spec.fixed[index]) {
        (_, Fixed::Sampler(bits)) => builder.cast(Opcode::LLVMIntToPtr, builder.i64(bits.into()), types[index]),
        (kind, _) if kind == ParameterKind::Sampler || !types[index].is_pointer() => {
            argument_value(module, &builder, types[index], offsets[index])
        }
        (kind, _) => {
            if spec.distinct_buffers || matches!(kind, ParameterKind::Local | ParameterKind::Value { .. }) {
                function.add_parameter_attribute(index, "noalias");
            }
            Op::Escape.build(module, &builder, context.void(), &[memory]);
            memory
        }
    };
    let arguments: Vec<Value> = function.parameters().into_iter().enumerate().map(argument).collect();
    builder.call(kernel, &arguments);
    builder.ret(None);
}

pub fn define_work_item_functions(module: &Module, spec: &Spec) {
    let builder = Builder::new(module.context());
    let range = Range { module, builder: &builder, spec, ty: module.context().int(spec.id_bits()) };
    let begin = |name: &str| {
        let function = module.function(name)?;
        function.drop_assumptions();
        function.add_attribute("alwaysinline");
        builder.at_end(function.append_block("entry"));
        Some(function)
    };
    let define = |name: &str, beyond: i64, of_dimension: &dyn Fn(usize) -> Value| {
        let Some(function) = begin(name) else { return };
        let asked = function.parameters()[0];
        let choose = |other, d| builder.select(builder.eq(asked, builder.i32(d as i64)), of_dimension(d), other);
        builder.ret(Some(builder.resize((0..3).fold(range.ty.int(beyond), choose), 64, false)));
    };
    define("_Z13get_global_idj", 0, &|d| range.global_id(d));
    define("_Z12get_local_idj", 0, &|d| range.local_id(d));
    define("_Z12get_group_idj", 0, &|d| range.group_id(d));
    define("_Z17get_global_offsetj", 0, &|d| range.field(argument_block::OFFSET, d));
    define("_Z15get_global_sizej", 1, &|d| range.field(argument_block::GLOBAL_SIZE, d));
    define("_Z14get_local_sizej", 1, &|d| range.local_size(d));
    define("_Z14get_num_groupsj", 1, &|d| range.field(argument_block::GROUPS, d));
    if begin("_Z12get_work_dimv").is_some() {
        builder.ret(Some(argument_value(module, &builder, module.context().int(32), argument_block::DIMENSIONS)));
    }
}

/// Builds the index space's values in the narrowest type that the launch allows.
struct Range<'a, 'c> {
    module: &'a Module<'c>,
    builder: &'a Builder<'c>,
    spec: &'a Spec,
    ty: Type,
}

impl Range<'_, '_> {
    fn bounded(&self, call: Value) -> Value {
        if self.spec.narrow {
            call.set_result_range(NARROW_LIMIT + 1);
        }
        call
    }

    fn field(&self, first: u64, dimension: usize) -> Value {
        self.bounded(argument_value(self.module, self.builder, self.ty, first + 8 * dimension as u64))
    }

    fn id(&self, id: Id) -> Value {
        self.bounded(Op::Id.build(self.module, self.builder, self.ty, &[self.builder.i32(id.code())]))
    }

    fn local_size(&self, dimension: usize) -> Value {
        match self.spec.local_size {
            Some(size) => self.ty.int(size[dimension] as i64),
            None => self.field(argument_block::LOCAL_SIZE, dimension),
        }
    }

    fn global_id(&self, dimension: usize) -> Value {
        if self.spec.geometry != Geometry::PackedGroups {
            return self.id(Id::Global(dimension));
        }
        let group_start = self.builder.mul(self.group_id(dimension), self.local_size(dimension));
        self.builder
            .add(self.builder.add(group_start, self.field(argument_block::OFFSET, dimension)), self.local_id(dimension))
    }

    fn past_offset(&self, dimension: usize) -> Value {
        self.builder.sub(self.global_id(dimension), self.field(argument_block::OFFSET, dimension))
    }

    fn local_id(&self, dimension: usize) -> Value {
        let counted = match self.spec.geometry {
            Geometry::Groups { .. } => return self.id(Id::Position(dimension)),
            Geometry::Flat { .. } => self.past_offset(dimension),
            Geometry::PackedGroups => {
                (0..dimension).fold(self.id(Id::Position(0)), |place, d| self.builder.udiv(place, self.local_size(d)))
            }
        };
        self.builder.urem(counted, self.local_size(dimension))
    }

    fn group_id(&self, dimension: usize) -> Value {
        match self.spec.geometry {
            Geometry::Flat { .. } => self.builder.udiv(self.past_offset(dimension), self.local_size(dimension)),
            _ => self.id(Id::Group(dimension)),
        }
    }
}

pub fn resolve_image_properties(module: &Module, function: Value, signature: &KernelSignature, spec: &Spec) {
    let Some(query) = module.function("__joclrs_image_property") else { return };
    let builder = Builder::new(module.context());
    let (offsets, parameters) = (argument_offsets(signature), function.parameters());
    let images: Vec<usize> = (0..parameters.len())
        .filter(|&i| matches!(signature.parameters[i].kind, ParameterKind::Image { .. }))
        .collect();

    for call in query.users() {
        let (image, which) = (call.operand(0), call.operand(1).as_int().expect("a constant property") as usize);
        builder.before(call);
        let property = |index: usize| match spec.fixed[index] {
            Fixed::ImageFormat(format) if which < format.len() => builder.i64(format[which].into()),
            _ => argument_value(module, &builder, call.ty(), offsets[index] + 8 * which as u64),
        };
        // An image that was chosen at run time is recognised by its address.
        let choose =
            |other, &index: &usize| builder.select(builder.eq(image, parameters[index]), property(index), other);
        call.replace_with(match images.iter().find(|&&index| parameters[index] == image) {
            Some(&index) => property(index),
            None => images.iter().fold(builder.i64(0), choose),
        });
    }
}

/// Puts each specialization constant in the place of the argument that it fixes.
pub fn specialize_arguments(module: &Module, function: Value, constants: &[SpecializationConstant]) {
    if constants.is_empty() {
        return;
    }
    for call in function.instructions().into_iter().filter(|&it| Op::of(it) == Some(Op::Argument)) {
        let place = (call.operand(0).as_int().expect("a constant") as u64, u64::from(call.ty().bits()));
        if let Some(constant) = constants.iter().find(|constant| (constant.offset, 8 * constant.bytes) == place) {
            let bits = call.ty().with_int_bits(call.ty().bits()).int(constant.value as i64);
            call.replace_with(Builder::new(module.context()).before(call).bitcast(bits, call.ty()));
        }
    }
}

/// Tells LLVM that no barrier or atomic changes a parameter's memory, where the kernel only reads it.
pub fn release_read_only_parameters(function: Value) {
    for parameter in function.parameters() {
        let (mut pending, mut seen, mut is_only_read) = (vec![parameter], FxHashSet::default(), true);
        while let Some(pointer) = pending.pop() {
            for user in pointer.users().into_iter().filter(|&user| seen.insert(user)) {
                match (Op::of(user), user.opcode()) {
                    (Some(Op::Outlined(AccessKind::Load) | Op::Escape), _) | (_, Some(Opcode::LLVMICmp)) => {}
                    (_, Some(Opcode::LLVMGetElementPtr | Opcode::LLVMPHI | Opcode::LLVMSelect)) => pending.push(user),
                    _ => is_only_read = false,
                }
            }
        }
        seen.retain(|&user| is_only_read && Op::of(user) == Some(Op::Escape));
        seen.into_iter().for_each(Value::erase);
    }
}
