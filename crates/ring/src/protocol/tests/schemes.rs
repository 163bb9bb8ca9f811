//! One suite for both ring signatures.

use std::collections::HashSet;

use ed25519_dalek::Signer;
use heirloom_curves::{Ed25519, Group, P256};

use super::{damaged, p256_key, p256_sign};
use crate::protocol::{CommitmentKey, Rejected, Ring, RingError, SignError, ecdsa, eddsa};

type Made = Result<Vec<u8>, SignError>;

trait RingGroup: Group {
    /// Where the parts of a signature start.
    const PARTS: &[usize];
    fn key(index: usize) -> Self::Affine;
    fn ordinary(index: usize, bytes: &[u8]) -> [u8; 64];
    fn sign_with(ring: &Ring<Self>, index: usize, signer: impl FnOnce(&[u8]) -> [u8; 64]) -> Made;
    fn verify(ring: &Ring<Self>, message: &[u8], bytes: &[u8]) -> Result<(), Rejected>;
    fn encoded_len(keys: usize) -> usize;

    fn ring(indices: impl IntoIterator<Item = usize>) -> Ring<Self> {
        Ring::new(&Vec::from_iter(indices.into_iter().map(Self::key))).unwrap()
    }

    fn sign(ring: &Ring<Self>, index: usize) -> Vec<u8> {
        Self::sign_with(ring, index, |bytes| Self::ordinary(index, bytes)).unwrap()
    }
}

impl RingGroup for P256 {
    const PARTS: &[usize] = &[0, 32, 65, 98, 131, 227];

    fn key(index: usize) -> Self::Affine {
        p256_key(index)
    }

    fn ordinary(index: usize, bytes: &[u8]) -> [u8; 64] {
        p256_sign(index, bytes)
    }

    fn sign_with(ring: &Ring<Self>, index: usize, signer: impl FnOnce(&[u8]) -> [u8; 64]) -> Made {
        let draft = ecdsa::Draft::new(ring, &p256_key(index), b"m", &CommitmentKey::default())?;
        let ordinary = signer(draft.bytes_to_sign());
        Ok(draft.finish(&ordinary)?.to_bytes())
    }

    fn verify(ring: &Ring<Self>, message: &[u8], bytes: &[u8]) -> Result<(), Rejected> {
        let signature = ecdsa::RingSignature::from_bytes(bytes, ring.keys().len())?;
        signature.verify(ring, message, &CommitmentKey::default()).map(drop)
    }

    fn encoded_len(keys: usize) -> usize {
        ecdsa::RingSignature::encoded_len(keys)
    }
}

fn ed25519_secret(index: usize) -> ed25519_dalek::SigningKey {
    std::array::from_fn(|i| index.to_le_bytes()[i % size_of::<usize>()]).into()
}

impl RingGroup for Ed25519 {
    const PARTS: &[usize] = &[0, 32, 64];

    fn key(index: usize) -> Self::Affine {
        Self::decode(ed25519_secret(index).verifying_key().as_bytes()).unwrap()
    }

    fn ordinary(index: usize, bytes: &[u8]) -> [u8; 64] {
        ed25519_secret(index).sign(bytes).to_bytes()
    }

    fn sign_with(ring: &Ring<Self>, index: usize, signer: impl FnOnce(&[u8]) -> [u8; 64]) -> Made {
        let draft =
            eddsa::Draft::new(ring, ed25519_secret(index).verifying_key().as_bytes(), b"m")?;
        let ordinary = signer(draft.bytes_to_sign());
        Ok(draft.finish(&ordinary)?.to_bytes())
    }

    fn verify(ring: &Ring<Self>, message: &[u8], bytes: &[u8]) -> Result<(), Rejected> {
        eddsa::RingSignature::from_bytes(bytes, ring.keys().len())?.verify(ring, message)
    }

    fn encoded_len(keys: usize) -> usize {
        eddsa::RingSignature::encoded_len(keys)
    }
}

