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

#[inline(always)]
fn scan<Value>(entries: &[Entry<Value>]) -> u32 {
    entries.iter().fold(0, |sum, entry| sum.wrapping_add(entry.keys[0]))
}

#[inline(always)]
fn sort<Value>(entries: &mut [Entry<Value>], by_second: bool) {
    entries.sort_unstable_by_key(|entry| entry.keys[usize::from(by_second)]);
}

/// The kernels for one kind of value.
pub struct Kernels<Value> {
    /// Makes a value from an entry's keys.
    pub value: fn([u32; 2]) -> Value,
    /// The wrapping sum of every first key.
    pub scan: fn(&[Entry<Value>]) -> u32,
    /// Sorts by the first key or, if told to, the second.
    pub sort: fn(&mut [Entry<Value>], bool),
}

/// A width, as a type.
pub struct Bytes<const BYTES: usize>;

/// Leads from a width to its kernels, which are not generic, so that each has a symbol.
pub trait Width {
    /// An array of words of that width.
    type Value: Clone + PartialEq;
    /// For a value in the entry itself.
    const FLATTENED: Kernels<Self::Value>;
    /// For a value in a box.
    const BOXED: Kernels<Box<Self::Value>>;
}

/// Defines the module `$form`, with [`scan`] and [`sort`] for one type of value.
macro_rules! kernels {
    ($form:ident: $value:ty) => {
        #[doc = concat!("The value is ", stringify!($form), ".")]
        pub mod $form {
            use crate::width::{self, Entry};

            /// See [`Kernels::scan`](width::Kernels::scan).
            #[inline(never)]
            pub fn scan(entries: &[Entry<$value>]) -> u32 {
                width::scan(entries)
            }

            /// See [`Kernels::sort`](width::Kernels::sort).
            #[inline(never)]
            pub fn sort(entries: &mut [Entry<$value>], by_second: bool) {
                width::sort(entries, by_second)
            }
        }
    };
}

/// Defines a module of kernels for each width, and its [`Width`].
macro_rules! widths {
    ($($module:ident = $bytes:literal),+) => {
        /// The bytes of each value that is measured.
        pub const WIDTHS: &[usize] = &[$($bytes),+];

        $(#[doc = concat!("Values of ", $bytes, " bytes.")]
        pub mod $module {
            kernels!(flattened: [u64; $bytes / 8]);
            kernels!(boxed: Box<[u64; $bytes / 8]>);
        }

        impl Width for Bytes<$bytes> {
            type Value = [u64; $bytes / 8];
            const FLATTENED: Kernels<Self::Value> = Kernels {
                value: |keys| [keys[0].into(); $bytes / 8],
                scan: $module::flattened::scan,
                sort: $module::flattened::sort,
            };
            const BOXED: Kernels<Box<Self::Value>> = Kernels {
                value: |keys| Box::new([keys[0].into(); $bytes / 8]),
                scan: $module::boxed::scan,
                sort: $module::boxed::sort,
            };
        })+
    };
}

widths!(
    of_8 = 8,
    of_16 = 16,
    of_32 = 32,
    of_64 = 64,
    of_128 = 128,
    of_256 = 256,
    of_512 = 512,
    of_1024 = 1024
);
