//! AArch64, by yaxpeax. It does not say what an instruction touches, so that is worked out from
//! the opcode and the operands.

use anyhow::{Result, anyhow};
use yaxpeax_arch::{Decoder, U8Reader};
use yaxpeax_arm::armv8::a64::{InstDecoder, Instruction, Opcode, Operand, SIMDSizeCode, SizeCode};

use super::{Access, Address, Decoded, Flow, Lanes, Register, Source};
use crate::model::results::Direction;

const NOP: [u8; 4] = 0xd503_201f_u32.to_le_bytes();

pub fn decode(bytes: &[u8], start: u64) -> impl Iterator<Item = Result<Decoded>> {
    bytes.chunks(4).zip((start..).step_by(4)).map(|(word, address)| {
        // Linkers pad with zeros.
        if word == [0; 4] {
            return Ok(Decoded { address, flow: Flow::Trap, padding: true, ..Decoded::default() });
        }
        let instruction = InstDecoder::default()
            .decode(&mut U8Reader::new(word))
            .ok()
            .filter(|instruction| instruction.opcode != Opcode::Invalid)
            .ok_or_else(|| anyhow!("unknown instruction at {address:#x}; SVE is not read"))?;
        Ok(Decoded { padding: word == NOP, ..describe(&instruction, address) })
    })
}

fn describe(instruction: &Instruction, address: u64) -> Decoded {
    use Opcode::*;
    let operands = &instruction.operands;
    let target = operands.iter().find_map(|operand| match operand {
        Operand::PCOffset(offset) => Some(address.wrapping_add_signed(*offset)),
        _ => None,
    });
    let destination = Source::At(target.map_or(based(operands[0], Some(0)), Address::Fixed));
    let mut decoded = Decoded {
        address,
        text: instruction.to_string(),
        lanes: lanes(instruction),
        adds: instruction.opcode == ADD,
        ..Decoded::default()
    };
    decoded.mention = target.map(|to| (Address::Fixed(to), with_last_word(&decoded.text, "{}")));
    match instruction.opcode {
        B | BR | BRAA | BRAAZ | BRAB | BRABZ => decoded.flow = Flow::Jump(destination),
        BL | BLR | BLRAA | BLRAAZ | BLRAB | BLRABZ => {
            decoded.flow = Flow::Call(destination);
            decoded.writes.push(Register::Numbered(0));
        }
        RET | RETAA | RETAB => decoded.flow = Flow::Return,
        BRK | UDF => decoded.flow = Flow::Trap,
        CBZ | CBNZ | TBZ | TBNZ | Bcc(_) | BCcc(_) => {
            decoded.flow = Flow::Branch(target.unwrap_or(0))
        }
        CCMP | CCMN | PRFM | PRFUM => {}
        _ => match operands.iter().position(|operand| Memory::of(*operand).is_some()) {
            Some(at) => {
                describe_access(&mut decoded, instruction.opcode, &operands[..at], operands[at])
            }
            None => describe_arithmetic(&mut decoded, instruction, target),
        },
    }
    decoded
}

fn with_last_word(text: &str, word: &str) -> String {
    format!("{} {word}", text.rsplit_once(' ').unwrap_or_default().0)
}

fn describe_arithmetic(decoded: &mut Decoded, instruction: &Instruction, target: Option<u64>) {
    let [to, from, by, _] = instruction.operands;
    let Some(written) = register(to) else { return };
    let amount = match by {
        Operand::Immediate(amount) => Some(i64::from(amount)),
        Operand::ImmShift(amount, shift) => Some(i64::from(amount) << shift),
        _ => None,
    };
    let value = match (instruction.opcode, target, from, by) {
        (Opcode::ADRP, Some(target), ..) => {
            decoded.mention = Some((Address::Other, with_last_word(&decoded.text, "page")));
            Address::Fixed(target & !0xfff)
        }
        (Opcode::ADR, Some(target), ..) => Address::Fixed(target),
        // `mov` between registers is an `orr` with the zero register.
        (Opcode::ORR, _, Operand::Register(_, 31), Operand::RegShift(_, 0, size, number)) => {
            based(Operand::Register(size, number), Some(0))
        }
        (Opcode::ADD, ..) => {
            decoded.subtracts = amount.map(|amount| (written, -amount));
            if matches!(by, Operand::Immediate(1..) | Operand::ImmShift(1.., 0)) {
                decoded.mention = Some((based(from, amount), with_last_word(&decoded.text, "{}")));
            }
            based(from, amount)
        }
        (Opcode::SUB, ..) => {
            decoded.subtracts = amount.map(|amount| (written, amount));
            based(from, None)
        }
        _ => Address::Other,
    };
    decoded.writes.push(written);
    decoded.assigns = Some((written, Source::At(value)));
}

