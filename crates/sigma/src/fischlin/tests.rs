use std::cell::RefCell;

use ark_ff::{AdditiveGroup, BigInteger, Field, PrimeField};
use heirloom_curves::{
    ConstantTimeGroup, Ed25519, Field256, Group, P256, Ristretto, T256, encode_scalar,
    random_scalars,
};

use super::oracle::Oracle;
use super::*;
use crate::{Equation, Rejected, Relation, SigmaTranscript, Transcript};

type G = Ristretto;
type Scalar = <G as Group>::Scalar;

/// The repetition, the challenge and the response.
type Query = (usize, Vec<u8>, Vec<[u8; 32]>);

thread_local! {
    static QUERIES: RefCell<Vec<Query>> = const { RefCell::new(vec![]) };
}

pub(super) fn log<F: Field256>(index: usize, challenge: &[u8], response: impl Iterator<Item = F>) {
    let response = response.map(|scalar| encode_scalar(&scalar)).collect();
    QUERIES.with_borrow_mut(|queries| queries.push((index, challenge.to_vec(), response)));
}

/// The answers that were hashed for the repetition with the most queries.
fn eavesdrop(prover: impl FnOnce() -> Proof<Scalar>) -> Vec<(Scalar, Vec<Scalar>)> {
    QUERIES.take();
    let mut answers = vec![vec![]; prover().parameters().repetitions()];
    for (repetition, challenge, response) in QUERIES.take() {
        let response = response.iter().map(|bytes| Scalar::from_le_bytes_mod_order(bytes));
        answers[repetition].push((Scalar::from_le_bytes_mod_order(&challenge), response.collect()));
    }
    answers.into_iter().max_by_key(Vec::len).unwrap()
}

fn transcript() -> Transcript {
    Transcript::new(b"test")
}

fn fast() -> Parameters {
    Parameters::new(32, 4).unwrap()
}

/// Equations given as `(index, base)`, where base 0 is the generator and the rest are hashed.
fn relation<G: Group>(equations: &[&[(usize, u64)]]) -> (Relation<G>, Vec<G::Scalar>) {
    let mut witness = random_scalars::<G::Scalar>(2).to_vec();
    let base = |i| if i == 0 { G::generator() } else { G::hash_to_group_vartime(b"t", i).into() };
    let equations = equations.iter().map(|terms| {
        let image = terms.iter().map(|&(index, i)| G::mul_vartime(&base(i), &witness[index])).sum();
        Equation::new(image, terms.iter().map(|&(index, i)| (index, base(i))))
    });
    let relation = Relation::new(equations).unwrap();
    witness.truncate(relation.witness_len());
    (relation, witness)
}

const LOGARITHM: &[&[(usize, u64)]] = &[&[(0, 0)]];
const ELGAMAL: &[&[(usize, u64)]] = &[&[(0, 1), (1, 0)], &[(0, 0)]];
const PEDERSEN: &[&[(usize, u64)]] = &[&[(0, 0), (1, 1)]];

fn batch(count: usize) -> (Vec<<G as Group>::Affine>, Vec<Scalar>) {
    let secrets = random_scalars(count).to_vec();
    (G::normalize(&Vec::from_iter(secrets.iter().map(G::mul_generator_secret))), secrets)
}

fn verify_bytes(statement: &impl Statement, bytes: &[u8]) -> Result<(), Rejected> {
    statement.verify(&Proof::from_bytes(bytes, statement.shape())?, &mut transcript())
}

fn round_trip<G: ConstantTimeGroup>() {
    for equations in [LOGARITHM, ELGAMAL, PEDERSEN] {
        let (relation, witness) = relation::<G>(equations);
        let statement = Linear::new(&relation).unwrap_or(Linear::with_independent_bases(&relation));
        let (mut prover, mut verifier) = (transcript(), transcript());
        let proof = statement.prove(&witness, statement.parameters(), &mut prover).unwrap();
        let decoded = Proof::from_bytes(&proof.to_bytes(), statement.shape()).unwrap();
        assert_eq!(statement.verify(&decoded, &mut verifier), Ok(()));
        let next = [prover, verifier].map(|mut t| t.challenge_scalar::<G::Scalar>(b"next"));
        assert_eq!(next[0], next[1]);
    }
}

