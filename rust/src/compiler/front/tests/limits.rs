//! Programs at and past the limits of a build.

use super::{Folder, assert_refused, built, failure_log};
use crate::compiler::Program;

fn in_kernel(statement: &str) -> String {
    format!("kernel void k(global int *o, int x) {{ {statement}; }}")
}

fn nested(opening: &str, core: &str, closing: &str, depth: usize) -> String {
    [&opening.repeat(depth), core, &closing.repeat(depth)].concat()
}

/// Each of `count` lines, given its own number and the one before.
fn chain(count: usize, line: impl Fn(usize, usize) -> String) -> String {
    (1..=count).map(|number| line(number, number - 1) + "\n").collect()
}

#[test]
fn macro_bombs_are_refused() {
    let doubling = chain(60, |n, before| format!("#define A{n} A{before} A{before}"));
    assert_refused(&format!("#define A0 x\n{doubling} A60"), "limit of 10000000 tokens");
    assert_refused(&format!("#define A0\n{doubling} A60"), "limit of 2000000 tokens");
    assert_refused(&format!("#define A0 +1\n{doubling}#if A60\n#endif"), "limit of 2000000 tokens");
    assert_refused(&format!("#define D(x) x x\n{}", nested("D(", "x", ")", 60)), "limit of 2000000 tokens");
    let wide = format!("#define W(x) {}\nW(W(W(1)))", "x ".repeat(1000));
    assert_refused(&wide, "limit of 2000000 tokens");
    let pasting = format!("#define P(x) x##x\n#define D(x) P(x)\n{}", nested("D(", "x", ")", 60));
    assert_refused(&pasting, "limit of 2000000 tokens");
}

#[test]
fn deep_nesting_is_refused() {
    assert_refused(&in_kernel(&nested("(", "x", ")", 100_000)), "limit of 1000");
    assert_refused(&in_kernel(&nested("{", "", "}", 100_000)), "limit of 1000");
    for link in ["x + ", "x, ", "- ", "(int)", "x ? x : ", "if (x) ", "if (x) {} else ", "if (x); else ", "o[0] = "] {
        assert_refused(&in_kernel(&(link.repeat(1_000_000) + "x")), "limit of 10000 operators");
    }
    assert_refused(&format!("#if {}\n#endif", nested("(", "1", ")", 1_000_000)), "nesting limit");
    let calls = chain(2000, |n, before| format!("void f{before}(); void f{n}() {{ f{before}(); }}"));
    assert_refused(&(calls.lines().rev().collect::<String>() + "void f0() {}"), "limit of 1000");
}

#[test]
fn nesting_just_below_the_limits_builds_from_a_small_stack() {
    let work = || {
        for (link, count) in [("x + ", 9900), ("- ", 9900), ("(int)", 9900), ("if (x) {} else ", 1900)] {
            assert_eq!(built(in_kernel(&(link.repeat(count) + "x")), "-w").program.kernels().len(), 1);
        }
        assert_eq!(built(in_kernel(&nested("(", "x", ")", 990)), "-w").program.kernels().len(), 1);
        let table =
            format!("constant int t[] = {{ {} }}; {}", "-1, ".repeat(50_000), in_kernel(&"*o += t[x];".repeat(5000)));
        assert_eq!(built(table, "").program.kernels().len(), 1);
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(work).unwrap().join().unwrap();
}

#[test]
fn a_file_that_includes_itself_is_refused() {
    let large = [b"//", &[b'x'; 1 << 20][..], b"\n#include \"large.h\"\n"].concat();
    let folder =
        Folder::with("limits", &[("twice.h", b"#include \"twice.h\"\n#include \"twice.h\"\n"), ("large.h", &large)]);
    let log = |source: &str| failure_log(Program::build(source.as_bytes(), folder.include_option().as_bytes()));
    assert!(log("#include <twice.h>").contains("#include nested too deeply"));
    assert!(log("#include <large.h>").contains("size limit of 33554432 bytes"));
    assert_refused(&" ".repeat(33 << 20), "size limit of 33554432 bytes");
}

#[test]
fn sizes_past_the_limits_are_refused() {
    assert_refused(&in_kernel("local int a[1 << 23]; *o = a[x]"), "33554432 bytes of local memory; the limit is");
    assert_refused(&in_kernel("int a[1L << 40]; *o = a[x]"), "bytes of private memory; the limit is");
    assert_refused(&in_kernel("if (x) { char a[1L << 40] = \"x\"; }"), "'a' has an initialiser of 1099511627776 bytes");
    assert_refused("constant char a[1 << 28] = {0}, b[1 << 28] = {0};", "bytes of constant memory; the limit is");
    let calls = chain(100, |n, before| format!("void f{n}() {{ f{before}(); f{before}(); }}"));
    assert_refused(
        &format!("void f0() {{}}\n{calls}{}", in_kernel("f100()")),
        "instructions once its calls are inlined",
    );
}

#[test]
fn few_tokens_that_need_much_memory_are_refused() {
    for declaration in
        ["int a[] = {[1 << 30] = 1}", "char a[] = {[0 ... 1 << 29] = 1}", "int a[2][1 << 29] = {[1][1 << 28] = 1}"]
    {
        assert_refused(&in_kernel(declaration), "its limit of 2147483648 bytes");
    }
    assert_eq!(built(in_kernel("int a[] = {[1 << 10] = 1}; *o = a[x]"), "").program.kernels().len(), 1);
}
