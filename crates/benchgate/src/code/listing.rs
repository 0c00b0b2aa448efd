//! One function's instructions, with names in place of addresses.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};

use super::callee::Callee;
use super::calls::{CallGraph, Effects};
use super::decode::{Address, Flow, Lanes, Source};
use super::frame;
use super::function::{Access, Function, Place, Step};
use super::image::{Image, Symbol};
use crate::model::results::{Answer, Code, CodeSummary, Direction};

/// The smallest access that moves a whole vector.
const VECTOR_BYTES: u32 = 16;

pub struct Instruction {
    pub address: u64,
    /// Set where a jump lands.
    pub label: Option<String>,
    pub text: String,
    accesses: Vec<Access>,
    pub is_packed: bool,
    is_on_normal_path: bool,
    pub callee: Option<Callee>,
    /// The callee, and everything that it can call.
    pub leads_to: Vec<Callee>,
    pub allocates: Answer,
    pub panics: Answer,
}

impl Instruction {
    /// The width in bytes of each access to data, which excludes the stack and constants.
    pub fn widths(&self, direction: Direction) -> impl Iterator<Item = u32> {
        self.widths_at(direction, Place::Data)
    }

    fn widths_at(&self, direction: Direction, place: Place) -> impl Iterator<Item = u32> {
        let matching =
            self.accesses.iter().filter(move |a| (a.direction, a.place) == (direction, place));
        matching.map(|access| access.bytes)
    }

    fn new(step: &Step, labels: &BTreeMap<u64, String>, image: &Image) -> Self {
        let moves_a_vector =
            step.accesses.iter().any(|a| a.place == Place::Data && a.bytes >= VECTOR_BYTES);
        Self {
            address: step.decoded.address,
            label: labels.get(&step.decoded.address).cloned(),
            text: named_text(step, labels, image),
            accesses: step.accesses.clone(),
            is_packed: match step.decoded.lanes {
                Lanes::One => false,
                Lanes::Unspecified => moves_a_vector,
                Lanes::Several => true,
            },
            is_on_normal_path: step.is_on_normal_path,
            callee: step.callee.clone(),
            leads_to: Vec::new(),
            allocates: Answer::No,
            panics: Answer::No,
        }
    }
}

pub struct Listing {
    pub function: String,
    pub same_code_as: Vec<String>,
    /// Without the padding.
    pub instructions: Vec<Instruction>,
    /// The instructions that access data in the functions that it calls on its normal path.
    pub in_helpers: Vec<Instruction>,
    pub stack_bytes: u64,
}

impl Listing {
    pub(super) fn read(graph: &CallGraph, symbol: &Symbol) -> Result<Self> {
        let image = &graph.image;
        let function = Function::read(image, symbol.address)
            .with_context(|| format!("cannot decode `{}`", symbol.path))?;
        let labels = labels(&function);

        let mut instructions = Vec::new();
        for step in &function.steps {
            let mut instruction = Instruction::new(step, &labels, image);
            let effects =
                step.callee.as_ref().map_or(Effects::NONE, |callee| graph.effects(callee));
            (instruction.allocates, instruction.panics) = (effects.allocates, effects.panics);
            if step.writes_a_global && graph.may_hold_the_allocator(&function) {
                instruction.allocates = Answer::Unknown;
            }
            instruction
                .leads_to
                .extend(step.callee.iter().flat_map(|callee| graph.reachable(callee)));
            if !step.decoded.padding || instruction.label.is_some() {
                instructions.push(instruction);
            }
        }
        let mut in_helpers = Vec::new();
        for (name, helper) in graph.helpers(&function, symbol.address) {
            for step in
                helper.normal_path().filter(|s| s.accesses.iter().any(|a| a.place == Place::Data))
            {
                let mut instruction = Instruction::new(step, &BTreeMap::new(), image);
                instruction.text += &format!("  ; {name}");
                in_helpers.push(instruction);
            }
        }
        let others =
            image.symbols_at(symbol.address).iter().filter(|other| other.path != symbol.path);
        Ok(Self {
            function: symbol.path.clone(),
            same_code_as: others.map(|other| other.path.clone()).collect(),
            instructions,
            in_helpers,
            stack_bytes: frame::stack_bytes(&Vec::from_iter(
                function.steps.iter().map(|s| &s.decoded),
            )),
        })
    }

