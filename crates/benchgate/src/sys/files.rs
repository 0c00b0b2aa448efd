//! Small chores on files and folders.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, ErrorKind};
use std::path::Path;

/// A path as the user would type it here.
pub fn shown(path: &Path) -> String {
    let cwd = std::env::current_dir().unwrap_or_default();
    path.strip_prefix(cwd).unwrap_or(path).display().to_string()
}

/// A short file name that stands for `identity`.
pub fn name_for(identity: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    identity.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

/// Removes a folder, if there is one. Symbolic links in it are not followed.
pub fn remove_folder(path: &Path) -> io::Result<()> {
    match fs::remove_dir_all(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        outcome => outcome,
    }
}

/// Replaces a file whole, so that another run never reads half of it.
pub fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    let scratch = tempfile::NamedTempFile::new_in(path.with_file_name(""))?;
    fs::write(&scratch, contents)?;
    scratch.persist(path)?;
    Ok(())
}

/// A file with no name, in memory where the system can do that.
pub fn anonymous() -> io::Result<fs::File> {
    #[cfg(target_os = "linux")]
    return Ok(rustix::fs::memfd_create("output", rustix::fs::MemfdFlags::CLOEXEC)?.into());
    #[cfg(not(target_os = "linux"))]
    tempfile::tempfile()
}

/// The bytes of an executable that we hold a link to, or of a file of our own.
pub fn map(path: &Path) -> io::Result<memmap2::Mmap> {
    // SAFETY: nothing writes into such a file; a linker replaces it whole.
    unsafe { memmap2::Mmap::map(&fs::File::open(path)?) }
}

#[cfg(unix)]
pub use std::os::unix::fs::symlink;

#[cfg(windows)]
pub fn symlink(original: impl AsRef<Path>, link: impl AsRef<Path>) -> io::Result<()> {
    if original.as_ref().is_dir() {
        std::os::windows::fs::symlink_dir(original, link)
    } else {
        std::os::windows::fs::symlink_file(original, link)
    }
}
