//! Follows pointers through registers, to name indirect calls and to tell the stack from data.

use std::collections::BTreeMap;

use super::decode::{Address, Decoded, Register, Source};
use super::image::Image;
use super::imports::Pointer;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// Somewhere in the stack frame.
    Stack,
    Pointer(Pointer),
}

/// The registers that hold the same thing on every path to an instruction.
#[derive(Clone, Default, PartialEq)]
pub struct Known(BTreeMap<Register, Value>);

impl Known {
    pub fn value(&self, source: Source, image: &Image) -> Option<Value> {
        let local = |address| Value::Pointer(Pointer::Local(address));
        match source {
            Source::At(Address::Other) => None,
            Source::At(Address::Fixed(address)) => Some(local(address)),
            Source::At(Address::Based { base: Register::StackPointer, .. }) => Some(Value::Stack),
            Source::At(Address::Based { base, offset }) => match self.0.get(&base)? {
                Value::Stack => Some(Value::Stack),
                Value::Pointer(Pointer::Local(at)) => Some(local(at.wrapping_add_signed(offset?))),
                import => (offset == Some(0)).then(|| import.clone()),
            },
            Source::Through(address) => match self.value(Source::At(address), image)? {
                Value::Pointer(Pointer::Local(slot)) => {
                    image.pointer_at(slot).cloned().map(Value::Pointer)
                }
                _ => None,
            },
        }
    }

    /// The address in the executable that `source` gives, if it is always the same.
    pub fn local(&self, source: Source, image: &Image) -> Option<u64> {
        match self.value(source, image)? {
            Value::Pointer(Pointer::Local(address)) => Some(address),
            _ => None,
        }
    }

    /// What both agree on.
    pub fn common_with(&self, other: &Self) -> Self {
        let mut common = self.clone();
        common.0.retain(|register, value| other.0.get(register) == Some(value));
        common
    }

    /// Only whether the frame pointer points into the stack.
    pub fn frame_only(&self) -> Self {
        self.common_with(&Self([(Register::FramePointer, Value::Stack)].into()))
    }

    pub fn after(&self, instruction: &Decoded, image: &Image) -> Self {
        let mut after = self.clone();
        after.0.retain(|register, _| !instruction.writes.contains(register));
        if let Some((register, source)) = instruction.assigns {
            after.0.extend(self.value(source, image).map(|value| (register, value)));
        }
        after
    }
}
