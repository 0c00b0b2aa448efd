//! Is a derived `==` on a nested enum of two bytes as short as comparing the bytes?
//! <https://github.com/rust-lang/rust/issues/132628>
//!
//! ```benchgate
//! [[code]]
//! bench = "inline::reports::eq_nested_enum::reported"
//! versus = "inline::reports::eq_nested_enum::twin"
//! max_extra_instructions = 1
//! known_broken = "*"
//! ```
#![expect(missing_docs, reason = "the variants mean nothing")]

use std::mem::transmute;

use super::eq_enum_constant::{Modifier, Side};
use fastrand::Rng;
use suite::{Kernels, Report, each};

/// A tag, and an enum that holds another.
#[derive(Clone, Copy, PartialEq)]
#[repr(u8)]
pub enum Arrow {
    Up(Modifier),
    Down(Modifier),
    Left(Modifier),
    Right(Modifier),
}

impl Arrow {
    #[inline]
    fn random(rng: &mut Rng) -> Self {
        let held = [
            Modifier::Plain,
            Modifier::Meta,
            Modifier::Shift(Side::Left),
            Modifier::Shift(Side::Right),
        ][rng.usize(..4)];
        [Self::Up, Self::Down, Self::Left, Self::Right][rng.usize(..4)](held)
    }
}

/// The derived comparison.
#[inline(never)]
pub fn reported(inputs: &[[Arrow; 2]], outputs: &mut [bool]) {
    each(inputs, outputs, |[left, right], same| *same = left == right);
}

/// A comparison of the bytes.
#[inline(never)]
pub fn twin(inputs: &[[Arrow; 2]], outputs: &mut [bool]) {
    each(inputs, outputs, |&[left, right], same| {
        // SAFETY: every variant has a tag and a one-byte field, so both bytes are initialised.
        *same = unsafe { transmute::<Arrow, u16>(left) == transmute::<Arrow, u16>(right) };
    });
}

pub(super) const REPORT: &dyn Report = &Kernels {
    path: module_path!(),
    case: |rng| {
        let left = Arrow::random(rng);
        ([left, if rng.bool() { left } else { Arrow::random(rng) }], false)
    },
    reported,
    twin,
};
