use ark_bls12_381::{Fr, G1Affine, G1Projective};
use ark_ec::{AffineRepr, CurveGroup};
use ark_ff::{AdditiveGroup, FftField, Field};
use heirloom_curves::random_scalars;
use heirloom_sigma::Transcript;

use super::kzg;
use crate::protocol::kzg::group;
use crate::protocol::*;

#[test]
fn one_to_many_openings_equal_those_made_one_at_a_time() {
    for (threshold, parties) in
        [(1, 1), (1, 3), (2, 2), (3, 4), (4, 4), (6, 13), (17, 32), (18, 20)]
    {
        let scheme = kzg(threshold, parties);
        let random = random_scalars::<Fr>(threshold as usize).to_vec();
        for polynomial in [vec![Fr::ONE; random.len()], vec![Fr::ZERO; random.len()], random] {
            let shares = scheme.open_all(&polynomial);
            assert_eq!(shares.len(), parties as usize);
            for (party, share) in (1..).zip(shares) {
                let alone = scheme.open_vartime(&polynomial, party).unwrap();
                assert_eq!(share.to_bytes(), alone.to_bytes(), "{party}: {threshold} of {parties}");
            }
        }
    }
}

#[test]
fn the_transform_of_points_equals_evaluation_term_by_term() {
    let generator = G1Projective::from(G1Affine::generator());
    let root = Fr::get_root_of_unity(16).unwrap();
    let scalars = [random_scalars(9).to_vec(), vec![Fr::ZERO, Fr::ONE, Fr::ONE]].concat();
    let points = Vec::from_iter(scalars.iter().map(|scalar| generator * scalar));
    for (i, point) in (0..).zip(group::fft(&points, 16, root)) {
        let value = scalars.iter().rfold(Fr::ZERO, |sum, scalar| sum * root.pow([i]) + scalar);
        assert_eq!(point, generator * value);
    }
}

#[test]
fn a_polynomial_of_too_high_a_degree_or_another_public_key_is_refused() {
    let string = ReferenceString::generate(6).unwrap();
    let [strict, loose] = [3, 4].map(|t| Kzg::new(Quorum::new(t, 5).unwrap(), &string).unwrap());
    // Both schemes see the same transcript, so only the pairings can tell them apart.
    let transcript = || Transcript::new(b"t");
    let polynomial = random_scalars::<Fr>(4);
    let dealing = loose.commit(&polynomial, &mut transcript()).unwrap();
    assert!(loose.verify_dealing(&dealing, &mut transcript()));
    assert!(!strict.verify_dealing(&dealing, &mut transcript()));

    for offset in [Fr::ZERO, Fr::ONE] {
        let secret = polynomial[0] + offset;
        let public_key = (G1Affine::generator() * secret).into_affine();
        let commitment = KzgCommitment { public_key, ..dealing.commitment };
        let mut rest = &dealing.proof[..];
        let points = [(); 2].map(|()| group::read(&mut rest).unwrap());
        let proof = Kzg::finish_proof(&commitment, points, &secret, &mut transcript()).unwrap();
        let verdict = loose.verify_dealing(&Dealing::new(commitment, proof), &mut transcript());
        assert_eq!(verdict, offset == Fr::ZERO);
    }
}

#[test]
fn a_dealer_who_does_not_know_its_secret_is_refused() {
    let (scheme, transcript) = (kzg(2, 3), || Transcript::new(b"t"));
    let Dealing { commitment, proof } =
        scheme.commit(&random_scalars(2), &mut transcript()).unwrap();
    let mut rest = &proof[..];
    let points = [(); 2].map(|()| group::read(&mut rest).unwrap());
    let proof = Kzg::finish_proof(&commitment, points, &Fr::ONE, &mut transcript()).unwrap();
    assert!(!scheme.verify_dealing(&Dealing::new(commitment, proof), &mut transcript()));
}

#[test]
fn a_reference_string_must_hold_successive_powers_in_both_groups() {
    let string = ReferenceString::generate(4).unwrap();
    let bytes = string.to_bytes();
    assert_eq!(ReferenceString::from_bytes(&bytes), Ok(string));
    let (g1, g2) = (8, 8 + 4 * 48);
    // The sign bit negates a point. Negating a power in both groups keeps them in step.
    for flipped in [vec![0], vec![g1], vec![g2 + 3 * 96], vec![g1 + 2 * 48, g2 + 2 * 96]] {
        let mut altered = bytes.clone();
        flipped.iter().for_each(|&at| altered[at] ^= 0x20);
        assert!(ReferenceString::from_bytes(&altered).is_err(), "{flipped:?}");
    }
    for len in [0, 8, 8 + 144, bytes.len() - 1] {
        assert!(ReferenceString::from_bytes(&bytes[..len]).is_err());
    }
}
