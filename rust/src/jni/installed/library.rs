//! Finds the system's OpenCL library where stock JOCL does. It may be an ICD loader or an implementation.

use crate::sys::opencl_library::NAMES;
use libloading::Library;
use std::ffi::c_void;
use std::path::PathBuf;
use std::sync::OnceLock;

static FOLDERS: OnceLock<Vec<PathBuf>> = OnceLock::new();

/// Takes Java's list of the folders to search, in which an empty name stands for the dynamic linker's own search.
pub fn search_in(folders: Vec<PathBuf>) {
    FOLDERS.get_or_init(|| folders);
}

/// The first library that opens and has OpenCL in it.
pub fn open() -> Option<&'static Library> {
    let folders = FOLDERS.get()?;
    let found = NAMES.iter().flat_map(|name| folders.iter().map(move |folder| folder.join(name))).find_map(try_open);
    if found.is_none() {
        log::info!("no installed drivers: no OpenCL in any of {}", NAMES.join(", "));
    }
    found
}

fn try_open(path: PathBuf) -> Option<&'static Library> {
    // SAFETY: these libraries are made to be opened by any program.
    let library = unsafe { Library::new(&path) }.inspect_err(|cause| log::debug!("{}: {cause:?}", path.display()));
    // Drivers start threads, so none is ever closed.
    let library = &*Box::leak(Box::new(library.ok()?));
    // SAFETY: the address is not used.
    unsafe { library.get::<*const c_void>(c"clGetPlatformIDs") }.is_ok().then_some(library)
}
