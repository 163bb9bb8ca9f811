use ark_bls12_381::Fr;
use ark_ff::Field;
use curve25519_dalek::constants::EIGHT_TORSION;
use curve25519_dalek::edwards::CompressedEdwardsY;
use ed25519_dalek::{Signature, Signer, SigningKey, VerifyingKey};
use heirloom_circuits::{HashEncoding, HashFunction, Hasher, Message};
use heirloom_curves::fields::Ed25519Scalar as Scalar;
use heirloom_curves::{Affine, Ed25519, Field256, Group, Point, encode_scalar};
use heirloom_lookups::{Costs, finish};
use heirloom_r1cs::Builder;

use super::{MESSAGE, Rig, Run, Subject, transcript};
use crate::ed25519::{digest_scalar, encoding};
use crate::scheme::{Opening, blinding_generator};
use crate::{ProveError, Sidecar, VerifyError};

fn times_k(scalar: Scalar) -> Point<Ed25519> {
    Ed25519::mul_vartime(&blinding_generator::<Ed25519>().into(), &scalar)
}

impl Subject for Ed25519 {
    const FUNCTION: HashFunction = HashFunction::Sha512;

    fn sign(seed: u8) -> (Affine<Self>, [u8; 64]) {
        let signer = SigningKey::from_bytes(&[seed; 32]);
        (Self::decode(signer.verifying_key().as_bytes()).unwrap(), signer.sign(MESSAGE).to_bytes())
    }

    fn extracts(key: &Affine<Self>, blinded: &Affine<Self>, e: &[Scalar]) -> bool {
        let nonce = Self::normalize(&[Point::from(*blinded) - times_k(e[2])])[0];
        let signature = Signature::from_components(encoding(&nonce), encode_scalar(&e[0]));
        VerifyingKey::from_bytes(&encoding(key)).unwrap().verify_strict(MESSAGE, &signature).is_ok()
    }

    fn solve(
        nonce: Point<Self>,
        h: Scalar,
        v: Scalar,
        skew: Scalar,
    ) -> (Affine<Self>, Opening<Self>) {
        let times_h = Self::generator() + Self::generator() + times_k(skew) - nonce;
        let key = Self::mul_vartime(&times_h, &h.inverse().unwrap());
        (Self::normalize(&[key])[0], Opening::new(nonce, [2.into(), h, v + skew]))
    }
}

super::suite!([native: ED25519_NATIVE, foreign: ED25519_FOREIGN] [
    a_point_outside_the_subgroup_is_refused,
    the_hash_covers_the_public_key_and_the_true_nonce,
    a_signature_whose_nonce_is_the_identity_is_refused,
]);

fn a_point_outside_the_subgroup_is_refused<F: Field256>(rig: &Rig<Ed25519, F>) {
    let Run { key, messages, .. } = rig.prove(Ed25519::sign(1));
    let honest = CompressedEdwardsY(encoding(&messages.blinded)).decompress().unwrap();
    for point in EIGHT_TORSION[1..].iter().flat_map(|&torsion| [torsion, honest + torsion]) {
        let mut bytes = messages.to_bytes();
        bytes[..32].copy_from_slice(point.compress().as_bytes());
        let verdict = Sidecar::<Ed25519, F>::verify(&key, &bytes, &mut transcript());
        assert_eq!(verdict, Err(VerifyError::Malformed));
    }
}

fn the_hash_covers_the_public_key_and_the_true_nonce<F: Field256>(rig: &Rig<Ed25519, F>) {
    let other_key = Run { key: Ed25519::sign(2).0, ..rig.prove(Ed25519::sign(1)) };
    rig.assert_breaks_only(&other_key, "message scalar");
    for position in [0, 255] {
        let mut run = rig.prove(Ed25519::sign(1));
        run.inputs.forge(rig.circuit.wires("encoding bit")[position], |bit| F::ONE - bit);
        rig.assert_breaks(&run, "unblind/encoding/");
    }
}

fn a_signature_whose_nonce_is_the_identity_is_refused<F: Field256>(rig: &Rig<Ed25519, F>) {
    // The secret key is one, so s = h satisfies the signature's equation.
    let points = Ed25519::normalize(&[Ed25519::generator(), Ed25519::identity()]);
    let (key, nonce) = (points[0], encoding(&points[1]));
    let signature = [nonce, encode_scalar(&digest_scalar(&nonce, &key, MESSAGE))].concat();
    let signature = signature.try_into().unwrap();
    let result = rig.sidecar.prove(&mut rig.inputs(), &key, &signature, MESSAGE, &mut transcript());
    assert_eq!(result, Err(ProveError::InvalidSignature));
}

#[test]
fn another_hash_function_fails_the_build() {
    let mut b = Builder::<Fr>::new();
    let message = Message::hidden(&mut b, 0);
    let mut hasher = Hasher::new(HashFunction::Sha256, HashEncoding::Bits);
    Sidecar::<Ed25519, Fr>::new(&mut b, &mut hasher, &message, &Costs::ROWS);
    assert!(finish(b, &Costs::ROWS).err().unwrap().to_string().contains("SHA-512"));
}
