//! What the compiler was really told for one executable, written down as it is compiled.
//!
//! The record, and what is needed to link the executable again, lie in
//! `deps/benchgate.recordings/EXECUTABLE/TIME/`.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::time::SystemTime;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::link::Link;
use crate::sys::{files, process};

const RECORDINGS: &str = "benchgate.recordings";
const RECORD: &str = "record.json";

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Record {
    /// What `rustc -vV` printed.
    pub version: String,
    /// What `--print=cfg` printed.
    pub cfgs: String,
    pub flags: Vec<String>,
    pub link: Option<Link>,
    /// The compiler as cargo named it, and its `target-libdir`.
    pub rustc: PathBuf,
    pub libraries: PathBuf,
    /// The files that it read, as rustc lists them: those of the workspace by relative paths.
    pub sources: Vec<PathBuf>,
    /// The executable's time and size. A plain `cargo bench` can replace it, and leave this behind.
    output: (SystemTime, u64),
}

/// A record, and the folder with the linker's inputs, which is not removed while this is held.
pub(super) struct Recording {
    pub folder: PathBuf,
    pub record: Record,
    _shared_lock: File,
}

impl Recording {
    /// The recording that was made together with `executable`.
    pub fn open(executable: &Path) -> Option<Self> {
        let recordings = executable.with_file_name(RECORDINGS).join(executable.file_stem()?);
        let folder = fs::read_dir(recordings).ok()?.flatten().map(|entry| entry.path()).max()?;
        Self::in_folder(folder)
            .filter(|recording| time_and_size(executable).ok() == Some(recording.record.output))
    }

    pub fn in_folder(folder: PathBuf) -> Option<Self> {
        let lock = File::open(folder.join(RECORD)).ok()?;
        lock.lock_shared().ok()?;
        let record = serde_json::from_slice(&fs::read(folder.join(RECORD)).ok()?).ok()?;
        Some(Self { folder, record, _shared_lock: lock })
    }

    /// Without the layouts that were linked from it.
    pub fn copy_to(&self, folder: &Path) -> Result<()> {
        fs::create_dir_all(folder)?;
        for entry in fs::read_dir(&self.folder)? {
            let entry = entry?;
            if entry.file_type()?.is_file() && entry.file_name() != RECORD {
                files::link_or_copy(&entry.path(), &folder.join(entry.file_name()))?;
            }
        }
        let link = self.record.link.as_ref().map(|link| link.moved(&self.folder, folder));
        let record = Record { link, ..self.record.clone() };
        Ok(fs::write(folder.join(RECORD), serde_json::to_vec(&record)?)?)
    }
}

fn time_and_size(file: &Path) -> std::io::Result<(SystemTime, u64)> {
    let metadata = fs::metadata(file)?;
    Ok((metadata.modified()?, metadata.len()))
}

/// Compiles an executable, and makes its recording. `compiler` is rustc, after any wrapper. `words` are the
/// arguments, with those of any `@file`.
pub(super) fn compile(
    compiler: &[OsString],
    arguments: &[OsString],
    words: &[String],
) -> Result<ExitStatus> {
    let rustc = || {
        let mut command = Command::new(&compiler[0]);
        command.args(&compiler[1..]);
        command
    };
    let after = |flag: &str| words.iter().skip_while(|word| *word != flag).nth(1);
    let out_dir = Path::new(after("--out-dir").context("cargo gave no --out-dir")?);
    let suffix = words.iter().find_map(|word| word.strip_prefix("extra-filename=")).unwrap_or("");
    let stem = format!("{}{suffix}", after("--crate-name").context("cargo gave no crate name")?);

    let ask = |question: &[OsString]| {
        let mut command = rustc();
        // The job server's pipes are for the compilation itself.
        process::output(command.env_remove("CARGO_MAKEFLAGS").args(question))
    };
    let Ok(cfgs) = ask(&[arguments, &["--print=cfg".into()]].concat()) else {
        // Let rustc say what is wrong.
        return Ok(rustc().args(arguments).status()?);
    };
    let folder = new_recording_folder(&out_dir.join(RECORDINGS).join(&stem))?;
    let link_line = folder.join("link");
    let can_relink = cfgs.lines().any(|line| line == r#"target_os="linux""#);
    let mut command = rustc();
    command.args(arguments);
    if can_relink {
        command.arg("-Csave-temps").arg(format!("--print=link-args={}", link_line.display()));
    }
    let status = command.status()?;

    if status.success() {
        let libraries = PathBuf::from(ask(&["--print=target-libdir".into()])?);
        let names = ask(&[arguments, &["--print=file-names".into()]].concat())?;
        let executable = out_dir.join(names.lines().next().unwrap_or(&stem));
        let line = fs::read_to_string(&link_line).unwrap_or_default();
        let record = Record {
            version: ask(&["-vV".into()])?,
            cfgs,
            flags: flags(words),
            link: Link::keep(&line, out_dir, &folder, &libraries)?,
            rustc: compiler[compiler.len() - 1].clone().into(),
            libraries,
            sources: sources(&fs::read_to_string(out_dir.join(format!("{stem}.d")))?),
            output: time_and_size(&executable)?,
        };
        fs::write(folder.join(RECORD), serde_json::to_vec(&record)?)?;
    }
    if can_relink {
        remove_temporaries(out_dir, &stem)?;
    }
    Ok(status)
}

/// Rustc's dep-info file ends with an empty rule for each file that it read.
fn sources(dep_info: &str) -> Vec<PathBuf> {
    let rules = dep_info.lines().filter(|line| !line.starts_with('#'));
    rules.filter_map(|line| Some(line.strip_suffix(':')?.replace("\\ ", " ").into())).collect()
}

/// Also removes the earlier ones that no run is using.
fn new_recording_folder(recordings: &Path) -> Result<PathBuf> {
    fs::create_dir_all(recordings)?;
    for entry in fs::read_dir(recordings)? {
        let earlier = entry?.path();
        if !File::open(earlier.join(RECORD)).is_ok_and(|record| record.try_lock().is_err()) {
            files::remove_folder(&earlier)?;
        }
    }
    let folder = recordings.join(format!("{:024}", SystemTime::UNIX_EPOCH.elapsed()?.as_nanos()));
    fs::create_dir(&folder)?;
    Ok(folder)
}

/// The objects and bitcode that `-Csave-temps` leaves beside the executable.
fn remove_temporaries(out_dir: &Path, stem: &str) -> Result<()> {
    for entry in fs::read_dir(out_dir)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.starts_with(&format!("{stem}."))
            && (name.ends_with(".bc") || name.ends_with(".rcgu.o"))
        {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(())
}

/// Cargo puts rustflags after the dependencies. A build script's search paths are left out.
fn flags(words: &[String]) -> Vec<String> {
    let start = words.iter().rposition(|word| word == "--extern").map_or(words.len(), |at| at + 2);
    let mut flags = Vec::new();
    let mut rest = words.iter().skip(start);
    while let Some(word) = rest.next() {
        if matches!(word.as_str(), "-L" | "-l" | "--check-cfg") {
            rest.next();
        } else {
            flags.push(word.clone());
        }
    }
    flags
}
