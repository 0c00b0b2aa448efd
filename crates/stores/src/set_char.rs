//! Writes 16-bit code units, last to first, and returns the final offset.

use zerocopy::{BE, LE};

use crate::loops::{packed, strided};
use crate::writers::{Bytes, Raw, View};

probes! {
    PROBES: fn(&[u16], &mut [u8]);

    /// Checked big-endian bytes.
    be_bytes = packed::<_, Bytes<BE>, M>;
    /// The same, writing two bytes and skipping two. Java: `setCharBS`.
    be_bytes_strided = strided::<_, Bytes<BE>, M>;
    /// One checked big-endian store. Java: `setCharBV`.
    be_view = packed::<_, View<BE>, M>;
    /// Checked little-endian bytes.
    le_bytes = packed::<_, Bytes<LE>, M>;
    /// The same, writing two bytes and skipping two. Java: `setCharLS`.
    le_bytes_strided = strided::<_, Bytes<LE>, M>;
    /// One checked little-endian store. Java: `setCharLV`.
    le_view = packed::<_, View<LE>, M>;
    /// One unchecked store. Java: `setCharC`.
    raw = packed::<_, Raw, M>;
}
