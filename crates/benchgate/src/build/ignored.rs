//! Copies the files that git ignores into a revision's mirror, since both sides are meant to have them.
//!
//! They are copied, and never linked, because the revision's build may write to them.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::git::{self, Revision};
use crate::sys::files::{self, State};

/// An ignored file or folder beyond one of these is copied only if the revision's code names it.
const MOST_BYTES: u64 = 32 << 20;
const MOST_FILES: usize = 1000;

/// By its path from the top of the repository.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Copies(BTreeMap<String, Copied>);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Copied {
    original: Option<State>,
    /// As we left it.
    copy: Option<State>,
}

/// Where the copies go.
pub(super) struct Destination<'a> {
    pub top: &'a Path,
    /// The top of another commit's mirror, whose copies can be moved over.
    pub earlier: Option<&'a Path>,
}

impl Copies {
    /// Brings the copies up to date. Gives the paths of those that were replaced or removed. A copy
    /// that the revision has changed stays as long as its original does.
    pub fn update(
        &mut self,
        revision: &Revision,
        target_dir: &Path,
        to: &Destination,
    ) -> Result<Vec<PathBuf>> {
        let mut before = std::mem::take(&mut self.0);
        let mut changed = Vec::new();
        for name in wanted(revision, target_dir)? {
            let (from, place) = (revision.repository.join(&name), to.top.join(&name));
            let (known, original) = (before.remove(&name), State::of_link(&from));
            let is_current = known.as_ref().is_some_and(|known| known.original == original);
            if is_current && to.earlier.is_none() {
                self.0.extend(known.map(|known| (name, known)));
                continue;
            }
            // A file that the revision tracks is its own.
            let is_ours = known.is_some() && to.earlier.is_none();
            if !files::is_reached_without_links(&place, to.top)
                || (place.symlink_metadata().is_ok() && !is_ours)
            {
                continue;
            }
            fs::create_dir_all(place.with_file_name(""))?;
            files::remove_file(&place)?;
            let is_intact = |earlier: &PathBuf| {
                is_current && known.is_some_and(|known| known.copy == State::of_link(earlier))
            };
            match to.earlier.map(|top| top.join(&name)).filter(is_intact) {
                Some(earlier) => fs::rename(earlier, &place)?,
                None => copy(&from, &place, &revision.repository, to.top)
                    .with_context(|| format!("cannot copy {}", from.display()))?,
            }
            changed.push(PathBuf::from(&name));
            self.0.insert(name, Copied { original, copy: State::of_link(&place) });
        }
        for (name, gone) in before.into_iter().filter(|_| to.earlier.is_none()) {
            if gone.copy == State::of_link(&to.top.join(&name)) {
                files::remove_file(&to.top.join(&name))?;
                changed.push(name.into());
            }
        }
        Ok(changed)
    }
}

/// A link into the repository leads to the same place in the mirror.
fn copy(from: &Path, to: &Path, repository: &Path, top: &Path) -> std::io::Result<()> {
    if !from.is_symlink() {
        return match fs::copy(from, to) {
            // The user's own build could not read it either.
            Err(_) if fs::File::open(from).is_err() => Ok(()),
            outcome => outcome.map(drop),
        };
    }
    let Ok(target) = fs::canonicalize(from) else { return Ok(()) };
    files::symlink(
        target.strip_prefix(repository).map_or(target.clone(), |inside| top.join(inside)),
        to,
    )
}

fn wanted(revision: &Revision, target_dir: &Path) -> Result<Vec<String>> {
    let repository = &revision.repository;
    let is_input = |entry: &walkdir::DirEntry| {
        let is_output = || entry.path() == target_dir || entry.path().join("CACHEDIR.TAG").exists();
        entry.file_name() != "Cargo.lock" && !(entry.file_type().is_dir() && is_output())
    };
    let mut all = Vec::new();
    for ignored in git::ignored(repository)? {
        let walk = || {
            let entries = WalkDir::new(repository.join(&ignored)).follow_root_links(false);
            let entries = entries.into_iter().filter_entry(is_input).flatten();
            entries.filter(|entry| entry.file_type().is_file() || entry.path_is_symlink())
        };
        let mut bytes = 0;
        let is_large = walk().enumerate().any(|(count, entry)| {
            bytes += entry.metadata().map_or(0, |metadata| metadata.len());
            count >= MOST_FILES || bytes > MOST_BYTES
        });
        if is_large && !git::code_mentions(revision, &Vec::from_iter(&ignored))? {
            log::info!(
                "{} is large, and the revision's code does not name it, so it is not copied",
                ignored.display()
            );
            continue;
        }
        let inside = |entry: walkdir::DirEntry| {
            Some(entry.path().strip_prefix(repository).ok()?.to_str()?.to_owned())
        };
        all.extend(walk().filter_map(inside));
    }
    // Git lists a folder, and also the files in it, if all of them are ignored one by one.
    all.sort();
    all.dedup();
    Ok(all)
}
