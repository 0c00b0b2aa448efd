//! Which source function and line an instruction came from, where there is debug information.

use std::path::{Path, PathBuf};

use addr2line::Loader;

/// One function that an instruction belongs to.
#[derive(Clone)]
pub struct Origin {
    pub function: String,
    pub file: PathBuf,
    pub line: Option<u32>,
}

pub struct Sources(Option<Loader>);

impl Sources {
    pub fn open(executable: &Path) -> Self {
        Self(Loader::new(executable).ok())
    }

    /// The innermost inlined function first, and the one with the symbol last.
    pub fn origins(&self, address: u64) -> Vec<Origin> {
        let mut origins = Vec::new();
        let Some(Ok(mut frames)) = self.0.as_ref().map(|loader| loader.find_frames(address)) else {
            return origins;
        };
        while let Ok(Some(frame)) = frames.next() {
            let name = frame.function.as_ref().and_then(|function| function.raw_name().ok());
            if let Some((name, location)) = name.zip(frame.location) {
                let function = super::paths::demangled(&name);
                origins.push(Origin {
                    function,
                    file: location.file.unwrap_or_default().into(),
                    line: location.line,
                });
            }
        }
        origins
    }
}

impl Origin {
    /// Whether its file is the standard library's, as shipped or as the `rust-src` component has it.
    pub fn is_in_std(&self) -> bool {
        self.file.starts_with("/rustc")
            || self.file.starts_with("/rust/deps")
            || self.file.to_string_lossy().contains("rustlib/src/rust/")
    }

    /// `package/src/file.rs:12`: enough of the path to find the file, and the same on any machine.
    pub fn place(&self) -> Option<String> {
        let parts: Vec<_> = self.file.iter().map(|part| part.to_string_lossy()).collect();
        let folder = parts
            .iter()
            .rposition(|part| part == "src" || part == "benches")
            .unwrap_or(parts.len());
        Some(format!("{}:{}", parts[folder.saturating_sub(1)..].join("/"), self.line?))
    }
}
