//! Is a comparison with a fresh allocation folded to `false`?
//!
//! A kernel of [`probes`] takes a long-lived target, makes a fresh object, compares addresses, and
//! frees the object before it returns: Divan would drop a returned one outside the timed region.

// A module of their own keeps the kernels' symbols apart from those of their benchmarks.
pub mod probes;

mod pairs;

pub use pairs::{PAIRS, pairs};
pub use probes::{elision, identity, reports, value};

/// What is compared. It must have a size: all boxes of a zero-sized type share one address.
#[derive(Debug, Default)]
pub struct Object(pub u64);