/// An operand in brackets.
struct Memory {
    base: Operand,
    offset: Option<i64>,
    /// Whether the base register is changed.
    writes_back: bool,
    /// By how much, if that is fixed.
    step: Option<i64>,
}

impl Memory {
    fn of(operand: Operand) -> Option<Self> {
        let (base, offset, writes_back, step) = match operand {
            Operand::RegPreIndex(base, offset, back) => {
                (base, Some(offset), back, back.then_some(offset))
            }
            Operand::RegPostIndex(base, step) => (base, Some(0), true, Some(step)),
            Operand::RegPostIndexReg(base, _) => (base, Some(0), true, None),
            Operand::RegRegOffset(base, ..) => (base, None, false, None),
            _ => return None,
        };
        let base = Operand::RegisterOrSP(SizeCode::X, base);
        Some(Self { base, offset: offset.map(i64::from), writes_back, step: step.map(i64::from) })
    }
}

enum Transfer {
    Load,
    Store,
    /// A store that names a status register first.
    ExclusiveStore,
    /// Loads into its second operand, and stores.
    Atomic,
}

fn transfer(opcode: Opcode) -> Transfer {
    use Opcode::*;
    match opcode {
        STXP | STXR | STXRB | STXRH | STLXP | STLXR | STLXRB | STLXRH => Transfer::ExclusiveStore,
        STR | STRB | STRH | STRW | STUR | STURB | STURH | STP | STNP | STTR | STTRB | STTRH
        | STLR | STLRB | STLRH | STLLR | STLLRB | STLLRH | STLUR | STLURB | STLURH | ST1 | ST2
        | ST3 | ST4 | STG | STGM | STZG | STZGM | ST2G | STZ2G => Transfer::Store,
        SWP(_) | SWPB(_) | SWPH(_) | CAS(_) | CASB(_) | CASH(_) | CASP(_) | LDADD(_)
        | LDADDB(_) | LDADDH(_) | LDCLR(_) | LDCLRB(_) | LDCLRH(_) | LDEOR(_) | LDEORB(_)
        | LDEORH(_) | LDSET(_) | LDSETB(_) | LDSETH(_) | LDSMAX(_) | LDSMAXB(_) | LDSMAXH(_)
        | LDSMIN(_) | LDSMINB(_) | LDSMINH(_) | LDUMAX(_) | LDUMAXB(_) | LDUMAXH(_) | LDUMIN(_)
        | LDUMINB(_) | LDUMINH(_) => Transfer::Atomic,
        _ => Transfer::Load,
    }
}

/// `values` are the operands before the one in brackets.
fn describe_access(decoded: &mut Decoded, opcode: Opcode, values: &[Operand], brackets: Operand) {
    use Direction::{Load, Store};
    let (Some(memory), Some((first, others))) = (Memory::of(brackets), values.split_first()) else {
        return;
    };
    let (directions, moved, written): (&[_], &[_], &[_]) = match transfer(opcode) {
        Transfer::Load => (&[Load], values, values),
        Transfer::Store => (&[Store], values, &[]),
        Transfer::ExclusiveStore => (&[Store], others, &values[..1]),
        Transfer::Atomic => (&[Load, Store], &values[..1], values),
    };
    let address = based(memory.base, memory.offset);
    let bytes = moved.iter().map(|operand| width(opcode, *operand)).sum();
    decoded.accesses.extend(directions.iter().map(|&direction| Access {
        direction,
        bytes,
        address,
    }));
    decoded.writes.extend(written.iter().filter_map(|operand| register(*operand)));
    if memory.writes_back {
        decoded.writes.extend(register(memory.base));
        decoded.subtracts = register(memory.base).zip(memory.step.map(|step| -step));
    } else {
        decoded.mention = Some((address, decoded.text.replace(&brackets.to_string(), "[{}]")));
    }
    if let (Opcode::LDR, Operand::Register(SizeCode::X, _)) = (opcode, first) {
        decoded.assigns = register(*first).zip(Some(Source::Through(address)));
    }
}

