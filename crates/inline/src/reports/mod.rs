//! Reports that a value type costs more than its bytes.
//!
//! In each module, `reported` is the pattern of the report, and `twin` gives the same answer in
//! the way that the reporter expected. A report that no longer reproduces stays, as a guard.

pub mod array_into_field;
pub mod clone_large_enum;
pub mod clone_nested_enum;
pub mod clone_without_copy;
pub mod eq_byte_tuple;
pub mod eq_four_bools;
pub mod eq_option_bool;
pub mod eq_two_u16;
pub mod newtype_sum;
pub mod rebuilt_struct;
pub mod unwrapped_vec;

/// Checks that each kernel says of every pair of these distinct values whether they are the same.
#[cfg(test)]
fn assert_tells_apart<T: Clone>(values: &[T], kernels: [fn(&T, &T) -> bool; 2]) {
    for (i, left) in values.iter().enumerate() {
        for (j, right) in values.to_vec().iter().enumerate() {
            assert_eq!(kernels.map(|kernel| kernel(left, right)), [i == j; 2], "{i} and {j}");
        }
    }
}
