use ark_ff::Field;
use ark_r1cs_std::fields::fp::FpVar;
use ark_r1cs_std::prelude::*;
use ark_relations::gr1cs::predicate::PredicateConstraintSystem;
use ark_relations::gr1cs::predicate::polynomial_constraint::SR1CS_PREDICATE_LABEL;
use ark_relations::gr1cs::{
    ConstraintSynthesizer, ConstraintSystem, ConstraintSystemRef, Result, SynthesisError, Variable,
};

use crate::{Builder, Circuit, Error, Inputs, Size, Var};

type F = heirloom_curves::fields::P256Base;

/// The input is in `1..16`.
struct NonzeroNibble(F);

impl ConstraintSynthesizer<F> for NonzeroNibble {
    fn generate_constraints(self, cs: ConstraintSystemRef<F>) -> Result<()> {
        let x = FpVar::new_input(cs.clone(), || Ok(self.0))?;
        let _bits = x.to_bits_le_with_top_bits_zero(4)?;
        let inverse = || self.0.inverse().ok_or(SynthesisError::DivisionByZero);
        x.mul_equals(&FpVar::new_witness(cs, inverse)?, &FpVar::one())
    }
}

/// A hidden `x` and a public `shift`, with `x + shift` in `1..16`, checked inside a template.
fn nibble() -> (Circuit<F>, [Var<F>; 2]) {
    let mut b = Builder::new();
    let (x, shift) = (b.secret("x", Size::Small(8)), b.public("shift"));
    let template = b.template("checked", |b| {
        let sum = b.input("sum", Size::Small(8));
        b.import("nibble", &[sum.into()], |values| NonzeroNibble(values[0]));
    });
    b.call(template, &[x + shift]);
    (b.finish().unwrap(), [x, shift])
}

fn assigned((circuit, [x, shift]): &(Circuit<F>, [Var<F>; 2]), value: i64) -> Inputs<'_, F> {
    let mut inputs = circuit.inputs();
    inputs.set(*x, value);
    inputs.set(*shift, 2);
    inputs
}

#[test]
fn imported_constraints_apply_to_existing_wires() {
    let nibble = nibble();
    for x in -4..20 {
        let failures = nibble.0.failures(assigned(&nibble, x)).unwrap();
        assert_eq!(failures.is_empty(), (1..16).contains(&(x + 2)), "{x}");
        assert!(failures.iter().all(|failure| failure.is("nibble/imported row")));
    }
    assert_eq!(nibble.0.public_inputs(), 1);
}

#[test]
fn forged_imported_values_break_an_imported_row() {
    let nibble = nibble();
    let wires = nibble.0.wires("imported value");
    assert_eq!(wires.len(), 5);
    for wire in wires {
        let mut inputs = assigned(&nibble, 3);
        inputs.forge(wire, |honest| F::ONE - honest);
        assert!(nibble.0.failures(inputs).unwrap()[0].is("imported row"));
    }
}

#[test]
fn imported_booleans_are_declared_as_bits() {
    let (circuit, _) = nibble();
    let sizes = circuit.blocks()[1].slots()[1..].iter().map(|slot| slot.size);
    assert_eq!(sizes.filter(|&size| size == Size::Bit).count(), 4);
}

#[test]
fn synthesizers_that_cannot_be_imported_whole_are_refused() {
    struct Squaring;
    impl ConstraintSynthesizer<F> for Squaring {
        fn generate_constraints(self, cs: ConstraintSystemRef<F>) -> Result<()> {
            let predicate = PredicateConstraintSystem::new_sr1cs_predicate()?;
            cs.register_predicate(SR1CS_PREDICATE_LABEL, predicate)?;
            cs.enforce_sr1cs_constraint(|| Variable::one().into(), || Variable::one().into())
        }
    }
    let refusal = |import: fn(&mut Builder<F>)| {
        let mut b = Builder::new();
        import(&mut b);
        b.finish().err().unwrap().to_string()
    };
    assert!(refusal(|b| b.import("square", &[], |_| Squaring)).contains("not of rank one"));
    let unwired = refusal(|b| b.import("nibble", &[], |_| NonzeroNibble(F::ONE)));
    assert!(unwired.contains("1 inputs but is given 0 wires"));
}

#[test]
fn an_exported_system_is_satisfied_exactly_when_the_circuit_is() {
    let nibble = nibble();
    for (x, satisfied) in [(3, true), (14, false)] {
        let system = ConstraintSystem::new_ref();
        let exported = nibble.0.export(Some(assigned(&nibble, x))).unwrap();
        exported.generate_constraints(system.clone()).unwrap();
        assert_eq!(system.is_satisfied(), Ok(satisfied));
        assert_eq!(system.num_constraints(), nibble.0.rows());
        assert_eq!(system.instance_assignment().unwrap(), [F::ONE, F::from(2)]);
    }
}

#[test]
fn a_circuit_with_challenges_is_not_exported() {
    let mut b = Builder::<F>::new();
    b.defer(|b| _ = b.challenge());
    assert_eq!(b.finish().unwrap().export(None).err(), Some(Error::Interactive));
}
