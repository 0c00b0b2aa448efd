//! Registers `acmp::elision::KIND::temporary` and `…::twin`.

use acmp::elision;
use divan::{Bencher, black_box};

mod boxed {
    use super::*;

    #[divan::bench]
    fn temporary(bencher: Bencher) {
        time(bencher, elision::boxed::temporary);
    }

    #[divan::bench]
    fn twin(bencher: Bencher) {
        time(bencher, elision::boxed::twin);
    }
}

mod rc {
    use super::*;

    #[divan::bench]
    fn temporary(bencher: Bencher) {
        time(bencher, elision::rc::temporary);
    }

    #[divan::bench]
    fn twin(bencher: Bencher) {
        time(bencher, elision::rc::twin);
    }
}

mod vec {
    use super::*;

    #[divan::bench]
    fn temporary(bencher: Bencher) {
        time(bencher, elision::vec::temporary);
    }

    #[divan::bench]
    fn twin(bencher: Bencher) {
        time(bencher, elision::vec::twin);
    }
}

mod string {
    use super::*;

    #[divan::bench]
    fn temporary(bencher: Bencher) {
        time(bencher, elision::string::temporary);
    }

    #[divan::bench]
    fn twin(bencher: Bencher) {
        time(bencher, elision::string::twin);
    }
}

fn time(bencher: Bencher, kernel: impl Fn(u64) -> u64) {
    suite::timing::warm_then_time(bencher, || kernel(black_box(7)));
}
