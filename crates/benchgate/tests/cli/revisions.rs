//! What a revision has of the working tree, and what it must not do to it.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use benchgate::results::{Edited, Verdict};

use crate::repository::{BENCHES, COMPARE, MANIFEST, Repository, library};
use crate::support::{Exits, cache_dir};

fn in_mirrors(end: impl AsRef<Path>) -> Vec<PathBuf> {
    let mirrors = fs::read_dir(cache_dir().join("benchgate")).unwrap().flatten();
    let inside = end.as_ref().strip_prefix("/").unwrap();
    let places =
        mirrors.flat_map(|mirror| fs::canonicalize(mirror.path().join("root").join(inside)));
    // The mirrors of other repositories have links to this one.
    places.filter(|place| place.starts_with(fs::canonicalize(cache_dir()).unwrap())).collect()
}

#[test]
fn the_base_writes_only_into_its_own_copy_and_unused_large_files_are_not_copied() {
    let repository = Repository::new("generated");
    let generator = |steps: u32| {
        format!(
            "fn main() {{ println!(\"cargo::rerun-if-changed=build.rs\"); \
             std::fs::write(\"src/generated.rs\", \"const STEPS: u64 = {steps};\").unwrap() }}"
        )
    };
    repository.write("../../.gitignore", "target\nCargo.lock\ngenerated.rs\n/dumps\ninputs\n");
    repository.write("build.rs", &generator(1000));
    repository.write("src/lib.rs", &format!("include!(\"generated.rs\");\n{}", library("STEPS")));
    let main = "std::fs::write(\"inputs/note\", env!(\"CARGO_MANIFEST_DIR\")).unwrap(); \
                assert!(std::fs::metadata(\"inputs/large\").unwrap().len() > 0); divan::main()";
    repository.write("benches/tiny.rs", &BENCHES.replace("divan::main()", main));
    repository.commit();
    let [large, dump] =
        ["inputs/large", "../../dumps/large"].map(|path| repository.write(path, ""));
    for file in [&large, &dump] {
        fs::File::create(file).unwrap().set_len(40 << 20).unwrap();
    }

    for steps in [100_000, 100_000, 200_000] {
        repository.write("build.rs", &generator(steps));
        repository.benchgate(COMPARE).exits(1);
        let generated = fs::read_to_string(repository.package.join("src/generated.rs")).unwrap();
        assert_eq!(generated, format!("const STEPS: u64 = {steps};"));
    }
    repository.benchgate("compare --base HEAD --new HEAD --threshold 900%").exits(0);
    let note = fs::read_to_string(repository.package.join("inputs/note")).unwrap();
    assert_eq!(Path::new(&note), repository.package);
    assert!(in_mirrors(dump).is_empty());

    let cache = fs::canonicalize(cache_dir()).unwrap().join("benchgate");
    let copy = in_mirrors(&large).remove(0);
    let mirror = copy.ancestors().find(|folder| folder.parent() == Some(&cache));
    assert_eq!(fs::metadata(mirror.unwrap()).unwrap().permissions().mode() & 0o777, 0o700);
}

#[test]
fn an_edited_benchmark_is_also_timed_against_the_old_library() {
    let repository = Repository::new("edited");
    let benches = "fn main() { divan::main() }\n#[divan::bench] fn work(bencher: divan::Bencher) { \
        let times: u32 = std::fs::read_to_string(\"benches/times.txt\").unwrap().parse().unwrap(); \
        bencher.bench(|| (0..times).for_each(|_| tiny::work())) }\n";
    repository.write("src/lib.rs", &library("100"));
    repository.write("benches/tiny.rs", benches);
    repository.write("benches/times.txt", "1000");
    repository.commit();
    let compare = || repository.benchgate(&format!("{COMPARE} --format json"));
    assert_eq!(compare().exits(0).results().comparisons[0].edited, None);

    // A hundred times the work in the library, behind a thousandth of the input.
    repository.write("src/lib.rs", &library("10_000"));
    repository.write("benches/times.txt", "1");
    let row = compare().exits(1).results().comparisons.remove(0);
    assert!(row.ratio.unwrap().median < 1.0 && row.edited.unwrap().ratio().unwrap().median > 10.0);
    assert_eq!(row.rules_file.as_deref(), Some("benchgate.toml"));
    repository
        .benchgate(COMPARE)
        .exits(1)
        .says(&["× against the old library", "add to benchgate.toml:"]);

    // One target comes with the change, and the other needs what only the new library has.
    repository
        .write("Cargo.toml", &format!("{MANIFEST}[[bench]]\nname = 'added'\nharness = false"));
    repository.write("benches/added.rs", BENCHES);
    repository.write("src/lib.rs", &(library("10_000") + "pub fn fresh() {}"));
    repository.write(
        "benches/tiny.rs",
        &benches.replace("divan::main()", "tiny::fresh(); divan::main()"),
    );
    let rows = compare().exits(1).results().comparisons;
    assert_eq!((&*rows[0].name, rows[0].verdict), ("added::work", Verdict::Fail));
    let why = "it does not compile against the old library".to_owned();
    assert_eq!(
        (rows[1].verdict, &rows[1].edited),
        (Verdict::Pass, &Some(Edited::Unchecked { why }))
    );
}
