//! Registers `acmp::identity::FORM::PERCENT`, where PERCENT of the pairs are one object.

use std::any::Any;
use std::rc::Rc;
use std::sync::Arc;

use acmp::{Object, identity, pairs};
use divan::Bencher;

use crate::{PERCENTS, time_pairs};

#[divan::bench(args = PERCENTS)]
fn ptr(bencher: Bencher, same: usize) {
    let owners = counted(same);
    let pairs = Vec::from_iter(owners.iter().map(|(left, right)| (&**left, &**right)));
    time_pairs(bencher, &pairs, identity::ptr);
}

#[divan::bench(args = PERCENTS)]
fn rc(bencher: Bencher, same: usize) {
    time_pairs(bencher, &counted(same), identity::rc);
}

#[divan::bench(args = PERCENTS)]
fn arc(bencher: Bencher, same: usize) {
    time_pairs(bencher, &pairs(same, |number| Arc::new(Object(number))), identity::arc);
}

#[divan::bench(args = PERCENTS)]
fn dyn_addr_eq(bencher: Bencher, same: usize) {
    time_pairs(bencher, &as_dyn(&counted(same)), identity::dyn_addr_eq);
}

#[divan::bench(args = PERCENTS)]
fn dyn_eq(bencher: Bencher, same: usize) {
    time_pairs(bencher, &as_dyn(&counted(same)), identity::dyn_eq);
}

fn counted(same: usize) -> Vec<(Rc<Object>, Rc<Object>)> {
    pairs(same, |number| Rc::new(Object(number)))
}

fn as_dyn(owners: &[(Rc<Object>, Rc<Object>)]) -> Vec<(&dyn Any, &dyn Any)> {
    owners.iter().map(|(left, right)| (&**left as &dyn Any, &**right as &dyn Any)).collect()
}
