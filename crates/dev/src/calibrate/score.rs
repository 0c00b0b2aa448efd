//! The verdicts of many rows, with the names of those that were not right.

use std::collections::BTreeSet;
use std::fmt;

use benchgate::results::{Comparison, Verdict};

#[derive(Default)]
pub struct Score {
    pub right: usize,
    pub wrong: Vec<String>,
    pub undecided: Vec<String>,
}

impl Score {
    pub fn add(&mut self, row: &Comparison, is_right: impl Fn(Verdict) -> bool) {
        match row.verdict {
            verdict if is_right(verdict) => self.right += 1,
            Verdict::Undecided => self.undecided.push(row.name.clone()),
            _ => self.wrong.push(row.name.clone()),
        }
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        const NAMES_SHOWN: usize = 8;
        write!(f, "{} right", self.right)?;
        for (names, word) in [(&self.wrong, "wrong"), (&self.undecided, "undecided")] {
            write!(f, ", {} {word}", names.len())?;
            let distinct = BTreeSet::from_iter(names.iter().map(|name| format!("`{name}`")));
            if (1..=NAMES_SHOWN).contains(&distinct.len()) {
                write!(f, " ({})", Vec::from_iter(distinct).join(", "))?;
            }
        }
        Ok(())
    }
}
