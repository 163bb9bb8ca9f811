use heirloom_lookups::Costs;
use heirloom_r1cs::Failure;

use super::signer::{Key, encode, encode_block};
use super::{F, MESSAGE, Statement, breaks};
use crate::HashFunction::{self, Sha256, Sha512};
use crate::rsa::RsaPadding::{Pss, PssHiddenSalt};
use crate::rsa::RsaParameters;

struct Hidden {
    statement: Statement<F>,
    key: Key,
    bits: usize,
    function: HashFunction,
}

impl Hidden {
    fn new(bits: usize, function: HashFunction, least: usize) -> Self {
        let parameters = RsaParameters::new(bits, 3, PssHiddenSalt { least }).unwrap();
        let statement = Statement::new(parameters, function, &Costs::DORIAN).unwrap();
        let blocks = statement.circuit.blocks()[1].instances();
        assert_eq!(blocks, 1 + parameters.padding_blocks(function));
        Self { statement, key: Key::new(parameters, 1), bits, function }
    }

    fn encode(&self, salt_len: usize, message: &[u8]) -> Vec<u8> {
        encode(RsaParameters::new(self.bits, 3, Pss { salt_len }).unwrap(), self.function, message)
    }

    fn check(&self, encoded: &[u8]) -> Vec<Failure<F>> {
        self.statement.check(&self.key.modulus, &self.key.sign_raw(encoded))
    }
}

#[track_caller]
fn assert_only(failures: &[Failure<F>], gadget: &str) {
    assert!(!failures.is_empty() && failures.iter().all(|it| it.is_in(gadget)), "{failures:?}");
}

#[test]
fn one_circuit_takes_a_salt_of_any_length() {
    for (bits, function, longest) in [(2048, Sha256, 222), (2049, Sha256, 222), (2050, Sha512, 191)]
    {
        let own = Hidden::new(bits, function, 0);
        for salt_len in [0, 1, 20, 32, 127, 128, longest - 1, longest] {
            assert_eq!(own.check(&own.encode(salt_len, MESSAGE)), [], "{bits}, {salt_len}");
        }
        assert!(breaks(&own.check(&own.encode(32, b"other")), "encoded message"));
    }
}

#[test]
fn a_salt_below_the_least_length_is_rejected() {
    let own = Hidden::new(2048, Sha256, 32);
    assert_eq!(own.check(&own.encode(32, MESSAGE)), []);
    for salt_len in [0, 31] {
        assert_only(&own.check(&own.encode(salt_len, MESSAGE)), "salt is long enough");
    }
}

#[test]
fn only_zeros_and_a_one_come_before_the_salt() {
    let (own, salt) = (Hidden::new(2048, Sha256, 0), [5; 20]);
    let check = |start: &[u8]| {
        let block = [&vec![0; 203 - start.len()], start, &salt].concat();
        own.check(&encode_block(2048, Sha256, MESSAGE, &salt, block))
    };
    assert_eq!(check(&[1]), []);
    assert_only(&check(&[2]), "is the salt");
    for start in [&[0][..], &[1, 0], &[1, 1], &[1, 0, 1]] {
        assert!(breaks(&check(start), "seed is the hash"), "{start:?}");
    }
}

#[test]
fn an_encoding_with_its_spare_top_bit_set_is_rejected() {
    let own = Hidden::new(2048, Sha256, 0);
    // The changed encoding has to stay below the modulus, which starts with the byte 0x84.
    let mut encodings = (0..200).map(|salt_len| own.encode(salt_len, MESSAGE));
    let mut encoded = encodings.find(|encoded| encoded[0] < 4).unwrap();
    encoded[0] |= 0x80;
    let failures = own.check(&encoded);
    assert!(breaks(&failures, "is within the encoding") && breaks(&failures, "encoded message"));
}

#[test]
fn forged_values_break_their_own_constraints() {
    let own = Hidden::new(2048, Sha256, 8);
    let signature = own.key.sign_raw(&own.encode(222, MESSAGE));
    let cases = [
        ("seed", "seed is the hash"),
        ("masked salt", "encoded message"),
        ("unmasked", "unmasked"),
        ("pss/message/byte", "is the salt"),
        ("pss/message/length", "length"),
        ("salt is long enough/bit", "salt is long enough"),
        ("zeros/bit", "zeros"),
        ("moved", "moved"),
    ];
    for (name, constraint) in cases {
        let wires = own.statement.circuit.wires(name);
        assert!(!wires.is_empty(), "{name}");
        for wire in [wires[0], wires[wires.len() - 1]] {
            let mut cheat = own.statement.inputs(&own.key.modulus, &signature);
            cheat.forge(wire, |honest| honest + F::from(1));
            assert!(breaks(&own.statement.failures(cheat), constraint), "{name}");
        }
    }
}
