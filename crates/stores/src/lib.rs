//! Are adjacent byte stores merged into one?
//!
//! Each group is a table of probes. A probe is a module with one kernel for each [`Mode`], such
//! as [`set_int::le_bytes::plain`]. The stores themselves are in `writers.rs`, and the loads in
//! `readers.rs`. [`bulk`] shows what the machine can do, and [`reports`] tracks what people have
//! reported to rustc and LLVM.

#[macro_use]
mod probe;
#[macro_use]
mod readers;

mod buffers;
mod loops;
mod mode;
mod word;
mod writers;

pub mod append;
pub mod bulk;
pub mod put_bytes4;
pub mod put_chars4;
pub mod reports;
pub mod set_char;
pub mod set_int;
pub mod set_long;

/// Reads `u16` values, and returns their wrapping sum.
pub mod get_char {
    readers!(u16);
}

/// Reads `u32` values, and returns their wrapping sum.
pub mod get_int {
    readers!(u32);
}

/// Reads `u64` values, and returns their wrapping sum.
pub mod get_long {
    readers!(u64);
}

pub use buffers::{Buffers, PAGE};
pub use mode::{Fenced, Mode, Plain, Rolled, Scalar};
pub use probe::{Probe, Variant};
pub use readers::ReadKernel;
pub use word::Word;

/// How many values one benchmark iteration handles.
pub const VALUES: usize = 8192;
