//! Reads LLVM's textual IR, as far as it says what a function loads, stores and calls.

use std::sync::LazyLock;

use anyhow::{Context, Result};
use regex_lite::{Captures, Regex};

use super::stack::Stack;
use super::{leading_name, names_after, path_of};
use crate::code::allocators;
use crate::model::passes::Operations;

/// A function of a module.
pub struct Definition<'a> {
    pub symbol: &'a str,
    /// From `define` to the closing brace.
    pub text: &'a str,
}

pub fn definitions(module: &str) -> impl Iterator<Item = Definition<'_>> {
    module.match_indices("\ndefine ").filter_map(|(at, _)| {
        let rest = &module[at + 1..];
        let text = &rest[..rest.find("\n}")? + 2];
        Some(Definition { symbol: names_after('@', text).next()?, text })
    })
}

/// The size of a pointer, by the module's `target datalayout`.
pub fn pointer_bytes(module: &str) -> u32 {
    let layout = module.lines().find(|line| line.starts_with("target datalayout"));
    let bits = layout.and_then(|line| line.split_once("-p:")?.1.split(':').next()?.parse().ok());
    bits.unwrap_or(64) / 8
}

/// With demangled names, and without the numbers of metadata, which differ between any two builds.
pub fn readable(function: &str) -> Vec<String> {
    static NUMBERED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#",? ![\w.]+ !\d+| #\d+|@("_[ZR][^"]*"|_[ZR][\w.$]*)"#).expect("it is constant")
    });
    let replace = |found: &Captures| match found.get(1) {
        Some(symbol) => format!("@\"{}\"", path_of(leading_name(symbol.as_str()))),
        None => String::new(),
    };
    let is_debug = |line: &&str| line.trim_start().starts_with("#dbg_");
    let lines = function.lines().filter(|line| !is_debug(line) && !line.starts_with(';'));
    lines.map(|line| NUMBERED.replace_all(line, replace).into_owned()).collect()
}

pub(super) struct Function {
    pub operations: Operations,
    pub stack: Stack,
}

/// `text` is a function, or some of its blocks. `stack` is what is known from outside of them.
pub(super) fn read(text: &str, pointer_bytes: u32, stack: Stack) -> Result<Function> {
    let instructions: Vec<_> = text.lines().filter_map(Instruction::parse).collect();
    let mut function = Function { operations: Operations::default(), stack };
    // A value can be used above the line that defines it.
    let mut learn = |each: &&Instruction| function.stack.learn(each.result, each.opcode, each.rest);
    while instructions.iter().filter(&mut learn).count() > 0 {}
    for instruction in &instructions {
        let added = function.add(instruction, pointer_bytes);
        added
            .with_context(|| format!("cannot read the instruction `{:.200}`", instruction.rest))?;
    }
    Ok(function)
}

struct Instruction<'a> {
    result: Option<&'a str>,
    opcode: &'a str,
    /// What follows the opcode.
    rest: &'a str,
}

impl<'a> Instruction<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let mut text = line.strip_prefix("  ").filter(|text| !text.starts_with([' ', '#']))?;
        let result = text.strip_prefix('%').map(leading_name);
        if result.is_some() {
            text = text.split_once(" = ")?.1;
        }
        let text = without_words(text, &["tail ", "musttail ", "notail "]);
        let (opcode, rest) = text.split_once(' ')?;
        Some(Self { result, opcode, rest })
    }

    /// The pointer that a load or a store uses.
    fn pointer(&self) -> Option<&'a str> {
        self.rest.split_once(", ptr ").map(|(_, pointer)| pointer)
    }
}

fn without_words<'a>(text: &'a str, words: &[&str]) -> &'a str {
    words.iter().fold(text, |text, word| text.strip_prefix(word).unwrap_or(text))
}

