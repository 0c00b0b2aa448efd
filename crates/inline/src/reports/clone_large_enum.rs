//! Does the derived `clone` of a large enum copy its plain variants in one way?
//! <https://github.com/rust-lang/rust/issues/47796>
//!
//! No case holds a box, so the old value is not dropped.
//!
//! ```benchgate
//! [[code]]
//! bench = "inline::reports::clone_large_enum::reported"
//! versus = "inline::reports::clone_large_enum::twin"
//! max_extra_instructions = 4
//! known_broken = "<1.89"
//! ```

use std::mem::{forget, replace};

use fastrand::Rng;
use suite::{Kernels, Report, each};

/// Only `Boxed` owns anything.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "the variants mean nothing")]
pub enum Token {
    Empty,
    Flag(bool),
    Byte(u8),
    Short(u16),
    Int(u32),
    Long(u64),
    Char(char),
    Range(u32, u32),
    Colour(u8, u8, u8),
    Span(u16, u64),
    Boxed(Box<u64>),
}

#[inline]
fn plain_token(rng: &mut Rng) -> Token {
    use Token::*;
    let n = rng.u8(..);
    let all = [
        Empty,
        Flag(n > 127),
        Byte(n),
        Short(n.into()),
        Int(n.into()),
        Long(n.into()),
        Char(n.into()),
        Range(n.into(), 7),
        Colour(n, 8, 9),
        Span(n.into(), 10),
    ];
    all[rng.usize(..all.len())].clone()
}

/// The derived clone: a case for each variant.
#[inline(never)]
pub fn reported(inputs: &[Token], outputs: &mut [Token]) {
    each(inputs, outputs, |token, copy| forget(replace(copy, token.clone())));
}

/// One case for the box, and one copy for all the rest.
#[inline(never)]
pub fn twin(inputs: &[Token], outputs: &mut [Token]) {
    each(inputs, outputs, |token, copy| {
        let clone = match token {
            Token::Boxed(value) => Token::Boxed(value.clone()),
            // SAFETY: every other variant holds only `Copy` fields, so nothing is dropped twice.
            plain => unsafe { std::ptr::read(plain) },
        };
        forget(replace(copy, clone));
    });
}

pub(super) const REPORT: &dyn Report =
    &Kernels { path: module_path!(), case: |rng| (plain_token(rng), Token::Empty), reported, twin };
