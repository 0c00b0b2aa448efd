//! Is an array that a function returns built in the field that it is assigned to?
//! <https://github.com/rust-lang/rust/issues/45663>
//!
//! ```benchgate
//! [[code]]
//! bench = "inline::reports::array_into_field::reported"
//! never_calls = "memcpy"
//! known_broken = "*"
//! ```

use suite::{Kernels, Report, each};

/// A tag, and an array too large to be copied without a call.
#[derive(Debug, PartialEq)]
pub struct Packet {
    tag: u8,
    body: [u8; 200],
}

#[inline(never)]
fn filled(byte: u8) -> [u8; 200] {
    [byte; 200]
}

#[inline(never)]
fn fill(byte: u8, body: &mut [u8; 200]) {
    *body = [byte; 200];
}

/// Assigns the returned array.
#[inline(never)]
pub fn reported(inputs: &[u8], outputs: &mut [Packet]) {
    each(inputs, outputs, |&byte, dst| dst.body = filled(byte));
}

/// Lends the field out to be filled.
#[inline(never)]
pub fn twin(inputs: &[u8], outputs: &mut [Packet]) {
    each(inputs, outputs, |&byte, dst| fill(byte, &mut dst.body));
}

pub(super) const REPORT: &dyn Report = &Kernels {
    path: module_path!(),
    case: |rng| (rng.u8(..), Packet { tag: 1, body: [0; 200] }),
    reported,
    twin,
};
