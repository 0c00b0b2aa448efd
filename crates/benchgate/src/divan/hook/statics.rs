//! Whether the hook can be loaded into an executable, and where Divan's calibration lies in it.

use object::{Architecture, Object, ObjectSection, ObjectSymbol, SymbolKind};

use crate::code::paths;

/// In order of name. Where there are none, Divan calibrates in every process.
#[derive(Default)]
#[cfg_attr(not(has_hook), allow(dead_code))]
pub struct Statics(pub(super) Vec<Static>);

#[cfg_attr(not(has_hook), allow(dead_code))]
pub(super) struct Static {
    /// From the entry point.
    pub offset: i64,
    pub length: usize,
}

/// `None` unless the executable is for this machine, and is linked against glibc dynamically.
/// `is_checked` says whether we know what this version of Divan keeps in its statics.
pub fn statics(executable: &[u8], is_checked: bool) -> Option<Statics> {
    let file = object::File::parse(executable).ok().filter(|_| cfg!(has_hook))?;
    let ours =
        if cfg!(target_arch = "x86_64") { Architecture::X86_64 } else { Architecture::Aarch64 };
    let loader = file.section_by_name(".interp")?.data().ok()?;
    memchr::memmem::find(loader, b"/ld-linux").filter(|_| file.architecture() == ours)?;
    if !is_checked {
        return Some(Statics::default());
    }

    let mut found = Vec::new();
    for symbol in file.symbols().filter(|symbol| symbol.kind() == SymbolKind::Data) {
        if let Ok(name) = symbol.name()
            && name.contains("6CACHED")
            && holds_calibration(&paths::plain(&paths::demangled(name)))
        {
            let offset = symbol.address().wrapping_sub(file.entry()) as i64;
            found.push((name, Static { offset, length: symbol.size() as usize }));
        }
    }
    found.sort_by_key(|(name, _)| *name);
    Some(Statics(found.into_iter().map(|(_, place)| place).collect()))
}

fn holds_calibration(path: &str) -> bool {
    path.split_once("::time::timer::Timer::").is_some_and(|(package, rest)| {
        package.contains("divan")
            && matches!(
                rest,
                "precision::CACHED" | "sample_loop_overhead::CACHED" | "bench_overheads::CACHED"
            )
    })
}
