//! A circuit with everything in it: a chained template, gates, every size of value, and both rounds.

use ark_ff::PrimeField;
use heirloom_curves::Group;
use heirloom_r1cs::{BitRun, Builder, Gate, Inputs, Lc, Operation, Size, Value, Var};

use crate::Dorian;

#[derive(Clone, Copy, Debug)]
pub(super) struct Shape {
    pub(super) instances: usize,
    pub(super) rounds: usize,
    pub(super) randomized: bool,
}

impl Shape {
    pub(super) const FULL: Self = Self { instances: 3, rounds: 2, randomized: true };
    pub(super) const ALL: [Self; 5] = [
        Self { instances: 0, rounds: 1, randomized: true },
        Self { instances: 1, rounds: 1, randomized: false },
        Self::FULL,
        Self { instances: 4, rounds: 20, randomized: false },
        Self { instances: 37, rounds: 3, randomized: true },
    ];
}

pub(super) struct Chain<G: Group> {
    pub(super) dorian: Dorian<G>,
    seed: Var<G::Scalar>,
    offset: Var<G::Scalar>,
}

impl<G: Group> Chain<G> {
    pub(super) fn new(shape: Shape) -> Self {
        let mut b = Builder::<G::Scalar>::new();
        let (seed, offset) = (b.secret("seed", Size::Small(16)), b.public("offset"));
        let step = b.template("step", |b| {
            let (state, shift) = (b.input("state", Size::Small(16)), b.input("shift", Size::Full));
            let mut next = Lc::from(state);
            for _ in 0..shape.rounds {
                let square = b.product("square", Size::Small(36), &next + 3, 7);
                let mixed = b.product("mixed", Size::Small(36), &next + 1, -(&next * 5));
                next = Lc::from_bits(&b.to_bits("reduce", square - mixed, 40)[3..19]);
            }
            if shape.rounds > 1 {
                mix(b, &next);
            }
            let wide =
                b.product("wide", Size::Full, &next * Value::power_of_two(200) - shift, shift + 1);
            b.output("next", Size::Small(16), next);
            if shape.randomized {
                b.defer(move |b| {
                    let challenge = b.challenge();
                    let alpha = b.read(challenge);
                    let term = b.product("term", Size::Full, alpha + wide, alpha);
                    let total = b.sum_over_instances("sum", term.into());
                    b.at(heirloom_r1cs::Site::ROOT, |b| {
                        let alpha = b.read(challenge);
                        b.product("total", Size::Full, total, alpha);
                    });
                });
            }
        });
        let mut state = seed;
        for instance in 0..shape.instances {
            state = b.call(step, &[state.into(), offset * (instance as i64) - seed])[0];
        }
        if shape.instances == 4 {
            mix(&mut b, &state.into());
        }
        b.enforce_nonzero("not the offset", state - offset);
        Self { dorian: Dorian::new(b.finish().unwrap()), seed, offset }
    }

    pub(super) fn public_inputs(&self) -> [G::Scalar; 1] {
        [G::Scalar::from(u128::MAX)]
    }

    pub(super) fn inputs(&self, seed: i64) -> Inputs<'_, G::Scalar> {
        let mut inputs = self.dorian.circuit().inputs();
        inputs.set(self.seed, seed);
        inputs.set_field(self.offset, self.public_inputs()[0]);
        inputs
    }

    pub(super) fn proof(&self) -> Vec<u8> {
        self.dorian.prove(self.inputs(5), &mut super::transcript()).unwrap()
    }
}

/// Every operation, on rotated and shifted bits of a multiple of `seed`.
fn mix<F: PrimeField>(b: &mut Builder<F>, seed: &Lc<F>) {
    let (word, seed) = (b.bit_run("word", 40), seed * 0x9e_3779);
    word.vars().for_each(|bit| b.enforce("word", bit, bit, bit));
    b.enforce_equal(
        "word",
        &seed,
        word.vars().zip(0..).map(|(bit, i)| bit * (1i64 << i)).sum::<Lc<F>>(),
    );
    b.hint(move |frame| frame.set_run(word, frame.eval(&seed).to_int().unwrap_or(0) as u64));
    let operations = [Operation::Xor, Operation::Majority, Operation::Choice, Operation::Xor];
    for (pair, distance) in operations.windows(2).zip([7, 18, 33]) {
        gate_sum(b, word, [pair[0], pair[1]], distance);
    }
}

pub(super) fn gate_sum<F: PrimeField>(
    b: &mut Builder<F>,
    word: BitRun<F>,
    operations: [Operation; 2],
    distance: u32,
) -> Var<F> {
    let operands = [word.rotated(distance), word.rotated(2), word.shifted(11)];
    let gates = operations.map(|operation| Gate { operation, operands });
    let sum = b.witness("gates", Size::Small(33));
    b.enforce_gates("gates", gates, sum.into());
    b.hint(move |frame| {
        frame.set(sum, gates.iter().map(|gate| i64::from(gate.result(frame))).sum::<i64>());
    });
    sum
}
