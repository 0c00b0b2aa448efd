//! Small chores on files and folders.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

/// What changes when a file is written or replaced.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct State {
    pub modified: SystemTime,
    size: u64,
    /// What `cp -p`, `mv` and `tar` cannot carry over.
    identity: (u64, i64, i64),
}

impl State {
    /// `None` unless the path leads to a file.
    pub fn of(path: &Path) -> Option<Self> {
        Self::read(&fs::metadata(path).ok().filter(fs::Metadata::is_file)?)
    }

    /// A symbolic link is not followed.
    pub fn of_link(path: &Path) -> Option<Self> {
        Self::read(&path.symlink_metadata().ok()?)
    }

    fn read(metadata: &fs::Metadata) -> Option<Self> {
        #[cfg(unix)]
        let identity = {
            use std::os::unix::fs::MetadataExt;
            (metadata.ino(), metadata.ctime(), metadata.ctime_nsec())
        };
        #[cfg(not(unix))]
        let identity = Default::default();
        Some(Self { modified: metadata.modified().ok()?, size: metadata.len(), identity })
    }
}

/// `None` if the file cannot be read.
pub fn checksum(path: &Path) -> Option<u32> {
    let (mut file, mut hasher) = (fs::File::open(path).ok()?, crc32fast::Hasher::new());
    let mut buffer = vec![0; 1 << 16];
    loop {
        match io::Read::read(&mut file, &mut buffer).ok()? {
            0 => return Some(hasher.finalize()),
            length => hasher.update(&buffer[..length]),
        }
    }
}

/// Resolves `..` by the names alone.
pub fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => _ = plain.pop(),
            _ => plain.push(part),
        }
    }
    plain
}

/// Whether writing to `path` stays within `top`: no folder between the two is a link, or a file.
pub fn is_reached_without_links(path: &Path, top: &Path) -> bool {
    let mut between = path.ancestors().skip(1).take_while(|folder| *folder != top);
    path.starts_with(top) && between.all(|folder| !folder.is_symlink() && !folder.is_file())
}

/// Only for a file that is replaced whole, and never written into.
pub fn link_or_copy(from: &Path, to: &Path) -> io::Result<()> {
    fs::hard_link(from, to).or_else(|_| fs::copy(from, to).map(drop))
}

pub fn copy_with_time(from: &Path, to: &Path) -> io::Result<()> {
    fs::copy(from, to)?;
    // Windows sets the time only of a file that is open for writing.
    let copy = fs::File::options().read(true).write(cfg!(windows)).open(to)?;
    copy.set_modified(fs::metadata(from)?.modified()?)
}

/// Lets only the user into a folder.
#[cfg_attr(not(unix), allow(unused_variables))]
pub fn make_private(folder: &Path) -> io::Result<()> {
    #[cfg(unix)]
    fs::set_permissions(folder, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
    Ok(())
}

/// Removes a file, if there is one.
pub fn remove_file(path: &Path) -> io::Result<()> {
    unless_absent(fs::remove_file(path))
}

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
    unless_absent(fs::remove_dir_all(path))
}

fn unless_absent(outcome: io::Result<()>) -> io::Result<()> {
    match outcome {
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
