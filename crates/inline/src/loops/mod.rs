//! What a layout costs in an ordinary loop, with no call.
//!
//! A module of their own keeps these kernels' symbols apart from those of their benchmarks.

pub mod copy;
pub mod nullable;
pub mod set;
pub mod sum;
pub mod width;
