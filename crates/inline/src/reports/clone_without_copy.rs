//! Is the derived `clone` of a struct of plain fields a plain copy, without `Copy`?
//! <https://github.com/rust-lang/rust/issues/128081>
//!
//! ```benchgate
//! [[code]]
//! bench = "inline::reports::clone_without_copy::reported"
//! versus = "inline::reports::clone_without_copy::twin"
//! max_extra_instructions = 1
//! known_broken = "<1.89"
//! ```

use suite::{Kernels, Report, each};

/// Nine bytes of fields in twelve.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
struct Section(u8, u32, u16, u8, bool);

/// Many plain fields, with padding between them.
#[derive(Clone, Debug, PartialEq)]
#[repr(C)]
pub struct Header(u8, Section, u16, [Section; 8], bool, [u16; 32], u8, u64, Section, u8);

impl Header {
    #[inline]
    fn of(n: u8) -> Self {
        let section = Section(n, 1, 2, 3, true);
        Self(n, section, 4, [section; 8], false, [n.into(); 32], 5, 6, section, !n)
    }
}

/// Clones a struct that is not `Copy`.
#[inline(never)]
pub fn reported(inputs: &[Header], outputs: &mut [Header]) {
    each(inputs, outputs, |value, copy| *copy = value.clone());
}

/// Copies its bytes, as `Copy` would.
#[inline(never)]
pub fn twin(inputs: &[Header], outputs: &mut [Header]) {
    each(inputs, outputs, |value, copy| {
        // SAFETY: a `Header` owns nothing, so nothing is dropped twice.
        *copy = unsafe { std::ptr::read(value) };
    });
}

pub(super) const REPORT: &dyn Report = &Kernels {
    path: module_path!(),
    case: |rng| (Header::of(rng.u8(1..)), Header::of(0)),
    reported,
    twin,
};
