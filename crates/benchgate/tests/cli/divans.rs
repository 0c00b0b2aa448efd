//! The Divans that people use.

use benchgate::results::Method;

use crate::repository::{Repository, quick_manifest};
use crate::support::Exits;

const BENCHES: &str = "fn main() { divan::main() }
    #[divan::bench] fn work() { tiny::work() }
    #[divan::bench(args = [1, 20])] fn repeated(times: u32) { (0..times).for_each(|_| tiny::work()) }
    #[divan::bench(consts = [2])] fn constant<const N: usize>() { tiny::work() }
    #[divan::bench(ignore)] fn ignored() {}";

#[test]
#[ignore = "needs Valgrind and a registry, and builds six versions of Divan"]
fn each_supported_version_and_the_drop_in_is_measured_and_an_older_one_is_named() {
    let repository = Repository::with_nothing_built("divans");
    repository.write("benches/tiny.rs", BENCHES);
    let run = |dependency: &str| {
        repository.write("Cargo.toml", &quick_manifest().replace("'0.1.21'", dependency));
        _ = std::fs::remove_file(repository.package.join("Cargo.lock"));
        let mut run = repository.benchgate("run --format json");
        run.env_remove("CARGO_NET_OFFLINE");
        run
    };
    for dependency in [
        "'=0.1.14'",
        "'=0.1.17'",
        "'=0.1.18'",
        "'=0.1.19'",
        "{ package = 'codspeed-divan-compat', version = '6' }",
    ] {
        let rows = run(dependency).exits(0).results().benchmarks;
        let names: Vec<_> = rows.iter().map(|row| row.name.as_str()).collect();
        assert_eq!(
            names,
            ["tiny::work", "tiny::constant::2", "tiny::repeated::1", "tiny::repeated::20"],
            "{dependency}"
        );
        assert!(
            rows[3].time_ns.unwrap().median > 4.0 * rows[2].time_ns.unwrap().median,
            "{dependency}"
        );
        if cfg!(all(target_os = "linux", target_env = "gnu")) {
            assert!(
                rows.iter().all(|row| row.sampling.unwrap().method != Some(Method::Table)),
                "{dependency}"
            );
        }
    }
    let counted = repository.benchgate("run tiny::work --counts --format json").exits(0).results();
    assert!(counted.benchmarks[0].counts.unwrap().stores >= 1000.0);
    run("'=0.1.13'").exits(2).says(&["Divan 0.1.13", "cargo update -p divan"]);

    repository.write("benches/tiny.rs", "fn main() { divan::main() }");
    run("'=0.1.19'").exits(2).says(&["target `tiny` of `tiny` has no benchmarks"]);
}
