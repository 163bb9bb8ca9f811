//! Provers that leave the protocol, each in the way that one of its devices is there to stop.

use ark_ff::{AdditiveGroup, Field};
use heirloom_curves::fields::P256Base as F;
use heirloom_curves::{T256, random_scalars};
use heirloom_r1cs::{Builder, Size};

use super::transcript;
use crate::channel::Sender;
use crate::claim::Claim;
use crate::eq::eq_table;
use crate::{Dorian, VerifyError, opening};

/// A power of two, so that only the layout's own empty place is left unconstrained.
const ROWS: usize = 16;
const SQUARE: u64 = 49;

#[derive(Clone, Copy, Default)]
struct Plan {
    /// The root in the round-zero commitment.
    committed: u64,
    /// Added to that root through the pads' commitment, which comes after the circuit's challenges.
    smuggled: u64,
    /// Added to the product of the pads.
    product_error: i64,
}

/// A textbook prover of `root² = SQUARE`, which sends the true `c` whatever `a·b` is.
fn verdict(plan: Plan) -> Result<(), VerifyError> {
    let mut b = Builder::new();
    let (root, square) = (b.secret("root", Size::Full), b.public("square"));
    (0..ROWS).for_each(|_| b.enforce("is the square", root, root, square));
    let dorian = Dorian::<T256>::new(b.finish().unwrap());
    let (layout, generators, public) = (&dorian.layout, dorian.generators(), [F::from(SQUARE)]);
    let (root, error) = (F::from(plan.committed + plan.smuggled), F::from(plan.product_error));

    let mut oracle = transcript();
    let mut channel = Sender::open::<T256>(&mut oracle, dorian.circuit(), &public, Vec::new());
    let mut pads = random_scalars::<F>(layout.pads());
    let at = 2 * layout.outer_rounds;
    pads[at + 3] = pads[at] * pads[at + 1] + error;
    let row = |first: F| [vec![first], vec![F::ZERO; layout.width - 1]].concat();
    let commit = |scalars: &[F]| [generators.commit_vartime(scalars)];
    channel.send_points::<T256>(b"round zero", &commit(&row(plan.committed.into())));
    channel.send_points::<T256>(b"round one", &[]);
    channel
        .send_points::<T256>(b"pads", &commit(&[&row(plan.smuggled.into()), &pads[..]].concat()));

    let tau: Vec<F> = channel.challenges(b"tau", layout.outer_rounds);
    let mut sides = vec![[root, root, public[0]]; ROWS];
    sides.resize(1 << tau.len(), [F::ZERO; 3]);
    let (mut claim, mut point) = (Claim::zero(), Vec::new());
    for round in 0..tau.len() {
        let weights = eq_table(&tau[round + 1..], F::ONE, sides.len() / 2);
        let mut polynomial = [error, F::ZERO];
        for (pair, weight) in sides.chunks(2).zip(weights) {
            let ([a, b, c], [next_a, next_b, _]) = (pair[0], pair[1]);
            polynomial[0] += weight * (a * b - c);
            polynomial[1] += weight * (next_a - a) * (next_b - b);
        }
        let r = claim.send_round(&mut channel, &pads, tau[round], polynomial);
        let bind = |pair: &[[F; 3]]| [0, 1, 2].map(|k| pair[0][k] + r * (pair[1][k] - pair[0][k]));
        sides = sides.chunks(2).map(bind).collect();
        point.push(r);
    }
    let masked_sides = claim.mask(&pads, sides[0]);
    channel.send_scalars(b"sides", &masked_sides);
    let rho = channel.challenge(b"rho");
    claim.bridge(masked_sides, rho);

    // The witness is one row, so there is no inner sum-check.
    let functional = dorian.functional(&point, rho, &public, &[]);
    let lambda: F = channel.challenge(b"lambda");
    let len = layout.opened_len();
    let opened = row(lambda * F::from(plan.committed) + F::from(plan.smuggled));
    let functional = opening::join(&functional.matrix, F::ONE, &claim.weights, lambda, len);
    let opened = opening::join(&opened, F::ONE, &pads, F::ONE, len);
    opening::prove_vartime(&mut channel, generators, layout.folds(), functional, &opened, F::ZERO);
    let proof = channel.bytes;
    dorian.verify(&public, &proof, &mut transcript())
}

#[test]
fn the_textbook_prover_is_accepted_when_it_is_honest() {
    assert_eq!(verdict(Plan { committed: 7, ..Plan::default() }), Ok(()));
}

#[test]
fn true_sides_of_a_broken_row_are_rejected() {
    assert_eq!(verdict(Plan { committed: 6, ..Plan::default() }), Err(VerifyError::Invalid));
}

#[test]
fn an_error_on_every_row_cannot_hide_in_the_product_of_the_pads() {
    let plan = Plan { committed: 6, product_error: 49 - 36, ..Plan::default() };
    assert_eq!(verdict(plan), Err(VerifyError::Invalid));
}

#[test]
fn the_commitment_to_the_pads_cannot_correct_the_witness() {
    let plan = Plan { committed: 6, smuggled: 1, ..Plan::default() };
    assert_eq!(verdict(plan), Err(VerifyError::Invalid));
}
