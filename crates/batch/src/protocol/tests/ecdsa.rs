use ark_ff::{BigInteger, Field, PrimeField};
use heirloom_curves::fields::{P256Base, P256Scalar};
use heirloom_curves::{Group, P256, Point};
use sha2::{Digest, Sha256};

use super::{EcdsaSample, doubted, summation};
use crate::protocol::claim::SignatureGroup;
use crate::protocol::{EcdsaKey, RecoveryHint};

#[track_caller]
fn assert_invalid(samples: &[EcdsaSample], invalid: &[usize]) {
    for samples in [samples, &unhinted(samples)] {
        let verdicts = samples.iter().map(EcdsaSample::is_valid).collect();
        super::assert_invalid(&EcdsaSample::batch(samples), verdicts, invalid);
    }
}

fn unhinted(samples: &[EcdsaSample]) -> Vec<EcdsaSample> {
    samples.iter().map(EcdsaSample::unhinted).collect()
}

fn left_in_doubt(samples: &[EcdsaSample]) -> Vec<usize> {
    doubted(&EcdsaSample::batch(samples).into_claims().0)
}

fn big_endian<F: PrimeField>(value: F) -> Vec<u8> {
    value.into_bigint().to_bytes_be()
}

/// A signature that names the nonce with this x, under the key for which `u·G + v·Q` is `actual`.
fn forged(x: P256Base, actual: impl Fn(Point<P256>) -> Point<P256>) -> EcdsaSample {
    let nonce = P256::lift_many(&[(x, false)])[0].unwrap();
    let (r, s) = (P256Scalar::from_be_bytes_mod_order(&big_endian(x)), P256Scalar::from(77));
    let hash = P256Scalar::from_be_bytes_mod_order(&Sha256::digest(b"message"));
    let scaled =
        P256::mul_vartime(&actual(nonce.into()), &s) - P256::mul_vartime(&P256::generator(), &hash);
    let mut key = Vec::new();
    P256::encode(
        &P256::normalize(&[P256::mul_vartime(&scaled, &r.inverse().unwrap())])[0],
        &mut key,
    );
    let signer = p256::ecdsa::VerifyingKey::from_sec1_bytes(&key).unwrap();
    let signature = [big_endian(r), big_endian(s)].concat().try_into().unwrap();
    let id = if x.into_bigint() < P256Scalar::MODULUS { 0 } else { 2 };
    EcdsaSample::new(signer, b"message".to_vec(), signature, id)
}

/// The x of points, from `start` up.
fn abscissas(start: P256Base) -> impl Iterator<Item = P256Base> {
    let xs = (0u64..).map(move |step| start + P256Base::from(step));
    xs.filter(|&x| P256::lift_many(&[(x, false)])[0].is_some())
}

fn cancelling_pair() -> [EcdsaSample; 2] {
    let mut xs = abscissas(P256Base::ONE);
    [P256::generator(), -P256::generator()]
        .map(|error| forged(xs.next().unwrap(), |nonce| nonce + error))
}

#[test]
fn a_sum_accepts_valid_signatures_with_or_without_hints() {
    for keys in [1, 3, 28] {
        let hinted = EcdsaSample::list(28, keys);
        assert_invalid(&hinted, &[]);
        assert_eq!(left_in_doubt(&hinted), [0; 0]);
        // Every length of the search's last group.
        for count in 1..=15 {
            assert_eq!(left_in_doubt(&unhinted(&hinted[..count])), [0; 0]);
        }
    }
}

#[test]
fn halving_narrows_the_doubt_to_the_invalid_signatures_neighbours() {
    let mut samples = EcdsaSample::list(32, 5);
    samples[9].message.push(0);
    samples[31].signature[63] ^= 1;
    assert_invalid(&samples, &[9, 31]);
    assert_eq!(left_in_doubt(&samples), [8, 9, 10, 11, 28, 29, 30, 31]);
}

#[test]
fn a_batch_of_nothing_but_invalid_signatures_is_refused_throughout() {
    let mut samples = EcdsaSample::list(130, 2);
    samples.iter_mut().for_each(|sample| sample.message.push(0));
    assert_invalid(&samples, &(0..130).collect::<Vec<_>>());
}

#[test]
fn two_invalid_signatures_built_to_cancel_are_caught() {
    let pair = cancelling_pair();
    // With no weights they pass, which is why the search finds signs for them.
    let (claims, _) = EcdsaSample::batch(&unhinted(&pair)).into_claims();
    assert!(P256::nonce_points(&[&claims[0], &claims[1]]).iter().all(Option::is_some));
    assert_invalid(&pair, &[0, 1]);
    assert_invalid(&[&EcdsaSample::list(9, 2)[..], &pair].concat(), &[9, 10]);
}

