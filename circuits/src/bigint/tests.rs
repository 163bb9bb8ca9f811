use ark_ff::PrimeField;
use heirloom_lookups::{Costs, finish};
use heirloom_r1cs::{Builder, Circuit, Failure, Inputs};
use num_bigint::{BigInt, BigUint};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

use super::modulus::residue;
use super::{Layout, Modulus, Multiplier, Number, NumberInput};

type F = heirloom_curves::fields::Ed25519Base;

const BITS: usize = 521;
const SETTINGS: [(Layout, Costs); 4] = [
    (Layout::new(32), Costs::BITS_ONLY),
    (Layout::new(55), Costs::ROWS),
    (Layout::new(86), Costs::ROWS),
    (Layout::new(121).in_small_digits(), Costs::DORIAN),
];

fn power_of_two(bits: usize) -> BigUint {
    BigUint::from(1u8) << bits
}

/// Just above `2^520`, so that a residue plus the modulus is still short.
fn modulus() -> BigUint {
    power_of_two(BITS - 1) + 513u32
}

/// A gadget on two secrets and a modulus, with its result.
struct Case {
    circuit: Circuit<F>,
    operands: [NumberInput<F>; 2],
    hidden_modulus: Option<NumberInput<F>>,
    result: Number<F>,
}

impl Case {
    fn new(
        (layout, costs): (Layout, Costs),
        hidden: bool,
        gadget: impl FnOnce(&mut Builder<F>, &Modulus<F>, &Number<F>, &Number<F>) -> Number<F>,
    ) -> Self {
        let mut b = Builder::new();
        let operands = ["x", "y"].map(|name| NumberInput::secret(&mut b, name, layout, BITS));
        let hidden_modulus = hidden.then(|| NumberInput::secret(&mut b, "n", layout, BITS));
        let modulus = match &hidden_modulus {
            Some(input) => Modulus::variable(input.number(), BITS),
            None => Modulus::constant(layout, &modulus()),
        };
        let result = gadget(&mut b, &modulus, &operands[0].number(), &operands[1].number());
        Self { circuit: finish(b, &costs).unwrap().0, operands, hidden_modulus, result }
    }

    fn inputs(&self, x: &BigUint, y: &BigUint) -> Inputs<'_, F> {
        let mut inputs = self.circuit.inputs();
        self.operands[0].assign(&mut inputs, x);
        self.operands[1].assign(&mut inputs, y);
        self.hidden_modulus.iter().for_each(|input| input.assign(&mut inputs, &modulus()));
        inputs
    }

    fn failures(&self, inputs: Inputs<'_, F>) -> Vec<Failure<F>> {
        self.circuit.failures(inputs).unwrap()
    }

    fn run(&self, x: &BigUint, y: &BigUint) -> BigInt {
        let witness = self.circuit.simulate(self.inputs(x, y)).unwrap();
        assert_eq!(self.circuit.check(&witness), []);
        self.result.value(witness.root())
    }

    /// Replaces the number called `name` by `value`.
    fn forge(&self, inputs: &mut Inputs<'_, F>, name: &str, mut value: BigUint) {
        let layout = self.result.layout();
        let widths = layout.limbs(BITS).flat_map(|bits| layout.digits(bits));
        for (wire, bits) in self.circuit.wires(name).into_iter().zip(widths) {
            let digit = F::from(&value % power_of_two(bits));
            inputs.forge(wire, move |_| digit);
            value >>= bits;
        }
    }
}

fn operands() -> Vec<BigUint> {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    let mut random =
        || BigUint::new((0..17).map(|_| rng.next_u32()).collect()) % power_of_two(BITS);
    vec![BigUint::ZERO, 1u8.into(), modulus() - 1u8, power_of_two(BITS) - 1u8, random(), random()]
}

/// Whether something fails, and only range checks called `name` or the tables behind them.
fn only(failures: &[Failure<F>], name: &str) -> bool {
    let named = failures.iter().filter(|failure| failure.is_in(name)).count();
    named > 0 && failures.iter().all(|failure| failure.is_in(name) || failure.is_in("tables"))
}

