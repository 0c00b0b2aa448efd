//! `rev=`: a commit's files, placed as if the user had checked the commit out.
//!
//! Cargo and rustup look for their files in every folder above a project, so the copy cannot lie
//! inside the working tree. It lies in the user's cache folder, under a copy of the repository's
//! whole path. What is outside the repository is linked in, and what git ignores is copied, so
//! that no path in the mirror leads into the user's repository.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use cargo_config2::Config;
use tempfile::TempDir;

use super::edits::Overlay;
use super::folder;
use super::git::{self, Revision};
use super::ignored::{Copies, Destination};
use super::project::Project;
use crate::sys::files;

const COMMIT: &str = "commit";
const COPIES: &str = "copies.json";
const LINKS: &str = "links.json";
/// Names the side's folder. A mirror is removed once that is gone.
const OWNER: &str = "owner";

pub(super) struct Checkout {
    /// Where cargo is to run.
    pub cwd: PathBuf,
    pub manifest: PathBuf,
    /// Whether an ignored file has been replaced that a build script may have written.
    pub has_new_sources: bool,
}

#[derive(Clone)]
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

/// Names what a mirror holds. The files of an overlay can change, but not which ones they are.
fn contents(revision: &Revision, overlay: Option<&Overlay>) -> String {
    format!(
        "{} {}",
        revision.commit,
        files::name_for(overlay.map(|files| Vec::from_iter(files.keys())))
    )
}

impl Mirror {
    pub fn of(side: &Path) -> Self {
        Self { folder: cache().join(files::name_for(side)), owner: side.to_owned() }
    }

    pub fn holds(&self, revision: &Revision, overlay: Option<&Overlay>) -> bool {
        fs::read_to_string(self.folder.join(COMMIT))
            .is_ok_and(|held| held == contents(revision, overlay))
    }

    /// Where a path of the user's machine lies in the mirror.
    pub fn place_of(&self, path: &Path) -> PathBuf {
        let names = path.components().filter(|part| matches!(part, Component::Normal(_)));
        self.folder.join("root").join(names.collect::<PathBuf>())
    }

    /// Brings the mirror to `revision`, with the files of `overlay` in place of its own.
    pub fn check_out(
        &self,
        revision: &Revision,
        overlay: Option<&Overlay>,
        working: &Project,
    ) -> Result<Checkout> {
        let repository = &revision.repository;
        ensure!(
            !cache().starts_with(repository),
            "the cache folder {} is inside the repository; set XDG_CACHE_HOME to one outside it",
            cache().display()
        );
        let (top, root) = (self.place_of(repository), fs::canonicalize(&working.root)?);
        let copies = fs::read(self.folder.join(COPIES)).ok();
        let mut copies: Copies =
            copies.and_then(|json| serde_json::from_slice(&json).ok()).unwrap_or_default();
        // It holds the earlier commit's files until the large ones among them have been moved over.
        let earlier =
            (!self.holds(revision, overlay)).then(|| self.start_afresh(revision)).transpose()?;
        let earlier_top = earlier.as_ref().map(|bin| {
            Self { folder: bin.path().join("old"), ..self.clone() }.place_of(repository)
        });

        let destination = Destination { top: &top, earlier: earlier_top.as_deref() };
        let changed = copies.update(revision, &working.target_dir, &destination)?;
        files::replace(&self.folder.join(COPIES), &serde_json::to_vec(&copies)?)?;
        self.link(&self.surroundings(repository, working)?)?;
        self.copy_lock_file(revision, &root)?;
        for (path, bytes) in overlay.into_iter().flatten() {
            put(&self.place_of(&root).join(path), bytes.as_deref(), &top)?;
        }
        fs::write(self.folder.join(COMMIT), contents(revision, overlay))?;

        let has_new_sources = earlier.is_none() && may_be_generated(&changed, revision)?;
        let manifest = fs::canonicalize(&working.manifest)?;
        let inside =
            manifest.strip_prefix(repository).context("the manifest is outside the repository")?;
        ensure!(self.place_of(&manifest).is_file(), "that revision has no {}", inside.display());
        let mut cwd = fs::canonicalize(&working.cwd)?;
        if cwd.starts_with(repository) {
            cwd = self.place_of(&cwd);
            fs::create_dir_all(&cwd)?;
        }
        Ok(Checkout { cwd, manifest: self.place_of(&manifest), has_new_sources })
    }

    /// Gives a folder that holds the mirror as it was, under the name `old`.
    fn start_afresh(&self, revision: &Revision) -> Result<TempDir> {
        remove_orphans();
        folder::create_cache(&cache())?;
        // The repository may lie in a folder that others cannot read.
        files::make_private(&cache())?;
        let bin = tempfile::tempdir_in(cache())?;
        fs::write(bin.path().join(OWNER), self.owner.as_os_str().as_encoded_bytes())?;
        if self.folder.exists() {
            fs::rename(&self.folder, bin.path().join("old"))?;
        }
        fs::create_dir(&self.folder)?;
        files::make_private(&self.folder)?;
        fs::write(self.folder.join(OWNER), self.owner.as_os_str().as_encoded_bytes())?;
        git::export(&revision.repository, &revision.commit, &self.place_of(&revision.repository))?;
        Ok(bin)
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
                let leads_into_it = path.is_symlink()
                    && fs::canonicalize(&path).is_ok_and(|real| real.starts_with(repository));
                if !repository.starts_with(&path) && !is_read_anyway && !leads_into_it {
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
            if link.symlink_metadata().is_err()
                && files::is_reached_without_links(&link, &self.folder)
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

/// Leaves a file that is right already alone, as cargo goes by its time.
fn put(place: &Path, bytes: Option<&[u8]>, top: &Path) -> Result<()> {
    ensure!(files::is_reached_without_links(place, top), "{} lies behind a link", place.display());
    if fs::read(place).ok().as_deref() != bytes {
        files::remove_file(place)?;
        fs::create_dir_all(place.with_file_name(""))?;
        bytes.map_or(Ok(()), |bytes| fs::write(place, bytes))?;
    }
    Ok(())
}

/// Whether one of these could be the output of a build script, which has to write it again.
fn may_be_generated(paths: &[PathBuf], revision: &Revision) -> Result<bool> {
    const MOST_LOOKED_UP: usize = 100;
    if paths.len() > MOST_LOOKED_UP
        || paths.iter().any(|path| path.extension().is_some_and(|end| end == "rs"))
    {
        return Ok(true);
    }
    let names: Vec<_> = paths.iter().filter_map(|path| path.file_name()).collect();
    Ok(!names.is_empty() && git::code_mentions(revision, &names)?)
}
