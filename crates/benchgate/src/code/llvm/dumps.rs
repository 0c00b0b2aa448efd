//! Turns the dumps that LLVM prints of one function into the steps that changed it.

use anyhow::{Context, Result, bail, ensure};

use super::stack::Stack;
use super::{ir, machine};
use crate::model::passes::{Operations, Passes, Step};

/// The options that make LLVM print what [`read`] needs. `-print-changed` says nothing of a pass
/// that removes a loop, or of the code generator's passes on IR, so those are named.
pub fn options(symbol: &str) -> [String; 5] {
    let silent = "loop-unroll-full,loop-deletion,simple-loop-unswitch,mergeicmps,expand-memcmp,\
                  interleaved-access,scalarize-masked-mem-intrin,loop-reduce";
    [
        "-print-changed=quiet".to_owned(),
        "-print-before-changed".to_owned(),
        "-print-isel-input".to_owned(),
        format!("-print-after={silent}"),
        format!("-filter-print-funcs={symbol}"),
    ]
}

struct Dump<'a> {
    is_before: bool,
    pass: &'a str,
    /// A function, a loop or the module.
    unit: &'a str,
    text: &'a str,
}

fn dumps(output: &str) -> Result<Vec<Dump<'_>>> {
    let mut dumps = Vec::new();
    let starts: Vec<_> = output
        .match_indices("*** ")
        .map(|(at, _)| at)
        .filter(|&at| at == 0 || output[..at].ends_with('\n') || output[..at].ends_with("\n; "))
        .chain([output.len()])
        .collect();
    for range in starts.windows(2) {
        let part = &output[range[0] + "*** ".len()..range[1]];
        let (heading, text) = part.split_once(" ***").context("a dump's heading has no end")?;
        let (is_before, subject) =
            match heading.strip_prefix("IR Dump ").and_then(|h| h.split_once(' ')) {
                Some(("Before", subject)) => (true, subject),
                Some(("After", subject)) => (false, subject),
                _ if heading == "Final LLVM Code input to ISel" => (false, "CodeGenPrepare"),
                _ => bail!("a dump has the unknown heading `{heading:.200}`"),
            };
        let (pass, unit) = subject.split_once(" on ").unwrap_or((subject, ""));
        dumps.push(Dump { is_before, pass, unit, text });
    }
    Ok(dumps)
}

/// `LoopVectorize` for `LoopVectorizePass`, and `machine-cse` for `Machine CSE (machine-cse)`.
fn short_name(pass: &str) -> &str {
    let name = pass.strip_suffix(')').and_then(|head| head.rsplit_once('(')).map(|(_, name)| name);
    match name {
        Some(name) if name.ends_with("-isel") || name.ends_with("-codegen") => {
            "instruction selection"
        }
        Some(name) => name,
        None => pass.strip_suffix("Pass").unwrap_or(pass),
    }
}

struct Reader<'a> {
    pointer_bytes: u32,
    passes: Passes,
    /// The latest IR of the whole function.
    function: ir::Function,
    /// A loop pass shows only its loop. These have changed one since `function` was printed.
    loop_passes: Vec<&'a str>,
    loop_before: Option<Operations>,
    has_machine_code: bool,
}

/// `unoptimised` is the function as rustc made it. Gives `None` if it was removed before any
/// machine code was made of it.
pub fn read(output: &str, unoptimised: &str, pointer_bytes: u32) -> Result<Option<Passes>> {
    let function = ir::read(unoptimised, pointer_bytes, Stack::default())?;
    let mut reader = Reader {
        pointer_bytes,
        passes: Passes { start: function.operations.clone(), steps: Vec::new() },
        function,
        loop_passes: Vec::new(),
        loop_before: None,
        has_machine_code: false,
    };
    let dumps = dumps(output)?;
    ensure!(!dumps.is_empty(), "LLVM printed nothing");
    for dump in &dumps {
        reader.add(dump).with_context(|| format!("the dump of {}", dump.pass))?;
    }
    let reached_selection = dumps.iter().any(|dump| dump.pass == "CodeGenPrepare");
    ensure!(reader.has_machine_code == reached_selection, "its machine code is missing");
    Ok(reader.has_machine_code.then_some(reader.passes))
}

