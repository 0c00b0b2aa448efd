//! The byte shuffle that AVX2 and AVX-512 share.

/// The indices that reverse each word of `width` bytes. The shuffle reads only the low four bits of
/// an index, within each 16 bytes.
pub const fn swap_order<const N: usize>(width: usize) -> [u8; N] {
    let mut indices = [0; N];
    let mut index = 0;
    while index < N {
        indices[index] = (index ^ (width - 1)) as u8;
        index += 1;
    }
    indices
}
