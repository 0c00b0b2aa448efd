//! Machine code: finding a function in an executable, and saying what its instructions do.

pub mod allocators;
mod binary;
mod callee;
mod calls;
pub mod changes;
mod decode;
pub mod diff;
mod frame;
mod function;
mod image;
mod imports;
mod layout;
mod lines;
mod listing;
pub mod llvm;
pub mod paths;
mod registers;
mod roles;
mod sources;
pub mod symbols;
mod trace;

pub use binary::{Binaries, Binary, WHY_MISSING};
pub use image::Symbol;
pub use layout::FileLayout;
pub use listing::{Instruction, Listing};
pub use sources::{Origin, Sources};
