//! What calls can lead to: an allocation, a panic, or the code of a helper.

use std::cell::{OnceCell, RefCell};
use std::collections::{HashMap, HashSet};
use std::rc::Rc;
use std::sync::Arc;

use super::callee::Callee;
use super::function::Function;
use super::image::Image;
use super::roles::Role;
use super::{allocators, lines};
use crate::model::results::Answer;

#[derive(Clone, Copy)]
pub struct Effects {
    /// What a panic allocates is not counted.
    pub allocates: Answer,
    pub panics: Answer,
}

impl Effects {
    pub const NONE: Self = Self { allocates: Answer::No, panics: Answer::No };
}

pub struct CallGraph {
    pub image: Image,
    /// The functions read so far; `None` for one that cannot be read.
    functions: RefCell<HashMap<u64, Option<Rc<Function>>>>,
    lines: RefCell<HashMap<u64, Arc<[String]>>>,
    effects: RefCell<HashMap<u64, Effects>>,
    allocator_is_hidden: OnceCell<bool>,
}

impl CallGraph {
    pub fn new(image: Image) -> Self {
        Self {
            image,
            functions: RefCell::default(),
            lines: RefCell::default(),
            effects: RefCell::default(),
            allocator_is_hidden: OnceCell::new(),
        }
    }

    pub fn function(&self, address: u64) -> Option<Rc<Function>> {
        let read = || Function::read(&self.image, address).ok().map(Rc::new);
        self.functions.borrow_mut().entry(address).or_insert_with(read).clone()
    }

    /// See [`lines::of`].
    pub fn lines(&self, address: u64) -> Option<Arc<[String]>> {
        let function = self.function(address)?;
        let read = || lines::of(&function, &self.image).into();
        Some(self.lines.borrow_mut().entry(address).or_insert_with(read).clone())
    }

    /// Visits `start` and all that it can call, each once. `visit` says whether to look inside a
    /// callee; it is given the callee's code, if that can be read.
    fn walk(&self, start: &Callee, mut visit: impl FnMut(&Callee, Option<&Function>) -> bool) {
        let mut seen = HashSet::new();
        let mut pending = vec![start.clone()];
        while let Some(callee) = pending.pop() {
            if callee.address.is_some_and(|address| !seen.insert(address)) {
                continue;
            }
            let function = callee.address.and_then(|address| self.function(address));
            if visit(&callee, function.as_deref()) {
                pending.extend(function.iter().flat_map(|function| function.callees()).cloned());
            }
        }
    }

    pub fn effects(&self, start: &Callee) -> Effects {
        let Some(address) = start.address else { return self.find_effects(start) };
        *self.effects.borrow_mut().entry(address).or_insert_with(|| self.find_effects(start))
    }

    fn find_effects(&self, start: &Callee) -> Effects {
        let Effects { mut allocates, mut panics } = Effects::NONE;
        self.walk(start, |callee, function| {
            match (callee.role(), function) {
                (Role::Allocates | Role::ReportsFailedAllocation, _) => allocates = Answer::Yes,
                (Role::Panics, _) => panics = Answer::Yes,
                (Role::Aborts | Role::Harmless, _) => {}
                (Role::Other, None) => {
                    allocates = allocates.max(Answer::Unknown);
                    panics = panics.max(Answer::Unknown);
                }
                (Role::Other, Some(function)) => {
                    if function.steps.iter().any(|step| step.writes_a_global)
                        && self.may_hold_the_allocator(function)
                    {
                        allocates = allocates.max(Answer::Unknown);
                    }
                    return allocates.min(panics) < Answer::Yes;
                }
            }
            false
        });
        Effects { allocates, panics }
    }

    /// Whether the global allocator's code may have been inlined into `function`. Any store to a
    /// global could then be an allocation.
    pub fn may_hold_the_allocator(&self, function: &Function) -> bool {
        function.callees().any(Callee::is_marker) || self.allocator_is_hidden()
    }

    /// Whether the global allocator is inlined everywhere, which a growing `Vec` shows.
    fn allocator_is_hidden(&self) -> bool {
        *self.allocator_is_hidden.get_or_init(|| {
            let growers =
                self.image.symbols().filter(|s| s.plain_path.starts_with("alloc::raw_vec::"));
            let (mut has_vec, mut found) = (false, false);
            for symbol in growers {
                has_vec = true;
                let start = Callee {
                    names: vec![symbol.plain_path.clone()],
                    address: Some(symbol.address),
                };
                self.walk(&start, |callee, _| {
                    found |= callee.names.iter().any(|name| allocators::does_the_allocating(name));
                    !found && (callee.grows_a_vec() || callee.role() == Role::Allocates)
                });
            }
            has_vec && !found
        })
    }

    /// `start` and everything that it can call, short of the insides of allocators and panics.
    pub fn reachable(&self, start: &Callee) -> Vec<Callee> {
        let mut found = Vec::new();
        self.walk(start, |callee, _| {
            found.push(callee.clone());
            callee.role() == Role::Other
        });
        found
    }

    /// The address of `callee`, if what it does counts as its caller's work. Allocators and the
    /// growing of a `Vec` do not.
    pub fn helper_address(&self, callee: &Callee) -> Option<u64> {
        let is_work = callee.role() == Role::Other && !callee.grows_a_vec();
        callee.address.filter(|&address| is_work && self.function(address).is_some())
    }

    /// The address and name of the helper of each call on the normal path of this function, in order.
    pub fn helper_calls(&self, address: u64) -> Vec<(u64, String)> {
        let Some(function) = self.function(address) else { return Vec::new() };
        let callees = function.normal_path().filter_map(|step| step.callee.as_ref());
        callees
            .filter_map(|callee| Some((self.helper_address(callee)?, callee.name().to_owned())))
            .collect()
    }

    /// The helpers of the function at `start`, and theirs, each once and the nearest first.
    pub fn helpers(&self, start: u64) -> Vec<(u64, String)> {
        let mut seen = HashSet::from([start]);
        let mut helpers = vec![(start, String::new())];
        let mut next = 0;
        while let Some(&(address, _)) = helpers.get(next) {
            helpers
                .extend(self.helper_calls(address).into_iter().filter(|(to, _)| seen.insert(*to)));
            next += 1;
        }
        helpers.split_off(1)
    }
}
