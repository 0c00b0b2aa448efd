//! Registers `inline::width::WORK::FORM::BYTES`.

use divan::{Bencher, black_box};
use inline::width::{Entry, entries};

/// A million of the widest would take a gigabyte.
const SIZE: usize = 10_000;

macro_rules! widths {
    ($($module:ident $bytes:literal)+) => {
        mod scan {
            widths!(@form scan flattened std::convert::identity; $($module $bytes)+);
            widths!(@form scan boxed Box::new; $($module $bytes)+);
        }

        mod sort {
            widths!(@form sort flattened std::convert::identity; $($module $bytes)+);
            widths!(@form sort boxed Box::new; $($module $bytes)+);
        }
    };
    (@form $work:ident $form:ident $hold:expr; $($module:ident $bytes:literal)+) => {
        #[divan::bench(args = [$($bytes),+], sample_count = crate::SAMPLES)]
        fn $form(bencher: divan::Bencher, bytes: usize) {
            match bytes {
                $($bytes => {
                    let entries = super::entries(super::SIZE, |_| $hold([7; $bytes / 8]));
                    super::$work(bencher, entries, inline::width::$module::$form::$work);
                })+
                _ => unreachable!("the arguments come from the same rows"),
            }
        }
    };
}

inline::each_width!(widths);

fn scan<V>(bencher: Bencher, entries: Vec<Entry<V>>, kernel: fn(&[Entry<V>]) -> u32) {
    crate::time(bencher, SIZE, || kernel(black_box(&entries)));
}

/// Sorts by each key in turn, so that every iteration finds the entries shuffled.
fn sort<V>(bencher: Bencher, mut entries: Vec<Entry<V>>, kernel: fn(&mut [Entry<V>], bool)) {
    let mut by_second = false;
    crate::time(bencher, SIZE, || {
        by_second = !by_second;
        kernel(black_box(&mut entries), by_second);
    });
}
