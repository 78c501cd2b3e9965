//! Where the cache is by default, and folders that no other user can write to.
//!
//! Java's `CacheFolder` follows the same rules, since it needs the cache before this library is loaded.

use std::env;
use std::ffi::CString;
use std::fs::{self, DirBuilder, Metadata};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};

const OWNER_ONLY: u32 = 0o700;
const WRITABLE_BY_OTHERS: u32 = 0o022;
const STICKY: u32 = 0o1000;

/// The first that this user has or can make: in `$XDG_CACHE_HOME`, the home folder or the temporary folder.
pub fn default_cache() -> Option<PathBuf> {
    let bases = [env::var_os("XDG_CACHE_HOME").map(PathBuf::from), env::home_dir().map(|home| home.join(".cache"))];
    let folders = bases.into_iter().flatten().map(|base| base.join("jocl-rs")).chain([temporary_cache()]);
    folders.filter(|folder| folder.is_absolute()).find(|folder| is_usable(folder))
}

/// Makes the folder if it is missing, and fails if another user could change what is in it.
pub fn make_own(folder: &Path) -> io::Result<()> {
    let temporary = temporary_cache();
    if folder.starts_with(&temporary) {
        claim(&temporary)?;
    }
    make(folder)?;
    require_own(&fs::metadata(folder)?)
}

fn temporary_cache() -> PathBuf {
    let base = env::var_os("TMPDIR").map(PathBuf::from).filter(|path| path.is_absolute());
    base.unwrap_or("/tmp".into()).join(format!("jocl-rs-{}", user()))
}

/// In a shared folder, anyone may have taken the name first. Without the sticky bit, anyone can take it later too.
fn claim(folder: &Path) -> io::Result<()> {
    make(folder)?;
    require_own(&fs::symlink_metadata(folder)?)?;
    let shared = fs::metadata(folder.with_file_name(""))?.mode();
    let stays = shared & WRITABLE_BY_OTHERS == 0 || shared & STICKY != 0;
    if stays { Ok(()) } else { Err(io::Error::other("other users can replace it")) }
}

fn make(folder: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(OWNER_ONLY).create(folder)
}

fn require_own(folder: &Metadata) -> io::Result<()> {
    let is_own = folder.is_dir() && folder.uid() == user() && folder.mode() & WRITABLE_BY_OTHERS == 0;
    if is_own { Ok(()) } else { Err(io::Error::other("other users can write to it")) }
}

/// A cache of the user's own serves even when it is read-only, as in a container's image.
fn is_usable(folder: &Path) -> bool {
    let nearest = folder.ancestors().find_map(|path| Some((path, fs::metadata(path).ok()?)));
    nearest
        .is_some_and(|(path, found)| found.is_dir() && (path == folder && found.uid() == user() || is_writable(path)))
}

fn is_writable(folder: &Path) -> bool {
    // SAFETY: the path is a C string.
    let allows = |path: CString| unsafe { libc::access(path.as_ptr(), libc::W_OK | libc::X_OK) } == 0;
    CString::new(folder.as_os_str().as_bytes()).is_ok_and(allows)
}

fn user() -> u32 {
    // SAFETY: the call has no arguments and can't fail.
    unsafe { libc::geteuid() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::os::unix::fs::{PermissionsExt, symlink};

    #[test]
    fn a_name_in_a_shared_folder_is_claimed_only_if_no_one_else_can_change_it() {
        let shared = tempfile::tempdir().unwrap();
        let set_mode = |path: &Path, mode| fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap();
        let [ours, link] = ["ours", "link"].map(|name| shared.path().join(name));
        set_mode(shared.path(), 0o1777);
        claim(&ours).unwrap();
        assert_eq!(fs::metadata(&ours).unwrap().mode() & 0o777, OWNER_ONLY);

        symlink(&ours, &link).unwrap();
        assert!(claim(&link).is_err());
        set_mode(shared.path(), 0o777);
        assert!(claim(&ours).is_err());
        set_mode(shared.path(), 0o755);
        claim(&ours).unwrap();
        set_mode(&ours, 0o770);
        assert!(claim(&ours).is_err());
    }
}
