use ark_ff::{BigInteger, PrimeField};
use heirloom_curves::fields::P256Scalar;
use heirloom_curves::{Group, P256, Point};
use heirloom_sigma::one_of_many::Claim;
use sha2::{Digest, Sha256};

use super::{p256_key, p256_secret, p256_sign};
use crate::protocol::committed_key::{self, Transform::FiatShamir, abscissa};
use crate::protocol::ecdsa::{Draft, RingSignature, membership};
use crate::protocol::statement::{signed_bytes, transcript};
use crate::protocol::{CommitmentKey, KeyCommitment, Rejected, Ring};

const OPENER: usize = 100;

fn ring() -> Ring<P256> {
    Ring::new(&[0, 1, 2].map(p256_key)).unwrap()
}

fn opener(index: usize) -> CommitmentKey {
    CommitmentKey::opener(p256_key(index)).unwrap()
}

fn scalar(index: usize) -> P256Scalar {
    P256Scalar::from_be_bytes_mod_order(&p256_secret(index).to_bytes())
}

fn decrypt(commitment: &KeyCommitment) -> Point<P256> {
    let [first, second] = commitment.halves();
    second - P256::mul_vartime(&first, &scalar(OPENER))
}

fn sign(ring: &Ring<P256>, member: usize, key: &CommitmentKey) -> RingSignature {
    let draft = Draft::new(ring, &p256_key(member), b"m", key).unwrap();
    let ordinary = p256_sign(member, draft.bytes_to_sign());
    draft.finish(&ordinary).unwrap()
}

#[test]
fn the_opener_names_the_signer() {
    let (ring, key) = (ring(), opener(OPENER));
    for member in 0..3 {
        let commitment = sign(&ring, member, &key).verify(&ring, b"m", &key).unwrap();
        assert_eq!(decrypt(&commitment), p256_key(member).into());
    }
}

#[test]
fn a_signature_verifies_only_under_its_own_commitment_key() {
    let (ring, keys) = (ring(), [CommitmentKey::default(), opener(OPENER), opener(OPENER + 1)]);
    for used in &keys {
        let signature = sign(&ring, 0, used);
        for key in &keys {
            assert_eq!(signature.verify(&ring, b"m", key).is_ok(), key == used);
        }
    }
    assert_eq!(CommitmentKey::opener(P256::normalize(&[P256::identity()])[0]), None);
}

#[test]
fn a_nonce_with_a_part_along_the_commitment_key_cannot_blame_an_outsider() {
    let (ring, key, salt) = (ring(), opener(OPENER), [0; 32]);
    let bytes = signed_bytes(&ring, &key.to_bytes(), &salt, b"m");
    let h = P256Scalar::from_be_bytes_mod_order(&Sha256::digest(&bytes));

    // R = k·G + j·K makes member 0's signature valid under pk + (j·s/r)·K.
    let (k, j, big_k) = (P256Scalar::from(11), P256Scalar::from(13), key.point().into());
    let nonce = P256::mul_vartime(&P256::generator(), &k) + P256::mul_vartime(&big_k, &j);
    let r = abscissa(&P256::normalize(&[nonce])[0]).unwrap();
    let s = (h + r * scalar(0)) / k;
    let outsider = Point::from(p256_key(0)) + P256::mul_vartime(&big_k, &(j * s / r));
    let opening = key.commit(&P256::normalize(&[outsider])[0]);
    let commitment = opening.commitment();
    assert!(ring.keys().iter().all(|&member| decrypt(&commitment) != member.into()));

    let ordinary = [r, s].map(|half| half.into_bigint().to_bytes_be()).concat().try_into().unwrap();
    let mut after = transcript(&bytes);
    let signed =
        committed_key::Proof::prove(&opening, &bytes, &ordinary, FiatShamir, &mut after).unwrap();
    signed.verify(&key, &commitment, &bytes, FiatShamir, &mut transcript(&bytes)).unwrap();

    // The second half alone passes for member 0's, with a shifted opening.
    let position = ring.0.position(p256_secret(0).verifying_key().to_sec1_point(true).as_bytes());
    let (position, shifted) = (position.unwrap(), j * s / r + opening.expose());
    let second_half = Claim::new(&ring.0, commitment.halves()[1], big_k);
    let proof = second_half.prove(&position, &shifted, &mut after.clone()).unwrap();
    second_half.verify(&proof, &mut after.clone()).unwrap();

    // Both halves have no common opening, and a proof about another first half does not carry over.
    let both = membership(&ring, &key, &commitment);
    for witness in [&shifted, opening.expose()] {
        assert!(both.prove(&position, witness, &mut after.clone()).is_err());
    }
    let fitted =
        second_half.and(P256::mul_vartime(&P256::generator(), &shifted), P256::generator());
    let membership = fitted.prove(&position, &shifted, &mut after).unwrap();
    let forgery = RingSignature { salt, commitment, signed, membership };
    assert_eq!(forgery.verify(&ring, b"m", &key), Err(Rejected));
}
