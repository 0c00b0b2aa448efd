//! Is the derived `clone` of a nested enum a plain copy?
//! <https://github.com/rust-lang/rust/issues/69174>
//!
//! ```benchgate
//! [[code]]
//! bench = "inline::reports::clone_nested_enum::reported"
//! versus = "inline::reports::clone_nested_enum::twin"
//! max_extra_instructions = 1
//! ```
#![expect(missing_docs, reason = "the variants mean nothing")]

use suite::{Kernels, Report, each};

#[derive(Clone, Debug, PartialEq)]
pub enum Inner {
    Count(u8),
    Flag(bool),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Outer {
    Nested(Inner),
    Byte(u8),
}

/// Clones an enum that is not `Copy`.
#[inline(never)]
pub fn reported(inputs: &[Outer], outputs: &mut [Outer]) {
    each(inputs, outputs, |value, copy| *copy = value.clone());
}

/// Copies its bytes, as `Copy` would.
#[inline(never)]
pub fn twin(inputs: &[Outer], outputs: &mut [Outer]) {
    each(inputs, outputs, |value, copy| {
        // SAFETY: a `Outer` owns nothing, so nothing is dropped twice.
        *copy = unsafe { std::ptr::read(value) };
    });
}

pub(super) const REPORT: &dyn Report = &Kernels {
    path: module_path!(),
    case: |rng| {
        let all = [
            Outer::Nested(Inner::Count(rng.u8(..))),
            Outer::Nested(Inner::Flag(rng.bool())),
            Outer::Byte(rng.u8(..)),
        ];
        (all[rng.usize(..3)].clone(), Outer::Byte(0))
    },
    reported,
    twin,
};
