//! A prover who holds a real mdoc, and chooses every offset and every item.

use heirloom_curves::fields::P256Base as F;

use super::*;

impl Case {
    /// Points the witness `name` to the last `needle` in the message `within`.
    pub(super) fn pointing(self, name: &str, within: &str, needle: &[u8]) -> Self {
        let bytes = &self.witness.messages[within][0];
        let offset = bytes.windows(needle.len()).rposition(|own| own == needle).unwrap();
        self.with_number(name, 0, offset)
    }

    fn with_item(self, item: &Cbor) -> Self {
        self.with_message(ITEM, 0, &item_bytes(item))
    }

    fn revealing(self, value: impl Into<Value>) -> Self {
        let request = self.request.clone();
        self.claiming(request, &[value.into()])
    }

    fn at(self, time: &str) -> Self {
        self.claiming(request().with_time(time.parse().unwrap()), &[])
    }
}

pub(super) fn encode(value: impl Into<Cbor>) -> Vec<u8> {
    Encoder::plain().encode(&value.into())
}

fn item_bytes(item: &Cbor) -> Vec<u8> {
    encode(Encoder::plain().embed(item))
}

fn adult() -> Cbor {
    item(0, "adult", true.into())
}

fn adult_digest() -> Cbor {
    Sha256::digest(item_bytes(&adult())).to_vec().into()
}

/// The key and the value that would vouch for [`adult`].
fn adult_entry() -> Vec<u8> {
    [encode(0), encode(adult_digest())].concat()
}

/// A minor's honest answer, then with the item of an adult.
fn minor_as_adult(draft: Draft) -> Case {
    let case = Case::new(draft.element("adult", false).issue(), request().reveal(iso("adult")));
    case.holds().with_item(&adult()).revealing(true)
}

#[test]
fn an_item_that_was_not_signed_fails() {
    minor_as_adult(Draft::new()).fails_only("digest/is the item's");
}

#[test]
fn a_digest_inside_other_bytes_fails() {
    let mut draft = Draft::new();
    draft.namespaces[0].2.push((9.into(), adult_entry().into()));
    let case = minor_as_adult(draft);
    let case = case.pointing(DIGEST, SIGNED, &adult_entry());
    case.fails_only("digest/is at its level");
}

#[test]
fn a_digest_outside_the_value_digests_fails() {
    let elsewhere = map([(ISO, map([(0, adult_digest())]))]);
    let case = minor_as_adult(Draft::new().member("elsewhere", elsewhere));
    let case = case.pointing(DIGEST, SIGNED, &adult_entry());
    case.fails_only("digest/in its map");
    case.pointing(NAMESPACE, SIGNED, &encode(ISO)).fails_only("namespace/in its map");
}

#[test]
fn an_item_under_another_namespace_fails() {
    let case = minor_as_adult(Draft::new().item(OTHER, &adult()));
    let case = case.pointing(DIGEST, SIGNED, &adult_entry());
    case.fails_only("digest/in its map");
    let case = case.pointing(NAMESPACE, SIGNED, &encode(OTHER));
    case.fails_only("namespace/is the key");
    case.claiming(request().reveal([OTHER, "adult"]), &[true.into()]).holds();
}

#[test]
fn a_digest_under_another_id_fails() {
    let mut draft = Draft::new().element("adult", false);
    draft.namespaces[0].2.push((9.into(), adult_digest()));
    let case = Case::new(draft.issue(), request().reveal(iso("adult")));
    let case = case.with_item(&adult()).revealing(true);
    let entry = [encode(9), encode(adult_digest())].concat();
    case.pointing(DIGEST, SIGNED, &entry).fails_only("digest/is the key");
}

#[test]
fn another_element_or_document_type_fails() {
    let mdoc = Draft::new().element("age_over_18", true).issue();
    let case = Case::new(mdoc, request().reveal(iso("age_over_18")));
    for other in ["age_over_21", "age_over_1", "age_over_180"] {
        let case = case.clone().claiming(request().reveal(iso(other)), &[true.into()]);
        case.fails_only("elementIdentifier/equals");
    }
    let other = case.request.clone().with_doc_type("org.iso.18013.5.1.mD");
    case.claiming(other, &[true.into()]).fails_only("docType/equals");
}

