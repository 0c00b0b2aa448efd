//! What the compiler was really told for one executable, written down as it is compiled.
//!
//! The record, and what is needed to link the executable again, lie in
//! `deps/benchgate.kits/EXECUTABLE/TIME/`.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::time::SystemTime;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::link::Link;
use crate::sys::{files, process};

const KITS: &str = "benchgate.kits";
const RECORD: &str = "record.json";

#[derive(Serialize, Deserialize)]
pub(super) struct Record {
    /// What `rustc -vV` printed.
    pub version: String,
    /// What `--print=cfg` printed.
    pub cfgs: String,
    pub flags: Vec<String>,
    pub link: Option<Link>,
}

/// A record, and its folder, which is not removed while this is held.
pub(super) struct Kit {
    pub folder: PathBuf,
    pub record: Record,
    _shared_lock: File,
}

impl Kit {
    /// The kit of the latest compilation of `executable`.
    pub fn open(executable: &Path) -> Option<Self> {
        let kits = executable.with_file_name(KITS).join(executable.file_stem()?);
        let folder = fs::read_dir(kits).ok()?.flatten().map(|entry| entry.path()).max()?;
        let lock = File::open(folder.join(RECORD)).ok()?;
        lock.lock_shared().ok()?;
        let record = serde_json::from_slice(&fs::read(folder.join(RECORD)).ok()?).ok()?;
        Some(Self { folder, record, _shared_lock: lock })
    }
}

/// Compiles an executable, and makes its kit. `compiler` is rustc, after any wrapper.
pub(super) fn compile(compiler: &[OsString], arguments: &[OsString]) -> Result<ExitStatus> {
    let rustc = || {
        let mut command = Command::new(&compiler[0]);
        command.args(&compiler[1..]);
        command
    };
    let words: Vec<_> = arguments.iter().map(|word| word.to_string_lossy().into_owned()).collect();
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
    let folder = new_kit_folder(&out_dir.join(KITS).join(&stem))?;
    let link_line = folder.join("link");
    let can_relink = cfgs.lines().any(|line| line == r#"target_os="linux""#);
    let mut command = rustc();
    command.args(arguments);
    if can_relink {
        command.arg("-Csave-temps").arg(format!("--print=link-args={}", link_line.display()));
    }
    let status = command.status()?;

    if status.success() {
        let libraries = ask(&["--print=target-libdir".into()])?;
        let line = fs::read_to_string(&link_line).unwrap_or_default();
        let record = Record {
            version: ask(&["-vV".into()])?,
            cfgs,
            flags: flags(&words),
            link: Link::keep(&line, out_dir, &folder, libraries.as_ref())?,
        };
        fs::write(folder.join(RECORD), serde_json::to_vec(&record)?)?;
    }
    if can_relink {
        remove_temporaries(out_dir, &stem)?;
    }
    Ok(status)
}

/// Also removes the earlier ones that no run is using.
fn new_kit_folder(kits: &Path) -> Result<PathBuf> {
    fs::create_dir_all(kits)?;
    for entry in fs::read_dir(kits)? {
        let earlier = entry?.path();
        if !File::open(earlier.join(RECORD)).is_ok_and(|record| record.try_lock().is_err()) {
            files::remove_folder(&earlier)?;
        }
    }
    let folder = kits.join(format!("{:024}", SystemTime::UNIX_EPOCH.elapsed()?.as_nanos()));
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