#[test]
fn no_hint_changes_a_verdict() {
    let mut samples = EcdsaSample::list(12, 4);
    samples[5].message.push(0);
    for id in 0..4 {
        samples.iter_mut().for_each(|sample| sample.hint = RecoveryHint::from_id(id));
        assert_invalid(&samples, &[5]);
    }
    assert_eq!(RecoveryHint::from_id(4), None);
}

#[test]
fn a_nonce_whose_x_is_r_plus_n_is_accepted_under_any_hint() {
    let above_order = abscissas(P256Base::new(P256Scalar::MODULUS) + P256Base::ONE);
    let mut samples: Vec<_> = above_order.take(6).map(|x| forged(x, |nonce| nonce)).collect();
    assert_eq!(left_in_doubt(&samples), [0; 0]);
    for id in 0..4 {
        samples.iter_mut().for_each(|sample| sample.hint = RecoveryHint::from_id(id));
        assert_invalid(&samples, &[]);
    }
}

#[test]
fn r_plus_n_does_not_wrap_around() {
    // For r = x + p − n or x + 2^256 − n, a careless r + n is x again.
    let order = P256Base::new(P256Scalar::MODULUS);
    for wrap in [-order, P256Base::from(2).pow([256]) - order] {
        let lift = |x| P256::lift_many(&[(x, false)])[0];
        let x = abscissas(P256Base::ONE).find(|x| lift(*x + wrap).is_some()).unwrap();
        let mut sample = forged(x + wrap, |_| lift(x).unwrap().into());
        sample.hint = RecoveryHint::from_id(2);
        assert_invalid(&[sample], &[0]);
    }
}

#[test]
fn scalars_out_of_range_and_a_nonce_at_infinity_are_refused() {
    let small = abscissas(P256Base::ONE).next().unwrap();
    let valid = forged(small, |nonce| nonce);
    // x = 0 is on the curve, so r = 0 would otherwise pass for a nonce.
    let mut samples = vec![valid.clone(), forged(small, |_| P256::identity())];
    let order = P256Base::new(P256Scalar::MODULUS);
    for (half, value) in [(0, small), (32, P256Base::from(77))] {
        for wrong in [P256Base::from(0), order, order + value] {
            let mut sample = valid.clone();
            sample.signature[half..half + 32].copy_from_slice(&big_endian(wrong));
            samples.push(sample);
        }
    }
    assert_invalid(&samples, &[1, 2, 3, 4, 5, 6, 7]);
}

#[test]
fn high_and_low_s_and_repeated_signatures_are_valid() {
    let sample = EcdsaSample::list(1, 1).remove(0);
    let mut other = sample.clone();
    let s = P256Scalar::from_be_bytes_mod_order(&sample.signature[32..]);
    other.signature[32..].copy_from_slice(&big_endian(-s));
    let samples = [&sample, &other, &other, &sample, &sample, &sample].map(Clone::clone);
    assert_invalid(&samples, &[]);
    assert_eq!(left_in_doubt(&unhinted(&samples)), [0; 0]);
}

#[test]
fn a_key_is_not_taken_for_its_negative() {
    let mut samples = EcdsaSample::list(6, 1);
    let negated = p256::ecdsa::VerifyingKey::from_affine(-*samples[2].signer.as_affine()).unwrap();
    samples[2] = EcdsaSample::new(negated, samples[2].message.clone(), samples[2].signature, 0);
    assert_invalid(&samples, &[2]);
}

#[test]
fn a_key_must_be_on_the_curve() {
    assert_eq!(EcdsaKey::from_coordinates(&[0; 32], &[0; 32]), None);
    assert_eq!(EcdsaKey::from_coordinates(&[1; 32], &[2; 32]), None);
}

#[test]
fn summation_polynomials_accept_exactly_the_groups_that_are_valid() {
    let check =
        |samples: &[_], size| summation::check_groups(P256::generator_table(), samples, size);
    for (size, keys) in [(1, 1), (2, 2), (5, 1), (7, 21), (9, 2)] {
        let mut samples = EcdsaSample::list(3 * size + 1, keys);
        assert_eq!(check(&samples, size), [true; 4]);
        samples[size].message.push(0);
        samples[2 * size].signature[32..].fill(0);
        assert_eq!(check(&samples, size), [true, false, false, true]);
    }
    assert_eq!(check(&cancelling_pair(), 2), [false]);
}
