//! Makes a test of each `.cl` file under a folder.

use libtest_mimic::{Failed, Trial};
use std::path::{Path, PathBuf};

/// `folder` starts at the repository's root.
pub fn trials(folder: &str, run: fn(&Path) -> Result<(), Failed>) -> Vec<Trial> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    let trial =
        |path: PathBuf| Trial::test(path.strip_prefix(&root).unwrap().display().to_string(), move || run(&path));
    kernel_files(&root).into_iter().map(trial).collect()
}

fn kernel_files(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let files = paths.into_iter().flat_map(|path| if path.is_dir() { kernel_files(&path) } else { vec![path] });
    files.filter(|path| path.extension().is_some_and(|extension| extension == "cl")).collect()
}
