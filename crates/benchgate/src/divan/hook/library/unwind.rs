//! Walks the call stack with the system's unwinder, which needs no frame pointers.

use std::ffi::{c_int, c_void};

#[derive(Clone, Copy, PartialEq)]
pub struct Frame {
    /// Where it will go on: after its call, or at the instruction that a signal interrupted.
    pub address: u64,
    pub was_interrupted: bool,
    stack_pointer: u64,
}

impl Frame {
    pub const NONE: Self = Self { address: 0, was_interrupted: false, stack_pointer: 0 };
}

type Visit<'a> = &'a mut dyn FnMut(Frame) -> bool;

unsafe extern "C" {
    fn _Unwind_Backtrace(
        step: unsafe extern "C" fn(*mut c_void, *mut c_void) -> c_int,
        visit: *mut c_void,
    ) -> c_int;
    fn _Unwind_GetIPInfo(context: *mut c_void, was_interrupted: &mut c_int) -> u64;
    fn _Unwind_GetCFA(context: *mut c_void) -> u64;
}

/// Visits each frame from the innermost, for as long as `visit` returns true.
pub fn walk(mut visit: Visit) {
    unsafe extern "C" fn step(context: *mut c_void, visit: *mut c_void) -> c_int {
        const GO_ON: c_int = 0;
        const STOP: c_int = 5;
        let mut was_interrupted = 0;
        // SAFETY: the unwinder gave us the context, and passes on the pointer that `walk` gave it.
        let goes_on = unsafe {
            let address = _Unwind_GetIPInfo(context, &mut was_interrupted);
            let frame = Frame {
                address,
                was_interrupted: was_interrupted != 0,
                stack_pointer: _Unwind_GetCFA(context),
            };
            (*visit.cast::<Visit>())(frame)
        };
        if goes_on { GO_ON } else { STOP }
    }
    // SAFETY: `step` has the signature that the unwinder calls, and `visit` outlives the call.
    unsafe { _Unwind_Backtrace(step, (&raw mut visit).cast()) };
}
