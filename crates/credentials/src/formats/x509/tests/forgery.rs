//! Dishonest provers, with certificates whose subjects chose some of their bytes.

use std::collections::BTreeSet;

use heirloom_curves::fields::P256Base as F;

use super::*;
use crate::Predicate::*;
use crate::Value;

/// Claims that `own` has `text` at `path`, in the entry that begins at `offset`.
fn pointing(own: &Draft, path: [&str; 2], text: &str, offset: usize) -> Case {
    let (name, known) = match path {
        COMMON_NAME => ("attribute offset", "Ada"),
        _ => ("name offset", "a.example"),
    };
    Case::new(own.encode(), requiring(path, Equal(known.into())))
        .claiming(requiring(path, Equal(text.into())), &[])
        .with_number(name, 0, offset)
}

/// An attribute's type and value, without their containers.
fn entry(oid: &[u8], text: &str) -> Vec<u8> {
    [der(OID, oid), der(UTF8, text)].concat()
}

#[test]
fn the_issuers_name_is_not_the_subjects() {
    let offset = offset_of(&draft().signed(), &entry(CN, "Root"));
    pointing(&draft(), COMMON_NAME, "Root", offset).fails_only("claim/is an entry");
}

#[test]
fn a_name_inside_another_fields_bytes_is_no_attribute() {
    let lure = attribute(CN, "Eve");
    let beside = |other| Draft { subject: vec![other, attribute(CN, "Ada")], ..draft() };
    for own in [
        beside(attribute(O, &lure)),
        beside(der(SET, pair(O, lure.clone()))),
        beside(der(SET, pair(O, der(SEQUENCE, &lure)))),
        Draft { serial: der(tag::INTEGER, &lure), ..draft() },
    ] {
        let offset = offset_of(&own.signed(), &entry(CN, "Eve"));
        pointing(&own, COMMON_NAME, "Eve", offset).fails_only("claim/is an entry");
    }
    let own = Draft { key: sequence(&[lure]), ..draft() };
    let offset = offset_of(&own.signed(), &entry(CN, "Eve"));
    pointing(&own, COMMON_NAME, "Eve", offset).fails("claim/is an entry");
}

#[test]
fn one_attribute_or_name_is_not_another() {
    let signed = draft().signed();
    let offset = offset_of(&signed, &entry(O, "Example"));
    pointing(&draft(), COMMON_NAME, "Example", offset).fails_only("claim/is an entry");
    let offset = offset_of(&signed, &der(EMAIL, "ada@example.com"));
    let both =
        |host: &str| requiring(HOSTS, Equal(host.into())).require(EMAILS, EndsWith("m".into()));
    (draft().meets(both("b.test")).claiming(both("ada@example.com"), &[]))
        .with_number("name offset", 0, offset)
        .fails_only("claim/is an entry");
}

#[test]
fn a_value_is_read_whole() {
    let offset = offset_of(&draft().signed(), &entry(CN, "Ada"));
    pointing(&draft(), COMMON_NAME, "Adb", offset).fails_only("equals");
    pointing(&draft(), COMMON_NAME, "Ad", offset).fails("equals");
    let honest = draft().meets(requiring(COMMON_NAME, NotEqual("Eve".into())));
    honest
        .clone()
        .claiming(requiring(COMMON_NAME, NotEqual("Ada".into())), &[])
        .fails_only("differs");
    honest.claiming(requiring(COMMON_NAME, EndsWith("Ad".into())), &[]).fails_only("ends with");
}

#[test]
fn an_offset_past_the_signed_length_fails() {
    let length = draft().signed().len();
    for (path, text) in [(COMMON_NAME, "Ada"), (HOSTS, "a.example")] {
        for offset in [length, 511, 1 << 19] {
            pointing(&draft(), path, text, offset).fails("claim/within the length/sum");
        }
    }
    let honest = draft().meets(request());
    let with = |bytes: &[u8]| honest.clone().with_certificate(bytes);
    with(&draft().signed()[..length - 1]).fails("signed part/ends in its parent/sum");
    with(&[draft().signed(), vec![0]].concat()).fails_only("signed part/nothing follows");

    // Bytes that the issuer never signed cannot be put there.
    honest.run(|circuit, mut inputs| {
        inputs.forge(circuit.wires("message/byte")[length], |_| F::from(DNS));
        assert!(circuit.failures(inputs).unwrap().iter().any(|own| own.is("zero past the end")));
    });
}

