//! Writes `u64` values, last to first, and returns the final offset.

use zerocopy::{BE, LE};

use crate::loops::{chunked, packed};
use crate::writers::{Bytes, Copied, Raw, Sliced, Swapped, Unchecked, View};

probes! {
    PROBES: fn(&[u64], &mut [u8]);

    /// Checked big-endian bytes. Java: `setLongB`.
    be_bytes = packed::<_, Bytes<BE>, M>;
    /// Unchecked big-endian bytes. Java: `setLongBU`.
    be_bytes_unchecked = packed::<_, Unchecked<BE>, M>;
    /// One checked big-endian store. Java: `setLongBV`.
    be_view = packed::<_, View<BE>, M>;
    /// Checked little-endian bytes. Java: `setLongL`.
    le_bytes = packed::<_, Bytes<LE>, M>;
    /// Unchecked little-endian bytes. Java: `setLongLU`.
    le_bytes_unchecked = packed::<_, Unchecked<LE>, M>;
    /// One checked little-endian store. Java: `setLongLV`.
    le_view = packed::<_, View<LE>, M>;
    /// Do a swap and checked big-endian bytes cancel? Java: `setLongRB`.
    swapped_be_bytes = packed::<_, Swapped<Bytes<BE>>, M>;
    /// Do a swap and unchecked big-endian bytes cancel? Java: `setLongRBU`.
    swapped_be_bytes_unchecked = packed::<_, Swapped<Unchecked<BE>>, M>;
    /// A swap, then checked little-endian bytes. Java: `setLongRL`.
    swapped_le_bytes = packed::<_, Swapped<Bytes<LE>>, M>;
    /// A swap, then unchecked little-endian bytes. Java: `setLongRLU`.
    swapped_le_bytes_unchecked = packed::<_, Swapped<Unchecked<LE>>, M>;
    /// A swap, then one unchecked store. Java: `setLongRU`.
    swapped_raw = packed::<_, Swapped<Raw>, M>;
    /// One unchecked store: what merging can reach. Java: `setLongU`.
    raw = packed::<_, Raw, M>;

    /// Slice once, then big-endian bytes.
    be_sliced = packed::<_, Sliced<BE>, M>;
    /// Slice once, then little-endian bytes.
    le_sliced = packed::<_, Sliced<LE>, M>;
    /// `to_be_bytes` and `copy_from_slice`.
    be_copied = packed::<_, Copied<BE>, M>;
    /// `to_le_bytes` and `copy_from_slice`.
    le_copied = packed::<_, Copied<LE>, M>;
    /// `to_be_bytes` into each of `chunks_exact_mut`.
    be_chunked = chunked::<_, BE, M>;
    /// `to_le_bytes` into each of `chunks_exact_mut`.
    le_chunked = chunked::<_, LE, M>;
}