#[test]
fn signed_sums_of_products_reduce_as_integers_do() {
    for (setting, hidden) in SETTINGS.into_iter().flat_map(|s| [(s, false), (s, true)]) {
        let case = Case::new(setting, hidden, |b, n, x, y| {
            let expression = &(x - y) * &(x * 3) - y * y + x * &n.number_of(-77) - y;
            n.canonical(b, "result", expression)
        });
        for (x, y) in operands().iter().flat_map(|x| operands().into_iter().map(move |y| (x, y))) {
            let (i, j) = (BigInt::from(x.clone()), BigInt::from(y.clone()));
            let expected = (&i - &j) * &i * 3 - &j * &j - &i * 77 - &j;
            assert_eq!(case.run(x, &y), residue(&expected, &modulus().into()));
        }
    }
}

#[test]
fn powers_match_integers() {
    for (setting, exponent) in SETTINGS.into_iter().zip([0, 1, 6, 65537]) {
        for hidden in [false, true] {
            let case = Case::new(setting, hidden, |b, n, x, _| {
                let power = Multiplier::new(b, n).power(b, x, exponent);
                n.canonical(b, "result", &power)
            });
            for x in operands() {
                assert_eq!(case.run(&x, &x), x.modpow(&exponent.into(), &modulus()).into());
            }
        }
    }
}

#[test]
fn division_undoes_multiplication_and_refuses_a_zero_denominator() {
    let case = Case::new(SETTINGS[1], false, |b, n, x, y| n.divide(b, "slope", x, &-y));
    let (x, y) = (operands()[4].clone(), power_of_two(300));
    let product = case.run(&x, &y) * -BigInt::from(y);
    assert_eq!(residue(&product, &modulus().into()), (&x % modulus()).into());
    let failures = case.failures(case.inputs(&x, &modulus()));
    assert!(failures.iter().any(|failure| failure.is("slope/identity")));
}

#[test]
fn a_result_off_by_the_native_prime_breaks_only_the_carry_checks() {
    let (x, y) = (&operands()[4], &operands()[5]);
    let order: BigUint = F::MODULUS.into();
    for setting in SETTINGS {
        let case = Case::new(setting, true, |b, n, x, y| n.reduce(b, "result", x * y));
        let mut cheat = case.inputs(x, y);
        case.forge(&mut cheat, "remainder", x * y % modulus() + &order);
        // The hint rounds the quotient down, now that the division is inexact.
        cheat.forge(case.circuit.wires("result/quotient")[0], |digit| digit + F::from(1));
        assert!(only(&case.failures(cheat), "result/carry"));

        let case = Case::new(setting, false, |b, _, x, y| {
            x.enforce_equal(b, "same", y);
            x.clone()
        });
        let failures = case.failures(case.inputs(&BigUint::ZERO, &order));
        assert!(failures.iter().any(|failure| failure.is("same/limbs")));
    }
}

#[test]
fn one_modulus_moved_from_quotient_to_remainder_is_not_canonical() {
    let (x, y) = (&operands()[4], &operands()[5]);
    for setting in SETTINGS {
        let case = Case::new(setting, true, |b, n, x, y| n.canonical(b, "result", x * y));
        let mut cheat = case.inputs(x, y);
        case.forge(&mut cheat, "remainder", x * y % modulus() + modulus());
        assert!(only(&case.failures(cheat), "canonical/gap"));
    }
}

#[test]
fn every_value_of_a_multiplication_is_pinned_by_the_identity() {
    let (x, y) = (&operands()[4], &operands()[5]);
    for setting in [SETTINGS[1], SETTINGS[3]] {
        let case = Case::new(setting, true, |b, n, x, y| Multiplier::new(b, n).multiply(b, x, y));
        for name in ["remainder", "congruence/quotient", "carry", "product"] {
            let wires = case.circuit.wires(name);
            assert!(!wires.is_empty(), "{name}");
            let inner =
                if name == "carry" { case.circuit.wires("inner carry") } else { Vec::new() };
            for wire in wires.into_iter().chain(inner) {
                let mut cheat = case.inputs(x, y);
                cheat.forge(wire, |honest| honest + F::from(1));
                let failures = case.failures(cheat);
                assert!(failures.iter().any(|failure| failure.is("congruence/identity")), "{name}");
            }
        }
    }
}

