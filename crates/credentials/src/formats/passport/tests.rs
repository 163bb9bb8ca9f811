use heirloom_claims::der::{PRESENT, tag};
use serde_json::json;

use super::cms::Element;
use super::*;
use crate::testing::chip::{self, Chip, PASSPORT};
use crate::testing::world::{Actor, der};
use crate::testing::{Case, LOOSE_TESTS, Party, Whole, asking, refusal, request};
use crate::{Credential, ErrorKind};

const CARD: Chip = Chip { is_card: true, ..PASSPORT };
const FIELDS: [&str; 8] = [
    "nationality",
    "issuing_state",
    "birth_date",
    "expiry_date",
    "document_number",
    "family_name",
    "given_names",
    "sex",
];

fn files(chip: Chip) -> [Vec<u8>; 2] {
    chip.files(&Actor::bare(Party::p256(1)))
}

fn case(chip: Chip, request: Request) -> Case {
    Case::new(files(chip).concat(), request)
}

fn adult() -> Request {
    asking(json!({"require": [{"path": ["birth_date"], "op": "<=", "value": "2005-11-14"}]}))
}

impl Case {
    /// With all that the issuer signed for `chip`.
    fn of(self, chip: Chip) -> Self {
        self.with_object(chip, &chip.object(b"")).with_message(GROUP, 0, &chip.group())
    }

    fn with_object(self, chip: Chip, object: &[u8]) -> Self {
        let attributes = der(tag::SET, chip::attributes(chip.content_type, Sha256, object));
        self.with_message(ATTRIBUTES, 0, &attributes).with_message(OBJECT, 0, object)
    }
}

#[test]
fn each_field_reads_the_same_in_the_clear_and_in_the_circuit() {
    let odd = Chip {
        state: "UTO",
        nationality: "DNK",
        birth: "84<<<<",
        sex: '<',
        number: "X12",
        name: "DE<LA<CRUZ",
        ..PASSPORT
    };
    let chips = [
        (PASSPORT, "DEU,DEU,1984-08-12,2039-10-31,C01X00T47,MUSTERMANN,ERIKA MARIA,F"),
        (CARD, "DEU,DEU,1984-08-12,2039-10-31,C01X00T47,MUSTERMANN,ERIKA MARIA,F"),
        (odd, "DNK,UTO,1984-??-??,2039-10-31,X12,DE LA CRUZ,,X"),
        (
            Chip {
                number: "D23145890734",
                birth: "231114",
                name: "ABCDEFGHIJKLMNOPQRSTUVWXYZ<<AB",
                ..CARD
            },
            "DEU,DEU,2023-11-14,2039-10-31,D23145890734,ABCDEFGHIJKLMNOPQRSTUVWXYZ,AB,F",
        ),
        (
            Chip { name: "ABCDEFGHIJKLMNOPQRSTUVWXYZ<ABCDEFGHIJKL", birth: "<<<<<<", ..PASSPORT },
            "DEU,DEU,????-??-??,2039-10-31,C01X00T47,ABCDEFGHIJKLMNOPQRSTUVWXYZ ABCDEFGHIJKL,,F",
        ),
    ];
    let mut shapes = Vec::new();
    for (chip, expected) in chips {
        let case = case(chip, FIELDS.into_iter().fold(request(), Request::reveal)).holds();
        assert_eq!(case.revealed().join(",").replace('"', ""), expected);
        shapes.push(case.header.class);
    }
    assert!(shapes.iter().all(|own| *own == shapes[0]));
}

#[test]
fn each_step_names_its_own_hash_and_countries_their_own_content_type() {
    let chips = [
        Chip { hashes: [Sha256, Sha512], content_type: "1.3.27.1.1.1", ..PASSPORT },
        Chip {
            hashes: [Sha384, Sha256],
            content_type: "1.2.840.113549.1.7.1",
            groups: &[14, 2, 1],
            ..PASSPORT
        },
    ];
    for chip in chips {
        let mut case = case(chip, adult()).holds();
        case.header.variant ^= 1;
        case.fails("attributes/is filled");
    }
}

#[test]
fn no_part_can_be_another_documents() {
    let (minor, honest) = (Chip { birth: "100812", ..PASSPORT }, case(PASSPORT, adult()));
    let held = honest.clone().of(minor);
    held.clone().with_message(GROUP, 0, &PASSPORT.group()).fails_only("object/is the digest");
    let with_object = held.with_message(GROUP, 0, &PASSPORT.group()).with_message(
        OBJECT,
        0,
        &PASSPORT.object(b""),
    );
    with_object.fails_only("attributes/is the digest");

    // A second group that holds what looks like a zone.
    let posing = honest.clone().with_object(minor, &minor.object(&PASSPORT.group()));
    posing.with_number(PRESENT, SKIPPED[0], 1).fails_only("object/is the entry");
    honest.with_number(PRESENT, 0, 0).fails("attributes/is the entry");
}

