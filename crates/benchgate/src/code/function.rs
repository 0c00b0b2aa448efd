//! One function's instructions, with where their accesses go and whom they call.

use anyhow::Result;

use super::callee::Callee;
use super::decode::{Address, Decoded, Flow, Source};
use super::image::Image;
use super::registers::{Known, Value};
use super::trace;
use crate::model::results::Direction;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    Stack,
    /// Read from a fixed address: a literal, a GOT slot or a static.
    Constant,
    Data,
}

#[derive(Clone, Copy)]
pub struct Access {
    pub direction: Direction,
    pub place: Place,
    pub bytes: u32,
}

pub struct Step {
    pub decoded: Decoded,
    /// What the registers hold before it.
    pub known: Known,
    pub callee: Option<Callee>,
    pub accesses: Vec<Access>,
    /// Whether it stores to a static or a thread-local.
    pub writes_a_global: bool,
    /// Whether it lies on a path from the entry to a return, and not on the way to a panic.
    pub is_on_normal_path: bool,
}

pub struct Function {
    pub steps: Vec<Step>,
}

impl Function {
    pub fn read(image: &Image, address: u64) -> Result<Self> {
        let code = image.decode_function(address)?;
        let known = trace::trace(&code, image);
        let mut steps = Vec::new();
        let mut successors = Vec::new();
        for (index, known) in known.into_iter().enumerate() {
            successors.push(trace::successors(&code, index, &known, image));
            let callee = Callee::at(&code, index, &known, image);
            steps.push(Step::new(code[index].clone(), known, callee, image));
        }
        mark_normal_path(&mut steps, successors);
        Ok(Self { steps })
    }

    pub fn callees(&self) -> impl Iterator<Item = &Callee> {
        self.steps.iter().filter_map(|step| step.callee.as_ref())
    }

    pub fn normal_path(&self) -> impl Iterator<Item = &Step> {
        self.steps.iter().filter(|step| step.is_on_normal_path)
    }
}

impl Step {
    fn new(decoded: Decoded, known: Known, callee: Option<Callee>, image: &Image) -> Self {
        let mut accesses = Vec::new();
        let mut writes_a_global = false;
        for access in &decoded.accesses {
            let value = known.value(Source::At(access.address), image);
            let is_fixed = matches!(value, Some(Value::Pointer(_)));
            let place = match (value, access.direction) {
                (Some(Value::Stack), _) => Place::Stack,
                (_, Direction::Load) if is_fixed => Place::Constant,
                _ => Place::Data,
            };
            writes_a_global |= access.direction == Direction::Store
                && (is_fixed || access.address == Address::Other);
            accesses.push(Access { direction: access.direction, place, bytes: access.bytes });
        }
        Self { decoded, known, callee, accesses, writes_a_global, is_on_normal_path: false }
    }

    fn leaves_normally(&self) -> bool {
        match self.decoded.flow {
            Flow::Return => true,
            Flow::Jump(_) | Flow::Branch(_) => {
                self.callee.as_ref().is_some_and(|callee| callee.role().can_return())
            }
            _ => false,
        }
    }
}

fn mark_normal_path(steps: &mut [Step], mut successors: Vec<Vec<usize>>) {
    // A jump table may lead to any code that nothing else leads to. Landing pads are such code
    // too, but they reach no return.
    let mut has_edge = vec![false; steps.len()];
    successors.iter().flatten().for_each(|&to| has_edge[to] = true);
    let is_table = |index: usize| {
        let step = &steps[index];
        matches!(step.decoded.flow, Flow::Jump(_))
            && step.callee.is_none()
            && successors[index].is_empty()
    };
    let tables: Vec<_> = (0..steps.len()).filter(|&index| is_table(index)).collect();
    for table in tables {
        successors[table] = (1..steps.len()).filter(|&index| !has_edge[index]).collect();
    }

    let mut predecessors = vec![Vec::new(); steps.len()];
    for (from, all) in successors.iter().enumerate() {
        all.iter().for_each(|&to| predecessors[to].push(from));
    }
    let from_entry = reachable((0..steps.len().min(1)).collect(), &successors);
    let exits = (0..steps.len()).filter(|&index| steps[index].leaves_normally());
    let to_exit = reachable(exits.collect(), &predecessors);
    for (index, step) in steps.iter_mut().enumerate() {
        step.is_on_normal_path = from_entry[index] && to_exit[index];
    }
}

fn reachable(mut pending: Vec<usize>, edges: &[Vec<usize>]) -> Vec<bool> {
    let mut seen = vec![false; edges.len()];
    while let Some(index) = pending.pop() {
        if !std::mem::replace(&mut seen[index], true) {
            pending.extend(&edges[index]);
        }
    }
    seen
}
