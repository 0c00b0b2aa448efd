//! Which functions differ between two builds of one executable.

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};

use anyhow::Result;

use super::binary::Binary;
use super::image::Symbol;
use crate::model::assembly::{ChangedFunction, How};
use crate::model::{Pair, lines};

pub struct Changes {
    pub functions: Vec<ChangedFunction>,
    /// The paths of the functions that are not wanted, and whose size differs.
    pub others: BTreeSet<String>,
}

/// The instances of a generic function share a path.
type Instances<'a> = BTreeMap<&'a str, Pair<Vec<&'a Symbol>>>;

fn by_path(binaries: Pair<&Binary>) -> Instances<'_> {
    let mut all = Instances::new();
    for symbol in binaries.base.symbols() {
        all.entry(&symbol.plain_path).or_default().base.push(symbol);
    }
    for symbol in binaries.new.symbols() {
        all.entry(&symbol.plain_path).or_default().new.push(symbol);
    }
    all
}

/// `is_wanted` is given a function's plain path.
pub fn between(binaries: Pair<&Binary>, is_wanted: impl Fn(&str) -> bool) -> Result<Changes> {
    let (mut functions, mut others) = (Vec::new(), BTreeSet::new());
    let mut callees = Callees { binaries, callers: HashMap::new(), changed: VecDeque::new() };
    let mut same = Vec::new();
    for (path, mut instances) in by_path(binaries) {
        if !is_wanted(path) {
            let sizes = |binary: &Binary, symbols: &[&Symbol]| {
                BTreeSet::from_iter(symbols.iter().map(|symbol| binary.size_of(symbol)))
            };
            if sizes(binaries.base, &instances.base) != sizes(binaries.new, &instances.new) {
                others.insert(path.to_owned());
            }
            continue;
        }
        instances.new.retain(|new| {
            let lines = binaries.new.lines(new.address);
            let is_equal =
                |base: &&Symbol| lines.is_some() && binaries.base.lines(base.address) == lines;
            let Some(at) = instances.base.iter().position(is_equal) else { return true };
            same.push((path, Pair { base: instances.base.remove(at).address, new: new.address }));
            false
        });
        for index in 0..instances.base.len().max(instances.new.len()) {
            functions.push(changed(
                path,
                binaries,
                instances.as_ref().map(|all| all.get(index).copied()),
            )?);
        }
    }
    same.iter().for_each(|&(_, addresses)| callees.follow(addresses));
    let causes = callees.causes();
    for (path, addresses) in same {
        functions.extend(causes.get(&(addresses.base, addresses.new)).map(|(callee, lines)| {
            ChangedFunction {
                function: path.to_owned(),
                lines: *lines,
                how: How::Callee(callee.clone()),
            }
        }));
    }
    Ok(Changes { functions, others })
}

fn changed(
    path: &str,
    binaries: Pair<&Binary>,
    symbols: Pair<Option<&Symbol>>,
) -> Result<ChangedFunction> {
    let code = |binary: &Binary, symbol: Option<&Symbol>| {
        symbol.map(|symbol| anyhow::Ok(binary.listing(symbol)?.code())).transpose()
    };
    let sides =
        Pair { base: code(binaries.base, symbols.base)?, new: code(binaries.new, symbols.new)? };
    let lines = lines::changed(
        sides.as_ref().map(|code| code.as_ref().map_or(&[][..], |code| &code.lines)),
    );
    let how = How::Own(sides.map(|code| code.map(|code| code.summary)).into());
    Ok(ChangedFunction { function: path.to_owned(), lines, how })
}

/// The addresses of one function in the base and in the new build.
type Both = (u64, u64);

/// Follows the calls of equal functions in both builds at once. Equal code makes the same calls in
/// the same order, so this pairs even the instances of generic functions.
struct Callees<'a> {
    binaries: Pair<&'a Binary>,
    callers: HashMap<Both, Vec<Both>>,
    /// The callees that differ, each with its name and the size of the difference.
    changed: VecDeque<(Both, (String, usize))>,
}

impl Callees<'_> {
    fn follow(&mut self, start: Pair<u64>) {
        let Pair { base, new } = self.binaries;
        let mut pending = vec![(start.base, start.new)];
        while let Some(caller) = pending.pop() {
            for (old, callee) in
                base.helper_calls(caller.0).into_iter().zip(new.helper_calls(caller.1))
            {
                let both = (old.0, callee.0);
                let callers = self.callers.entry(both).or_default();
                callers.push(caller);
                if callers.len() > 1 {
                    continue;
                }
                match (Pair { base: base.lines(both.0), new: new.lines(both.1) }).both() {
                    Some(lines) if lines.base != lines.new => {
                        let size = lines::changed(lines.as_ref().map(|lines| &lines[..]));
                        self.changed.push_back((both, (callee.1, size)));
                    }
                    _ => pending.push(both),
                }
            }
        }
    }

    /// For each function that leads to a changed one, the nearest of those.
    fn causes(mut self) -> HashMap<Both, (String, usize)> {
        let mut causes = HashMap::new();
        while let Some((callee, cause)) = self.changed.pop_front() {
            for caller in self.callers.remove(&callee).unwrap_or_default() {
                causes.entry(caller).or_insert_with(|| cause.clone());
                self.changed.push_back((caller, cause.clone()));
            }
        }
        causes
    }
}
