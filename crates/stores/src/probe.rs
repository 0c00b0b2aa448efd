//! Turns a table of probes into kernels, and hands its rows to the tests and the benchmarks.

/// A probe's name and kernels.
#[derive(Clone, Copy, Debug)]
pub struct Probe<Kernel> {
    /// The name within its group.
    pub name: &'static str,
    /// The kernel as one would write it.
    pub plain: Kernel,
    /// The kernel with a fence after every whole value.
    pub scalar: Kernel,
    /// The kernel with a fence after every partial store.
    pub fenced: Kernel,
}

impl<Kernel: Copy> Probe<Kernel> {
    /// The kernel of each mode.
    pub fn kernels(&self) -> [Kernel; 3] {
        [self.plain, self.scalar, self.fenced]
    }
}

/// Defines a module of kernels for each row, in which `M` is the mode. The tests get the rows
/// from the constant `$table`, and the benchmarks from the macro `$names`.
macro_rules! probes {
    (
        $table:ident, $names:ident: fn($input:ty, $output:ty);
        $($(#[$doc:meta])* $name:ident = $body:expr;)+
    ) => {
        /// Every probe of this group that has this signature.
        pub const $table: &[crate::Probe<fn($input, $output) -> usize>] = &[$($name::PROBE),+];

        export_names!($names: $($name)+);

        $($(#[$doc])* pub mod $name {
            use super::*;

            /// This probe's kernels.
            pub const PROBE: crate::Probe<fn($input, $output) -> usize> =
                crate::Probe { name: stringify!($name), plain, scalar, fenced };

            kernel!(plain: Plain, fn($input, $output) = $body);
            kernel!(scalar: Scalar, fn($input, $output) = $body);
            kernel!(fenced: Fenced, fn($input, $output) = $body);
        })+
    };
}

/// Kernels are not generic: an exported function keeps a symbol of its own even when LLVM folds
/// it into another, so its machine code can be found by name.
macro_rules! kernel {
    ($kernel:ident: $mode:ident, fn($input:ty, $output:ty) = $body:expr) => {
        #[doc = concat!("The kernel in `", stringify!($mode), "` mode.")]
        #[inline(never)]
        pub fn $kernel(input: $input, dst: $output) -> usize {
            type M = crate::$mode;
            $body(input, dst)
        }
    };
}

/// Defines a macro `$names`, such that `$names!(then(args))` is `then! { (args) NAME… }`.
macro_rules! export_names {
    ($names:ident: $($name:ident)+) => {
        #[doc(hidden)]
        #[macro_export]
        macro_rules! $names {
            ($then:ident $args:tt) => {
                $then! { $args $($name)+ }
            };
        }
    };
}
