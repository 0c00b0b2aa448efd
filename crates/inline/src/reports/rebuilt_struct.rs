//! Is a struct that is rebuilt field by field left where it is?
//! <https://github.com/rust-lang/rust/issues/135786>

/// Too large to be passed in registers.
#[derive(Debug)]
#[repr(C)]
pub struct Parts<'a> {
    /// The first part.
    pub head: &'a [u8],
    /// The second.
    pub body: &'a [u8],
    /// The third.
    pub tail: &'a [u8],
}

/// Moves each field into a new struct, and lends that.
#[inline(never)]
pub fn reported(parts: Parts) -> usize {
    length(&rebuild(parts))
}

#[inline(always)]
fn rebuild(parts: Parts) -> Parts {
    Parts { head: parts.head, body: parts.body, tail: parts.tail }
}

/// Lends the struct that it was given.
#[inline(never)]
pub fn twin(parts: Parts) -> usize {
    length(&parts)
}

/// Public, so that LLVM cannot change how it takes its argument.
#[inline(never)]
pub fn length(parts: &Parts) -> usize {
    parts.head.len() + parts.body.len() + parts.tail.len()
}

#[test]
fn both_see_every_field() {
    for kernel in [reported, twin] {
        assert_eq!(kernel(Parts { head: &[0; 1], body: &[0; 20], tail: &[0; 300] }), 321);
    }
}
