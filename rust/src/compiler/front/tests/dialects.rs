//! What non-portable programs compute is tested in `tests/kernels/dialects`.

use super::{Folder, assert_refused, built, failure_log, kernel_names};
use crate::compiler::Program;

#[test]
fn text_builds_however_it_was_saved() {
    let clean = "#define NAME \\\n k\n// é 中文 🙂\nkernel void NAME(global int *o) { *o = 1; }\n";
    let utf16: Vec<u8> = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let forms = [
        format!("\u{feff}{clean}\0").into_bytes(),
        format!("typedef int a;\n\0\u{feff}{clean}\x1a").into_bytes(),
        clean.replace('\n', "\r\n").trim_end().into(),
        clean.replace('\n', "\r").into(),
        [b"/* caf\xe9 */ // \xff\n", clean.as_bytes()].concat(),
        utf16,
    ];
    for form in forms {
        let folder = Folder::with("forms", &[("form.h", &form)]);
        for result in
            [built(&form, "-Werror"), built("#include <form.h>", &format!("-Werror {}", folder.include_option()))]
        {
            assert_eq!((kernel_names(&result.program), result.log.as_str()), (vec!["k"], ""));
        }
    }
}

#[test]
fn non_portable_code_gets_a_note_that_is_no_error() {
    for (statement, note) in [
        ("*f = max(*f, 0);", "<source>:1:55: note: not portable: no overload of 'max'"),
        ("*f = pow(fmax(*f, 0.0), 2.0);", "no overload of 'pow'"),
        ("*f = ((float2)(*f) * 0.5).x;", "all constants were taken as float"),
        ("atomic_min(l, 1);", "<source>:1: note: not portable: 'atomic_min' on 64 bits was taken as 'atom_min'"),
        ("atomic_inc(l);", "'atomic_inc' on 64 bits"),
        ("half h = *f; *f = h * h;", "<source>:1:55: note: not portable: 'half' lacks the pragma"),
        ("*f = convert_half2((float2)*f).x;", "'half' lacks the pragma"),
        ("half3 h = 1; *f = exp(h).z;", "'half' lacks the pragma"),
        ("{ local int t; }", "<source>:1:62: note: not portable: 't' was taken as declared at the top"),
        ("*(float *)f = 1;", "<source>:1:51: note: not portable: an address space is missing"),
        ("struct { private int x; } s;", "<source>:1:71: note: not portable: the address space before"),
        ("int g(image2d_t); (void)sizeof g(0);", "<source>:1:83: note: not portable: 0 was taken as an image"),
    ] {
        let source = format!("kernel void k(global float *f, global long *l) {{ {statement} }}");
        let log = built(&source, "-Werror").log;
        assert!(log.contains(note) && !log.contains("error"), "{log}");
        assert_eq!(built(&source, "-w").log, "");
    }
    let options = "-Werror -cl-strict-aliasing -cl-nv-verbose -cl-nv-maxrregcount 32 -cl-nv-opt-level=3 -O3";
    assert!(built("kernel void k() {}", options).log.contains("the option '-cl-nv-verbose' was ignored"));
}

#[test]
fn what_is_not_plain_stays_an_error() {
    let source = b"float dot(float a, float b) { return dot(2, 3) + unknown; }";
    let log = failure_log(Program::build(source, b""));
    assert!(log.contains("'unknown'") && log.matches("error:").count() == 1, "{log}");
    assert_refused("kernel void k(global float2 *f, double d) { *f *= d; }", "greater rank");
    assert_refused(
        "kernel void k(global float2 *f, int4 i) { *f = max(*f, i); }",
        "no matching function for call to 'max'",
    );
    assert_refused("kernel void k(global float *f) { atomic_add(f, 1.0f); }", "'atomic_add'");
    assert_refused("kernel void k() { { global int x; } }", "cannot be declared in global address space");
    assert_refused("kernel void k() { { local int x = 1; } }", "cannot have an initializer");
    assert_refused("kernel void k() { { local struct unknown x; } }", "incomplete type");
    assert_refused("typedef private int own; own f(global int *p, own x);", "address space");
    assert_refused("int g(image2d_t); kernel void k() { g(1); }", "incompatible type");
    assert_refused("kernel void k(global int *g) { local int *l = g; }", "changes address space");
}

#[test]
fn portable_code_of_opencl_2_gets_no_note() {
    let source = "kernel void k(global atomic_long *l) { atomic_fetch_add(l, atomic_load(l)); }";
    assert_eq!(built(source, "-cl-std=CL2.0").log, "");
}

#[test]
fn a_program_may_have_its_own_half_vectors_or_those_of_the_extension() {
    built("typedef ushort4 half4; kernel void k(global half4 *p) { p[0] += p[1]; }", "");
    let folder = Folder::with("half", &[("on.h", b"#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n")]);
    built("#include <on.h>\nkernel void k(global half4 *p) { p[0] = exp(p[1]); }", &folder.include_option());
}

#[test]
fn what_the_device_lacks_of_opencl_2_is_named() {
    for (source, missing) in [
        ("kernel void k(read_only pipe int p) {}", "pipes are not supported"),
        ("kernel void k() { enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), ^{}); }", "enqueueing from a kernel"),
    ] {
        assert!(failure_log(Program::build(source.as_bytes(), b"-cl-std=CL2.0")).contains(missing));
    }
}

#[test]
fn former_warnings_are_warnings() {
    let source = "int f(global int *p) { return *p; } kernel void k(global float *o) { long n = o; *o = f(o) + n; }";
    let log = built(source, "").log;
    assert!(
        log.contains("warning: incompatible pointer types") && log.contains("warning: incompatible pointer to int"),
        "{log}"
    );
    assert!(failure_log(Program::build(source.as_bytes(), b"-Werror")).contains("error: incompatible pointer types"));
    assert!(failure_log(Program::build(b"#warning old", b"-Werror")).contains("error: old"));
    assert_eq!(built(source, "-Werror -w").log, "");
}
