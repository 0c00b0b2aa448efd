//! Compiles the hook, a small shared library that `benchgate` carries inside itself.

use std::env;
use std::path::PathBuf;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=src/divan/hook");
    println!("cargo::rustc-check-cfg=cfg(has_hook)");
    let variable = |name: &str| env::var(name).unwrap_or_default();
    if variable("CARGO_CFG_TARGET_OS") != "linux"
        || variable("CARGO_CFG_TARGET_ENV") != "gnu"
        || !matches!(&*variable("CARGO_CFG_TARGET_ARCH"), "x86_64" | "aarch64")
    {
        return;
    }
    // The hook is optimised whatever our own profile is, because it runs inside every sample.
    let mut rustc = Command::new(variable("RUSTC"));
    rustc.args([
        "src/divan/hook/library/mod.rs",
        "--crate-name=benchgate_hook",
        "--crate-type=cdylib",
    ]);
    rustc.args(["--edition=2024", "-Copt-level=3", "-Clto", "-Cpanic=abort", "-Cstrip=symbols"]);
    rustc.args(["--target", &variable("TARGET")]);
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    rustc.arg("-o").arg(PathBuf::from(variable("OUT_DIR")).join("hook.so"));
    if rustc.status().is_ok_and(|status| status.success()) {
        println!("cargo::rustc-cfg=has_hook");
    } else {
        println!(
            "cargo::warning=the hook did not compile, so benchgate will time more slowly, and take \
             no profiles; `cargo install -vv` shows why"
        );
    }
}
