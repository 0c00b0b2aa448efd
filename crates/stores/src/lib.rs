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

read_probes! {
    get_char(u16), get_char_names;
    get_int(u32), get_int_names;
    get_long(u64), get_long_names;
}

pub use buffers::{Buffers, PAGE};
pub use mode::{Fenced, Mode, Plain, Scalar};
pub use probe::Probe;
pub use readers::ReadKernel;
pub use word::Word;

/// How many values one benchmark iteration handles.
pub const VALUES: usize = 8192;
