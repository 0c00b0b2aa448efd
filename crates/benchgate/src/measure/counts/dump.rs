//! Reads one part of an uncompressed Callgrind dump.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use anyhow::{Context, Result};

use crate::code::allocators;
use crate::code::paths::demangled;

/// Where an instruction lies.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub address: u64,
    /// The shared library; `None` for the executable.
    pub object: Option<Arc<str>>,
}

/// What one instruction did, over all its runs.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cost {
    pub instructions: u64,
    pub loads: u64,
    pub stores: u64,
    /// False in the C library, which Divan's timing uses only to read the clock.
    pub may_be_divans: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tally {
    pub costs: BTreeMap<Place, Cost>,
    pub l1_misses: u64,
    /// Calls into an allocator from outside it.
    pub allocations: u64,
    /// Calls to a function that does the allocating itself, and is no shim of rustc's.
    pub allocator_calls: u64,
    /// Those of them that go to a function written in C, such as `malloc`.
    pub c_allocator_calls: u64,
    /// Whether the standard library's default allocator was called, which always calls the C library.
    pub uses_default_allocator: bool,
    /// Calls to the standard library's marker of a new allocation.
    pub markers: u64,
}

/// By caller: each callee, and how often it was called.
type Calls<'a> = HashMap<&'a str, Vec<(&'a str, u64)>>;

/// The parts of a dump, grouped by the dumps that we asked for. A benchmark can ask for its own.
pub fn between_our_dumps(dump: &str) -> Vec<Vec<&str>> {
    let parts: Vec<_> = dump.split("\npart: ").skip(1).collect();
    let is_ours = |part: &&str| part.contains("\ndesc: Trigger: --dump-before=");
    parts.split_inclusive(is_ours).map(<[_]>::to_vec).collect()
}

/// Adds a part to `tally`. `executable` is the end of the benchmark's path.
pub fn add(tally: &mut Tally, part: &str, executable: &str) -> Result<()> {
    let mut events = Vec::new();
    let (mut object, mut caller, mut callee) = (None::<Arc<str>>, "", "");
    let mut calls = Calls::new();
    let mut lines = part.lines();
    while let Some(line) = lines.next() {
        if let Some(line) = line.strip_prefix("0x") {
            let (address, [instructions, loads, stores, read_misses, write_misses]) =
                figures(line, &events)?;
            let in_libc = object.as_ref().is_some_and(|path| path.contains("/libc"));
            let cost = tally.costs.entry(Place { address, object: object.clone() }).or_default();
            cost.instructions += instructions;
            cost.loads += loads;
            cost.stores += stores;
            cost.may_be_divans = !in_libc || caller.contains("clock_gettime");
            tally.l1_misses += read_misses + write_misses;
        } else if let Some(names) = line.strip_prefix("events: ") {
            events = names.split(' ').collect();
        } else {
            match line.split_once('=') {
                Some(("ob", path)) => object = (!path.ends_with(executable)).then(|| path.into()),
                Some(("fn", name)) => caller = name,
                Some(("cfn", name)) => callee = name,
                Some(("calls", rest)) => {
                    let count = rest.split(' ').next().unwrap_or_default().parse()?;
                    // A count of 0 is a call left open by an earlier part. Callgrind misses returns
                    // on aarch64, so such a call can put the whole benchmark inside `malloc`.
                    if count > 0 {
                        calls.entry(caller).or_default().push((callee, count));
                    }
                    // The next line is the cost of the callee, which has lines of its own.
                    lines.next();
                }
                _ => {}
            }
        }
    }
    tally.allocations += allocations(&calls);
    for &(callee, count) in calls.values().flatten() {
        let name = demangled(callee);
        if allocators::does_the_allocating(&name) {
            tally.allocator_calls += count;
            tally.c_allocator_calls += count * u64::from(!name.contains("::"));
        }
        tally.uses_default_allocator |= allocators::is_default(&name);
        tally.markers += count * u64::from(allocators::is_marker(callee));
    }
    Ok(())
}

fn figures(line: &str, events: &[&str]) -> Result<(u64, [u64; 5])> {
    let mut fields = line.split(' ');
    let address = u64::from_str_radix(fields.next().unwrap_or_default(), 16)?;
    let costs = fields.map(str::parse).collect::<Result<Vec<u64>, _>>()?;
    let mut wanted = [0; 5];
    for (figure, event) in wanted.iter_mut().zip(["Ir", "Dr", "Dw", "D1mr", "D1mw"]) {
        let column =
            events.iter().position(|name| *name == event).with_context(|| format!("no {event}"))?;
        // Trailing zeros are left out.
        *figure = costs.get(column).copied().unwrap_or(0);
    }
    Ok((address, wanted))
}

/// `__rust_alloc` and the `malloc` under it are one allocation.
fn allocations(calls: &Calls) -> u64 {
    let allocates = |name: &str| allocators::allocates(&demangled(name));
    let mut inside = HashSet::new();
    let mut pending: Vec<_> = calls.keys().copied().filter(|name| allocates(name)).collect();
    while let Some(name) = pending.pop() {
        if inside.insert(name) {
            pending.extend(calls.get(name).into_iter().flatten().map(|&(callee, _)| callee));
        }
    }
    let from_outside = calls.iter().filter(|(caller, _)| !inside.contains(*caller));
    from_outside.flat_map(|(_, edges)| edges).filter(|(to, _)| allocates(to)).map(|(_, n)| n).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    const PART: &str = "events: Ir Dr Dw I1mr D1mr D1mw\n\
        ob=/t/bench\nfn=kernel\n0x10 4 2 1 9 1 1\ncfn=__rust_alloc\ncalls=4 0x20 \n0x10 900 90 9\n\
        fn=__rust_alloc\n0x20 4\ncfn=helper\ncalls=4 0x30 \n0x20 800\n\
        fn=helper\ncfn=malloc\ncalls=4 0x10 \n0x30 700\n\
        ob=/lib/libc.so\nfn=malloc\n0x10 40 8\n";

    #[test]
    fn own_costs_add_up_and_an_allocation_counts_once() {
        let mut tally = Tally::default();
        add(&mut tally, PART, "bench").unwrap();
        let costs: Vec<_> = (tally.costs.iter())
            .map(|(place, cost)| {
                (place.address, place.object.is_some(), cost.instructions, cost.loads, cost.stores)
            })
            .collect();
        assert_eq!(costs, [(0x10, false, 4, 2, 1), (0x10, true, 40, 8, 0), (0x20, false, 4, 0, 0)]);
        assert_eq!((tally.l1_misses, tally.allocations, tally.allocator_calls), (2, 4, 4));
    }

    #[test]
    fn a_call_left_open_by_an_earlier_part_hides_no_allocation() {
        let mut tally = Tally::default();
        add(&mut tally, &format!("{PART}cfn=kernel\ncalls=0 0x10 \n0x10 9\n"), "bench").unwrap();
        assert_eq!(tally.allocations, 4);
    }

    #[test]
    fn a_missing_event_or_a_bad_figure_is_an_error() {
        for (from, to) in [("Dr ", "Xr "), ("0x20 4", "0x20 x"), ("calls=4", "calls=")] {
            assert!(add(&mut Tally::default(), &PART.replace(from, to), "bench").is_err(), "{to}");
        }
    }
}
