//! One function's instructions, and what they do.

use std::cell::{LazyCell, OnceCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use anyhow::{Context, Result};

use super::callee::Callee;
use super::calls::{CallGraph, Effects};
use super::decode::Lanes;
use super::function::{Access, Function, Place, Step};
use super::image::{Image, Symbol};
use super::{frame, lines, paths};
use crate::model::names::ends_with_path;
use crate::model::results::{Answer, Code, CodeSummary, Direction, Helper};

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
            text: lines::named_text(step, labels, image),
            accesses: step.accesses.clone(),
            is_packed: match step.decoded.lanes {
                Lanes::One => false,
                Lanes::Unspecified => moves_a_vector,
                Lanes::Several => true,
            },
            is_on_normal_path: step.is_on_normal_path,
            callee: step.callee.clone(),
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
    pub stack_bytes: u64,
    address: u64,
    graph: Rc<CallGraph>,
    in_helpers: OnceCell<Vec<Instruction>>,
}

impl Listing {
    pub(super) fn read(graph: &Rc<CallGraph>, symbol: &Symbol) -> Result<Self> {
        let image = &graph.image;
        let read_again = || Function::read(image, symbol.address).map(Rc::new);
        let function = graph.function(symbol.address).map_or_else(read_again, Ok);
        let function = function.with_context(|| format!("cannot decode `{}`", symbol.path))?;
        let labels = lines::labels(&function);
        let may_hold_the_allocator = LazyCell::new(|| graph.may_hold_the_allocator(&function));

        let mut instructions = Vec::new();
        for step in function.steps.iter().filter(|step| lines::is_shown(step, &labels)) {
            let mut instruction = Instruction::new(step, &labels, image);
            let effects =
                step.callee.as_ref().map_or(Effects::NONE, |callee| graph.effects(callee));
            (instruction.allocates, instruction.panics) = (effects.allocates, effects.panics);
            if step.writes_a_global && *may_hold_the_allocator {
                instruction.allocates = Answer::Unknown;
            }
            instructions.push(instruction);
        }
        let others =
            image.symbols_at(symbol.address).iter().filter(|other| other.path != symbol.path);
        Ok(Self {
            function: symbol.path.clone(),
            same_code_as: others.map(|other| other.path.clone()).collect(),
            instructions,
            stack_bytes: frame::stack_bytes(&Vec::from_iter(
                function.steps.iter().map(|s| &s.decoded),
            )),
            address: symbol.address,
            graph: graph.clone(),
            in_helpers: OnceCell::new(),
        })
    }

    /// Its own instructions, and then those on the normal path of each function that does part of
    /// its work.
    pub fn with_helpers(&self) -> impl Iterator<Item = &Instruction> {
        let in_helpers = self.in_helpers.get_or_init(|| {
            let mut all = Vec::new();
            for (address, name) in self.graph.helpers(self.address) {
                let helper = self.graph.function(address);
                let steps = helper.iter().flat_map(|helper| helper.normal_path());
                for step in steps.filter(|step| !step.decoded.padding) {
                    let mut instruction =
                        Instruction::new(step, &BTreeMap::new(), &self.graph.image);
                    instruction.text += &format!("  ; in {name}");
                    all.push(instruction);
                }
            }
            all
        });
        self.instructions.iter().chain(in_helpers)
    }

    /// The calls on the normal path whose work [`Self::with_helpers`] leaves out.
    pub fn unfollowed_calls(&self) -> impl Iterator<Item = (&Instruction, &str)> {
        self.with_helpers().filter(|each| each.is_on_normal_path).filter_map(|each| {
            let callee = each.callee.as_ref().filter(|callee| !callee.is_marker())?;
            self.graph.helper_address(callee).is_none().then(|| (each, callee.name()))
        })
    }

    /// The instruction's callee, and everything that it can call.
    pub fn reached_from(&self, instruction: &Instruction) -> Vec<Callee> {
        instruction.callee.iter().flat_map(|callee| self.graph.reachable(callee)).collect()
    }

    /// Whether any function that the executable holds or imports has this path, or ends with it.
    pub fn executable_names(&self, path: &str) -> bool {
        let (image, path) = (&self.graph.image, paths::plain(path));
        let own = image.symbols().map(|symbol| symbol.plain_path.as_str());
        own.chain(image.imports()).any(|name| ends_with_path(name, &path))
    }

    /// Without its helpers.
    pub fn code(&self) -> Code {
        Code {
            function: self.function.clone(),
            same_code_as: self.same_code_as.clone(),
            lines: self.graph.lines(self.address).unwrap_or_default().to_vec(),
            summary: self.summary(),
            helpers: Vec::new(),
        }
    }

    pub fn code_with_helpers(&self) -> Code {
        let helper =
            |(address, function)| Some(Helper { function, lines: self.graph.lines(address)? });
        let helpers = self.graph.helpers(self.address).into_iter().filter_map(helper).collect();
        Code { helpers, ..self.code() }
    }

    /// Each function that it calls or jumps to, apart from the allocator's empty marker.
    fn calls(&self) -> Vec<String> {
        let mut calls = BTreeMap::new();
        for instruction in &self.instructions {
            if let Some(callee) = instruction.callee.as_ref().filter(|callee| !callee.is_marker()) {
                *calls.entry(callee.name()).or_default() |= instruction.is_on_normal_path;
            }
        }
        let mut calls = Vec::from_iter(calls);
        calls.sort_by_key(|&(_, is_normal): &(_, bool)| !is_normal);
        calls.into_iter().map(|(name, _)| name.to_owned()).collect()
    }

    pub fn summary(&self) -> CodeSummary {
        let all = || self.instructions.iter();
        let on_stack = |direction| all().flat_map(|i| i.widths_at(direction, Place::Stack)).count();
        CodeSummary {
            instructions: self.instructions.len(),
            stores: Self::by_width(all(), Direction::Store),
            loads: Self::by_width(all(), Direction::Load),
            stack_stores: on_stack(Direction::Store),
            stack_loads: on_stack(Direction::Load),
            vector_instructions: all().filter(|i| i.is_packed).count(),
            calls: self.calls(),
            allocates: all().map(|i| i.allocates).max().unwrap_or(Answer::No),
            panics: all().map(|i| i.panics).max().unwrap_or(Answer::No),
            stack_bytes: Some(self.stack_bytes),
        }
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
