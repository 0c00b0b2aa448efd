use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Once;

use benchgate::results::Results;
use tempfile::NamedTempFile;

use crate::prebuilt::share_dependencies_once;

pub const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures");
pub const WORKSPACE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

/// Kept between runs, so that fixtures are not built again.
pub fn target_dir(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

/// `benchgate` in `dir`, with `words` split at spaces.
pub fn benchgate(dir: impl AsRef<Path>, target: &str, words: &str) -> Command {
    program(env!("CARGO_BIN_EXE_benchgate"), dir, target, words)
}

pub fn cache_dir() -> PathBuf {
    std::env::temp_dir().join("benchgate-tests")
}

pub fn program(path: &str, dir: impl AsRef<Path>, target: &str, words: &str) -> Command {
    let mut command = Command::new(path);
    command
        .current_dir(dir)
        .args(words.split_whitespace())
        .env("CARGO_TARGET_DIR", target_dir(target))
        .env("XDG_CACHE_HOME", cache_dir())
        // Every fixture can be built from the crates that the workspace itself needs.
        .env("CARGO_NET_OFFLINE", "true");
    for inherited in
        ["RUSTFLAGS", "CARGO_ENCODED_RUSTFLAGS", "CLICOLOR_FORCE", "NO_COLOR", "NEXTEST", "COLUMNS"]
    {
        command.env_remove(inherited);
    }
    command
}

pub fn zoo(words: &str) -> Command {
    static SHARED: Once = Once::new();
    share_dependencies_once(&SHARED, "zoo");
    benchgate(format!("{FIXTURES}/zoo"), "zoo", words)
}

pub fn traps(words: &str) -> Command {
    static SHARED: Once = Once::new();
    share_dependencies_once(&SHARED, "traps");
    benchgate(format!("{FIXTURES}/traps"), "traps", words)
}

pub fn suites(words: &str) -> Command {
    benchgate(WORKSPACE, "suites", words)
}

/// `program` on the suites without optimisation, which is far quicker to build.
pub fn unoptimised(program_path: &str, words: &str) -> Command {
    let mut command = program(program_path, WORKSPACE, "unoptimised", words);
    command.env("CARGO_PROFILE_BENCH_OPT_LEVEL", "0");
    command
}

pub fn file(text: impl AsRef<[u8]>) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    fs::write(&file, text).unwrap();
    file
}

/// `check` of the zoo against these rules.
pub fn check(rules: &str, words: &str, exit: i32) -> Printed {
    zoo(&format!("check {words} --rules")).arg(file(rules).path()).exits(exit)
}

/// The executable that was built last for a bench target, wherever under `dir` it lies.
#[cfg(target_os = "linux")]
pub fn newest_executable(dir: &Path, target: &str) -> PathBuf {
    let files = walkdir::WalkDir::new(dir)
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file());
    let is_it = |path: &Path| {
        path.extension().is_none()
            && path.file_name().unwrap().to_string_lossy().starts_with(&format!("{target}-"))
    };
    let executables = files.map(walkdir::DirEntry::into_path).filter(|path| is_it(path));
    executables.max_by_key(|path| fs::metadata(path).unwrap().modified().unwrap()).unwrap()
}

pub struct Printed {
    pub stdout: String,
    pub stderr: String,
}

impl Printed {
    /// Fails unless each of `texts` was printed, on either stream.
    #[track_caller]
    pub fn says(self, texts: &[&str]) -> Self {
        for text in texts {
            assert!(
                self.stdout.contains(text) || self.stderr.contains(text),
                "no {text:?} in:\n{}{}",
                self.stdout,
                self.stderr
            );
        }
        self
    }

    pub fn results(&self) -> Results {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

pub trait Exits {
    fn exits(&mut self, code: i32) -> Printed;
}

impl Exits for Command {
    #[track_caller]
    fn exits(&mut self, code: i32) -> Printed {
        let output = self.output().unwrap_or_else(|error| panic!("{self:?}: {error}"));
        let [stdout, stderr] = [output.stdout, output.stderr]
            .map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        assert_eq!(output.status.code(), Some(code), "{self:?}\n{stdout:.6000}{stderr}");
        Printed { stdout, stderr }
    }
}
