//! A missed optimisation that someone has reported, beside the code that they expected.

use std::fmt::{self, Debug, Display};
use std::hint::black_box;

use fastrand::Rng;

/// The cases of one iteration fit in a first-level cache, so that the code is timed and not memory.
const BYTES_OF_CASES: usize = 24 * 1024;
const MOST_CASES: usize = 2048;

/// Applies a pattern to each input, and writes each result to the output beside it.
type Kernel<Input, Output> = fn(&[Input], &mut [Output]);

/// One report. Its module also holds its symptom, as a rule in a comment.
pub struct Kernels<Input, Output> {
    /// The report's `module_path!()`.
    pub path: &'static str,
    /// Draws an input, and what its output holds beforehand.
    pub case: fn(&mut Rng) -> (Input, Output),
    /// The pattern of the report, written anew.
    pub reported: Kernel<Input, Output>,
    /// The same results, in the way that the reporter expected.
    pub twin: Kernel<Input, Output>,
}

/// The loop of a kernel. Each pass handles one case, so the two kernels differ only in `pattern`.
#[inline(always)]
pub fn each<Input, Output>(
    inputs: &[Input],
    outputs: &mut [Output],
    pattern: impl Fn(&Input, &mut Output),
) {
    for (input, output) in inputs.iter().zip(outputs) {
        pattern(input, output);
        crate::keep_loop_rolled();
    }
}

/// Random bytes.
pub fn bytes<const N: usize>(rng: &mut Rng) -> [u8; N] {
    std::array::from_fn(|_| rng.u8(..))
}

/// [`Kernels`] of any types.
pub trait Report: Sync {
    /// The name of its module.
    fn name(&self) -> &'static str;

    /// Draws the cases. Gives their number, and a function that runs one kernel on them all.
    fn prepare(&self, is_twin: bool) -> (usize, Box<dyn FnMut()>);

    /// Panics unless both kernels give the same outputs, and change some.
    fn assert_kernels_agree(&self);
}

impl<Input, Output> Kernels<Input, Output> {
    fn cases(&self, seed: u64) -> (Vec<Input>, Vec<Output>) {
        let count = (BYTES_OF_CASES / size_of::<(Input, Output)>()).min(MOST_CASES);
        let mut rng = Rng::with_seed(seed);
        (0..count).map(|_| (self.case)(&mut rng)).unzip()
    }
}

impl<Input: 'static, Output: Debug + PartialEq + 'static> Report for Kernels<Input, Output> {
    fn name(&self) -> &'static str {
        self.path.rsplit("::").next().unwrap_or(self.path)
    }

    fn prepare(&self, is_twin: bool) -> (usize, Box<dyn FnMut()>) {
        let kernel = if is_twin { self.twin } else { self.reported };
        let (inputs, mut outputs) = self.cases(0);
        (inputs.len(), Box::new(move || kernel(black_box(&inputs), black_box(&mut outputs))))
    }

    fn assert_kernels_agree(&self) {
        for seed in 0..2 {
            let [reported, twin] = [self.reported, self.twin].map(|kernel| {
                let (inputs, mut outputs) = self.cases(seed);
                kernel(&inputs, &mut outputs);
                outputs
            });
            for (index, (reported, twin)) in reported.iter().zip(&twin).enumerate() {
                assert_eq!(reported, twin, "{}, case {index} of seed {seed}", self.path);
            }
            assert!(twin != self.cases(seed).1, "{} changes no output", self.path);
        }
    }
}

/// One kernel of a report, as the argument of a benchmark. It is shown as `NAME::reported` or `NAME::twin`.
#[derive(Clone, Copy)]
pub struct Form {
    /// Whose kernel it is.
    pub report: &'static dyn Report,
    /// Which of the two.
    pub is_twin: bool,
}

impl Display for Form {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}::{}", self.report.name(), if self.is_twin { "twin" } else { "reported" })
    }
}

/// Both kernels of each report.
pub fn forms(reports: &'static [&'static dyn Report]) -> impl Iterator<Item = Form> {
    reports.iter().flat_map(|&report| [false, true].map(|is_twin| Form { report, is_twin }))
}

#[test]
fn kernels_that_differ_or_do_nothing_are_caught() {
    let copy: Kernel<u8, u8> = |inputs, outputs| outputs.copy_from_slice(inputs);
    let idle: Kernel<u8, u8> = |_, _| ();
    let agree = |reported, twin| {
        let report = Kernels { path: "a::b", case: |rng| (rng.u8(..), 0), reported, twin };
        std::panic::catch_unwind(|| report.assert_kernels_agree()).is_ok()
    };
    assert_eq!([agree(copy, copy), agree(copy, idle), agree(idle, idle)], [true, false, false]);
}