#[test]
fn the_time_leaves_a_birth_one_century_and_a_document_its_term() {
    let (minor, honest) = (Chip { birth: "100812", ..PASSPORT }, case(PASSPORT, adult()).holds());
    assert_eq!(refusal(files(minor).concat(), &adult()).kind(), ErrorKind::RequestNotMet);
    honest.clone().of(minor).fails_only("has not expired/sum");
    honest.clone().with_number(CENTURY, 0, 2).fails(CENTURY);
    case(PASSPORT, request()).with_number(CENTURY, 0, 1).fails_only("has begun/sum");
    case(Chip { birth: "231115", ..PASSPORT }, adult()).holds();

    let [last_day, expired] = ["231114", "231113"].map(|expiry| Chip { expiry, ..PASSPORT });
    case(last_day, adult()).holds();
    assert!(refusal(files(expired).concat(), &adult()).to_string().contains("expired"));
    honest.of(expired).fails_only("has not expired/sum");
}

#[test]
fn a_passport_is_not_read_at_a_cards_offsets() {
    for (chip, flag) in [(PASSPORT, 1), (CARD, 0)] {
        let forged = case(chip, request()).with_number(IS_CARD, 0, flag);
        ["has its length", "has its header"].into_iter().for_each(|own| forged.fails(own));
    }
    case(PASSPORT, request()).with_number(IS_CARD, 0, 2).fails(IS_CARD);
    case(PASSPORT, request().reveal("sex"))
        .claiming(request().reveal("height"), &["F".into()])
        .fails("is a field");
}

#[test]
fn no_value_is_left_to_the_prover() {
    let asked = FIELDS.into_iter().fold(adult(), Request::reveal);
    Whole::new(files(CARD).concat(), asked, &Party::p256(1), None).search("a card", LOOSE_TESTS);
}

/// Each constructed element of the first `depth` levels gets an indefinite length.
fn indefinite(element: Element<'_>, depth: usize) -> Vec<u8> {
    match element.parts(element.tag).filter(|_| element.tag & tag::CONSTRUCTED != 0 && depth > 0) {
        Some(parts) => [
            vec![element.tag, 0x80],
            parts.into_iter().flat_map(|own| indefinite(own, depth - 1)).collect(),
            vec![0, 0],
        ]
        .concat(),
        None => element.whole.to_vec(),
    }
}

#[test]
fn the_files_read_in_any_order_and_wrapping() {
    let [object, group] = files(PASSPORT);
    let (bare, signed) = (Element::first(&object).unwrap().content, |own: Credential| {
        own.document.signed_bytes().to_vec()
    });
    let expected = signed(Credential::parse(&[&group[..], &object].concat()).unwrap());
    let forms = [
        bare.to_vec(),
        indefinite(Element::first(&object).unwrap(), 5),
        [&object[..], &[0xff; 9]].concat(),
        hex::encode(&object).into(),
    ];
    for form in forms {
        let all = [&b"\x60\x03abc"[..], &group, b"notes", &form];
        assert_eq!(signed(Credential::from_passport_files(&all).unwrap()), expected);
    }
}

#[test]
fn what_is_missing_mixed_or_weak_is_named() {
    let ([object, group], other) = (files(PASSPORT), Chip { sex: 'M', ..PASSPORT }.group());
    // SHA-256's identifier becomes SHA-224's.
    let weak =
        hex::decode(hex::encode(&object).replace("608648016503040201", "608648016503040204"))
            .unwrap();
    let cases: [(&[&[u8]], _); 7] = [
        (&[&object], "no EF.DG1"),
        (&[&group], "no EF.SOD"),
        (&[&object, &other], "another document's"),
        (&[&object, &other, &group], "two different EF.DG1"),
        (&[&object[..200], &group], "cut short"),
        (&[&object, &der(0x61, [&[0x5f], &der(0x1f, [b'<'; 72])[..]].concat())], "TD2"),
        (&[&weak, &group], "SHA-224"),
    ];
    for (files, words) in cases {
        let error = Credential::from_passport_files(files).unwrap_err().to_string();
        assert!(error.contains(words), "{words}: {error}");
    }
    for length in 0..object.len() {
        assert!(Credential::from_passport_files(&[&object[..length], &group]).is_err());
    }
}