#[test]
fn a_time_outside_the_validity_fails() {
    let case = Case::new(Draft::new().issue(), request());
    case.clone().at("2019-12-31T23:59:59Z").fails_only("has begun/sum");
    case.at("2030-01-01T00:00:01Z").fails_only("has not expired/sum");
}

#[test]
fn a_date_from_another_field_fails() {
    let entry = [encode(VALID_UNTIL), encode(tdate(2099))].concat();
    let expired = |note: Cbor, other: Cbor| {
        let info = map([(VALID_FROM, tdate(2020)), (VALID_UNTIL, tdate(2030)), ("note", note)]);
        let mdoc = Draft::new().member(VALIDITY_INFO, info).member("other", other).issue();
        Case::new(mdoc, request()).holds().at("2050-01-01T00:00:00Z")
    };
    let planted = map([(VALID_UNTIL, tdate(2099))]);
    for (note, other, constraint) in [
        (entry.clone().into(), Cbor::Null, "validUntil/is at its level"),
        (planted.clone(), Cbor::Null, "validUntil/is at its level"),
        (Cbor::Null, planted, "validUntil/in its map"),
    ] {
        expired(note, other).pointing(VALID_UNTIL, SIGNED, &entry).fails_only(constraint);
    }
    let case = expired(tdate(2099), Cbor::Null).pointing(VALID_UNTIL, SIGNED, &encode("note"));
    case.fails_only("validUntil/is the key");
}

#[test]
fn a_device_key_from_the_key_info_fails() {
    let bound = |key_info: Cbor| {
        let info = map([(DEVICE_KEY, p256_key(1)), ("keyInfo", key_info)]);
        let mdoc = Draft::new().member(DEVICE_KEY_INFO, info).issue();
        Case::new(mdoc, request().with_holder_binding()).holds()
    };
    let x = [encode(-2), encode(Party::p256(9).parts().remove(0))].concat();
    bound(p256_key(9)).pointing("x", SIGNED, &x).fails("x/in its map");
    let nested = bound(map([(DEVICE_KEY, p256_key(9))]));
    nested.pointing(DEVICE_KEY, SIGNED, &encode(DEVICE_KEY)).fails("deviceKey/is at its level");
}

#[test]
fn a_value_passed_off_as_a_key_fails() {
    let mut members = item(0, "name", "Erika".into()).into_map().unwrap();
    members.extend([("note".into(), ELEMENT_VALUE.into()), ("Admin".into(), 0.into())]);
    let mdoc = Draft::new().item(ISO, &Cbor::Map(members)).issue();
    let case = Case::new(mdoc, request().reveal(iso("name"))).holds().revealing("Admin");
    case.pointing(ELEMENT_VALUE, ITEM, &encode(ELEMENT_VALUE))
        .fails_only("elementValue/is no value");
}

#[test]
fn a_key_inside_the_value_fails() {
    let inner = map([(ELEMENT_VALUE, true.into())]);
    for value in [inner.clone(), encode(inner).into()] {
        let case = Case::new(Draft::new().element("a", value).issue(), request().reveal(iso("a")));
        let case = case.revealing(true).pointing(ELEMENT_VALUE, ITEM, &encode(ELEMENT_VALUE));
        case.fails("elementValue/is at its level");
    }
}

#[test]
fn an_offset_past_the_signed_length_fails() {
    let case = minor_as_adult(Draft::new());
    let signed = case.witness.messages[SIGNED][0].to_vec();
    for offset in [signed.len(), signed.len() + 1, 512] {
        case.clone().with_number(DIGEST, 0, offset).fails("digest/within the length/sum");
    }
    case.clone().with_number(DIGEST, 0, 1 << 19).fails("digest/chunk");

    // The entry in the unsigned tail of the buffer.
    let case = case.with_message(SIGNED, 0, &[signed.clone(), adult_entry()].concat());
    let failures = case.with_number(DIGEST, 0, signed.len()).run(|circuit, mut inputs| {
        let length = F::from(signed.len() as u64);
        inputs.forge(circuit.wires("signed bytes/message/length")[0], move |_| length);
        circuit.failures(inputs).unwrap()
    });
    for constraint in ["zero past the end", "digest/within the length/sum"] {
        assert!(failures.iter().any(|failure| failure.is(constraint)), "{constraint}");
    }
}

