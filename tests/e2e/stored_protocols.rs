//! Stored samples of the encodings that only the crates below `heirloom` write.

use std::fs;

use heirloom_committee::protocol::{
    Ceremony, Dealing, Kzg, Quorum, ReferenceString, Share, Sharing, Transparent,
};
use heirloom_curves::{ConstantTimeGroup, Group, P256, Ristretto, random_scalars};
use heirloom_mirage::{Fr, ProvingKey, Transcript, Variant};
use heirloom_r1cs::{Builder, Size};
use heirloom_ring::protocol::committed_key::{self, Transform};
use heirloom_ring::protocol::{CommitmentKey, KeyCommitment};
use heirloom_sigma::fischlin::{self, Linear, Parameters, Statement};
use heirloom_sigma::{Equation, Relation, okamoto};
use p256::ecdsa::signature::Signer;

use crate::stored::stored;

/// The stored byte strings of this name. `make` supplies them only if `HEIRLOOM_NEW_SAMPLES` is set
/// and there are none yet.
fn sample<const N: usize>(
    version: u8,
    name: &str,
    make: impl FnOnce() -> [Vec<u8>; N],
) -> [Vec<u8>; N] {
    let path = stored(version, &format!("protocols/{name}.hex"));
    if !path.exists() && std::env::var_os("HEIRLOOM_NEW_SAMPLES").is_some() {
        fs::create_dir_all(stored(version, "protocols")).unwrap();
        fs::write(&path, make().map(|bytes| hex::encode(bytes) + "\n").concat()).unwrap();
    }
    let text = fs::read_to_string(path).unwrap();
    Vec::from_iter(text.lines().map(|line| hex::decode(line).unwrap())).try_into().unwrap()
}

fn context() -> Transcript {
    Transcript::new(b"stored sample")
}

fn encoded<G: Group>(point: G::Point) -> Vec<u8> {
    let mut bytes = Vec::new();
    G::encode(&G::normalize(&[point])[0], &mut bytes);
    bytes
}

#[test]
fn stored_proving_keys_prove_for_their_stored_verifying_keys() {
    let mut b = Builder::<Fr>::new();
    let (square, root) = (b.public("square"), b.secret("root", Size::Full));
    b.enforce("square", root, root, square);
    let circuit = b.finish().unwrap();
    for (name, scheme) in [("mirage-keys", Variant::Mirage), ("groth16-keys", Variant::Groth16)] {
        let [proving, verifying] = sample(1, name, || {
            let key = ProvingKey::generate(&circuit, scheme, |_, _| ()).unwrap();
            [key.to_bytes(), key.verifying_key().to_bytes()]
        });
        let mut inputs = circuit.inputs();
        inputs.set(square, 9);
        inputs.set(root, 3);
        let proving = ProvingKey::from_bytes(&proving, &circuit).unwrap();
        let proof = proving.prove(inputs, &mut context()).unwrap();
        let verifying = heirloom_mirage::VerifyingKey::from_bytes(&verifying).unwrap();
        verifying.verify(&[9.into()], &proof, &mut context()).unwrap();
    }
}

#[test]
fn stored_committed_key_proofs_verify() {
    let key = CommitmentKey::default();
    for (name, transform) in [
        ("committed-key-fiat-shamir", Transform::FiatShamir),
        ("committed-key-fischlin", Transform::Fischlin),
    ] {
        let [commitment, proof] = sample(1, name, || {
            let signer = p256::ecdsa::SigningKey::from_slice(&[7; 32]).unwrap();
            let point = P256::decode(signer.verifying_key().to_sec1_point(true).as_bytes());
            let opening = key.commit(&point.unwrap());
            let signature: p256::ecdsa::Signature = signer.sign(b"message");
            let signature = signature.to_bytes().into();
            let proof = committed_key::Proof::prove(
                &opening,
                b"message",
                &signature,
                transform,
                &mut context(),
            );
            [opening.commitment().to_bytes(), proof.unwrap().to_bytes()]
        });
        let commitment = KeyCommitment::from_bytes(&commitment).unwrap();
        let proof = committed_key::Proof::from_bytes(&proof).unwrap();
        proof.verify(&key, &commitment, b"message", transform, &mut context()).unwrap();
    }
}

