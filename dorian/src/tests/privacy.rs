use std::collections::HashSet;
use std::ops::Range;

use ark_ff::Field;
use heirloom_curves::fields::P256Base as F;
use heirloom_curves::{encode_scalar, msm_vartime, random_scalars};
use heirloom_r1cs::Round;

use super::*;
use crate::channel::{Oracle, Receiver, SCALAR_LEN, Sender};
use crate::eq::dot;
use crate::{Equation, opening};

/// Challenges that ignore the messages, so that whoever holds a copy knows them in advance.
#[derive(Clone)]
pub(super) struct Programmed(pub(super) Transcript);

impl Oracle for Programmed {
    fn absorb(&mut self, _: &'static [u8], _: &[u8]) {}
    fn squeeze(&mut self, label: &'static [u8]) -> [u8; 64] {
        self.0.squeeze(label)
    }
}

/// The label and the bytes of every point and scalar in a proof.
pub(super) fn elements(dorian: &Dorian<T256>) -> Vec<(&'static [u8], Range<usize>)> {
    let (layout, point) = (&dorian.layout, T256::ENCODED_LEN);
    let mut messages: Vec<(&[u8], usize, usize)> = vec![
        (b"round zero", layout.committed_rows(Round::Zero), point),
        (b"round one", layout.committed_rows(Round::One), point),
        (b"pads", 1, point),
        (b"outer", 2 * layout.outer_rounds, SCALAR_LEN),
        (b"sides", 3, SCALAR_LEN),
        (b"inner", 2 * layout.inner_rounds, SCALAR_LEN),
        (b"mask", 1, point),
        (b"mask value and blinding", 2, SCALAR_LEN),
    ];
    for _ in 0..layout.folds() {
        messages.extend([(&b"cross terms"[..], 2, point), (b"cross values", 2, SCALAR_LEN)]);
    }
    messages.push((b"tail", layout.opened_len() >> layout.folds(), SCALAR_LEN));
    let (mut elements, mut end) = (Vec::new(), 0);
    for (label, count, len) in messages {
        elements.extend((0..count).map(|i| (label, end + i * len..end + (i + 1) * len)));
        end += count * len;
    }
    assert_eq!(end, dorian.proof_len());
    elements
}

/// Under equal challenges, only the masks can make two proofs of one witness differ.
#[test]
fn no_element_repeats_even_under_the_same_witness_and_challenges() {
    let chain = Chain::<T256>::new(Shape { instances: 5, rounds: 400, randomized: true });
    let prepared = chain.dorian.prepare(chain.inputs(5)).unwrap();
    let mut seen = HashSet::new();
    for prepared in [None, None, Some(&prepared), Some(&prepared)] {
        let open = chain.inputs(5).solve().unwrap();
        let proof =
            chain.dorian.attempt(open, prepared, &mut Programmed(transcript())).unwrap().proof;
        for (label, range) in elements(&chain.dorian) {
            assert!(seen.insert(proof[range].to_vec()), "{}", label.escape_ascii());
        }
    }
}

/// Draws every element uniformly but the mask's commitment and value, and solves for those.
fn simulate(dorian: &Dorian<T256>, public_inputs: &[F], oracle: &Programmed) -> Vec<u8> {
    let (layout, generators) = (&dorian.layout, dorian.generators());
    let mut proof = Vec::new();
    let commitments = layout.committed_rows(Round::Zero) + layout.committed_rows(Round::One) + 1;
    let points = generators.tables().blinding.mul_many_vartime(&random_scalars(commitments));
    T256::normalize(&points).iter().for_each(|point| T256::encode(point, &mut proof));
    proof.extend(random_scalars::<F>(layout.pads() - 1).iter().flat_map(encode_scalar));

    let mut oracle = oracle.clone();
    let mut receiver = Receiver::open::<T256>(&mut oracle, dorian.circuit(), public_inputs, &proof);
    let statement = dorian.follow_sum_checks(&mut receiver, public_inputs).unwrap();
    let mut channel = Sender::open::<T256>(&mut oracle, dorian.circuit(), public_inputs, proof);
    let c: F = channel.challenge(b"c");
    let (masked, blinding) = (random_scalars::<F>(layout.opened_len()), random_scalars::<F>(1)[0]);
    let commitment = msm_vartime::<T256>(&statement.points, &statement.weights);
    let mask = generators.commit_vartime(&masked)
        + generators.tables().blinding.mul_vartime(&blinding)
        - T256::mul_vartime(&commitment, &c);
    channel.send_points::<T256>(b"mask", &[mask]);
    channel
        .send_scalars(b"", &[dot(&statement.functional, &masked) - c * statement.target, blinding]);
    opening::prove_masked(
        &mut channel,
        generators,
        layout.folds(),
        statement.functional,
        masked.to_vec(),
    );
    channel.bytes
}

#[test]
fn a_simulator_without_a_witness_convinces_only_under_programmed_challenges() {
    for shape in [Shape::FULL, Shape { instances: 5, rounds: 400, randomized: true }] {
        let (dorian, public) = (Chain::<T256>::new(shape).dorian, [F::ONE]);
        let oracle = Programmed(transcript());
        let proof = simulate(&dorian, &public, &oracle);
        let equation = dorian.equation_under(&public, &proof, &mut oracle.clone()).unwrap();
        assert!(Equation::all_hold(&[&equation]));
        assert_eq!(dorian.verify(&public, &proof, &mut transcript()), Err(VerifyError::Invalid));
    }
}
