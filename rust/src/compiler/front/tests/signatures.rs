//! What a kernel's signature tells of its declaration.

use super::{built, kernel_names};
use crate::compiler::{ImageAccess, ImageShape, ParameterKind::*};

#[test]
fn parameters_are_described() {
    let source = "typedef struct { char a; float3 b; } Pair;
        kernel void k(global const float4 *restrict in, constant int *table, local volatile uint *counts, Pair pair,
                      unsigned char byte, float3 point, write_only image2d_array_t layers, sampler_t sampler) {}";
    let program = built(source, "").program;
    let parameters = &program.kernels()[0].signature.parameters;
    let found: Vec<_> = parameters.iter().map(|p| (p.name.as_str(), p.type_name.as_str(), p.kind)).collect();
    let expected = [
        ("in", "float4*", Global),
        ("table", "int*", Constant),
        ("counts", "uint*", Local),
        ("pair", "Pair", Value { size: 32 }),
        ("byte", "uchar", Value { size: 1 }),
        ("point", "float3", Value { size: 16 }),
        ("layers", "image2d_array_t", Image { shape: ImageShape::D2Array, access: ImageAccess::WriteOnly }),
        ("sampler", "sampler_t", Sampler),
    ];
    assert_eq!(found, expected);
    let qualifiers: Vec<_> = parameters[..3].iter().map(|p| [p.is_const, p.is_restrict, p.is_volatile]).collect();
    assert_eq!(qualifiers, [[true, true, false], [true, false, false], [false, false, true]]);
}

#[test]
fn attributes_and_memory_are_reported() {
    let source = "kernel void inner(global int *o);
        kernel __attribute__((reqd_work_group_size(8, 4, 1), vec_type_hint(uint4))) void outer(global int *o) {
            local int a[10];
            a[1] = 1;
            inner(o);
        }
        kernel void inner(global int *o) { local long b[5]; int p[1000]; b[*o] = p[*o]; }";
    let program = built(source, "").program;
    assert_eq!(kernel_names(&program), ["outer", "inner"]);
    let [outer, inner] = [0, 1].map(|index| &program.kernels()[index].signature);
    assert_eq!(outer.attributes, "reqd_work_group_size(8,4,1) vec_type_hint(uint4)");
    assert_eq!((outer.required_group_size, inner.required_group_size), (Some([8, 4, 1]), None));
    assert_eq!((outer.local_bytes, inner.local_bytes), (80, 40));
    assert!((4000..4100).contains(&outer.private_bytes), "{}", outer.private_bytes);
}

#[test]
fn the_standard_macros_are_defined_and_the_targets_are_not() {
    let source =
        "#if __OPENCL_VERSION__ == 120 && __OPENCL_C_VERSION__ == 120 && __IMAGE_SUPPORT__ && __ENDIAN_LITTLE__
        #if cl_khr_int64_extended_atomics && cl_khr_fp64 && cl_khr_fp16 && __FAST_RELAXED_MATH__
        #if !defined cl_khr_subgroups && !defined __NVPTX__ && !defined __PTX__ && !defined __CUDA_ARCH__
        kernel void k() {}
        #endif\n#endif\n#endif";
    assert_eq!(kernel_names(&built(source, "-cl-fast-relaxed-math").program), ["k"]);
}
