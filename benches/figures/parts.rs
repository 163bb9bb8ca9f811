//! The hash alone, and each signature alone. The latter prove nothing, as their digests are free.

use ark_ff::PrimeField;
use heirloom::{Algorithm, Backend};
use heirloom_circuits::HashFunction::{self, Sha256, Sha512};
use heirloom_circuits::ecdsa::{P256Key, verify_ecdsa};
use heirloom_circuits::ed25519::{Ed25519Key, verify_ed25519};
use heirloom_circuits::rsa::{RsaPadding, RsaParameters, RsaPublicKey, verify_rsa};
use heirloom_circuits::{HashEncoding, Hasher, Message};
use heirloom_curves::fields::{Ed25519Base, P256Base};
use heirloom_curves::{Ed25519, P256, T256, T25519};
use heirloom_lookups::{Costs, finish};
use heirloom_mirage::{Fr, Variant};
use heirloom_r1cs::{Builder, Inputs};
use heirloom_sidecar::Sidecar;
use rsa::traits::PublicKeyParts;

use crate::measure::{Measured, Part, on_dorian, on_pairings};
use crate::support::Sample;
use crate::support::signer::Signer;

pub(crate) fn hash_alone(bytes: usize, backend: Backend) -> Measured {
    use HashEncoding::{Bits, Lookup, Words};
    match backend {
        Backend::Mirage => on_pairings(Variant::Mirage, || hash(bytes, Lookup, &Costs::ROWS)),
        Backend::Groth16 => on_pairings(Variant::Groth16, || hash(bytes, Bits, &Costs::BITS_ONLY)),
        _ => hash_on_dorian(bytes, Words),
    }
}

pub(crate) fn hash_on_dorian(bytes: usize, encoding: HashEncoding) -> Measured {
    on_dorian::<T256>(|| hash(bytes, encoding, &Costs::DORIAN))
}

/// On Dorian or Mirage.
pub(crate) fn signature_alone(algorithm: Algorithm, backend: Backend) -> Measured {
    let Sample { signer, signature, .. } = Sample::new(algorithm, 0);
    let on_mirage = |build: &dyn Fn() -> Part<Fr>| on_pairings(Variant::Mirage, build);
    match (signer, backend == Backend::Mirage) {
        (Signer::Rsa(key), true) => on_mirage(&|| rsa(&key, &signature, &Costs::ROWS)),
        (Signer::Rsa(key), false) => on_dorian::<T256>(|| rsa(&key, &signature, &Costs::DORIAN)),
        (Signer::P256(key), true) => {
            let key = key.verifying_key().to_sec1_point(true);
            on_mirage(&|| sidecar::<P256>(Sha256, key.as_bytes(), &signature))
        }
        (Signer::P256(key), false) => {
            let key = key.verifying_key().to_sec1_point(false);
            on_dorian::<T256>(|| ecdsa(&key.as_bytes()[1..], &signature))
        }
        (Signer::Ec(..), _) => unreachable!("no figure has the other curves"),
        (Signer::Ed25519(key), true) => {
            on_mirage(&|| sidecar::<Ed25519>(Sha512, key.verifying_key().as_bytes(), &signature))
        }
        (Signer::Ed25519(key), false) => {
            on_dorian::<T25519>(|| ed25519(key.verifying_key().to_bytes(), &signature))
        }
    }
}

/// A part without a sidecar.
pub(crate) fn direct<F: PrimeField>(
    b: Builder<F>,
    costs: &Costs,
    public_inputs: Vec<F>,
    assign: impl Fn(&mut Inputs<'_, F>) + 'static,
) -> Part<F> {
    Part {
        circuit: finish(b, costs).unwrap().0,
        assign: Box::new(move |inputs, _| {
            assign(inputs);
            Vec::new()
        }),
        open: Box::new(move |_, _| public_inputs.clone()),
    }
}

fn hash<F: PrimeField>(bytes: usize, encoding: HashEncoding, costs: &Costs) -> Part<F> {
    let (mut b, mut random) = (Builder::new(), vec![0; bytes]);
    getrandom::fill(&mut random).unwrap();
    let message = Message::hidden(&mut b, bytes);
    Hasher::new(Sha256, encoding).digest(&mut b, &message);
    direct(b, costs, Vec::new(), move |inputs| message.assign(inputs, &random).unwrap())
}

fn empty<F: PrimeField>() -> Message<F> {
    Message::fixed(Vec::new())
}

fn rsa<F: PrimeField>(secret: &rsa::PrivateKey, signature: &[u8], costs: &Costs) -> Part<F> {
    let (mut b, mut hasher) = (Builder::new(), Hasher::unproved(Sha256));
    let parameters = RsaParameters::new(2048, 65_537, RsaPadding::Pkcs1).unwrap();
    let (key, digest) =
        (RsaPublicKey::public(&mut b, parameters, costs), hasher.digest(&mut b, &empty()));
    let gadget = verify_rsa(&mut b, &mut hasher, &key, &digest);
    let (modulus, signature) = (secret.n().to_be_bytes(), signature.to_vec());
    direct(b, costs, key.public_inputs(&modulus).unwrap(), move |inputs| {
        key.assign(inputs, &modulus).unwrap();
        gadget.assign(inputs, &signature);
    })
}

fn ecdsa(coordinates: &[u8], signature: &[u8]) -> Part<P256Base> {
    let halves = |bytes: &[u8]| <[[u8; 32]; 2]>::try_from(bytes.as_chunks().0).unwrap();
    let ([x, y], [r, s], mut b) = (halves(coordinates), halves(signature), Builder::new());
    let (key, digest) =
        (P256Key::public(&mut b), Hasher::unproved(Sha256).digest(&mut b, &empty()));
    let gadget = verify_ecdsa(&mut b, &key, &digest.bits_be());
    direct(b, &Costs::DORIAN, P256Key::public_inputs(&x, &y).unwrap().into(), move |inputs| {
        key.assign(inputs, &x, &y);
        gadget.assign(inputs, &r, &s);
    })
}

fn ed25519(point: [u8; 32], signature: &[u8]) -> Part<Ed25519Base> {
    let (signature, mut b): ([u8; 64], _) = (signature.try_into().unwrap(), Builder::new());
    let key = Ed25519Key::public(&mut b);
    let gadget = verify_ed25519(&mut b, &mut Hasher::unproved(Sha512), &key, &empty());
    direct(b, &Costs::DORIAN, Ed25519Key::public_inputs(&point).unwrap().into(), move |inputs| {
        key.assign(inputs, &point);
        gadget.assign(inputs, &signature);
    })
}

fn sidecar<G: heirloom_sidecar::SignatureCurve>(
    hash: HashFunction,
    key: &[u8],
    signature: &[u8],
) -> Part<Fr> {
    let (key, signature) = (G::decode(key).unwrap(), <[u8; 64]>::try_from(signature).unwrap());
    let mut b = Builder::new();
    let gadget = Sidecar::<G, Fr>::new(&mut b, &mut Hasher::unproved(hash), &empty(), &Costs::ROWS);
    Part {
        circuit: finish(b, &Costs::ROWS).unwrap().0,
        assign: Box::new(move |inputs, transcript| {
            gadget.prove(inputs, &key, &signature, &[], transcript).unwrap()
        }),
        open: Box::new(move |bytes, transcript| {
            Sidecar::<G, Fr>::verify(&key, bytes, transcript).unwrap()
        }),
    }
}
