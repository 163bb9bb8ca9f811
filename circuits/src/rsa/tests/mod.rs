mod costs;
mod forgery;
mod hidden_salt;
mod native;
mod signer;

use ark_ff::PrimeField;
use heirloom_lookups::{Costs, finish};
use heirloom_r1cs::{Builder, Circuit, Error, Failure, Inputs};
use num_bigint::BigUint;

use self::signer::{Key, encode};
use super::RsaPadding::{Pkcs1, Pss};
use super::{RsaError, RsaPadding, RsaParameters, RsaPublicKey, RsaSignature, verify_rsa};
use crate::HashFunction::{Sha256, Sha384, Sha512};
use crate::{HashEncoding, HashFunction, Hasher, Message};

type F = heirloom_curves::fields::P256Base;

const MESSAGE: &[u8] = b"heirloom";

fn rsa_2048(padding: RsaPadding) -> RsaParameters {
    RsaParameters::new(2048, 65537, padding).unwrap()
}

struct Statement<F: PrimeField> {
    circuit: Circuit<F>,
    message: Message<F>,
    key: RsaPublicKey<F>,
    signature: RsaSignature<F>,
}

impl Statement<F> {
    fn new(
        parameters: RsaParameters,
        function: HashFunction,
        costs: &Costs,
    ) -> Result<Self, Error> {
        Self::build(parameters, function, HashEncoding::Bits, MESSAGE.len(), costs)
    }
}

impl<F: PrimeField> Statement<F> {
    fn build(
        parameters: RsaParameters,
        function: HashFunction,
        encoding: HashEncoding,
        capacity: usize,
        costs: &Costs,
    ) -> Result<Self, Error> {
        let mut b = Builder::new();
        let message = Message::hidden(&mut b, capacity);
        let key = RsaPublicKey::public(&mut b, parameters, costs);
        let mut hasher = Hasher::new(function, encoding);
        let digest = hasher.digest(&mut b, &message);
        let signature = verify_rsa(&mut b, &mut hasher, &key, &digest);
        Ok(Self { circuit: finish(b, costs)?.0, message, key, signature })
    }

    fn inputs(&self, modulus: &BigUint, signature: &BigUint) -> Inputs<'_, F> {
        let mut inputs = self.circuit.inputs();
        self.message.assign(&mut inputs, MESSAGE).unwrap();
        self.key.assign(&mut inputs, &modulus.to_bytes_be()).unwrap();
        self.signature.assign(&mut inputs, &signature.to_bytes_be());
        inputs
    }

    fn failures(&self, inputs: Inputs<'_, F>) -> Vec<Failure<F>> {
        self.circuit.failures(inputs).unwrap()
    }

    fn check(&self, modulus: &BigUint, signature: &BigUint) -> Vec<Failure<F>> {
        self.failures(self.inputs(modulus, signature))
    }
}

/// A statement over SHA-256, a key for it and the encoding of the message.
fn signed(parameters: RsaParameters, costs: &Costs) -> (Statement<F>, Key, Vec<u8>) {
    let statement = Statement::new(parameters, Sha256, costs).unwrap();
    (statement, Key::new(parameters, 1), encode(parameters, Sha256, MESSAGE))
}

fn breaks<F: PrimeField>(failures: &[Failure<F>], gadget: &str) -> bool {
    failures.iter().any(|failure| failure.is_in(gadget))
}

#[test]
fn signatures_made_by_openssl_verify() {
    let number = |line: &str| BigUint::parse_bytes(line.as_bytes(), 16).unwrap();
    let lines = include_str!("openssl.txt").lines().filter(|line| !line.starts_with('#'));
    let numbers: Vec<BigUint> = lines.map(number).collect();
    let kinds = [(Pkcs1, Sha256), (Pkcs1, Sha384), (Pkcs1, Sha512), (Pss { salt_len: 32 }, Sha256)];
    assert_eq!(numbers.len(), 1 + kinds.len());
    for ((padding, function), signature) in kinds.into_iter().zip(&numbers[1..]) {
        let statement = Statement::new(rsa_2048(padding), function, &Costs::DORIAN).unwrap();
        assert_eq!(statement.check(&numbers[0], signature), []);
    }
}

