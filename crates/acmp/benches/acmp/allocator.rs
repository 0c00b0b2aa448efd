//! The global allocator, chosen by feature. With both features on, mimalloc wins. With no feature,
//! it is the one that any program gets.
#![cfg(any(feature = "mimalloc", feature = "jemalloc", feature = "count-allocations"))]

#[cfg(feature = "mimalloc")]
use mimalloc::MiMalloc as Chosen;
#[cfg(not(any(feature = "mimalloc", feature = "jemalloc")))]
use std::alloc::System as Chosen;
#[cfg(all(feature = "jemalloc", not(feature = "mimalloc")))]
use tikv_jemallocator::Jemalloc as Chosen;

#[cfg(not(feature = "count-allocations"))]
#[global_allocator]
static ALLOCATOR: Chosen = Chosen;

#[cfg(feature = "count-allocations")]
#[global_allocator]
static ALLOCATOR: divan::AllocProfiler<Chosen> = divan::AllocProfiler::new(Chosen);
