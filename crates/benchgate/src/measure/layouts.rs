//! The code layout of each program in the current round.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::divan::{Layout, Program};
use crate::sys::{console, process, threads};

#[derive(Default)]
pub struct Layouts {
    /// The latest round's layout; `None` for a program that cannot be relinked.
    latest: HashMap<PathBuf, Option<(u32, Layout)>>,
}

fn key(program: &Program) -> &Path {
    program.target.executable.path()
}

impl Layouts {
    /// Links those that are missing. Nothing is timed meanwhile.
    pub fn prepare<'a>(&mut self, programs: impl Iterator<Item = &'a Arc<Program>>, round: u32) {
        let is_due = |program: &&Arc<Program>| match self.latest.get(key(program)) {
            Some(latest) => latest.as_ref().is_some_and(|(linked_for, _)| *linked_for != round),
            None => true,
        };
        let due: HashMap<_, _> =
            programs.filter(is_due).map(|program| (key(program), program)).collect();
        let linked = threads::in_parallel(due.into_values(), |program| {
            let layout = program.layout(round).and_then(|layout| {
                let is_sound =
                    self.latest.contains_key(key(program)) || program.lists_the_same_as(&layout);
                anyhow::ensure!(is_sound, "it lost benchmarks");
                Ok(layout)
            });
            (program, layout)
        });
        for (program, layout) in linked {
            if let (Err(error), false) = (&layout, process::interrupted()) {
                let name = &program.target.name;
                console::note(&format!(
                    "`{name}` is timed in one code layout, as relinking failed: {error:#}"
                ));
            }
            self.latest.insert(key(program).to_owned(), layout.ok().map(|layout| (round, layout)));
        }
    }

    pub fn of(&self, program: &Program) -> Option<&Layout> {
        self.latest.get(key(program))?.as_ref().map(|(_, layout)| layout)
    }
}