macro_rules! for_both {
    ($($test:ident),* $(,)?) => {
        mod on_p256 {
            $(#[test] fn $test() { super::$test::<super::P256>(); })*
        }
        mod on_ed25519 {
            $(#[test] fn $test() { super::$test::<super::Ed25519>(); })*
        }
    };
}

for_both!(
    rings_of_1_2_3_and_1000_keys_sign,
    signatures_are_smaller_than_the_papers,
    another_message_or_ring_is_rejected,
    an_outsider_cannot_sign,
    a_members_old_signature_proves_nothing,
    damaged_signatures_are_rejected,
    no_part_of_one_signature_fits_another,
    two_signatures_by_one_member_share_nothing,
    the_identity_and_the_empty_ring_are_refused,
);

fn rings_of_1_2_3_and_1000_keys_sign<S: RingGroup>() {
    for (size, signers) in [(1, 0..1), (2, 0..2), (3, 0..3), (1000, 617..618)] {
        let ring = S::ring(0..size);
        for signer in signers {
            let bytes = S::sign(&ring, signer);
            assert_eq!(bytes.len(), S::encoded_len(size));
            S::verify(&ring, b"m", &bytes).unwrap();
        }
    }
}

fn signatures_are_smaller_than_the_papers<S: RingGroup>() {
    assert!((1..=20).all(|n| S::encoded_len(1 << n) < 360 * n + 292));
}

fn another_message_or_ring_is_rejected<S: RingGroup>() {
    let bytes = S::sign(&S::ring(0..3), 0);
    S::verify(&S::ring([2, 0, 1, 2]), b"m", &bytes).unwrap();
    assert_eq!(S::verify(&S::ring(0..3), b"n", &bytes), Err(Rejected));
    for other in [S::ring([0, 1, 3]), S::ring(0..4), S::ring(0..2), S::ring(1..4)] {
        assert_eq!(S::verify(&other, b"m", &bytes), Err(Rejected));
    }
}

fn an_outsider_cannot_sign<S: RingGroup>() {
    let (ring, outsider) = (S::ring(0..3), |bytes: &[u8]| S::ordinary(3, bytes));
    assert_eq!(S::sign_with(&ring, 3, outsider), Err(SignError::NotAMember));
    assert_eq!(S::sign_with(&ring, 2, outsider), Err(SignError::InvalidSignature));
}

fn a_members_old_signature_proves_nothing<S: RingGroup>() {
    let (ring, mut earlier) = (S::ring(0..3), [0; 64]);
    let record = |bytes: &[u8]| {
        earlier = S::ordinary(0, bytes);
        earlier
    };
    S::sign_with(&ring, 0, record).unwrap();
    for old in [earlier, S::ordinary(0, b"m")] {
        assert_eq!(S::sign_with(&ring, 0, |_| old), Err(SignError::InvalidSignature));
    }
}

fn damaged_signatures_are_rejected<S: RingGroup>() {
    let ring = S::ring(0..3);
    for bytes in damaged(&S::sign(&ring, 1), 11) {
        assert_eq!(S::verify(&ring, b"m", &bytes), Err(Rejected));
    }
}

fn no_part_of_one_signature_fits_another<S: RingGroup>() {
    let ring = S::ring(0..3);
    let [first, second] = [1, 1].map(|signer| S::sign(&ring, signer));
    let bounds = [S::PARTS, &[first.len()]].concat();
    for (index, &start) in bounds.iter().enumerate() {
        for &end in &bounds[index + 1..] {
            let spliced = [&first[..start], &second[start..end], &first[end..]].concat();
            assert_eq!(S::verify(&ring, b"m", &spliced).is_ok(), spliced == second);
        }
    }
}

fn two_signatures_by_one_member_share_nothing<S: RingGroup>() {
    let ring = S::ring(0..5);
    let both = [S::sign(&ring, 1), S::sign(&ring, 1)].concat();
    assert_eq!(both.windows(16).collect::<HashSet<_>>().len(), both.len() - 15);
}

fn the_identity_and_the_empty_ring_are_refused<S: RingGroup>() {
    let keys = S::normalize(&[S::generator(), S::identity()]);
    assert_eq!(Ring::<S>::new(&keys).unwrap_err(), RingError::Identity);
    assert_eq!(Ring::<S>::new(&[]).unwrap_err(), RingError::Empty);
}

#[test]
fn an_ed25519_nonce_of_small_order_is_not_read() {
    let mut bytes = Ed25519::sign(&Ed25519::ring(0..2), 0);
    // The identity, and a point of order four.
    for first_byte in [1, 0] {
        bytes[32..64].fill(0);
        bytes[32] = first_byte;
        assert_eq!(eddsa::RingSignature::from_bytes(&bytes, 2), Err(Rejected));
    }
}
