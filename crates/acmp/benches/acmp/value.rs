//! Registers `acmp::value::SIZE::FORM::PERCENT`, where PERCENT of the pairs are one object.

use std::rc::Rc;

use acmp::value;
use divan::Bencher;

use crate::{PERCENTS, time_pairs};

mod small {
    use super::*;

    #[divan::bench(args = PERCENTS)]
    fn derived(bencher: Bencher, same: usize) {
        time_pairs(bencher, &pairs(same), value::small::derived);
    }

    #[divan::bench(args = PERCENTS)]
    fn bytes(bencher: Bencher, same: usize) {
        time_pairs(bencher, &pairs(same), value::small::bytes);
    }

    #[divan::bench(args = PERCENTS)]
    fn rc(bencher: Bencher, same: usize) {
        time_pairs(bencher, &pairs(same), value::small::rc);
    }
}

mod large {
    use super::*;

    #[divan::bench(args = PERCENTS)]
    fn derived(bencher: Bencher, same: usize) {
        time_pairs(bencher, &pairs(same), value::large::derived);
    }

    #[divan::bench(args = PERCENTS)]
    fn bytes(bencher: Bencher, same: usize) {
        time_pairs(bencher, &pairs(same), value::large::bytes);
    }

    #[divan::bench(args = PERCENTS)]
    fn rc(bencher: Bencher, same: usize) {
        time_pairs(bencher, &pairs(same), value::large::rc);
    }
}

fn pairs<Value: From<u64>>(same: usize) -> Vec<(Rc<Value>, Rc<Value>)> {
    acmp::pairs(same, |number| Rc::new(number.into()))
}
