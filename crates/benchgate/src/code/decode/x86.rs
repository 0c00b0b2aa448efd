//! x86-64, by iced, which knows what each instruction reads and writes.

use anyhow::{Result, ensure};
use iced_x86::{
    self as iced, Decoder, DecoderOptions, FlowControl, Formatter, InstructionInfoFactory,
    IntelFormatter, MemorySizeOptions, Mnemonic, OpAccess, OpKind,
};

use super::{Access, Address, Decoded, Flow, Lanes, Register, Source};
use crate::model::results::Direction;

pub fn decode(bytes: &[u8], address: u64) -> impl Iterator<Item = Result<Decoded>> {
    let mut formatter = IntelFormatter::new();
    let options = formatter.options_mut();
    options.set_hex_prefix("0x");
    options.set_hex_suffix("");
    options.set_uppercase_hex(false);
    options.set_branch_leading_zeros(false);
    options.set_show_branch_size(false);
    options.set_space_after_operand_separator(true);
    options.set_memory_size_options(MemorySizeOptions::Always);
    let mut factory = InstructionInfoFactory::new();
    let decoder = Decoder::with_ip(64, bytes, address, DecoderOptions::NONE);
    decoder.into_iter().map(move |instruction| {
        ensure!(!instruction.is_invalid(), "unknown instruction at {:#x}", instruction.ip());
        let mut text = String::new();
        formatter.format(&instruction, &mut text);
        Ok(describe(&instruction, factory.info(&instruction), text))
    })
}

fn describe(
    instruction: &iced::Instruction,
    info: &iced::InstructionInfo,
    text: String,
) -> Decoded {
    let mut accesses = Vec::new();
    for memory in info.used_memory() {
        let address =
            address(memory.segment(), memory.base(), memory.index(), memory.displacement());
        // A repeated string instruction has no fixed size; its unit is what it moves at a time.
        let size = Some(memory.memory_size().size()).filter(|&size| size > 0);
        let bytes = size.unwrap_or(instruction.memory_size().size()) as u32;
        let access = |direction| Access { direction, bytes, address };
        accesses.extend(reads(memory.access()).then(|| access(Direction::Load)));
        accesses.extend(writes(memory.access()).then(|| access(Direction::Store)));
    }
    let changed = info.used_registers().iter().filter(|used| writes(used.access()));
    let mut writes: Vec<_> = changed.filter_map(|used| register(used.register())).collect();

    let flow = match (instruction.flow_control(), operand(instruction, 0)) {
        (FlowControl::ConditionalBranch, _) => Flow::Branch(instruction.near_branch_target()),
        (FlowControl::UnconditionalBranch | FlowControl::IndirectBranch, to) => Flow::Jump(to),
        (FlowControl::Call | FlowControl::IndirectCall, to) => {
            writes.extend(register(iced::Register::RAX));
            Flow::Call(to)
        }
        (FlowControl::Return, _) => Flow::Return,
        (FlowControl::Exception | FlowControl::Interrupt, _) => Flow::Trap,
        _ => Flow::Next,
    };
    let source = match (instruction.mnemonic(), operand(instruction, 1)) {
        (Mnemonic::Lea, Source::Through(address)) => Some(Source::At(address)),
        (Mnemonic::Mov, source) => Some(source),
        _ => None,
    };
    let destination = Some(instruction.op0_register())
        .filter(|to| instruction.op0_kind() == OpKind::Register && to.is_gpr64());
    let mentioned = match instruction.op0_kind() {
        OpKind::NearBranch64 => Some(instruction.near_branch_target()),
        _ => instruction.is_ip_rel_memory_operand().then(|| instruction.ip_rel_memory_address()),
    };
    Decoded {
        address: instruction.ip(),
        mention: mentioned
            .map(|to| (Address::Fixed(to), text.replacen(&format!("{to:#x}"), "{}", 1))),
        text,
        flow,
        accesses,
        writes,
        assigns: destination.and_then(register).zip(source),
        subtracts: subtracts(instruction),
        adds: instruction.mnemonic() == Mnemonic::Add,
        lanes: lanes(instruction),
        padding: matches!(instruction.mnemonic(), Mnemonic::Nop | Mnemonic::Int3),
    }
}

fn subtracts(instruction: &iced::Instruction) -> Option<(Register, i64)> {
    let sign = match instruction.mnemonic() {
        Mnemonic::Push | Mnemonic::Pop => {
            return Some((
                Register::StackPointer,
                -i64::from(instruction.stack_pointer_increment()),
            ));
        }
        Mnemonic::Sub => 1,
        Mnemonic::Add => -1,
        _ => return None,
    };
    let amount = instruction.try_immediate(1).ok()? as i64;
    Some((register(instruction.op0_register())?, amount.wrapping_mul(sign)))
}

fn lanes(instruction: &iced::Instruction) -> Lanes {
    use Mnemonic::*;
    if !(0..instruction.op_count()).any(|n| instruction.op_register(n).is_vector_register()) {
        return Lanes::One;
    }
    match instruction.mnemonic() {
        Movaps | Movups | Movapd | Movupd | Movdqa | Movdqu | Andps | Andpd | Andnps | Andnpd
        | Orps | Orpd | Xorps | Xorpd | Pxor | Blendvps | Blendvpd | Vmovaps | Vmovups
        | Vmovapd | Vmovupd | Vmovdqa | Vmovdqu | Vmovdqa64 | Vmovdqu64 | Vandps | Vandpd
        | Vandnps | Vandnpd | Vorps | Vorpd | Vxorps | Vxorpd | Vpxor | Vblendvps | Vblendvpd
        | Vbroadcastss | Vbroadcastsd | Vmovddup | Vpbroadcastd | Vpbroadcastq | Vpternlogd
        | Vpternlogq => Lanes::Unspecified,
        Movss | Movsd | Vmovss | Vmovsd | Movd | Movq | Vmovd | Vmovq => Lanes::One,
        _ if instruction.is_broadcast() => Lanes::Several,
        // The type of the operand that could be in memory says what the instruction works on.
        _ => match instruction.memory_size() {
            iced::MemorySize::Unknown => Lanes::Several,
            size if size.is_packed() || size.size() >= 16 => Lanes::Several,
            _ => Lanes::One,
        },
    }
}