#[test]
fn stored_proofs_of_a_logarithm_verify() {
    let relation = |image| {
        Relation::<Ristretto>::new([Equation::new(image, [(0, Ristretto::generator())])]).unwrap()
    };
    let [image, fiat_shamir, fischlin] = sample(1, "logarithm", || {
        let secret = random_scalars(1);
        let image = Ristretto::mul_generator_secret(&secret[0]);
        let relation = relation(image);
        let linear = Linear::new(&relation).unwrap();
        [
            encoded::<Ristretto>(image),
            relation.prove(&secret, &mut context()).unwrap().to_bytes(),
            linear.prove(&secret, linear.parameters(), &mut context()).unwrap().to_bytes(),
        ]
    });
    let relation = relation(Ristretto::decode(&image).unwrap().into());
    let proof = heirloom_sigma::Proof::from_bytes(&fiat_shamir, 1).unwrap();
    relation.verify(&proof, &mut context()).unwrap();
    let linear = Linear::new(&relation).unwrap();
    let proof = fischlin::Proof::from_bytes(&fischlin, linear.shape()).unwrap();
    linear.verify(&proof, &mut context()).unwrap();
}

#[test]
fn a_stored_okamoto_key_signs_and_its_stored_signature_verifies() {
    let scheme =
        okamoto::Okamoto::<Ristretto>::new(8, Parameters::new(16, 8).unwrap(), 64).unwrap();
    let [secret, public, signature] = sample(1, "okamoto", || {
        let key = scheme.generate();
        [key.to_bytes().to_vec(), key.verifying_key().to_bytes(), key.sign(b"message").unwrap()]
    });
    let public = scheme.verifying_key(&public).unwrap();
    public.verify(b"message", &signature).unwrap();
    public.verify(b"more", &scheme.signing_key(&secret).unwrap().sign(b"more").unwrap()).unwrap();
}

#[test]
fn a_stored_kzg_share_suits_its_stored_dealing() {
    let ceremony = |string: &ReferenceString| {
        Ceremony::new(Kzg::new(Quorum::new(2, 3).unwrap(), string).unwrap(), b"stored sample")
    };
    let [string, dealing, share] = sample(1, "kzg", || {
        let string = ReferenceString::generate(3).unwrap();
        let (dealing, shares) = ceremony(&string).deal(1).unwrap();
        [string.to_bytes(), dealing.to_bytes(), shares[1].to_bytes().to_vec()]
    });
    let ceremony = ceremony(&ReferenceString::from_bytes(&string).unwrap());
    let dealing = Dealing::from_bytes(ceremony.scheme(), &dealing).unwrap();
    let mut sharing = Sharing::new(&ceremony, 1, Some(2));
    sharing.receive_dealing(&dealing, Some(Share::from_bytes(&share).unwrap()));
    assert!(sharing.verdict().is_ok() && sharing.share().is_some());
}

#[test]
fn a_stored_transparent_share_suits_its_stored_dealing() {
    let ceremony =
        Ceremony::new(Transparent::new(Quorum::new(2, 3).unwrap()).unwrap(), b"stored sample");
    let [dealing, share] = sample(2, "transparent", || {
        let (dealing, shares) = ceremony.deal(1).unwrap();
        [dealing.to_bytes(), shares[1].to_bytes().to_vec()]
    });
    let dealing = Dealing::from_bytes(ceremony.scheme(), &dealing).unwrap();
    let mut sharing = Sharing::new(&ceremony, 1, Some(2));
    sharing.receive_dealing(&dealing, Some(Share::from_bytes(&share).unwrap()));
    assert!(sharing.verdict().is_ok() && sharing.share().is_some());
}
