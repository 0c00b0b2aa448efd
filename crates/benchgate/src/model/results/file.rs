//! Saving and loading results.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use serde::Deserialize;
use serde_json::error::Category;
use tempfile::NamedTempFile;

use super::{FORMAT, Results};
use crate::sys::text::read_file;

const SIZE_LIMIT_MIB: u64 = 256;

/// A path that was found writable, and is replaced whole or not at all.
pub struct Destination(PathBuf);

impl Destination {
    pub fn check(path: &Path) -> Result<Self> {
        let checked = || {
            // Through a symbolic link, replace its target.
            let destination = Self(fs::canonicalize(path).or_else(|_| std::path::absolute(path))?);
            let names_folder = path.to_string_lossy().ends_with(std::path::is_separator);
            ensure!(!names_folder, "it names a folder");
            match fs::metadata(&destination.0) {
                Ok(existing) => {
                    ensure!(existing.is_file(), "it is not a regular file");
                    ensure!(!existing.permissions().readonly(), "it is read-only");
                }
                Err(error) => ensure!(error.kind() == std::io::ErrorKind::NotFound, error),
            }
            destination.scratch()?;
            Ok(destination)
        };
        checked().with_context(|| format!("cannot save to {}", path.display()))
    }

    pub fn write(&self, json: &str) -> Result<()> {
        let written = || {
            let mut scratch = self.scratch()?;
            if let Ok(existing) = fs::metadata(&self.0) {
                scratch.as_file().set_permissions(existing.permissions())?;
            }
            scratch.write_all(json.as_bytes())?;
            scratch.as_file().sync_all()?;
            scratch.persist(&self.0)?;
            anyhow::Ok(())
        };
        written().with_context(|| format!("cannot save to {}", self.0.display()))
    }

    fn scratch(&self) -> Result<NamedTempFile> {
        let folder = self.0.parent().context("it names a folder")?;
        // Made as any new file is, not private as temporary files are.
        Ok(tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?)
    }
}

pub fn load(path: &Path) -> Result<Results> {
    parse(&read_file(path, SIZE_LIMIT_MIB)?).with_context(|| path.display().to_string())
}

fn parse(json: &str) -> Result<Results> {
    #[derive(Deserialize)]
    struct Version {
        format: u32,
    }

    let Version { format } =
        serde_json::from_str(json).map_err(|error| match error.classify() {
            Category::Eof => anyhow!("the file is empty or cut short ({error})"),
            _ => anyhow!("this is not a file of benchgate results ({error})"),
        })?;
    ensure!(
        format <= FORMAT,
        "format {format} is newer than the format {FORMAT} that this benchgate reads; upgrade it"
    );
    ensure!(format > 0, "this is not a file of benchgate results (there is no format 0)");
    let results: Results =
        serde_json::from_str(json).context("the file is damaged, or not benchgate's")?;
    ensure!(results.part.is_some() || !results.verdicts().is_empty(), "the file holds no results");
    Ok(results)
}
