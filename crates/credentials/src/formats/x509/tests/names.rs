//! Every kind of alternative name, of string and of subject key.

use heirloom_core::key::EcCurve;

use super::*;
use crate::Predicate::*;
use crate::testing::refusal;
use crate::{Condition, ErrorKind, Value};

const UPN: &[u8] = b"\x2b\x06\x01\x04\x01\x82\x37\x14\x02\x03";

fn name(kind: &str) -> Path {
    ["subjectAltName", kind].into()
}

fn other_name(oid: &[u8], value: Vec<u8>) -> Vec<u8> {
    der(0xa0, [der(OID, oid), der(0xa0, value)].concat())
}

fn directory(text: &str) -> Vec<u8> {
    der(0xa4, sequence(&[attribute(O, "Branch"), attribute(CN, text)]))
}

fn named(names: &[Vec<u8>]) -> Draft {
    Draft { extensions: vec![alt_names(names)], ..draft() }
}

pub(super) fn with_every_kind() -> Draft {
    named(&[
        other_name(&[42, 3], der(UTF8, "other")),
        der(0x86, "spiffe://example.org/ada"),
        der(0x87, [192, 0, 2, 1]),
        der(0x87, [&[0x20, 1, 0x0d, 0xb8][..], &[0; 11], &[1]].concat()),
        der(0x88, [42, 3, 4]),
        other_name(UPN, der(UTF8, "ada@corp.example")),
        directory("Ada L"),
        der(0xa5, [1, 2, 3]),
    ])
}

#[test]
fn every_kind_of_name_is_revealed_and_tested() {
    let paths = ["URI", "ip", "RID", "UPN", "ediPartyName"].map(name).into_iter();
    let paths = paths.chain([name("otherName").key("1.2.3"), name("dirName").key("CN")]);
    let asking = (paths.fold(request(), Request::reveal))
        .require(name("URI"), StartsWith("spiffe://example.org/".into()))
        .require(name("IP"), In(vec!["2001:DB8:0::1".into(), "::1".into()]))
        .require(name("IP").any(), NotEqual("192.0.2.1".into()))
        .require(name("RID"), NotEqual("1.2.3.5".into()))
        .require(name("ediPartyName"), Equal("AQID".into()))
        .require(name("dirName").key("O"), Equal("Branch".into()));
    let shown = [
        r#"["spiffe://example.org/ada"]"#,
        r#"["192.0.2.1", "2001:db8::1"]"#,
        r#"["1.2.3.4"]"#,
        r#"["ada@corp.example"]"#,
        r#"["AQID"]"#,
        r#"["other"]"#,
        r#"["Ada L"]"#,
    ];
    assert_eq!(with_every_kind().meets(asking).revealed(), shown);
    for unmet in [
        requiring(name("IP"), Equal("192.0.2.2".into())),
        requiring(name("UPN"), NotEqual("ADA@corp.example".into())),
    ] {
        assert_eq!(refusal(with_every_kind().encode(), &unmet).kind(), ErrorKind::RequestNotMet);
    }
    let respelt = [Value::Array(vec!["2001:DB8::1".into()])];
    assert!(
        crate::testing::stating(crate::Format::X509, 2048, &request().reveal(name("IP")), &respelt)
            .is_err()
    );
}

#[test]
fn an_other_name_is_of_its_type_and_none_is_hidden() {
    let (ada, admin) = (other_name(UPN, der(UTF8, "ada")), other_name(UPN, der(UTF8, "admin")));
    let is = |text: &str| requiring(name("UPN"), Equal(text.into()));
    for (other, entry, constraint) in [
        (other_name(&[42, 3], admin.clone()), admin.clone(), "is an entry"),
        (der(0xa0, [der(OID, [42, 3]), admin.clone()].concat()), admin.clone(), "is an entry"),
        (
            other_name(&[&UPN[..9], &[4]].concat(), der(UTF8, "admin")),
            vec![0xa0, admin[1]],
            "has the type",
        ),
    ] {
        let own = named(&[other, ada.clone()]);
        let offset = offset_of(&own.signed(), &entry);
        own.meets(is("ada"))
            .claiming(is("admin"), &[])
            .with_number("name offset", 0, offset)
            .fails_only(constraint);
    }
    let long = other_name(UPN, der(UTF8, "a".repeat(200)));
    for second in [admin, long] {
        let both = named(&[ada.clone(), second]).meets(is("ada"));
        both.claiming(requiring(name("UPN"), NotEqual("admin".into())), &[])
            .fails_only("has no other value");
    }
}

#[test]
fn no_name_hides_in_a_form_that_only_lenient_readers_take() {
    let (ada, admin) = (der(UTF8, "ada"), der(UTF8, "admin"));
    let typed = |label: &[u8], rest: &[u8]| der(0xa0, [label, rest].concat());
    let (label, wrapped) = (der(OID, UPN), der(0xa0, admin.clone()));
    let long_label = [&[OID, 0x81, 10][..], UPN].concat();
    let (upn, dns) = (other_name(UPN, ada.clone()), der(0x82, "ada"));
    let only = |kind, first: &[u8], names: &[Vec<u8>], constraint| {
        let asking = requiring(kind, NotEqual("admin".into()));
        assert!(refusal(named(names).encode(), &asking).to_string().contains("is malformed"));
        // Padding keeps the offsets of the honest certificate.
        let length = names.concat().len() - first.len();
        let padding = (length > 0).then(|| der(0x88, vec![0; length - 2]));
        let honest = named(&Vec::from_iter([first.to_vec()].into_iter().chain(padding)));
        let forged = honest.meets(asking).with_message("certificate", 0, &named(names).signed());
        forged.fails_only(constraint);
    };
    only(name("DNS"), &dns, &[dns.clone(), der(0xa2, der(4, "admin"))], "a name has its own form");
    for (second, constraint) in [
        (der(0x80, [&label[..], &wrapped].concat()), "a name has its own form"),
        (typed(&long_label, &wrapped), "a type is short"),
        (typed(&der(0x26, label.clone()), &wrapped), "an otherName has a type"),
    ] {
        only(name("UPN"), &upn, &[upn.clone(), second], constraint);
    }
    let after_value = other_name(UPN, [&ada[..], &admin].concat());
    only(name("UPN"), &upn, &[after_value], "value/nothing follows");
    let after_wrapper = typed(&label, &[der(0xa0, ada), wrapped.clone()].concat());
    only(name("UPN"), &upn, &[after_wrapper], "wrapper/nothing follows");
    let one = directory("One");
    let after_name = der(0xa4, [&one[2..], &sequence(&[attribute(CN, "admin")])].concat());
    only(name("dirName").key("CN"), &one, &[after_name], "directory name/nothing follows");
}

