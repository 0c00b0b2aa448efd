//! The run that all builds of a benchmark replay.

use std::sync::Arc;
use std::time::Duration;

use super::survey::Survey;
use crate::divan::{Length, Request};

/// If one build is this many times slower, the sample size cannot change the verdict, so each build
/// keeps its own.
const FAR_SLOWER: f64 = 16.0;
/// The most that reading the clock adds to a sample, in units of the clock's precision.
const CLOCK_OVERHEAD: f64 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plan {
    /// Iterations in a sample.
    pub size: u32,
    /// The number of samples. A sample that all the threads take together counts once.
    pub samples: u32,
    pub threads: u32,
}

impl Plan {
    /// The smallest size, and the fewest iterations, so that no build goes past its author's run.
    pub(super) fn shared_by(builds: &[&Survey]) -> Self {
        let size = builds.iter().map(|build| build.size).min().unwrap_or(1);
        let iterations =
            builds.iter().map(|build| u64::from(build.size) * u64::from(build.samples));
        let samples = iterations.min().unwrap_or(1) / u64::from(size);
        Self { size, samples: samples as u32, threads: builds[0].threads }
    }

    pub(super) fn can_be_shared(a: &Survey, b: &Survey) -> bool {
        let is_far_slower = |slow: &Survey, fast: &Survey| {
            let clock_ns = CLOCK_OVERHEAD * slow.precision_ns / f64::from(slow.size);
            // Both the median and the mean must show it, since one disturbed run can move either.
            let slow_ns = slow.iteration_ns.min(slow.mean_ns) - clock_ns;
            slow_ns > FAR_SLOWER * fast.iteration_ns.max(fast.mean_ns).max(1.0)
        };
        (&a.bench.name, a.threads) == (&b.bench.name, b.threads)
            && !is_far_slower(a, b)
            && !is_far_slower(b, a)
    }
}

/// One build's benchmark, and the plan that it runs by.
#[derive(Clone)]
pub struct Replay {
    pub survey: Arc<Survey>,
    pub plan: Plan,
}

impl Replay {
    /// Plans a benchmark that is not compared with another build.
    pub fn new(survey: Survey) -> Self {
        Self { plan: Plan::shared_by(&[&survey]), survey: Arc::new(survey) }
    }

    /// From the start of one sample to the next.
    pub(super) fn period_ns(&self) -> f64 {
        self.survey.period_ns * f64::from(self.plan.size) / f64::from(self.survey.size)
    }

    /// The whole process, with its set-up.
    pub(super) fn expected_time(&self) -> Duration {
        let samples_ns = self.period_ns() * f64::from(self.plan.samples);
        Duration::from_secs_f64((self.survey.set_up_ns() + samples_ns) / 1e9)
    }

    /// `timeout` is added to twice the time that the author's run took.
    pub(super) fn request(&self, timeout: Duration) -> Request<'_> {
        let length = Length::Samples(self.plan.samples * self.plan.threads);
        let timeout = timeout.saturating_add(2 * self.survey.wall);
        Request { size: Some(self.plan.size), ..Request::new(&self.survey.bench, length, timeout) }
    }
}
