//! Is unwrapping a `Vec` of transparent wrappers free, when they own memory?
//! <https://github.com/rust-lang/rust/issues/120493>

use std::mem::ManuallyDrop;

/// A `String` under another name.
#[derive(Clone, Debug, Default)]
#[repr(transparent)]
pub struct Name(pub String);

/// Maps and collects.
#[inline(never)]
pub fn reported(names: Vec<Name>) -> Vec<String> {
    names.into_iter().map(|name| name.0).collect()
}

/// Takes over the allocation.
#[inline(never)]
pub fn twin(names: Vec<Name>) -> Vec<String> {
    let mut names = ManuallyDrop::new(names);
    // SAFETY: `Name` is a transparent `String`, and the old `Vec` is never dropped.
    unsafe { Vec::from_raw_parts(names.as_mut_ptr().cast(), names.len(), names.capacity()) }
}

#[test]
fn both_keep_every_string() {
    for count in 0..10 {
        let strings: Vec<_> = (0..count).map(|number| format!("name {number}")).collect();
        for kernel in [reported, twin] {
            assert_eq!(kernel(strings.iter().cloned().map(Name).collect()), strings);
        }
    }
}
