//! The steps of the build script, and what they share.

pub mod builtins;
pub mod linking;
pub mod shims;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// An installation of LLVM and Clang 22.
pub struct Toolchain {
    prefix: PathBuf,
    version: String,
}

impl Toolchain {
    /// Takes the one that llvm-sys's usual variable names, or else Debian's.
    pub fn find() -> Toolchain {
        println!("cargo::rerun-if-env-changed=LLVM_SYS_221_PREFIX");
        let prefix = PathBuf::from(env::var_os("LLVM_SYS_221_PREFIX").unwrap_or("/usr/lib/llvm-22".into()));
        for file in ["bin/llvm-config", "bin/clang++", "bin/ld.lld", "lib/libLLVMCore.a", "lib/libclangSema.a"] {
            assert!(
                prefix.join(file).exists(),
                "{} is missing: run ./dev build, which installs LLVM and Clang 22, or set LLVM_SYS_221_PREFIX",
                prefix.join(file).display()
            );
        }
        let version = run(Command::new(prefix.join("bin/llvm-config")).arg("--version"));
        Toolchain { prefix, version }
    }

    fn tool(&self, name: &str) -> PathBuf {
        self.prefix.join("bin").join(name)
    }

    fn config(&self, arguments: &[&str]) -> String {
        run(Command::new(self.tool("llvm-config")).args(arguments))
    }

    /// Runs `command` unless `output` was made by the same command and toolchain from the same `inputs`.
    ///
    /// Cargo reruns the whole script for any change, and Clang's headers are slow to compile.
    fn make(&self, output: &Path, inputs: &[PathBuf], command: &mut Command) {
        let mut hasher = DefaultHasher::new();
        (&self.version, command.get_program(), command.get_args().collect::<Vec<_>>()).hash(&mut hasher);
        for input in inputs {
            fs::read(input).unwrap_or_else(|error| panic!("can't read {}: {error}", input.display())).hash(&mut hasher);
        }
        let digest = hasher.finish().to_le_bytes();
        let stamp = output.with_added_extension("stamp");
        if !output.exists() || fs::read(&stamp).ok().is_none_or(|old| old != digest) {
            let _ = fs::remove_file(&stamp);
            run(command);
            fs::write(stamp, digest).expect("OUT_DIR is writable");
        }
    }
}

fn out_dir() -> PathBuf {
    env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR").into()
}

/// The files with `extension` anywhere under `directory`, sorted.
fn files_under(directory: &Path, extension: &str) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(directory).expect("the sources are readable") {
        let path = entry.expect("the sources are readable").path();
        if path.is_dir() {
            files.extend(files_under(&path, extension));
        } else if path.extension().is_some_and(|found| found == extension) {
            files.push(path);
        }
    }
    files.sort();
    files
}

/// Returns the trimmed output of `command`, which must succeed.
fn run(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("can't run {command:?}: {error}"));
    assert!(output.status.success(), "{command:?} failed:\n{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).trim().to_owned()
}
