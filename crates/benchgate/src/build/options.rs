//! The options that are passed on to cargo.

use std::path::PathBuf;

#[derive(Clone, Default)]
pub struct CargoOptions {
    pub packages: Vec<String>,
    pub workspace: bool,
    pub benches: Vec<String>,
    pub features: Vec<String>,
    pub all_features: bool,
    pub no_default_features: bool,
    pub target: Option<String>,
    pub profile: Option<String>,
    pub locked: bool,
    pub manifest_path: Option<PathBuf>,
}

impl CargoOptions {
    /// The options that were given, for another command of ours.
    pub fn as_typed(&self) -> Vec<String> {
        let mut flags = self.feature_switches();
        flags.extend(self.features.iter().map(|features| format!("--features={features}")));
        flags.extend(self.packages.iter().map(|package| format!("--package={package}")));
        flags.extend(self.benches.iter().map(|bench| format!("--bench={bench}")));
        flags.extend(self.workspace.then(|| "--workspace".to_owned()));
        flags.extend(self.profile.iter().map(|profile| format!("--profile={profile}")));
        flags.extend(self.target.iter().map(|target| format!("--target={target}")));
        flags.extend(self.locked.then(|| "--locked".to_owned()));
        flags.extend(
            self.manifest_path.iter().map(|path| format!("--manifest-path={}", path.display())),
        );
        flags
    }

    /// The flags for `cargo bench`, except the manifest.
    pub(super) fn flags(&self) -> Vec<String> {
        let profile = Some(self.profile.clone().unwrap_or("bench".to_owned()));
        Self { profile, manifest_path: None, ..self.clone() }.as_typed()
    }

    /// The flags that decide which folder the output goes to, and `--locked`.
    pub(super) fn output_flags(&self) -> Vec<String> {
        let (profile, target) = (self.profile.clone(), self.target.clone());
        Self { profile, target, locked: self.locked, ..Self::default() }.flags()
    }

    pub(super) fn feature_names(&self) -> Vec<String> {
        let names = self.features.iter().flat_map(|list| list.split([',', ' ']));
        let names = names.filter(|name| !name.is_empty()).map(str::to_owned);
        names.chain(self.feature_switches()).collect()
    }

    fn feature_switches(&self) -> Vec<String> {
        let switches = [
            (self.all_features, "--all-features"),
            (self.no_default_features, "--no-default-features"),
        ];
        switches.into_iter().filter(|(on, _)| *on).map(|(_, flag)| flag.to_owned()).collect()
    }
}