impl Function {
    fn add(&mut self, instruction: &Instruction, pointer_bytes: u32) -> Option<()> {
        let Instruction { opcode, rest, .. } = *instruction;
        self.operations.vector_operations += usize::from(opcode != "phi" && has_vector(rest));
        match opcode {
            "load" | "store" => {
                let pointer = instruction.pointer()?;
                let bytes = size_of(without_words(rest, &["atomic ", "volatile "]), pointer_bytes);
                let is_constant = opcode == "load" && !pointer.starts_with('%');
                if !self.stack.holds(pointer) && !is_constant {
                    self.add_accesses(opcode == "load", bytes, 1);
                }
            }
            "atomicrmw" | "cmpxchg" => {
                let bytes = size_of(rest.split_once(", ")?.1, pointer_bytes);
                self.add_accesses(true, bytes, 1);
                self.add_accesses(false, bytes, 1);
            }
            "call" | "invoke" => self.add_call(rest, pointer_bytes)?,
            _ => {}
        }
        Some(())
    }

    fn add_accesses(&mut self, is_load: bool, bytes: u32, count: usize) {
        let Operations { loads, stores, .. } = &mut self.operations;
        *if is_load { loads } else { stores }.entry(bytes).or_default() += count;
    }

    fn add_call(&mut self, call: &str, pointer_bytes: u32) -> Option<()> {
        let at = call.find(['@', '%']).unwrap_or(call.len());
        if call[..at].contains(" asm ") {
            return Some(());
        }
        let symbol = call[at..].strip_prefix('@').map_or("(indirect)", leading_name);
        let callee = match symbol.strip_prefix("llvm.") {
            Some(intrinsic) => match Vec::from_iter(intrinsic.split('.'))[..] {
                [name @ ("memcpy" | "memmove" | "memset"), ..] => name.to_owned(),
                ["masked", kind, ..] => return self.add_masked(kind, call, pointer_bytes),
                ["aarch64", "neon", kind, ..]
                    if kind.starts_with("ld") || kind.starts_with("st") =>
                {
                    self.add_interleaved(kind, call, pointer_bytes);
                    return Some(());
                }
                _ => return Some(()),
            },
            None => path_of(symbol),
        };
        self.operations.allocations += usize::from(allocators::allocates(&callee));
        if !allocators::is_marker(&callee) {
            self.operations.calls.insert(callee);
        }
        Some(())
    }

    /// `st4` stores four vectors, and `st4lane` one element of each.
    fn add_interleaved(&mut self, kind: &str, call: &str, pointer_bytes: u32) {
        let vector = call.find('<').map_or(0, |at| size_of(&call[at..], pointer_bytes));
        self.add_accesses(kind.starts_with("ld"), vector * kind[2..].parse().unwrap_or(0), 1);
    }

    /// The first vector type in the call is that of the data.
    fn add_masked(&mut self, kind: &str, call: &str, pointer_bytes: u32) -> Option<()> {
        let vector = &call[call.find('<')?..];
        let is_load = kind.ends_with("load") || kind == "gather";
        match (kind, elements(vector)) {
            ("gather" | "scatter", Some((lanes, element))) => {
                self.add_accesses(is_load, size_of(element, pointer_bytes), lanes as usize)
            }
            _ => self.add_accesses(is_load, size_of(vector, pointer_bytes), 1),
        }
        Some(())
    }
}

fn has_vector(text: &str) -> bool {
    text.match_indices('<').any(|(at, _)| elements(&text[at..]).is_some())
        || text.contains("<vscale x ")
}

/// The length of the vector or array type that `text` starts with, and the text from its elements on.
pub(super) fn elements(text: &str) -> Option<(u32, &str)> {
    let inside = text.strip_prefix(['<', '['])?;
    let (length, rest) = inside.split_once(' ')?;
    Some((length.parse().ok()?, rest.strip_prefix("x ")?))
}

/// The bytes of the type that `text` starts with; 0 for a struct or a scalable vector.
fn size_of(text: &str, pointer_bytes: u32) -> u32 {
    bits_of(text, pointer_bytes).div_ceil(8)
}

