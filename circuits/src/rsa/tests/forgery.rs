use ark_ff::PrimeField;
use heirloom_lookups::Costs;
use num_bigint::BigUint;

use super::signer::{Key, encode};
use super::{F, MESSAGE, Statement, breaks, rsa_2048, signed};
use crate::HashFunction::{self, Sha256};
use crate::rsa::RsaPadding::{self, Pkcs1, Pss};
use crate::rsa::RsaParameters;

fn assert_every_byte_is_compared(padding: RsaPadding, function: HashFunction) {
    let parameters = RsaParameters::new(2048, 3, padding).unwrap();
    let statement = Statement::new(parameters, function, &Costs::DORIAN).unwrap();
    let (key, encoded) = (Key::new(parameters, 1), encode(parameters, function, MESSAGE));
    for position in 0..encoded.len() {
        let mut changed = encoded.clone();
        changed[position] ^= 1 << (position % 8);
        let failures = statement.check(&key.modulus, &key.sign_raw(&changed));
        assert!(breaks(&failures, "encoded message"), "byte {position}");
        assert!(!breaks(&failures, "exponentiation"));
    }
}

#[test]
fn every_byte_of_a_pkcs1_encoding_is_compared() {
    assert_every_byte_is_compared(Pkcs1, Sha256);
}

#[test]
fn every_byte_of_a_pss_encoding_is_compared() {
    assert_every_byte_is_compared(Pss { salt_len: 32 }, Sha256);
}

#[test]
fn a_pss_encoding_with_its_spare_top_bit_set_is_rejected() {
    let parameters = |salt_len| RsaParameters::new(2048, 3, Pss { salt_len }).unwrap();
    // The changed encoding has to stay below the modulus, which starts with the byte 0x84.
    let starts_low = |&parameters: &RsaParameters| encode(parameters, Sha256, MESSAGE)[0] < 4;
    let (statement, key, mut encoded) =
        signed((0..200).map(parameters).find(starts_low).unwrap(), &Costs::DORIAN);
    encoded[0] |= 0x80;
    assert!(breaks(&statement.check(&key.modulus, &key.sign_raw(&encoded)), "encoded message"));
}

#[test]
fn a_salt_of_another_length_is_rejected() {
    let (statement, key, _) = signed(rsa_2048(Pss { salt_len: 32 }), &Costs::DORIAN);
    for salt_len in [0, 31, 33] {
        let signature = key.sign_raw(&encode(rsa_2048(Pss { salt_len }), Sha256, MESSAGE));
        assert!(breaks(&statement.check(&key.modulus, &signature), "encoded message"));
    }
}

#[test]
fn forged_values_break_their_own_constraints() {
    let (statement, key, encoded) = signed(rsa_2048(Pss { salt_len: 20 }), &Costs::ROWS);
    let cases = [
        ("seed", "seed is the hash"),
        ("masked salt", "encoded message"),
        ("unmasked", "unmasked"),
        ("signature", "encoded message"),
        ("gap", "below the modulus/sum"),
        ("exponentiation/remainder", "congruence/identity"),
        ("congruence/quotient", "congruence/identity"),
        ("congruence/carry", "congruence/identity"),
    ];
    for (name, constraint) in cases {
        let wires = statement.circuit.wires(name);
        for wire in [wires[0], wires[wires.len() - 1]] {
            let mut cheat = statement.inputs(&key.modulus, &key.sign_raw(&encoded));
            cheat.forge(wire, |honest| honest + F::from(1));
            assert!(breaks(&statement.failures(cheat), constraint), "{name}");
        }
    }
}

#[test]
fn a_mask_from_a_seed_other_than_the_hash_breaks_only_their_comparison() {
    let parameters = rsa_2048(Pss { salt_len: 0 });
    let (statement, key, honest) = signed(parameters, &Costs::DORIAN);
    // With no salt, the masked part depends on the seed alone.
    let mut encoded = encode(parameters, Sha256, b"other");
    let hash = encoded.len() - 33..encoded.len() - 1;
    let seed: Vec<u8> = encoded.splice(hash.clone(), honest[hash].iter().copied()).collect();
    let mut cheat = statement.inputs(&key.modulus, &key.sign_raw(&encoded));
    for (wire, byte) in statement.circuit.wires("seed").into_iter().zip(seed) {
        cheat.forge(wire, move |_| F::from(byte));
    }
    let failures = statement.failures(cheat);
    assert!(!failures.is_empty());
    assert!(failures.iter().all(|failure| failure.is("seed is the hash")));
}

#[test]
fn a_signature_plus_the_modulus_breaks_only_the_comparison() {
    let (statement, key, encoded) = signed(rsa_2048(Pkcs1), &Costs::DORIAN);
    let shifted = key.sign_raw(&encoded) + &key.modulus;
    assert_eq!(shifted.bits(), 2048);
    let failures = statement.check(&key.modulus, &shifted);
    assert!(!failures.is_empty());
    assert!(failures.iter().all(|failure| failure.is_in("below the modulus/gap")));
    assert!(breaks(&statement.check(&key.modulus, &key.modulus), "below the modulus/gap"));
}

#[test]
fn trivial_signatures_other_keys_and_an_encoding_off_by_the_native_prime_are_rejected() {
    let (statement, key, encoded) = signed(rsa_2048(Pkcs1), &Costs::ROWS);
    let order: BigUint = F::MODULUS.into();
    let off_by_order = key.sign_raw(&(BigUint::from_bytes_be(&encoded) + order).to_bytes_be());
    for signature in [BigUint::ZERO, 1u8.into(), &key.modulus - 1u8, off_by_order] {
        assert!(breaks(&statement.check(&key.modulus, &signature), "encoded message"));
    }
    let other = Key::new(rsa_2048(Pkcs1), 2);
    assert_eq!(statement.check(&other.modulus, &other.sign_raw(&encoded)), []);
    assert!(breaks(&statement.check(&other.modulus, &key.sign_raw(&encoded)), "encoded message"));
}

#[test]
fn a_signature_longer_than_the_modulus_is_not_cut_down_to_a_valid_one() {
    let (statement, key, encoded) = signed(rsa_2048(Pkcs1), &Costs::ROWS);
    let order: BigUint = F::MODULUS.into();
    for excess in [BigUint::from(1u8), order] {
        let longer = key.sign_raw(&encoded) + (excess << 2048);
        assert!(breaks(&statement.check(&key.modulus, &longer), "rsa/signature"));
    }
}