    pub fn code(&self) -> Code {
        let mut lines = Vec::new();
        for instruction in &self.instructions {
            lines.extend(instruction.label.iter().map(|label| format!("{label}:")));
            lines.push(format!("    {}", instruction.text));
        }
        Code {
            function: self.function.clone(),
            same_code_as: self.same_code_as.clone(),
            lines,
            summary: self.summary(),
        }
    }

    pub fn summary(&self) -> CodeSummary {
        let all = || self.instructions.iter();
        let on_stack = |direction| all().flat_map(|i| i.widths_at(direction, Place::Stack)).count();
        let calls: BTreeSet<_> =
            all().filter_map(|i| Some(i.callee.as_ref()?.name().to_owned())).collect();
        CodeSummary {
            instructions: self.instructions.len(),
            stores: Self::by_width(all(), Direction::Store),
            loads: Self::by_width(all(), Direction::Load),
            stack_stores: on_stack(Direction::Store),
            stack_loads: on_stack(Direction::Load),
            vector_instructions: all().filter(|i| i.is_packed).count(),
            calls: calls.into_iter().collect(),
            allocates: all().map(|i| i.allocates).max().unwrap_or(Answer::No),
            panics: all().map(|i| i.panics).max().unwrap_or(Answer::No),
            stack_bytes: Some(self.stack_bytes),
        }
    }

    /// The functions that this calls and `other` does not, leaving out calls on the way to a panic.
    pub fn calls_beyond(&self, other: &Self) -> Vec<String> {
        self.normal_calls().difference(&other.normal_calls()).map(|&name| name.into()).collect()
    }

    fn normal_calls(&self) -> BTreeSet<&str> {
        let normal = self.instructions.iter().filter(|i| i.is_on_normal_path);
        normal.filter_map(|i| Some(i.callee.as_ref()?.name())).collect()
    }

    /// How many accesses to data there are of each width in bytes.
    pub fn by_width<'a>(
        instructions: impl Iterator<Item = &'a Instruction>,
        direction: Direction,
    ) -> BTreeMap<u32, usize> {
        let mut tally = BTreeMap::new();
        for bytes in instructions.flat_map(|instruction| instruction.widths(direction)) {
            *tally.entry(bytes).or_default() += 1;
        }
        tally
    }
}

/// A label for each address that a jump within the function lands on.
fn labels(function: &Function) -> BTreeMap<u64, String> {
    let mut targets = BTreeSet::new();
    for step in function.steps.iter().filter(|step| step.callee.is_none()) {
        if let Flow::Branch(to) | Flow::Jump(Source::At(Address::Fixed(to))) = step.decoded.flow {
            targets.insert(to);
        }
    }
    targets.into_iter().zip((0..).map(|number| format!(".L{number}"))).collect()
}

fn named_text(step: &Step, labels: &BTreeMap<u64, String>, image: &Image) -> String {
    let Step { decoded, known, callee, .. } = step;
    let Some((mention, template)) = &decoded.mention else {
        return match callee.as_ref().filter(|callee| !callee.is_indirect()) {
            Some(callee) => format!("{}  ; {}", decoded.text, callee.name()),
            None => decoded.text.clone(),
        };
    };
    let Some(address) = known.local(Source::At(*mention), image) else {
        return if template.contains("{}") { decoded.text.clone() } else { template.clone() };
    };
    let is_accessed = decoded.accesses.iter().any(|access| access.address == *mention);
    let pointee = Callee::of(known.value(Source::Through(*mention), image), image);
    let loaded = decoded.accesses.first().and_then(|a| image.constant_at(address, a.bytes.into()));
    let name = if let Some(label) = labels.get(&address) {
        label.clone()
    } else if let (Some(callee), false) = (callee, is_accessed) {
        callee.name().to_owned()
    } else if !pointee.is_indirect() {
        format!("&{}", pointee.name())
    } else if let Some(symbol) = image.symbols_at(address).first() {
        symbol.path.clone()
    } else if let Some(bytes) = loaded {
        bytes.iter().rev().fold("const 0x".to_owned(), |text, byte| format!("{text}{byte:02x}"))
    } else {
        "data".to_owned()
    };
    template.replacen("{}", &name, 1)
}
