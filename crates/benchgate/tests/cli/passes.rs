//! `asm --passes` and `asm --ir`.

use std::process::Command;

use crate::repository::{Repository, quick_manifest};
use crate::support::{Exits, WORKSPACE, benchgate, zoo};

const LIBRARY: &str = "
    #[inline(never)] pub fn work() { std::hint::black_box(sum(&[1.0])); }
    #[inline(never)] pub fn sum(values: &[f32]) -> f32 { values.iter().sum() }
    #[inline(never)] pub fn twin(values: &[f32]) -> f32 { values.iter().sum() }
    #[inline] pub fn bytes(dst: &mut [u8; 4], value: u32) { for i in 0..4 { dst[i] = (value >> (8 * i)) as u8 } }
    #[inline(never)] pub fn double(values: &mut [u32]) { for value in values { *value = value.wrapping_mul(2) } }
    pub fn generic<T: Clone>(value: &T) -> T { value.clone() }";

fn repository(name: &str) -> Repository {
    let repository = Repository::with_nothing_built(name);
    repository.write("src/lib.rs", LIBRARY);
    repository
}

#[test]
fn the_passes_that_unroll_and_merge_are_named_and_cargo_has_nothing_to_build_afterwards() {
    let repository = repository("passes");
    repository.write("Cargo.toml", &(quick_manifest() + "[profile.bench]\nlto = 'thin'"));
    let cargo_bench = || repository.cargo("bench --no-run").exits(0).stderr;
    cargo_bench();
    repository.benchgate("asm bytes --passes").exits(0).says(&[
        "always inlines it",
        "stores 1 × 1-byte → 4 × 1-byte",
        "LoopFullUnroll",
        "stores 4 × 1-byte → 1 × 4-byte",
    ]);
    for name in ["sum", "twin"] {
        let mut asm = repository.benchgate(&format!("asm tiny::{name} --passes"));
        asm.exits(0).says(&["loop not vectorized", "floating-point"]);
    }
    repository.benchgate("asm double --ir").exits(0).says(&["@\"tiny::double\"(", "<4 x i32>"]);
    repository.benchgate("asm tiny::main --ir").exits(0).says(&["divan::main"]);
    assert!(!cargo_bench().contains("Compiling"));

    repository.benchgate("asm generic --passes").exits(2).says(&["not generic"]);
    repository.benchgate("asm tiny::duoble --ir").exits(2).says(&["the nearest is `tiny::double`"]);
}

#[test]
fn two_builds_stand_side_by_side_and_the_pass_at_which_they_part_is_named() {
    let repository = repository("passes-apart");
    let base = "--base rustflags=-Cno-vectorize-loops";
    let printed = repository.benchgate(&format!("asm double --passes {base}")).exits(0);
    printed.says(&["The builds first part here", "  current: LoopVectorize: loads"]);
    repository.benchgate(&format!("asm sum --passes {base}")).exits(0).says(&["the same steps"]);
    let ir = repository.benchgate(&format!("asm double --ir {base}")).exits(0).stdout;
    assert!(ir.lines().any(|line| line.starts_with('+') && line.contains("<4 x i32>")), "{ir}");
}

#[test]
fn a_benchmarks_name_stands_for_its_kernel_and_a_dependencys_function_is_found() {
    zoo("asm kernels::store --passes").exits(0).says(&["zoo::store: rustc", "1 × 4-byte"]);
    zoo("asm divan::main --ir").exits(0).says(&["define void @\"divan::main\""]);
}

fn with_compiler(variable: &str, words: &str) -> Command {
    let mut command = benchgate(WORKSPACE, "passes-elsewhere", words);
    command.env("RUSTC", std::env::var(variable).expect(variable));
    command
}

#[test]
#[ignore = "needs other targets' standard libraries: run by .ci/cross"]
fn cross_passes_need_only_the_targets_standard_library() {
    for (target, stores) in [
        ("aarch64-unknown-linux-gnu", "stores 1 × 4-byte, 1 × 64-byte"),
        ("powerpc64le-unknown-linux-gnu", "stores 1 × 4-byte, 8 × 16-byte"),
        ("wasm32-unknown-unknown", "stores 3 × 4-byte"),
    ] {
        let asm = |option| {
            let words = format!(
                "asm -p stores set_int::be_bytes_unchecked::Plain --target {target} {option}"
            );
            let mut command = with_compiler("TARGETS_RUSTC", &words);
            let linker = format!("CARGO_TARGET_{}_LINKER", target.to_uppercase().replace('-', "_"));
            command.env(linker, "false").exits(0)
        };
        let passes = asm("--passes").says(&[target, "instruction selection"]).stdout;
        assert!(passes.split_once("at the end").unwrap().1.contains(stores), "{passes}");
        asm("--ir").says(&["store i8"]);
    }
}

#[test]
#[ignore = "needs Rust 1.85: run by .ci/cross"]
fn cross_passes_are_read_from_the_oldest_compiler() {
    let mut asm = with_compiler("OLDEST_RUSTC", "asm -p stores get_int::le_bytes::Plain --passes");
    asm.exits(0).says(&["rustc 1.85", "instruction selection  loads 4 × 1-byte → 1 × 4-byte"]);
}
