//! Connects a kernel to its launch: the arguments, the work-item functions and the images' properties.
//!
//! The item function has one pointer parameter for each of the kernel's parameters, which stands for its memory.

use super::ops::{Id, Op};
use super::promote::argument_value;
use crate::abi::{AccessKind, Geometry, argument_block, argument_offsets};
use crate::compiler::front::variable_symbol;
use crate::compiler::llvm::{Builder, Module, Opcode, Type, Value};
use crate::compiler::spec::{Fixed, NARROW_LIMIT, Spec, SpecializationConstant};
use crate::compiler::{KernelSignature, ParameterKind};
use rustc_hash::FxHashSet;

pub const ITEM_FUNCTION: &str = "item";

pub fn define_item_function(module: &Module, kernel: Value, signature: &KernelSignature, spec: &Spec) {
    let context = module.context();
    let types: Vec<Type> = kernel.parameters().iter().map(|parameter| parameter.ty()).collect();
    let declared = types.iter().map(|&ty| ty.is_pointer().then_some(ty));
    let variables = signature.variables.iter().map(|&index| module.global(&variable_symbol(index)).map(Value::ty));
    let pointers: Vec<Type> = declared.chain(variables).map(|ty| ty.unwrap_or(context.pointer())).collect();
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
    let arguments: Vec<Value> = function.parameters().into_iter().enumerate().take(types.len()).map(argument).collect();
    for (index, variable) in function.parameters().into_iter().enumerate().skip(types.len()) {
        // An initialiser or an earlier launch may have put its address into memory.
        if !signature.follows_pointers {
            function.add_parameter_attribute(index, "noalias");
        }
        Op::Escape.build(module, &builder, context.void(), &[variable]);
    }
    builder.call(kernel, &arguments);
    builder.ret(None);
}

/// Puts each hidden parameter in the place of its program variable, once all uses are inlined. All values become stale.
pub fn bind_program_variables(module: &Module, signature: &KernelSignature) {
    for (index, &variable) in (signature.declared_parameters().len()..).zip(&signature.variables) {
        let global = || module.global(&variable_symbol(variable));
        global().into_iter().for_each(Value::expand_constant_users);
        let Some(global) = global() else { continue };
        for user in global.users().into_iter().filter(|user| user.opcode().is_some()) {
            let parameter = user.block().function().parameters()[index];
            let uses = user.operands().into_iter().enumerate().filter(|&(_, operand)| operand == global);
            uses.for_each(|(place, _)| user.set_operand(place, parameter));
        }
    }
}

pub fn define_work_item_functions(module: &Module, signature: &KernelSignature, spec: &Spec) {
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
    define("_Z14get_local_sizej", 1, &|d| range.local_size(d));

    // The loops over work-items know only their own part of a range that has partial groups.
    let whole = signature.allows_partial_groups.then(|| argument_offsets(signature)[signature.parameters.len()]);
    let of_whole = |size, d| range.field(whole.unwrap_or(0) + size, d);
    define("_Z17get_global_offsetj", 0, &|d| of_whole(argument_block::OFFSET, d));
    define("_Z15get_global_sizej", 1, &|d| of_whole(argument_block::GLOBAL_SIZE, d));
    define("_Z14get_num_groupsj", 1, &|d| of_whole(argument_block::GROUPS, d));
    define("_Z23get_enqueued_local_sizej", 1, &|d| match whole {
        Some(_) => of_whole(argument_block::LOCAL_SIZE, d),
        None => range.local_size(d),
    });
    define("_Z12get_group_idj", 0, &|d| match whole {
        Some(_) => builder.add(range.group_id(d), of_whole(argument_block::FIRST_GROUP, d)),
        None => range.group_id(d),
    });
    if begin("_Z19get_local_linear_idv").is_some() {
        builder.ret(Some(builder.resize(range.local_linear_id(), 64, false)));
    }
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

    fn local_linear_id(&self) -> Value {
        if self.spec.geometry == Geometry::PackedGroups {
            return self.id(Id::Position(0));
        }
        let long = (0..3).rev().filter(|&d| self.spec.local_size.is_none_or(|local| local[d] > 1));
        long.fold(self.ty.zero(), |outer, d| {
            self.builder.add(self.builder.mul(outer, self.local_size(d)), self.local_id(d))
        })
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
    use Opcode::*;
    for parameter in function.parameters() {
        let (mut pending, mut seen, mut is_only_read) = (vec![parameter], FxHashSet::default(), true);
        while let Some(pointer) = pending.pop() {
            for user in pointer.users().into_iter().filter(|&user| seen.insert(user)) {
                match (Op::of(user), user.opcode()) {
                    (Some(Op::Outlined(AccessKind::Load) | Op::Escape), _) | (_, Some(LLVMICmp)) => {}
                    (_, Some(LLVMGetElementPtr | LLVMAddrSpaceCast | LLVMPHI | LLVMSelect)) => pending.push(user),
                    _ => is_only_read = false,
                }
            }
        }
        seen.retain(|&user| is_only_read && Op::of(user) == Some(Op::Escape));
        seen.into_iter().for_each(Value::erase);
    }
}
