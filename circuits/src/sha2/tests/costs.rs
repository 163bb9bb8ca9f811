use super::HashEncoding::{Bits, Lookup, Words};
use super::HashFunction::{Sha256, Sha512};
use super::Preimage;

#[test]
fn a_block_stays_within_its_rows() {
    for (function, encoding, rows) in [
        (Sha256, Bits, 18_210),
        (Sha256, Lookup, 5_775),
        (Sha512, Bits, 45_186),
        (Sha256, Words, 7_000),
        (Sha512, Words, 17_000),
    ] {
        let actual = Preimage::new(function, encoding, 2048).circuit.blocks()[1].rows();
        assert!(actual <= rows, "{function:?} {encoding:?}: {actual}");
    }
}

#[test]
fn a_hash_with_its_tables_and_hidden_length_stays_within_its_rows() {
    for (function, capacity, rows) in
        [(Sha256, 64, 16_400), (Sha256, 1988, 195_500), (Sha512, 128, 34_100)]
    {
        let preimage = Preimage::new(function, Lookup, capacity);
        let actual = preimage.circuit.rows() - preimage.claimed.len();
        assert!(actual <= rows, "{function:?} at {capacity}: {actual}");
    }
}