#[test]
fn unusual_moduli_exponents_and_salts_verify() {
    let pss = |salt_len| Pss { salt_len };
    let cases = [
        (2048, 3, Pkcs1, Sha256, Costs::BITS_ONLY),
        (2049, 65537, Pkcs1, Sha384, Costs::ROWS),
        (3482, 0xc0_ffef, Pkcs1, Sha512, Costs::DORIAN),
        (4096, u32::MAX, Pkcs1, Sha256, Costs::DORIAN),
        (2048, 3, pss(0), Sha256, Costs::ROWS),
        (2049, 3, pss(20), Sha256, Costs::DORIAN),
        (3482, 3, pss(32), Sha384, Costs::ROWS),
        (4096, 3, pss(64), Sha512, Costs::BITS_ONLY),
        (2050, 3, pss(223), Sha256, Costs::DORIAN),
    ];
    for (bits, exponent, padding, function, costs) in cases {
        let parameters = RsaParameters::new(bits, exponent, padding).unwrap();
        let statement = Statement::new(parameters, function, &costs).unwrap();
        let key = Key::new(parameters, 1);
        let sign = |message| key.sign_raw(&encode(parameters, function, message));
        assert_eq!(statement.check(&key.modulus, &sign(MESSAGE)), [], "{parameters:?}");
        assert!(breaks(&statement.check(&key.modulus, &sign(b"other")), "encoded message"));

        let blocks = statement.circuit.blocks()[1].instances();
        assert_eq!(blocks, 1 + parameters.padding_blocks(function));
    }
}

#[test]
fn the_verifier_derives_the_provers_public_inputs_and_refuses_another_kind_of_modulus() {
    let (statement, key, encoded) = signed(rsa_2048(Pkcs1), &Costs::DORIAN);
    let solved = statement.inputs(&key.modulus, &key.sign_raw(&encoded)).solve().unwrap();
    let derive = |modulus: &BigUint| statement.key.public_inputs(&modulus.to_bytes_be());
    assert_eq!(derive(&key.modulus), Ok(solved.public_inputs()));
    for (modulus, found) in [(&key.modulus >> 1, 2047), (&key.modulus << 1, 2049)] {
        assert_eq!(derive(&modulus), Err(RsaError::OtherModulus { expected: 2048, found }));
    }
    assert_eq!(derive(&(&key.modulus + 1u8)), Err(RsaError::EvenModulus));
}

#[test]
fn parameters_out_of_range_are_refused_by_name() {
    for bits in [0, 1023, 4097] {
        assert_eq!(RsaParameters::new(bits, 3, Pkcs1), Err(RsaError::ModulusBits(bits)));
    }
    for exponent in [0, 1, 65536] {
        assert_eq!(RsaParameters::new(2048, exponent, Pkcs1), Err(RsaError::Exponent(exponent)));
    }
    for salt_len in [223, usize::MAX] {
        let error = Statement::new(rsa_2048(Pss { salt_len }), Sha256, &Costs::DORIAN).err();
        assert!(error.unwrap().to_string().contains("longer than the 222 that fit"));
    }
}

#[test]
fn a_digest_from_another_hash_function_fails_the_build() {
    for padding in [Pkcs1, Pss { salt_len: 0 }] {
        let mut b = Builder::<F>::new();
        let key = RsaPublicKey::public(&mut b, rsa_2048(padding), &Costs::DORIAN);
        let digest =
            Hasher::new(Sha512, HashEncoding::Bits).digest(&mut b, &Message::fixed(vec![]));
        verify_rsa(&mut b, &mut Hasher::new(Sha256, HashEncoding::Bits), &key, &digest);
        let error = finish(b, &Costs::DORIAN).err().unwrap();
        assert!(error.to_string().contains("another hash function"));
    }
}

#[test]
fn both_paddings_verify_over_the_scalars_of_bls12_381() {
    let cases = [
        (2048, Pss { salt_len: 32 }, HashEncoding::Lookup, Costs::ROWS),
        (3072, Pkcs1, HashEncoding::Bits, Costs::BITS_ONLY),
        (4096, Pkcs1, HashEncoding::Bits, Costs::DORIAN),
    ];
    for (bits, padding, encoding, costs) in cases {
        let parameters = RsaParameters::new(bits, 3, padding).unwrap();
        let statement =
            Statement::<ark_bls12_381::Fr>::build(parameters, Sha256, encoding, 8, &costs).unwrap();
        let key = Key::new(parameters, 1);
        let sign = |message| key.sign_raw(&encode(parameters, Sha256, message));
        assert_eq!(statement.check(&key.modulus, &sign(MESSAGE)), []);
        assert!(breaks(&statement.check(&key.modulus, &sign(b"other")), "encoded message"));
    }
}
