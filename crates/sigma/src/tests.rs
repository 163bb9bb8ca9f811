use ark_ff::{BigInteger, Field, PrimeField};
use heirloom_curves::{
    ConstantTimeGroup, Ed25519, Group, P256, Ristretto, T256, T25519, random_scalars,
};

use crate::*;

type Scalar = <P256 as Group>::Scalar;

fn transcript() -> Transcript {
    Transcript::new(b"test")
}

fn base<G: Group>(index: u64) -> G::Point {
    G::hash_to_group_vartime(b"test", index).into()
}

/// `A = x·G` and `B = x·H + y·K`.
fn example<G: Group>() -> (Relation<G>, Vec<G::Scalar>) {
    let witness = random_scalars::<G::Scalar>(2).to_vec();
    let equation = |terms: &[(usize, G::Point)]| {
        let image = terms.iter().map(|(index, base)| G::mul_vartime(base, &witness[*index])).sum();
        Equation::new(image, terms.iter().copied())
    };
    let equations =
        [equation(&[(0, G::generator())]), equation(&[(0, base::<G>(0)), (1, base::<G>(1))])];
    (Relation::new(equations).unwrap(), witness)
}

fn round_trip_vartime<G: Group>() {
    let (relation, witness) = example::<G>();
    let proof = relation.prove_committed(relation.commit_vartime(), &witness, &mut transcript());
    let bytes = proof.unwrap().to_bytes();
    assert_eq!(bytes.len(), Proof::<G>::encoded_len(2));
    relation.verify(&Proof::from_bytes(&bytes, 2).unwrap(), &mut transcript()).unwrap();
}

fn round_trip<G: ConstantTimeGroup>() {
    round_trip_vartime::<G>();
    let (relation, witness) = example::<G>();
    assert!(relation.holds(&witness));
    let (mut prover, mut verifier) = (transcript(), transcript());
    relation.verify(&relation.prove(&witness, &mut prover).unwrap(), &mut verifier).unwrap();
    let [ours, theirs] = [prover, verifier].map(|mut t| t.challenge_scalar::<G::Scalar>(b"next"));
    assert_eq!(ours, theirs);
}

#[test]
fn proofs_verify_in_every_group() {
    round_trip::<P256>();
    round_trip::<Ed25519>();
    round_trip::<Ristretto>();
    round_trip_vartime::<T256>();
    round_trip_vartime::<T25519>();
}

#[test]
fn a_false_witness_gives_a_rejected_proof_and_a_short_one_an_error() {
    let (relation, mut witness) = example::<P256>();
    let short = relation.prove(&witness[..1], &mut transcript());
    assert_eq!(short, Err(WitnessError::Length { expected: 2, found: 1 }));
    assert!(!relation.holds(&witness[..1]));
    witness[1] += Scalar::ONE;
    assert!(!relation.holds(&witness));
    let proof = relation.prove(&witness, &mut transcript()).unwrap();
    assert_eq!(relation.verify(&proof, &mut transcript()), Err(Rejected));
}

#[test]
fn altered_bytes_another_context_and_another_relation_are_rejected() {
    let (relation, witness) = example::<P256>();
    let proof = relation.prove(&witness, &mut transcript()).unwrap();
    assert_eq!(relation.verify(&proof, &mut Transcript::new(b"other")), Err(Rejected));
    assert_eq!(example::<P256>().0.verify(&proof, &mut transcript()), Err(Rejected));
    for position in (0..Proof::<P256>::encoded_len(2)).step_by(8) {
        let mut bytes = proof.to_bytes();
        bytes[position] ^= 1;
        let altered = Proof::from_bytes(&bytes, 2).unwrap();
        assert_eq!(relation.verify(&altered, &mut transcript()), Err(Rejected));
    }
}

#[test]
fn every_length_comes_from_the_relation_and_scalars_must_be_reduced() {
    let (relation, witness) = example::<P256>();
    let proof = relation.prove(&witness, &mut transcript()).unwrap();
    let longer = [proof.to_bytes(), vec![0; 32]].concat();
    for len in [0, 32, 64, 95, 97, 128] {
        assert_eq!(Proof::<P256>::from_bytes(&longer[..len], 2), Err(Rejected));
    }
    for count in [1, 3] {
        let resized = Proof::from_bytes(&longer[..32 + 32 * count], count).unwrap();
        assert_eq!(relation.verify(&resized, &mut transcript()), Err(Rejected));
    }
    for start in [0, 32, 64] {
        let mut bytes = proof.to_bytes();
        bytes[start..start + 32].copy_from_slice(&Scalar::MODULUS.to_bytes_le());
        assert_eq!(Proof::<P256>::from_bytes(&bytes, 2), Err(Rejected));
    }
}

#[test]
fn the_challenge_covers_every_point_and_the_shape() {
    let [a, b, c, d] = [0, 1, 2, 3].map(base::<P256>);
    let variants = [
        vec![Equation::<P256>::new(a, [(0, b), (1, c)])],
        vec![Equation::new(d, [(0, b), (1, c)])],
        vec![Equation::new(a, [(0, d), (1, c)])],
        vec![Equation::new(a, [(0, b), (1, d)])],
        vec![Equation::new(a, [(1, b), (0, c)])],
        vec![Equation::new(a, [(0, b)]), Equation::new(a, [(1, c)])],
    ];
    let challenges = variants.map(|equations| {
        let mut transcript = transcript();
        Relation::new(equations).unwrap().absorb(&mut transcript);
        transcript.challenge_scalar::<Scalar>(b"challenge")
    });
    assert_eq!(std::collections::BTreeSet::from(challenges).len(), challenges.len());
}

#[test]
fn two_proofs_of_one_witness_share_nothing() {
    let (relation, witness) = example::<Ed25519>();
    let [first, second] = [(); 2].map(|()| relation.prove(&witness, &mut transcript()).unwrap());
    assert_ne!(first.challenge(), second.challenge());
    assert!(first.response().iter().all(|scalar| !second.response().contains(scalar)));
}

#[test]
fn a_simulated_conversation_passes_for_its_own_challenge_alone() {
    let relation = example::<P256>().0;
    let (commitment, response) = relation.simulate(7.into());
    assert_eq!(relation.check(&commitment, 7.into(), &response), Ok(()));
    assert_eq!(relation.check(&commitment, 8.into(), &response), Err(Rejected));
    assert_eq!(relation.check(&commitment[..1], 7.into(), &response), Err(Rejected));
}

#[test]
fn two_answers_to_one_commitment_give_the_witness() {
    let (relation, witness) = example::<P256>();
    let (nonces, _) = relation.commit();
    let (c, d) = (Scalar::from(3), Scalar::from(5));
    let first = Nonces::<P256>(nonces.0.clone()).respond(&witness, c).unwrap();
    let second = nonces.respond(&witness, d).unwrap();
    assert_eq!(*relation.extract((c, &first), (d, &second)).unwrap(), witness);
    assert!(relation.extract((c, &first), (c, &first)).is_none());
    assert!(relation.extract((c, &first), (d, &relation.simulate(d).1)).is_none());
}

#[test]
fn a_relation_must_constrain_every_scalar() {
    let g = P256::generator();
    let refusal = |terms: &[_]| Relation::<P256>::new([Equation::new(g, terms.to_vec())]).err();
    assert_eq!(refusal(&[]), Some(RelationError::Empty));
    assert_eq!(refusal(&[(usize::MAX, g)]), Some(RelationError::Unconstrained(0)));
    assert_eq!(refusal(&[(0, g), (1, P256::identity())]), Some(RelationError::Unconstrained(1)));
}
