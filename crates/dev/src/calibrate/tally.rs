//! The verdicts and times of repeated runs.

use std::fmt;
use std::time::Duration;

use benchgate::Exit;

#[derive(Default)]
pub struct Tally {
    pub right: u32,
    pub wrong: u32,
    pub undecided: u32,
    seconds: Vec<f64>,
}

impl Tally {
    pub fn add(&mut self, exit: Exit, expected: Exit, took: Duration) {
        match exit {
            _ if exit == expected => self.right += 1,
            Exit::Undecided => self.undecided += 1,
            _ => self.wrong += 1,
        }
        self.seconds.push(took.as_secs_f64());
    }

    pub fn extend(&mut self, other: Self) {
        self.right += other.right;
        self.wrong += other.wrong;
        self.undecided += other.undecided;
        self.seconds.extend(other.seconds);
    }

    /// Whether at least this many in 100 were right.
    pub fn is_right_in(&self, percent: u32) -> bool {
        100 * self.right >= percent * (self.right + self.wrong + self.undecided)
    }

    pub fn median_seconds(&self) -> f64 {
        quantile(&self.seconds, 0.5)
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { right, wrong, undecided, .. } = self;
        write!(
            f,
            "{right} right, {wrong} wrong, {undecided} undecided; median {:.2} s",
            self.median_seconds()
        )
    }
}

pub fn quantile(values: &[f64], share: f64) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[((sorted.len() - 1) as f64 * share).round() as usize]
}
