//! Machine code and the autotuner's verdicts on disk. The cache is disposable: whatever goes wrong here only costs a
//! compile.
//!
//! An entry's name is a hash of all that its code depends on. The bitcode stands for the source, its included files and
//! the options; the library's build id stands for the compiler. The content is a checksum and the serialised value.

#![cfg_attr(not(test), forbid(unsafe_code))]

use crate::compiler::{Artifact, Choice, Kernel, Spec, Target};
use crate::sys::{build_id::BUILD_ID, folders};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

const MAX_BYTES: u64 = 256 << 20;
/// One write in this many checks the folder's size.
const WRITES_PER_TRIM: u8 = 32;

#[derive(Serialize, Deserialize)]
pub struct Compiled {
    pub artifact: Artifact,
    /// Kept with the code, since the autotuner expects a candidate to take as long.
    pub compile_time: Duration,
}

pub struct Entry {
    folder: PathBuf,
    key: [u8; 32],
}

impl Entry {
    /// `None` if there can be no cache.
    pub fn new(cache_dir: &Path, kernel: &Kernel, spec: &Spec, choice: &Choice, target: &Target) -> Option<Entry> {
        let description =
            format!("{:?}", (BUILD_ID.as_ref()?, &kernel.signature.name, spec, choice, &target.name, &target.features));
        let key = Sha256::new().chain_update(description).chain_update(kernel.bitcode.digest).finalize().into();
        let folder = cache_dir.join("kernels");
        // What is read from the folder is run.
        let made = folders::make_own(&folder).inspect_err(|error| log::info!("no kernel cache in {folder:?}: {error}"));
        made.ok().map(|()| Entry { folder, key })
    }

    /// The entry for the verdict of the tuning that starts from this entry's code.
    pub fn for_verdict(self) -> Entry {
        Entry { key: Sha256::new().chain_update(self.key).chain_update("verdict").finalize().into(), ..self }
    }

    pub fn exists(&self) -> bool {
        self.path().exists()
    }

    fn path(&self) -> PathBuf {
        self.folder.join(self.key.map(|byte| format!("{byte:02x}")).concat())
    }

    fn checksum(&self, payload: &[u8]) -> [u8; 32] {
        Sha256::new().chain_update(self.key).chain_update(payload).finalize().into()
    }

    pub fn read<T: DeserializeOwned>(&self) -> Option<T> {
        let content = fs::read(self.path()).ok()?;
        let (_, payload) = content.split_first_chunk().filter(|(sum, payload)| **sum == self.checksum(payload))?;
        // The time only orders entries for trimming.
        let _ = File::open(self.path()).and_then(|file| file.set_modified(SystemTime::now()));
        postcard::from_bytes(payload).ok()
    }

    pub fn write(&self, value: &impl Serialize) {
        let write = || {
            let payload = postcard::to_stdvec(value).map_err(io::Error::other)?;
            let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
            file.write_all(&[&self.checksum(&payload), &payload[..]].concat())?;
            file.persist(self.path())?;
            if self.key[0].is_multiple_of(WRITES_PER_TRIM) { trim(&self.folder, MAX_BYTES) } else { Ok(()) }
        };
        if let Err(error) = write() {
            log::info!("can't write to the kernel cache in {:?}: {error}", self.folder);
        }
    }
}

/// Removes the entries that were used longest ago, until `max_bytes` hold the rest.
fn trim(folder: &Path, max_bytes: u64) -> io::Result<()> {
    let entries = folder.read_dir()?.flatten().filter_map(|entry| Some((entry.metadata().ok()?, entry.path())));
    let mut entries: Vec<_> = entries.collect();
    entries.sort_by_key(|(metadata, _)| std::cmp::Reverse(metadata.modified().ok()));
    let mut kept = 0;
    for (metadata, path) in entries {
        kept += metadata.len();
        if kept > max_bytes {
            // Another process may be trimming too.
            let _ = fs::remove_file(path);
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::jit::{Argument, Kernel, Launch, LaunchOptions, MemoryView, NdRange, Program};
    use std::os::unix::fs::{MetadataExt, PermissionsExt};

    /// Builds and runs a kernel that writes `number`.
    fn run(cache_dir: &Path, number: i32) -> i32 {
        let source = b"constant int TABLE[] = {NUMBER}; kernel void k(global int* out) { *out = TABLE[*out]; }";
        let program = Program::build(source, format!("-DNUMBER={number}").as_bytes()).unwrap().program;
        let mut out = 0;
        let arguments = [Argument::Buffer(MemoryView { address: &raw mut out as usize, size: 4, read_only: false })];
        let range = NdRange { dimensions: 1, offset: [0; 3], global: [1; 3], local: None };
        let options = LaunchOptions { cache_dir: Some(cache_dir), ..LaunchOptions::default() };
        // SAFETY: `out` outlives the launch.
        unsafe { Launch::new(&Kernel::new(&program.kernels()[0]), &range, &arguments, &options) }.unwrap().run(0..1);
        out
    }

    fn entries(cache_dir: &Path) -> Vec<PathBuf> {
        cache_dir.join("kernels").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect()
    }

    #[test]
    fn an_entry_is_reused_until_it_is_damaged_or_the_options_change() {
        let cache = tempfile::tempdir().unwrap();
        assert_eq!(run(cache.path(), 7), 7);
        let [entry] = &entries(cache.path())[..] else { panic!("one entry") };
        let (first, content) = (fs::metadata(entry).unwrap(), fs::read(entry).unwrap());
        assert_eq!(first.mode() & 0o077, 0);
        assert_eq!(run(cache.path(), 7), 7);
        assert_eq!(fs::metadata(entry).unwrap().ino(), first.ino(), "not written again");

        let flipped: Vec<u8> = content.iter().enumerate().map(|(at, byte)| byte ^ u8::from(at == 200)).collect();
        for damaged in [&flipped[..], &content[..content.len() / 2], &[]] {
            fs::write(entry, damaged).unwrap();
            assert_eq!(run(cache.path(), 7), 7);
            assert_ne!(fs::read(entry).unwrap(), damaged);
        }
        assert_eq!(run(cache.path(), 8), 8);
        assert_eq!(entries(cache.path()).len(), 2);
    }

    #[test]
    fn a_folder_that_is_shared_or_cannot_be_made_is_not_used() {
        let cache = tempfile::tempdir().unwrap();
        fs::create_dir(cache.path().join("kernels")).unwrap();
        fs::set_permissions(cache.path().join("kernels"), fs::Permissions::from_mode(0o777)).unwrap();
        assert_eq!(run(cache.path(), 1), 1);
        assert_eq!(entries(cache.path()).len(), 0);
        assert_eq!(run(Path::new("/dev/null/cache"), 2), 2);
    }

    #[test]
    fn trimming_keeps_the_entries_used_last() {
        let folder = tempfile::tempdir().unwrap();
        for (name, seconds) in [("old", 1), ("new", 3), ("middle", 2)] {
            let file = File::create(folder.path().join(name)).unwrap();
            file.set_len(10)
                .and_then(|()| file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(seconds)))
                .unwrap();
        }
        trim(folder.path(), 25).unwrap();
        assert_eq!(["old", "middle", "new"].map(|name| folder.path().join(name).exists()), [false, true, true]);
    }
}
