//! Vectorisation, unrolling and store merging, turned off one after another.

use std::sync::atomic::{Ordering, compiler_fence};

/// What the compiler may do to a kernel. Each mode forbids one thing more than the one before it,
/// and none adds an instruction.
pub trait Mode {
    /// Call after every partial store.
    #[inline(always)]
    fn after_partial_store() {}

    /// Call after every whole value.
    #[inline(always)]
    fn after_value() {}
}

/// The compiler may merge, unroll and vectorise.
pub struct Plain;

/// The compiler may merge the stores of one value and unroll the loop, but not vectorise it.
pub struct Scalar;

/// The compiler may merge the stores of one value. Each pass of the loop writes one value.
pub struct Rolled;

/// Each pass of the loop writes one value, and its partial stores stay apart.
pub struct Fenced;

impl Mode for Plain {}

impl Mode for Scalar {
    #[inline(always)]
    fn after_value() {
        compiler_fence(Ordering::SeqCst);
    }
}

impl Mode for Rolled {
    #[inline(always)]
    fn after_value() {
        suite::keep_loop_rolled();
    }
}

impl Mode for Fenced {
    #[inline(always)]
    fn after_partial_store() {
        compiler_fence(Ordering::SeqCst);
    }

    #[inline(always)]
    fn after_value() {
        suite::keep_loop_rolled();
    }
}
