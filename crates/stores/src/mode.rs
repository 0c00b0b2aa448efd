//! Store merging and vectorisation, on and off.

use std::sync::atomic::{Ordering, compiler_fence};

use crate::Probe;

/// Where a kernel has a compiler fence. A fence emits nothing, but no store is merged with
/// another across it, and a loop that holds one is not vectorised.
pub trait Mode {
    /// Whether a fence follows every partial store.
    const FENCED: bool = false;
    /// Whether a fence follows every whole value.
    const SCALAR: bool = false;

    /// The probe's kernel in this mode.
    fn kernel<Kernel>(probe: Probe<Kernel>) -> Kernel;

    /// Call after every partial store, the last too: an unrolled loop would otherwise merge it
    /// with the next value's first.
    #[inline(always)]
    fn after_partial_store() {
        if Self::FENCED {
            compiler_fence(Ordering::SeqCst);
        }
    }

    /// Call after every whole value.
    #[inline(always)]
    fn after_value() {
        if Self::SCALAR {
            compiler_fence(Ordering::SeqCst);
        }
    }
}

/// The compiler may merge and vectorise.
pub struct Plain;

/// The compiler may merge the stores of one value, but not vectorise.
pub struct Scalar;

/// The compiler may neither merge a value's partial stores nor vectorise them.
pub struct Fenced;

impl Mode for Plain {
    fn kernel<Kernel>(probe: Probe<Kernel>) -> Kernel {
        probe.plain
    }
}

impl Mode for Scalar {
    const SCALAR: bool = true;

    fn kernel<Kernel>(probe: Probe<Kernel>) -> Kernel {
        probe.scalar
    }
}

impl Mode for Fenced {
    const FENCED: bool = true;

    fn kernel<Kernel>(probe: Probe<Kernel>) -> Kernel {
        probe.fenced
    }
}