/// The bytes that a load or a store moves for one operand.
fn width(opcode: Opcode, operand: Operand) -> u32 {
    use Opcode::*;
    match (opcode, operand) {
        (LD1R | LD2R | LD3R | LD4R, Operand::SIMDRegisterGroup(_, _, lane, count))
        | (_, Operand::SIMDRegisterGroupLane(_, lane, count, _)) => {
            simd_width(lane) * u32::from(count)
        }
        (_, Operand::SIMDRegisterGroup(size, _, _, count)) => simd_width(size) * u32::from(count),
        (_, Operand::SIMDRegister(size, _)) => simd_width(size),
        (
            LDRB | LDRSB | LDURB | LDURSB | LDTRB | LDTRSB | LDARB | LDLARB | LDAXRB | LDXRB
            | LDAPRB | LDAPURB | LDAPURSB | STRB | STURB | STTRB | STLRB | STLLRB | STLURB | STXRB
            | STLXRB | SWPB(_) | CASB(_) | LDADDB(_) | LDCLRB(_) | LDEORB(_) | LDSETB(_)
            | LDSMAXB(_) | LDSMINB(_) | LDUMAXB(_) | LDUMINB(_),
            _,
        ) => 1,
        (
            LDRH | LDRSH | LDURH | LDURSH | LDTRH | LDTRSH | LDARH | LDLARH | LDAXRH | LDXRH
            | LDAPRH | LDAPURH | LDAPURSH | STRH | STURH | STTRH | STLRH | STLLRH | STLURH | STXRH
            | STLXRH | SWPH(_) | CASH(_) | LDADDH(_) | LDCLRH(_) | LDEORH(_) | LDSETH(_)
            | LDSMAXH(_) | LDSMINH(_) | LDUMAXH(_) | LDUMINH(_),
            _,
        ) => 2,
        (LDRSW | LDURSW | LDTRSW | LDAPURSW | LDPSW, _)
        | (_, Operand::Register(SizeCode::W, _)) => 4,
        (_, Operand::RegisterPair(SizeCode::X, _)) => 16,
        _ => 8,
    }
}

fn simd_width(size: SIMDSizeCode) -> u32 {
    match size {
        SIMDSizeCode::B => 1,
        SIMDSizeCode::H => 2,
        SIMDSizeCode::S => 4,
        SIMDSizeCode::D => 8,
        SIMDSizeCode::Q => 16,
    }
}

fn lanes(instruction: &Instruction) -> Lanes {
    use Opcode::{AND, BIC, BIF, BIT, BSL, EOR, MOVI, MVNI, ORR};
    let has = |test: fn(&Operand) -> bool| instruction.operands.iter().any(test);
    if has(|operand| matches!(operand, Operand::SIMDRegister(SIMDSizeCode::Q, _))) {
        Lanes::Unspecified
    } else if !has(|o| {
        matches!(o, Operand::SIMDRegisterElements(..) | Operand::SIMDRegisterGroup(..))
    }) {
        Lanes::One
    } else if matches!(instruction.opcode, AND | BIC | BIF | BIT | BSL | EOR | MOVI | MVNI | ORR) {
        Lanes::Unspecified
    } else {
        Lanes::Several
    }
}

