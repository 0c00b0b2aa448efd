//! What calls can lead to: an allocation, a panic, or the code of a helper.

use std::cell::{OnceCell, RefCell};
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::allocators;
use super::callee::Callee;
use super::function::Function;
use super::image::Image;
use super::roles::Role;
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
    allocator_is_hidden: OnceCell<bool>,
}

impl CallGraph {
    pub fn new(image: Image) -> Self {
        Self { image, functions: RefCell::default(), allocator_is_hidden: OnceCell::new() }
    }

    fn function(&self, callee: &Callee) -> Option<Rc<Function>> {
        let address = callee.address?;
        let read = || Function::read(&self.image, address).ok().map(Rc::new);
        self.functions.borrow_mut().entry(address).or_insert_with(read).clone()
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
            let function = self.function(&callee);
            if visit(&callee, function.as_deref()) {
                pending.extend(function.iter().flat_map(|function| function.callees()).cloned());
            }
        }
    }

    pub fn effects(&self, start: &Callee) -> Effects {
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
        let mut names = function.callees().flat_map(|callee| &callee.names);
        names.any(|name| allocators::is_marker(name)) || self.allocator_is_hidden()
    }

    /// Whether the global allocator is inlined everywhere, which a growing `Vec` shows.
    fn allocator_is_hidden(&self) -> bool {
        *self.allocator_is_hidden.get_or_init(|| {
            let growers =
                self.image.symbols().filter(|s| s.plain_path.starts_with("alloc::raw_vec::"));
            let (mut has_vec, mut found) = (false, false);
            for symbol in growers {
                has_vec = true;
                let start =
                    Callee { names: vec![symbol.path.clone()], address: Some(symbol.address) };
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

    /// The functions that `function` calls on its normal path, and those that they call on theirs.
    /// Allocators and the growing of a `Vec` are not its work, and are left out.
    pub fn helpers(&self, function: &Function, address: u64) -> Vec<(String, Rc<Function>)> {
        let normal_calls = |function: &Function| -> Vec<Callee> {
            function.normal_path().filter_map(|step| step.callee.clone()).collect()
        };
        let mut seen = HashSet::from([Some(address)]);
        let mut pending = normal_calls(function);
        let mut helpers = Vec::new();
        while let Some(callee) = pending.pop() {
            if callee.role() == Role::Other
                && !callee.grows_a_vec()
                && seen.insert(callee.address)
                && let Some(helper) = self.function(&callee)
            {
                pending.extend(normal_calls(&helper));
                helpers.push((callee.name().to_owned(), helper));
            }
        }
        helpers
    }
}
