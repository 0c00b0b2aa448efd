//! What does reading a boxed value field cost against a flattened one?
//!
//! A kernel such as [`q32int::ref_to_val::heap`] passes every element's field to a consumer that
//! is never inlined, and returns the wrapping sum of what the consumer made of them.
//! [`sum`], [`set`], [`copy`], [`nullable`] and [`width`] ask what the layout costs with no call.

pub mod reports;

mod consume;
mod flows;
mod loops;
mod placement;
mod values;

pub use flows::{q32int, q64byte, q64int, q64long, q128int};
pub use loops::{copy, nullable, set, sum, width};
pub use placement::{Contiguous, Heap, Placement, Scattered};
pub use values::{
    Q32int, Q64byte, Q64int, Q64long, Q128int, RcWrapper, RefWrapper, ValWrapper, Value,
};

const SEED: u64 = 0x5EED;
