//! The facts about a build that can change a result.

use crate::model::results::Environment;

#[derive(Clone, Copy, PartialEq)]
pub enum Fact {
    Compiler,
    Llvm,
    Target,
    Rustflags,
    Features,
    Commit,
    Cpu,
    Os,
}

impl Fact {
    pub const ALL: [Self; 8] = [
        Self::Compiler,
        Self::Llvm,
        Self::Target,
        Self::Rustflags,
        Self::Features,
        Self::Commit,
        Self::Cpu,
        Self::Os,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Compiler => "compiler",
            Self::Llvm => "LLVM",
            Self::Target => "target",
            Self::Rustflags => "rustflags",
            Self::Features => "features",
            Self::Commit => "commit",
            Self::Cpu => "CPU",
            Self::Os => "OS",
        }
    }

    /// `None` if the build has no such thing.
    pub fn of(self, environment: &Environment) -> Option<String> {
        let value = match self {
            Self::Compiler => environment.rustc.clone(),
            Self::Llvm => environment.llvm.clone()?,
            Self::Target => environment.target.clone(),
            Self::Rustflags => environment.rustflags.join(" "),
            Self::Features => environment.features.join(" "),
            Self::Commit => {
                format!(
                    "{:.12}{}",
                    environment.commit.as_ref()?,
                    if environment.dirty { " with changes" } else { "" }
                )
            }
            Self::Cpu => environment.cpu.clone(),
            Self::Os => environment.os.clone(),
        };
        (!value.is_empty()).then_some(value)
    }

    pub fn value(self, environment: &Environment) -> String {
        self.of(environment).unwrap_or("none".to_owned())
    }

    /// Short, and clear without a heading.
    pub fn phrase(self, environment: &Environment) -> String {
        let value = self.value(environment);
        match self {
            Self::Compiler => value.split(" (").next().unwrap_or_default().to_owned(),
            Self::Target | Self::Cpu | Self::Os => value,
            Self::Llvm | Self::Rustflags | Self::Features | Self::Commit => {
                format!("{} {value}", self.name())
            }
        }
    }

    /// Those in which the builds differ. A compiler's LLVM goes without saying.
    pub fn differing(builds: &[&Environment]) -> Vec<Self> {
        let differs = |fact: Self| builds.iter().any(|build| fact.of(build) != fact.of(builds[0]));
        let is_implied = |fact: Self| fact == Self::Llvm && differs(Self::Compiler);
        Self::ALL.into_iter().filter(|&fact| differs(fact) && !is_implied(fact)).collect()
    }
}

pub fn phrases(facts: &[Fact], environment: &Environment) -> String {
    facts.iter().map(|fact| fact.phrase(environment)).collect::<Vec<_>>().join(", ")
}
