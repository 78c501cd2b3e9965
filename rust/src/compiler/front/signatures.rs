//! Reads a kernel's declaration from the metadata that Clang attaches to it.

#![forbid(unsafe_code)]

use super::error::Refusal;
use crate::abi::ProgramVariable;
use crate::compiler::llvm::{Module, Value};
use crate::compiler::{ImageAccess, ImageShape, Parameter, ParameterKind};

pub fn parameters(module: &Module, kernel: Value) -> Result<Vec<Parameter>, Refusal> {
    let texts = |key| kernel.metadata(key).into_iter().map(Value::metadata_text).collect::<Vec<_>>();
    let [names, types, base_types, qualifiers, accesses] = [
        "kernel_arg_name",
        "kernel_arg_type",
        "kernel_arg_base_type",
        "kernel_arg_type_qual",
        "kernel_arg_access_qual",
    ]
    .map(texts);
    let spaces = kernel.metadata("kernel_arg_addr_space");
    let values = kernel.parameters();
    if values.len() != names.len() {
        return Err(Refusal::UnpassableParameters { kernel: kernel.name() });
    }
    let describe = |(i, value): (usize, Value)| {
        let kind = match (image_shape(&base_types[i]), spaces[i].as_int()) {
            (Some(shape), _) => {
                let access = match accesses[i].as_str() {
                    "write_only" => ImageAccess::WriteOnly,
                    "read_write" => ImageAccess::ReadWrite,
                    _ => ImageAccess::ReadOnly,
                };
                ParameterKind::Image { shape, access }
            }
            _ if base_types[i] == "sampler_t" => ParameterKind::Sampler,
            // The metadata numbers address spaces as SPIR does, whatever the target.
            (_, Some(1)) => ParameterKind::Global,
            (_, Some(2)) => ParameterKind::Constant,
            (_, Some(3)) => ParameterKind::Local,
            _ if value.ty().is_pointer() && value.by_value_type().is_none() => {
                return Err(Refusal::UnpassableParameter(names[i].clone()));
            }
            _ => ParameterKind::Value { size: module.size_of(value.by_value_type().unwrap_or(value.ty())) as usize },
        };
        let has = |qualifier| qualifiers[i].split(' ').any(|word| word == qualifier);
        Ok(Parameter {
            name: names[i].clone(),
            type_name: types[i].clone(),
            kind,
            is_const: has("const"),
            is_restrict: has("restrict"),
            is_volatile: has("volatile"),
        })
    };
    values.into_iter().enumerate().map(describe).collect()
}

/// The hidden parameter through which a kernel gets a variable of its program.
pub fn parameter_for(variable: &ProgramVariable) -> Parameter {
    Parameter {
        name: variable.name.clone(),
        type_name: String::new(),
        kind: ParameterKind::Global,
        is_const: variable.is_read_only,
        is_restrict: false,
        is_volatile: false,
    }
}

fn image_shape(type_name: &str) -> Option<ImageShape> {
    Some(match type_name {
        "image1d_t" => ImageShape::D1,
        "image1d_buffer_t" => ImageShape::D1Buffer,
        "image1d_array_t" => ImageShape::D1Array,
        "image2d_t" => ImageShape::D2,
        "image2d_array_t" => ImageShape::D2Array,
        "image3d_t" => ImageShape::D3,
        _ => return None,
    })
}

/// The three sizes of `attribute`, if the kernel has it.
pub fn group_size(kernel: Value, attribute: &str) -> Option<[usize; 3]> {
    let sizes: Option<Vec<_>> =
        kernel.metadata(attribute).iter().map(|size| Some(size.as_int()? as u32 as usize)).collect();
    sizes?.try_into().ok()
}

pub fn attributes(kernel: Value) -> String {
    let sizes = ["reqd_work_group_size", "work_group_size_hint"]
        .map(|attribute| group_size(kernel, attribute).map(|[x, y, z]| format!("{attribute}({x},{y},{z})")));
    sizes.into_iter().chain([vector_type_hint(kernel)]).flatten().collect::<Vec<_>>().join(" ")
}

fn vector_type_hint(kernel: Value) -> Option<String> {
    let [sample, is_signed] = kernel.metadata("vec_type_hint")[..] else { return None };
    let ty = sample.ty();
    let sign = if ty.element().is_int() && is_signed.is_zero() { "u" } else { "" };
    let element = match (ty.element().is_int(), ty.bits()) {
        (true, 8) => "char",
        (true, 16) => "short",
        (true, 32) => "int",
        (true, _) => "long",
        (false, 16) => "half",
        (false, 32) => "float",
        (false, _) => "double",
    };
    let width = if ty.is_vector() { ty.count().to_string() } else { String::new() };
    Some(format!("vec_type_hint({sign}{element}{width})"))
}
