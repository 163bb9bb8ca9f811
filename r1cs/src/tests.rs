use heirloom_curves::fields::P256Base as F;

use crate::*;

/// `y = x^(2^3)`, by three calls of one squaring template, and a round-one row in each.
fn powers() -> (Circuit<F>, [Var<F>; 2]) {
    let mut b = Builder::<F>::new();
    let (x, y) = (b.secret("x", Size::Full), b.public("y"));
    b.scope("power", |b| {
        let step = b.template("step", |b| {
            let base = b.input("base", Size::Full);
            let square = b.product("square", Size::Full, base, base);
            b.output("result", Size::Full, square);
            b.defer(move |b| {
                let challenge = b.challenge();
                let alpha = b.read(challenge);
                let blinded = b.product("blinded", Size::Full, alpha, square);
                b.sum_over_instances("total", blinded.into());
            });
        });
        let last = (0..3).fold(x, |base, _| b.call(step, &[base.into()])[0]);
        b.enforce_equal("is y", last, y);
    });
    (b.finish().unwrap(), [x, y])
}

fn inputs_of(circuit: &Circuit<F>, [x, y]: [Var<F>; 2]) -> Inputs<'_, F> {
    let mut inputs = circuit.inputs();
    inputs.set(x, 2);
    inputs.set(y, 256);
    inputs
}

fn build_error(gadget: impl FnOnce(&mut Builder<F>)) -> String {
    let mut b = Builder::new();
    gadget(&mut b);
    b.finish().err().expect("the build fails").to_string()
}

#[test]
fn a_forged_value_breaks_its_own_row_and_what_depends_on_it_follows() {
    let (circuit, vars) = powers();
    assert_eq!(circuit.failures(inputs_of(&circuit, vars)).unwrap(), []);
    for (name, own) in [("square", "power/step/square"), ("result", "power/step/result")] {
        let mut inputs = inputs_of(&circuit, vars);
        inputs.forge(circuit.wires(name)[1], |honest| -honest);
        let failures = circuit.failures(inputs).unwrap();
        // The next squaring hides the sign, so nothing else may fail.
        assert_eq!(
            failures.iter().map(|f| (f.path(), f.instance())).collect::<Vec<_>>(),
            [(own, 1)]
        );
    }
    let mut inputs = inputs_of(&circuit, vars);
    inputs.forge(circuit.wires("x")[0], |honest| honest + honest);
    assert!(circuit.failures(inputs).unwrap()[0].is("power/is y"));
}

#[test]
fn values_allocated_after_a_challenge_are_in_round_one() {
    let (circuit, _) = powers();
    for wire in circuit.all_wires() {
        let late = ["blinded", "total"].iter().any(|name| circuit.name_of(wire).ends_with(name));
        assert_eq!(circuit.round_of(wire) == Round::One, late);
    }
}

#[test]
fn costs_count_every_instance_under_its_gadget() {
    let (circuit, _) = powers();
    let report = circuit.cost();
    assert_eq!((report.total().rows, circuit.rows()), (13, 13));
    assert_eq!((report.of("step").rows, report.of("step").full), (12, 12));
    assert_eq!(report.of("ste"), Cost::default());
    assert_eq!(report.by_gadget(1).iter().map(|(_, cost)| *cost).sum::<Cost>(), report.total());
}

#[test]
fn the_flat_circuit_agrees_with_the_checker_on_every_forgery() {
    let (circuit, vars) = powers();
    let flat = circuit.flatten();
    for forged in circuit.all_wires().map(Some).chain([None]) {
        let mut inputs = inputs_of(&circuit, vars);
        forged.into_iter().for_each(|wire| inputs.forge(wire, |honest| honest + F::from(1)));
        let witness = circuit.simulate(inputs).unwrap();
        let z = flat.assignment(&witness, Round::One);
        let sides =
            flat.rows().map(|row| row.map(|side| side.iter().map(|&(at, x)| z[at] * x).sum::<F>()));
        let broken = sides.filter(|[a, b, c]| *a * b != *c).count();
        assert_eq!(broken, circuit.check(&witness).len());
        assert_eq!(broken == 0, forged.is_none());
    }
}