#[test]
fn a_message_of_another_kind_fails() {
    let case = Case::new(Draft::new().issue(), request());
    let signed = case.witness.messages[SIGNED][0].to_vec();
    let tag = signed.windows(2).position(|pair| pair == b"\xd8\x18").unwrap();
    for (position, constraint) in [(11, "envelope/context"), (tag + 1, "envelope/head")] {
        let mut other = signed.clone();
        other[position] += 1;
        case.clone().with_message(SIGNED, 0, &other).fails_only(constraint);
    }
}

#[test]
fn a_value_of_another_type_or_outside_the_predicate_fails() {
    use Predicate::*;
    for (value, predicate, constraint) in [
        (Cbor::from(21), NotEqual(false.into()), "has the type"),
        (Cbor::Null, NotEqual(false.into()), "has the type"),
        ("".into(), Above((-200).into()), "has the type"),
        (Cbor::Array(vec![]), Equal(Value::Null), "is a scalar"),
        (f64::from_bits(21).into(), Equal(true.into()), "simple value"),
        ((-19).into(), AtLeast(18.into()), "in order/sum"),
        (u64::MAX.into(), Below(0.into()), "in order/sum"),
        (b"2000-01-01"[..].into(), AtMost("2005-01-01".into()), "has the type"),
        (tagged(1004, "2005-01-02"), AtMost("2005-01-01".into()), "in order/sum"),
        (tagged(1004, "0000-10-31"), AtMost("2005-01-01".into()), "not withheld/sum"),
        (tagged(1, 5), Equal(1.into()), "claim/equals"),
        (tagged(1, tagged(1, 5)), Equal(5.into()), "is a scalar"),
    ] {
        let real = item(0, "a", value);
        let mdoc = Draft::new().item(ISO, &item(0, "a", 0.into())).issue();
        let signed = crate::Credential::parse(&Draft::new().item(ISO, &real).issue()).unwrap();
        let case = Case::new(mdoc, request().reveal(iso("a"))).with_item(&real);
        let case = case.with_message(SIGNED, 0, signed.document.signed_bytes());
        case.claiming(request().require(iso("a"), predicate), &[]).fails(constraint);
    }
}

#[test]
fn an_element_that_is_not_in_the_array_fails() {
    let array = Cbor::Array(vec!["DE".into(), Cbor::Array(vec!["FR".into()]), "bIT".into()]);
    let mut members = item(0, "a", array).into_map().unwrap();
    members.push(("ES".into(), 0.into()));
    let mdoc = Draft::new().item(ISO, &Cbor::Map(members)).issue();
    let contains = |code: &str| request().require(iso("a"), Predicate::Contains(code.into()));
    let case = Case::new(mdoc, contains("DE")).holds();
    for (code, constraint) in [("FR", "is an element"), ("ES", "in its array/sum")] {
        let case = case.clone().claiming(contains(code), &[]);
        case.pointing("element", ITEM, &encode(code)).fails_only(constraint);
    }
    let case = case.claiming(contains("IT"), &[]).pointing("element", ITEM, b"bIT");
    case.fails("is an element");
}

#[test]
fn a_member_from_outside_a_revealed_map_fails() {
    let inner = map([("b", 2.into())]);
    let value = map([("a", encode(inner.clone()).into()), ("b", 1.into())]);
    let case = Case::new(Draft::new().element("m", value).issue(), request().reveal(iso("m")));
    let forged = [("a".into(), Value::Bytes(encode(inner))), ("b".into(), 2.into())];
    let inside = case.witness.numbers["member"][0] + 4;
    let case = case.revealing(Value::Object(forged.into())).with_number("member", 1, inside);
    case.fails_only("follows a member");
}

