//! Where an array's wrappers lie in memory.

use crate::SEED;

/// A kernel over an array of `Element`.
type Kernel<Element> = fn(&[Element]) -> u64;

/// A way to lay out an array of wrappers.
pub trait Placement {
    /// What the array holds for a wrapper `W`.
    type Element<W>;

    /// Builds the array.
    fn place<W>(wrappers: impl ExactSizeIterator<Item = W>) -> Vec<Self::Element<W>>;

    /// Picks the one of a flow's kernels that reads this layout.
    fn kernel<W>(heap: Kernel<Box<W>>, contiguous: Kernel<W>) -> Kernel<Self::Element<W>>;
}

/// Boxed wrappers, allocated in order, as in Java.
pub struct Heap;

/// Boxed wrappers, shuffled as in an aged heap.
pub struct Scattered;

/// Wrappers in the array itself, as Rust is usually written.
pub struct Contiguous;

impl Placement for Heap {
    type Element<W> = Box<W>;

    fn place<W>(wrappers: impl ExactSizeIterator<Item = W>) -> Vec<Box<W>> {
        // The array first: a large request makes glibc coalesce the small blocks that an earlier
        // benchmark freed, which it would otherwise hand back in that benchmark's order.
        let mut array = Vec::with_capacity(wrappers.len());
        array.extend(wrappers.map(Box::new));
        array
    }

    fn kernel<W>(heap: Kernel<Box<W>>, _: Kernel<W>) -> Kernel<Box<W>> {
        heap
    }
}

impl Placement for Scattered {
    type Element<W> = Box<W>;

    fn place<W>(wrappers: impl ExactSizeIterator<Item = W>) -> Vec<Box<W>> {
        let mut array = Heap::place(wrappers);
        fastrand::Rng::with_seed(SEED).shuffle(&mut array);
        array
    }

    fn kernel<W>(heap: Kernel<Box<W>>, _: Kernel<W>) -> Kernel<Box<W>> {
        heap
    }
}

impl Placement for Contiguous {
    type Element<W> = W;

    fn place<W>(wrappers: impl ExactSizeIterator<Item = W>) -> Vec<W> {
        wrappers.collect()
    }

    fn kernel<W>(_: Kernel<Box<W>>, contiguous: Kernel<W>) -> Kernel<W> {
        contiguous
    }
}
