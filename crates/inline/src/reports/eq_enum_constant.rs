//! Is a derived `==` of a nested enum with a constant as short as `matches!`?
//! <https://github.com/rust-lang/rust/issues/132628>
//!
//! ```benchgate
//! [[code]]
//! bench = "inline::reports::eq_enum_constant::reported"
//! versus = "inline::reports::eq_enum_constant::twin"
//! max_extra_instructions = 1
//! ```
#![expect(missing_docs, reason = "the variants mean nothing")]

use fastrand::Rng;
use suite::{Kernels, Report, each};

/// The innermost level.
#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Left,
    Right,
}

/// The middle level.
#[derive(Clone, Copy, PartialEq)]
pub enum Modifier {
    Plain,
    Meta,
    Shift(Side),
}

/// Two bytes.
#[derive(Clone, Copy, PartialEq)]
pub enum Key {
    Enter(Modifier),
    Escape,
    Space,
    Pause,
    Up(Modifier),
    Down(Modifier),
    Home(Modifier),
    End(Modifier),
}

impl Key {
    #[inline]
    fn random(rng: &mut Rng) -> Self {
        let modifiers = [
            Modifier::Plain,
            Modifier::Meta,
            Modifier::Shift(Side::Left),
            Modifier::Shift(Side::Right),
        ];
        let held = modifiers[rng.usize(..4)];
        [
            Self::Enter(held),
            Self::Escape,
            Self::Space,
            Self::Pause,
            Self::Up(held),
            Self::Down(held),
            Self::Home(held),
            Self::End(held),
        ][rng.usize(..8)]
    }
}

/// The derived comparison.
#[inline(never)]
pub fn reported(inputs: &[Key], outputs: &mut [bool]) {
    each(inputs, outputs, |&key, is_enter| *is_enter = key == Key::Enter(Modifier::Plain));
}

/// A pattern.
#[inline(never)]
pub fn twin(inputs: &[Key], outputs: &mut [bool]) {
    each(inputs, outputs, |&key, is_enter| *is_enter = matches!(key, Key::Enter(Modifier::Plain)));
}

pub(super) const REPORT: &dyn Report =
    &Kernels { path: module_path!(), case: |rng| (Key::random(rng), false), reported, twin };
