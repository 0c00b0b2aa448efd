//! Lost store and load merges that people have reported.
//!
//! In each module, `reported` is the pattern of the report, and `twin` gives the same answer in
//! the way that the reporter expected. A report that no longer reproduces stays, as a guard.

pub mod be_byte_loads;
pub mod branch_stores;
pub mod checked_byte_loads;
pub mod float_stores;
pub mod mixed_fields;
pub mod padded_zero;
pub mod reversed_bytes;
pub mod swapped_halves;
pub mod u128_bytes;
pub mod u64_halves;
pub mod words_from_chunks;

/// Seeded random bytes for a test.
#[cfg(test)]
fn random_bytes<const N: usize>() -> impl Iterator<Item = [u8; N]> {
    let mut rng = fastrand::Rng::with_seed(6);
    (0..200).map(move |_| [(); N].map(|()| rng.u8(..)))
}