#[test]
fn a_date_inside_another_fields_bytes_is_not_the_validity() {
    let lure = [draft().algorithm, sequence(&[]), draft().validity, sequence(&[]), sequence(&[])];
    let serial = der(tag::INTEGER, [vec![1], lure.concat()].concat());
    let expired = Draft { serial, validity: period("200101000000Z", "210101000000Z"), ..draft() };
    let case = expired.passed_off(request());
    case.fails_only("has not expired/sum");

    // Ending the serial number early puts every later field inside it.
    let early = F::from(lure.concat().len() as u64);
    case.run(|circuit, mut inputs| {
        inputs.forge(circuit.wires("serial number/end")[1], move |end| end - early);
        let failures = circuit.failures(inputs).unwrap();
        assert!(failures[0].is("serial number/end"), "{failures:?}");
        assert!(failures.iter().all(|own| !own.is("has not expired/sum")), "{failures:?}");
    });
    // So would a version of a chosen length.
    case.clone().with_number("is present", 0, 2).fails("version/is a flag");
    case.with_number("is present", 0, 0).fails("serial number/tag");
    Draft { version: Vec::new(), ..draft() }.passed_off(request()).fails("version/tag");
}

#[test]
fn a_time_has_one_of_two_forms() {
    let ending = |last: &[Vec<u8>]| {
        let validity = sequence(&[der(tag::UTC_TIME, "200101000000Z"), last.concat()]);
        Draft { validity, ..draft() }.passed_off(request())
    };
    ending(&[der(UTF8, "300101000000Z")]).fails("time/tag");
    ending(&[der(tag::UTC_TIME, "19300101000000Z")]).fails_only("time/length");
    ending(&[der(tag::UTC_TIME, "3001010000+01")]).fails("time/pattern");
    ending(&[der(tag::UTC_TIME, "300101000000Z"), der(5, [])]).fails_only("nothing follows");
}

#[test]
fn a_revocation_list_is_no_certificate() {
    let time = |text| der(tag::UTC_TIME, text);
    let revoked = sequence(&[sequence(&[draft().serial, time("200101000000Z")])]);
    let Draft { algorithm, issuer, .. } = draft();
    let list =
        [algorithm, sequence(&issuer), time("200101000000Z"), time("300101000000Z"), revoked];
    for (version, constraint) in
        [(der(tag::INTEGER, [1]), "validity/tag"), (vec![], "serial number/tag")]
    {
        let signed = sequence(&[version, list.concat()]);
        let case = draft().meets(request()).with_certificate(&signed);
        case.clone().fails("version/tag");
        case.with_number("is present", 0, 0).fails(constraint);
    }
}

#[test]
fn only_the_subjects_own_alternative_names_count() {
    let (name, honest) = (der(DNS, "bank.example"), der(DNS, "a.example"));
    let other_name = der(0xa0, [der(OID, [42, 3]), der(0xa0, &name)].concat());
    for inner in [other_name, der(0x86, &name), der(SEQUENCE, &name)] {
        let own = Draft { extensions: vec![alt_names(&[inner, honest.clone()])], ..draft() };
        let offset = offset_of(&own.signed(), &name);
        pointing(&own, HOSTS, "bank.example", offset).fails_only("claim/is an entry");
    }
    // An issuerAltName, and a whole extension inside a subjectKeyIdentifier.
    let nested = extension(14, extension(17, der(SEQUENCE, &name)));
    for (other, arc) in [(extension(18, der(SEQUENCE, &name)), 18), (nested, 17)] {
        let own =
            Draft { extensions: vec![other, alt_names(std::slice::from_ref(&honest))], ..draft() };
        let case = pointing(&own, HOSTS, "bank.example", offset_of(&own.signed(), &name));
        case.fails_only("claim/is an entry");
        let id = offset_of(&own.signed(), &der(OID, [0x55, 0x1d, arc]));
        case.with_number("extension offset", 0, id).fails_only("extension/is an entry");
    }
    let mut twice = draft();
    twice.extensions.push(alt_names(&[name]));
    twice.passed_off(request().reveal(HOSTS)).fails("extension/has no other value");
}

