//! Git. The user's repository is only ever read.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};

use crate::sys::process;

/// Git sets these for its hooks. They would point every git command, in any folder, at the hook's
/// repository and index.
pub const REPOSITORY_VARIABLES: [&str; 5] =
    ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"];

/// Git in `dir`, kept from refreshing the user's index or writing beside it.
fn command(dir: &Path) -> Command {
    let mut git = Command::new("git");
    git.current_dir(dir).arg("--no-optional-locks");
    for name in REPOSITORY_VARIABLES {
        git.env_remove(name);
    }
    for setting in ["core.splitIndex", "core.sparseCheckout", "core.fsmonitor"] {
        git.args(["-c", &format!("{setting}=false")]);
    }
    git
}

fn ask(dir: &Path, arguments: &[&str]) -> Result<String> {
    process::output(command(dir).args(arguments))
}

/// What a build was made from.
pub struct Source {
    pub commit: String,
    /// Whether tracked files differ from the commit.
    pub dirty: bool,
}

pub fn state(dir: &Path) -> Option<Source> {
    let status =
        ask(dir, &["status", "--porcelain=v2", "--branch", "--untracked-files=no"]).ok()?;
    let commit = status.lines().find_map(|line| line.strip_prefix("# branch.oid "))?;
    let dirty = status.lines().any(|line| !line.starts_with('#'));
    (commit != "(initial)").then(|| Source { commit: commit.to_owned(), dirty })
}

pub struct Revision {
    pub commit: String,
    /// The top of the working tree.
    pub repository: PathBuf,
}

pub fn resolve(dir: &Path, rev: &str) -> Result<Revision> {
    let top =
        ask(dir, &["rev-parse", "--show-toplevel"]).context("a revision needs a git repository")?;
    let verify = |name: &str| ask(dir, &["rev-parse", "--verify", "--end-of-options", name]);
    // In two steps, since a suffix would become part of a search such as `:/text`.
    let commit = verify(rev).and_then(|object| verify(&format!("{object}^{{commit}}")));
    match commit {
        Ok(commit) if commit.bytes().all(|byte| byte.is_ascii_hexdigit()) => {
            Ok(Revision { commit, repository: fs::canonicalize(top)? })
        }
        _ if ask(dir, &["rev-parse", "--is-shallow-repository"])? == "true" => bail!(
            "this shallow clone lacks the revision `{rev}`; fetch it, for instance with \
             `git fetch --unshallow`, or `fetch-depth: 0` in actions/checkout"
        ),
        _ => bail!("git knows no revision `{rev}`; check its name, or fetch it"),
    }
}

/// The files and folders that git ignores, relative to the top.
pub fn ignored(repository: &Path) -> Result<Vec<PathBuf>> {
    let question = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
    let listed = ask(repository, &question)?;
    Ok(listed.split_terminator('\0').map(|path| path.trim_end_matches('/').into()).collect())
}

/// The files in `folder`, relative to `dir`: those that git tracks and, with `untracked`, those
/// that it could.
pub fn files_in(dir: &Path, folder: &Path, untracked: bool) -> Result<Vec<PathBuf>> {
    let mut git = command(dir);
    git.args(["--literal-pathspecs", "ls-files", "-z", "--cached"]);
    git.args(["--others", "--exclude-standard"].into_iter().filter(|_| untracked));
    Ok(process::output(git.arg("--").arg(folder))?
        .split_terminator('\0')
        .map(PathBuf::from)
        .collect())
}

/// Whether the revision's Rust or TOML files have one of these words.
pub fn code_mentions(revision: &Revision, words: &[&OsStr]) -> Result<bool> {
    let mut git = command(&revision.repository);
    git.args(["grep", "--quiet", "--fixed-strings", "--word-regexp"]);
    git.args(words.iter().flat_map(|word| ["-e".as_ref(), *word]));
    git.args([&revision.commit, "--", "*.rs", "*.toml"]);
    match process::run(&mut git, process::Options::default())?.fault {
        Some(process::Fault::Status(status)) if status.code() == Some(1) => Ok(false),
        // If git cannot say, they may be needed.
        _ => Ok(true),
    }
}

/// Writes a commit's files, and its submodules', into `into`.
///
/// The copy is a repository of its own that borrows the user's objects, so that a build script
/// that asks git for the version gets the commit's.
pub fn export(repository: &Path, commit: &str, into: &Path) -> Result<()> {
    fs::create_dir_all(into)?;
    let format = ask(repository, &["rev-parse", "--show-object-format"])?;
    ask(into, &["init", "--quiet", "--template=", "--object-format", &format])?;
    let (own, users) =
        (into.join(".git"), repository.join(ask(repository, &["rev-parse", "--git-common-dir"])?));
    fs::write(
        own.join("objects/info/alternates"),
        users.join("objects").as_os_str().as_encoded_bytes(),
    )?;
    fs::write(own.join("HEAD"), commit)?;
    let tags =
        ask(repository, &["for-each-ref", "--format=%(objectname) %(refname)", "refs/tags"])?;
    fs::write(
        own.join("packed-refs"),
        tags.lines().map(|tag| format!("{tag}\n")).collect::<String>(),
    )?;
    if users.join("shallow").exists() {
        fs::copy(users.join("shallow"), own.join("shallow"))?;
    }

    // The user's repository does the writing, as its filters and promisors may be needed.
    let with_own_index = || {
        let mut git = command(repository);
        git.env("GIT_INDEX_FILE", own.join("index"));
        git
    };
    process::output(with_own_index().args(["read-tree", commit]))?;
    process::output(
        with_own_index().args(["checkout-index", "--all", "--prefix"]).arg(into.join("")),
    )?;

    for entry in process::output(with_own_index().args(["ls-files", "--stage", "-z"]))?.split('\0')
    {
        if let Some((about, path)) = entry.strip_prefix("160000 ").and_then(|rest| rest.split_once('\t'))
            && let Some(commit) = about.split(' ').next()
            // One that the user has not checked out is not needed for their build either.
            && repository.join(path).join(".git").exists()
        {
            export(&repository.join(path), commit, &into.join(path))?;
        }
    }
    Ok(())
}
