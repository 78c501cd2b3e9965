//! The front end as the runtime sees it, through [`Program`].

mod dialects;
mod extensions;
mod limits;
mod linking;
mod refusals;
mod signatures;

use crate::compiler::{BuildError, Built, Program};

#[track_caller]
fn succeeded(result: Result<Built, BuildError>) -> Built {
    result.unwrap_or_else(|error| panic!("{error:#?}"))
}

#[track_caller]
fn built(source: impl AsRef<[u8]>, options: &str) -> Built {
    succeeded(Program::build(source.as_ref(), options.as_bytes()))
}

#[track_caller]
fn failure_log(result: Result<Built, BuildError>) -> String {
    match result {
        Err(BuildError::Failed { log }) => log,
        other => panic!("the build didn't fail: {:?}", other.map(|built| built.log)),
    }
}

#[track_caller]
fn assert_refused(source: &str, expected: &str) {
    let log = failure_log(Program::build(source.as_bytes(), b""));
    assert!(log.contains(expected), "no \"{expected}\" in: {log:.2000}");
}

fn kernel_names(program: &Program) -> Vec<&str> {
    program.kernels().iter().map(|kernel| kernel.signature().name.as_str()).collect()
}

/// A folder of this test's own, removed with the value.
struct Folder(std::path::PathBuf);

impl Folder {
    fn with(name: &str, files: &[(&str, &[u8])]) -> Folder {
        let folder = Folder(std::env::temp_dir().join(format!("jocl-rs {name} {}", std::process::id())));
        std::fs::create_dir_all(&folder.0).unwrap();
        files.iter().for_each(|(name, contents)| std::fs::write(folder.0.join(name), contents).unwrap());
        folder
    }

    fn include_option(&self) -> String {
        format!("-I \"{}\"", self.0.display())
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        let _ = std::fs::remove_dir_all(&self.0);
    }
}
