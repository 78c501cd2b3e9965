//! Compiles the C++ edge and the built-in functions, and links Clang and LLVM statically.

mod build_support;

use build_support::{Toolchain, builtins, linking, shims};

fn main() {
    println!("cargo::rerun-if-changed=rust/src/compiler");
    println!("cargo::rerun-if-changed=rust/src/sys");
    let toolchain = Toolchain::find();
    std::thread::scope(|scope| {
        scope.spawn(|| builtins::pack(&toolchain));
        shims::compile(&toolchain);
    });
    linking::link_llvm(&toolchain);
}
