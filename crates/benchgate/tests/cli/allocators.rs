//! The suites' allocator features do what they say.

use crate::support::{Exits, suites, unoptimised};

#[test]
#[ignore = "needs a C compiler and make"]
fn each_feature_puts_its_allocator_behind_the_probes() {
    for (features, allocator) in [
        ("", "__rustc::__rdl_alloc"),
        ("-F mimalloc", "mi_malloc"),
        ("-F jemalloc", "_rjem_malloc"),
        ("-F jemalloc,mimalloc", "mi_malloc"),
    ] {
        let listing = suites(&format!("asm -p acmp known_new::left {features}")).exits(0).stdout;
        let listing =
            listing + &suites(&format!("asm -p acmp __rust_alloc {features}")).exits(0).stdout;
        let calls = listing.lines().filter_map(|line| line.strip_prefix("calls"));
        let mut callees = calls.flat_map(|list| list.split(',')).map(str::trim);
        assert!(callees.any(|callee| callee.starts_with(allocator)), "{features}: {listing}");
    }
}

#[test]
fn count_allocations_shows_them_and_is_off_by_default() {
    for (package, filter) in [("acmp", "escaped"), ("inline", "val_to_box::Heap::100$")] {
        let shows_allocations = |features: &str| {
            let mut cargo = unoptimised(env!("CARGO"), "bench --bench");
            cargo.args([package, "-p", package, "--features", features, "--", filter]);
            cargo.exits(0).stdout.contains(" alloc:")
        };
        assert_eq!([shows_allocations(""), shows_allocations("count-allocations")], [false, true]);
    }
}
