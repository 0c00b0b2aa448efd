//! Why a benchmark got slower.

use super::code;
use crate::model::results::Cause;
use crate::model::units;

/// What is known of one function's rise, besides its times.
pub fn remarks(cause: &Cause) -> String {
    let mut parts = vec![match &cause.was_inlined_into {
        Some(caller) => {
            format!("the base had inlined it into {caller}, so these times are of both")
        }
        None if cause.code_changed => "code changed".to_owned(),
        None => "same code".to_owned(),
    }];
    if !cause.now_inlines.is_empty() {
        parts.push(format!(
            "now inlines {}, whose time is included",
            code::first_few(&cause.now_inlines)
        ));
    }
    parts.extend(
        cause.changed_caller.as_ref().map(|caller| format!("called from {caller}, which changed")),
    );
    parts.extend(cause.mostly_in.as_ref().map(|library| format!("mostly in {library}")));
    parts.extend(code::call_changes(&cause.calls_added, &cause.calls_removed));
    parts.extend(cause.extra_instructions.map(|extra| {
        format!("{}{} instructions", if extra > 0.0 { "+" } else { "" }, units::count(extra))
    }));
    parts.extend(cause.source.as_ref().map(|source| format!("at {source}")));
    parts.extend(cause.within_noise.then(|| "within the sampling noise".to_owned()));
    parts.join("; ")
}

pub fn line(cause: &Cause) -> String {
    let (base, new) = (units::time(cause.base_ns), units::time(cause.new_ns));
    format!("{}: {base} → {new}; {}", cause.function, remarks(cause))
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
