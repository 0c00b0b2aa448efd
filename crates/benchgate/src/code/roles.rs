//! What a function's name says of it, so that its code need not be read.

use super::allocators;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Allocates,
    /// Is called when an allocation fails, and so betrays one even if the allocator is inlined.
    ReportsFailedAllocation,
    Panics,
    /// Never returns, but is no panic that the function could start.
    Aborts,
    Harmless,
    Other,
}

impl Role {
    /// `path` is [plain](super::paths::plain).
    pub fn of(path: &str) -> Self {
        let last = path.rsplit("::").next().unwrap_or(path);
        let in_core = path.starts_with("core::");
        match last {
            _ if allocators::allocates(path) => Self::Allocates,
            _ if allocators::frees(path) || allocators::is_marker(path) => Self::Harmless,
            "panic_in_cleanup" | "panic_cannot_unwind" if in_core => Self::Aborts,
            _ if path.starts_with("core::panicking::") => Self::Panics,
            _ if path.starts_with("std::panicking::begin") => Self::Panics,
            _ if in_core && (last.ends_with("_fail") || last.ends_with("_failed")) => Self::Panics,
            _ => match path {
                "std::panic::resume_unwind" => Self::Panics,
                "alloc::alloc::handle_alloc_error" => Self::ReportsFailedAllocation,
                "_Unwind_Resume" | "abort" => Self::Aborts,
                "memcpy" | "memmove" | "memset" | "memcmp" | "bcmp" | "bzero" | "strlen" => {
                    Self::Harmless
                }
                _ => Self::Other,
            },
        }
    }

    pub fn can_return(self) -> bool {
        !matches!(self, Self::Panics | Self::Aborts | Self::ReportsFailedAllocation)
    }
}
