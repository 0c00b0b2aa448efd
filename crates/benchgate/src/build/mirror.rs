//! `rev=`: a commit's files, placed as if the user had checked the commit out.
//!
//! Cargo and rustup look for their files in every folder above a project, so the copy cannot lie
//! inside the working tree. It lies in the user's cache folder, under a copy of the repository's
//! whole path. What is outside the repository, and what git ignores, is linked in.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use cargo_config2::Config;

use super::folder;
use super::git::{self, Revision};
use super::project::Project;
use crate::sys::files;

const COMMIT: &str = "commit";
const LINKS: &str = "links.json";
/// Names the side's folder. A mirror is removed once that is gone.
const OWNER: &str = "owner";

pub(super) struct Mirror {
    folder: PathBuf,
    owner: PathBuf,
}

fn cache() -> PathBuf {
    dirs::cache_dir().unwrap_or_else(std::env::temp_dir).join("benchgate")
}

/// Removes the mirrors of sides that were pruned, or whose target directory was removed.
pub(super) fn remove_orphans() {
    for entry in fs::read_dir(cache()).into_iter().flatten().flatten() {
        if fs::read_to_string(entry.path().join(OWNER))
            .is_ok_and(|owner| !Path::new(&owner).exists())
        {
            // Another run may be removing it too.
            _ = files::remove_folder(&entry.path());
        }
    }
}

impl Mirror {
    pub fn of(side: &Path) -> Self {
        Self { folder: cache().join(files::name_for(side)), owner: side.to_owned() }
    }

    pub fn holds(&self, revision: &Revision) -> bool {
        fs::read_to_string(self.folder.join(COMMIT)).is_ok_and(|commit| commit == revision.commit)
    }

    /// Where a path of the user's machine lies in the mirror.
    pub fn place_of(&self, path: &Path) -> PathBuf {
        let names = path.components().filter(|part| matches!(part, Component::Normal(_)));
        self.folder.join("root").join(names.collect::<PathBuf>())
    }

    /// Brings the mirror to `revision`. Returns where cargo is to run, and the manifest.
    pub fn check_out(&self, revision: &Revision, working: &Project) -> Result<(PathBuf, PathBuf)> {
        let repository = &revision.repository;
        ensure!(
            !cache().starts_with(repository),
            "the cache folder {} is inside the repository; set XDG_CACHE_HOME to one outside it",
            cache().display()
        );
        if !self.holds(revision) {
            remove_orphans();
            folder::create_cache(&cache())?;
            files::remove_folder(&self.folder)?;
            fs::create_dir(&self.folder)?;
            fs::write(self.folder.join(OWNER), self.owner.as_os_str().as_encoded_bytes())?;
            git::export(repository, &revision.commit, &self.place_of(repository))?;
            fs::write(self.folder.join(COMMIT), &revision.commit)?;
        }
        let mut shared = self.surroundings(repository, working)?;
        for path in git::ignored(repository)?.into_iter().map(|path| repository.join(path)) {
            let is_output =
                working.target_dir.starts_with(&path) || path.join("CACHEDIR.TAG").exists();
            if !is_output && !path.ends_with("Cargo.lock") {
                shared.insert(path);
            }
        }
        self.link(&shared)?;
        self.copy_lock_file(revision, &fs::canonicalize(&working.root)?)?;

        let manifest = fs::canonicalize(&working.manifest)?;
        let inside =
            manifest.strip_prefix(repository).context("the manifest is outside the repository")?;
        ensure!(self.place_of(&manifest).is_file(), "that revision has no {}", inside.display());
        let mut cwd = fs::canonicalize(&working.cwd)?;
        if cwd.starts_with(repository) {
            cwd = self.place_of(&cwd);
            fs::create_dir_all(&cwd)?;
        }
        Ok((cwd, self.place_of(&manifest)))
    }

    /// Everything beside the repository, and beside each folder above it.
    fn surroundings(&self, repository: &Path, working: &Project) -> Result<BTreeSet<PathBuf>> {
        let config = Config::load_with_cwd(&working.cwd)?;
        let mut found = BTreeSet::new();
        for folder in repository.ancestors().skip(1) {
            for path in
                fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
            {
                // Cargo would read these twice, and so pass their rustflags twice.
                let is_read_anyway = path.ends_with(".cargo")
                    && (self.folder.starts_with(folder) || config.cargo_home() == Some(&path));
                if !repository.starts_with(&path) && !is_read_anyway {
                    found.insert(path);
                }
            }
        }
        Ok(found)
    }

    /// Makes the links match `wanted`. One that stays is not touched, as that could cause a rebuild.
    fn link(&self, wanted: &BTreeSet<PathBuf>) -> Result<()> {
        let list = self.folder.join(LINKS);
        let mut made: BTreeSet<PathBuf> = match fs::read(&list) {
            Ok(json) => serde_json::from_slice(&json)?,
            Err(_) => BTreeSet::new(),
        };
        for gone in made.difference(wanted) {
            _ = fs::remove_file(self.place_of(gone));
        }
        made.retain(|path| wanted.contains(path));
        for path in wanted.iter().filter(|path| path.to_str().is_some()) {
            let link = self.place_of(path);
            // A file that the revision tracks is its own. Nothing is made through a link, which
            // would write into the user's folders.
            let mut above = link.ancestors().skip(1).take_while(|above| *above != self.folder);
            if link.symlink_metadata().is_err()
                && above.all(|above| !above.is_symlink() && !above.is_file())
            {
                fs::create_dir_all(link.with_file_name(""))?;
                files::symlink(path, &link)
                    .with_context(|| format!("cannot make {}", link.display()))?;
                made.insert(path.clone());
            }
        }
        Ok(files::replace(&list, &serde_json::to_vec(&made)?)?)
    }

    /// Where the lock file is not committed, both sides get the working tree's. It is copied, not
    /// linked, because cargo rewrites it if the revision's dependencies differ.
    fn copy_lock_file(&self, revision: &Revision, root: &Path) -> Result<()> {
        let (lock, copy) = (root.join("Cargo.lock"), self.place_of(&root.join("Cargo.lock")));
        let was_copied = self.folder.join("lock-was-copied");
        if root.starts_with(&revision.repository)
            && lock.exists()
            && copy.with_file_name("Cargo.toml").exists()
            && (was_copied.exists() || !copy.exists())
        {
            fs::write(was_copied, "")?;
            fs::copy(lock, copy)?;
        }
        Ok(())
    }
}
