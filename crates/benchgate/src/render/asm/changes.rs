//! The list of the functions that differ between two builds.

use crate::model::Pair;
use crate::model::assembly::{ChangedFunction, How};
use crate::render::words::code;
use crate::sys::text::{counted, visible};

pub fn list(labels: &Pair<String>, functions: &[ChangedFunction], others: usize) -> String {
    let mut out = String::new();
    if !functions.is_empty() {
        out += "lines  function: change\n";
    }
    for ChangedFunction { function, lines, how } in functions {
        let how = match how {
            How::Callee(callee) => format!("calls {callee}, which changed"),
            How::Own(sides) => match (&sides.base, &sides.new) {
                (Some(base), Some(new)) => code::how(true, Pair { base, new }, &[]),
                (Some(_), None) => "removed, or now inlined".to_owned(),
                (None, _) => "added, or no longer inlined".to_owned(),
            },
        };
        out += &format!("{lines:>5}  {}\n", visible(&format!("{function}: {how}")));
    }
    let (count, verb) = (
        counted(functions.len(), "function"),
        if functions.len() == 1 { "differs" } else { "differ" },
    );
    out += &visible(&format!(
        "{count} of the selected packages {verb} between {} and {}.",
        labels.base, labels.new
    ));
    if others > 0 {
        out += &format!(
            "\nThe size also differs in {} of other crates, into which yours may be inlined.",
            counted(others, "function")
        );
    }
    out + "\n"
}
