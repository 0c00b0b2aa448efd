//! Follows a function's jumps, to learn what its registers hold before each instruction.

use std::collections::BTreeSet;

use super::callee::Callee;
use super::decode::{Decoded, Flow};
use super::image::Image;
use super::registers::Known;

/// What is known before each instruction of a function.
pub fn trace(code: &[Decoded], image: &Image) -> Vec<Known> {
    let mut before: Vec<Option<Known>> = vec![None; code.len()];
    let mut frame = Known::default();
    for entry in 0..code.len() {
        // Landing pads and the arms of a jump table have no edge that we can see. They share the
        // frame of the call or jump that leads there.
        if before[entry].is_none() && !code[entry].padding {
            before[entry] = Some(frame.clone());
            spread_from(entry, code, image, &mut before);
        }
        if let (Flow::Call(_) | Flow::Jump(_), Some(known)) = (code[entry].flow, &before[entry]) {
            frame = known.frame_only();
        }
    }
    before.into_iter().map(Option::unwrap_or_default).collect()
}

fn spread_from(entry: usize, code: &[Decoded], image: &Image, before: &mut [Option<Known>]) {
    let mut pending = BTreeSet::from([entry]);
    while let Some(index) = pending.pop_first() {
        let known = before[index].clone().unwrap_or_default();
        let after = known.after(&code[index], image);
        for successor in successors(code, index, &known, image) {
            let met = before[successor].as_ref().unwrap_or(&after).common_with(&after);
            if before[successor].as_ref() != Some(&met) {
                before[successor] = Some(met);
                pending.insert(successor);
            }
        }
    }
}

/// The indices of the instructions that can be seen to follow `code[index]`.
pub fn successors(code: &[Decoded], index: usize, known: &Known, image: &Image) -> Vec<usize> {
    let (falls_through, target) = match code[index].flow {
        Flow::Next => (true, None),
        Flow::Branch(target) => (true, Some(target)),
        Flow::Jump(target) => (false, known.local(target, image)),
        Flow::Call(target) => {
            (Callee::of(known.value(target, image), image).role().can_return(), None)
        }
        Flow::Return | Flow::Trap => (false, None),
    };
    let next = Some(index + 1).filter(|&next| falls_through && next < code.len());
    let jumped_to = target.and_then(|to| code.binary_search_by_key(&to, |i| i.address).ok());
    next.into_iter().chain(jumped_to).collect()
}
