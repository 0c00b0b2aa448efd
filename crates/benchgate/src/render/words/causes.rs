//! Why a benchmark got slower.

use super::code;
use super::functions::ShortNames;
use crate::model::results::Cause;
use crate::model::units;

/// What is known of one function's rise, besides its times.
pub fn remarks(cause: &Cause, names: &ShortNames) -> Vec<String> {
    let mut parts = vec![match &cause.was_inlined_into {
        Some(caller) => {
            format!(
                "the base had inlined it into {}, so these times are of both",
                names.get(caller)
            )
        }
        None if cause.is_new => "not in the base".to_owned(),
        None if cause.code_changed => "code changed".to_owned(),
        None => "same code".to_owned(),
    }];
    if !cause.now_inlines.is_empty() {
        let callees = code::first_few(&names.each(&cause.now_inlines));
        parts.push(format!("now inlines {callees}, whose time is included"));
    }
    let caller = cause.changed_caller.as_deref().map(|caller| names.get(caller));
    parts.extend(caller.map(|caller| format!("called from {caller}, which changed")));
    parts.extend(
        cause.mostly_in.as_ref().map(|library| format!("mostly in {}", names.get(library))),
    );
    parts.extend(code::call_changes(
        &names.each(&cause.calls_added),
        &names.each(&cause.calls_removed),
    ));
    parts.extend(cause.extra_instructions.map(|extra| {
        format!("{}{} instructions", if extra > 0.0 { "+" } else { "" }, units::count(extra))
    }));
    parts.extend(cause.source.as_ref().map(|source| format!("at {source}")));
    parts.extend(cause.within_noise.then(|| "within the sampling noise".to_owned()));
    parts
}

/// A function that is to blame for part of a slowdown. The rise of a function that is new, or
/// whose code is the same, goes to its nearest caller that changed.
pub struct Culprit<'a> {
    pub function: &'a str,
    own: Option<&'a Cause>,
    callees: Vec<&'a Cause>,
}

/// The largest rise first.
pub fn culprits(causes: &[Cause]) -> Vec<Culprit<'_>> {
    let mut all = Vec::<Culprit>::new();
    for cause in causes {
        let function = cause.changed_caller.as_deref().unwrap_or(&cause.function);
        let at = all.iter().position(|known| known.function == function).unwrap_or_else(|| {
            all.push(Culprit { function, own: None, callees: Vec::new() });
            all.len() - 1
        });
        match cause.changed_caller {
            Some(_) => all[at].callees.push(cause),
            None => all[at].own = Some(cause),
        }
    }
    let rise = |culprit: &Culprit| culprit.times().1 - culprit.times().0;
    all.sort_by(|a, b| rise(b).total_cmp(&rise(a)));
    all
}

impl Culprit<'_> {
    /// In the base and in the new build, with those callees.
    fn times(&self) -> (f64, f64) {
        let all = self.own.iter().chain(&self.callees);
        all.fold((0.0, 0.0), |(base, new), cause| (base + cause.base_ns, new + cause.new_ns))
    }

    pub fn has_changed(&self) -> bool {
        self.own.is_none_or(|own| own.code_changed)
    }

    /// Its name and what happened to it, and then a line for each detail.
    pub fn lines(&self, names: &ShortNames, with_times: bool) -> Vec<String> {
        // Once the callees are added, the library function may have little of the rise.
        let mostly_in = |own: &Cause| own.mostly_in.clone().filter(|_| self.callees.is_empty());
        let own = self.own.map(|own| Cause { mostly_in: mostly_in(own), ..own.clone() });
        let mut lines = own.map_or(vec!["code changed".to_owned()], |own| remarks(&own, names));
        let (base, new) = self.times();
        let times = with_times.then(|| format!("{} → {}; ", units::time(base), units::time(new)));
        lines[0] =
            format!("{}: {}{}", names.get(self.function), times.unwrap_or_default(), lines[0]);
        if !self.callees.is_empty() {
            let callees = self.callees.iter().map(|cause| names.get(&cause.function).to_owned());
            let callees = code::first_few(&Vec::from_iter(callees));
            lines.push(format!("spends more time in {callees}"));
        }
        lines
    }
}

/// A warning where the causes do not point to a change in the code.
pub fn caveat(causes: &[Cause], sampled_code_changed: Option<bool>) -> Option<&'static str> {
    if sampled_code_changed == Some(false) {
        Some("no sampled function's code changed; look at the data, the allocator and the flags")
    } else if !causes.is_empty() && causes.iter().all(|cause| cause.within_noise) {
        Some("no function's rise is larger than the sampling noise")
    } else {
        None
    }
}
