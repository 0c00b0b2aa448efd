//! Writes the constant text `null` as four 16-bit units, a given number of times.
//!
//! Returns the final offset: in units for the `bytes` probes, in bytes for the others.

use zerocopy::{BE, LE};

use crate::loops::{nulls, nulls_by_unit};
use crate::writers::{Bytes, Raw, Unchecked, View};

probes! {
    PROBES: fn(usize, &mut [u8]);

    /// Eight checked bytes, big-endian. Java: `putChars4B`.
    be_bytes = nulls_by_unit::<u16, Bytes<BE>, M>;
    /// Eight unchecked bytes, big-endian. Java: `putChars4BU`.
    be_bytes_unchecked = nulls_by_unit::<u16, Unchecked<BE>, M>;
    /// Four checked big-endian units. Java: `putChars4BV`.
    be_view = nulls::<u16, View<BE>, M>;
    /// Eight checked bytes, little-endian. Java: `putChars4L`.
    le_bytes = nulls_by_unit::<u16, Bytes<LE>, M>;
    /// Eight unchecked bytes, little-endian. Java: `putChars4LU`.
    le_bytes_unchecked = nulls_by_unit::<u16, Unchecked<LE>, M>;
    /// Four checked little-endian units. Java: `putChars4LV`.
    le_view = nulls::<u16, View<LE>, M>;
    /// Four unchecked unsigned units. Java: `putChars4C`.
    raw_u16 = nulls::<u16, Raw, M>;
    /// Four unchecked signed units. Java: `putChars4S`.
    raw_i16 = nulls::<i16, Raw, M>;
}
