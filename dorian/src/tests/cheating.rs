//! Provers that leave the protocol, each in the way that one of its devices is there to stop.

use ark_ff::{AdditiveGroup, Field};
use heirloom_curves::fields::P256Base as F;
use heirloom_curves::{Group, T256, random_scalars};
use heirloom_r1cs::{Builder, Inputs, Operation, Round, Size};

use super::circuits::gate_sum;
use super::textbook::Dense;
use super::transcript;
use crate::channel::{PROTOCOL, Receiver, Sender};
use crate::claim::{Claim, SIDE_PADS, SIDES, pad_products};
use crate::eq::{dot, eq_table};
use crate::generators::Generators;
use crate::outer::{GATE_ROUNDS, GATE_SCALE, gate_tau};
use crate::{Dorian, Equation, VerifyError, inner, opening};

#[derive(Clone, Copy, Default)]
struct Plan {
    /// Added to the first committed value through the pads' commitment, which comes after the
    /// circuit's challenges.
    smuggled: i64,
    /// Added to the pads' products `ab`, `yz`, `xz` and `xy`.
    errors: [F; 4],
}

/// A textbook prover, which sends the true sides whether or not the rows hold.
fn verdict(dorian: &Dorian<T256>, inputs: Inputs<'_, F>, plan: Plan) -> Result<(), VerifyError> {
    let (layout, generators) = (&dorian.layout, dorian.generators());
    let open = inputs.solve().unwrap();
    let (public, witness) = (open.public_inputs(), open.complete(&[]).unwrap());
    let mut oracle = transcript();
    let mut channel =
        Sender::open::<T256>(&mut oracle, PROTOCOL, dorian.circuit(), &public, vec![]);

    let mut pads = random_scalars::<F>(layout.pads());
    let own = &mut pads[layout.side_pads()..][..SIDE_PADS];
    let [ab, yz, xz, xy] = plan.errors;
    // This error in the last product leaves the verifier adding just `extra` to every row.
    let errors = [ab, yz, xz, xy, dot(&plan.errors[1..], &own[3..SIDES])];
    let products = pad_products(own);
    (0..products.len()).for_each(|k| own[SIDES + k] = products[k] + errors[k]);
    let extra = |[.., x, y, z]: [F; SIDES]| ab + F::from(GATE_SCALE) * (yz * x + xz * y + xy * z);

    let mut smuggled = vec![F::ZERO; layout.width];
    smuggled[0] = plan.smuggled.into();
    let mut rows = dorian.commit_vartime(&witness, Round::Zero, None).to_vec();
    rows[0] -= generators.commit_vartime(&smuggled);
    channel.send_points::<T256>(b"round zero", &rows);
    channel.send_points::<T256>(b"round one", &[]);
    let commitment = generators.commit_vartime(&[&smuggled[..], &pads].concat());
    channel.send_points::<T256>(b"pads", &[commitment]);

    let tau = [&gate_tau()[..], &channel.challenges(b"tau", layout.outer_rounds)].concat();
    let (mut dense, mut claim, mut point) = (Dense::new(dorian, &witness), Claim::zero(), vec![]);
    for round in 0..GATE_ROUNDS + layout.outer_rounds {
        let known = dense.polynomial(&tau[round + 1..], extra);
        point.push(claim.send_round(&mut channel, &pads, tau[round], known));
        dense = dense.bind(point[round]);
    }
    let masked_sides = claim.mask(&pads, dense.0[0]);
    channel.send_scalars(b"sides", &masked_sides);
    let rho = channel.challenge(b"rho");
    claim.bridge(masked_sides, rho);

    let mut functional = dorian.functional(&point, rho, &public, &[]);
    claim.public -= functional.constant;
    let mut row = inner::fold_instances(layout, &witness, &functional.instances);
    let point =
        inner::prove(&mut channel, &mut claim, &pads, layout, &mut functional.matrix, &mut row);
    let (lambda, len): (F, _) = (channel.challenge(b"lambda"), layout.opened_len());
    let mut opened = opening::join(&row, lambda, &pads, F::ONE, len);
    let folded = eq_table(&point, lambda, layout.folded_rows());
    let weights = layout.row_weights(&functional.instances, &folded);
    opened[0] += smuggled[0] - dot(&weights, &smuggled[..1]);
    let functional = opening::join(&functional.matrix, F::ONE, &claim.weights, lambda, len);
    opening::prove_vartime(&mut channel, generators, layout.folds(), functional, &opened, F::ZERO);
    let proof = channel.bytes;
    dorian.verify(&public, &proof, &mut transcript())
}

