//! Runs `benchgate`, built as `cargo install` would build it.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use benchgate::Exit;
use benchgate::results::Results;

pub fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .ancestors()
        .nth(2)
        .expect("this package is two folders down")
}

pub struct Gate {
    program: PathBuf,
    /// Where it builds, if not in each project's own target directory.
    target_dir: Option<PathBuf>,
}

pub struct Outcome {
    pub exit: Exit,
    pub results: Results,
    /// The whole command's time.
    pub took: Duration,
}

impl Gate {
    pub fn build() -> Result<Self> {
        output(cargo(workspace()).args(["build", "--release", "--package", "benchgate"]))?;
        let name = format!("../release/benchgate{}", std::env::consts::EXE_SUFFIX);
        Ok(Self { program: std::env::current_exe()?.with_file_name(name), target_dir: None })
    }

    /// The `benchgate` of an earlier commit.
    pub fn build_release(&self, commit: &str) -> Result<Self> {
        let folder = self.scratch(commit)?;
        if !folder.exists() {
            output(Command::new("git").args(["clone", "--quiet"]).args([workspace(), &folder]))?;
        }
        output(Command::new("git").current_dir(&folder).args(["checkout", "--quiet", commit]))?;
        output(cargo(&folder).args([
            "build",
            "--release",
            "--package=benchgate",
            "--target-dir=target",
        ]))?;
        Ok(Self {
            program: folder
                .join(format!("target/release/benchgate{}", std::env::consts::EXE_SUFFIX)),
            target_dir: Some(folder.join("target/projects")),
        })
    }

    /// A place for our own files, in the target directory.
    pub fn scratch(&self, name: &str) -> Result<PathBuf> {
        let folder = self.program.with_file_name("../calibrate");
        std::fs::create_dir_all(&folder)?;
        Ok(folder.join(name))
    }

    /// Removes the code layouts that earlier comparisons in `dir` have linked.
    pub fn forget_layouts(&self, dir: &Path) -> Result<()> {
        let target_dir = self.target_dir.clone().unwrap_or_else(|| dir.join("target"));
        let mut find = Command::new("find");
        find.arg(target_dir).args(["-path", "*/deps/benchgate.*/*/layout*", "-delete"]);
        output(&mut find).map(drop)
    }

    /// A command that prints its results as JSON.
    pub fn command(&self, dir: &Path, line: &str) -> Command {
        self.plain_command(dir, &format!("{line} --format json"))
    }

    /// `line` is split at spaces.
    pub fn plain_command(&self, dir: &Path, line: &str) -> Command {
        let mut command = Command::new(&self.program);
        command.current_dir(dir).args(line.split(' '));
        command.envs(self.target_dir.iter().map(|dir| ("CARGO_TARGET_DIR", dir)));
        command
    }

    pub fn run(&self, dir: &Path, line: &str) -> Result<Outcome> {
        verdict_of(&mut self.command(dir, line))
    }

    /// Builds what the command needs, and measures nothing.
    pub fn build_for(&self, dir: &Path, line: &str) -> Result<Results> {
        Ok(self.run(dir, &format!("{line} --budget 1ns"))?.results)
    }
}

/// Fails unless the command gives a verdict.
pub fn verdict_of(command: &mut Command) -> Result<Outcome> {
    let start = Instant::now();
    let output = command.output()?;
    let (took, exit) = (start.elapsed(), Exit::from(output.status));
    let failure = || format!("{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    ensure!(matches!(exit, Exit::Holds | Exit::Broken | Exit::Undecided), failure());
    let results = serde_json::from_slice(&output.stdout).with_context(failure)?;
    Ok(Outcome { exit, took, results })
}

pub fn cargo(dir: &Path) -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(dir);
    cargo
}

/// What a command prints, if it succeeds.
pub fn output(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("cannot run {command:?}"))?;
    ensure!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}