#[test]
fn a_second_value_cannot_be_hidden() {
    let differs = || requiring(COMMON_NAME, NotEqual("Eve".into()));
    let with = |more: &[Vec<u8>]| {
        let own = Draft { subject: [&draft().subject, more].concat(), ..draft() };
        let offset = offset_of(&own.signed(), &entry(CN, "Ada"));
        own.passed_off(differs()).with_number("attribute offset", 0, offset)
    };
    let eve = || attribute(CN, "Eve");
    for more in [
        vec![eve()],
        vec![der(SET, [pair(OU, der(UTF8, "x")), pair(CN, der(0x1e, b"\0E\0v\0e"))].concat())],
        // A value that is an identifier is no type, so what follows it is not stepped over.
        vec![der(SET, pair(OU, der(OID, OU))), eve()],
    ] {
        with(&more).fails_only("claim/has no other value");
    }
    let padded = [b"\x06\x81\x03", CN, &der(UTF8, "Eve")].concat();
    with(&[der(SET, der(SEQUENCE, padded))]).fails_only("a type is short");
    with(&[der(SET, pair(OU, vec![0x1f, 0x1f, 0])), eve()]).fails("a tag is one byte");
    with(&[der(SET, pair(OU, vec![0x30, 0x80, 0, 0])), eve()]).fails("length form");

    let wide = Draft {
        subject: vec![attribute(O, "Example"), der(SET, pair(CN, der(OCTET_STRING, b"\0E\0v\0e")))],
        ..draft()
    };
    let offset = offset_of(&wide.signed(), &der(OID, O)) + 18;
    wide.passed_off(differs()).with_number("attribute offset", 0, offset).fails_only("is text");
}

#[test]
fn a_revealed_list_is_complete_and_in_order() {
    let honest = draft().meets(request().reveal(HOSTS));
    let claiming = |hosts: &[&str]| {
        let list = Value::Array(hosts.iter().map(|&host| host.into()).collect());
        let mut case = honest.clone().claiming(request().reveal(HOSTS), &[list]);
        let offsets = hosts.iter().map(|host| offset_of(&draft().signed(), &der(DNS, host)));
        **case.witness.numbers.get_mut("name offset").unwrap() = offsets.collect();
        case
    };
    claiming(&["a.example"]).fails_only("claim/has no other value");
    claiming(&["a.example", "a.example"]).fails_only("follows the last value/sum");
    claiming(&["b.test", "a.example"]).fails_only("follows the last value/sum");
}

#[test]
fn the_walk_leaves_the_prover_no_choice() {
    let own = Draft { extensions: Vec::new(), ..draft() };
    let signed = own.signed();
    let (head, end) = (offset_of(&signed, &attribute(CN, "Ada")), offset_of(&signed, &own.key));
    for (name, position, constraint) in [
        ("walk/is a head", head, "no head was missed"),
        ("walk/is a head", head - 3, "the head has come"),
        ("walk/is a head", end, "no head after the end"),
        ("walk/has ended", head, "the end has come"),
        ("walk/has ended", 511, "the end was not missed"),
    ] {
        Case::new(own.encode(), request().reveal(COMMON_NAME)).run(|circuit, mut inputs| {
            let mut wires = circuit.wires(name);
            wires.retain(|&wire| circuit.name_of(wire) == name);
            wires.sort_by_key(|wire| wire.instance());
            inputs.forge(wires[position], |flag| F::from(1) - flag);
            let failures = circuit.failures(inputs).unwrap();
            assert!(failures.iter().any(|own| own.is(constraint)), "{constraint}: {failures:?}");
        });
    }
}