#[test]
fn a_forged_head_fails() {
    let mdoc = Draft::new().element("a", tagged(1, 5)).issue();
    let case = Case::new(mdoc, request().require(iso("a"), Predicate::Above(1.into())));
    for name in ["value/first byte", "value/argument", "value/length", "value/tag", "value/integer"]
    {
        let failures = case.run(|circuit, mut inputs| {
            inputs.forge(circuit.wires(name)[0], |honest| honest + F::from(1));
            circuit.failures(inputs).unwrap()
        });
        assert!(failures.iter().any(|failure| failure.is(name)), "{name}: {failures:?}");
    }
}

/// The answer for a security object whose member `key` is `usual`, with `real` in its place.
pub(super) fn passed_off(key: &'static str, [usual, real]: [Cbor; 2], request: Request) -> Case {
    let mdoc = |value| Draft::new().element("a", 1).member(key, value).issue();
    let real = crate::Credential::parse(&mdoc(real)).unwrap();
    Case::new(mdoc(usual), request).holds().with_message(SIGNED, 0, real.document.signed_bytes())
}

#[test]
fn a_device_key_of_another_type_or_curve_fails() {
    for (position, name, other) in [(0, "key type", 1), (1, "curve", 8)] {
        let mut key = p256_key(1).into_map().unwrap();
        key[position].1 = other.into();
        let infos = [p256_key(1), Cbor::Map(key)].map(|key| map([(DEVICE_KEY, key)]));
        let case = passed_off(DEVICE_KEY_INFO, infos, request().with_holder_binding());
        case.fails_only(&format!("{name}/equals"));
    }
}

#[test]
fn a_digest_algorithm_that_the_issuer_did_not_name_fails() {
    let names = ["SHA-256", "SHA-512"].map(Cbor::from);
    let case = passed_off(DIGEST_ALGORITHM, names, request().reveal(iso("a")));
    case.fails_only("digestAlgorithm/equals");
}

#[test]
fn hidden_text_that_is_longer_than_what_is_read_fails() {
    let mdoc = Draft::new().element("a", "x".repeat(255) + "ab").issue();
    // The last byte is past those that are read, where it would pass for a zero.
    let ending = request().require(iso("a"), Predicate::EndsWith("a\0".into()));
    let case = Case::new(mdoc, request().reveal(iso("a"))).claiming(ending, &[]);
    case.fails("value/length fits");
}

#[test]
fn an_mdoc_that_was_signed_outside_its_signers_dates_fails() {
    let signed_at = |text: &str, from: &str| {
        let info = map([
            (SIGNED_AT, tagged(0, text)),
            (VALID_FROM, tdate(2020)),
            (VALID_UNTIL, tdate(2030)),
        ]);
        let mut case = Case::new(Draft::new().member(VALIDITY_INFO, info).issue(), request());
        case.header.signed_from = Some(from.parse().unwrap());
        case.witness.number(SIGNED_AT, 0);
        case.pointing(SIGNED_AT, SIGNED, &encode(SIGNED_AT))
    };
    let start = "2021-01-01T00:00:00Z";
    signed_at(start, start).holds();
    signed_at("2023-11-14T22:13:20.5Z", start).holds();
    signed_at("2020-12-31T23:59:59Z", start).fails_only("signed by a valid key/sum");
    signed_at("2023-11-14T22:13:21Z", start).fails_only("already signed/sum");
    signed_at("2021-01-01T00:00:00+01:00", start).fails_only("signed by a valid key/sum");
    signed_at("2021-01-01T00:00:00.0+01:00", start).fails_only("signed by a valid key/sum");
    signed_at("2021-01-01T00:00:00", start).fails("date/length");
    let other = signed_at("2020-12-31T23:59:59Z", "2020-01-01T00:00:00Z");
    other.pointing(SIGNED_AT, SIGNED, &encode(VALID_FROM)).fails_only("signed/is the key");
}
