//! The kernels. `left` has the target on the left of the comparison; `right` on the right.

pub mod elision;
pub mod identity;
pub mod reports;
pub mod value;

use std::hint::black_box;
use std::ptr;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicPtr, Ordering};

use crate::Object;

#[inline(always)]
fn same(a: &Object, b: &Object) -> bool {
    ptr::eq(a, b)
}

/// A fresh `Box`. Java: `ACmpBarriersKnownNew`.
pub mod known_new {
    use super::*;

    /// Is `target == fresh` folded?
    #[inline(never)]
    pub fn left(target: &Object) -> bool {
        let fresh = Box::new(Object(0));
        same(target, &fresh)
    }

    /// Is `fresh == target` folded?
    #[inline(never)]
    pub fn right(target: &Object) -> bool {
        let fresh = Box::new(Object(0));
        same(&fresh, target)
    }
}

/// A fresh `Rc`.
pub mod known_new_rc {
    use super::*;

    /// Is `target == fresh` folded?
    #[inline(never)]
    pub fn left(target: &Rc<Object>) -> bool {
        let fresh = Rc::new(Object(0));
        Rc::ptr_eq(target, &fresh)
    }

    /// Is `fresh == target` folded?
    #[inline(never)]
    pub fn right(target: &Rc<Object>) -> bool {
        let fresh = Rc::new(Object(0));
        Rc::ptr_eq(&fresh, target)
    }
}

/// A fresh `Arc`.
pub mod known_new_arc {
    use super::*;

    /// Is `target == fresh` folded?
    #[inline(never)]
    pub fn left(target: &Arc<Object>) -> bool {
        let fresh = Arc::new(Object(0));
        Arc::ptr_eq(target, &fresh)
    }

    /// Is `fresh == target` folded?
    #[inline(never)]
    pub fn right(target: &Arc<Object>) -> bool {
        let fresh = Arc::new(Object(0));
        Arc::ptr_eq(&fresh, target)
    }
}

/// A fresh local.
pub mod known_new_stack {
    use super::*;

    /// Is `target == fresh` folded?
    #[inline(never)]
    pub fn left(target: &Object) -> bool {
        let fresh = Object(0);
        same(target, &fresh)
    }

    /// Is `fresh == target` folded?
    #[inline(never)]
    pub fn right(target: &Object) -> bool {
        let fresh = Object(0);
        same(&fresh, target)
    }
}

/// Where [`known_new_static`] finds its target.
pub static TARGET: AtomicPtr<Object> = AtomicPtr::new(ptr::null_mut());

/// Is a comparison of a fresh box with a pointer that is loaded from a `static` folded? It is the
/// one kind of existing pointer that LLVM takes to differ from an allocation that does not escape.
#[inline(never)]
pub fn known_new_static(_target: &Object) -> bool {
    let fresh = Box::new(Object(0));
    ptr::eq(TARGET.load(Ordering::Relaxed), &*fresh)
}

/// Is a comparison of two fresh boxes folded?
#[inline(never)]
pub fn both_new(_target: &Object) -> bool {
    let (first, second) = (Box::new(Object(0)), Box::new(Object(0)));
    same(&first, &second)
}

/// Is a comparison of a fresh box with null folded?
#[inline(never)]
pub fn known_null(_target: &Object) -> bool {
    let fresh = Box::new(Object(0));
    ptr::eq(&*fresh, ptr::null())
}

/// What the probes are read against.
pub mod control {
    use super::*;

    /// The call alone: what a folded probe costs.
    #[inline(never)]
    pub fn call(_target: &Object) -> bool {
        false
    }

    /// A comparison of two live objects.
    #[inline(never)]
    pub fn existing(target: &Object, other: &Object) -> bool {
        same(target, other)
    }

    /// The allocation forced: what an unfolded probe costs.
    #[inline(never)]
    pub fn escaped(target: &Object) -> bool {
        let fresh = black_box(Box::new(Object(0)));
        same(target, &fresh)
    }
}
