//! The prover has no say in the values that the circuit derives.

use heirloom_circuits::Message;
use heirloom_r1cs::{Builder, Failure};

use super::*;
use heirloom_claims::json::Base64;

#[test]
fn an_idle_slot_is_empty_and_points_nowhere() {
    let idle = || Case::new(sd_jwt(r#"{"a":1}"#, &[]), request().reveal("a")).holds();
    idle()
        .with_message(input::DISCLOSURE, 0, base64("[]").as_bytes())
        .fails_only("idle slot is empty");
    idle().with_number(input::DIGEST_OFFSET, 0, 1).fails_only("idle slot points nowhere");
    idle().run(|circuit, mut inputs| {
        inputs.forge(circuit.wires("slot/sextet")[0], |_| F::from(1));
        let failures = circuit.failures(inputs).unwrap();
        assert!(matches!(&failures[..], [only] if only.is("idle bits are zero")), "{failures:?}");
    });
}

#[test]
fn every_kind_of_value_is_pinned_by_its_own_row() {
    let disclosure = r#"["salt","k\u00f6",["\ud83d\ude00",-12,true]]"#;
    let payload = format!(r#"{{"exp":1800000000,"_sd":[{}]}}"#, digest(disclosure));
    let element = |index| Path::from("kö").index(index);
    let request = request()
        .require(element(0), Predicate::NotEqual("a".into()))
        .require(element(1), Predicate::Below(0.into()))
        .require(element(2), Predicate::In(vec![true.into()]));
    Case::new(sd_jwt(&payload, &[disclosure]), request).holds().pins_each_kind_by_its_own_row();
}

/// Decodes `chars`, with these values for the bits of the one at `position`, the lowest first.
fn misread(chars: &[u8; 4], position: usize, bits: &[u8]) -> Vec<Failure<F>> {
    let mut b = Builder::<F>::new();
    let message = Message::hidden(&mut b, chars.len());
    Base64::padded().whole(&mut b, &message);
    let circuit = b.finish().unwrap();
    let mut inputs = circuit.inputs();
    message.assign(&mut inputs, chars).unwrap();
    for (&wire, &bit) in circuit.wires("base64/sextet")[9 * position..].iter().zip(bits) {
        inputs.forge(wire, move |_| bit.into());
    }
    circuit.failures(inputs).unwrap()
}

#[test]
fn a_character_has_one_reading() {
    assert_eq!(misread(b"C0AA", 0, &[0, 1]), []);
    // `C` is 2, also when its lowest "bit" is. Past the end, the bits of `q` spell `0`.
    for (position, bits, name) in
        [(0, &[2, 0][..], "sextet"), (1, &[0, 1, 0, 1, 0, 1, 1], "no bits")]
    {
        let failures = misread(b"C0AA", position, bits);
        assert!(matches!(&failures[..], [only] if only.is(name)), "{name}: {failures:?}");
    }
}

#[test]
fn padding_has_no_bits_and_no_other_flag() {
    assert_eq!(misread(b"AA==", 2, &[]), []);
    // With the flag for padding, the bits of `E` spell `A`, and that for a dot spells `*`.
    for (chars, bits) in
        [(b"AAAA", [0, 0, 1, 0, 0, 0, 0, 0, 1]), (b"AAA*", [0, 0, 0, 0, 0, 0, 0, 1, 1])]
    {
        assert!(misread(chars, 3, &bits).iter().any(|own| own.is("no bits")));
    }
}

#[test]
fn nothing_can_be_read_into_the_rest_of_the_dots_group() {
    // This header has 20 characters, so the dot begins a group.
    Case::new(jwt("{}"), request()).holds().run(|circuit, mut inputs| {
        let mut bits = circuit.wires("base64/sextet");
        bits.retain(|wire| wire.instance() == 0);
        inputs.forge(bits[9 * 23 + 5], |_| F::from(1));
        inputs.forge(bits[9 * 23 + 6], |_| F::from(0));
        let failures = circuit.failures(inputs).unwrap();
        assert!(
            matches!(&failures[..], [only] if only.is("nothing follows a dot")),
            "{failures:?}"
        );
    });
}
