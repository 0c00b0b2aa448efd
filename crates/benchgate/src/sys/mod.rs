//! The operating system: child processes, CPUs, files, the console and text.

pub mod console;
pub mod cpu;
pub mod files;
pub mod machine;
pub mod process;
pub mod text;
pub mod threads;
