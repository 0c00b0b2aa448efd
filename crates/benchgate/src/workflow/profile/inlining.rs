//! Finds the functions that only one side has inlined, whose time then counts as their caller's.

use std::collections::BTreeMap;

use super::naming::Call;
use super::{Profile, most_often};
use crate::judge::rise::{self, Sampled};
use crate::model::Pair;

/// A function that has a symbol on one side only, and the caller that holds its work on the other.
pub struct Inlined<'a> {
    pub callee: &'a String,
    pub caller: &'a String,
}

/// The functions of `apart` that `together` has inlined. Each side comes with its functions' own
/// times. A function that is merely new leaves its caller's time as it was.
pub fn find<'a>(
    apart: (&'a Profile, &BTreeMap<&'a String, Sampled>),
    together: (&Profile, &BTreeMap<&'a String, Sampled>),
) -> Vec<Inlined<'a>> {
    let ((profile, times), (other, others_times)) = (apart, together);
    let is_missing = |function: &String| {
        others_times.get(function).is_none_or(|time| time.hits == 0)
            && other.namer.binary.find(function).is_empty()
    };
    let inlined = |callee: &'a String| {
        let callers = profile.stacks.iter().filter_map(|(calls, count)| {
            let at = calls.iter().rposition(|call| call.function == *callee)?;
            let is_shared = |call: &&Call| !call.is_library && !is_missing(&call.function);
            Some((&calls[..at].iter().rfind(is_shared)?.function, *count))
        });
        let caller = most_often(callers)?;
        let sides = Pair { base: *times.get(caller)?, new: *others_times.get(caller)? };
        let holds_more = sides.new.ns() > sides.base.ns() && !rise::is_within_noise(sides);
        holds_more.then_some(Inlined { callee, caller })
    };
    let sampled = times.iter().filter(|(_, time)| time.hits > 0).map(|(&function, _)| function);
    sampled.filter(|function| is_missing(function)).filter_map(inlined).collect()
}
