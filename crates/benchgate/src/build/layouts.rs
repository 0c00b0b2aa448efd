//! Other code layouts of executables that are timed together.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result};

use super::link::Link;
use super::ordering;
use super::record::Recording;
use super::target::{Executable, Target};
use crate::code::symbols::{self, Function};
use crate::sys::{files, threads};

/// How much disk the layouts of one executable, for one set of partners, may keep. Later ones are
/// linked each time.
const KEPT_BYTES: u64 = 256 << 20;
/// How many sets of partners an executable keeps layouts for.
const KEPT_SETS: usize = 3;
const FOLDER: &str = "layouts";

pub struct PairedLayouts {
    targets: Vec<Arc<Target>>,
    /// Read only once a layout has to be linked.
    functions: OnceLock<Vec<Vec<Function>>>,
}

fn linking(target: &Target) -> Result<(&Recording, &Link)> {
    let recording = target.recording.as_ref().context("the compiler's command was not recorded")?;
    Ok((recording, recording.record.link.as_ref().context("this platform cannot be relinked")?))
}

impl PairedLayouts {
    pub fn new(targets: Vec<Arc<Target>>) -> Self {
        Self { targets, functions: OnceLock::new() }
    }

    /// Each target's machine code in another order, the same for the same `index`.
    pub fn link(&self, index: u32) -> Result<Vec<Executable>> {
        let recordings =
            self.targets.iter().map(|target| linking(target)).collect::<Result<Vec<_>>>()?;
        let set = files::name_for(Vec::from_iter(
            recordings.iter().map(|(recording, _)| &recording.folder),
        ));
        let kept = |recording: &Recording| {
            recording.folder.join(FOLDER).join(&set).join(index.to_string())
        };
        let beside_cargos = |side: usize| self.targets[side].executable.path().with_file_name("");
        let reuse = |side: usize| Executable::link(&kept(recordings[side].0), &beside_cargos(side));
        if let Ok(all) = (0..recordings.len()).map(reuse).collect() {
            return Ok(all);
        }

        let orders = ordering::orders(self.functions()?, index);
        let linked = threads::in_parallel(orders.iter().enumerate(), |(side, order)| {
            let (recording, link) = recordings[side];
            let scratch = tempfile::tempdir_in(&recording.folder)?;
            let [order_file, output] = ["order", "layout"].map(|name| scratch.path().join(name));
            fs::write(&order_file, order.join("\n"))?;
            // To lld, a seed of 0 asks for a random order.
            link.run(&order_file, index + 1, &output)?;
            let executable = Executable::link(&output, &beside_cargos(side))?;
            if fs::metadata(&output)?.len() * u64::from(index) < KEPT_BYTES {
                // Another run may be removing the folder. The layout is then only linked again.
                _ = keep(&output, &kept(recording));
            }
            Ok(executable)
        });
        linked.into_iter().collect()
    }

    fn functions(&self) -> Result<&[Vec<Function>]> {
        if self.functions.get().is_none() {
            let read = |target: &Arc<Target>| symbols::functions(target.executable.path());
            let all = threads::in_parallel(&self.targets, read);
            _ = self.functions.set(all.into_iter().collect::<Result<_>>()?);
        }
        Ok(self.functions.wait())
    }
}

/// Moves a layout into the folder of its set. A new set takes the place of the oldest.
fn keep(layout: &Path, kept: &Path) -> std::io::Result<()> {
    let set = kept.with_file_name("");
    if !set.exists() {
        fs::create_dir_all(&set)?;
        let mut sets: Vec<PathBuf> =
            fs::read_dir(set.with_file_name(""))?.flatten().map(|entry| entry.path()).collect();
        sets.sort_by_key(|set| fs::metadata(set).and_then(|folder| folder.modified()).ok());
        sets.iter().rev().skip(KEPT_SETS).try_for_each(|old| files::remove_folder(old))?;
    }
    fs::rename(layout, kept)
}