impl<'a> Reader<'a> {
    fn add(&mut self, dump: &Dump<'a>) -> Result<()> {
        let pass = short_name(dump.pass);
        if dump.text.contains("\n# Machine code for function") {
            ensure!(dump.text.contains("\n# End machine code"), "it is cut short");
            self.has_machine_code = true;
            self.step(pass, machine::read(dump.text, &self.function, self.pointer_bytes)?);
        } else if let Some(definition) = ir::definitions(dump.text).next() {
            self.function = ir::read(definition.text, self.pointer_bytes, Stack::default())?;
            let mut names = std::mem::take(&mut self.loop_passes);
            names.extend((!dump.is_before).then_some(pass));
            let name =
                if names.is_empty() { "a pass that LLVM did not name" } else { &names.join(" + ") };
            self.step(name, self.function.operations.clone());
        } else if dump.unit.ends_with("(invalidated)") {
            self.add_loop_pass(pass);
        } else if dump.text.contains("\n; Loop:") {
            let stack = self.function.stack.clone();
            let operations = ir::read(dump.text, self.pointer_bytes, stack)?.operations;
            if dump.is_before {
                self.loop_before = Some(operations);
            } else if self.loop_before.take().is_some_and(|before| before != operations) {
                self.add_loop_pass(pass);
            }
        } else {
            // A pass on the module prints nothing once the function is gone.
            ensure!(!dump.text.contains("\ndefine "), "it is cut short");
        }
        Ok(())
    }

    fn add_loop_pass(&mut self, pass: &'a str) {
        if !self.loop_passes.contains(&pass) {
            self.loop_passes.push(pass);
        }
    }

    fn step(&mut self, pass: &str, after: Operations) {
        if after != *self.passes.end() {
            self.passes.steps.push(Step { pass: pass.to_owned(), after });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn function(stores: usize) -> String {
        format!("\ndefine void @f(ptr %p) {{\n{}}}\n", "  store i8 0, ptr %p\n".repeat(stores))
    }

    const SELECTED: &str =
        "*** IR Dump After X86 DAG->DAG Instruction Selection (x86-isel) on f ***
# Machine code for function f: IsSSA
  MOV32mi %0 :: (store (s32) into %ir.p)
# End machine code for function f.\n";

    fn output() -> String {
        let (one, four) = (function(1), function(4));
        format!(
            "*** IR Dump Before SROAPass on f ***{one}*** IR Dump After SROAPass on f ***{one}\
             ; *** IR Dump After LoopFullUnrollPass on loop %1 in function f (invalidated) ***\n\
             *** IR Dump Before GVNPass on f ***{four}*** IR Dump After GVNPass on f ***{four}\
             *** Final LLVM Code input to ISel ***{four}{SELECTED}"
        )
    }

    #[test]
    fn a_change_goes_to_the_pass_that_made_it_even_if_that_printed_no_code() {
        let steps = read(&output(), &function(1), 8).unwrap().unwrap().steps;
        let found = Vec::from_iter(steps.into_iter().map(|step| (step.pass, step.after.stores)));
        let expected = [("LoopFullUnroll", (1, 4)), ("instruction selection", (4, 1))];
        assert_eq!(found, expected.map(|(pass, stores)| (pass.to_owned(), [stores].into())));
    }

    #[test]
    fn output_of_another_form_is_an_error() {
        for (from, to) in [
            ("IR Dump After GVN", "IR Listing After GVN"),
            ("# End machine code", ""),
            ("# Machine code for", "# Code for"),
            ("***", ""),
        ] {
            assert!(read(&output().replace(from, to), &function(1), 8).is_err(), "{from}");
        }
    }
}
