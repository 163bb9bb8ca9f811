use heirloom_circuits::Message;
use heirloom_curves::fields::P256Base as F;
use heirloom_r1cs::{Builder, Failure, Inputs, Lc, Size};

use super::*;
use crate::{Predicate, Value};

const CAPACITY: usize = 100;

/// Reads up to 33 bytes of `bytes`, and returns them with the constraints that this broke.
fn select(
    bytes: &[u8],
    [offset, length]: [i64; 2],
    forge: Option<&str>,
) -> (Vec<u8>, Vec<Failure<F>>) {
    let mut b = Builder::<F>::new();
    let message = Message::hidden(&mut b, CAPACITY);
    let buffer = Buffer::of_message(&mut b, &message);
    let [at, count] = ["offset", "count"].map(|name| b.secret(name, Size::Small(20)));
    let text = Selector::default().text(&mut b, &buffer, &at.into(), &count.into(), 33);
    let circuit = b.finish().unwrap();
    let mut inputs: Inputs<'_, F> = circuit.inputs();
    message.assign(&mut inputs, bytes).unwrap();
    inputs.set(at, offset);
    inputs.set(count, length);
    if let Some(name) = forge {
        inputs.forge(circuit.wires(name)[0], |honest| honest + F::from(1));
    }
    let witness = circuit.simulate(inputs).unwrap();
    let read = text.bytes().iter().map(|byte| witness.root().eval(byte).to_int().unwrap() as u8);
    (read.take(length as usize).collect(), circuit.check(&witness))
}

#[test]
fn every_offset_selects_its_own_bytes() {
    let bytes: Vec<u8> = (156..=255).collect();
    for offset in 0..=CAPACITY {
        let length = 33.min(CAPACITY - offset);
        let (read, failures) = select(&bytes, [offset as i64, length as i64], None);
        assert_eq!((&read[..], failures), (&bytes[offset..offset + length], vec![]));
    }
}

#[test]
fn offsets_and_lengths_outside_the_signed_bytes_fail() {
    for (span, constraint) in [
        ([50, 1], "within the length/sum"),
        ([45, 6], "within the length/sum"),
        ([-1, 2], "select/offset"),
        ([10, -1], "length is not negative/sum"),
        ([0, 34], "length fits/sum"),
    ] {
        let failures = select(&[7; 50], span, None).1;
        assert!(failures.iter().any(|failure| failure.is(constraint)), "{span:?}: {failures:?}");
    }
}

#[test]
fn a_forged_selection_fails() {
    for (wire, constraint) in [
        ("packed word", "packed word"),
        ("select/first word", "select/first word"),
        ("select/shift", "select/offset"),
        ("select/word", "select/word"),
        ("shifter/byte", "shifter/byte"),
    ] {
        let failures = select(&[7; 50], [31, 4], Some(wire)).1;
        assert!(failures.iter().any(|failure| failure.is(constraint)), "{wire}: {failures:?}");
    }
}

/// Whether the circuit accepts `claim`. Text is followed by bytes that must not count.
fn circuit_accepts(claim: &Value, predicate: &Predicate) -> bool {
    let mut b = Builder::<F>::new();
    let constant = |byte: u8| Lc::from(i64::from(byte));
    let hidden = match claim {
        Value::Text(text) => {
            let bytes = text.bytes().chain(*b"T00:00:00Z@a.example").cycle().take(64);
            Hidden::Text(HiddenText::new(bytes.map(constant).collect(), (text.len() as i64).into()))
        }
        Value::Integer(integer) => Hidden::Integer((*integer).into()),
        _ => Hidden::Boolean(constant(claim.as_bool().unwrap().into())),
    };
    hidden.enforce(&mut b, &mut Selector::default(), predicate);
    let circuit = b.finish().unwrap();
    circuit.failures(circuit.inputs()).unwrap().is_empty()
}

#[test]
fn predicates_agree_with_their_plain_twins() {
    use Predicate::*;
    let long = "a string that fills more than one packed word";
    let dates = ["2008-05-31", "2008-06-01", "2008-06-02", "2008-06-01T12:00:00Z"];
    let others = ["0000-10-31", "2008-00-00", "2008-06-0:", "2008/06/01", "2008", "", "me", long];
    let texts = dates.iter().chain(&others).chain(&["me\0", "me@a.example"]).map(|&t| t.into());
    let integers = [i64::MIN, -1, 0, 17, 18, i64::MAX].map(Value::from).to_vec();
    let (mut accepted, mut refused) = (0, 0);
    for values in [texts.collect(), integers, vec![true.into(), false.into()]] {
        for (claim, operand) in values.iter().flat_map(|c| values.iter().map(move |o| (c, o))) {
            let tests = [Equal, NotEqual, Below, AtMost, Above, AtLeast];
            let mut predicates: Vec<_> = tests.iter().map(|test| test(operand.clone())).collect();
            predicates.push(In(vec![values[0].clone(), operand.clone()]));
            predicates.extend(operand.as_str().map(|t| EndsWith(t[t.len().min(2)..].to_owned())));
            for predicate in predicates {
                let condition = crate::Condition { path: "claim".into(), predicate };
                if condition.validate().is_ok() {
                    let holds = condition.check(claim).is_ok();
                    assert_eq!(
                        circuit_accepts(claim, &condition.predicate),
                        holds,
                        "{claim} {condition}"
                    );
                    *(if holds { &mut accepted } else { &mut refused }) += 1;
                }
            }
        }
    }
    assert!(accepted > 300 && refused > 300, "{accepted} {refused}");
}
