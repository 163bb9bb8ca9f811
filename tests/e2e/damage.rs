use heirloom::Algorithm::*;
use heirloom::ErrorKind::*;
use heirloom::{Proof, ProveOptions};

use crate::fixtures::{FAMILIES, MESSAGE, Signed, assert_fails};

/// Offsets in the header, as docs/reference/formats.md gives them.
const ALGORITHM: usize = 7;
const HASH_ENCODING: usize = 10;
const CAPACITY: usize = 11;
const AFTER_CAPACITY: usize = 15;

#[track_caller]
fn assert_rejected(signed: &Signed, bytes: &[u8], place: usize) {
    let verdict = signed.verify(bytes);
    assert!(verdict.as_ref().is_err_and(|it| it.kind() == ProofRejected), "{place}: {verdict:?}");
}

fn with(bytes: &[u8], offset: usize, replacement: &[u8]) -> Vec<u8> {
    let mut changed = bytes.to_vec();
    changed[offset..][..replacement.len()].copy_from_slice(replacement);
    changed
}

#[test]
fn a_changed_dropped_or_added_byte_is_rejected() {
    for algorithm in FAMILIES {
        let signed = Signed::new(algorithm, MESSAGE);
        let bytes = signed.proof().to_bytes();
        signed.verify(&bytes).unwrap();
        // The header and the first point, then a stride that drifts through 32- and 33-byte elements.
        let places = (0..56).chain((56..bytes.len()).step_by(499)).chain([bytes.len() - 1]);
        for place in places {
            let (before, after) = bytes.split_at(place);
            assert_rejected(&signed, &with(&bytes, place, &[after[0] ^ 1 << (place % 8)]), place);
            assert_rejected(&signed, &[before, &after[1..]].concat(), place);
            assert_rejected(&signed, &[before, &[0], after].concat(), place);
            assert_rejected(&signed, before, place);
        }
        assert_rejected(&signed, &[&bytes[..], &[0]].concat(), bytes.len());
    }
}

#[test]
fn each_public_field_is_bound_to_the_proof() {
    let signed = Signed::new(Ps256, MESSAGE);
    let bytes = signed.prove(&ProveOptions::new().reveal(5..7)).unwrap().to_bytes();
    assert_eq!(signed.verify(&bytes).unwrap().revealed()[0].bytes(), b"00");
    let changes: [(usize, &[u8]); 8] = [
        (ALGORITHM, &[5]),
        (HASH_ENCODING, &[2]),
        (CAPACITY, &63u32.to_be_bytes()),
        (AFTER_CAPACITY, &2049u16.to_be_bytes()),
        (AFTER_CAPACITY + 2, &3u32.to_be_bytes()),
        (AFTER_CAPACITY + 6, &31u16.to_be_bytes()),
        (AFTER_CAPACITY + 9, &[0, 0, 0, 6, 0, 0, 0, 8]),
        (AFTER_CAPACITY + 17, b"99"),
    ];
    for (offset, replacement) in changes {
        let changed = with(&bytes, offset, replacement);
        // The header is still well formed, so only verification can catch it.
        Proof::from_bytes(&changed).unwrap();
        assert_rejected(&signed, &changed, offset);
    }
}

#[test]
fn halves_of_two_proofs_do_not_make_a_third() {
    let signed = Signed::new(Es256, MESSAGE);
    let [first, second] = [(); 2].map(|()| signed.proof().to_bytes());
    let after_points = (1..=3).map(|points| AFTER_CAPACITY + 2 + 33 * 20 * points);
    for place in after_points.chain([first.len() - 32]) {
        assert_rejected(&signed, &[&first[..place], &second[place..]].concat(), place);
    }
}

#[test]
fn claimed_sizes_and_other_encodings_are_refused_on_decoding() {
    let options = ProveOptions::new().reveal(0..2).reveal(4..6);
    let bytes = Signed::new(Es256, MESSAGE).prove(&options).unwrap().to_bytes();
    let decode = |offset, numbers: &[u32]| {
        let replacement: Vec<u8> = numbers.iter().flat_map(|number| number.to_be_bytes()).collect();
        Proof::from_bytes(&with(&bytes, offset, &replacement))
    };
    assert_fails(decode(CAPACITY, &[65_536]), ProofRejected, "too short for the sizes");
    for filler in [0, 2, 0xff] {
        let padded = [with(&bytes, CAPACITY, &65_536u32.to_be_bytes()), vec![filler; 1 << 18]];
        assert_fails(Proof::from_bytes(&padded.concat()), ProofRejected, "lacks the points");
    }
    for capacity in [65_537, u32::MAX] {
        assert_fails(decode(CAPACITY, &[capacity]), ProofRejected, "over the limit");
    }
    decode(AFTER_CAPACITY + 2, &[0, 2, 62, 64]).unwrap();
    for ranges in
        [[4, 6, 0, 2], [0, 2, 2, 4], [0, 2, 1, 3], [0, 0, 2, 6], [0, 2, 63, 65], [0, 2, 4, !0]]
    {
        assert_fails(decode(AFTER_CAPACITY + 2, &ranges), ProofRejected, "revealed ranges");
    }
    for (offset, words) in [(4, "format version 9"), (5, "kind 9"), (6, "circuit version 9")] {
        assert_fails(Proof::from_bytes(&with(&bytes, offset, &[9])), ProofRejected, words);
    }
    assert_fails(Proof::from_bytes(&vec![0; Proof::MAX_BYTES + 1]), OverLimit, "1 MiB");
}

#[test]
fn rsa_numbers_outside_the_limits_are_refused_on_decoding() {
    let signed = Signed::new(Ps256, MESSAGE);
    let bytes = signed.proof().to_bytes();
    let decode = |offset: usize, number: u16| {
        Proof::from_bytes(&with(&bytes, AFTER_CAPACITY + offset, &number.to_be_bytes()))
    };
    assert_fails(decode(0, 2047), ProofRejected, "RSA key");
    assert_fails(decode(0, 4097), ProofRejected, "RSA key");
    assert_fails(decode(4, 2), ProofRejected, "RSA key");
    assert_fails(decode(6, 223), ProofRejected, "salt");
    assert_rejected(&signed, &decode(6, 222).unwrap().to_bytes(), 6);
}
