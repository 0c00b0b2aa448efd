//! Reads machine IR, which states the width of each access in the same way on every target.
//!
//! ```text
//! MOV32mr %1:gr64, 1, $noreg, 0, $noreg, %2:gr32 :: (store (s32) into %ir.7, align 1)
//! ```

use std::collections::BTreeSet;

use anyhow::{Context, Result};

use super::ir::{self, Function};
use super::{leading_name, names_after, path_of};
use crate::model::passes::Operations;

/// What the code generator itself loads from and stores to.
const NOT_DATA: [&str; 7] =
    ["%stack", "%fixed-stack", "stack", "got", "constant-pool", "jump-table", "call-entry"];

/// `source` is the IR that the code was selected from. Vector operations have other names on each
/// target, and a call can go through a register, so those and the allocations keep its counts.
pub(super) fn read(text: &str, source: &Function, pointer_bytes: u32) -> Result<Operations> {
    let before = &source.operations;
    let mut operations = Operations {
        vector_operations: before.vector_operations,
        allocations: before.allocations,
        ..Operations::default()
    };
    let mut named = BTreeSet::from(["(indirect)".to_owned()]);
    for line in text.lines().filter(|line| line.starts_with("  ") && !line.contains("INLINEASM")) {
        let (instruction, accesses) = line.split_once(" :: ").unwrap_or((line, ""));
        named.extend(names_after('@', instruction).map(path_of));
        // These are the routines that the code generator calls by itself, and wasm's stack pointer.
        let routines = names_after('&', instruction).filter(|name| *name != "__stack_pointer");
        operations.calls.extend(routines.map(str::to_owned));
        if accesses.is_empty()
            && let Some((is_load, bytes)) = instruction.split(' ').find_map(interleaved_access)
        {
            let tally = if is_load { &mut operations.loads } else { &mut operations.stores };
            *tally.entry(bytes).or_default() += 1;
        }
        for access in accesses.split("), (").filter(|access| !access.is_empty()) {
            add(&mut operations, access, source, pointer_bytes)
                .with_context(|| format!("cannot read the access in `{:.200}`", line.trim()))?;
        }
    }
    operations.calls.extend(before.calls.intersection(&named).cloned());
    Ok(operations)
}

fn add(
    operations: &mut Operations,
    access: &str,
    source: &Function,
    pointer_bytes: u32,
) -> Option<()> {
    let (what, place) = [" from ", " into ", " on "]
        .into_iter()
        .find_map(|word| access.split_once(word))
        .unwrap_or((access, ""));
    let has = |word| what.split([' ', '(']).any(|other| other == word);
    let (is_load, is_store) = (has("load"), has("store"));
    if !is_load && !is_store {
        return None;
    }
    let value = place.strip_prefix("%ir.").map(leading_name);
    if NOT_DATA.iter().any(|start| place.starts_with(start))
        || value.is_some_and(|name| source.stack.has(name))
        || (!is_store && place.starts_with(['@', '`']))
    {
        return Some(());
    }
    let is_unsized = what.contains("unknown-size") || what.contains("vscale");
    let bits = if is_unsized { 0 } else { bits_of(what.rsplit_once(" (")?.1, pointer_bytes)? };
    for (is_it, tally) in [(is_load, &mut operations.loads), (is_store, &mut operations.stores)] {
        if is_it {
            *tally.entry(bits.div_ceil(8)).or_default() += 1;
        }
    }
    Some(())
}

/// These opcodes of aarch64, such as `ST4Fourv16b_POST`, lose the note of what they access.
fn interleaved_access(opcode: &str) -> Option<(bool, u32)> {
    let (head, shape) = opcode.strip_suffix("_POST")?.split_once('v')?;
    let vectors = ["One", "Two", "Three", "Four"].iter().position(|count| head.ends_with(count))?;
    let vector_bytes = if matches!(shape, "16b" | "8h" | "4s" | "2d") { 16 } else { 8 };
    Some((head.starts_with("LD"), (vectors as u32 + 1) * vector_bytes))
}

/// A type is `s32`, `p0` or `<4 x s32>`.
fn bits_of(text: &str, pointer_bytes: u32) -> Option<u32> {
    match ir::elements(text) {
        Some((length, element)) => length.checked_mul(bits_of(element, pointer_bytes)?),
        None if text.starts_with('p') => Some(8 * pointer_bytes),
        None => leading_name(text).get(1..)?.parse().ok(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read_after(text: &str) -> Result<Operations> {
        let source = "  %4 = alloca i8\n  call void @kept()\n  call void @llvm.memset.p0.i64()";
        read(text, &ir::read(source, 8, Default::default())?, 8)
    }

    #[test]
    fn only_accesses_to_data_count_and_a_call_may_come_or_go() {
        let operations = read_after(
            "  MOV8mr %1 :: (store (s8) into %ir.4 + 1)
  MOV64mr %stack.1 :: (store (s64) into %stack.1)
  %2:gr64 = MOV64rm $rip, target-flags(x86-gotpcrel) @kept :: (load (s64) from got)
  ADD32mi %1 :: (store (s32) into %ir.7), (load (s32) from %ir.7, align 1)
  LXADD64 %1 :: (volatile load store seq_cst (s64) on %ir.8)
  %3:fpr128 = LDRQui %1 :: (dereferenceable load (<4 x s32>))
  MASKMOV %1 :: (store unknown-size into %ir.9, align 4)
  %5:gpr64sp = ST4Fourv16b_POST killed %4:qqqq, $xzr
  BL &memcpy, <regmask $fp>",
        )
        .unwrap();
        assert_eq!(operations.loads, [(4, 1), (8, 1), (16, 1)].into());
        assert_eq!(operations.stores, [(0, 1), (4, 1), (8, 1), (64, 1)].into());
        assert_eq!(Vec::from_iter(operations.calls), ["kept", "memcpy"]);
    }

    #[test]
    fn an_access_of_another_form_is_an_error() {
        for access in
            ["(write (s8) into %ir.7)", "(store 4 into %ir.7)", "(store (wide) into %ir.7)"]
        {
            assert!(read_after(&format!("  MOV %1 :: {access}")).is_err(), "{access}");
        }
    }
}