#[test]
fn proofs_of_any_relation_verify_in_every_group() {
    round_trip::<P256>();
    round_trip::<Ristretto>();
    round_trip::<Ed25519>();
    let (relation, witness) = relation::<T256>(ELGAMAL);
    let statement = Linear::new(&relation).unwrap();
    let proof = statement.prove_vartime(&witness, fast(), &mut transcript()).unwrap();
    assert_eq!(verify_bytes(&statement, &proof.to_bytes()), Ok(()));
}

#[test]
fn batched_encodings_equal_those_made_one_at_a_time() {
    let scalars = [Scalar::ONE, Scalar::ZERO, -Scalar::ONE, random_scalars(1)[0]];
    let mut expected = Vec::new();
    let points = G::normalize(&scalars.map(|scalar| G::mul_vartime(&G::generator(), &scalar)));
    points.iter().for_each(|point| G::encode(point, &mut expected));
    assert_eq!(G::encode_generator_multiples(&scalars), expected);
}

#[test]
fn hash_queries_give_the_witness_without_rewinding() {
    for equations in [LOGARITHM, ELGAMAL, PEDERSEN] {
        let (relation, witness) = relation::<G>(equations);
        let statement = Linear::new(&relation).unwrap_or(Linear::with_independent_bases(&relation));
        let seen = eavesdrop(|| statement.prove(&witness, fast(), &mut transcript()).unwrap());
        let extracted = relation.extract((seen[0].0, &seen[0].1), (seen[1].0, &seen[1].1));
        assert_eq!(*extracted.unwrap(), witness);
    }
}

#[test]
fn hash_queries_give_every_logarithm_of_a_batch() {
    let (points, secrets) = batch(7);
    let statement = Logarithms::<G>::new(&points).unwrap();
    let parameters = statement.parameters();
    let seen = eavesdrop(|| statement.prove(&secrets, parameters, &mut transcript()).unwrap());
    // Gauss-Jordan elimination on the Vandermonde system of eight answers.
    let mut rows = Vec::from_iter(seen[..8].iter().map(|(challenge, response)| {
        Vec::from_iter((0..8).map(|power| challenge.pow([power])).chain([response[0]]))
    }));
    for column in 0..8 {
        let pivot = Vec::from_iter(rows[column].iter().map(|x| *x / rows[column][column]));
        for row in &mut rows {
            let factor = row[column];
            row.iter_mut().zip(&pivot).for_each(|(x, pivot)| *x -= factor * pivot);
        }
        rows[column] = pivot;
    }
    assert_eq!(Vec::from_iter(rows[1..].iter().map(|row| row[8])), secrets);
}

#[test]
fn a_batch_verifies_only_with_every_logarithm_in_its_place() {
    for count in [1, 2, 3, 32, 33] {
        let (mut points, mut secrets) = batch(count);
        let statement = Logarithms::<G>::new(&points).unwrap();
        let prove = |secrets: &[Scalar]| {
            statement.prove(secrets, statement.parameters(), &mut transcript()).unwrap().to_bytes()
        };
        let honest = prove(&secrets);
        assert_eq!(verify_bytes(&statement, &honest), Ok(()));
        secrets[count - 1] += Scalar::ONE;
        assert_eq!(verify_bytes(&statement, &prove(&secrets)), Err(Rejected));
        points[0] = -points[0];
        assert_eq!(verify_bytes(&Logarithms::<G>::new(&points).unwrap(), &honest), Err(Rejected));
    }
    assert_eq!(Logarithms::<G>::new(&[]).err(), Some(Error::BatchSize(0)));
    assert_eq!(Shape::logarithms(1025, 32), Err(Error::BatchSize(1025)));
}

