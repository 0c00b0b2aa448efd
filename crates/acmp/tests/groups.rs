//! Every form of `identity`, `value` and `elision` gives the right answer.

use std::any::Any;
use std::rc::Rc;
use std::sync::Arc;

use acmp::value::{large, small};
use acmp::{Object, PAIRS, elision, identity, pairs};

#[test]
fn identity_counts_the_pairs_of_one_object_however_alike_the_others_are() {
    for same in 0..=PAIRS {
        let counted = pairs(same, |_| Rc::new(Object(0)));
        let thin = Vec::from_iter(counted.iter().map(|(left, right)| (&**left, &**right)));
        let objects = Vec::from_iter(counted.iter().flat_map(|(left, right)| [left, right]));
        let objects = Vec::from_iter(objects.iter().map(|&object| &**object as &dyn Any));
        let wide = Vec::from_iter(objects.chunks(2).map(|pair| (pair[0], pair[1])));
        let counts = [
            identity::ptr(&thin),
            identity::rc(&counted),
            identity::arc(&pairs(same, |_| Arc::new(Object(0)))),
            identity::dyn_addr_eq(&wide),
            identity::dyn_eq(&wide),
        ];
        assert_eq!(counts, [same; 5]);
    }
}

#[test]
fn value_counts_equal_values_wherever_they_lie() {
    type Kernel<T> = fn(&[(Rc<T>, Rc<T>)]) -> usize;
    fn check<T: From<u64>>(kernels: [Kernel<T>; 3]) {
        for same in 0..=PAIRS {
            let distinct = pairs(same, |number| Rc::new(number.into()));
            assert_eq!(kernels.map(|kernel| kernel(&distinct)), [same; 3]);
            let alike = pairs(same, |_| Rc::new(7.into()));
            assert_eq!(kernels.map(|kernel| kernel(&alike)), [PAIRS; 3]);
        }
    }
    check([small::derived, small::bytes, small::rc]);
    check([large::derived, large::bytes, large::rc]);
}

#[test]
fn each_temporary_and_its_twin_give_the_same_answer() {
    use elision::{boxed, rc, string, vec};
    for (value, picked, digit) in [(4, 4, b'4'), (5, !5, b'5'), (26, 13, b'a'), (15, 30, b'f')] {
        let doubling = [boxed::temporary, boxed::twin, rc::temporary, rc::twin];
        assert_eq!(doubling.map(|kernel| kernel(value)), [2 * value; 4]);
        assert_eq!([vec::temporary(value), vec::twin(value)], [picked; 2]);
        assert_eq!([string::temporary(value), string::twin(value)], [digit.into(); 2]);
    }
}
