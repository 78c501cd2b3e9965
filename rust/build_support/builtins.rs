//! Compiles our built-in functions, and packs them and libclc's for `compiler::builtins`.

use super::{Toolchain, files_under, out_dir, run};
use std::path::{Path, PathBuf};
use std::process::Command;

/// What we replace whole, and what the compiler lowers itself.
const UNUSED_IN_LIBCLC: &str = "^(convert_|atom|get_|native_|half_|vloada?_half|vstorea?_half|__clc)|\
    ^(atan2?|(cos|sin|tan)(h|pi)?|erf|exp(2|10|m1)?|fmod|ldexp|log(2|10)?|m(ad|ul)24|powr?|sincos|tgamma)$";

/// What `corrections.cl` both replaces and calls.
const WRAPPED_IN_LIBCLC: &str = "^_Z[0-9](asin|asinpi|atanpi|erf)d$";

/// Calls stay calls, which keeps the library small: a kernel's compilation inlines them all.
const OPENCL_FLAGS: &str = "--target=nvptx64-- -cl-std=CL2.0 -cl-no-stdinc -include opencl-c-base.h -emit-llvm -c \
    -O2 -fno-inline-functions -fno-vectorize -fno-slp-vectorize -fno-jump-tables -fno-strict-aliasing -fwrapv \
    -ffp-contract=off -Wall -Wno-unused-function -Werror \
    -Xclang -cl-ext=-all,+cl_khr_fp16,+cl_khr_fp64,+cl_khr_3d_image_writes,+cl_khr_int64_base_atomics,\
    +cl_khr_int64_extended_atomics,+__opencl_c_generic_address_space,+__opencl_c_atomic_order_seq_cst";

pub fn pack(toolchain: &Toolchain) {
    let resources = run(Command::new(toolchain.tool("clang")).arg("-print-resource-dir"));
    println!("cargo::rustc-env=OPENCL_C_BASE_HEADER={resources}/include/opencl-c-base.h");
    println!("cargo::rustc-env=CLANG_FOR_TESTS={}", toolchain.tool("clang").display());

    let packer = build_packer(toolchain);
    let pack = |name: &str, patterns: [&str; 2], modules: &[PathBuf]| {
        let output = out_dir().join(name);
        let inputs = [modules, std::slice::from_ref(&packer)].concat();
        toolchain.make(&output, &inputs, Command::new(&packer).arg(&output).args(patterns).args(modules));
    };
    pack("own.pack", ["^$", "^$"], &compile_library(toolchain));
    pack("libclc.pack", [UNUSED_IN_LIBCLC, WRAPPED_IN_LIBCLC], &[find_libclc(toolchain)]);
}

fn find_libclc(toolchain: &Toolchain) -> PathBuf {
    let directories = [toolchain.prefix.join("share/clc"), "/usr/lib/clc".into()];
    let found = directories.into_iter().map(|directory| directory.join("nvptx64--.bc")).find(|file| file.exists());
    found.expect("libclc's nvptx64--.bc is missing: run ./dev build, which installs libclc-22")
}

fn build_packer(toolchain: &Toolchain) -> PathBuf {
    let (source, packer) = (PathBuf::from("rust/build_support/pack_builtins.cpp"), out_dir().join("pack_builtins"));
    println!("cargo::rerun-if-changed={}", source.display());
    let flags = toolchain.config(&["--link-shared", "--cxxflags", "--ldflags", "--libs"]);
    let mut command = Command::new(toolchain.tool("clang++"));
    command.arg(&source).args(flags.split_whitespace()).arg("-o").arg(&packer);
    command.arg(format!("-Wl,-rpath,{}", toolchain.config(&["--libdir"])));
    toolchain.make(&packer, &[source], &mut command);
    packer
}

fn compile_library(toolchain: &Toolchain) -> Vec<PathBuf> {
    let directory = Path::new("rust/src/compiler/builtins/library");
    let headers = files_under(directory, "h");
    let compile = |source: PathBuf| {
        let module = out_dir().join(source.file_name().expect("a file has a name")).with_extension("bc");
        let mut command = Command::new(toolchain.tool("clang"));
        command.args(OPENCL_FLAGS.split_whitespace()).arg(&source).arg("-o").arg(&module);
        toolchain.make(&module, &[&headers[..], &[source]].concat(), &mut command);
        module
    };
    files_under(directory, "cl").into_iter().map(compile).collect()
}
