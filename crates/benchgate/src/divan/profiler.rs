//! Whether an executable's global allocator is Divan's `AllocProfiler`.
//!
//! Divan prints nothing for a benchmark that does not allocate, just as it does without the
//! profiler. Only the object file still shows what the allocator's entry point refers to.

use object::{Object, ObjectSection, ObjectSymbol, RelocationTarget};

use crate::build::Target;
use crate::sys::files;

/// Also false where it cannot be told: off Linux, and for an allocator that a library declares.
pub(super) fn is_used_by(target: &Target) -> bool {
    target.objects().iter().filter_map(|path| files::map(path).ok()).any(|bytes| {
        object::File::parse(&*bytes).is_ok_and(|file| allocator_refers_to_divan(&file))
    })
}

fn allocator_refers_to_divan(file: &object::File) -> bool {
    let name_of = |target| {
        let RelocationTarget::Symbol(index) = target else { return None };
        let symbol = file.symbol_by_index(index).ok()?;
        // A local function is referred to by its section, which has its name too.
        let section = || file.section_by_index(symbol.section_index()?).ok()?.name().ok();
        symbol.name().ok().filter(|name| !name.is_empty()).or_else(section)
    };
    let is_entry_point =
        |name: &str| name.ends_with("__rust_alloc") || name.ends_with("__rg_alloc");
    let entry_points = file.sections().filter(|section| section.name().is_ok_and(is_entry_point));
    let mut names = entry_points
        .flat_map(|section| Vec::from_iter(section.relocations()))
        .filter_map(|(_, relocation)| name_of(relocation.target()));
    names.any(|name| name.contains("CURRENT_THREAD_INFO") || name.contains("AllocProfiler"))
}
