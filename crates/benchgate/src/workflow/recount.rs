//! Counts again before a count may fail anything, since a count can depend on chance.

use super::session::Session;
use crate::measure::SubjectId;
use crate::model::results::{Counts, Metric, Note};

/// Counts that are the same this often, each time with other randomness, do not depend on it.
const EQUAL_COUNTS: u32 = 3;
/// Equal code breaks a limit by chance at most half the time, so this often in a row once in 256.
const MOST_COUNTS: u32 = 8;

/// For subjects whose first counts break a limit. `breaks` says whether other counts of them do
/// too. Gives the reason why the failure does not stand, if there is one.
pub fn doubt(
    session: &Session,
    ids: &[SubjectId],
    breaks: impl Fn(&[Counts]) -> bool,
) -> Option<Note> {
    let exact = |all: &[Counts]| {
        Vec::from_iter(all.iter().map(|counts| Metric::EXACT.map(|metric| (metric.of)(counts))))
    };
    let first: Vec<_> = ids.iter().map(|&id| session[id].record().counts).collect::<Option<_>>()?;
    let mut have_varied = false;
    for seed in 2..=MOST_COUNTS {
        let again = match session.count_again(ids, seed) {
            Ok(again) => again,
            Err(note) => return Some(note),
        };
        if !breaks(&again) {
            return Some(Note::CountsVary);
        }
        have_varied |= exact(&again) != exact(&first);
        if seed >= EQUAL_COUNTS && !have_varied {
            break;
        }
    }
    None
}
