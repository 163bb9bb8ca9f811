//! A circuit with everything in it: a chained template, every size of value, and both rounds.

use heirloom_curves::Group;
use heirloom_r1cs::{Builder, Inputs, Lc, Size, Value, Var};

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