#[test]
fn a_false_witness_another_context_and_altered_bytes_are_rejected() {
    let (relation, mut witness) = relation::<G>(ELGAMAL);
    let statement = Linear::new(&relation).unwrap();
    let proof = statement.prove(&witness, fast(), &mut transcript()).unwrap();
    assert_eq!(statement.verify(&proof, &mut Transcript::new(b"other")), Err(Rejected));
    let unordered = Linear::with_independent_bases(&relation);
    assert_eq!(unordered.verify(&proof, &mut transcript()), Err(Rejected));
    let bytes = proof.to_bytes();
    for position in [0, 1].into_iter().chain((2..bytes.len()).step_by(47)) {
        let mut altered = bytes.clone();
        altered[position] ^= 1;
        assert_eq!(verify_bytes(&statement, &altered), Err(Rejected), "byte {position}");
    }
    for len in [0, 1, 2, bytes.len() - 1, bytes.len() + 1] {
        let resized = Vec::from_iter(bytes.iter().copied().chain([0]).take(len));
        assert_eq!(verify_bytes(&statement, &resized), Err(Rejected));
    }
    witness[1] += Scalar::ONE;
    let proof = statement.prove(&witness, fast(), &mut transcript()).unwrap();
    assert_eq!(statement.verify(&proof, &mut transcript()), Err(Rejected));
    assert!(matches!(statement.prove(&[], fast(), &mut transcript()), Err(Error::Witness(_))));
}

/// A proof from a prover that skips the check on parameters, and shifts its first two nonces in
/// opposite directions after committing.
fn deviate(
    statement: &impl Statement<Scalar = Scalar>,
    witness: &[Scalar],
    parameters: Parameters,
    shift: Scalar,
) -> Vec<u8> {
    let (shape, mut transcript) = (statement.shape(), transcript());
    let mut nonces = random_scalars(parameters.repetitions());
    let commitments = G::encode_generator_multiples(&nonces);
    nonces[0] += shift;
    nonces[1] -= shift;
    statement.absorb(&mut transcript);
    let oracle = Oracle::new(&mut transcript, shape, parameters, &commitments);
    let (challenges, responses) = search::counting(&oracle, &nonces, witness, shape, !0).unwrap();
    Proof { shape, parameters, commitments, challenges, responses }.to_bytes()
}

#[test]
fn the_verifier_demands_128_bits_after_the_loss_to_the_batch() {
    let (points, secrets) = batch(4);
    let statement = Logarithms::<G>::new(&points).unwrap();
    // 32 and 5 would pass under b·(ρ − log n) ≥ 128.
    for (repetitions, zero_bits, bits) in [(32, 6, 128), (31, 6, 124), (32, 5, 96), (128, 1, 0)] {
        let parameters = Parameters::new(repetitions, zero_bits).unwrap();
        let bytes = deviate(&statement, &secrets, parameters, Scalar::ZERO);
        assert_eq!(verify_bytes(&statement, &bytes).is_ok(), bits == 128);
        let refusal = statement.prove(&secrets, parameters, &mut transcript()).err();
        assert_eq!(refusal, (bits < 128).then_some(Error::Unsound(bits)));
    }
    for (repetitions, zero_bits) in [(0, 8), (129, 8), (32, 0), (32, 17)] {
        assert_eq!(Parameters::new(repetitions, zero_bits), Err(Error::OutOfRange));
    }
}

#[test]
fn two_false_repetitions_that_cancel_are_rejected() {
    let (relation, witness) = relation::<G>(LOGARITHM);
    let statement = Linear::new(&relation).unwrap();
    for (shift, verdict) in [(Scalar::ZERO, Ok(())), (Scalar::ONE, Err(Rejected))] {
        assert_eq!(
            verify_bytes(&statement, &deviate(&statement, &witness, fast(), shift)),
            verdict
        );
    }
}

