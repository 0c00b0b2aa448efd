//! Instructions in terms that both architectures share.

mod aarch64;
mod x86;

use anyhow::Result;

use crate::model::results::Direction;

#[derive(Clone, Copy)]
pub enum Isa {
    X86_64,
    Aarch64,
}

impl Isa {
    pub fn decode(
        self,
        bytes: &[u8],
        address: u64,
    ) -> Box<dyn Iterator<Item = Result<Decoded>> + '_> {
        match self {
            Self::X86_64 => Box::new(x86::decode(bytes, address)),
            Self::Aarch64 => Box::new(aarch64::decode(bytes, address)),
        }
    }
}

/// A general-purpose register, at any width.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Register {
    StackPointer,
    /// `rbp` or `x29`, which a function may also use for anything else.
    FramePointer,
    Numbered(u8),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Address {
    Fixed(u64),
    /// `offset` is `None` where another register adds to the base.
    Based {
        base: Register,
        offset: Option<i64>,
    },
    Other,
}

/// Where a value, or the destination of a jump, comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    /// The address itself.
    At(Address),
    /// The pointer that is stored there.
    Through(Address),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Flow {
    #[default]
    Next,
    Branch(u64),
    Jump(Source),
    Call(Source),
    Return,
    Trap,
}

/// How many values an instruction works on at once.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Lanes {
    #[default]
    One,
    /// A copy or bitwise logic on a whole vector register, which scalar float code uses too.
    Unspecified,
    Several,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Access {
    pub direction: Direction,
    pub bytes: u32,
    pub address: Address,
}

#[derive(Clone, Debug, Default)]
pub struct Decoded {
    pub address: u64,
    pub text: String,
    /// An address that the instruction mentions, and its text with `{}` in that place.
    pub mention: Option<(Address, String)>,
    pub flow: Flow,
    pub accesses: Vec<Access>,
    /// The registers that it changes.
    pub writes: Vec<Register>,
    /// The new value of one of them, if that could be a pointer worth following.
    pub assigns: Option<(Register, Source)>,
    /// A register that it lowers by a fixed amount, or raises by a negative one.
    pub subtracts: Option<(Register, i64)>,
    /// Whether it is an addition.
    pub adds: bool,
    pub lanes: Lanes,
    pub padding: bool,
}