#[test]
fn a_unique_identifier_or_a_critical_flag_is_skipped_only_if_it_is_there() {
    let [first, second] = tag::UNIQUE_IDS.map(|tag| der(tag, [0, 1]));
    let without = draft().meets(request().reveal(HOSTS));
    for (position, name, unique_ids, next) in [
        (1, "unique identifier", first, "extensions/tag"),
        (2, "unique identifier", second, "extensions/tag"),
        (5, "critical", Vec::new(), "value/tag"),
    ] {
        without.clone().with_number("is present", position, 1).fails(&format!("{name}/tag"));
        let own = Draft { unique_ids, ..draft_with_options() };
        let with = own.meets(request().reveal(HOSTS));
        with.clone().with_number("is present", position, 2).fails(&format!("{name}/is a flag"));
        with.with_number("is present", position, 0).fails(next);
    }
}

#[test]
fn what_follows_a_value_is_no_attribute_and_hides_none() {
    let with_tail = |tail: &[u8], next: Vec<u8>| {
        let first = der(SET, pair(CN, [&der(UTF8, "Ada"), tail].concat()));
        Draft { subject: vec![first, next], ..draft() }
    };
    let (name, organisation) = (entry(O, "Example"), ["subject", "O"]);
    for (tail, constraint) in [
        (name.clone(), "a type begins its entry"),
        (der(SEQUENCE, &name), "an entry is filled"),
        (attribute(O, "Example"), "an entry is filled"),
    ] {
        let own = with_tail(&tail, attribute(OU, "x"));
        own.passed_off(requiring(organisation, Equal("Example".into())))
            .with_number("attribute offset", 0, offset_of(&own.signed(), &name))
            .fails_only(constraint);
    }

    let eve = attribute(CN, "Eve");
    for after in [vec![], attribute(OU, "x")] {
        let own = with_tail(&[OCTET_STRING, eve.len() as u8], [eve.clone(), after].concat());
        own.passed_off(requiring(COMMON_NAME, NotEqual("Eve".into())))
            .with_number("attribute offset", 0, offset_of(&own.signed(), &entry(CN, "Ada")))
            .fails_only("an entry is filled");
    }
}

#[test]
fn every_tag_and_length_is_checked() {
    let mut own = draft_with_options();
    let critical =
        [der(tag::BOOLEAN, [0xff]), der(OCTET_STRING, sequence(&[der(tag::INTEGER, [0])]))];
    own.extensions.push(pair(b"\x55\x1d\x13", critical.concat()));
    own.meets(request().reveal(COMMON_NAME).reveal(HOSTS)).run(|circuit, inputs| {
        let checks = ["/tag", "/length form", "/nothing follows"];
        let mut unbroken: BTreeSet<_> = circuit.constraint_names().collect();
        unbroken.retain(|name| checks.iter().any(|check| name.ends_with(check)));
        // That one is a gate, not a check.
        unbroken.retain(|name| !name.ends_with("walk/tag"));
        assert!(unbroken.len() > 30, "{unbroken:?}");
        for (byte, wire) in own.signed().into_iter().zip(circuit.wires("message/byte")) {
            // An indefinite length, or one that is a byte short. Either is another tag too.
            for forged in [0x80, byte.wrapping_sub(1)] {
                let mut inputs = inputs.clone();
                inputs.forge(wire, move |_| forged.into());
                let failures = circuit.failures(inputs).unwrap();
                unbroken.retain(|name| failures.iter().all(|failure| failure.path() != name));
            }
        }
        assert!(unbroken.is_empty(), "{unbroken:?}");
    });
}

fn dated(text: &str) -> Draft {
    Draft { subject: [draft().subject, vec![attribute(OU, text)]].concat(), ..draft() }
}

#[test]
fn only_a_date_is_compared_as_one() {
    let honest = dated("2001-02-03").meets(requiring(UNIT, Above("2000-01-01".into())));
    for (text, constraint) in
        [("2001/02/03", "date/pattern"), ("2001-02-03T00:00:00Z!", "date/length")]
    {
        honest.clone().with_certificate(&dated(text).signed()).fails_only(constraint);
    }
}

#[test]
fn every_kind_of_value_is_pinned_by_its_own_row() {
    let request = requiring(UNIT, Above("2000-01-01".into())).reveal(HOSTS);
    dated("2001-02-03").meets(request).pins_each_kind_by_its_own_row();
}