fn bits_of(text: &str, pointer_bytes: u32) -> u32 {
    if let Some((length, element)) = elements(text) {
        return length.saturating_mul(bits_of(element, pointer_bytes));
    }
    match leading_name(text) {
        "ptr" => 8 * pointer_bytes,
        "half" | "bfloat" => 16,
        "float" => 32,
        "double" => 64,
        "fp128" => 128,
        name => name.strip_prefix('i').and_then(|bits| bits.parse().ok()).unwrap_or(0),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FUNCTION: &str = r#"define void @"_ZN1a1f17h0123456789abcdefE"(ptr %dst, ptr %f) #0 {
  %slot = alloca [8 x i8], align 8
  store i8 1, ptr %walk, align 1
  %walk = phi ptr [ %slot, %start ], [ %next, %loop ]
  %next = getelementptr inbounds i8, ptr %walk, i64 1
    #dbg_value(i8 %x, !1, !DIExpression(), !2)
  %captures = alloca [16 x i8], align 8
  %second = getelementptr inbounds i8, ptr %captures, i64 8
  store ptr %slot, ptr %second, align 8
  %borrowed = load ptr, ptr %second, align 8
  store i64 0, ptr %borrowed, align 8
  call void @llvm.aarch64.neon.st3.v8i8.p0(<8 x i8> %a, <8 x i8> %b, <8 x i8> %c, ptr %dst)
  %c = load i64, ptr @table, align 8
  %p = load volatile ptr, ptr %dst, align 8, !noundef !3
  store <4 x i32> <i32 1, i32 2, i32 3, i32 4>, ptr %dst, align 1
  %g = call <8 x i8> @llvm.masked.gather.v8i8.v8p0(<8 x ptr> %all, <8 x i1> %m, <8 x i8> poison)
  call void @llvm.lifetime.end.p0(ptr %slot)
  tail call void @llvm.memcpy.p0.p0.i64(ptr %dst, ptr %p, i64 99, i1 false)
  call void asm sideeffect "", "r,~{memory}"(ptr %slot)
  %box = call noundef dereferenceable_or_null(8) ptr @__rust_alloc(i64 8, i64 8) #12
  invoke void %f(ptr @table)
          to label %a unwind label %b
}"#;

    #[test]
    fn accesses_to_data_vectors_allocations_and_calls_are_told_apart() {
        let expected = Operations {
            loads: [(1, 8), (4, 1)].into(),
            stores: [(16, 1), (24, 1)].into(),
            vector_operations: 3,
            allocations: 1,
            calls: ["(indirect)", "__rust_alloc", "memcpy"].map(String::from).into(),
        };
        assert_eq!(read(FUNCTION, 4, Stack::default()).unwrap().operations, expected);
    }

    #[test]
    fn a_store_without_a_pointer_is_an_error() {
        assert!(read("  store i8 1 into %dst", 8, Stack::default()).is_err());
    }

    #[test]
    fn a_function_is_cut_from_its_module_and_made_readable() {
        let module =
            format!("target datalayout = \"e-m:e-p:32:32-i64:64\"\n{FUNCTION}\n\n!0 = !{{}}");
        let [only] = &Vec::from_iter(definitions(&module))[..] else { panic!() };
        assert_eq!((only.text, pointer_bytes(&module)), (FUNCTION, 4));
        let lines = readable(only.text);
        assert_eq!(lines[0], "define void @\"a::f\"(ptr %dst, ptr %f) {");
        assert_eq!(lines[12], "  %p = load volatile ptr, ptr %dst, align 8");
    }

    proptest::proptest! {
        #![proptest_config(crate::model::seeded(300))]
        #[test]
        fn text_that_is_cut_anywhere_never_panics(from in 0..FUNCTION.len(), to in 0..FUNCTION.len()) {
            let text = format!("{}{}", &FUNCTION[..from], &FUNCTION[to..]);
            let stores = read(&text, 8, Stack::default()).map_or(0, |read| read.operations.stores.len());
            assert!(stores <= text.lines().count());
        }
    }
}
