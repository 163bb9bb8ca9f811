use ark_ff::{Field, PrimeField};
use heirloom_curves::fields::{Ed25519Scalar, P256Base, P256Scalar};
use heirloom_curves::{Field256, Group, P256};

use super::{damaged, p256_key, p256_sign};
use crate::protocol::committed_key::Transform::{FiatShamir, Fischlin};
use crate::protocol::committed_key::{Proof, Statement};
use crate::protocol::scalars::{Reducer, invert_secret};
use crate::protocol::{CommitmentKey, KeyCommitment, Opening, Rejected, SignError, Transcript};

fn context() -> Transcript {
    Transcript::new(b"test")
}

fn opening() -> Opening {
    CommitmentKey::default().commit(&p256_key(0))
}

fn verify(bytes: &[u8], commitment: &KeyCommitment) -> Result<(), Rejected> {
    Proof::from_bytes(bytes)?.verify(
        &CommitmentKey::default(),
        commitment,
        b"m",
        FiatShamir,
        &mut context(),
    )
}

#[test]
fn high_and_low_s_prove_within_the_papers_406_bytes() {
    let signature = p256::ecdsa::Signature::from_slice(&p256_sign(0, b"m")).unwrap();
    let negated = p256::ecdsa::Signature::from_scalars(signature.r(), -signature.s()).unwrap();
    for signature in [signature, negated] {
        let opening = opening();
        let proof =
            Proof::prove(&opening, b"m", &signature.to_bytes().into(), FiatShamir, &mut context());
        let (proof, commitment) = (proof.unwrap().to_bytes(), opening.commitment().to_bytes());
        assert_eq!(proof.len() + commitment.len(), 195);
        verify(&proof, &KeyCommitment::from_bytes(&commitment).unwrap()).unwrap();
    }
}

#[test]
fn each_part_of_the_statement_is_bound() {
    let (opening, key) = (opening(), CommitmentKey::default());
    let proof =
        Proof::prove(&opening, b"m", &p256_sign(0, b"m"), FiatShamir, &mut context()).unwrap();
    let (commitment, other) = (opening.commitment(), self::opening().commitment());
    // The same point, but declared to be an opener's.
    let opener = CommitmentKey::opener(key.point()).unwrap();
    for verdict in [
        proof.verify(&opener, &commitment, b"m", FiatShamir, &mut context()),
        proof.verify(&key, &other, b"m", FiatShamir, &mut context()),
        proof.verify(&key, &commitment, b"n", FiatShamir, &mut context()),
        proof.verify(&key, &commitment, b"m", FiatShamir, &mut Transcript::new(b"other")),
    ] {
        assert_eq!(verdict, Err(Rejected));
    }
    for bytes in damaged(&proof.to_bytes(), 3) {
        assert_eq!(verify(&bytes, &commitment), Err(Rejected));
    }
}

#[test]
fn fischlins_transform_is_selectable_and_cannot_be_stripped() {
    let (opening, key) = (opening(), CommitmentKey::default());
    let prove = |transform| {
        let proof = Proof::prove(&opening, b"m", &p256_sign(0, b"m"), transform, &mut context());
        proof.unwrap().to_bytes()
    };
    let verify = |bytes: &[u8], transform| {
        let commitment = opening.commitment();
        Proof::from_bytes(bytes)?.verify(&key, &commitment, b"m", transform, &mut context())
    };
    let (bytes, other) = (prove(Fischlin), prove(Fischlin));
    verify(&bytes, Fischlin).unwrap();
    let head = &bytes[..Proof::COMPACT_LEN];
    let spliced = [head, &other[Proof::COMPACT_LEN..]].concat();
    for (bytes, transform) in [
        (&bytes[..], FiatShamir),
        (head, FiatShamir),
        (head, Fischlin),
        (&spliced, Fischlin),
        (&prove(FiatShamir), Fischlin),
    ] {
        assert_eq!(verify(bytes, transform), Err(Rejected));
    }
}

#[test]
fn invalid_signatures_give_no_proof() {
    let valid = p256_sign(0, b"m");
    let zeroed = |half: usize| std::array::from_fn(|i| if i / 32 == half { 0 } else { valid[i] });
    for signature in [p256_sign(1, b"m"), p256_sign(0, b"n"), zeroed(0), zeroed(1), [0; 64]] {
        let refused = Proof::prove(&opening(), b"m", &signature, FiatShamir, &mut context());
        assert_eq!(refused, Err(SignError::InvalidSignature));
    }
}

/// With `R = O` the zero witness would satisfy the relation for any key.
#[test]
fn a_nonce_at_infinity_or_with_r_zero_makes_no_statement() {
    let on_the_axis = P256::from_coordinates(P256Base::from(0), P256::B.sqrt().unwrap()).unwrap();
    let (key, commitment) = (CommitmentKey::default(), opening().commitment());
    let is_statement = |nonce| Statement::new(&key, &commitment, [1; 32], nonce).is_some();
    assert!(!is_statement(P256::normalize(&[P256::identity()])[0]));
    assert!(!is_statement(on_the_axis));
    assert!(is_statement(p256_key(1)));
}

#[test]
fn scalar_conversions_match_the_fields_own() {
    fn check<F: Field256 + PrimeField>() {
        for bytes in [[0; 64], [0xff; 64], std::array::from_fn(|i| 3 * i as u8 + 1)] {
            for bytes in [&bytes[..32], &bytes[..]] {
                let value: F = Reducer::new().reduce(bytes);
                assert_eq!(value, F::from_le_bytes_mod_order(bytes));
                assert_eq!(invert_secret(&value), value.inverse().unwrap_or_default());
            }
        }
    }
    check::<P256Scalar>();
    check::<Ed25519Scalar>();
}
