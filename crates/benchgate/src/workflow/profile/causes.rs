//! The functions that a slowdown lies in.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::naming::Call;
use super::{Profile, inlining, most_often, ranked};
use crate::code::Listing;
use crate::judge::rise::{self, Sampled};
use crate::model::Pair;
use crate::model::results::Cause;

const CAUSES_SHOWN: usize = 5;
/// A function is listed if it has this share of the whole rise.
const LEAST_SHARE_OF_RISE: f64 = 0.05;

/// What is known of one side.
#[derive(Clone, Copy)]
pub struct Evidence<'a> {
    pub profile: &'a Profile,
    pub time_ns: f64,
    /// How often each address runs in one iteration, if that was counted.
    pub executions: Option<&'a BTreeMap<u64, f64>>,
}

pub struct Explanation {
    pub causes: Vec<Cause>,
    pub sampled_code_changed: bool,
}

/// A stack, split at the function that it is charged to: the innermost that is not a library's.
struct Charged<'a> {
    callers: &'a [Call],
    own: &'a Call,
    libraries: &'a [Call],
    count: u32,
}

fn charged(profile: &Profile) -> impl Iterator<Item = Charged<'_>> {
    profile.stacks.iter().filter_map(|(calls, count)| {
        let at = calls.iter().rposition(|call| !call.is_library).unwrap_or(0);
        Some(Charged {
            callers: &calls[..at],
            own: calls.get(at)?,
            libraries: &calls[at + 1..],
            count: *count,
        })
    })
}

fn charged_to<'a>(profile: &'a Profile, function: &'a str) -> impl Iterator<Item = Charged<'a>> {
    charged(profile).filter(move |stack| stack.own.function == function)
}

impl Evidence<'_> {
    fn sampled(&self, hits: u32) -> Sampled {
        Sampled { hits, samples: self.profile.samples, total_ns: self.time_ns }
    }

    /// The instructions that each function executes itself in one iteration.
    fn instructions(&self) -> Option<BTreeMap<String, f64>> {
        let mut sums = BTreeMap::new();
        for (&address, runs) in self.executions? {
            if let Some(call) = self.profile.namer.own_calls(address).pop() {
                *sums.entry(call.function).or_default() += runs;
            }
        }
        Some(sums)
    }
}

pub fn explain(sides: Pair<Evidence>) -> Explanation {
    let code = Code::new(sides.map(|side| side.profile));
    let instructions = sides.map(|side| side.instructions()).both();
    let mut hits = sides.map(|side| {
        BTreeMap::from_iter(ranked(charged(side.profile).map(|s| (&s.own.function, s.count))))
    });
    use_the_new_names(&mut hits, sides.base.profile);
    let counted = instructions.iter().flat_map(|sums| sums.base.keys().chain(sums.new.keys()));
    let functions: BTreeSet<_> =
        hits.base.keys().chain(hits.new.keys()).copied().chain(counted).collect();

    let times_of = |side: Evidence, hits: &BTreeMap<&String, u32>| {
        let time = |function| side.sampled(hits.get(function).copied().unwrap_or(0));
        BTreeMap::from_iter(functions.iter().map(|&function| (function, time(function))))
    };
    let times =
        Pair { base: times_of(sides.base, &hits.base), new: times_of(sides.new, &hits.new) };
    let (base, new) = ((sides.base.profile, &times.base), (sides.new.profile, &times.new));
    let inlined = Pair { base: inlining::find(new, base), new: inlining::find(base, new) };

    let mut causes = Vec::new();
    for &function in &functions {
        let all = || inlined.base.iter().chain(&inlined.new);
        if all().any(|each| each.callee == function) {
            continue;
        }
        let callees = all().filter(|each| each.caller == function).map(|each| each.callee);
        let together = Vec::from_iter(callees.chain([function]));
        let sampled = times.as_ref().map(|times| Sampled {
            hits: together.iter().map(|each| times[each].hits).sum(),
            ..times[function]
        });
        let executed = instructions.as_ref().map(|sums| {
            sums.as_ref()
                .map(|sums| together.iter().filter_map(|&each| sums.get(each)).sum::<f64>())
        });
        let own = inlined.as_ref().map(|all| all.iter().filter(|each| each.caller == function));
        let no_longer_inlined = own.base.max_by_key(|each| times.new[each.callee].hits);
        causes.push(Cause {
            function: no_longer_inlined.map_or(function, |each| each.callee).clone(),
            was_inlined_into: no_longer_inlined.map(|each| each.caller.clone()),
            now_inlines: own.new.map(|each| each.callee.clone()).collect(),
            base_ns: sampled.base.ns(),
            new_ns: sampled.new.ns(),
            within_noise: rise::is_within_noise(sampled),
            extra_instructions: executed.map(|executed| executed.new - executed.base),
            ..Cause::default()
        });
    }
    let causes = notable(causes).into_iter().map(|cause| detailed(cause, sides, &code)).collect();
    Explanation { causes, sampled_code_changed: code.has_any_changed() }
}

