//! What the engine needs of a machine. Tests replace it with a scripted machine.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::counts::Counted;
use super::plan::Replay;
use crate::divan::{Layout, Outcome, Program, Request};

pub trait Runner: Sync {
    /// Runs one process to its end.
    fn run(&self, request: &Request) -> Result<Outcome>;

    /// Runs hooked processes that take turns, in the order given.
    fn run_in_turns(&self, requests: &[Request]) -> Result<Vec<Result<Outcome>>>;

    /// This round's code layout of each program, if they can all be relinked.
    fn layouts(&self, programs: &[&Arc<Program>], round: u32) -> Option<Vec<Arc<Layout>>>;

    /// Counts each one's iterations under Callgrind.
    fn count(&self, replays: &[Replay], seed: u32, timeout: Duration) -> Vec<Result<Counted>>;

    /// The CPU that single-threaded benchmarks are pinned to.
    fn pinned_cpu(&self) -> Option<usize>;

    /// The time spent so far.
    fn elapsed(&self) -> Duration;
}