#[test]
fn a_name_that_is_not_unicode_meets_no_test() {
    let with = |value| Draft { subject: vec![der(SET, pair(CN, value))], ..draft() };
    let asking = requiring(COMMON_NAME, NotEqual("😀".into()));
    let honest = with(der(UTF8, "abcd")).meets(asking.clone());
    for value in [der(0x1e, [0xd8, 0x3d, 0xde, 0]), der(UTF8, [0xc1, 0xa1, b'b', b'c'])] {
        assert_eq!(refusal(with(value.clone()).encode(), &asking).kind(), ErrorKind::Unsupported);
        honest
            .clone()
            .with_message("certificate", 0, &with(value).signed())
            .fails_only("is a character");
    }
    honest
        .with_message("certificate", 0, &with(der(UTF8, b"abc\xc3")).signed())
        .fails_only("continues a character");
}

#[test]
fn an_operand_in_another_form_is_named() {
    let error =
        refusal(with_every_kind().encode(), &requiring(name("IP"), NotEqual("192.0.2".into())));
    assert!(error.to_string().contains(r#""192.0.2" is not a whole IP address"#), "{error}");
}

#[test]
fn a_directory_name_is_not_the_subject_and_a_second_one_counts() {
    let path = || name("dirName").key("CN");
    let own = named(&[directory("One"), directory("Two")]);
    let honest = own.meets(requiring(path(), Equal("Two".into())));
    honest
        .clone()
        .claiming(requiring(path(), NotEqual("One".into())), &[])
        .fails_only("has no other value");
    let offset = offset_of(&own.signed(), &[der(OID, CN), der(UTF8, "Ada")].concat());
    let forged = honest.claiming(requiring(path(), Equal("Ada".into())), &[]);
    forged.with_number("attribute offset", 0, offset).fails_only("is an entry");
    assert_eq!(refusal(own.encode(), &request().reveal(path())).kind(), ErrorKind::Unsupported);
}

pub(super) fn either(unit: &str) -> Request {
    request().require_that(Condition::any([
        Condition::new(name("x400Address"), NotEqual("AA".into())),
        Condition::new(name("dirName").key("OU"), NotEqual("x".into())),
        Condition::new(name("SRVName"), EndsWith("x".into())),
        Condition::new(UNIT.into(), Equal(unit.into())),
    ]))
}

#[test]
fn an_alternative_may_name_what_is_missing_but_not_be_chosen_then() {
    let own = Draft { subject: vec![attribute(OU, "Sales")], extensions: Vec::new(), ..draft() };
    let honest = own.meets(either("Sales"));
    honest.clone().claiming(either("Board"), &[]).fails_only("equals");
    honest.clone().with_number("extension offset", 0, 1).fails("points nowhere");
    for flags in [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0]] {
        honest.clone().choosing(&flags).with_number("attribute offset", 1, 0).fails("is an entry");
    }
}

#[test]
fn a_name_is_the_same_text_in_every_type_of_string() {
    let wide = |width: usize| {
        Vec::from_iter(
            "Kö".chars().flat_map(|own| u32::from(own).to_be_bytes()[4 - width..].to_vec()),
        )
    };
    for value in [der(UTF8, "Kö"), der(0x14, wide(1)), der(0x1e, wide(2)), der(0x1c, wide(4))] {
        let own = Draft {
            subject: [CN, OU, OU].map(|oid| der(SET, pair(oid, value.clone()))).into(),
            ..draft()
        };
        assert_eq!(
            own.meets(request().reveal(COMMON_NAME).reveal(UNIT)).revealed(),
            [r#""Kö""#, r#"["Kö", "Kö"]"#]
        );
        let differs = |text: &str| requiring(COMMON_NAME, NotEqual(text.into()));
        own.meets(differs("Ko")).claiming(differs("Kö"), &[]).fails_only("differs");
    }
}

#[test]
fn the_subjects_key_is_of_any_type_and_no_other_passes_for_it() {
    let bound = |key| Draft { key, ..draft() }.meets(request().with_holder_binding());
    for holder in EcCurve::ALL.map(Party::on).into_iter().chain([Party::ed25519(2), Party::rsa()]) {
        let honest = bound(spki(&holder));
        let changed = honest.witness.numbers["key byte"][9] ^ 1;
        honest.with_number("key byte", 9, changed).fails_only("is the credential's key");
    }
    let (parts, algorithm) = (Party::p256(2).parts(), spki(&Party::p256(2))[2..23].to_vec());
    let point = [&[0, 2 + parts[1][31] % 2], &parts[0][..]].concat();
    let compressed = bound(sequence(&[algorithm, der(tag::BIT_STRING, point)]));
    compressed
        .with_number("key byte", 63, (parts[1][31] ^ 1).into())
        .fails_only("is the credential's key");
}
