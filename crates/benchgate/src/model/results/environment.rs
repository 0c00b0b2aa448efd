//! Where, and from what, results came.

use serde::{Deserialize, Serialize};

/// The compiler, flags, source and machine of one build.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Environment {
    /// The packages that were benchmarked.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub packages: Vec<String>,
    /// The compiler's version line.
    pub rustc: String,
    /// Its LLVM version.
    pub llvm: Option<String>,
    /// The target triple.
    pub target: String,
    /// The flags that cargo passed to rustc, besides the profile's.
    pub rustflags: Vec<String>,
    /// The cargo features asked for.
    pub features: Vec<String>,
    /// The git commit, in a repository.
    pub commit: Option<String>,
    /// Whether tracked files differed from it.
    pub dirty: bool,
    /// The processor's name.
    pub cpu: String,
    /// The operating system.
    pub os: String,
    /// The CPU that single-threaded benchmarks were pinned to, where pinning is possible.
    pub pinned_cpu: Option<usize>,
    /// When the build ended, in RFC 3339.
    pub date: String,
    /// The version of `benchgate`.
    pub benchgate: String,
}
