//! Registers each report as `acmp::reports::NAME::reported` and `…::twin`.

use divan::black_box;

/// A row gives the inputs, which are made once, and the arguments of each call.
macro_rules! reports {
    ($($name:ident $inputs:tt $arguments:tt;)+) => {$(
        mod $name {
            use super::*;

            reports!(@one $name::reported $inputs $arguments);
            reports!(@one $name::twin $inputs $arguments);
        }
    )+};
    (@one $name:ident::$kernel:ident { $($input:pat = $value:expr),* } ($($argument:expr),+)) => {
        #[divan::bench]
        fn $kernel(bencher: divan::Bencher) {
            $(let $input = $value;)*
            crate::warm_then_time(bencher, || {
                // Divan would drop a returned box outside the timed region.
                black_box(acmp::reports::$name::$kernel($(black_box($argument)),+));
            });
        }
    };
}

reports! {
    cloned_string { text = String::from("a few words") } (&text);
    collected_length { values = [1, 2, 3] } (&values);
    compared_then_read { other = Box::new(7) } (7, &*other, drop);
    pushed_once {} (7);
    rc_clone_drop { shared = std::rc::Rc::new(7) } (&shared);
    summed_vec {} (7, std::convert::identity);
    temporary_boxes {} (3, 4);
    zeroed_vec {} (15);
}
