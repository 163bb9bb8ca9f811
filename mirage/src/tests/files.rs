use ark_bls12_381::{G1Affine, G2Affine};
use ark_ec::{AffineRepr, CurveGroup};
use ark_ff::PrimeField;
use sha2::{Digest, Sha256};

use super::{GROTH16, MIRAGE, both, outsiders, public, transcript};
use crate::group::Curve;
use crate::{Equation, Fr, KeyError, ProvingKey, VerifyingKey};

/// Where the count of public inputs is, and the first point.
const COUNTS: usize = 16 + 1 + 32 + 1;
const POINTS: usize = COUNTS + 8;

/// The file after a change, with a checksum that matches.
fn resealed(file: &[u8], change: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut bytes = file[..file.len() - 32].to_vec();
    change(&mut bytes);
    bytes.extend(Sha256::digest(&bytes));
    bytes
}

fn is_malformed<T>(result: Result<T, KeyError>) -> bool {
    matches!(result, Err(KeyError::Malformed(_)))
}

#[test]
fn stored_keys_prove_and_verify() {
    for fixture in both() {
        let prover = ProvingKey::from_bytes(&fixture.key.to_bytes(), &fixture.circuit).unwrap();
        assert!(prover.groth16 == fixture.key.groth16);
        let verifier = VerifyingKey::from_bytes(&fixture.key.verifying_key().to_bytes()).unwrap();
        let proof = prover.prove(fixture.inputs(3), &mut transcript()).unwrap();
        assert_eq!(verifier.verify(&public(3), &proof, &mut transcript()), Ok(()));
    }
}

#[test]
fn the_wrong_kind_version_or_circuit_and_damage_each_have_their_error() {
    let (proving, verifying) = (MIRAGE.key.to_bytes(), MIRAGE.key.verifying_key().to_bytes());
    let load = |bytes: &[u8]| ProvingKey::from_bytes(bytes, &MIRAGE.circuit).err();
    assert_eq!(load(&verifying), Some(KeyError::NotA("proving key")));
    assert_eq!(VerifyingKey::from_bytes(&proving).err(), Some(KeyError::NotA("verifying key")));
    assert_eq!(load(&resealed(&proving, |bytes| bytes[16] = 2)), Some(KeyError::Version(2)));
    assert_eq!(load(&GROTH16.key.to_bytes()), Some(KeyError::OtherCircuit));
    for position in [17, COUNTS, proving.len() / 2, proving.len() - 1] {
        let mut damaged = proving.clone();
        damaged[position] ^= 1;
        assert_eq!(load(&damaged), Some(KeyError::Damaged));
        assert_eq!(load(&proving[..position]), Some(KeyError::Damaged));
    }
}

#[test]
fn no_byte_of_a_verifying_key_can_be_changed_or_cut() {
    let file = MIRAGE.key.verifying_key().to_bytes();
    for position in 0..file.len() {
        let mut damaged = file.clone();
        damaged[position] ^= 1;
        assert!(VerifyingKey::from_bytes(&damaged).is_err());
        assert!(VerifyingKey::from_bytes(&file[..position]).is_err());
    }
}

#[test]
fn counts_and_lengths_must_match_the_file_even_with_a_good_checksum() {
    let (proving, verifying) = (MIRAGE.key.to_bytes(), MIRAGE.key.verifying_key().to_bytes());
    let changes: [fn(&mut Vec<u8>); 8] = [
        |bytes| bytes[COUNTS..POINTS].fill(0xff),
        |bytes| bytes[COUNTS] += 1,
        |bytes| bytes[COUNTS] -= 1,
        |bytes| bytes[COUNTS - 1] = 0,
        |bytes| bytes[COUNTS - 1] = 2,
        |bytes| bytes.truncate(bytes.len() - 48),
        |bytes| bytes.push(0),
        |bytes| bytes.last_chunk_mut::<48>().unwrap().fill(0xff),
    ];
    for change in changes {
        assert!(is_malformed(VerifyingKey::from_bytes(&resealed(&verifying, change))));
        assert!(is_malformed(ProvingKey::from_bytes(&resealed(&proving, change), &MIRAGE.circuit)));
    }
}

#[test]
fn every_point_of_a_verifying_key_is_checked() {
    let file = MIRAGE.key.verifying_key().to_bytes();
    for (p, q) in [outsiders(), (G1Affine::identity(), G2Affine::identity())] {
        let (mut in_g1, mut in_g2) = (Vec::new(), Vec::new());
        Curve::compress(&p, &mut in_g1);
        Curve::compress(&q, &mut in_g2);
        let mut start = POINTS;
        for number in 0..5 + MIRAGE.key.groth16.vk.gamma_abc_g1.len() {
            let point = if (1..5).contains(&number) { &in_g2 } else { &in_g1 };
            let replace =
                |bytes: &mut Vec<u8>| bytes[start..][..point.len()].copy_from_slice(point);
            let is_refused = is_malformed(VerifyingKey::from_bytes(&resealed(&file, replace)));
            assert_eq!(is_refused, number < 5 || p.is_zero(), "point {number}");
            start += point.len();
        }
        assert_eq!(start, file.len() - 32);
    }
}

#[test]
fn instance_points_moved_out_of_the_subgroup_change_no_verdict() {
    let key = MIRAGE.key.verifying_key();
    let torsion = outsiders().0.mul_bigint(Fr::MODULUS);
    let mut moved = Vec::new();
    for point in &MIRAGE.key.groth16.vk.gamma_abc_g1 {
        Curve::compress(&(torsion + point).into_affine(), &mut moved);
    }
    let file = resealed(&key.to_bytes(), |bytes| {
        bytes.truncate(bytes.len() - moved.len());
        bytes.extend(&moved);
    });
    let (moved, proof) = (VerifyingKey::from_bytes(&file).unwrap(), MIRAGE.prove(3));
    for (claimed, is_valid) in [(3, true), (4, false)] {
        // The challenges stay those of the first key, whose bytes they cover.
        let mut equation = key.equation(&public(claimed), &proof, &mut transcript()).unwrap();
        equation.key = moved.clone();
        assert_eq!(equation.holds(), is_valid);
        assert_eq!(Equation::all_hold(&[&equation, &equation]), is_valid);
    }
}
