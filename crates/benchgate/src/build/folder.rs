//! The folders under `target/benchgate`: one for each side, and those kept for `--base last`.

use std::fs::{self, File};
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};

use crate::sys::files;

/// How many of the most recently used sides stay.
const KEPT: usize = 8;
/// A project needs one, but several projects can share a target directory.
const KEPT_LAST: usize = 4;
const LOCK: &str = "in-use";
/// The signature is fixed by <https://bford.info/cachedir/>.
const CACHE_TAG: &str = "Signature: 8a477f597d28d172789f06886806bc55\n\
    # This folder holds build output. Backup tools can leave it out.\n";

#[derive(Clone, Copy)]
pub(super) enum Kind {
    /// One side's own output.
    Side,
    /// The new side of an earlier comparison.
    Last,
}

impl Kind {
    fn prefix(self) -> &'static str {
        match self {
            Self::Side => "side-",
            Self::Last => "last-",
        }
    }
}

/// Our part of the target directory. One run at a time holds it, and only while it builds.
pub(super) struct Home {
    pub path: PathBuf,
    _lock: File,
}

/// A folder that no other run removes or gives to another commit while this is held.
pub(super) struct Folder {
    pub path: PathBuf,
    _shared_lock: File,
}

/// Makes a folder that backup tools will skip, as cargo does.
pub(super) fn create_cache(path: &Path) -> Result<()> {
    if !path.exists() {
        fs::create_dir_all(path).with_context(|| format!("cannot make {}", path.display()))?;
        fs::write(path.join("CACHEDIR.TAG"), CACHE_TAG)?;
    }
    Ok(())
}

impl Home {
    pub fn enter(target_dir: &Path) -> Result<Self> {
        create_cache(target_dir)?;
        let path = target_dir.join("benchgate");
        fs::create_dir_all(&path).with_context(|| format!("cannot make {}", path.display()))?;
        let lock = File::create(path.join("lock"))?;
        lock.lock()?;
        Ok(Self { path, _lock: lock })
    }

    pub fn path_of(&self, kind: Kind, identity: impl Hash) -> PathBuf {
        self.path.join(format!("{}{}", kind.prefix(), files::name_for(identity)))
    }

    pub fn open(&self, path: PathBuf) -> Result<Folder> {
        fs::create_dir_all(&path)?;
        let lock = File::create(path.join(LOCK))?;
        lock.lock_shared()?;
        lock.set_modified(SystemTime::now())?;
        self.prune(Kind::Side, KEPT)?;
        self.prune(Kind::Last, KEPT_LAST)?;
        Ok(Folder { path, _shared_lock: lock })
    }

    /// Removes all but the `kept` latest folders and those in use. Returns how many went.
    pub fn prune(&self, kind: Kind, kept: usize) -> Result<usize> {
        let mut folders = Vec::new();
        for entry in fs::read_dir(&self.path)? {
            let entry = entry?;
            let is_last = entry.file_name().to_string_lossy().starts_with(Kind::Last.prefix());
            if is_last == matches!(kind, Kind::Last)
                && let Ok(lock) = fs::metadata(entry.path().join(LOCK))
            {
                folders.push((lock.modified()?, entry.path()));
            }
        }
        folders.sort();
        let mut removed = 0;
        for (_, path) in folders.iter().rev().skip(kept).filter(|(_, path)| !is_in_use(path)) {
            // Moved aside first, so that an interruption cannot leave half a build in use.
            let bin = tempfile::tempdir_in(&self.path)?;
            fs::rename(path, bin.path().join("old"))?;
            bin.close()?;
            removed += 1;
        }
        Ok(removed)
    }
}

pub(super) fn is_in_use(folder: &Path) -> bool {
    File::open(folder.join(LOCK)).is_ok_and(|lock| lock.try_lock().is_err())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn old_folders_go_unless_in_use() {
        let target = tempfile::tempdir().unwrap();
        let home = Home::enter(target.path()).unwrap();
        let open = |number: usize| home.open(home.path_of(Kind::Side, number)).unwrap();
        let held = open(99);
        let paths: Vec<_> = (0..KEPT + 3).map(|number| open(number).path).collect();
        assert!(held.path.exists() && paths[KEPT + 2].exists());
        assert!(paths.iter().filter(|path| path.exists()).count() <= KEPT + 1);
        assert!(home.prune(Kind::Side, 0).unwrap() > 0);
        assert!(held.path.exists());
    }
}
