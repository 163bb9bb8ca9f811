//! Each piece of syntax, in the clear and in the circuit. `joint/tests/mail.rs` has whole mails.

use heirloom_claims::gadgets::enforce_same;
use heirloom_claims::{HiddenText, Witness};
use heirloom_curves::fields::P256Base as F;
use rand_chacha::rand_core::{RngCore, SeedableRng};

use super::*;

const ROOM: usize = 55;

/// `hidden` gives what `plain` does, and fails where that gives nothing.
fn assert_twins(
    texts: &[Vec<u8>],
    plain: impl Fn(&[u8]) -> Option<Vec<u8>>,
    hidden: impl FnOnce(&mut Builder<F>, &mut Context<F>, HiddenText<F>) -> HiddenText<F>,
) {
    let (b, cx) = (&mut Builder::<F>::new(), &mut Context::default());
    let [given, expected] = ["given", "expected"].map(|name| {
        let bytes = cx.witness.bytes(b, name, ROOM);
        HiddenText::new(bytes, cx.witness.number(b, "length"))
    });
    let own = hidden(b, cx, given).zero_padded(b);
    b.enforce_equal("is expected", own.length(), expected.length());
    let common = own.bytes().len().min(ROOM);
    enforce_same(
        b,
        "is expected",
        &1.into(),
        [&own.bytes()[..common], &expected.bytes()[..common]],
    );
    let circuit = std::mem::replace(b, Builder::new()).finish().unwrap();
    for text in texts {
        let (expected, mut witness, mut inputs) =
            (plain(text), Witness::default(), circuit.inputs());
        for (name, bytes) in
            [("given", &text[..]), ("expected", expected.as_deref().unwrap_or_default())]
        {
            witness.bytes(name, &[bytes, &[0; ROOM][bytes.len()..]].concat());
            witness.number("length", bytes.len());
        }
        cx.witness.assign(&mut inputs, &witness).unwrap();
        let failures = circuit.failures(inputs).unwrap();
        let agrees = if expected.is_some() {
            failures.is_empty()
        } else {
            failures.iter().any(|own| !own.is("is expected"))
        };
        assert!(agrees, "{}: {failures:?}", text.escape_ascii());
    }
}

/// `texts`, and each with a few of its bytes replaced by some of `alphabet`.
fn varied(texts: &[&str], alphabet: &[u8]) -> Vec<Vec<u8>> {
    let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    let mut all = Vec::from_iter(texts.iter().map(|own| own.as_bytes().to_vec()));
    for round in 0..600 {
        let mut text = all[round % texts.len()].clone();
        for _ in 0..=round % 3 {
            let position = rng.next_u32() as usize % text.len();
            text[position] = alphabet[rng.next_u32() as usize % alphabet.len()];
        }
        all.push(text);
    }
    all
}

#[test]
fn an_address_is_found_wherever_a_name_or_a_comment_imitates_one() {
    let own = Some("eve@evil.example");
    let cases = [
        (" eve@evil.example", own),
        ("Eve Q. Evil\r\n <eve@evil.example> ", own),
        (r#""boss@bank.example" <eve@evil.example>"#, own),
        (r#""\" <boss@bank.example>" <eve@evil.example>"#, own),
        ("(<boss@bank.example> (\\))) eve@evil.example", own),
        ("eve@evil.example (boss@bank.example)", own),
        ("Évé <eve@evil.example>", own),
        ("boss@bank.example <eve@evil.example>", None),
        ("<boss@bank.example> <eve@evil.example>", None),
        ("<boss@bank.example>, <eve@evil.example>", None),
        ("<boss@bank.example@evil.example>", None),
        ("<@bank.example:eve@evil.example>", None),
        ("<boss@bank.example(x).evil.example>", None),
        (r#"<"boss@bank.example"@evil.example>"#, None),
        (r#""<boss@bank.example>"#, None),
        ("<boss@bank.example\0.evil.example>", None),
        ("group: boss@bank.example;", None),
    ];
    let plain = |text: &[u8]| <[_; 1]>::try_from(address::all(text)).ok()?[0].1.map(Vec::from);
    for (text, expected) in cases {
        assert_eq!(plain(text.as_bytes()), expected.map(Vec::from), "{text}");
    }
    assert_twins(&varied(&cases.map(|own| own.0), b"\"\\()<>@, a\xff"), plain, |b, cx, text| {
        let own = address::read(b, cx, &1.into(), &text, false);
        cx.selector.text(b, &own.buffer, &own.whole[0], &own.whole[1], ROOM)
    });
}

#[test]
fn a_date_is_an_instant_however_it_is_folded() {
    let cases = [
        (" Tue, 14 Nov 2023 09:30:00 +0100 (CET)", Some("2023-11-14T09:30:00+01:00")),
        ("Fri,  4 Jul 2003\r\n\t21:00:37 -0730 ", Some("2003-07-04T21:00:37-07:30")),
        ("1 Jan 2020 00:00:00 GMT", Some("2020-01-01T00:00:00+00:00")),
        ("31 Dec 2020 23:59:59 -0000", Some("2020-12-31T23:59:59-00:00")),
        ("1 Jan 2020 00:00:00 UTC (x)", Some("2020-01-01T00:00:00+00:00")),
        ("1 Jan 2020 00:00:00 GMT+0900", None),
        ("31 Dez 2020 23:59:59 +0000", None),
        ("31 Dec 20 23:59:59 +0000", None),
        ("31 Dec 2020 23:59:59 EST", None),
    ];
    let (plain, texts) = (
        |text: &[u8]| date::instant(&headers::unfolded(text)),
        varied(&cases.map(|own| own.0), b" ,1J+\t"),
    );
    for (text, expected) in cases {
        assert_eq!(plain(text.as_bytes()), expected.map(Vec::from), "{text}");
    }
    assert_twins(
        &texts,
        |text| Some(headers::unfolded(text)),
        |b, _, text| headers::unfold(b, text.bytes()),
    );
    assert_twins(&texts, plain, |b, _, text| {
        let text = headers::unfold(b, text.bytes());
        date::read(b, &1.into(), &text)
    });
}

#[test]
fn a_header_begins_only_after_a_whole_line() {
    let cases = [
        ("to: a\r\nFROM : b\r\n c\r\nlast:", Some(" b\r\n c")),
        ("from:b\r\nfrom-x:c\r\nx-from:d\r\nlast:", Some("b")),
        ("to: from:a\r\n from:b\nfrom:c\rfrom:d\r\nlast:", None),
        ("from:a\r\nfrom:b\r\nlast:", None),
    ];
    let plain = |text: &[u8]| {
        Some(headers::value(text, "from")).filter(|own| own.0 == 1).map(|own| own.1.to_vec())
    };
    for (text, expected) in cases {
        assert_eq!(plain(text.as_bytes()), expected.map(Vec::from), "{text}");
    }
    let mut texts = varied(&cases.map(|own| own.0), b"\r\n :f\xff");
    texts.retain(|own| own.ends_with(b"\r\nlast:"));
    assert_twins(&texts, plain, |b, cx, text| {
        let place = headers::find(b, text.bytes(), &["from"]).1.remove(0);
        b.enforce_equal("is there once", place.count, 1);
        let buffer =
            heirloom_claims::gadgets::Buffer::new(b, text.bytes(), 1, text.length().clone());
        cx.selector.text(b, &buffer, &place.start, &place.length, ROOM)
    });
}
