//! Orders the functions of several executables, so that unchanged code has the same address in all.

use std::collections::BTreeMap;

use fastrand::Rng;

use crate::code::symbols::Function;
use crate::sys::files;

/// How many unchanged functions go among the changed ones. The unchanged ones fill the same room in
/// any order, so without these a changed function would have one address in every layout.
const SPACERS: usize = 8;

/// The symbols of each executable: first those that all have with one path and size, and then the rest.
pub(super) fn orders(executables: &[Vec<Function>], seed: u32) -> Vec<Vec<&str>> {
    let mut alike = BTreeMap::<_, Vec<Vec<&Function>>>::new();
    for (side, functions) in executables.iter().enumerate() {
        for function in functions {
            let key = (&function.path, &function.sizes, &function.callees);
            alike.entry(key).or_insert_with(|| vec![Vec::new(); executables.len()])[side]
                .push(function);
        }
    }
    // Instances of a generic function that cannot be told apart pair in order of address.
    let mut unchanged = Vec::<Vec<&Function>>::new();
    let mut rest = vec![Vec::new(); executables.len()];
    for ((_, sizes, _), sides) in &alike {
        // The linker orders those with one symbol as it likes, so their padding can differ.
        let has_one_size = sizes.iter().all(|size| *size == sizes[0]);
        let shared = sides.iter().map(Vec::len).min().filter(|_| has_one_size).unwrap_or(0);
        unchanged.extend((0..shared).map(|n| sides.iter().map(|side| side[n]).collect()));
        rest.iter_mut().zip(sides).for_each(|(rest, side)| rest.extend(&side[shared..]));
    }
    Rng::with_seed(seed.into()).shuffle(&mut unchanged);
    let (spacers, unchanged) = unchanged.split_at(SPACERS.min(unchanged.len()));

    let mut orders = Vec::new();
    for (side, mut rest) in rest.into_iter().enumerate() {
        rest.extend(spacers.iter().map(|sides| sides[side]));
        // By path, so that a changed function has the same neighbours on every side.
        rest.sort_by_cached_key(|function| files::name_for((seed, &function.path)));
        let all = unchanged.iter().map(|sides| sides[side]).chain(rest);
        orders.push(all.map(|function| function.symbol.as_str()).collect());
    }
    orders
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeSet, HashMap};

    use super::*;

    /// A thousand unchanged functions, and these. Each symbol has a hash of the build's own.
    fn executable(hash: &str, own: &[(&str, &[u64])]) -> Vec<Function> {
        let unchanged = (0..1000).map(|n| (format!("f{n}"), vec![16 * (1 + n % 23)]));
        let own = own.iter().map(|(path, sizes)| (path.to_string(), sizes.to_vec()));
        let function = |(path, sizes)| Function {
            symbol: format!("{path} {hash}"),
            path,
            sizes,
            callees: Vec::new(),
        };
        own.chain(unchanged).map(function).collect()
    }

    /// By path, as a linker would place them.
    fn addresses(functions: &[Function], order: &[&str]) -> HashMap<String, u64> {
        let by_symbol: HashMap<_, _> = functions.iter().map(|f| (f.symbol.as_str(), f)).collect();
        let mut next = 0;
        let mut place = |function: &Function| {
            let address = next;
            next += function.sizes.iter().sum::<u64>();
            (function.path.clone(), address)
        };
        order.iter().map(|symbol| place(by_symbol[symbol])).collect()
    }

    #[test]
    fn unchanged_code_has_one_address_on_both_sides_and_all_code_moves_between_layouts() {
        let sides = [
            executable("a", &[("changed", &[64]), ("local", &[16, 32])]),
            executable("b", &[("changed", &[80]), ("local", &[16, 48]), ("added", &[112])]),
        ];
        let (mut of_changed, mut of_unchanged) = (BTreeSet::new(), BTreeSet::new());
        for seed in 0..32 {
            let orders = orders(&sides, seed);
            let [base, new] = [0, 1].map(|side| addresses(&sides[side], &orders[side]));
            assert_eq!((base.len(), new.len()), (1002, 1003));
            let moved = base.iter().filter(|&(path, address)| new[path] != *address).count();
            assert!(moved <= SPACERS + 2, "{moved}");
            of_changed.insert(new["changed"] % 64);
            of_unchanged.insert(new["f7"] % 64);
        }
        assert_eq!((of_changed.len(), of_unchanged.len()), (4, 4));
    }
}
