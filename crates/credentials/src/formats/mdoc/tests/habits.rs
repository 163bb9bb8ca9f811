//! Mdocs as their issuers and devices really write them.

use heirloom_core::key::{EcCurve, trim_zeros};

use super::forgery::{encode, passed_off};
use super::*;
use crate::Credential;
use crate::testing::issuer;

fn bound() -> Request {
    request().with_holder_binding()
}

/// The key of `holder` with each coordinate, from 0, respelt.
fn key_info(holder: &Party, spell: impl Fn(usize, &[u8]) -> Cbor) -> Cbor {
    let mut key = cose_key(holder).into_map().unwrap();
    for (position, (_, value)) in key.iter_mut().filter(|own| own.1.is_bytes()).enumerate() {
        *value = spell(position, value.as_bytes().unwrap());
    }
    map([(DEVICE_KEY, Cbor::Map(key))])
}

fn compressed(position: usize, bytes: &[u8]) -> Cbor {
    if position == 0 { bytes.into() } else { (bytes[bytes.len() - 1] % 2 == 1).into() }
}

fn with_key(info: Cbor) -> Case {
    Case::new(Draft::new().member(DEVICE_KEY_INFO, info).issue(), bound()).holds()
}

#[test]
fn a_key_may_be_short_signed_or_compressed_and_is_still_one_key() {
    let spellings: [fn(usize, &[u8]) -> Cbor; 3] =
        [|_, bytes| trim_zeros(bytes).into(), |_, bytes| [&[0], bytes].concat().into(), compressed];
    for spell in spellings {
        with_key(key_info(&Party::short(), spell))
            .with_key(&Party::p256(3))
            .fails_only("is the credential's key");
    }
    with_key(key_info(&Party::rsa(), spellings[1]));
    with_key(key_info(&Party::ed25519(2), |_, bytes| bytes.into()));
    let as_text = [0, 1].map(|it| {
        key_info(
            &Party::p256(1),
            |at, bytes| if it + at == 2 { "x".repeat(32).into() } else { bytes.into() },
        )
    });
    let case = (32..64).fold(passed_off(DEVICE_KEY_INFO, as_text, bound()), |it, at| {
        it.with_number("key byte", at, b'x'.into())
    });
    case.fails_only("y/is the credential's key");
}

#[test]
fn a_compressed_key_is_not_its_negative() {
    let (curve, prime) = (EcCurve::BrainpoolP384, &EcCurve::BrainpoolP384.numbers().prime);
    let y = |party: &Party| num_bigint::BigUint::from_bytes_be(&party.parts()[1]);
    let holder = (1u8..)
        .map(|own| Party::Ec(curve, own.into()))
        .find(|own| (prime * 2u8 - y(own)).bits() <= 384)
        .unwrap();
    let honest = with_key(key_info(&holder, compressed));
    // The second has the right parity, and is the same point as the first.
    for (other, constraint) in [
        (prime - y(&holder), "is the credential's key"),
        (prime * 2u8 - y(&holder), "y is reduced"),
    ] {
        let bytes = curve.encode(&other).into_iter().zip(48..);
        bytes
            .fold(honest.clone(), |it, (byte, at)| it.with_number("key byte", at, byte.into()))
            .fails_only(constraint);
    }
}

#[test]
fn a_fraction_or_an_offset_in_the_validity_is_exact() {
    // The request's time is 2023-11-14T22:13:20Z.
    let info = |[from, until]: [&str; 2]| {
        map([(VALID_FROM, tagged(0, from)), (VALID_UNTIL, tagged(0, until))])
    };
    let usual = ["2023-11-14T22:13:19.999999999Z", "2023-11-14T17:13:20.000-05:00"];
    for (period, constraint) in [
        (["2023-11-14T22:13:20.000000001Z", usual[1]], "has begun/sum"),
        ([usual[0], "2023-11-14T23:13:19.999+01:00"], "has not expired/sum"),
    ] {
        let (period, usual) = (info(period), info(usual));
        assert!(
            refusal(Draft::new().member(VALIDITY_INFO, period.clone()).issue(), &request())
                .is_rejection()
        );
        // The dates' own lengths move the second key.
        let case = passed_off(VALIDITY_INFO, [usual, period], request());
        case.pointing(VALID_UNTIL, SIGNED, &encode(VALID_UNTIL)).fails_only(constraint);
    }
}

#[test]
fn a_device_may_name_either_algorithm_and_write_wide_heads() {
    let credential = Credential::parse(&Draft::new().issue()).unwrap();
    let opening =
        credential.answer(&issuer(), &request().with_session_transcript([0x83, 0xf6, 0xf6, 0x80]));
    let choices = opening.unwrap().statement.holder.unwrap().choices;
    for protected in [&b"\x43\xa1\x01\x26"[..], b"\x43\xa1\x01\x28", b"\x45\xb9\x00\x01\x01\x26"] {
        for no_elements in [&b"\xd8\x18\x41\xa0"[..], b"\xd8\x18\x43\xb9\x00\x00"] {
            assert!(
                choices
                    .iter()
                    .any(|own| own[12..].starts_with(protected) && own.ends_with(no_elements))
            );
        }
    }
}

#[test]
fn an_element_that_is_not_asked_for_may_be_large() {
    let mdoc = Draft::new().element("portrait", vec![0xffu8; 1 << 20]).element("a", 1).issue();
    assert_eq!(Case::new(&mdoc, request().reveal(iso("a"))).holds().revealed(), ["1"]);
    assert!(
        refusal(&mdoc, &request().reveal(iso("portrait"))).to_string().contains("limit of 32768")
    );
}
