//! Turns a table of probes into kernels, and hands its rows to the tests and the benchmarks.

use std::fmt;

/// A probe's name, and its kernel in each [`Mode`](crate::Mode).
#[derive(Clone, Copy, Debug)]
pub struct Probe<Kernel> {
    /// The name within its group.
    pub name: &'static str,
    /// See [`Plain`](crate::Plain).
    pub plain: Kernel,
    /// See [`Scalar`](crate::Scalar).
    pub scalar: Kernel,
    /// See [`Rolled`](crate::Rolled).
    pub rolled: Kernel,
    /// See [`Fenced`](crate::Fenced).
    pub fenced: Kernel,
}

impl<Kernel: Copy> Probe<Kernel> {
    /// The kernel of each mode.
    pub fn kernels(&self) -> [Kernel; 4] {
        [self.plain, self.scalar, self.rolled, self.fenced]
    }

    /// Each of these probes in each mode.
    pub fn variants(probes: &[Self]) -> Vec<Variant<Kernel>> {
        let of = |probe: &Self| {
            let (modes, name) = (["Plain", "Scalar", "Rolled", "Fenced"], probe.name);
            modes.into_iter().zip(probe.kernels()).map(move |(mode, kernel)| Variant {
                name,
                mode,
                kernel,
            })
        };
        probes.iter().flat_map(of).collect()
    }
}

/// One kernel, as the argument of a benchmark. It is shown as `PROBE::MODE`.
#[derive(Clone, Copy)]
pub struct Variant<Kernel> {
    name: &'static str,
    mode: &'static str,
    /// The function to time.
    pub kernel: Kernel,
}

impl<Kernel: Copy> Variant<Kernel> {
    /// Reads have only the mode `Plain`.
    pub fn of_readers(readers: &[(&'static str, Kernel)]) -> Vec<Self> {
        readers.iter().map(|&(name, kernel)| Self { name, mode: "Plain", kernel }).collect()
    }
}

impl<Kernel> fmt::Display for Variant<Kernel> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}::{}", self.name, self.mode)
    }
}

/// Defines a module for each row, with the row's function as a kernel in each mode `M`, and lists
/// them in the constant `$table`.
///
/// Kernels are not generic: an exported function keeps a symbol of its own even when LLVM folds
/// it into another, so its machine code can be found by name.
macro_rules! probes {
    (
        $table:ident: fn($input:ty, $output:ty);
        $($(#[$doc:meta])* $name:ident = $body:expr;)+
    ) => {
        /// Every probe of this group that has this signature.
        pub const $table: &[crate::Probe<fn($input, $output) -> usize>] = &[$($name::PROBE),+];

        $($(#[$doc])* pub mod $name {
            use super::*;

            /// This probe's kernels.
            pub const PROBE: crate::Probe<fn($input, $output) -> usize> =
                crate::Probe { name: stringify!($name), plain, scalar, rolled, fenced };

            /// The kernel as one would write it.
            #[inline(never)]
            pub fn plain(input: $input, dst: $output) -> usize {
                type M = crate::Plain;
                $body(input, dst)
            }

            /// It is not vectorised.
            #[inline(never)]
            pub fn scalar(input: $input, dst: $output) -> usize {
                type M = crate::Scalar;
                $body(input, dst)
            }

            /// Nor is it unrolled.
            #[inline(never)]
            pub fn rolled(input: $input, dst: $output) -> usize {
                type M = crate::Rolled;
                $body(input, dst)
            }

            /// Nor are its stores merged.
            #[inline(never)]
            pub fn fenced(input: $input, dst: $output) -> usize {
                type M = crate::Fenced;
                $body(input, dst)
            }
        })+
    };
}