fn operand(instruction: &iced::Instruction, number: u32) -> Source {
    let none = iced::Register::None;
    match (number < instruction.op_count()).then(|| instruction.op_kind(number)) {
        Some(OpKind::NearBranch64) => Source::At(Address::Fixed(instruction.near_branch_target())),
        Some(OpKind::Register) => {
            Source::At(address(none, instruction.op_register(number), none, 0))
        }
        Some(OpKind::Memory) => Source::Through(address(
            instruction.memory_segment(),
            instruction.memory_base(),
            instruction.memory_index(),
            instruction.memory_displacement64(),
        )),
        _ => Source::At(Address::Other),
    }
}

fn address(
    segment: iced::Register,
    base: iced::Register,
    index: iced::Register,
    displacement: u64,
) -> Address {
    use iced::Register::{FS, GS, RIP};
    let indexed = index != iced::Register::None;
    match register(base) {
        _ if segment == FS || segment == GS => Address::Other,
        Some(base) => Address::Based { base, offset: (!indexed).then_some(displacement as i64) },
        // Iced has added the instruction pointer already.
        None if !indexed && (base == RIP || base == iced::Register::None) => {
            Address::Fixed(displacement)
        }
        None => Address::Other,
    }
}

fn register(register: iced::Register) -> Option<Register> {
    match register.full_register() {
        iced::Register::RSP => Some(Register::StackPointer),
        iced::Register::RBP => Some(Register::FramePointer),
        full => full.is_gpr64().then(|| Register::Numbered(full.number() as u8)),
    }
}

fn reads(access: OpAccess) -> bool {
    use OpAccess::{CondRead, Read, ReadCondWrite, ReadWrite};
    matches!(access, Read | CondRead | ReadWrite | ReadCondWrite)
}

fn writes(access: OpAccess) -> bool {
    use OpAccess::{CondWrite, ReadCondWrite, ReadWrite, Write};
    matches!(access, Write | CondWrite | ReadWrite | ReadCondWrite)
}

#[cfg(test)]
mod tests {
    use super::Direction::{Load, Store};
    use super::*;

    #[test]
    fn accesses_have_a_direction_and_a_width() {
        let cases: [(&[u8], _, &[_]); 8] = [
            (&[0x88, 0x07], "mov byte ptr [rdi], al", &[(Store, 1)]),
            (&[0x0f, 0x11, 0x07], "movups xmmword ptr [rdi], xmm0", &[(Store, 16)]),
            (&[0x0f, 0x38, 0xf1, 0x07], "movbe dword ptr [rdi], eax", &[(Store, 4)]),
            (
                &[0x66, 0x0f, 0x3a, 0x14, 0x07, 0x01],
                "pextrb byte ptr [rdi], xmm0, 1",
                &[(Store, 1)],
            ),
            (&[0x48, 0xff, 0x07], "inc qword ptr [rdi]", &[(Load, 8), (Store, 8)]),
            (&[0x48, 0x39, 0x07], "cmp qword ptr [rdi], rax", &[(Load, 8)]),
            (&[0x48, 0x8d, 0x07], "lea rax, [rdi]", &[]),
            (&[0x0f, 0x1f, 0x00], "nop dword ptr [rax]", &[]),
        ];
        for (bytes, text, expected) in cases {
            let decoded = decode(bytes, 0).next().unwrap().unwrap();
            let found: Vec<_> = decoded.accesses.iter().map(|a| (a.direction, a.bytes)).collect();
            assert_eq!((&*decoded.text, &found[..]), (text, expected));
        }
    }

    #[test]
    fn scalar_floats_are_not_packed() {
        let cases: [(&[u8], _, _); 7] = [
            (&[0xf3, 0x0f, 0x58, 0xc1], "addss xmm0, xmm1", Lanes::One),
            (&[0xf2, 0x0f, 0x2a, 0xc0], "cvtsi2sd xmm0, eax", Lanes::One),
            (&[0x0f, 0x2e, 0xc1], "ucomiss xmm0, xmm1", Lanes::One),
            (&[0x0f, 0x57, 0xc0], "xorps xmm0, xmm0", Lanes::Unspecified),
            (&[0x0f, 0x58, 0xc1], "addps xmm0, xmm1", Lanes::Several),
            (&[0x66, 0x0f, 0x38, 0x39, 0xc1], "pminsd xmm0, xmm1", Lanes::Several),
            (&[0x66, 0x0f, 0xd7, 0xc0], "pmovmskb eax, xmm0", Lanes::Several),
        ];
        for (bytes, text, expected) in cases {
            let decoded = decode(bytes, 0).next().unwrap().unwrap();
            assert_eq!((&*decoded.text, decoded.lanes), (text, expected));
        }
    }

    proptest::proptest! {
        #![proptest_config(crate::model::seeded(2000))]
        #[test]
        fn any_bytes_decode_in_order_or_are_refused(bytes: [u8; 24]) {
            let addresses: Vec<_> = decode(&bytes, 0).flatten().map(|decoded| decoded.address).collect();
            assert!(addresses.is_sorted_by(|a, b| a < b) && addresses.iter().all(|&at| at < 24));
        }
    }
}