/// `root² = 49`, in so many rows that only the layout's own places are left.
fn square(root: i64, plan: Plan) -> Result<(), VerifyError> {
    let mut b = Builder::new();
    let var = b.secret("root", Size::Full);
    (0..12).for_each(|_| b.enforce("is the square", var, var, 49));
    let dorian = Dorian::<T256>::new(b.finish().unwrap());
    let mut inputs = dorian.circuit().inputs();
    inputs.set(var, root);
    verdict(&dorian, inputs, plan)
}

/// One gate row on a word of zeros, with some value forged.
fn gates(operation: Operation, (name, change): (&str, i64), plan: Plan) -> Result<(), VerifyError> {
    let mut b = Builder::new();
    let word = b.bit_run("bit", 32);
    word.vars().for_each(|bit| b.enforce("bit", bit, bit, bit));
    b.hint(move |frame| frame.set_run(word, 0));
    gate_sum(&mut b, word, [operation; 2], 5);
    let dorian = Dorian::<T256>::new(b.finish().unwrap());
    let mut inputs = dorian.circuit().inputs();
    inputs.forge(dorian.circuit().wires(name)[0], move |honest| honest + F::from(change));
    verdict(&dorian, inputs, plan)
}

const INVALID: Result<(), VerifyError> = Err(VerifyError::Invalid);

#[test]
fn the_textbook_prover_is_accepted_exactly_when_its_rows_hold() {
    let plain = Plan::default();
    assert_eq!([7, 6].map(|root| square(root, plain)), [Ok(()), INVALID]);
    for operation in [Operation::Xor, Operation::Majority, Operation::Choice] {
        let verdicts =
            [("gates", 0), ("gates", 1), ("bit", 2)].map(|it| gates(operation, it, plain));
        assert_eq!(verdicts, [Ok(()), INVALID, INVALID]);
    }
}

/// The second set of errors also suits the rows with a lone factor, so only the empty row objects.
#[test]
fn an_error_on_every_row_cannot_hide_in_the_product_of_two_pads() {
    let error = F::from(49 - 36);
    for other in [F::ZERO, -error / F::from(GATE_SCALE)] {
        let errors = [error, other, other, other];
        assert_eq!(square(6, Plan { errors, ..Plan::default() }), INVALID);
    }
}

/// A false product of two pads adds a multiple of the third factor to every gate row. Only the rows
/// with a lone factor then object.
#[test]
fn an_error_in_every_gate_row_cannot_hide_in_the_products_of_the_pads() {
    for (product, factor) in [(1, 1), (2, 1), (3, 2)] {
        let mut errors = [F::ZERO; 4];
        errors[product] = -F::from(4) / F::from(GATE_SCALE * factor);
        assert_eq!(
            gates(Operation::Xor, ("gates", 1), Plan { errors, ..Plan::default() }),
            INVALID
        );
    }
}

#[test]
fn the_commitment_to_the_pads_cannot_correct_the_witness() {
    assert_eq!(square(7, Plan { smuggled: 1, ..Plan::default() }), INVALID);
}

#[test]
fn a_commitment_cannot_make_up_for_a_false_value() {
    let (generators, circuit) =
        (Generators::<T256>::shared(0, 8), Builder::new().finish().unwrap());
    let [functional, vector] = [(); 2].map(|()| random_scalars::<F>(8).to_vec());
    let holds = |shift: F| {
        let mut oracle = transcript();
        let mut sender = Sender::open::<T256>(&mut oracle, PROTOCOL, &circuit, &[], vec![]);
        opening::prove_vartime(&mut sender, &generators, 2, functional.clone(), &vector, F::ZERO);
        let shifted = T256::mul_vartime(&generators.value.into(), &shift);
        let statement = opening::Statement::<T256> {
            points: T256::normalize(&[generators.commit_vartime(&vector) + shifted]),
            weights: vec![F::ONE],
            functional: functional.clone(),
            target: dot(&functional, &vector) - shift,
        };
        let (proof, mut oracle) = (sender.bytes, transcript());
        let mut receiver = Receiver::open::<T256>(&mut oracle, PROTOCOL, &circuit, &[], &proof);
        Equation::all_hold(&[&opening::verify(&mut receiver, 2, statement).unwrap()])
    };
    assert_eq!([F::ZERO, F::ONE].map(holds), [true, false]);
}
