//! Filters, with the meaning and the regular expressions that Divan gives them.

use anyhow::{Context, Result, bail, ensure};
use regex_lite::Regex;

use super::Bench;
use crate::sys::text::suggestion;

/// Which benchmarks the user asked for.
#[derive(Clone, Default)]
pub struct Selection {
    pub filters: Vec<String>,
    pub skip: Vec<String>,
    /// Whether those are whole names, and not regular expressions.
    pub exact: bool,
    pub only_ignored: bool,
    pub include_ignored: bool,
}

struct Term {
    text: String,
    /// `None` under `--exact`.
    regex: Option<Regex>,
}

impl Term {
    fn matches(&self, name: &str) -> bool {
        self.regex.as_ref().map_or(self.text == name, |regex| regex.is_match(name))
    }
}

pub struct Filter {
    include: Vec<Term>,
    skip: Vec<Term>,
    take_ignored: bool,
    take_unignored: bool,
}

impl Filter {
    pub fn new(selection: &Selection) -> Result<Self> {
        let term = |text: &String| {
            let regex =
                (!selection.exact).then(|| Regex::new(text)).transpose().with_context(|| {
                    format!(
                        "the filter `{text}` is not a regular expression (--exact takes a name)"
                    )
                })?;
            Ok(Term { text: text.clone(), regex })
        };
        Ok(Self {
            include: selection.filters.iter().map(term).collect::<Result<_>>()?,
            skip: selection.skip.iter().map(term).collect::<Result<_>>()?,
            take_ignored: selection.only_ignored || selection.include_ignored,
            take_unignored: !selection.only_ignored,
        })
    }

    /// Whether something that goes by all these `names` is selected.
    pub fn selects(&self, names: &[&str]) -> bool {
        let hit = |term: &Term| names.iter().any(|name| term.matches(name));
        !self.skip.iter().any(hit) && (self.include.is_empty() || self.include.iter().any(hit))
    }

    pub fn takes(&self, bench: &Bench) -> bool {
        if bench.ignored { self.take_ignored } else { self.take_unignored }
    }

    pub fn select(&self, benches: &[Bench]) -> Vec<Bench> {
        let wanted =
            |bench: &&Bench| self.takes(bench) && self.selects(&[&bench.path, &bench.name]);
        benches.iter().filter(wanted).cloned().collect()
    }

    /// Fails unless every filter had a part in `selected`: a mistyped one must not pass unnoticed.
    pub fn ensure_used(&self, noun: &str, selected: &[&str], known: &[Bench]) -> Result<()> {
        for term in &self.include {
            if selected.iter().any(|name| term.matches(name)) {
                continue;
            }
            let hint = match known.iter().find(|bench| term.matches(&bench.name)) {
                Some(bench) if bench.ignored => "; --include-ignored takes ignored ones".to_owned(),
                Some(_) => String::new(),
                None => suggestion(&term.text, known.iter().map(|bench| bench.name.as_str())),
            };
            bail!("the filter `{}` selects no {noun}{hint}", term.text);
        }
        ensure!(!selected.is_empty(), "no {noun} is selected");
        Ok(())
    }

    /// [`Self::ensure_used`], for a selection of benchmarks.
    pub fn ensure_selected(&self, selected: &[Bench], known: &[Bench]) -> Result<()> {
        let names: Vec<_> = selected.iter().flat_map(|b| [&*b.path, &*b.name]).collect();
        self.ensure_used("benchmark", &names, known)
    }
}
