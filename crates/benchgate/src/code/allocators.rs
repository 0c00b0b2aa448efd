//! The entry points of allocators: Rust's own, the C library's, mimalloc's and jemalloc's.

/// Whether the function at this demangled path allocates or reallocates.
pub fn allocates(path: &str) -> bool {
    matches!(
        operation(path),
        "alloc"
            | "alloc_zeroed"
            | "realloc"
            | "malloc"
            | "calloc"
            | "zalloc"
            | "mallocx"
            | "rallocx"
            | "memalign"
            | "posix_memalign"
            | "aligned_alloc"
    )
}

/// Whether it allocates, and is not one of the shims that rustc puts before the global allocator.
/// A shim can be inlined in some places and called in others, so its calls are not all there are.
pub fn does_the_allocating(path: &str) -> bool {
    let name = path.strip_prefix("__rustc::").unwrap_or(path);
    allocates(path) && !name.starts_with("__rust_") && !name.starts_with("__rg_")
}

/// Whether it is the allocator that a program gets if it names none.
pub fn is_default(path: &str) -> bool {
    path.strip_prefix("__rustc::").unwrap_or(path) == "__rdl_alloc"
}

/// An empty function that the standard library calls before each new allocation, since Rust 1.88.
/// The call stays even where the allocation is optimised away.
pub fn is_marker(path: &str) -> bool {
    path.contains("__rust_no_alloc_shim_is_unstable")
}

pub fn frees(path: &str) -> bool {
    matches!(operation(path), "dealloc" | "free" | "free_size" | "dallocx" | "sdallocx")
}

/// The name without the part that says whose allocator it is.
fn operation(path: &str) -> &str {
    if let Some((_, method)) = path.rsplit_once("GlobalAlloc>::") {
        return method;
    }
    let name = path.strip_prefix("__rustc::").unwrap_or(path);
    let name = name.split('@').next().unwrap_or(name);
    let prefixes = ["__rust_", "__rdl_", "__rg_", "__libc_", "mi_", "_rjem_", "je_"];
    let bare = prefixes.iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(name);
    bare.strip_suffix("_aligned").unwrap_or(bare)
}
