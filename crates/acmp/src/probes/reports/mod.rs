//! Reports that an allocation was not optimised away.
//!
//! In each module, `reported` is the pattern of the report, and `twin` gives the same answer in
//! the way that the reporter expected. A report that no longer reproduces stays, as a guard.

pub mod cloned_string;
pub mod collected_length;
pub mod compared_then_read;
pub mod pushed_once;
pub mod rc_clone_drop;
pub mod summed_vec;
pub mod temporary_boxes;
pub mod zeroed_vec;