#[test]
fn the_digest_follows_the_constraints_and_not_the_names() {
    let digest = |name, factor: i64, bound: i64| {
        let mut b = Builder::<F>::new();
        let x = b.secret(name, Size::Full);
        let template = b.template(name, |b| {
            let input = b.input(name, Size::Full);
            b.enforce(name, input * factor, input, 1);
        });
        b.call(template, &[x * bound]);
        b.finish().unwrap().digest()
    };
    assert_eq!(digest("a", 100, 1), digest("b", 100, 1));
    assert_ne!(digest("a", 100, 1), digest("a", 101, 1));
    assert_ne!(digest("a", 100, 1), digest("a", 100, 2));
}

#[test]
fn misuse_fails_the_build_and_names_the_gadget() {
    let outside = build_error(|b| {
        let x = b.secret("x", Size::Full);
        b.template("leaky", |b| b.enforce("row", x, x, x));
    });
    assert_eq!(outside, "cannot build leaky: a variable of another block was used without a port");
    let arity = build_error(|b| {
        let template = b.template("empty", |_| {});
        b.call(template, &[1.into()]);
    });
    assert!(arity.contains("takes 0 inputs, not 1"));
    assert!(
        build_error(|b| _ = b.template("t", |b| _ = b.public("p"))).contains("inside a template")
    );
    assert!(build_error(|b| _ = b.input("i", Size::Bit)).contains("only the body"));
    assert!(build_error(|b| _ = b.to_bits("wide", 0, 256)).contains("wrap around"));
    assert!(
        build_error(|b| b.with_pending(|queue: &mut Vec<u8>| queue.push(1)))
            .contains("never settled")
    );
}

#[test]
fn a_missing_input_or_challenge_is_an_error() {
    let (circuit, [x, y]) = powers();
    let mut inputs = circuit.inputs();
    inputs.set(y, 1);
    assert_eq!(inputs.solve().err(), Some(Error::Unassigned("x".into())));
    let open = inputs_of(&circuit, [x, y]).solve().unwrap();
    assert_eq!(open.public_inputs(), [F::from(256)]);
    assert_eq!(open.complete(&[]).err(), Some(Error::Mismatch("challenges")));
}

#[test]
fn each_value_of_the_basic_gadgets_is_pinned() {
    let mut b = Builder::<F>::new();
    let x = b.secret("x", Size::Small(4));
    let bits = b.to_bits("split", x, 4);
    b.and("and", bits[0], !bits[1]);
    b.enforce_nonzero("nonzero", x);
    let circuit = b.finish().unwrap();
    let failures = |value: i64, forged: &[(&str, usize, i64)]| {
        let mut inputs = circuit.inputs();
        inputs.set(x, value);
        for &(name, index, value) in forged {
            inputs.forge(circuit.wires(name)[index], move |_| value.into());
        }
        circuit.failures(inputs).unwrap().iter().map(|f| f.path().to_owned()).collect::<Vec<_>>()
    };
    assert!(failures(13, &[]).is_empty());
    assert_eq!(failures(16, &[]), ["split/sum"]);
    assert_eq!(failures(16, &[("bit", 3, 2)]), ["split/bit"]);
    assert_eq!(failures(13, &[("and", 0, 0)]), ["and"]);
    assert_eq!(failures(0, &[("nonzero", 0, 1)]), ["nonzero"]);
}

#[test]
fn integer_arithmetic_on_values_matches_the_field() {
    let edges = [0, 1, -1, 7, 1 << 31, -(1 << 32), 1 << 62, i64::MAX, i64::MIN];
    for (x, y) in edges.iter().flat_map(|&x| edges.map(|y| (x, y))) {
        let (left, right, fx, fy) = (Value::<F>::Int(x), Value::Int(y), F::from(x), F::from(y));
        let results = [left + right, left - right, left * right, -left];
        assert_eq!(results.map(Value::to_field), [fx + fy, fx - fy, fx * fy, -fx]);
        assert_eq!(Value::<F>::from_bigint(&(left * right).to_bigint()).to_field(), fx * fy);
    }
}
