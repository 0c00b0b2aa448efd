//! From what width on does it pay to box a value, so that the small fields beside it lie close?

/// Two small keys beside a value, which is an array of words or a box of one.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry<Value> {
    /// Independent of each other, so that sorting by one shuffles the other.
    pub keys: [u32; 2],
    /// Never read by a kernel, but moved by a sort.
    pub value: Value,
}

/// `size` entries with seeded keys. `value` is given the entry's keys.
pub fn entries<Value>(size: usize, value: impl Fn([u32; 2]) -> Value) -> Vec<Entry<Value>> {
    let mut rng = fastrand::Rng::with_seed(crate::SEED);
    let keys = (0..size).map(|_| [rng.u32(..), rng.u32(..)]);
    keys.map(|keys| Entry { keys, value: value(keys) }).collect()
}

macro_rules! kernels {
    ($form:ident: $value:ty) => {
        #[doc = concat!("The value is ", stringify!($form), ".")]
        pub mod $form {
            use crate::width::Entry;

            /// The wrapping sum of every first key.
            #[inline(never)]
            pub fn scan(entries: &[Entry<$value>]) -> u32 {
                entries.iter().fold(0, |sum, entry| sum.wrapping_add(entry.keys[0]))
            }

            /// Sorts by the first key or the second.
            #[inline(never)]
            pub fn sort(entries: &mut [Entry<$value>], by_second: bool) {
                entries.sort_unstable_by_key(|entry| entry.keys[usize::from(by_second)]);
            }
        }
    };
}

/// Defines each width's kernels, and `each_width!(then)`, which hands the same rows to the macro
/// `then` of the benchmarks or the tests.
macro_rules! widths {
    ($($module:ident $bytes:literal)+) => {
        $(
            #[doc = concat!("Values of ", $bytes, " bytes.")]
            pub mod $module {
                kernels!(flattened: [u64; $bytes / 8]);
                kernels!(boxed: Box<[u64; $bytes / 8]>);
            }
        )+

        #[doc(hidden)]
        #[macro_export]
        macro_rules! each_width {
            ($then:ident) => {
                $then! { $($module $bytes)+ }
            };
        }
    };
}

widths! {
    of_8 8
    of_16 16
    of_32 32
    of_64 64
    of_128 128
    of_256 256
    of_512 512
    of_1024 1024
}
