//! Holds the ported writers to what OpenJDK's `MergeStoreBench` wrote on JDK 25, little-endian.
#![cfg(target_endian = "little")]

use stores::{Probe, VALUES, put_bytes4, put_chars4, set_char, set_int, set_long};

fn kernels<K: Copy>(probes: &[Probe<K>], name: &str) -> [K; 4] {
    probes.iter().find(|probe| probe.name == name).expect(name).kernels()
}

fn source<T>(narrow: fn(u64) -> T) -> Vec<T> {
    (1..=VALUES as u64).map(|i| narrow(i.wrapping_mul(0x9E37_79B9_7F4A_7C15))).collect()
}

fn fnv1a64(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0xCBF2_9CE4_8422_2325, |hash, &byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01B3)
    })
}

#[test]
fn every_port_matches_the_java_in_every_mode() {
    let longs = source(|x| x);
    let ints = source(|x| (x >> 32) as u32);
    let chars = source(|x| (x >> 48) as u16);
    let rows: Vec<_> = include_str!("jdk25-vectors.csv").lines().skip(1).collect();
    assert_eq!(rows.len(), 41);

    for row in rows {
        let fields: Vec<_> = row.split(',').collect();
        let [group, probe, java, length, returned, head, hash] = fields[..] else {
            panic!("seven fields expected in {row}");
        };
        for mode in 0..4 {
            let dst = &mut vec![0xAA; length.parse().unwrap()];
            let result = match group {
                "set_int" => kernels(set_int::PROBES, probe)[mode](&ints, dst),
                "set_long" => kernels(set_long::PROBES, probe)[mode](&longs, dst),
                "set_char" => kernels(set_char::PROBES, probe)[mode](&chars, dst),
                "put_bytes4" => kernels(put_bytes4::PROBES, probe)[mode](VALUES, dst),
                "put_chars4" => kernels(put_chars4::PROBES, probe)[mode](VALUES, dst),
                _ => panic!("unknown group in {row}"),
            };
            let first_16 = u128::from_be_bytes(dst[..16].try_into().unwrap());
            assert_eq!(
                format!("{result} {first_16:032x} {:016x}", fnv1a64(dst)),
                format!("{returned} {head} {hash}"),
                "{java}, mode {mode}"
            );
        }
    }
}
