//! The code layouts of the current round, for each set of programs that are timed together.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, ensure};

use crate::build::PairedLayouts;
use crate::divan::{Layout, Program};
use crate::sys::{console, process};

/// By the programs' addresses, in order. `None` where relinking has failed.
#[derive(Default)]
pub struct Layouts(HashMap<Vec<usize>, Option<Set>>);

struct Set {
    paired: PairedLayouts,
    round: Option<u32>,
    latest: Vec<Arc<Layout>>,
}

impl Layouts {
    /// One for each of `programs`, which may name a program twice. Nothing is timed meanwhile.
    pub fn of(&mut self, programs: &[&Arc<Program>], round: u32) -> Option<Vec<Arc<Layout>>> {
        let mut distinct = programs.to_vec();
        distinct.sort_by_key(|program| (program.target.cargos_file(), Arc::as_ptr(program)));
        distinct.dedup_by_key(|program| Arc::as_ptr(program));
        let key = distinct.iter().map(|program| Arc::as_ptr(program).addr()).collect();
        let entry = self.0.entry(key).or_insert_with(|| {
            let targets = distinct.iter().map(|program| program.target.clone()).collect();
            Some(Set { paired: PairedLayouts::new(targets), round: None, latest: Vec::new() })
        });
        if let Err(error) = entry.as_mut()?.advance(&distinct, round) {
            if !process::interrupted() {
                let name = &distinct[0].target.name;
                console::note(&format!(
                    "`{name}` is timed in one code layout, as relinking failed: {error:#}"
                ));
            }
            *entry = None;
        }
        let latest = &entry.as_ref()?.latest;
        let place = |program| distinct.iter().position(|other| Arc::ptr_eq(other, program));
        programs.iter().map(|program| Some(latest[place(program)?].clone())).collect()
    }
}

impl Set {
    fn advance(&mut self, programs: &[&Arc<Program>], round: u32) -> Result<()> {
        if self.round == Some(round) {
            return Ok(());
        }
        let start = Instant::now();
        self.latest.clear();
        for (program, executable) in programs.iter().zip(self.paired.link(round)?) {
            let layout = program.layout(executable)?;
            ensure!(
                self.round.is_some() || program.lists_the_same_as(&layout),
                "it lost benchmarks"
            );
            self.latest.push(Arc::new(layout));
        }
        self.round = Some(round);
        log::info!("layout {round} of `{}` took {:.1?}", programs[0].target.name, start.elapsed());
        Ok(())
    }
}
