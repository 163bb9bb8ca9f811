use std::collections::HashSet;
use std::ops::Range;

use ark_ff::Field;
use heirloom_curves::fields::P256Base as F;
use heirloom_curves::{encode_scalar, msm_vartime, random_scalars};
use heirloom_r1cs::Round;

use super::*;
use crate::Equation;
use crate::channel::{Oracle, SCALAR_LEN};
use crate::claim::SIDES;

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
    let messages: Vec<(&[u8], usize, usize)> = vec![
        (b"round zero", layout.committed_rows(Round::Zero), point),
        (b"round one", layout.committed_rows(Round::One), point),
        (b"pads", 1, point),
        (b"outer", layout.side_pads(), SCALAR_LEN),
        (b"sides", SIDES, SCALAR_LEN),
        (b"inner", 2 * layout.inner_rounds, SCALAR_LEN),
        (b"mask", 1, point),
        (b"cross terms", 2 * layout.folds(), point),
        (b"tail", layout.opened_len() >> layout.folds(), SCALAR_LEN),
        (b"blinding", 1, SCALAR_LEN),
    ];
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

/// Draws every element uniformly but the mask's commitment, and solves the one equation for that.
fn simulate(dorian: &Dorian<T256>, public_inputs: &[F], oracle: &Programmed) -> Vec<u8> {
    let (generators, mut proof) = (dorian.generators(), Vec::new());
    for (_, range) in elements(dorian) {
        let scalar = random_scalars::<F>(1)[0];
        if range.len() == SCALAR_LEN {
            proof.extend(encode_scalar(&scalar));
        } else {
            let point = generators.tables().blinding.mul_vartime(&scalar);
            T256::encode(&T256::normalize(&[point])[0], &mut proof);
        }
    }
    let equation = dorian.equation_under(public_inputs, &proof, &mut oracle.clone()).unwrap();
    let times = |base: <T256 as Group>::Affine, scalar| T256::mul_vartime(&base.into(), &scalar);
    let excess = generators.commit_vartime(&equation.columns)
        + times(generators.value, equation.value)
        + times(generators.blinding, equation.blinding)
        - msm_vartime::<T256>(&equation.points, &equation.weights);
    let at = equation.points.len() - 1 - 2 * dorian.layout.folds();
    let mask = T256::mul_vartime(&excess, &equation.weights[at].inverse().unwrap())
        + <T256 as Group>::Point::from(equation.points[at]);
    let (_, range) = elements(dorian).into_iter().find(|(label, _)| label == b"mask").unwrap();
    let mut encoded = Vec::new();
    T256::encode(&T256::normalize(&[mask])[0], &mut encoded);
    proof.splice(range, encoded);
    proof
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
