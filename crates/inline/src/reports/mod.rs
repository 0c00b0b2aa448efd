//! Reports that a value type costs more than its bytes.
//!
//! [`suite::Kernels`] says what each module holds.

pub mod array_into_field;
pub mod clone_large_enum;
pub mod clone_nested_enum;
pub mod clone_without_copy;
pub mod eq_byte_tuple;
pub mod eq_enum_constant;
pub mod eq_four_bools;
pub mod eq_four_bytes;
pub mod eq_nested_enum;
pub mod eq_option_bool;
pub mod eq_two_u16;
pub mod incremented_option;
pub mod newtype_sum;
pub mod question_mark;
pub mod rebuilt_result;
pub mod rebuilt_struct;
pub mod unwrapped_vec;
pub mod updated_field;

/// Every report, for the benchmarks and the test.
pub const ALL: &[&dyn suite::Report] = &[
    array_into_field::REPORT,
    clone_large_enum::REPORT,
    clone_nested_enum::REPORT,
    clone_without_copy::REPORT,
    eq_byte_tuple::REPORT,
    eq_enum_constant::REPORT,
    eq_four_bools::REPORT,
    eq_four_bytes::REPORT,
    eq_nested_enum::REPORT,
    eq_option_bool::REPORT,
    eq_two_u16::REPORT,
    incremented_option::REPORT,
    newtype_sum::REPORT,
    question_mark::REPORT,
    rebuilt_result::REPORT,
    rebuilt_struct::REPORT,
    unwrapped_vec::REPORT,
    updated_field::REPORT,
];

/// Two arrays that are equal half of the time, and otherwise differ in every bit of one byte.
fn nearly_equal<const N: usize>(rng: &mut fastrand::Rng) -> [[u8; N]; 2] {
    let left = suite::bytes(rng);
    let mut right = left;
    if rng.bool() {
        right[rng.usize(..N)] ^= 0xFF;
    }
    [left, right]
}

#[test]
fn each_report_gives_what_its_twin_gives() {
    ALL.iter().for_each(|report| report.assert_kernels_agree());
}
