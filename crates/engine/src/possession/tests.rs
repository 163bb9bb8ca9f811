//! Provers that skip the checks of [`prove`], so that only the circuit stands in their way.

mod digests;
mod search;
mod succinct;

use ed25519_dalek::Signer;
use heirloom_core::Algorithm::{self, *};
use heirloom_core::signature::SignatureMaterial;
use heirloom_core::testing::*;
use heirloom_core::{PublicKey, Signature};
use heirloom_curves::fields::P256Base;
use heirloom_dorian::Transcript;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};
use rsa::Pss;
use rsa::pkcs1v15::Pkcs1v15Sign;
use sha2::{Digest, Sha256, Sha384, Sha512};
use zeroize::Zeroizing;

use super::circuit::{Public, Witness};
use super::proof::Header;
use super::*;
use crate::{Built, HashEncoding};

const SALT: usize = 20;

fn sign(algorithm: Algorithm, seed: u8, message: &[u8]) -> (PublicKey, Vec<u8>) {
    let rng = &mut Seeded::new(seed.into());
    let (key, signature) = match algorithm {
        Es256 => {
            let (secret, key) = p256_pair(seed.into());
            let signature: p256::ecdsa::Signature = secret.sign(message);
            return (key, signature.to_bytes().to_vec());
        }
        EdDsa => {
            let (secret, key) = ed25519_pair(seed);
            return (key, secret.sign(message).to_bytes().to_vec());
        }
        Rs256 => {
            (&RSA, RSA.sign_with_rng(rng, Pkcs1v15Sign::new::<Sha256>(), &Sha256::digest(message)))
        }
        Ps256 => {
            let scheme = Pss::<Sha256>::new_with_salt(SALT);
            (&RSA, RSA.sign_with_rng(rng, scheme, &Sha256::digest(message)))
        }
        Rs512 => {
            let scheme = Pkcs1v15Sign::new::<Sha512>();
            (&ODD_RSA, ODD_RSA.sign_with_rng(rng, scheme, &Sha512::digest(message)))
        }
        _ => {
            let scheme = Pss::<Sha384>::new_with_salt(SALT);
            (&ODD_RSA, ODD_RSA.sign_with_rng(rng, scheme, &Sha384::digest(message)))
        }
    };
    (rsa_public(key), signature.unwrap())
}

/// A signature's bytes as a witness, valid or not.
fn unchecked(algorithm: Algorithm, bytes: &[u8]) -> SignatureMaterial {
    match algorithm {
        Es256 | Es384 | Es512 => SignatureMaterial::Ecdsa(bytes.to_vec().into()),
        EdDsa => SignatureMaterial::Ed25519(Zeroizing::new(bytes.try_into().unwrap())),
        _ => SignatureMaterial::Rsa(bytes.to_vec().into()),
    }
}

fn shape(key: &PublicKey, algorithm: Algorithm, length: usize, options: &ProveOptions) -> Shape {
    Shape::new(key, algorithm, algorithm.is_pss().then_some(SALT), length, options).unwrap()
}

#[test]
fn the_circuit_and_the_native_verifier_agree_on_valid_and_damaged_signatures() {
    let rng = &mut ChaCha8Rng::seed_from_u64(5);
    for algorithm in [Es256, EdDsa, Rs256, Rs512, Ps384] {
        for round in 0..6 {
            let mut message = vec![0; 1 + rng.next_u32() as usize % 64];
            rng.fill_bytes(&mut message);
            let (key, mut signature) = sign(algorithm, round, &message);
            let mut flip = |bytes: &mut [u8]| {
                bytes[rng.next_u32() as usize % bytes.len()] ^= 1 << (rng.next_u32() % 8);
            };
            match round {
                0 | 1 => {}
                2 => flip(&mut signature[..32]),
                3 => flip(&mut signature[32..]),
                4 => flip(&mut message),
                _ => message.truncate(message.len() - 1),
            }
            let parsed = Signature::parse(hex::encode(&signature).as_bytes()).unwrap();
            let is_valid = key.verify_signature(&message, &parsed, Some(algorithm)).is_ok();
            assert_eq!(is_valid, round < 2);

            let shape = shape(&key, algorithm, 64, &ProveOptions::new());
            let (system, header) =
                (backend::dorian(&shape), Header { shape, setup: None, revealed: vec![] });
            let public = Public { key: &key, revealed: &[] };
            let secret =
                Witness { message: &message, signature: &unchecked(algorithm, &signature) };
            match system.unwrap().prove(public, secret, None, header.transcript(&key, b"")) {
                Ok(body) => {
                    assert!(is_valid, "{algorithm}, round {round}");
                    verify(&key, &Proof { header, body }, &VerifyOptions::new()).unwrap();
                }
                Err(error) => {
                    let is_unsatisfied = error.to_string().contains("does not satisfy");
                    assert!(!is_valid && is_unsatisfied, "{algorithm}, round {round}: {error}");
                }
            }
        }
    }
}

