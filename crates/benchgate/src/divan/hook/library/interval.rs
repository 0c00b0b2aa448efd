//! What is known of a sample once it has ended.

/// One thread's part of a sample.
#[derive(Clone, Copy)]
pub struct Interval {
    pub start_ns: u64,
    pub end_ns: u64,
    /// How much of it the thread was ready to run, but did not.
    pub lost_ns: u64,
}

/// A sample that all its threads have ended.
pub struct Ended {
    pub ns: u64,
    pub lost_ns: u64,
    pub apart: bool,
}
