//! Links an executable's objects again, in another order.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::sys::{files, process};

/// The linker's command, with its inputs kept in a recording, and without its output.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Link {
    cwd: PathBuf,
    variables: Vec<(String, String)>,
    words: Vec<String>,
}

impl Link {
    /// Reads what `--print=link-args` wrote, and keeps the inputs that cargo made in `recording`.
    /// `libraries` is the compiler's `target-libdir`, beside which its lld lies.
    pub fn keep(
        line: &str,
        out_dir: &Path,
        recording: &Path,
        libraries: &Path,
    ) -> Result<Option<Self>> {
        let Some(mut link) = parse(line) else { return Ok(None) };
        link.cwd = std::env::current_dir()?;
        let Some(output) = link.words.iter().position(|word| word == "-o") else { return Ok(None) };
        link.words.drain(output..output + 2);

        let mut scratch_folders = Vec::new();
        for (index, word) in link.words.iter_mut().enumerate() {
            let path = PathBuf::from(&*word);
            let inside = path.strip_prefix(out_dir).ok();
            // In cargo's new layout, each library has a folder of its own.
            let is_dependency = path.extension().is_some_and(|end| end == "rlib")
                && !libraries.ancestors().nth(2).is_some_and(|rustlib| path.starts_with(rustlib));
            if (inside.is_some() || is_dependency) && path.is_file() {
                let name = path.file_name().unwrap_or_default().display();
                let kept = recording.join(format!("{index}-{name}"));
                // A later build replaces these files, and never writes into them.
                files::link_or_copy(&path, &kept)?;
                *word = kept.display().to_string();
            }
            if let Some(folder) = inside.and_then(Path::parent).filter(|folder| is_scratch(folder))
            {
                scratch_folders.push(out_dir.join(folder));
            }
        }
        // An option such as `--version-script=FILE` may still name a file in there.
        for folder in scratch_folders {
            let named = folder.display().to_string();
            if !link.words.iter().any(|word| word.starts_with('-') && word.contains(&named)) {
                files::remove_folder(&folder)?;
            }
        }

        let bundled_lld = libraries.with_file_name("bin").join("gcc-ld");
        if bundled_lld.is_dir() {
            link.words.push(format!("-B{}", bundled_lld.display()));
        }
        link.words.extend(["-fuse-ld=lld", "-Wl,--strip-debug"].map(str::to_owned));
        Ok(Some(link))
    }

    /// The same command, for a copy of the recording.
    pub fn moved(&self, from: &Path, to: &Path) -> Self {
        let moved = |word: &String| match Path::new(word).strip_prefix(from) {
            Ok(inside) => to.join(inside).display().to_string(),
            Err(_) => word.clone(),
        };
        Self { words: self.words.iter().map(moved).collect(), ..self.clone() }
    }

    /// Writes an executable with its functions in the order that the file `order` lists, and its
    /// data in the order that `seed` gives.
    pub fn run(&self, order: &Path, seed: u32, output: &Path) -> Result<()> {
        let mut command = Command::new(&self.words[0]);
        command.current_dir(&self.cwd).envs(self.variables.iter().cloned()).args(&self.words[1..]);
        // The code then starts on a page of its own, however much data lies before it.
        command.arg("-Wl,-z,separate-loadable-segments,--no-warn-symbol-ordering");
        // Not `-Wl`, which would split the path at its commas.
        command.args(["-Xlinker", "--symbol-ordering-file", "-Xlinker"]).arg(order);
        for sections in [".rodata*", ".data*", ".bss*"] {
            command.arg(format!("-Wl,--shuffle-sections={sections}={seed}"));
        }
        process::output(command.arg("-o").arg(output)).map(drop)
    }
}

fn is_scratch(folder: &Path) -> bool {
    folder.to_string_lossy().starts_with("rustc")
}

/// The line is a `Command` as Rust's `Debug` shows it: `NAME="value" "program" "argument"`.
fn parse(line: &str) -> Option<Link> {
    let mut link = Link { cwd: PathBuf::new(), variables: Vec::new(), words: Vec::new() };
    let mut rest = line.trim();
    while let Some((before, quoted)) = rest.split_once('"') {
        let text;
        (text, rest) = unquote(quoted)?;
        match before.rsplit(' ').next()?.strip_suffix('=') {
            Some(name) => link.variables.push((name.to_owned(), text)),
            None => link.words.push(text),
        }
    }
    (!link.words.is_empty()).then_some(link)
}

/// The text up to the closing quote, and what follows it.
fn unquote(quoted: &str) -> Option<(String, &str)> {
    let mut bytes = Vec::new();
    let mut rest = quoted;
    loop {
        let (plain, special) = rest.split_at(rest.find(['"', '\\'])?);
        bytes.extend(plain.bytes());
        if let Some(after) = special.strip_prefix('"') {
            return Some((String::from_utf8(bytes).ok()?, after));
        }
        let (byte, length) = match *special.as_bytes().get(1)? {
            b'x' => (u8::from_str_radix(special.get(2..4)?, 16).ok()?, 4),
            escaped @ (b'"' | b'\'' | b'\\') => (escaped, 2),
            _ => return None,
        };
        bytes.push(byte);
        rest = &special[length..];
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    proptest::proptest! {
        #![proptest_config(crate::model::seeded(500))]
        #[test]
        fn a_printed_command_reads_back(words in proptest::collection::vec(r#"[a= "'\\é-]{0,6}"#, 1..5)) {
            let mut command = Command::new(&words[0]);
            command.args(&words[1..]).env("PATH", "/a b").env_remove("GONE");
            let link = parse(&format!("{command:?}\n")).unwrap();
            assert_eq!(link.words, words);
            assert_eq!(link.variables, [("PATH".to_owned(), "/a b".to_owned())]);
        }
    }
}
