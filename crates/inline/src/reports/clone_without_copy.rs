//! Is the derived `clone` of a struct of plain fields a plain copy, without `Copy`?
//! <https://github.com/rust-lang/rust/issues/128081>

/// Nine bytes of fields in twelve.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Section(u8, u32, u16, u8, bool);

/// Defines the same large struct with other derives.
macro_rules! header {
    ($name:ident: $($derive:ident),+) => {
        #[doc = concat!("With `", stringify!($($derive),+), "`.")]
        #[derive($($derive),+, Debug, PartialEq)]
        #[repr(C)]
        pub struct $name(u8, Section, u16, [Section; 8], bool, [u16; 32], u8, u64, Section, u8);

        impl From<u8> for $name {
            fn from(n: u8) -> Self {
                let section = Section(n, 1, 2, 3, true);
                Self(n, section, 4, [section; 8], false, [n.into(); 32], 5, 6, section, !n)
            }
        }
    };
}

header!(Cloned: Clone);
header!(Copied: Clone, Copy);

/// Clones a struct that is not `Copy`.
#[inline(never)]
pub fn reported(value: &Cloned) -> Cloned {
    value.clone()
}

/// Copies one that is.
#[inline(never)]
pub fn twin(value: &Copied) -> Copied {
    *value
}

#[test]
fn both_keep_every_field() {
    for seed in 0..=255 {
        assert_eq!(reported(&seed.into()), seed.into());
        assert_eq!(twin(&seed.into()), seed.into());
    }
}
