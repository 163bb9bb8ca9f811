use ark_ff::{AdditiveGroup, BigInteger, Field, PrimeField};
use heirloom_circuits::{HashEncoding, HashFunction, Hasher};
use heirloom_curves::fields::{P256Base, P256Scalar as Scalar};
use heirloom_curves::{Affine, Field256, Group, P256, Point, encode_scalar};
use heirloom_lookups::Costs;
use p256::ecdsa::signature::hazmat::PrehashSigner;
use p256::ecdsa::signature::{Signer, Verifier};
use p256::ecdsa::{Signature, SigningKey, VerifyingKey};
use sha2::{Digest, Sha384};

use super::{MESSAGE, Rig, Subject, random};
use crate::ecdsa::{digest_scalar, reversed};
use crate::link::limbs;
use crate::scheme::{Opening, blinding_generator, encode};

fn signer(seed: u8) -> SigningKey {
    SigningKey::from_slice(&[seed; 32]).unwrap()
}

fn x_of(point: Point<P256>) -> Scalar {
    let (x, _) = P256::coordinates(&P256::normalize(&[point])[0]).unwrap();
    Scalar::from_le_bytes_mod_order(&encode_scalar(&x))
}

fn times_k(scalar: Scalar) -> Point<P256> {
    P256::mul_vartime(&blinding_generator::<P256>().into(), &scalar)
}

fn times_g(scalar: Scalar) -> Point<P256> {
    P256::mul_vartime(&P256::generator(), &scalar)
}

impl Subject for P256 {
    const FUNCTION: HashFunction = HashFunction::Sha256;

    fn sign(seed: u8) -> (Affine<Self>, [u8; 64]) {
        let key = times_g(Scalar::from_be_bytes_mod_order(&[seed; 32]));
        let signature: Signature = signer(seed).sign(MESSAGE);
        (Self::normalize(&[key])[0], signature.to_bytes().into())
    }

    fn extracts(key: &Affine<Self>, blinded: &Affine<Self>, e: &[Scalar]) -> bool {
        let r = x_of(Point::from(*blinded) - times_k(e[1] / e[0]));
        let bytes = [r, e[0] * r].map(|half| reversed(encode_scalar(&half))).concat();
        let key = VerifyingKey::from_sec1_bytes(&encode::<Self>(key)).unwrap();
        key.verify(MESSAGE, &Signature::from_slice(&bytes).unwrap()).is_ok()
    }

    fn solve(
        nonce: Point<Self>,
        h: Scalar,
        v: Scalar,
        skew: Scalar,
    ) -> (Affine<Self>, Opening<Self>) {
        let key = nonce - times_k(skew) - times_g(h);
        (Self::normalize(&[key])[0], Opening::new(nonce, [Scalar::ONE, v + skew, h]))
    }
}

super::suite!([native: ECDSA_NATIVE, foreign: ECDSA_FOREIGN] [
    a_zero_r_fails,
    a_zero_s_fails_in_either_spelling,
    both_signs_of_s_are_accepted,
]);

fn a_zero_r_fails<F: Field256>(rig: &Rig<P256, F>) {
    let x_is_zero = P256::decode(&[&[2][..], &[0; 32]].concat()).unwrap();
    let v = random();
    let (key, opening) = P256::solve(x_is_zero.into(), random(), v, Scalar::ZERO);
    rig.assert_breaks(&rig.prove_opening(key, &opening, v), "r is not zero");
}

fn a_zero_s_fails_in_either_spelling<F: Field256>(rig: &Rig<P256, F>) {
    let (nonce, v) = (times_g(random()), random());
    let h_over_r = digest_scalar(HashFunction::Sha256, MESSAGE).unwrap() / x_of(nonce);
    let key = P256::normalize(&[-times_g(h_over_r)])[0];
    let opening = Opening::new(nonce, [Scalar::ZERO, Scalar::ZERO, h_over_r]);
    let mut run = rig.prove_opening(key, &opening, v);
    rig.assert_breaks_only(&run, "s is not zero");

    let mut order = limbs(&-Scalar::ONE);
    order[0] += 1;
    for (wire, limb) in rig.circuit.wires("scalar limb").into_iter().zip(order) {
        run.inputs.forge(wire, move |_| F::from(limb));
    }
    rig.assert_breaks(&run, "s is not zero");
}

fn both_signs_of_s_are_accepted<F: Field256>(rig: &Rig<P256, F>) {
    let (key, mut signature) = P256::sign(1);
    let negated = -Scalar::from_be_bytes_mod_order(&signature[32..]);
    signature[32..].copy_from_slice(&negated.into_bigint().to_bytes_be());
    rig.assert_satisfied(&rig.prove((key, signature)));
}

#[test]
fn a_longer_digest_is_cut_to_its_leading_bits() {
    let hasher = Hasher::new(HashFunction::Sha384, HashEncoding::Bits);
    let rig = Rig::<P256, P256Base>::hashing(hasher, 16, &Costs::DORIAN);
    let signature: Signature = signer(1).sign_prehash(&Sha384::digest(MESSAGE)).unwrap();
    rig.assert_satisfied(&rig.prove((P256::sign(1).0, signature.to_bytes().into())));
}

/// `x + p` fits 256 bits for a small `x`, and is another `r`.
#[test]
fn the_native_bits_of_x_are_pinned_and_canonical() {
    let (rig, v) = (&*super::ECDSA_NATIVE, random());
    let x_is_zero = P256::decode(&[&[2][..], &[0; 32]].concat()).unwrap();
    let (key, opening) = P256::solve(x_is_zero.into(), random(), v, Scalar::ZERO);
    for (spelling, name) in [(P256Base::MODULUS, "x is below the prime"), (1u8.into(), "x in bits")]
    {
        let mut run = rig.prove_opening(key, &opening, v);
        for (wire, bit) in rig.circuit.wires("x bit").into_iter().zip(spelling.to_bits_le()) {
            run.inputs.forge(wire, move |_| bit.into());
        }
        rig.assert_breaks(&run, name);
    }
}