/// Identical functions are folded into one, so the base may have run a function under another name.
fn use_the_new_names(hits: &mut Pair<BTreeMap<&String, u32>>, base: &Profile) {
    for &function in hits.new.keys() {
        for symbol in base.namer.binary.find(function) {
            if let Some(alias) = base.namer.name_of(symbol.address)
                && !hits.new.contains_key(&alias)
                && let Some(count) = hits.base.remove(&alias)
            {
                *hits.base.entry(function).or_default() += count;
            }
        }
    }
}

fn rise_ns(cause: &Cause) -> f64 {
    cause.new_ns - cause.base_ns
}

/// The largest rises in time, and the largest in instructions; in order of their rise in time.
fn notable(mut causes: Vec<Cause>) -> Vec<Cause> {
    causes.sort_by(|a, b| rise_ns(b).total_cmp(&rise_ns(a)));
    let whole_ns: f64 = causes.iter().map(rise_ns).filter(|&rise| rise > 0.0).sum();
    let has_clear_rise = causes.iter().any(|cause| rise_ns(cause) > 0.0 && !cause.within_noise);
    let mut extras: Vec<_> = causes.iter().filter_map(|cause| cause.extra_instructions).collect();
    extras.sort_by(|a, b| b.total_cmp(a));
    let least_extra = extras.get(CAUSES_SHOWN).map_or(0.0, |extra| extra.max(0.0));
    let is_notable = |(rank, cause): &(usize, Cause)| {
        let is_large = *rank < CAUSES_SHOWN && rise_ns(cause) > LEAST_SHARE_OF_RISE * whole_ns;
        let is_telling = *rank == 0 || !(cause.within_noise && has_clear_rise);
        (is_large && is_telling)
            || cause.extra_instructions.is_some_and(|extra| extra > least_extra + 1e-6)
    };
    causes.into_iter().enumerate().filter(is_notable).map(|(_, cause)| cause).collect()
}

