//! Programs on the ICD loader, among other drivers and without a home folder.

use crate::library::{library, run};
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::Command;

fn compile(folder: &Path, source: &str, options: &[&str]) -> PathBuf {
    let output = folder.join("compiled");
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join(source);
    run(Command::new("cc").args(["-Wall", "-Werror", "-o"]).args([&output, &source]).args(options));
    output
}

/// `client.c`, with our driver alone.
fn client(folder: &Path) -> Command {
    let mut client = Command::new(compile(folder, "tests/api/client.c", &["-l:libOpenCL.so.1"]));
    client.env("OCL_ICD_VENDORS", library());
    client
}

fn hints(errors: &str) -> usize {
    errors.matches("a GPU was asked for").count()
}

#[test]
fn the_loaders_own_search_for_gpus_logs_nothing() {
    let vendors = tempfile::tempdir().unwrap();
    let mock = compile(vendors.path(), "tests/java/mock_gpu.c", &["-shared", "-fPIC"]);
    for (name, driver) in [("mock.icd", mock), ("ours.icd", library())] {
        fs::write(vendors.path().join(name), driver.to_str().unwrap()).unwrap();
    }
    let (printed, errors) = run(Command::new("clinfo").arg("-l").env("OCL_ICD_VENDORS", vendors.path()));
    assert!(printed.contains("mock") && printed.contains("jocl-rs"), "{printed}");
    assert_eq!(hints(&errors), 0, "{errors}");
}

#[test]
fn a_program_that_counts_gpus_in_vain_gets_one_hint() {
    let folder = tempfile::tempdir().unwrap();
    let mut client = client(folder.path());
    for _ in 0..2 {
        assert_eq!(hints(&run(client.arg("count-gpus")).1), 1);
    }
}

#[test]
fn a_device_of_one_unit_is_partitioned_by_that_unit() {
    let folder = tempfile::tempdir().unwrap();
    run(client(folder.path()).arg("partition").env("JOCL_RS_THREADS", "1"));
}

#[test]
fn kernels_are_cached_in_the_first_usable_folder() {
    let folder = tempfile::tempdir().unwrap();
    let (root, unusable) = (folder.path(), Path::new("/dev/null"));
    let mut client = client(root);
    client.arg("run").env_remove("JOCL_RS_CACHE_DIR").env("TMPDIR", root).env("JOCL_RS_TUNING", "off");
    let temporary = format!("jocl-rs-{}", fs::metadata(root).unwrap().uid());
    for (caches, home, expected) in
        [(root, root, "jocl-rs"), (unusable, root, ".cache/jocl-rs"), (Path::new("relative"), unusable, &temporary)]
    {
        let kernels = root.join(expected).join("kernels");
        assert!(!kernels.exists());
        run(client.env("XDG_CACHE_HOME", caches).env("HOME", home));
        assert_eq!(kernels.read_dir().unwrap().count(), 1, "{expected}");
    }
}
