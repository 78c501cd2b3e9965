//! Separate compilation, linking and program binaries.

use super::{Folder, built, failure_log, kernel_names, succeeded};
use crate::compiler::{Header, Program, ProgramKind};

fn object(source: &str) -> Program {
    let headers = [
        Header { name: b"lib/twice.h", source: b"#include \"int.h\"\ninline INT twice(INT x) { return 2 * x; }" },
        Header { name: b"lib/int.h", source: b"#define INT int" },
    ];
    succeeded(Program::compile(source.as_bytes(), b"", &headers)).program
}

fn reloaded(program: &Program) -> Program {
    Program::from_binary(&program.to_binary()).unwrap()
}

#[test]
fn objects_and_libraries_link_and_survive_as_binaries() {
    let helper = object("#include <lib/twice.h>\nint f(int x) { return twice(x); } kernel void a() {}");
    let user = object("#include \"lib/twice.h\"\nint f(int); kernel void b(global int *o) { *o = f(twice(1)); }");
    let library = reloaded(&succeeded(Program::link(&[&helper], b"-create-library")).program);
    assert_eq!((reloaded(&user).kind(), library.kind()), (ProgramKind::Object, ProgramKind::Library));
    let executable = succeeded(Program::link(&[&reloaded(&user), &library], b"-cl-fast-relaxed-math")).program;
    assert_eq!(kernel_names(&executable), ["b", "a"]);
    assert_eq!(kernel_names(&succeeded(reloaded(&executable).rebuild(b"")).program), ["b", "a"]);

    assert!(failure_log(Program::link(&[&user], b"")).contains("'f' is called but never defined"));
    assert!(failure_log(Program::link(&[&helper, &helper], b"")).contains("multiply defined"));
    let other = object("float f(float x) { return x; }");
    assert!(failure_log(Program::link(&[&user, &other], b"")).contains("the call of 'f' doesn't match"));
}

#[test]
fn a_binary_needs_no_file() {
    let folder = Folder::with("binary", &[("name.h", b"#pragma once\nkernel void NAME() {}")]);
    let options = format!("-DNAME=stored {}", folder.include_option());
    let program = built("#include \"name.h\"\n#include \"./name.h\"", &options).program;
    drop(folder);
    assert_eq!(kernel_names(&succeeded(reloaded(&program).rebuild(b"")).program), ["stored"]);
}

/// Applications keep binaries, so this file must build for ever and never be written again.
#[test]
fn a_binary_of_version_1_builds() {
    let binary = include_bytes!("version-1.bin");
    let program = Program::from_binary(binary).unwrap();
    assert_eq!(program.kind(), ProgramKind::Executable);
    assert_eq!(kernel_names(&succeeded(program.rebuild(b"")).program), ["scale"]);

    let mut newer = binary.to_vec();
    newer[8] = 2;
    assert!(Program::from_binary(&newer).err().unwrap().to_string().contains("format version 2"));
    assert!(Program::from_binary(b"\x7fELF").err().unwrap().to_string().contains("not made by jocl-rs"));
}
