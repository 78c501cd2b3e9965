//! Compiles every C++ file of the library into one archive.

use super::{Toolchain, files_under, out_dir};
use std::path::{Path, PathBuf};

pub fn compile(toolchain: &Toolchain) {
    let mut build = cc::Build::new();
    build.cpp(true).compiler(toolchain.tool("clang++")).cpp_link_stdlib(None).debug(false).warnings(true);
    build.flag("-fvisibility=hidden").flag("-fno-rtti").define("NDEBUG", None);
    // As system headers, LLVM's own raise no warnings.
    build.flag("-isystem").flag(toolchain.config(&["--includedir"]));
    for flag in toolchain.config(&["--cxxflags"]).split_whitespace().filter(|flag| !flag.starts_with("-I")) {
        build.flag(flag);
    }
    let compiler = build.get_compiler();

    for source in files_under(Path::new("rust/src"), "cpp") {
        let object = out_dir().join(source.to_string_lossy().replace('/', "-")).with_extension("o");
        let mut inputs = included_siblings(&source);
        inputs.push(source.clone());
        toolchain.make(&object, &inputs, compiler.to_command().arg("-c").arg(&source).arg("-o").arg(&object));
        build.object(object);
    }
    build.compile("jocl_rs_shims");
}

/// The headers beside `source` that it includes, directly or not.
fn included_siblings(source: &Path) -> Vec<PathBuf> {
    let text = std::fs::read_to_string(source).expect("the sources are readable");
    let names = text.lines().filter_map(|line| line.strip_prefix("#include \"")?.strip_suffix('"'));
    let headers = names.map(|name| source.with_file_name(name)).filter(|header| header.exists());
    headers.flat_map(|header| included_siblings(&header).into_iter().chain([header])).collect()
}
