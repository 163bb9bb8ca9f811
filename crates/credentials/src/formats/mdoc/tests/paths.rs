//! Paths into values, alternatives, and the birth date of ISO/IEC 23220-2.

use super::forgery::encode;
use super::*;
use crate::Predicate::*;
use crate::{Condition, Credential};

fn licence(encoder: Encoder) -> Vec<u8> {
    let category = |code: &str, codes: Cbor| map([("code", code.into()), ("limits", codes)]);
    let limits = tagged(258, Cbor::Array(vec![map([("code", "C".into())]), map([(7, 70.into())])]));
    let privileges = Cbor::Array(vec![category("A", limits), category("B", Cbor::Null)]);
    Draft { encoder, ..Draft::new() }.element("drives", privileges).element("adult", false).issue()
}

fn may_drive(code: &str) -> Request {
    request().require(iso("drives").any().key("code"), Equal(code.into()))
}

#[test]
fn a_path_leads_into_maps_and_arrays_in_any_encoding() {
    let first = || iso("drives").index(0);
    let asking =
        (may_drive("B").reveal(first().key("code")).reveal(first().key("limits").index(1)))
            .require(iso("drives").any().key("limits").index(1).key("7"), Above(69.into()));
    for encoder in [Encoder::plain(), Encoder::wild(1), Encoder::wild(2)] {
        assert_eq!(
            Case::new(licence(encoder), asking.clone()).holds().revealed(),
            [r#""A""#, r#"{"7": 70}"#]
        );
    }
    for request in [
        may_drive("C"),
        request().reveal(iso("drives").index(2)),
        request().reveal(iso("adult").key("a")),
    ] {
        assert!(refusal(licence(Encoder::plain()), &request).is_rejection());
    }
}

#[test]
fn a_step_stays_in_its_container() {
    let honest = Case::new(licence(Encoder::plain()), may_drive("A")).holds();
    let key_before = |code: &str| {
        let (item, entry) =
            (&honest.witness.messages[ITEM][0], [encode("code"), encode(code)].concat());
        item.windows(entry.len()).position(|own| own == entry).unwrap()
    };
    let claiming =
        |code, key| honest.clone().claiming(may_drive(code), &[]).with_number(ELEMENT, 1, key);
    claiming("C", key_before("C")).fails("is at its level");
    claiming("B", key_before("B")).fails("in its map/sum");

    let at = |index| request().reveal(iso("drives").index(index).key("code"));
    let second = Case::new(licence(Encoder::plain()), at(1)).holds();
    second.clone().claiming(at(0), &["B".into()]).fails_only("has the index");
    second
        .claiming(request().reveal(iso("drives").index(1).key("mode")), &["B".into()])
        .fails_only("is the key");
}

pub(super) fn either(code: &str) -> Request {
    request().require_that(Condition::any([
        Condition::new([OTHER, "absent"].into(), EndsWith("x".into())),
        Condition::new(iso("adult"), Equal(true.into())),
        Condition::new(iso("drives").index(1).key("code"), Equal(code.into())),
        Condition::new(iso("birth_date").key("birth_date"), AtMost("2000-01-01".into())),
    ]))
}

#[test]
fn an_idle_item_proves_nothing() {
    let honest = Case::new(licence(Encoder::plain()), either("B")).holds();
    let adult = Case::new(Draft::new().element("adult", true).issue(), either("B")).holds();
    assert_eq!(honest.header.to_bytes(), adult.header.to_bytes());
    let forged = adult.with_message(SIGNED, 0, &honest.witness.messages[SIGNED][0]);
    forged.fails("digest/is the item's");
    honest.clone().claiming(either("D"), &[]).fails_only("equals");
    honest.clone().choosing(&[1, 0, 0, 0]).fails("namespace/is the key");
    honest.choosing(&[1, 0, 0, 0]).fails("idle item");
}

pub(super) fn born(members: &[(&str, &str)]) -> Vec<u8> {
    let member = |&(key, text): &(&str, &str)| {
        (key.to_owned(), if key == "birth_date" { tagged(1004, text) } else { text.into() })
    };
    Draft::new().element("birth_date", map(members.iter().map(member))).issue()
}

#[test]
fn a_mask_widens_a_birth_date_by_either_path() {
    let (date, mask) = (("birth_date", "2008-01-01"), |digits| ("approximate_mask", digits));
    for path in [iso("birth_date"), iso("birth_date").key("birth_date")] {
        let test = |predicate| request().require(path.clone(), predicate);
        let by = |day: &str| test(AtMost(day.into()));
        for members in [&[date][..], &[date, mask("00000000")], &[mask("00000011"), date]] {
            Case::new(born(members), by("2008-01-31")).holds();
        }
        Case::new(born(&[mask("00000000"), date]), test(Equal(date.1.into()))).holds();
        for members in [[date, mask("00001111")], [mask("00001111"), date]] {
            let honest = Case::new(born(&members), by("2008-12-31")).holds();
            assert!(refusal(born(&members), &by("2008-06-01")).is_rejection());
            honest.claiming(by("2008-06-01"), &[]).fails_only("in order/sum");
            assert!(
                refusal(born(&members), &test(NotEqual("2008-01-02".into())))
                    .to_string()
                    .contains("approximate")
            );
        }
    }
    let plain = Draft::new().element("birth_date", tagged(1004, date.1)).issue();
    Case::new(plain, request().require(iso("birth_date"), AtMost(date.1.into()))).holds();
}

#[test]
fn a_revealed_date_has_no_masked_digit() {
    let mdoc = born(&[("birth_date", "2008-01-01"), ("approximate_mask", "00001111")]);
    let asking = request().reveal(iso("birth_date").key("birth_date"));
    let honest = Case::new(mdoc, asking.clone()).holds();
    assert_eq!(honest.revealed(), [r#""2008-??-??""#]);
    let short = born(&[("birth_date", "2008-01"), ("approximate_mask", "00000011")]);
    assert!(refusal(short, &asking).to_string().contains("mask is longer than the date"));
    honest.claiming(asking, &["2008-01-01".into()]).fails_only("equals");
}

#[test]
fn a_mask_cannot_be_overlooked() {
    let (date, mask) = (("birth_date", "2008-01-01"), ("approximate_mask", "00001111"));
    let passed_off = |mdoc: &[u8], predicate| {
        let path = iso("birth_date").key("birth_date");
        let real = Case::new(mdoc, request().reveal(iso("birth_date")));
        let mut case = Case::new(born(&[date]), request().require(path, predicate));
        case.witness.messages = real.witness.messages;
        case.witness.numbers = real.witness.numbers;
        case
    };
    let by = || AtMost("2008-06-01".into());
    passed_off(&born(&[date]), by()).holds();
    passed_off(&born(&[date, mask]), NotEqual("2008-01-02".into()))
        .fails_only("only an order takes a mask");
    for (members, constraint) in [
        (&[date, ("a", "b"), mask][..], "has no other member"),
        (&[date, ("approximate_mark", "00000000")], "are the keys"),
        (&[("death_date", date.1)], "is the key"),
        (&[date, ("approximate_mask", "000000001")], "is a mask"),
        (&[date, ("approximate_mask", "0000000/")], "only an order takes a mask"),
    ] {
        passed_off(&born(members), by()).fails(constraint);
        assert!(
            Credential::parse(&born(members))
                .unwrap()
                .answer(&crate::testing::issuer(), &request().require(iso("birth_date"), by()))
                .is_err()
        );
    }
    passed_off(&Draft::new().element("birth_date", date.1).issue(), by()).fails_only("is a map");
}
