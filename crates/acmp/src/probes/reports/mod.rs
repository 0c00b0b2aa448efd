//! Reports that an allocation, or a comparison of addresses, was not optimised away.
//!
//! [`suite::Kernels`] says what each module holds.

pub mod boxes_then_call;
pub mod cloned_string;
pub mod collected_length;
pub mod compared_string;
pub mod compared_then_read;
pub mod moved_between_boxes;
pub mod never_grows;
pub mod pushed_once;
pub mod rc_clone_drop;
pub mod summed_vec;
pub mod temporary_arc;
pub mod temporary_boxes;
pub mod unique_references;
pub mod zeroed_box;
pub mod zeroed_vec;

/// Every report, for the benchmarks and the test.
pub const ALL: &[&dyn suite::Report] = &[
    boxes_then_call::REPORT,
    cloned_string::REPORT,
    collected_length::REPORT,
    compared_string::REPORT,
    compared_then_read::REPORT,
    moved_between_boxes::REPORT,
    never_grows::REPORT,
    pushed_once::REPORT,
    rc_clone_drop::REPORT,
    summed_vec::REPORT,
    temporary_arc::REPORT,
    temporary_boxes::REPORT,
    unique_references::REPORT,
    zeroed_box::REPORT,
    zeroed_vec::REPORT,
];

#[test]
fn each_report_gives_what_its_twin_gives() {
    ALL.iter().for_each(|report| report.assert_kernels_agree());
}
