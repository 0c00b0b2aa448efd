//! The size of a function's stack frame.

use super::decode::{Address, Decoded, Flow, Register};

/// The instructions of a loop that touches each page of a large frame.
const PROBE_LOOP_LENGTH: usize = 4;

/// The most bytes that the function uses below the stack pointer that it starts with.
pub fn stack_bytes(code: &[&Decoded]) -> u64 {
    let (mut depth, mut deepest) = (0, 0);
    // A large frame is claimed in a loop, up to a limit that was worked out in another register.
    let mut loop_limit = 0;
    for (index, instruction) in code.iter().enumerate() {
        for access in &instruction.accesses {
            // A function that calls nothing may use the bytes below without claiming them.
            if let Address::Based { base: Register::StackPointer, offset: Some(offset) } =
                access.address
            {
                deepest = deepest.max(depth - offset.min(0));
            }
        }
        match instruction.subtracts {
            Some((Register::StackPointer, bytes)) => {
                let repeats = code[index..].iter().take(PROBE_LOOP_LENGTH).any(
                    |later| matches!(later.flow, Flow::Branch(to) if to == instruction.address),
                );
                depth = (depth + if repeats { loop_limit } else { bytes }).max(0);
                deepest = deepest.max(depth);
            }
            Some((_, bytes)) => loop_limit = bytes,
            None => {}
        }
    }
    deepest as u64
}