#[test]
fn true_conversations_without_the_zero_hashes_are_rejected() {
    let (relation, witness) = relation::<G>(LOGARITHM);
    let statement = Linear::new(&relation).unwrap();
    let mut proof = statement.prove(&witness, fast(), &mut transcript()).unwrap();
    // Every challenge before the chosen one was tried and refused.
    let last = proof.challenges.iter().rposition(|challenge| *challenge != Scalar::ZERO).unwrap();
    proof.challenges[last] -= Scalar::ONE;
    proof.responses[last] -= witness[0];
    assert_eq!(statement.verify(&proof, &mut transcript()), Err(Rejected));
}

#[test]
fn the_hash_covers_the_parameters() {
    let (relation, witness) = relation::<G>(LOGARITHM);
    let statement = Linear::new(&relation).unwrap();
    let mut proof = statement.prove(&witness, Parameters::new(32, 5).unwrap(), &mut transcript());
    proof.as_mut().unwrap().parameters = fast();
    assert_eq!(statement.verify(&proof.unwrap(), &mut transcript()), Err(Rejected));
}

#[test]
fn challenges_and_responses_out_of_range_do_not_decode() {
    let (relation, witness) = relation::<G>(LOGARITHM);
    let statement = Linear::new(&relation).unwrap();
    let mut proof = statement.prove(&witness, fast(), &mut transcript()).unwrap();
    let decodes = |bytes: &[u8]| Proof::<Scalar>::from_bytes(bytes, statement.shape()).is_ok();
    for challenge in [512, 511] {
        proof.challenges[0] = challenge.into();
        assert_eq!(decodes(&proof.to_bytes()), challenge < 512);
    }
    let mut bytes = proof.to_bytes();
    bytes.splice(bytes.len() - 32.., Scalar::MODULUS.to_bytes_le());
    assert!(!decodes(&bytes));
}

#[test]
fn a_relation_that_may_have_a_second_witness_needs_the_callers_word() {
    assert_eq!(Linear::new(&relation::<G>(PEDERSEN).0).err(), Some(Error::Undetermined(0)));
    let g = G::generator();
    let cancelling = Relation::<G>::new([Equation::new(G::identity(), [(0, g), (0, -g)])]).unwrap();
    assert_eq!(Linear::new(&cancelling).err(), Some(Error::Undetermined(0)));
}

#[test]
fn the_challenge_before_a_random_one_says_nothing_of_the_witness() {
    let (relation, witness) = relation::<G>(LOGARITHM);
    let parameters = Parameters::new(128, 1).unwrap();
    let solved_predecessors = |statement: Linear<'_, G>| {
        let proof = statement.prove(&witness, parameters, &mut transcript()).unwrap();
        let mut transcript = transcript();
        statement.absorb(&mut transcript);
        let oracle = Oracle::new(&mut transcript, proof.shape, parameters, &proof.commitments);
        let solved = proof.answers().enumerate().filter(|&(index, (&challenge, response))| {
            let earlier = proof.encode_challenge(&(challenge - Scalar::ONE));
            challenge != Scalar::ZERO
                && oracle.accepts(index, &earlier, [response[0] - witness[0]].into_iter())
        });
        solved.count()
    };
    assert_eq!(solved_predecessors(Linear::new(&relation).unwrap()), 0);
    // Any other witness would give 64, with a standard deviation below 6.
    assert!((24..=104).contains(&solved_predecessors(Linear::with_independent_bases(&relation))));
}

#[test]
fn the_optimiser_finds_the_published_parameters_and_only_sound_ones() {
    let optimal = |count, cost| Parameters::optimal(Shape::logarithms(count, 32).unwrap(), cost);
    let published =
        [(1, 13, 43, 3), (1, 23, 32, 4), (1, 122, 26, 5), (16, 23, 64, 6), (128, 23, 64, 9)];
    for (count, cost, repetitions, zero_bits) in published {
        assert_eq!(Ok(optimal(count, cost)), Parameters::new(repetitions, zero_bits));
    }
    for count in 1..=Shape::MAX_BATCH {
        for cost in [0, 400, u32::MAX] {
            assert_eq!(optimal(count, cost).check(Shape::logarithms(count, 32).unwrap()), Ok(()));
        }
    }
}
