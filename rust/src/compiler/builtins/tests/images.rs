//! The image functions, in kernels that read and write real pixels.

use super::{run, view};
use crate::abi::{Argument, ImageLayout};
use opencl_sys::*;

/// A row of `width` pixels, or several rows of that many.
fn image<T: Copy>(pixels: &mut [T], format: (u32, u32), width: usize, height: usize) -> Argument<'static> {
    let slice_pitch = size_of_val(pixels);
    let (channel_order, channel_type) = format;
    let row_pitch = slice_pitch / height;
    let layout =
        ImageLayout { channel_order, channel_type, width, height, depth: 1, array_size: 1, row_pitch, slice_pitch };
    Argument::Image(view(pixels), layout)
}

/// The colour that `expression` gives on `in`, and the report.
fn read(input: Argument, sampler: &str, expression: &str) -> ([f32; 4], Option<String>) {
    let source = format!(
        "kernel void k(read_only image2d_t in, global float4 *out) {{
            const sampler_t s = {sampler};
            *out = convert_float4({expression});
        }}"
    );
    let mut colour = [f32::NAN; 4];
    let report = run(&source, 1, &[input, Argument::Buffer(view(&mut colour))], None);
    (colour, report)
}

#[test]
fn formats_are_decoded() {
    let mut bytes = [0xff, 0x00, 0x80, 0x3c, 0x00, 0xc0, 0x01, 0x00u8];
    for (format, function, colour) in [
        ((CL_BGRA, CL_UNSIGNED_INT8), "ui", [128.0, 0.0, 255.0, 60.0]),
        ((CL_ARGB, CL_SIGNED_INT8), "i", [0.0, -128.0, 60.0, -1.0]),
        ((CL_RGBA, CL_SIGNED_INT16), "i", [255.0, 15488.0, -16384.0, 1.0]),
        ((CL_LUMINANCE, CL_UNORM_INT8), "f", [1.0, 1.0, 1.0, 1.0]),
        ((CL_RG, CL_UNORM_INT8), "f", [1.0, 0.0, 0.0, 1.0]),
        ((CL_A, CL_UNSIGNED_INT16), "ui", [0.0, 0.0, 0.0, 255.0]),
        ((CL_RGBA, CL_HALF_FLOAT), "f", [255.0 / 16777216.0, 1.125, -2.0, 1.0 / 16777216.0]),
    ] {
        let call = format!("read_image{function}(in, (int2)0)");
        assert_eq!(read(image(&mut bytes, format, 1, 1), "CLK_FILTER_NEAREST", &call), (colour, None), "{format:x?}");
    }
}

#[test]
fn samplers_address_and_filter() {
    let mut pixels = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0f32];
    for (sampler, point, red) in [
        ("CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST", "(int2)(9, -3)", 4.0),
        ("CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST", "(float2)(INFINITY, 1e30f)", 8.0),
        ("CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST", "(float2)(-0.25f, 0)", 0.0),
        ("CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR", "(float2)(4, 0.5f)", 2.0),
        ("CLK_ADDRESS_NONE | CLK_FILTER_LINEAR", "(float2)(1, 1)", 3.5),
        ("CLK_ADDRESS_NONE | CLK_FILTER_LINEAR", "(float2)(4, 0)", 4.0),
        ("CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR", "(float2)(-1, 0.25f)", 2.5),
        ("CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_MIRRORED_REPEAT | CLK_FILTER_NEAREST", "(float2)(1.3f, -0.7f)", 7.0),
    ] {
        let found = read(image(&mut pixels, (CL_R, CL_FLOAT), 4, 2), sampler, &format!("read_imagef(in, s, {point})"));
        assert_eq!(found, ([red, 0.0, 0.0, 1.0], None), "{sampler} at {point}");
    }
}

#[test]
fn a_pixel_out_of_bounds_is_reported_though_its_address_is_inside() {
    let mut pixels = [7u8; 16];
    let input = image(&mut pixels, (CL_RGBA, CL_UNORM_INT8), 2, 2);
    let (colour, report) = read(input, "CLK_FILTER_NEAREST", "read_imagef(in, (int2)(2, 0))");
    assert!(colour == [0.0; 4] && report.is_some_and(|report| report.contains("line 3")));

    let source = "kernel void k(write_only image2d_t out) { write_imagef(out, (int2)(-1, 1), 1); }";
    assert!(run(source, 1, &[input], None).is_some());
    assert_eq!(pixels, [7; 16]);
}

#[test]
fn writes_saturate_and_round() {
    for (format, call, expected) in [
        ((CL_BGRA, CL_UNORM_INT8), "f(out, 0, (float4)(2, 0.5f, NAN, -1))", [0, 128, 255, 0]),
        ((CL_RG, CL_SIGNED_INT16), "i(out, 0, (int4)(-40000, 258, 3, 4))", [0, 0x80, 2, 1]),
        ((CL_RA, CL_UNSIGNED_INT8), "ui(out, 0, (uint4)(300, 1, 2, 3))", [255, 3, 9, 9]),
        ((CL_R, CL_HALF_FLOAT), "f(out, 0, -2)", [0, 0xc0, 9, 9]),
    ] {
        let mut bytes = [9u8; 4];
        let source = format!("kernel void k(write_only image2d_t out) {{ write_image{call}; }}");
        assert_eq!(run(&source, 1, &[image(&mut bytes, format, 1, 1)], None), None);
        assert_eq!(bytes, expected, "{call}");
    }
}
