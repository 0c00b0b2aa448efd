//! Lost store and load merges that people have reported.
//!
//! [`suite::Kernels`] says what each module holds.

pub mod adjacent_bytes;
pub mod be_byte_loads;
pub mod branch_stores;
pub mod checked_byte_loads;
pub mod float_stores;
pub mod masked_byte;
pub mod masked_halves;
pub mod mixed_fields;
pub mod padded_zero;
pub mod reserved_pushes;
pub mod reversed_bytes;
pub mod shifted_loads;
pub mod swapped_arrays;
pub mod swapped_halves;
pub mod swapped_units;
pub mod u128_bytes;
pub mod u64_halves;
pub mod words_from_chunks;
pub mod wrapped_u16;

/// Every report, for the benchmarks and the test.
pub const ALL: &[&dyn suite::Report] = &[
    adjacent_bytes::REPORT,
    be_byte_loads::REPORT,
    branch_stores::REPORT,
    checked_byte_loads::REPORT,
    float_stores::REPORT,
    masked_byte::REPORT,
    masked_halves::REPORT,
    mixed_fields::REPORT,
    padded_zero::REPORT,
    reserved_pushes::REPORT,
    reversed_bytes::REPORT,
    shifted_loads::REPORT,
    swapped_arrays::REPORT,
    swapped_halves::REPORT,
    swapped_units::REPORT,
    u128_bytes::REPORT,
    u64_halves::REPORT,
    words_from_chunks::REPORT,
    wrapped_u16::REPORT,
];

#[test]
fn each_report_gives_what_its_twin_gives() {
    ALL.iter().for_each(|report| report.assert_kernels_agree());
}
