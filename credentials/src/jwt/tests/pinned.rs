//! The prover has no say in the values that the circuit derives.

use std::collections::BTreeMap;

use heirloom_circuits::Message;
use heirloom_probe::assert_pinned;
use heirloom_r1cs::{Builder, Failure};

use super::holder::{Bound, Party};
use super::*;
use crate::json::Base64;
use crate::suite::OnT256;

fn search(name: &str, members: &str, disclosures: &[&str], request: Request) {
    let [issuer, holder] = [1, 2].map(Party::p256);
    let payload = format!(r#"{{{members},"exp":1800000000,{}}}"#, holder.confirmation());
    let token = if disclosures.is_empty() { jwt(&payload) } else { sd_jwt(&payload, disclosures) };
    Bound::new(&token, request, [&issuer, &holder])
        .run::<OnT256>(|circuit, inputs| assert_pinned(name, circuit, &inputs, &[]));
}

#[test]
fn a_jwts_circuit_leaves_no_value_to_the_prover() {
    let request = request().reveal("a").require("n", Predicate::Below(0.into()));
    search("JWT", r#""a":"\u00f6","n":-12"#, &[], request);
}

/// Every slot is in use. An idle one may hold any disclosure and point anywhere: nothing reads it.
#[test]
fn an_sd_jwts_circuit_leaves_no_value_to_the_prover() {
    let element = r#"["salt","DE"]"#;
    let array = format!(r#"["salt","l",[{{"...":{}}}]]"#, digest(element));
    let members = format!(r#""_sd":[{}]"#, digest(&array));
    let request = request().require("l", Predicate::Contains("DE".into()));
    search("SD-JWT", &members, &[&array, element], request);
}

/// Each kind of value is changed where the machines are busy, and a row of its name must notice.
#[test]
fn every_kind_of_value_is_pinned_by_its_own_row() {
    let disclosure = r#"["salt","k\u00f6",["\ud83d\ude00",-12,true]]"#;
    let payload = format!(r#"{{"exp":1800000000,"_sd":[{}]}}"#, digest(disclosure));
    let element = |index| Path::from("kö").index(index);
    let request = request()
        .require(element(0), Predicate::NotEqual("a".into()))
        .require(element(1), Predicate::Below(0.into()))
        .require(element(2), Predicate::In(vec![true.into()]));
    Case::new(sd_jwt(&payload, &[disclosure]), request).holds().run(|circuit, inputs| {
        let rows: std::collections::BTreeSet<_> = circuit.constraint_names().collect();
        let mut by_name = BTreeMap::<_, Vec<_>>::new();
        for wire in circuit.all_wires() {
            by_name.entry(circuit.name_of(wire)).or_default().push(wire);
        }
        by_name.retain(|name, _| rows.contains(name) && !name.contains("sha2"));
        // A message's length is an input, which its bytes and its digest pin.
        by_name.retain(|name, _| !name.ends_with("message/length"));
        assert!(by_name.len() > 50, "{}", by_name.len());
        // No bit is two more than another, so this also needs the rows that make bits of them.
        by_name.retain(|name, wires| {
            let mut inputs = inputs.clone();
            inputs.forge(wires[wires.len() / 16], |honest| honest + F::from(2));
            !circuit.failures(inputs).unwrap().iter().any(|failure| failure.path() == name)
        });
        assert_eq!(by_name.into_keys().collect::<Vec<_>>(), [""; 0]);
    });
}

/// Decodes `chars`, with these values for the bits of the one at `position`, the lowest first.
fn misread(chars: &[u8; 4], position: usize, bits: &[u8]) -> Vec<Failure<F>> {
    let mut b = Builder::<F>::new();
    let message = Message::hidden(&mut b, chars.len());
    Base64::new(&mut b).whole(&mut b, &message);
    let circuit = b.finish().unwrap();
    let mut inputs = circuit.inputs();
    message.assign(&mut inputs, chars).unwrap();
    for (&wire, &bit) in circuit.wires("base64/sextet")[7 * position..].iter().zip(bits) {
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
