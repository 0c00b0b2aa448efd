//! A function's instructions as text, with names in place of addresses.

use std::collections::{BTreeMap, BTreeSet};

use super::callee::Callee;
use super::decode::{Address, Flow, Source};
use super::function::{Function, Step};
use super::image::Image;

/// Its labels and instructions, without padding. They are the same wherever the function lies.
pub(super) fn of(function: &Function, image: &Image) -> Vec<String> {
    let labels = labels(function);
    let mut lines = Vec::new();
    for step in function.steps.iter().filter(|step| is_shown(step, &labels)) {
        lines.extend(labels.get(&step.decoded.address).map(|label| format!("{label}:")));
        lines.push(format!("    {}", named_text(step, &labels, image)));
    }
    lines
}

pub(super) fn is_shown(step: &Step, labels: &BTreeMap<u64, String>) -> bool {
    !step.decoded.padding || labels.contains_key(&step.decoded.address)
}

/// A label for each address that a jump within the function lands on.
pub(super) fn labels(function: &Function) -> BTreeMap<u64, String> {
    let mut targets = BTreeSet::new();
    for step in function.steps.iter().filter(|step| step.callee.is_none()) {
        if let Flow::Branch(to) | Flow::Jump(Source::At(Address::Fixed(to))) = step.decoded.flow {
            targets.insert(to);
        }
    }
    targets.into_iter().zip((0..).map(|number| format!(".L{number}"))).collect()
}

pub(super) fn named_text(step: &Step, labels: &BTreeMap<u64, String>, image: &Image) -> String {
    let Step { decoded, known, callee, .. } = step;
    let Some((mention, template)) = &decoded.mention else {
        return match callee.as_ref().filter(|callee| !callee.is_indirect()) {
            Some(callee) => format!("{}  ; {}", decoded.text, callee.name()),
            None => decoded.text.clone(),
        };
    };
    let Some(address) = known.local(Source::At(*mention), image) else {
        return if template.contains("{}") { decoded.text.clone() } else { template.clone() };
    };
    let is_accessed = decoded.accesses.iter().any(|access| access.address == *mention);
    let pointee = Callee::of(known.value(Source::Through(*mention), image), image);
    let loaded = decoded.accesses.first().and_then(|a| image.constant_at(address, a.bytes.into()));
    let name = if let Some(label) = labels.get(&address) {
        label.clone()
    } else if let (Some(callee), false) = (callee, is_accessed) {
        callee.name().to_owned()
    } else if !pointee.is_indirect() {
        format!("&{}", pointee.name())
    } else if let Some(symbol) = image.symbols_at(address).first() {
        symbol.plain_path.clone()
    } else if let Some(bytes) = loaded {
        bytes.iter().rev().fold("const 0x".to_owned(), |text, byte| format!("{text}{byte:02x}"))
    } else {
        "data".to_owned()
    };
    template.replacen("{}", &name, 1)
}
