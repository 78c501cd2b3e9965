//! What tells one build of this library from another.

#![forbid(unsafe_code)]

use super::sync::LazyLock;
use findshlibs::{Avma, IterationControl, Segment, SharedLibrary, TargetSharedLibrary};

/// The linker's hash of the file that this code was loaded from, if it has one.
pub static BUILD_ID: LazyLock<Option<Vec<u8>>> = LazyLock::new(|| of_file_with((&raw const BUILD_ID).addr()));

fn of_file_with(address: usize) -> Option<Vec<u8>> {
    let mut id = None;
    TargetSharedLibrary::each(|file| {
        if !file.segments().any(|segment| segment.is_load() && segment.contains_avma(file, Avma(address))) {
            return IterationControl::Continue;
        }
        id = file.id().map(|id| id.as_bytes().to_vec());
        IterationControl::Break
    });
    id
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::process::Command;

    #[test]
    fn the_id_is_that_of_the_file_which_holds_the_address() {
        let notes = Command::new("readelf").arg("--notes").arg(std::env::current_exe().unwrap()).output().unwrap();
        let ours: String = BUILD_ID.as_ref().unwrap().iter().map(|byte| format!("{byte:02x}")).collect();
        assert!(String::from_utf8_lossy(&notes.stdout).contains(&format!(": {ours}\n")), "{ours}");
        let of_libc = of_file_with(libc::getpid as *const () as usize);
        assert!(of_libc.is_some() && of_libc != *BUILD_ID);
    }
}