#[test]
fn a_limb_that_borrows_from_its_neighbour_breaks_its_range_check() {
    let (x, y) = (&operands()[4], &operands()[5]);
    let case = Case::new(SETTINGS[1], true, |b, n, x, y| Multiplier::new(b, n).multiply(b, x, y));
    for name in ["x", "remainder", "congruence/quotient"] {
        let (wires, mut cheat) = (case.circuit.wires(name), case.inputs(x, y));
        cheat.forge(wires[0], |limb| limb + F::from(1u64 << 55));
        cheat.forge(wires[1], |limb| limb - F::from(1));
        assert!(only(&case.failures(cheat), name), "{name}");
    }
}

#[test]
fn selection_follows_its_bit_and_is_pinned() {
    let case = Case::new(SETTINGS[1], false, |b, n, x, y| {
        let bit = (x + y).to_bits(b, "bits", BITS + 1)[0];
        let constant = Number::select(b, "free", bit, &n.number_of(-5), n.number());
        &Number::select(b, "chosen", bit, x, &-y) + &constant
    });
    let (odd, even) = (power_of_two(BITS) - 1u8, power_of_two(400));
    assert_eq!(case.run(&odd, &even), BigInt::from(odd.clone()) - 5);
    assert_eq!(case.run(&even, &even), (modulus() - &even).into());
    assert!(case.circuit.wires("free").is_empty());

    for (name, constraint) in [("chosen", "chosen"), ("bits/bit", "bits/sum/limbs")] {
        let mut cheat = case.inputs(&odd, &even);
        cheat.forge(case.circuit.wires(name)[3], |honest| F::from(1) - honest);
        assert!(case.failures(cheat).iter().any(|failure| failure.is(constraint)), "{name}");
    }
}

#[test]
fn unsound_arithmetic_fails_the_build() {
    type Misuse = fn(&mut Builder<F>, &Modulus<F>, &Number<F>);
    let cases: [(usize, Misuse, &str); 7] = [
        (127, |b, n, x| drop(n.reduce(b, "square", x * x)), "wrap around"),
        (100, |b, n, x| drop(n.reduce(b, "square", &(x * i64::MAX) * x)), "wrap around"),
        (64, |b, _, x| x.enforce_equal(b, "same", &Number::constant(Layout::new(8), 1)), "widths"),
        (64, |b, n, x| drop(Multiplier::new(b, n).multiply(b, &(x + x), x)), "outside the bounds"),
        (64, |b, n, x| drop(Multiplier::new(b, n).multiply(b, x, &-x)), "outside the bounds"),
        (64, |b, n, x| drop(Multiplier::new(b, n).power(b, &(x + x), 1)), "outside the bounds"),
        (64, |b, n, x| n.enforce_canonical(b, "reduced", &-x), "may be negative"),
    ];
    for (limb_bits, misuse, reason) in cases {
        let (mut b, layout) = (Builder::new(), Layout::new(limb_bits));
        let x = NumberInput::secret(&mut b, "x", layout, BITS).number();
        misuse(&mut b, &Modulus::constant(layout, &modulus()), &x);
        let error = finish(b, &Costs::BITS_ONLY).err().unwrap().to_string();
        assert!(error.contains(reason), "{error}");
    }
}

#[test]
fn a_zero_modulus_fails_constraints_without_a_panic() {
    let case = Case::new(SETTINGS[1], true, |b, n, x, y| {
        let product = Multiplier::new(b, n).multiply(b, x, y);
        n.divide(b, "ratio", &product, y)
    });
    let mut inputs = case.inputs(&operands()[4], &operands()[5]);
    case.hidden_modulus.as_ref().unwrap().assign(&mut inputs, &BigUint::ZERO);
    assert!(case.failures(inputs).iter().any(|failure| failure.is("congruence/identity")));
}
