//! The holder's decoder.

use super::*;
use crate::testing::{issuer, refusal};
use crate::{Credential, ErrorKind};

#[test]
fn algorithms_are_named() {
    let read = |algorithm| Credential::parse(&Draft { algorithm, ..draft() }.encode());
    let rsa = |arc, parameters| {
        pair(&[b"\x2a\x86\x48\x86\xf7\x0d\x01\x01", &[arc][..]].concat(), parameters)
    };
    let sha2 = |arc| pair(&[b"\x60\x86\x48\x01\x65\x03\x04\x02", &[arc][..]].concat(), der(5, []));
    let pss =
        |hash, mask| rsa(10, sequence(&[der(0xa0, sha2(hash)), der(0xa1, rsa(8, sha2(mask)))]));
    for (algorithm, name) in
        [(rsa(13, der(5, [])), "RS512"), (pss(1, 1), "PS256"), (pss(2, 2), "PS384")]
    {
        assert_eq!(read(algorithm).unwrap().document.algorithm(), name);
    }
    for (algorithm, words) in [
        (rsa(5, der(5, [])), "SHA-1"),
        (rsa(10, sequence(&[])), "SHA-1"),
        (pss(1, 2), "two hashes"),
        (pair(b"\x2a\x86\x48\xce\x3d\x04\x03\x01", Vec::new()), "SHA-224"),
        (pair(b"\x2a\x03\x04", Vec::new()), "1.2.3.4"),
    ] {
        let error = read(algorithm).unwrap_err();
        assert!(
            error.kind() == ErrorKind::Unsupported && error.to_string().contains(words),
            "{error}"
        );
    }
    let relabelled = sequence(&[draft().signed(), pss(1, 1), der(tag::BIT_STRING, [0])]);
    assert_eq!(refusal(relabelled, &request()).kind(), ErrorKind::SignatureRejected);
}

#[test]
fn damage_is_an_error_and_whatever_is_answered_can_be_proved() {
    let (bytes, request) = (draft().encode(), request().reveal(COMMON_NAME).reveal(HOSTS));
    for length in 0..bytes.len() {
        assert_eq!(refusal(&bytes[..length], &request).kind(), ErrorKind::Unreadable);
    }
    assert_eq!(refusal([&bytes[..], &[0]].concat(), &request).kind(), ErrorKind::Unreadable);
    let mut answered = 0;
    for (position, mask) in (0..draft().signed().len()).flat_map(|at| [(at, 1), (at, 0x80)]) {
        let mut changed = bytes.clone();
        changed[position] ^= mask;
        if Credential::parse(&changed).and_then(|own| own.answer(&issuer(), &request)).is_ok() {
            answered += 1;
            if answered % 16 == 0 {
                Case::new(changed, request.clone()).holds();
            }
        }
    }
    assert!(answered > 160);
}

#[test]
fn an_authority_and_an_unknown_critical_extension_are_refused() {
    let with = |extensions: &[Vec<u8>]| Draft { extensions: extensions.to_vec(), ..draft() };
    let flagged = |arc, flag| {
        pair(
            &[0x55, 0x1d, arc],
            [der(tag::BOOLEAN, [flag]), der(OCTET_STRING, sequence(&[]))].concat(),
        )
    };
    with(&[flagged(19, 0xff), flagged(15, 0xff), flagged(99, 0), extension(98, vec![])])
        .meets(request());
    for (extensions, words) in [
        (vec![flagged(99, 0xff)], "critical extension"),
        (vec![flagged(30, 1)], "critical extension"),
        (vec![extension(19, sequence(&[der(tag::BOOLEAN, [0xff])]))], "an authority's"),
        (vec![flagged(15, 0), flagged(15, 0)], "one extension twice"),
    ] {
        let error = refusal(with(&extensions).encode(), &request());
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn a_forger_hides_neither_an_authority_nor_a_critical_extension() {
    let flagged = |id: &[u8], flag: &[u8], content: &[Vec<u8>]| {
        let critical = if flag.is_empty() { Vec::new() } else { der(tag::BOOLEAN, flag) };
        pair(id, [critical, der(OCTET_STRING, sequence(content))].concat())
    };
    let (constraints, usage, unknown) = (b"\x55\x1d\x13", b"\x55\x1d\x0f", b"\x55\x1d\x63");
    let (leaf, authority) =
        (flagged(constraints, &[], &[]), flagged(constraints, &[], &[der(tag::BOOLEAN, [1])]));
    let with =
        |more: &[Vec<u8>]| Draft { extensions: more.to_vec(), ..draft() }.passed_off(request());
    let beside_leaf = |more: &[Vec<u8>]| with(&[std::slice::from_ref(&leaf), more].concat());
    beside_leaf(&[
        flagged(usage, &[0xff], &[]),
        flagged(unknown, &[0], &[der(tag::BOOLEAN, [0xff])]),
    ])
    .holds();
    with(&[flagged(constraints, &[], &[der(tag::BOOLEAN, [0]), der(tag::INTEGER, [0])])]).holds();
    with(&[flagged(constraints, &[], &[der(tag::INTEGER, [0])])]).holds();
    for more in [
        vec![flagged(unknown, &[0xff], &[])],
        vec![flagged(unknown, &[0, 1], &[])],
        vec![flagged(usage, &[0], &[]), flagged(unknown, &[1], &[])],
        vec![flagged(b"\x55\x1d\x0f\x01", &[0xff], &[])],
        vec![flagged(b"\x2a\x06\x03\x55\x1d\x0f", &[0xff], &[])],
    ] {
        beside_leaf(&more).fails_only("is not critical");
    }
    beside_leaf(std::slice::from_ref(&authority)).fails("constraints/occurs at most once");
    let forged = with(std::slice::from_ref(&authority));
    forged.fails_only("is no authority");
    forged.clone().with_number("constraints offset", 0, 0).fails("constraints/is an entry");
    let without = forged.with_number("constraints offset", 0, 0).with_number("is present", 3, 0);
    without.fails_only("extensions/nothing follows");

    let none = Draft { extensions: Vec::new(), ..draft() }.meets(request());
    none.clone().with_number("constraints offset", 0, 1).fails_only("points nowhere");
    none.with_number("is present", 4, 1).fails("critical/is a flag");
}

#[test]
fn another_letter_case_is_not_another_country_or_host() {
    let subject = vec![attribute(b"\x55\x04\x06", "de"), attribute(CN, "de")];
    let own = Draft { subject, extensions: vec![alt_names(&[der(DNS, "de")])], ..draft() };
    let other_than = |path, text: &str| requiring(path, Predicate::NotEqual(text.into()));
    for path in [["subject", "C"], HOSTS] {
        assert_eq!(refusal(own.encode(), &other_than(path, "DE")).kind(), ErrorKind::RequestNotMet);
        own.meets(other_than(path, "FR"))
            .claiming(other_than(path, "DE"), &[])
            .fails_only("differs");
        own.meets(
            requiring(path, Predicate::In(vec!["DE".into()]))
                .require(path, Predicate::EndsWith("E".into())),
        );
    }
    own.meets(other_than(COMMON_NAME, "DE"));
}
