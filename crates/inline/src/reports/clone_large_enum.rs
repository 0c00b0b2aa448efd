//! Does the derived `clone` of a large enum copy its plain variants in one way?
//! <https://github.com/rust-lang/rust/issues/47796>

/// Only `Boxed` owns anything.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "the variants mean nothing")]
pub enum Token {
    Empty,
    Flag(bool),
    Byte(u8),
    Short(u16),
    Int(u32),
    Long(u64),
    Char(char),
    Range(u32, u32),
    Colour(u8, u8, u8),
    Span(u16, u64),
    Boxed(Box<u64>),
}

/// The derived clone: a case for each variant.
#[inline(never)]
pub fn reported(token: &Token) -> Token {
    token.clone()
}

/// One case for the box, and one copy for all the rest.
#[inline(never)]
pub fn twin(token: &Token) -> Token {
    match token {
        Token::Boxed(value) => Token::Boxed(value.clone()),
        // SAFETY: every other variant holds only `Copy` fields, so nothing is dropped twice.
        plain => unsafe { std::ptr::read(plain) },
    }
}

#[test]
fn both_keep_every_variant() {
    use Token::*;
    let plain = [Empty, Flag(true), Byte(1), Short(2), Int(3), Long(4), Char('5'), Range(6, 7)];
    for token in plain.iter().chain(&[Colour(8, 9, 10), Span(11, 12), Boxed(Box::new(13))]) {
        assert_eq!([&reported(token), &twin(token)], [token; 2]);
    }
}
