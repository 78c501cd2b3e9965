//! Compiles the C++ edge, and links Clang and LLVM statically.

mod build_support;

use build_support::{Toolchain, linking, shims};

fn main() {
    println!("cargo::rerun-if-changed=rust/src/compiler");
    let toolchain = Toolchain::find();
    shims::compile(&toolchain);
    linking::link_llvm(&toolchain);
}
