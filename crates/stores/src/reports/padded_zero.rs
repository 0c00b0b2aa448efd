//! Is a struct with a byte of padding zeroed by one store?
//! <https://github.com/llvm/llvm-project/issues/204430>

/// Seven bytes of fields in eight.
#[derive(Debug, Default, PartialEq)]
#[repr(C)]
pub struct Padded(pub u16, pub u8, pub u32);

/// Assigns a value whose fields are all zero.
#[inline(never)]
pub fn reported(dst: &mut Padded) {
    *dst = Padded(0, 0, 0);
}

/// Zeroes the padding too.
#[inline(never)]
pub fn twin(dst: &mut Padded) {
    // SAFETY: `dst` is one writable `Padded`, and zero is a valid value of each field.
    unsafe { std::ptr::write_bytes(dst, 0, 1) }
}

#[test]
fn both_zero_every_field() {
    for kernel in [reported, twin] {
        let mut dst = Padded(!0, !0, !0);
        kernel(&mut dst);
        assert_eq!(dst, Padded::default());
    }
}
