//! Where two compilations of a function stop agreeing.

use crate::model::Pair;
use crate::model::passes::{Operations, Parting, Passes};

/// `None` if they take the same steps. Calls are looked at last, as two standard libraries name
/// their helpers differently even where the work is the same.
pub fn find(sides: Pair<&Passes>) -> Option<Parting> {
    let without_calls = |all: &Operations| Operations { calls: Default::default(), ..all.clone() };
    by(sides, without_calls).or_else(|| by(sides, Operations::clone))
}

fn by(sides: Pair<&Passes>, view: impl Fn(&Operations) -> Operations) -> Option<Parting> {
    // Each state that the function is in, and the most steps after which it still is.
    let Pair { base, new } = sides.map(|passes| {
        let mut states = Vec::<(Operations, usize)>::new();
        for steps in 0..=passes.steps.len() {
            let state = view(passes.after(steps));
            states.pop_if(|(earlier, _)| *earlier == state);
            states.push((state, steps));
        }
        states
    });
    let shared = base.iter().zip(&new).take_while(|(a, b)| a.0 == b.0).count();
    if shared == base.len() && shared == new.len() {
        return None;
    }
    let first = shared.checked_sub(1).map(|last| Pair { base: base[last].1, new: new[last].1 });
    let last_shared = new.iter().rev().find_map(|(state, steps)| {
        let (_, base) = base.iter().rfind(|(other, _)| other == state)?;
        Some(Pair { base: *base, new: *steps })
    });
    let end_alike = base.last().map(|end| &end.0) == new.last().map(|end| &end.0);
    Some(Parting { first, for_good: last_shared.filter(|last| !end_alike && Some(*last) != first) })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::passes::Step;

    type Point = Option<(usize, usize)>;

    fn parting(base: &[usize], new: &[usize]) -> Option<(Point, Point)> {
        let passes = Pair { base, new }.map(|counts| {
            let state = |&allocations| Operations { allocations, ..Operations::default() };
            let step = |count| Step { pass: String::new(), after: state(count) };
            Passes { start: state(&counts[0]), steps: counts[1..].iter().map(step).collect() }
        });
        let steps = |at: Option<Pair<usize>>| at.map(|at| (at.base, at.new));
        find(passes.as_ref()).map(|found| (steps(found.first), steps(found.for_good)))
    }

    #[test]
    fn the_first_difference_and_the_lasting_one_are_both_found() {
        assert_eq!(parting(&[1, 2], &[1, 2]), None);
        assert_eq!(parting(&[1, 2, 3], &[1, 2, 4]), Some((Some((1, 1)), None)));
        assert_eq!(parting(&[1, 2, 3], &[1, 4, 3]), Some((Some((0, 0)), None)));
        assert_eq!(parting(&[1, 2, 3, 5], &[7, 3, 6]), Some((None, Some((2, 1)))));
    }
}
