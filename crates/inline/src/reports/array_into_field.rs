//! Is an array that a function returns built in the field that it is assigned to?
//! <https://github.com/rust-lang/rust/issues/45663>

/// A tag, and an array too large to be copied without a call.
pub struct Packet {
    /// Not written.
    pub tag: u8,
    /// Filled with one byte.
    pub body: [u8; 200],
}

/// Assigns the returned array.
#[inline(never)]
pub fn reported(byte: u8, dst: &mut Packet) {
    dst.body = filled(byte);
}

/// Lends the field out to be filled.
#[inline(never)]
pub fn twin(byte: u8, dst: &mut Packet) {
    fill(byte, &mut dst.body);
}

#[inline(never)]
fn filled(byte: u8) -> [u8; 200] {
    [byte; 200]
}

#[inline(never)]
fn fill(byte: u8, body: &mut [u8; 200]) {
    *body = [byte; 200];
}

#[test]
fn both_fill_only_the_body() {
    for kernel in [reported, twin] {
        let mut dst = Packet { tag: 1, body: [2; 200] };
        kernel(3, &mut dst);
        assert_eq!((dst.tag, dst.body), (1, [3; 200]));
    }
}
