//! Is unwrapping a `Vec` of transparent wrappers free, when they own memory?
//! <https://github.com/rust-lang/rust/issues/120493>
//!
//! Both kernels wrap the strings again, so that the next iteration has them.
//!
//! ```benchgate
//! [[code]]
//! bench = "inline::reports::unwrapped_vec::reported"
//! versus = "inline::reports::unwrapped_vec::twin"
//! max_extra_instructions = 2
//! ```

use std::hint::black_box;
use std::mem::{ManuallyDrop, forget, replace, take};

use suite::{Kernels, Report, each};

/// A `String` under another name.
#[derive(Clone, Debug, Default, PartialEq)]
#[repr(transparent)]
pub struct Name(String);

/// # Safety
///
/// One of the two types must be a transparent wrapper of the other.
#[inline(always)]
unsafe fn cast<From, To>(values: Vec<From>) -> Vec<To> {
    let mut values = ManuallyDrop::new(values);
    // SAFETY: the types have one layout, and the old `Vec` is never dropped.
    unsafe { Vec::from_raw_parts(values.as_mut_ptr().cast(), values.len(), values.capacity()) }
}

/// Maps and collects.
#[inline(never)]
pub fn reported(inputs: &[()], outputs: &mut [(Vec<Name>, usize)]) {
    each(inputs, outputs, |(), (names, count)| {
        let strings =
            black_box(take(names).into_iter().map(|name| name.0).collect::<Vec<String>>());
        *count = strings.len();
        // SAFETY: a `Name` is a transparent `String`.
        forget(replace(names, unsafe { cast(strings) }));
    });
}

/// Takes over the allocation.
#[inline(never)]
pub fn twin(inputs: &[()], outputs: &mut [(Vec<Name>, usize)]) {
    each(inputs, outputs, |(), (names, count)| {
        // SAFETY: a `Name` is a transparent `String`.
        let strings: Vec<String> = black_box(unsafe { cast(take(names)) });
        *count = strings.len();
        // SAFETY: likewise.
        forget(replace(names, unsafe { cast(strings) }));
    });
}

pub(super) const REPORT: &dyn Report = &Kernels {
    path: module_path!(),
    case: |rng| ((), (vec![Name::default(); rng.usize(1..16)], 0)),
    reported,
    twin,
};
