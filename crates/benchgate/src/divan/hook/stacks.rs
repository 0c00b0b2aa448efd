//! The call stacks that the hook sampled, with each address placed in its file.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

/// An instruction in an executable or a shared library.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    pub file: Arc<Path>,
    /// In the file. For a caller, it lies within its call instruction.
    pub offset: u64,
}

/// The name of the hook's file in memory.
pub(super) const HOOK_FILE: &str = "benchgate";

impl Location {
    pub fn is_in_hook(&self) -> bool {
        let name = self.file.to_str().and_then(|path| path.strip_prefix("/memfd:"));
        name.is_some_and(|name| name.starts_with(HOOK_FILE))
    }
}

/// How often each stack was seen. The innermost frame comes first.
pub type Stacks = HashMap<Vec<Location>, u32>;

struct Mapping {
    addresses: std::ops::Range<u64>,
    start: Location,
}

/// `memory_map` is the text of the process's `/proc/self/maps`.
#[cfg_attr(not(has_hook), allow(dead_code))]
pub fn locate(memory_map: &str, stacks: impl Iterator<Item = Vec<u64>>) -> Stacks {
    let mappings: Vec<_> = memory_map.lines().filter_map(mapping).collect();
    let locate = |(depth, address): (usize, u64)| {
        // A caller's address is that of the instruction after its call.
        let address = address - u64::from(depth > 0);
        let Mapping { addresses, start } =
            mappings.iter().find(|mapping| mapping.addresses.contains(&address))?;
        Some(Location {
            file: start.file.clone(),
            offset: start.offset + address - addresses.start,
        })
    };
    let mut counted = Stacks::new();
    for stack in stacks.filter(|stack| !stack.is_empty()) {
        *counted.entry(stack.into_iter().enumerate().filter_map(locate).collect()).or_default() +=
            1;
    }
    counted
}

/// A line has the addresses, the access, the offset, a device, an inode and the path.
fn mapping(line: &str) -> Option<Mapping> {
    let [addresses, access, offset, _, _, path] = Vec::from_iter(line.splitn(6, ' '))[..] else {
        return None;
    };
    let hex = |text| u64::from_str_radix(text, 16).ok();
    let (start, end) = addresses.split_once('-').filter(|_| access.contains('x'))?;
    let file = Path::new(path.trim_start()).into();
    Some(Mapping {
        addresses: hex(start)?..hex(end)?,
        start: Location { file, offset: hex(offset)? },
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_become_offsets_in_their_files() {
        let map = "1000-2000 r--p 00000000 08:01 7   /a b/bench\n2000-3000 r-xp 00000400 08:01 7   /a b/bench\n\
                   9000-a000 r-xp 00000000 00:00 0   [vdso]\n";
        let at = |file: &str, offset| Location { file: Path::new(file).into(), offset };
        let stacks = locate(map, [vec![0x9010, 0x2020], vec![], vec![0x9010, 0x2020]].into_iter());
        assert_eq!(stacks, [(vec![at("[vdso]", 0x10), at("/a b/bench", 0x41f)], 2)].into());
    }
}
