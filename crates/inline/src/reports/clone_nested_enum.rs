//! Is the derived `clone` of a nested enum a plain copy?
//! <https://github.com/rust-lang/rust/issues/69174>

/// Defines the same enums with other derives.
macro_rules! shapes {
    ($module:ident: $($derive:ident),+) => {
        #[doc = concat!("With `", stringify!($($derive),+), "`.")]
        #[expect(missing_docs, reason = "the variants mean nothing")]
        pub mod $module {
            #[derive($($derive),+, Debug, PartialEq)]
            pub enum Inner { Count(u8), Flag(bool) }

            #[derive($($derive),+, Debug, PartialEq)]
            pub enum Outer { Nested(Inner), Byte(u8) }

            impl From<u8> for Outer {
                fn from(seed: u8) -> Self {
                    match seed % 3 {
                        0 => Self::Nested(Inner::Count(seed)),
                        1 => Self::Nested(Inner::Flag(seed % 2 == 0)),
                        _ => Self::Byte(seed),
                    }
                }
            }
        }
    };
}

shapes!(cloned: Clone);
shapes!(copied: Clone, Copy);

/// Clones an enum that is not `Copy`.
#[inline(never)]
pub fn reported(value: &cloned::Outer) -> cloned::Outer {
    value.clone()
}

/// Copies one that is.
#[inline(never)]
pub fn twin(value: &copied::Outer) -> copied::Outer {
    *value
}

#[test]
fn both_keep_every_variant() {
    for seed in 0..=255 {
        assert_eq!(reported(&seed.into()), seed.into());
        assert_eq!(twin(&seed.into()), seed.into());
    }
}
