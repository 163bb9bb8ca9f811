use curve25519_dalek::constants::EIGHT_TORSION;
use curve25519_dalek::traits::Identity;
use curve25519_dalek::{EdwardsPoint, Scalar};
use sha2::{Digest, Sha512};

use super::{Ed25519Sample, doubted};
use crate::protocol::Ed25519Key;

#[track_caller]
fn assert_invalid(samples: &[Ed25519Sample], invalid: &[usize]) {
    let verdicts = samples.iter().map(Ed25519Sample::is_valid).collect();
    super::assert_invalid(&Ed25519Sample::batch(samples), verdicts, invalid);
}

/// The signature that the nonce `k·G` gives, but with `encoding` in its place and `s` shifted.
fn signed(k: u64, encoding: impl Fn(EdwardsPoint) -> [u8; 32], shift: Scalar) -> Ed25519Sample {
    let (secret, k) = (Scalar::from(1234u64), Scalar::from(k));
    let (key, nonce) = (EdwardsPoint::mul_base(&secret), encoding(EdwardsPoint::mul_base(&k)));
    let hash = Sha512::digest([&nonce[..], &key.compress().0, b"message"].concat());
    let s = k + Scalar::from_bytes_mod_order_wide(&hash.into()) * secret + shift;
    let signature = [nonce, s.to_bytes()].concat().try_into().unwrap();
    Ed25519Sample::new(key.into(), b"message".to_vec(), signature)
}

fn with_torsion(k: u64, torsion: EdwardsPoint) -> Ed25519Sample {
    signed(k, |nonce| (nonce + torsion).compress().0, Scalar::ZERO)
}

#[test]
fn a_sum_accepts_valid_signatures_and_narrows_down_the_rest() {
    for keys in [1, 3, 32] {
        let mut samples = Ed25519Sample::list(32, keys);
        assert_invalid(&samples, &[]);
        assert_eq!(doubted(&Ed25519Sample::batch(&samples).into_claims().1), [0; 0]);
        samples[17].message.push(0);
        assert_invalid(&samples, &[17]);
        assert_eq!(doubted(&Ed25519Sample::batch(&samples).into_claims().1), [16, 17, 18, 19]);
    }
}

#[test]
fn two_invalid_signatures_built_to_cancel_are_caught() {
    let pair = [(5, Scalar::ONE), (6, -Scalar::ONE)]
        .map(|(k, shift)| signed(k, |nonce| nonce.compress().0, shift));
    assert_invalid(&pair, &[0, 1]);
    assert_invalid(&[&pair[..], &Ed25519Sample::list(9, 2)].concat(), &[0, 1]);
}

#[test]
fn a_nonce_with_a_torsion_part_is_refused_whatever_the_weights() {
    assert_invalid(&EIGHT_TORSION.map(|torsion| with_torsion(9, torsion)), &[1, 2, 3, 4, 5, 6, 7]);
    // An even weight kills the point of order two, so each try would pass one time in two.
    for k in 1..40 {
        let batch = Ed25519Sample::batch(&[with_torsion(k, EIGHT_TORSION[4])]);
        assert_eq!(doubted(&batch.into_claims().1), [0]);
    }
}

#[test]
fn a_nonce_of_small_order_is_refused_in_every_encoding() {
    let mut samples = EIGHT_TORSION.map(|torsion| with_torsion(0, torsion)).to_vec();
    let (mut with_sign, mut above_p) = (EdwardsPoint::identity().compress().0, [0xff; 32]);
    (with_sign[31], above_p[0], above_p[31]) = (0x80, 0xee, 0x7f);
    samples.extend([with_sign, above_p].map(|identity| signed(0, |_| identity, Scalar::ZERO)));
    assert_invalid(&samples, &(0..10).collect::<Vec<_>>());
}

#[test]
fn the_sign_of_the_nonce_counts() {
    assert_invalid(&[signed(3, |nonce| (-nonce).compress().0, Scalar::ZERO)], &[0]);
}

#[test]
fn an_unreduced_scalar_is_refused() {
    let mut samples = Ed25519Sample::list(2, 1);
    // s + (ℓ − 1) + 1, byte by byte.
    let mut carry = 1;
    for (byte, term) in samples[1].signature[32..].iter_mut().zip((-Scalar::ONE).to_bytes()) {
        carry += u16::from(*byte) + u16::from(term);
        (*byte, carry) = (carry as u8, carry >> 8);
    }
    assert_invalid(&samples, &[1]);
}

#[test]
fn a_key_must_have_prime_order() {
    let is_key = |point: EdwardsPoint| Ed25519Key::from_bytes(&point.compress().0).is_some();
    let point = EdwardsPoint::mul_base(&Scalar::from(5u64));
    for (i, torsion) in EIGHT_TORSION.into_iter().enumerate() {
        assert!(!is_key(torsion));
        assert_eq!(is_key(point + torsion), i == 0);
    }
}
