//! Where Divan's samples begin and end, for a tool that follows calls.
//!
//! Each of Divan's threads calls `sync_impl`, which is never inlined, just before it starts the
//! clock for a sample and just after it stops it. No thread goes on until all have made the call.

/// Matches that function's mangled name.
pub const FUNCTION_GLOB: &str = "*divan*sync_impl*";

/// Matches `Barrier::wait`, in which the threads wait for each other, under either mangling.
/// How long that takes differs from run to run.
pub const WAITING_GLOB: &str = "_*3std4sync7barrier*7Barrier4wait*";

/// How many such calls there are for each sample that the threads take together.
pub fn calls_per_sample(threads: u32) -> usize {
    2 * threads as usize
}

/// The sample whose timed work ran just before call number `call`, if any did. Both count from 0.
pub fn sample_timed_before(call: usize, threads: u32) -> Option<usize> {
    let calls = calls_per_sample(threads);
    (call % calls >= threads as usize).then_some(call / calls)
}

/// Whether a plain path is that of Divan's timing loop, which a benchmark is often inlined into.
pub fn is_divans(path: &str) -> bool {
    let is_package = |name: &str| name == "divan" || name.starts_with("codspeed_divan");
    path.split_once("::")
        .is_some_and(|(package, rest)| is_package(package) && !rest.starts_with("alloc::"))
}

/// Whether a source file is Divan's own, as cargo unpacks it from a registry.
pub fn is_divans_file(file: &std::path::Path) -> bool {
    let is_package =
        |folder: &str| folder.starts_with("divan-0.") || folder.starts_with("codspeed-divan-");
    file.iter().any(|part| part.to_str().is_some_and(is_package))
}