fn detailed(cause: Cause, sides: Pair<Evidence>, code: &Code) -> Cause {
    let (function, new) = (cause.function.as_str(), sides.new.profile);
    let stacks = || charged_to(new, function);
    let holders = stacks()
        .flat_map(|stack| std::iter::once(stack.own).chain(stack.libraries))
        .filter_map(|call| call.holder);
    let own_holder =
        most_often(stacks().filter_map(|stack| Some((stack.own.holder?, stack.count))));
    let own_holder =
        own_holder.or_else(|| new.namer.binary.find(function).first().map(|symbol| symbol.address));
    let code_changed = BTreeSet::from_iter(holders.chain(own_holder))
        .into_iter()
        .any(|start| code.has_changed(start));

    let is_new = cause.was_inlined_into.is_none()
        && own_holder.is_some_and(|start| code.versions(start).is_none());
    let was_edited = |start| code.versions(start).is_some() && code.has_changed(start);
    let changed_caller = |stack: Charged<'_>| {
        let caller = stack.callers.iter().rfind(|call| call.holder.is_some_and(was_edited))?;
        Some((caller.function.clone(), stack.count))
    };
    let summaries = own_holder
        .and_then(|start| code.versions(start))
        .map(|both| both.map(|listing| listing.summary()));
    Cause {
        code_changed,
        is_new,
        changed_caller: most_often(
            stacks().filter(|_| is_new || !code_changed).filter_map(changed_caller),
        ),
        mostly_in: library_with_most_of(&cause, sides),
        calls_added: summaries.iter().flat_map(|both| both.new.calls_beyond(&both.base)).collect(),
        calls_removed: summaries
            .iter()
            .flat_map(|both| both.base.calls_beyond(&both.new))
            .collect(),
        source: most_often(
            stacks().filter_map(|stack| Some((stack.own.source.clone()?, stack.count))),
        ),
        ..cause.clone()
    }
}

/// The library function with the largest rise, if libraries have more than half of the cause's.
fn library_with_most_of(cause: &Cause, sides: Pair<Evidence>) -> Option<String> {
    let mut rises = BTreeMap::<&str, f64>::new();
    for (side, sign) in [(sides.base, -1.0), (sides.new, 1.0)] {
        for stack in charged_to(side.profile, &cause.function) {
            if let Some(library) = stack.libraries.last() {
                *rises.entry(&library.function).or_default() +=
                    sign * side.sampled(stack.count).ns();
            }
        }
    }
    let has_most = rise_ns(cause) > 0.0 && rises.values().sum::<f64>() > rise_ns(cause) / 2.0;
    rises
        .into_iter()
        .filter(|_| has_most)
        .max_by(|a, b| a.1.total_cmp(&b.1))
        .map(|(name, _)| name.to_owned())
}

/// Finds the base's version of a function of the new build.
pub struct Code<'a> {
    profiles: Pair<&'a Profile>,
    /// The first address of each function that was on a stack, the most often seen first.
    sampled: Pair<Vec<u64>>,
}

impl<'a> Code<'a> {
    pub fn new(profiles: Pair<&'a Profile>) -> Self {
        let sampled = profiles.map(|profile| {
            let on_stacks = profile.stacks.iter().flat_map(|(calls, count)| {
                calls.iter().filter_map(|call| Some((call.holder?, *count)))
            });
            ranked(on_stacks).into_iter().map(|(start, _)| start).collect()
        });
        Self { profiles, sampled }
    }

    /// Both versions of the new build's function at `start`. Instances of a generic function share
    /// a path, so one with the same code is preferred, and then the one that was sampled most.
    pub fn versions(&self, start: u64) -> Option<Pair<Rc<Listing>>> {
        let Pair { base, new } = self.profiles.map(|profile| &profile.namer);
        let (path, listing) = (&new.binary.symbol_at(start)?.plain_path, new.listing(start)?);
        let has_path = |other: &u64| {
            base.binary.symbol_at(*other).is_some_and(|symbol| symbol.plain_path == *path)
        };
        let mut starts: Vec<_> = self.sampled.base.iter().copied().filter(has_path).collect();
        if starts.is_empty() {
            starts.extend(base.binary.find(path).iter().map(|symbol| symbol.address));
        }
        let lines = listing.code().lines;
        let candidates = || starts.iter().filter_map(|&start| base.listing(start));
        let counterpart = candidates()
            .find(|other| other.code().lines == lines)
            .or_else(|| candidates().next())?;
        Some(Pair { base: counterpart, new: listing })
    }

    fn has_changed(&self, start: u64) -> bool {
        self.versions(start).is_none_or(|both| both.base.code().lines != both.new.code().lines)
    }

    fn has_any_changed(&self) -> bool {
        self.sampled.new.iter().any(|&start| self.has_changed(start))
    }
}
