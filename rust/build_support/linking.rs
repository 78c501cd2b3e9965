//! Links Clang, LLVM and libstdc++ statically, so that the library needs only glibc and libgcc_s at run time.

use super::{Toolchain, run};
use std::env;
use std::path::PathBuf;
use std::process::Command;

/// Each before those that it needs.
const CLANG_LIBRARIES: &str = "CodeGen Frontend Driver Options Parse Serialization Sema APINotes Edit \
    AnalysisLifetimeSafety Analysis ASTMatchers AST Support Lex Basic";

/// The back ends, the JIT, the optimiser, and what Clang's libraries refer to. The linker takes only what is used.
const LLVM_COMPONENTS: &str =
    "x86 aarch64 orcjit passes linker bitreader bitwriter irreader coverage frontenddriver frontendhlsl";

pub fn link_llvm(toolchain: &Toolchain) {
    println!("cargo::rustc-link-search=native={}", archives(toolchain));
    for name in CLANG_LIBRARIES.split_whitespace() {
        link_archive(&format!("clang{name}"));
    }
    let query: Vec<_> = ["--link-static", "--libs"].into_iter().chain(LLVM_COMPONENTS.split_whitespace()).collect();
    for flag in toolchain.config(&query).split_whitespace() {
        link_archive(flag.trim_start_matches("-l"));
    }

    let query = [&format!("--target={}", variable("TARGET")), "-print-file-name=libstdc++.a"];
    let libstdcxx = PathBuf::from(run(Command::new(toolchain.tool("clang++")).args(query)));
    assert!(libstdcxx.is_absolute(), "libstdc++.a is missing: install g++");
    println!("cargo::rustc-link-search=native={}", libstdcxx.with_file_name("").display());
    link_archive("stdc++");

    // Otherwise our own call of an exported name could bind to libOpenCL's, which calls us again.
    println!("cargo::rustc-link-arg-cdylib=-Wl,-Bsymbolic");
    // The runtime's threads, and the dispatch pointers in its handles, outlive a dlclose.
    println!("cargo::rustc-link-arg-cdylib=-Wl,-z,nodelete");
    // See sys/no_destructors.cpp.
    println!("cargo::rustc-link-arg=-Wl,--wrap=__cxa_atexit");
    println!("cargo::rustc-link-arg=-Wl,--gc-sections");
    // Of the usual linkers, only LLVM's can fold identical functions.
    println!("cargo::rustc-link-arg=-B{}", toolchain.tool("").display());
    println!("cargo::rustc-link-arg=-fuse-ld=lld");
    if variable("PROFILE") == "release" {
        println!("cargo::rustc-link-arg-cdylib=-Wl,--icf=all,-O2");
    }
}

/// The folder with Clang's and LLVM's archives for the target. The headers and the tools are always the host's.
fn archives(toolchain: &Toolchain) -> String {
    if variable("TARGET") == variable("HOST") {
        return toolchain.config(&["--libdir"]);
    }
    println!("cargo::rerun-if-env-changed=CROSS_LLVM_LIBDIR");
    env::var("CROSS_LLVM_LIBDIR").expect("a cross build needs CROSS_LLVM_LIBDIR: run ./dev build -Parch=aarch64")
}

fn variable(name: &str) -> String {
    env::var(name).expect("Cargo sets it")
}

/// Without `-bundle`, rustc would copy the archive into the rlib at every build.
fn link_archive(name: &str) {
    println!("cargo::rustc-link-lib=static:-bundle={name}");
}
