//! Counts the pairs that point to one object.

use std::any::Any;
use std::rc::Rc;
use std::sync::Arc;

use crate::Object;
use crate::pairs::count;

/// `ptr::eq` on references.
#[inline(never)]
pub fn ptr(pairs: &[(&Object, &Object)]) -> usize {
    count(pairs, |&left, &right| std::ptr::eq(left, right))
}

/// `Rc::ptr_eq`.
#[inline(never)]
pub fn rc(pairs: &[(Rc<Object>, Rc<Object>)]) -> usize {
    count(pairs, Rc::ptr_eq)
}

/// `Arc::ptr_eq`.
#[inline(never)]
pub fn arc(pairs: &[(Arc<Object>, Arc<Object>)]) -> usize {
    count(pairs, Arc::ptr_eq)
}

/// `ptr::addr_eq` on `dyn` references, which ignores their vtables.
#[inline(never)]
pub fn dyn_addr_eq(pairs: &[(&dyn Any, &dyn Any)]) -> usize {
    count(pairs, |&left, &right| std::ptr::addr_eq(left, right))
}

/// `ptr::eq` on `dyn` references, which compares their vtables too. One type can have several, so
/// this can miss an object that was made `dyn` in two places.
#[inline(never)]
pub fn dyn_eq(pairs: &[(&dyn Any, &dyn Any)]) -> usize {
    count(pairs, |&left, &right| std::ptr::eq(left, right))
}
