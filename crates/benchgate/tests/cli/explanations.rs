//! Where the time goes, and why it rose.
#![cfg(all(target_os = "linux", target_env = "gnu"))]

use crate::repository::{BENCHES, COMPARE, MANIFEST, Repository};
use crate::support::{Exits, file, zoo};

#[test]
fn a_failure_names_the_function_that_lost_the_time() {
    let saved = file("");
    let mut compare = zoo(
        "compare --bench zoo work --threshold 900% --base current --new features=regressed --save",
    );
    compare.arg(saved.path()).exits(1).says(&[
        "cause    (benchmark body): ",
        "code changed\n           spends more time in zoo::spin",
    ]);
    zoo("report --format html").arg(saved.path()).exits(1).says(&["class=\"rose\"", "▲ zoo::spin"]);
}

#[test]
fn only_the_timed_region_is_sampled() {
    let results = zoo("run kernels::feed --profile-time --format json").exits(0).results();
    let profile = &results.benchmarks[0].profile;
    assert!(profile.is_sorted_by(|a, b| a.share >= b.share));
    assert!(["zoo::feed", "zoo::consume"].contains(&&*profile[0].function), "{profile:?}");
    assert!(
        !profile.iter().any(|part| ["malloc", "free"].contains(&&*part.function)),
        "{profile:?}"
    );
}

#[test]
fn asm_shows_where_any_benchmark_spends_its_time() {
    let listing = zoo("asm heavy")
        .exits(0)
        .says(&["Where zoo::heavy spends its time", "\nzoo::spin:\n"])
        .stdout;
    let code = listing.split_once("\nzoo::spin:\n").unwrap().1;
    let shares = code.lines().filter_map(|line| line.split_once('%')?.0.trim().parse::<f64>().ok());
    assert!((80.0..101.0).contains(&shares.sum::<f64>()), "{listing}");
    zoo("asm --bench zoo zoo::work --base features=regressed")
        .exits(0)
        .says(&["zoo::spin:", "The machine code is the same"]);
}

const LIBRARY: &str = "use std::hint::black_box;
#[inline(never)] pub fn work() { helper() }
#[inline(always)] fn helper() {
    let (from, mut to) = ([0u8; 8000], [0u8; 8000]);
    for step in 0..1000 { black_box(step); MORE }
    black_box((&from, &mut to));
}";

#[test]
fn debug_information_names_inlined_code_and_a_new_call_into_a_library_is_named() {
    let repository = Repository::new("explained");
    repository
        .write("Cargo.toml", &format!("{MANIFEST}[profile.bench.package.tiny]\ndebug = 'limited'"));
    repository.write("src/lib.rs", &LIBRARY.replace("MORE", ""));
    repository.write("benches/tiny.rs", BENCHES);
    repository.commit();
    repository.write(
        "src/lib.rs",
        &LIBRARY.replace("MORE", "black_box(&mut to).copy_from_slice(black_box(&from));"),
    );
    let row = repository
        .benchgate(&format!("{COMPARE} --format json"))
        .exits(1)
        .results()
        .comparisons
        .remove(0);
    let cause = &row.causes[0];
    assert_eq!(
        (&*cause.function, cause.source.as_deref()),
        ("tiny::helper", Some("tiny/src/lib.rs:5")),
        "{cause:?}"
    );
    assert!(cause.code_changed && !cause.within_noise, "{cause:?}");
    assert!(
        cause.mostly_in.as_ref().unwrap().contains("mem") && cause.calls_added[0] == "memcpy",
        "{cause:?}"
    );
    repository.benchgate("asm tiny::work").exits(0).says(&["; tiny::helper at tiny/src/lib.rs:5"]);
}
