//! Where a call leads.

use super::decode::{Address, Decoded, Flow, Source};
use super::image::Image;
use super::imports::Pointer;
use super::registers::{Known, Value};
use super::roles::Role;
use super::{allocators, paths};
use crate::model::names;

#[derive(Clone, Debug, Default)]
pub struct Callee {
    /// The [plain](paths::plain) path of each of its names; none for a call through a pointer that could not be followed.
    pub names: Vec<String>,
    /// `None` unless its code is in the executable.
    pub(super) address: Option<u64>,
}

impl Callee {
    pub(super) fn of(value: Option<Value>, image: &Image) -> Self {
        let pointer = match value {
            Some(Value::Pointer(Pointer::Local(address)))
                if image.symbols_at(address).is_empty() =>
            {
                through_stub(address, image)
            }
            Some(Value::Pointer(pointer)) => Some(pointer),
            _ => None,
        };
        match pointer {
            Some(Pointer::Local(address)) => {
                let names =
                    image.symbols_at(address).iter().map(|symbol| symbol.plain_path.clone());
                Self { names: names.collect(), address: Some(address) }
            }
            Some(Pointer::Import(name)) => {
                Self { names: vec![paths::plain(&paths::demangled(&name))], address: None }
            }
            None => Self::default(),
        }
    }

    /// The function that `code[index]` calls, or leaves for.
    pub(super) fn at(code: &[Decoded], index: usize, known: &Known, image: &Image) -> Option<Self> {
        let target = match code[index].flow {
            Flow::Call(target) => return Some(Self::of(known.value(target, image), image)),
            Flow::Jump(target) => target,
            Flow::Branch(target) => Source::At(Address::Fixed(target)),
            Flow::Next | Flow::Return | Flow::Trap => return None,
        };
        let inside = match (known.local(target, image), target) {
            (Some(address), _) => {
                (code[0].address..=code[code.len() - 1].address).contains(&address)
            }
            // A jump table's entry is an offset, added to its base just before the jump.
            (None, Source::At(Address::Based { base, .. })) => code[..index]
                .iter()
                .rfind(|earlier| earlier.writes.contains(&base))
                .is_some_and(|last_write| last_write.adds),
            (None, _) => false,
        };
        (!inside).then(|| Self::of(known.value(target, image), image))
    }

    pub fn name(&self) -> &str {
        self.names.first().map_or("(indirect)", String::as_str)
    }

    pub fn is_indirect(&self) -> bool {
        self.names.is_empty()
    }

    /// Whether `path` is its path or the end of it, under either mangling.
    pub fn is_named(&self, path: &str) -> bool {
        let path = paths::plain(path);
        self.names.iter().any(|name| names::ends_with_path(name, &path))
    }

    pub(super) fn role(&self) -> Role {
        let mut roles = self.names.iter().map(|name| Role::of(name));
        roles.find(|role| *role != Role::Other).unwrap_or(Role::Other)
    }

    /// See [`allocators::is_marker`].
    pub(super) fn is_marker(&self) -> bool {
        self.names.iter().any(|name| allocators::is_marker(name))
    }

    /// Whether it is one of the functions with which a `Vec` gets more room.
    pub(super) fn grows_a_vec(&self) -> bool {
        self.names.iter().any(|name| name.starts_with("alloc::raw_vec::"))
    }
}

/// Where a PLT entry or a Mach-O stub jumps to.
fn through_stub(address: u64, image: &Image) -> Option<Pointer> {
    if let Some(pointer) = image.pointer_at(address) {
        return Some(pointer.clone());
    }
    let mut known = Known::default();
    for instruction in image.decode_stub(address) {
        match instruction.flow {
            Flow::Next => known = known.after(&instruction, image),
            Flow::Jump(target) => match known.value(target, image)? {
                Value::Pointer(pointer) => return Some(pointer),
                Value::Stack => break,
            },
            _ => break,
        }
    }
    None
}