/// Number 31 is the stack pointer in some operands, and the zero register in the others.
fn register(operand: Operand) -> Option<Register> {
    match operand {
        Operand::RegisterOrSP(_, 31) => Some(Register::StackPointer),
        Operand::Register(_, 31) => None,
        Operand::Register(_, 29) | Operand::RegisterOrSP(_, 29) => Some(Register::FramePointer),
        Operand::Register(_, number) | Operand::RegisterOrSP(_, number) => {
            Some(Register::Numbered(number as u8))
        }
        _ => None,
    }
}

fn based(base: Operand, offset: Option<i64>) -> Address {
    register(base).map_or(Address::Other, |base| Address::Based { base, offset })
}

#[cfg(test)]
mod tests {
    use super::Direction::{Load, Store};
    use super::*;

    #[test]
    fn accesses_have_a_direction_and_a_width() {
        let cases: [(u32, _, &[_]); 14] = [
            (0x3900_0001, "strb", &[(Store, 1)]),
            (0x781f_e001, "sturh", &[(Store, 2)]),
            (0xb822_6801, "str", &[(Store, 4)]),
            (0xf800_8401, "str", &[(Store, 8)]),
            (0xad00_0400, "stp", &[(Store, 32)]),
            (0x4c00_0000, "st4", &[(Store, 64)]),
            (0x0d00_0400, "st1", &[(Store, 1)]),
            (0x4d40_c800, "ld1r", &[(Load, 4)]),
            (0xb980_0001, "ldrsw", &[(Load, 4)]),
            (0x6940_0801, "ldpsw", &[(Load, 8)]),
            (0xc802_7c01, "stxr", &[(Store, 8)]),
            (0xf821_0002, "ldadd", &[(Load, 8), (Store, 8)]),
            (0xf980_0000, "prfm", &[]),
            (0x0e03_3c00, "umov", &[]),
        ];
        for (word, mnemonic, expected) in cases {
            let decoded = decode(&word.to_le_bytes(), 0).next().unwrap().unwrap();
            let found: Vec<_> = decoded.accesses.iter().map(|a| (a.direction, a.bytes)).collect();
            assert!(decoded.text.starts_with(mnemonic), "{}", decoded.text);
            assert_eq!(found, expected, "{}", decoded.text);
        }
    }

    #[test]
    fn scalar_floats_are_not_packed() {
        for (word, text, expected) in [
            (0x1e21_2800_u32, "fadd s0, s0, s1", Lanes::One),
            (0x4e21_d400, "fadd v0.4s, v0.4s, v1.4s", Lanes::Several),
            (0x3dc0_0000, "ldr q0, [x0]", Lanes::Unspecified),
        ] {
            let decoded = decode(&word.to_le_bytes(), 0).next().unwrap().unwrap();
            assert_eq!((&*decoded.text, decoded.lanes), (text, expected));
        }
    }

    #[test]
    fn a_prologue_claims_stack() {
        // stp x29, x30, [sp, #-16]!; sub sp, sp, #1, lsl #12; add sp, sp, #32
        for (word, bytes) in [(0xa9bf_7bfd_u32, 16), (0xd140_07ff, 4096), (0x9100_83ff, -32)] {
            let decoded = decode(&word.to_le_bytes(), 0).next().unwrap().unwrap();
            assert_eq!(
                decoded.subtracts,
                Some((Register::StackPointer, bytes)),
                "{}",
                decoded.text
            );
        }
    }

    proptest::proptest! {
        #![proptest_config(crate::model::seeded(20_000))]
        #[test]
        fn every_operand_in_brackets_is_an_access_in_the_direction_of_its_mnemonic(word: u32) {
            if let Some(Ok(Decoded { text, accesses, .. })) = decode(&word.to_le_bytes(), 0).next() {
                assert_eq!(accesses.is_empty(), !text.contains(", [") || text.starts_with("prf"), "{text}");
                let stores = accesses.iter().any(|access| access.direction == Store);
                assert!(accesses.is_empty() || stores || text.starts_with("ld"), "{text}");
                assert!(accesses.iter().all(|access| (1..=64).contains(&access.bytes)), "{text}");
            }
        }
    }
}
