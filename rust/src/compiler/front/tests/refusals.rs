//! What a build must refuse, and what its log then says.

use super::assert_refused;

#[test]
fn a_syntax_error_has_its_line_and_column() {
    assert_refused("kernel void k() {\n  int x = y;\n}", "<source>:2:11: error: use of undeclared identifier 'y'");
    assert_refused("#include \"absent.h\"", "'absent.h' file not found");
    assert_refused("#include \"/dev/zero\"", "'/dev/zero' file not found");
}

#[test]
fn only_a_function_can_be_a_kernel() {
    for source in [
        "kernel void k {}",
        "kernel int x;",
        "kernel void a(), b;",
        "typedef kernel void f();",
        "struct S { kernel int x; };",
        "kernel void blur(constant float *kernel, kernel int x) {}",
        "kernel void blur() { float kernel[9]; }",
    ] {
        assert_refused(source, "<source>:1:");
    }
}

#[test]
fn nothing_of_the_host_can_be_named() {
    for (source, expected) in [
        ("void exit(int);\nkernel void k() { exit(1); }", ":2: error: the function 'exit' is called but never defined"),
        (
            "extern constant int x[];\nkernel void k(global int *o) { *o = x[1]; }",
            ":2: error: the variable 'x' is used",
        ),
        ("kernel void k() {\n__asm__(\"nop\"); }", ":2:1: error: assembly"),
        ("__asm__(\"nop\");", "error: assembly"),
        ("float f(float) __asm__(\"llvm.sin.f32\");", "assembler names"),
        ("kernel void k(global int *o) {\n*o = __nvvm_read_ptx_sreg_tid_x(); }", ":2: error: the compiler intrinsic"),
        ("kernel void k(global float *o) { *o = __builtin_sinf(*o); }", "intrinsic 'sin' is not supported"),
        ("kernel void k(global float *o) { *o = __builtin_fmodf(*o, 3); }", "call 'fmod'"),
        ("void __joclrs_x();\nkernel void k() { __joclrs_x(); }", ":2: error: the name '__joclrs_x' is reserved"),
        ("kernel void _Z7barrierj(uint x) {}", "is reserved"),
        ("void f() {} void g() __attribute__((alias(\"f\")));", "'alias'"),
        (
            "float _Z13get_global_idj(float); kernel void k() { _Z13get_global_idj(0); }",
            "'get_global_id' is called but",
        ),
        ("int _Z3expf(int); kernel void k() { _Z3expf(0); }", "the call of 'exp' doesn't match"),
        ("int2 _Z3expDv2_f(int2); kernel void k() { _Z3expDv2_f(0); }", "the call of 'exp' doesn't match"),
    ] {
        assert_refused(source, expected);
    }
}

#[test]
fn clangs_exotic_extensions_are_refused() {
    assert_refused(concat!("#embed \"", env!("OPENCL_C_BASE_HEADER"), "\""), "#embed is not supported");
    assert_refused("kernel void k() {\nevent_t events[2] = {0, 0}; }", ":2:21: error: this initialiser");
    assert_refused("kernel void k() { int x = ({ event_t e[1] = {0}; 1; }); }", "this initialiser");
    assert_refused("void f(global __int128* p) { __sync_fetch_and_add(p, 1); }", "atomic operation on more than 64");
    assert_refused("#pragma clang __debug crash", "pragmas for modules and for debugging");
    assert_refused("_Pragma(\"clang module build m\")", "pragmas for modules and for debugging");
    assert_refused("long f(long a, long b) { return ((__int128)a * a) % b; }", ":1: error: integers of more than 64");
    assert_refused(
        "typedef int __attribute__((vector_size(4096))) V; V f(V v) { return v; }",
        "more than 64 components",
    );
}

#[test]
fn every_call_must_be_fit_for_inlining() {
    let cycle = "int f(int);\nint g(int x) { return f(x); }\nint f(int x) { return x ? g(x - 1) : 0; }";
    assert_refused(cycle, ":3: error: OpenCL C has no recursion: g calls f calls g");
    assert_refused("kernel void k() { k(); }", "no recursion: k calls k");
    let pointers = "#pragma OPENCL EXTENSION __cl_clang_function_pointers : enable
        void f() {} kernel void k() { void (*p)() = f; p(); }";
    assert_refused(pointers, "error");
    assert_refused("kernel void k(int n) { private char *p = __builtin_alloca(n); }", "size must be a constant");
    assert_refused("kernel void k(int n) { a: b: goto *(n ? &&a : &&b); }", "computed goto");
}
