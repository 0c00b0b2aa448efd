//! Tells one read of the clock from another, by the code that makes it and its stack frame.

use std::cell::Cell;
use std::sync::atomic::Ordering::Relaxed;

use super::protocol::Reads;
use super::{os, unwind};

/// How far up the stack to look for the return address of the caller's caller.
const SEARCHED_WORDS: usize = 512;

#[derive(Clone, Copy, PartialEq)]
pub struct Place {
    pub frame: u64,
    /// The sum of two return addresses. The standard library's one function makes every read,
    /// unless it is inlined, so either the first or the second tells the reads apart.
    pub site: u64,
}

thread_local! {
    /// For the first few callers of `clock_gettime`: the return address, and how many words above
    /// the caller's frame its own return address lies.
    static CALLERS: [Cell<(u64, Option<usize>)>; 16] = const { [const { Cell::new((0, None)) }; 16] };
}

impl Place {
    /// # Safety
    ///
    /// The arguments must be the stack pointer and return address of a call that is still open.
    pub unsafe fn of(frame: *const u64, return_address: u64) -> Self {
        let slot = CALLERS.with(|callers| {
            let known =
                callers.iter().find(|known| [0, return_address].contains(&known.get().0))?;
            if known.get().0 == 0 {
                // SAFETY: passed on from our caller.
                known.set((return_address, unsafe { find_slot(frame, return_address) }));
            }
            known.get().1
        });
        // SAFETY: the slot is in the caller's frame, which is the same size on every call.
        let outer = slot.map_or(0, |slot| unsafe { frame.add(slot).read_volatile() });
        Self { frame: frame as u64, site: return_address.wrapping_add(outer) }
    }
}

/// Unwinds once, which is slow, to learn where to look from then on.
unsafe fn find_slot(frame: *const u64, return_address: u64) -> Option<usize> {
    let (mut is_past_inner, mut outer) = (false, None);
    unwind::walk(&mut |caller| {
        outer = is_past_inner.then_some(caller.address);
        is_past_inner = caller.address == return_address;
        outer.is_none()
    });
    let outer = outer.filter(|&address| address != 0)?;
    // SAFETY: the unwinder found the value above `frame`, and the search stops there.
    (0..SEARCHED_WORDS).find(|&slot| unsafe { frame.add(slot).read_volatile() } == outer)
}

/// Notes a read, for `benchgate` to find the two that bound a sample. Returns its time.
pub fn note(reads: &Reads, place: Place) -> u64 {
    let noted = &reads.places[..reads.places.len().min(reads.count.load(Relaxed) as usize)];
    let earlier = noted.iter().find(|read| {
        read.site.load(Relaxed) == place.site && read.frame.load(Relaxed) == place.frame
    });
    let read = earlier.or_else(|| {
        let read = reads.places.get(reads.count.fetch_add(1, Relaxed) as usize)?;
        read.site.store(place.site, Relaxed);
        read.frame.store(place.frame, Relaxed);
        read.on_main_thread.store(u32::from(os::gettid() == os::getpid()), Relaxed);
        Some(read)
    });
    let now = os::now();
    if let Some(read) = read {
        read.count.fetch_add(1, Relaxed);
        read.latest_ns.store(now, Relaxed);
    }
    now
}
