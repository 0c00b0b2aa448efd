//! A BUILD: how one side of a comparison differs from the working tree.

use anyhow::{Context, Result, bail, ensure};

use crate::sys::text::suggestion;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Spec {
    pub label: String,
    pub rev: Option<String>,
    pub toolchain: Option<String>,
    pub rustflags: Vec<String>,
    pub features: Vec<String>,
}

impl Spec {
    pub const SETTINGS: [&str; 4] = ["rev", "toolchain", "rustflags", "features"];

    /// Reads `current`, `KEY=VALUE`, or the name of one of the builds that `named` gives.
    pub fn parse(text: &str, named: impl FnOnce() -> Result<Vec<Self>>) -> Result<Self> {
        let mut spec = Self { label: text.to_owned(), ..Self::default() };
        if let Some((key, value)) = text.split_once('=') {
            spec.set(key, value).with_context(|| format!("build `{text}`"))?;
        } else if text != "current" {
            let named = named()?;
            let mut found = named.iter().filter(|build| build.label == text);
            spec = found.next().cloned().with_context(|| {
                let known = named.iter().map(|build| &*build.label);
                format!(
                    "no [build.NAME] table is named `{text}`{}\nA BUILD is such a name, `current`, \
                     or a setting: rev={text}, toolchain=…, rustflags=… or features=…",
                    suggestion(text, known)
                )
            })?;
            ensure!(found.all(|other| *other == spec), "rules files differ on [build.{text}]");
        }
        Ok(spec)
    }

    pub fn set(&mut self, key: &str, value: &str) -> Result<()> {
        // Cargo splits RUSTFLAGS at spaces too.
        let words = value.split_whitespace().map(str::to_owned);
        match key {
            "rev" => self.rev = Some(value.to_owned()),
            "toolchain" => self.toolchain = Some(value.to_owned()),
            "rustflags" => self.rustflags.extend(words),
            "features" => self.features.extend(words),
            _ => bail!("unknown setting `{key}`{}", suggestion(key, Self::SETTINGS)),
        }
        ensure!(!value.trim().is_empty(), "`{key}` is empty");
        Ok(())
    }
}
