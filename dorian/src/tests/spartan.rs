//! Dorian and the `spartan` crate must give the same verdicts on the same R1CS.

use ark_ff::UniformRand;
use heirloom_curves::encode_scalar;
use heirloom_curves::fields::Ed25519Scalar as F;
use heirloom_r1cs::{Builder, Circuit, Lc, Round, Size, Value, Witness};
use libspartan::{Assignment, Instance, NIZK, NIZKGens};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

use super::*;

fn spartan_accepts(circuit: &Circuit<F>, witness: &Witness<F>) -> bool {
    assert!(!circuit.has_gates());
    let flat = circuit.flatten();
    let z: Vec<[u8; 32]> = flat.assignment(witness, Round::One).iter().map(encode_scalar).collect();
    let first_private = flat.round(Round::Zero).start;
    let (rows, private, public) = (circuit.rows(), z.len() - first_private, first_private - 1);
    // Spartan orders its columns as private, one, public.
    let column = |ours: usize| ours.checked_sub(first_private).unwrap_or(private + ours);
    let mut matrices = [Vec::new(), Vec::new(), Vec::new()];
    for (row, sides) in flat.rows().enumerate() {
        for (matrix, side) in matrices.iter_mut().zip(sides) {
            matrix
                .extend(side.iter().map(|(at, factor)| (row, column(*at), encode_scalar(factor))));
        }
    }
    let instance =
        Instance::new(rows, private, public, &matrices[0], &matrices[1], &matrices[2]).unwrap();
    let (variables, inputs) =
        (Assignment::new(&z[first_private..]), Assignment::new(&z[1..first_private]));
    let (variables, inputs) = (variables.unwrap(), inputs.unwrap());
    let satisfied = instance.is_sat(&variables, &inputs).unwrap();
    // Spartan asserts where Dorian returns an error.
    let verified = std::panic::catch_unwind(|| {
        let generators = NIZKGens::new(rows, private, public);
        let proof = NIZK::prove(&instance, variables, &inputs, &generators, &mut transcript());
        proof.verify(&instance, &inputs, &mut transcript(), &generators).is_ok()
    });
    assert_eq!(verified.unwrap_or(false), satisfied);
    satisfied
}

/// Compares the verdicts on an honest witness and on some forged ones.
fn agree(dorian: &Dorian<Ristretto>, honest: &Inputs<'_, F>, rng: &mut ChaCha8Rng) {
    let circuit = dorian.circuit();
    let wires: Vec<_> = circuit.all_wires().skip(1).collect();
    for forged in [false, true, true] {
        let mut inputs = honest.clone();
        if forged {
            inputs
                .forge(wires[rng.next_u32() as usize % wires.len()], |honest| honest + F::from(1));
        }
        let theirs = spartan_accepts(circuit, &circuit.simulate(inputs.clone()).unwrap());
        assert_eq!([verdict(dorian, inputs).is_ok(), theirs], [!forged; 2]);
    }
}

#[test]
fn both_accept_and_reject_the_same_random_systems() {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    for rows in [4, 9, 16, 50] {
        let mut b = Builder::<F>::new();
        let mut variables = vec![b.secret("secret", Size::Full), b.public("public")];
        for _ in 0..rows {
            let mut term = || {
                variables[rng.next_u32() as usize % variables.len()]
                    * Value::Field(F::rand(&mut rng))
            };
            let (left, right): (Lc<F>, Lc<F>) = (term() + term() + 1, term() - term());
            variables.push(b.product("product", Size::Full, left, right));
        }
        let dorian = Dorian::<Ristretto>::new(b.finish().unwrap());
        let mut inputs = dorian.circuit().inputs();
        variables[..2].iter().for_each(|&input| inputs.set_field(input, F::rand(&mut rng)));
        agree(&dorian, &inputs, &mut rng);
    }
}

#[test]
fn both_accept_and_reject_the_same_templated_two_round_system() {
    let chain = Chain::<Ristretto>::new(Shape { rounds: 1, ..Shape::FULL });
    agree(&chain.dorian, &chain.inputs(5), &mut ChaCha8Rng::seed_from_u64(3));
}
