//! The consumers.
//!
//! `#[inline(never)]` alone does not keep a call alive: LLVM deletes calls to a function that does
//! nothing, and passes a value where only the value is read. `black_box` rules out both.
//!
//! The module is private, so that the calls are direct. An exported function is called through a
//! pointer, and the CPU predicts that call at one of two speeds, by what has run before.

use std::hint::black_box;

use crate::Value;

/// Takes the value.
#[inline(never)]
pub fn by_value<Q: Value>(value: Q) -> u64 {
    black_box(value).digest()
}

/// Takes a reference, and reads through it.
#[inline(never)]
pub fn by_ref<Q: Value>(value: &Q) -> u64 {
    black_box(value).digest()
}

/// Takes a box, reads through it, and frees it.
#[inline(never)]
pub fn by_box<Q: Value>(value: Box<Q>) -> u64 {
    black_box(value).digest()
}
