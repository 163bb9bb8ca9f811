//! The decoder and the circuit against ciborium, on seeded random values.

use ciborium::Value as Cbor;
use heirloom_circuits::Message;
use heirloom_curves::fields::P256Base as F;
use heirloom_r1cs::{Builder, Lc};

use super::Encoder;
use crate::cbor::{Item, Parser, Source, give_offsets};
use crate::{Context, Scalar, Value, Witness};

/// What a claim should be, from ciborium's reading.
fn expected(value: &Cbor) -> Value {
    match value {
        Cbor::Tag(_, inner) => expected(inner),
        Cbor::Integer(integer) => Value::number(&i128::from(*integer).to_string()).unwrap(),
        Cbor::Float(float) => Value::number(&format!("{float:?}")).unwrap(),
        Cbor::Bool(boolean) => (*boolean).into(),
        Cbor::Text(text) => text.as_str().into(),
        Cbor::Bytes(bytes) => Value::Bytes(bytes.clone()),
        Cbor::Array(elements) => Value::Array(elements.iter().map(expected).collect()),
        Cbor::Map(members) => {
            let name = |key: &Cbor| key.as_text().map_or(expected(key).to_string(), str::to_owned);
            Value::Object(members.iter().map(|(key, value)| (name(key), expected(value))).collect())
        }
        _ => Value::Null,
    }
}

/// Whether the circuit accepts that `bytes` are `claimed`, with the witness that suits them best.
fn accepts(bytes: &[u8], claimed: &Value) -> bool {
    let mut b = Builder::<F>::new();
    let mut cx = Context::default();
    let message = Message::hidden(&mut b, bytes.len() + 5);
    let source = Source::new(&mut b, &message);
    Parser::new(&mut cx).equals(&mut b, &source, &Lc::zero(), claimed);
    let circuit = b.finish().unwrap();

    let (mut inputs, mut witness) = (circuit.inputs(), Witness::default());
    give_offsets(&mut witness, Item::parse(bytes).unwrap().untagged()).unwrap();
    message.assign(&mut inputs, bytes).unwrap();
    cx.witness.assign(&mut inputs, &witness).unwrap();
    circuit.failures(inputs).unwrap().is_empty()
}

/// The same value but for its last leaf.
fn altered(value: &Value) -> Value {
    let mut value = value.clone();
    let last = match &mut value {
        Value::Array(elements) => elements.last_mut(),
        Value::Object(members) => members.values_mut().next_back(),
        _ => None,
    };
    if let Some(last) = last {
        *last = altered(last);
        return value;
    }
    match value {
        Value::Null => false.into(),
        Value::Boolean(boolean) => (!boolean).into(),
        Value::Integer(integer) => (!integer).into(),
        Value::Decimal(decimal) => Value::number(&format!("{}0", decimal.as_str())).unwrap(),
        Value::Text(text) => Value::Bytes(text.into()),
        Value::Bytes(mut bytes) if !bytes.is_empty() => {
            *bytes.last_mut().unwrap() ^= 1;
            Value::Bytes(bytes)
        }
        Value::Array(_) => Value::Object(Default::default()),
        _ => Value::Array(vec![]),
    }
}

#[test]
fn the_circuit_accepts_the_value_that_ciborium_reads_and_no_other() {
    for seed in 0..150 {
        let mut encoder = Encoder::wild(seed);
        let value = encoder.any(3);
        let bytes = encoder.encode(&value);
        let value = expected(&ciborium::from_reader(&bytes[..]).unwrap());
        assert_eq!(Item::parse(&bytes).unwrap().to_value().unwrap(), value, "seed {seed}");
        assert!(accepts(&bytes, &value), "seed {seed}: {value}");
        assert!(!accepts(&bytes, &altered(&value)), "seed {seed}: {value}");
    }
}

#[test]
fn damaged_cbor_is_refused_or_read_as_ciborium_reads_it() {
    let (mut read, mut refused) = (0, 0);
    for seed in 0..3000 {
        let mut encoder = Encoder::wild(seed);
        let value = encoder.any(3);
        let mut bytes = encoder.encode(&value);
        let position = encoder.below(bytes.len());
        bytes[position] = encoder.below(256) as u8;
        match Item::parse(&bytes).and_then(|item| item.to_value()) {
            // Under tags 2 and 3, ciborium reads bytes as an integer.
            Ok(_) if bytes.iter().any(|byte| matches!(byte & 31, 2 | 3)) => {}
            Ok(value) => {
                assert_eq!(value, expected(&ciborium::from_reader(&bytes[..]).unwrap()));
                read += 1;
            }
            Err(error) => {
                assert_ne!(error.kind(), heirloom_core::ErrorKind::Internal);
                refused += 1;
            }
        }
    }
    assert!(read > 100 && refused > 100, "{read} {refused}");
}

#[test]
fn a_scalar_is_what_ciborium_reads_and_nothing_else_is_one() {
    let mut b = Builder::<F>::new();
    let message = Message::hidden(&mut b, 400);
    let source = Source::new(&mut b, &message);
    let words =
        Parser::new(&mut Context::default()).scalar(&mut b, &source, &Lc::zero(), 64).words();
    let circuit = b.finish().unwrap();
    for seed in 0..300 {
        let (mut encoder, mut inputs) = (Encoder::wild(seed), circuit.inputs());
        let value = encoder.any(1);
        message.assign(&mut inputs, &encoder.encode(&value)).unwrap();
        let witness = circuit.simulate(inputs).unwrap();
        let is_read = circuit.check(&witness).is_empty();
        let read = Vec::from_iter(words.iter().map(|word| witness.root().eval(word).to_field()));
        match expected(&value) {
            Value::Decimal(number) => {
                let integer = number.as_str().parse::<i128>().ok();
                assert_eq!(is_read.then_some(read[1]), integer.map(F::from), "seed {seed}");
            }
            Value::Array(_) | Value::Object(_) => assert!(!is_read, "seed {seed}"),
            scalar => {
                let mut own = Scalar::words_of(&scalar);
                own.resize(read.len(), 0.into());
                assert_eq!((is_read, read), (true, own), "seed {seed}");
            }
        }
    }
}
