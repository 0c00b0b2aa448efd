//! The pairs of live objects that [`identity`](crate::identity) and [`value`](crate::value) compare.

/// How many pairs one iteration compares.
pub const PAIRS: usize = 100;

/// [`PAIRS`] pairs of pointers, of which `same` point to one object, in a seeded order.
/// `object` is given a number that differs between any two objects.
pub fn pairs<P: Clone>(same: usize, object: impl Fn(u64) -> P) -> Vec<(P, P)> {
    let mut is_same: Vec<_> = (0..PAIRS).map(|index| index < same).collect();
    fastrand::Rng::with_seed(0x5EED).shuffle(&mut is_same);
    let pair = |(number, is_same): (u64, bool)| {
        let left = object(2 * number);
        let right = if is_same { left.clone() } else { object(2 * number + 1) };
        (left, right)
    };
    (0..).zip(is_same).map(pair).collect()
}

/// How many of the pairs are `equal`.
#[inline(always)]
pub(crate) fn count<P>(pairs: &[(P, P)], equal: impl Fn(&P, &P) -> bool) -> usize {
    pairs.iter().filter(|(left, right)| equal(left, right)).count()
}
