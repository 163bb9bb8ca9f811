//! The committed-key proof and each kind of ring signature, beside one ordinary verification.
//!
//! Set `RAYON_NUM_THREADS=1` for one thread. Growth to 2^20 keys takes many minutes, so it runs only
//! under the filter `growth`.

#![expect(clippy::unwrap_used, reason = "a failed signature should stop the benchmark")]

mod mixed;

use std::hint::black_box;
use std::iter::successors;

use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};
use heirloom_curves::{Affine, Ed25519, Group, P256};
use heirloom_ring::protocol::committed_key::{Proof, Transform};
use heirloom_ring::protocol::{CommitmentKey, KeyCommitment, Ring, Transcript, ecdsa, eddsa};
use p256::ecdsa::signature::{Signer, Verifier};
use p256::ecdsa::{Signature, SigningKey};

const MESSAGE: &[u8] = b"release 1.0";

fn p256_pair() -> (SigningKey, Affine<P256>) {
    let secret = SigningKey::from_slice(&[7; 32]).unwrap();
    let key = P256::decode(secret.verifying_key().to_sec1_point(true).as_bytes()).unwrap();
    (secret, key)
}

/// The signer and `size − 1` others. Hashing each to the curve would take longer than signing.
fn ring_around<G: Group>(signer: G::Affine, size: usize) -> Ring<G> {
    let step = G::Point::from(G::hash_to_group_vartime(b"benchmark", 0));
    let keys = successors(Some(signer.into()), |&key: &G::Point| Some(key + step));
    Ring::new(&G::normalize(&Vec::from_iter(keys.take(size)))).unwrap()
}

/// Both directions include the commitment, and encoding or decoding.
fn committed_key_under(criterion: &mut Criterion, transform: Transform) {
    let ((secret, key), commitment_key) = (p256_pair(), CommitmentKey::default());
    let signature: Signature = secret.sign(MESSAGE);
    let (ordinary, context) = (signature.to_bytes().into(), || Transcript::new(b"benchmark"));
    let prove = || {
        let opening = commitment_key.commit(&key);
        let proof = Proof::prove(&opening, MESSAGE, &ordinary, transform, &mut context()).unwrap();
        (opening.commitment().to_bytes(), proof.to_bytes())
    };
    let (commitment, proof) = prove();
    let verify = || {
        let commitment = KeyCommitment::from_bytes(black_box(&commitment))?;
        Proof::from_bytes(&proof)?.verify(
            &commitment_key,
            &commitment,
            MESSAGE,
            transform,
            &mut context(),
        )
    };
    let mut group = criterion.benchmark_group(format!("committed_key/{transform:?}"));
    group.bench_function("prove", |b| b.iter(prove));
    group.bench_function("verify", |b| b.iter(|| verify().unwrap()));
}

fn committed_key(criterion: &mut Criterion) {
    let (secret, _) = p256_pair();
    let signature: Signature = secret.sign(MESSAGE);
    criterion.bench_function("ordinary_verification", |b| {
        b.iter(|| secret.verifying_key().verify(black_box(MESSAGE), &signature).unwrap());
    });
    committed_key_under(criterion, Transform::FiatShamir);
    committed_key_under(criterion, Transform::Fischlin);
}

fn both_ways(
    criterion: &mut Criterion,
    name: &str,
    sign: impl Fn() -> Vec<u8>,
    verify: impl Fn(&[u8]),
) {
    let mut group = criterion.benchmark_group(name);
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    group.bench_function("sign", |b| b.iter(&sign));
    let signature = std::cell::LazyCell::new(&sign);
    group.bench_function("verify", |b| {
        let signature = signature.as_slice();
        b.iter(|| verify(signature));
    });
}

/// Signing includes the member's ordinary signature. The ring is already loaded.
fn rings(criterion: &mut Criterion, name: &str, size: usize) {
    let ((secret, key), commitment_key) = (p256_pair(), CommitmentKey::default());
    let ring = ring_around::<P256>(key, size);
    let sign = || {
        let draft = ecdsa::Draft::new(&ring, &key, MESSAGE, &commitment_key).unwrap();
        let ordinary: Signature = secret.sign(draft.bytes_to_sign());
        draft.finish(&ordinary.to_bytes().into()).unwrap().to_bytes()
    };
    both_ways(criterion, &format!("{name}/p256/{size}"), sign, |bytes| {
        let signature = ecdsa::RingSignature::from_bytes(bytes, size).unwrap();
        signature.verify(&ring, MESSAGE, &commitment_key).unwrap();
    });

    let secret = ed25519_dalek::SigningKey::from([7; 32]);
    let key = secret.verifying_key().to_bytes();
    let ring = ring_around::<Ed25519>(Ed25519::decode(&key).unwrap(), size);
    let sign = || {
        let draft = eddsa::Draft::new(&ring, &key, MESSAGE).unwrap();
        let ordinary = secret.sign(draft.bytes_to_sign());
        draft.finish(&ordinary.to_bytes()).unwrap().to_bytes()
    };
    both_ways(criterion, &format!("{name}/ed25519/{size}"), sign, |bytes| {
        eddsa::RingSignature::from_bytes(bytes, size).unwrap().verify(&ring, MESSAGE).unwrap();
    });
}

fn ring_of_1024(criterion: &mut Criterion) {
    rings(criterion, "ring", 1024);
}

fn growth(criterion: &mut Criterion) {
    if std::env::args().skip(1).any(|own| own.contains("growth") && !own.contains("general")) {
        [4, 8, 12, 16, 20].into_iter().for_each(|bits| rings(criterion, "growth", 1 << bits));
    }
}

criterion_group!(benches, committed_key, ring_of_1024, mixed::mixed, growth);
criterion_main!(benches);
