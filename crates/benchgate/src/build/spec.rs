//! A BUILD: how one side of a comparison differs from the working tree.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::{git, toolchain};
use crate::sys::text::suggestion;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Spec {
    pub label: String,
    pub rev: Option<String>,
    pub toolchain: Option<String>,
    pub rustflags: Vec<String>,
    pub features: Vec<String>,
    /// The new side of the previous comparison. It has no settings.
    pub is_last: bool,
}

impl Spec {
    pub const SETTINGS: [&str; 4] = ["rev", "toolchain", "rustflags", "features"];

    pub fn current() -> Self {
        Self { label: "current".to_owned(), ..Self::default() }
    }

    /// Reads `current`, `KEY=VALUE`, the name of one of the builds that `named` gives, `last`, or
    /// a revision of the repository that `root` is in.
    pub fn parse(
        text: &str,
        root: &Path,
        named: impl FnOnce() -> Result<Vec<Self>>,
    ) -> Result<Self> {
        let mut spec = Self { label: text.to_owned(), ..Self::default() };
        if let Some((key, value)) = text.split_once('=') {
            spec.set(key, value).with_context(|| format!("build `{text}`"))?;
        } else if text != "current" {
            let named = named()?;
            let mut found = named.iter().filter(|build| build.label == text);
            match found.next() {
                Some(build) => spec = build.clone(),
                None if text == "last" => spec.is_last = true,
                None => {
                    git::resolve(root, text).with_context(|| {
                        let nearest = suggestion(text, named.iter().map(|build| &*build.label));
                        format!("`{text}` is no [build.NAME] table{nearest}, and no revision")
                    })?;
                    spec.rev = Some(text.to_owned());
                }
            }
            ensure!(found.all(|other| *other == spec), "rules files differ on [build.{text}]");
        }
        Ok(spec)
    }

    pub(super) fn ensure_exists(&self, root: &Path) -> Result<()> {
        // A bare revision was looked up as it was read.
        self.rev
            .iter()
            .filter(|rev| **rev != self.label)
            .try_for_each(|rev| git::resolve(root, rev).map(drop))?;
        self.toolchain.iter().try_for_each(|name| toolchain::locate(name).map(drop))
    }

    pub(super) fn is_current(&self) -> bool {
        self.builds_the_same_as(&Self::current())
    }

    pub(super) fn builds_the_same_as(&self, other: &Self) -> bool {
        Self { label: other.label.clone(), ..self.clone() } == *other
    }

    /// Whether cargo can tell by itself which of the other's dependencies suit this build.
    pub(super) fn compiles_like(&self, other: &Self) -> bool {
        (&self.toolchain, &self.rustflags) == (&other.toolchain, &other.rustflags)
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
