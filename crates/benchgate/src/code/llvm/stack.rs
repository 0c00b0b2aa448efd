//! Which values of a function's IR point into its own stack.

use std::collections::HashMap;

use super::leading_name;

/// A stack slot, and the offset into it where that is constant.
type Place = (String, Option<i64>);

#[derive(Clone, Default)]
pub(super) struct Stack {
    /// By each value's name, without its `%`.
    values: HashMap<String, Place>,
    /// The places that hold such a value, as a closure holds what it borrows.
    stored: HashMap<Place, Place>,
}

impl Stack {
    pub fn has(&self, name: &str) -> bool {
        self.values.contains_key(name)
    }

    /// `operand` starts with a value such as `%slot`.
    pub fn holds(&self, operand: &str) -> bool {
        self.place_of(operand).is_some()
    }

    fn place_of(&self, operand: &str) -> Option<&Place> {
        self.values.get(leading_name(operand.strip_prefix('%')?))
    }

    /// Whether the instruction `result = opcode rest` showed something new.
    pub fn learn(&mut self, result: Option<&str>, opcode: &str, rest: &str) -> bool {
        let pointer = rest.split_once(", ptr ").and_then(|(_, pointer)| self.place_of(pointer));
        let place = match (opcode, pointer) {
            ("alloca", _) => result.map(|name| (name.to_owned(), Some(0))),
            ("getelementptr", Some((slot, offset))) => {
                let step =
                    rest.contains("i8, ptr ").then(|| rest.rsplit(' ').next()?.parse::<i64>().ok());
                Some((slot.clone(), offset.zip(step.flatten()).and_then(|(a, b)| a.checked_add(b))))
            }
            ("phi", _) => {
                let slot = rest.split("[ ").skip(1).find_map(|value| self.place_of(value));
                slot.map(|(slot, _)| (slot.clone(), None))
            }
            ("load", Some(from)) if rest.starts_with("ptr,") => self.stored.get(from).cloned(),
            ("store", Some(to @ (_, Some(_)))) if !self.stored.contains_key(to) => {
                let value = rest.strip_prefix("ptr ").and_then(|value| self.place_of(value));
                let entry = value.map(|value| (to.clone(), value.clone()));
                return entry.is_some_and(|(to, value)| self.stored.insert(to, value).is_none());
            }
            _ => None,
        };
        match (result, place) {
            (Some(name), Some(place)) if !self.has(name) => {
                self.values.insert(name.into(), place).is_none()
            }
            _ => false,
        }
    }
}
