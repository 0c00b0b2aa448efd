//! `benchgate report`.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::exit::Exit;
use super::shared::Format;
use crate::model::results::{file, merge};
use crate::render::Report;
use crate::sys::files;

/// Each file is a column of every row.
const FILE_LIMIT: usize = 64;

/// Show saved results again, in any format; parts are merged, and other files go side by side
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  benchgate report x86.json arm.json --format html > report.html"
)]
pub struct Arguments {
    /// Files that --save wrote
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// What to print on stdout
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Arguments {
    pub fn run(self) -> Result<Exit> {
        ensure!(self.files.len() <= FILE_LIMIT, "a report takes at most {FILE_LIMIT} files");
        let loaded = self.files.iter().map(|path| Ok((files::shown(path), file::load(path)?)));
        self.format.print(&Report::new(merge::merge_parts(loaded.collect::<Result<_>>()?)?))
    }
}
