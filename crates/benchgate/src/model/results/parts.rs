//! Splitting a command into parts for several machines.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// As many files as `report` takes.
const MOST_PARTS: u32 = 64;

/// One of several parts, written `2/4`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Partition {
    /// Which part, counted from 1.
    pub index: u32,
    /// How many parts there are.
    pub count: u32,
}

/// What a file records about the part that it holds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Part {
    /// Which part it is.
    #[serde(flatten)]
    pub partition: Partition,
    /// A checksum of the names that all the parts share out. Parts with other filters differ in it.
    pub selection: u32,
}

impl Partition {
    /// Whether the benchmark or function with this name belongs to this part. That depends on
    /// nothing else, so adding a benchmark moves no other.
    pub fn holds(self, name: &str) -> bool {
        crc32fast::hash(name.as_bytes()) % self.count == self.index - 1
    }

    /// This part of a command that selected `names`.
    pub fn of<'a>(self, names: impl IntoIterator<Item = &'a str>) -> Part {
        let mut names = Vec::from_iter(names);
        names.sort_unstable();
        Part { partition: self, selection: crc32fast::hash(names.join("\n").as_bytes()) }
    }

    pub(super) fn is_valid(&self) -> bool {
        (1..=self.count).contains(&self.index) && self.count <= MOST_PARTS
    }
}

impl FromStr for Partition {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text.split_once('/').and_then(|(index, count)| {
            Some(Self { index: index.trim().parse().ok()?, count: count.trim().parse().ok()? })
        });
        numbers.filter(Self::is_valid).ok_or(format!(
            "write K/N, such as 2/4, where K is from 1 to N, and N is at most {MOST_PARTS}"
        ))
    }
}

impl fmt::Display for Partition {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_is_in_one_part_and_similar_names_spread_evenly() {
        for count in [1, 2, 3, 4, 8, 64] {
            let mut sizes = vec![0_u32; count as usize];
            for number in 0..200 * count {
                let name = format!("parse::json::{number}");
                let holders = (1..=count).filter(|&index| Partition { index, count }.holds(&name));
                let [index] = holders.collect::<Vec<_>>()[..] else { panic!("{name}") };
                sizes[index as usize - 1] += 1;
            }
            assert!(sizes.iter().all(|size| size.abs_diff(200) < 70), "{sizes:?}");
        }
    }

    /// Parts that different releases measured must still fit together. The CRC-32 of `123456789` is 0xCBF43926.
    #[test]
    fn the_hash_is_stable() {
        assert!(Partition { index: 0x26 + 1, count: 64 }.holds("123456789"));
    }

    #[test]
    fn only_a_part_that_exists_is_read() {
        assert_eq!(" 2 / 4".parse(), Ok(Partition { index: 2, count: 4 }));
        for bad in ["0/4", "5/4", "1/0", "1/65", "2", "a/b", "-1/4", ""] {
            assert!(bad.parse::<Partition>().is_err(), "{bad}");
        }
    }
}