#[test]
fn revealed_bytes_must_be_the_signed_ones_and_lie_inside_the_message() {
    let message = b"abc\0";
    let (key, signature) = sign(Es256, 0, message);
    let secret = Witness { message, signature: &unchecked(Es256, &signature) };
    let broken = |start: usize, bytes: &[u8]| -> Vec<String> {
        let options = ProveOptions::new().capacity(8).reveal(start..start + bytes.len());
        let built = Built::<_, P256Base>::new(&shape(&key, Es256, 8, &options)).unwrap();
        let public = Public { key: &key, revealed: &[Revealed { start, bytes: bytes.to_vec() }] };
        let inputs = built.inputs(public, secret, &mut Transcript::new(b"test"));
        let failures = built.circuit.failures(inputs.unwrap().0);
        failures.unwrap().iter().map(|failure| failure.path().to_owned()).collect()
    };
    assert!(broken(2, b"c\0").is_empty());
    assert_eq!(broken(2, b"d\0"), ["reveal/bytes"]);
    assert_eq!(broken(2, b"c\0\0"), ["reveal/inside the message"]);
    assert_eq!(broken(7, b"\0"), ["reveal/inside the message"]);
}

#[test]
fn the_header_the_key_and_the_context_each_change_the_first_challenge() {
    let challenge = |seed, capacity, byte, context: &[u8]| {
        let key = p256_pair(seed).1;
        let shape = shape(&key, Es256, 1, &ProveOptions::new().capacity(capacity).reveal(0..1));
        let header =
            Header { shape, setup: None, revealed: vec![Revealed { start: 0, bytes: vec![byte] }] };
        let mut challenge = [0; 32];
        header.transcript(&key, context).challenge_bytes(b"first", &mut challenge);
        challenge
    };
    let others = [
        challenge(1, 8, 0, b""),
        challenge(0, 9, 0, b""),
        challenge(0, 8, 1, b""),
        challenge(0, 8, 0, b"\0"),
    ];
    assert!(!others.contains(&challenge(0, 8, 0, b"")));
}

#[test]
fn circuits_are_as_large_as_their_shapes_promise() {
    let key = rsa_public(&RSA);
    for algorithm in [Rs256, Rs512] {
        for &encoding in HashEncoding::ALL {
            let shape = shape(&key, algorithm, 0, &ProveOptions::new().hash_encoding(encoding));
            let [small, large] = [1024, 2048].map(|capacity| {
                let shape = Shape { capacity, ..shape.clone() };
                let cost = Built::<_, P256Base>::new(&shape).unwrap().circuit.cost().total();
                [shape.least_variables(), cost.rows, cost.bits + cost.small + cost.full]
            });
            for counts in [small, std::array::from_fn(|i| large[i] - small[i])] {
                assert!(counts[0] <= counts[1].min(counts[2]), "{shape:?}: {counts:?}");
            }
        }
    }
}

#[test]
fn real_proofs_lie_between_the_cheap_bound_and_the_limit() {
    for (key, algorithm) in [(p256_pair(0).1, Es256), (ed25519_pair(0).1, EdDsa)] {
        for &encoding in HashEncoding::ALL {
            let options = ProveOptions::new().hash_encoding(encoding);
            let shape = shape(&key, algorithm, MAX_MESSAGE_BYTES, &options);
            let length = backend::dorian(&shape).unwrap().proof_len();
            // The header can hold the whole message and 255 ranges.
            let room = Proof::MAX_BYTES - MAX_MESSAGE_BYTES - 4096;
            assert!(length < room, "{shape:?}: {length}");
            let fault = crate::body_fault(
                &vec![0; length],
                crate::Curve::of(algorithm),
                shape.least_variables(),
            )
            .unwrap();
            assert!(fault.contains("lacks the points"), "{shape:?}: {fault}");
        }
    }
}
