//! The Poseidon hash (Grassi, Khovratovich, Rechberger, Roy and Schofnegger), natively and in a
//! circuit.

mod grain;
#[cfg(test)]
mod tests;

use std::array::from_fn;

use ark_ff::PrimeField;
use heirloom_r1cs::{Builder, Lc, Size, Value, Var};
use num_bigint::BigUint;

use self::grain::Grain;

const WIDTH: usize = 5;
/// The first lane is the capacity.
const RATE: usize = WIDTH - 1;
const FULL_ROUNDS: usize = 8;

type State<F> = [F; WIDTH];

/// A sponge of rate four over Poseidon's permutation of width five, for 128-bit security.
///
/// | Field | S-box | Full rounds | Partial rounds | Rows a permutation |
/// |---|---|---|---|---|
/// | BLS12-381's scalars, 2^255 − 19 | `x^5` | 8 | 60 | 300 |
/// | P-256's coordinates | `x^7` | 8 | 50 | 360 |
///
/// Constants and matrix come from the authors' Grain procedure, so over BLS12-381's scalars the
/// permutation is their `poseidonperm_x5_255_5`. The first matrix drawn is taken; the tests show
/// that it has no invariant subspace trail in these three fields.
pub struct Poseidon<F> {
    exponent: u64,
    round_constants: Vec<State<F>>,
    matrix: [State<F>; WIDTH],
}

impl<F: PrimeField> Default for Poseidon<F> {
    fn default() -> Self {
        Self::new()
    }
}

impl<F: PrimeField> Poseidon<F> {
    /// Derives the constants for `F`, which must have at least 255 bits.
    pub fn new() -> Self {
        const { assert!(F::MODULUS_BIT_SIZE >= 255, "one lane of capacity is too little") };
        let exponent = exponent::<F>();
        // Interpolation needs 1 + ⌈128/log₂ α⌉ + ⌈log_α 5⌉ rounds, six of them full: 58 for α = 5
        // and 48 for α = 7. The margin is two full rounds and 7.5%, up to a multiple of the width.
        let partial_rounds = if exponent == 5 { 60 } else { 50 };
        let mut grain = Grain::new::<F>(WIDTH, FULL_ROUNDS, partial_rounds);
        let round_constants =
            (0..FULL_ROUNDS + partial_rounds).map(|_| from_fn(|_| grain.uniform())).collect();
        let [xs, ys]: [State<F>; 2] = from_fn(|_| from_fn(|_| grain.reduced()));
        let matrix = xs.map(|x| ys.map(|y| (x + y).inverse().unwrap_or_default()));
        Self { exponent, round_constants, matrix }
    }

    /// The hash of `inputs`. Their number goes into the capacity, so padding is unambiguous.
    pub fn hash(&self, inputs: &[F]) -> F {
        let mut state = initial_state(inputs.len());
        for block in blocks(inputs) {
            state[1..].iter_mut().zip(block).for_each(|(lane, input)| *lane += input);
            state = self.permute(state);
        }
        state[1]
    }

    /// Proves that the result is the [`hash`](Self::hash) of `inputs`, and leaves nothing to its
    /// caller.
    pub fn digest(&self, b: &mut Builder<F>, inputs: &[Lc<F>]) -> Lc<F> {
        b.scope("poseidon", |b| {
            let mut state = Symbolic { constant: initial_state(inputs.len()), terms: Vec::new() };
            for block in blocks(inputs) {
                for (lane, input) in (1..).zip(block) {
                    input.terms().iter().for_each(|&(var, by)| state.add(lane, var, by.to_field()));
                }
                self.permute_symbolic(b, &mut state);
            }
            state.take(1)
        })
    }

    fn permute(&self, mut state: State<F>) -> State<F> {
        for (constants, s_boxes) in self.rounds() {
            state = from_fn(|lane| state[lane] + constants[lane]);
            state[..s_boxes].iter_mut().for_each(|lane| *lane = lane.pow([self.exponent]));
            state = self.mix(&state);
        }
        state
    }

    fn permute_symbolic(&self, b: &mut Builder<F>, state: &mut Symbolic<F>) {
        for (constants, s_boxes) in self.rounds() {
            state.constant = from_fn(|lane| state.constant[lane] + constants[lane]);
            for lane in 0..s_boxes {
                let output = self.s_box(b, &state.take(lane));
                state.add(lane, output, F::ONE);
            }
            state.constant = self.mix(&state.constant);
            state.terms.iter_mut().for_each(|(_, weights)| *weights = self.mix(weights));
        }
    }

    /// Each round's constants, and how many lanes pass through the S-box.
    fn rounds(&self) -> impl Iterator<Item = (&State<F>, usize)> {
        let partial = FULL_ROUNDS / 2..self.round_constants.len() - FULL_ROUNDS / 2;
        let s_boxes = (0..).map(move |round| if partial.contains(&round) { 1 } else { WIDTH });
        self.round_constants.iter().zip(s_boxes)
    }

    fn mix(&self, state: &State<F>) -> State<F> {
        self.matrix.each_ref().map(|row| F::sum_of_products(row, state))
    }

    /// Squares and multiplies. The exponent is odd, so the last step is a multiplication.
    fn s_box(&self, b: &mut Builder<F>, input: &Lc<F>) -> Var<F> {
        let mut power = input.clone();
        for bit in (0..self.exponent.ilog2()).rev() {
            power = b.product("square", Size::Full, &power, &power).into();
            if bit > 0 && self.exponent >> bit & 1 == 1 {
                power = b.product("power", Size::Full, input, &power).into();
            }
        }
        b.product("power", Size::Full, input, &power)
    }
}

/// A state whose lanes are linear in the circuit's variables. Mixing costs no row.
struct Symbolic<F> {
    constant: State<F>,
    /// Each variable with its weight in each lane.
    terms: Vec<(Var<F>, State<F>)>,
}

impl<F: PrimeField> Symbolic<F> {
    fn add(&mut self, lane: usize, var: Var<F>, weight: F) {
        self.terms.push((var, from_fn(|other| if other == lane { weight } else { F::ZERO })));
    }

    /// Returns one lane and leaves zero in it.
    fn take(&mut self, lane: usize) -> Lc<F> {
        let mut sum = Lc::constant(std::mem::take(&mut self.constant[lane]));
        for (var, weights) in self.terms.iter_mut().filter(|(_, weights)| !weights[lane].is_zero())
        {
            sum.push(*var, Value::Field(std::mem::take(&mut weights[lane])));
        }
        self.terms.retain(|(_, weights)| *weights != [F::ZERO; WIDTH]);
        sum
    }
}

/// The least exponent from five on that permutes the field.
fn exponent<F: PrimeField>() -> u64 {
    let order = Into::<BigUint>::into(F::MODULUS) - 1u8;
    let mut exponent = 5u64;
    while (2..=exponent).any(|d| exponent.is_multiple_of(d) && &order % d == BigUint::ZERO) {
        exponent += 2;
    }
    exponent
}

fn initial_state<F: PrimeField>(inputs: usize) -> State<F> {
    from_fn(|lane| if lane == 0 { F::from((inputs as u128) << 64) } else { F::ZERO })
}

/// At least one block, so that the empty list is hashed too.
fn blocks<T>(inputs: &[T]) -> impl Iterator<Item = &[T]> {
    inputs.chunks(RATE).chain(inputs.is_empty().then_some(inputs))
}
