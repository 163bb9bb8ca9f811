use ark_ff::Field;
use heirloom_curves::fields::P256Base as F;
use heirloom_r1cs::{Builder, Circuit};

use super::{Message, MessageError};

fn hidden(capacity: usize) -> (Circuit<F>, Message<F>) {
    let mut b = Builder::new();
    let message = Message::hidden(&mut b, capacity);
    (b.finish().unwrap(), message)
}

#[test]
fn a_prefixed_message_knows_its_bytes_and_its_end() {
    let (circuit, tail) = hidden(3);
    let message = tail.with_prefix(vec![7.into(), 8.into()]);
    let mut inputs = circuit.inputs();
    message.assign(&mut inputs, &[9]).unwrap();
    let witness = circuit.simulate(inputs).unwrap();
    assert_eq!(circuit.check(&witness), []);

    let values = witness.root();
    let bytes: Vec<_> = message.bytes().iter().filter_map(|lc| values.eval(lc).to_int()).collect();
    assert_eq!(bytes, [7, 8, 9, 0, 0]);
    assert_eq!(values.eval(&message.length()).to_int(), Some(3));
    assert!((0..7).all(|position| values.bit(message.is_inside(position)) == (position < 3)));
}

#[test]
fn bytes_that_have_no_place_are_refused() {
    let (circuit, message) = hidden(2);
    let mut inputs = circuit.inputs();
    assert_eq!(message.assign(&mut inputs, b"abc"), Err(MessageError::TooLong { capacity: 2 }));
    assert_eq!(Message::fixed(Vec::new()).assign(&mut inputs, b""), Err(MessageError::NotHidden));
}

#[test]
fn the_only_flags_accepted_are_ones_then_zeros() {
    let (circuit, message) = hidden(4);
    let (inside, length) = (circuit.wires("inside"), circuit.wires("length")[0]);
    for number in 0..4i64.pow(4) {
        let flags: Vec<i64> = (0..4).map(|digit| (number >> (2 * digit) & 3) - 1).collect();
        let total: i64 = flags.iter().sum();
        let mut inputs = circuit.inputs();
        message.assign(&mut inputs, b"").unwrap();
        inputs.forge(length, move |_| F::from(total));
        for (&wire, &flag) in inside.iter().zip(&flags) {
            inputs.forge(wire, move |_| F::from(flag));
        }
        let failures = circuit.failures(inputs).unwrap();
        let honest = (0..).zip(&flags).all(|(position, &flag)| flag == i64::from(position < total));
        assert_eq!(failures.is_empty(), honest, "{flags:?}");
        assert!(failures.iter().all(|failure| failure.is("ends once")));
    }
}

#[test]
fn a_length_beyond_the_capacity_is_rejected() {
    for (capacity, forged) in [(0, F::ONE), (4, F::from(5)), (4, -F::ONE), (4, F::from(u128::MAX))]
    {
        let (circuit, message) = hidden(capacity);
        let mut inputs = circuit.inputs();
        message.assign(&mut inputs, b"").unwrap();
        inputs.forge(circuit.wires("length")[0], move |_| forged);
        let failures = circuit.failures(inputs).unwrap();
        assert!(failures.len() == 1 && failures[0].is("message/length"), "{failures:?}");
    }
}
