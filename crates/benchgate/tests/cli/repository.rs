//! A small Divan project in a git repository of its own.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::prebuilt::share_dependencies;
use crate::support::{Exits, benchgate, program, target_dir};

pub const MANIFEST: &str = "[package]\nname = 'tiny'\nversion = '0.1.0'\nedition = '2024'\n[workspace]\n\
    [lib]\nbench = false\n[[bench]]\nname = 'tiny'\nharness = false\n\
    [lints.rust]\nunexpected_cfgs = 'allow'\n[profile.bench.package.'*']\nopt-level = 1\n\
    [dev-dependencies]\ndivan = '0.1.21'\n";
pub const BENCHES: &str =
    "fn main() { divan::main() }\n#[divan::bench] fn work() { tiny::work() }\n";
/// So wide that only a hundredfold change can cross it.
pub const COMPARE: &str = "compare --base rev=HEAD --threshold 900%";

/// A library whose work is `steps`, or a hundred times that with `--cfg=slow`.
pub fn library(steps: &str) -> String {
    format!(
        "#[inline(never)] pub fn work() {{ for step in 0..{steps} * if cfg!(slow) {{ 100 }} else {{ 1 }} \
         {{ std::hint::black_box(step); }} }}\n"
    )
}

pub struct Repository {
    name: String,
    pub root: PathBuf,
    /// In a folder with a space in its name.
    pub package: PathBuf,
}

impl Repository {
    /// Nothing is committed yet, and its dependencies are already built.
    pub fn new(name: &str) -> Self {
        let repository = Self::create(name);
        share_dependencies(&target_dir(name));
        repository
    }

    /// For a test with its own flags or compiler. It has to compile Divan, so it does not optimise it.
    pub fn with_nothing_built(name: &str) -> Self {
        let repository = Self::create(name);
        repository.write("Cargo.toml", &quick_manifest());
        repository
    }

    fn create(name: &str) -> Self {
        let root = target_dir("repositories").join(name).join("repository");
        _ = fs::remove_dir_all(root.parent().unwrap());
        _ = fs::remove_dir_all(target_dir(name));
        let repository = Self { name: name.to_owned(), package: root.join("sub dir/tiny"), root };
        repository.write("Cargo.toml", MANIFEST);
        // The same versions as in every fixture. Cargo drops the zoo itself from it.
        repository.write("Cargo.lock", include_str!("../fixtures/zoo/Cargo.lock"));
        repository.write("src/lib.rs", &library("1000"));
        repository.write("benches/tiny.rs", BENCHES);
        repository.write("../../.gitignore", "target\nCargo.lock\n");
        repository.git("init --quiet");
        repository
    }

    /// `path` is relative to the package.
    pub fn write(&self, path: &str, text: &str) -> PathBuf {
        let path = self.package.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
        path
    }

    pub fn git(&self, words: &str) -> String {
        git(&self.root, words)
    }

    pub fn commit(&self) {
        self.git("add --all");
        self.git("commit --quiet --allow-empty --message change");
    }

    pub fn cargo(&self, words: &str) -> Command {
        program(env!("CARGO"), &self.package, &self.name, words)
    }

    pub fn benchgate(&self, words: &str) -> Command {
        benchgate(&self.package, &self.name, words)
    }
}

/// A failed test leaves its files to be looked at.
impl Drop for Repository {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            _ = fs::remove_dir_all(target_dir(&self.name));
            _ = fs::remove_dir_all(self.root.parent().unwrap());
        }
    }
}

pub fn quick_manifest() -> String {
    MANIFEST.replace("opt-level = 1", "opt-level = 0")
}

pub fn git(dir: &Path, words: &str) -> String {
    let identity =
        ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
    Command::new("git").current_dir(dir).args(identity).args(words.split(' ')).exits(0).stdout
}
