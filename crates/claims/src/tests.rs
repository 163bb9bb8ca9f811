//! Each reader of hidden text against its plain twin, and against a prover who changes one value.

use heirloom_circuits::Message;
use heirloom_curves::fields::P256Base as F;
use heirloom_r1cs::{Builder, Circuit, Inputs, Lc};

use crate::date::{DATE_BYTES, Date};
use crate::der::{Reader, Span, decode_text};
use crate::gadgets::read_date;
use crate::json::{self, floor_of, string_of};
use crate::{Context, HiddenText};

/// A gadget on a hidden message, with its results.
struct Gadget {
    circuit: Circuit<F>,
    message: Message<F>,
    results: Vec<Lc<F>>,
}

impl Gadget {
    fn new(
        capacity: usize,
        build: impl FnOnce(&mut Builder<F>, &Message<F>) -> Vec<Lc<F>>,
    ) -> Self {
        let mut b = Builder::new();
        let message = Message::hidden(&mut b, capacity);
        let results = b.scope("gadget", |b| build(b, &message));
        Self { circuit: b.finish().unwrap(), message, results }
    }

    fn inputs(&self, bytes: &[u8]) -> Inputs<'_, F> {
        let mut inputs = self.circuit.inputs();
        self.message.assign(&mut inputs, bytes).unwrap();
        inputs
    }

    fn read(&self, bytes: &[u8]) -> Option<Vec<i128>> {
        let witness = self.circuit.simulate(self.inputs(bytes)).unwrap();
        let value = |result: &Lc<F>| witness.root().eval(result).to_bigint().try_into().unwrap();
        self.circuit.check(&witness).is_empty().then(|| self.results.iter().map(value).collect())
    }

    /// Every value that it derives is moved up and down, with all later ones solved again.
    fn assert_pinned(&self, bytes: &[u8]) {
        let mut wires = Vec::from_iter(self.circuit.all_wires());
        wires.retain(|&wire| self.circuit.name_of(wire).starts_with("gadget"));
        assert!(self.read(bytes).is_some() && wires.len() > 20);
        for (wire, step) in wires.into_iter().flat_map(|wire| [(wire, 1), (wire, -1)]) {
            let mut inputs = self.inputs(bytes);
            inputs.forge(wire, move |honest| honest + F::from(step));
            assert!(
                !self.circuit.failures(inputs).unwrap().is_empty(),
                "{}",
                self.circuit.name_of(wire)
            );
        }
    }
}

#[test]
fn a_date_is_read_as_in_the_clear() {
    let gadget = Gadget::new(DATE_BYTES + 2, |b, message| {
        let date =
            read_date(b, &1.into(), &HiddenText::new(message.bytes().to_vec(), message.length()));
        [&date.days[..], &[date.has_time, date.ticks]].concat()
    });
    let samples = [
        "1987",
        "1987-06",
        "19?7-0?-00",
        "0001-01-01T00:00:00Z",
        "2000-02-29T23:59:60.5-11:30",
        "2100-03-01T01:02:03.123456789012345678+14:00",
    ];
    let mut read = 0;
    for sample in samples.map(str::as_bytes) {
        let changed = |at: usize| {
            b"09?-:.+TZ/"
                .map(|byte| [&sample[..at], &[byte], sample.get(at + 1..).unwrap_or(&[])].concat())
        };
        let cut = (0..=sample.len()).map(|length| sample[..length].to_vec());
        for text in (0..=sample.len()).flat_map(changed).chain(cut) {
            let (plain, hidden) = (Date::parse(str::from_utf8(&text).unwrap()), gadget.read(&text));
            let plain = plain.map(|date| (date.days.map(i128::from), date.ticks()));
            assert_eq!(
                hidden.map(|it| ([it[0], it[1]], (it[2] == 1).then_some(it[3]))),
                plain,
                "{}",
                text.escape_ascii()
            );
            read += usize::from(plain.is_some());
        }
    }
    assert!(read > 200, "{read}");
    assert_eq!([b"2008-13-01", b"2008-12-32"].map(|text| gadget.read(text)), [None, None]);
    samples[1..].iter().for_each(|sample| gadget.assert_pinned(sample.as_bytes()));
}

#[test]
fn an_instant_is_the_second_that_a_calendar_says() {
    for second in (0..250_000_000_000).step_by(86_400 * 367 + 3_607) {
        let local =
            heirloom_core::Time::from_unix(second).unwrap().to_string().replace('Z', ".25+01:30");
        let expected = [second as i64 - 5400, crate::date::TICKS / 4];
        assert_eq!(Date::parse(&local).unwrap().instant, Some(expected));
    }
}

#[test]
fn a_number_is_its_floor_however_it_is_written() {
    let gadget = Gadget::new(json::NUMBER_CHARS + 1, |b, message| {
        let template = b.template("number", json::decimal_template);
        b.call(template, &[&[1.into()], message.bytes()].concat())
            .into_iter()
            .map(Lc::from)
            .collect()
    });
    for (literal, expected) in [
        ("0", Some((0, false))),
        ("-0.0", Some((0, false))),
        ("18", Some((18, false))),
        ("1.8e1", Some((18, false))),
        ("180E-01", Some((18, false))),
        ("1.7802720005E+9", Some((1_780_272_000, true))),
        ("-1.5", Some((-2, true))),
        ("-2.000", Some((-2, false))),
        ("-1e-30", Some((-1, true))),
        ("1e30", Some((10i128.pow(30), false))),
        ("999999999999999999999999999999", Some((10i128.pow(30) - 1, false))),
        ("2e30", None),
        ("1e31", None),
        ("1e-31", None),
        ("1e9999999999999999999999999999", None),
        ("1000000000000000000000000000000", None),
    ] {
        assert_eq!(floor_of(literal), expected, "{literal}");
        let text = format!("{literal},1e5");
        let hidden = gadget.read(&text.as_bytes()[..text.len().min(json::NUMBER_CHARS + 1)]);
        assert_eq!(hidden.map(|it| (it[0], it[1] == 1)), expected, "{literal}");
    }
    [&b"-12.50e+1}"[..], b"7.25 "].into_iter().for_each(|text| gadget.assert_pinned(text));
}

#[test]
fn every_type_of_string_becomes_the_utf8_that_the_standard_library_gives() {
    let gadget = Gadget::new(9, |b, message| {
        let mut cx = Context::default();
        let (tag, content) = (&message.bytes()[0], Span { start: 1.into(), end: message.length() });
        let text = Reader::new(b, &mut cx, message.clone())
            .text(b, &1.into(), (tag, &content), 8)
            .gather(b, 16);
        [std::slice::from_ref(text.length()), text.bytes()].concat()
    });
    let edges =
        "\0\x7f\u{80}\u{ff}\u{100}\u{7ff}\u{800}\u{d7ff}\u{e000}\u{ffff}\u{10000}\u{10ffff}";
    for pair in edges.chars().flat_map(|first| edges.chars().map(move |second| [first, second])) {
        let text = String::from_iter(pair);
        let coded = |width: usize| {
            let fits = pair.iter().all(|&own| u64::from(own) >> (8 * width) == 0);
            fits.then(|| {
                Vec::from_iter(
                    pair.iter().flat_map(|&own| u32::from(own).to_be_bytes()[4 - width..].to_vec()),
                )
            })
        };
        for (tag, content) in [
            (0x0c, Some(text.clone().into())),
            (0x14, coded(1)),
            (0x1e, coded(2)),
            (0x1c, coded(4)),
        ] {
            let Some(content) = content else { continue };
            assert_eq!(decode_text(tag, &content).as_ref(), Some(&text));
            let read = gadget.read(&[&[tag], &content[..]].concat()).unwrap();
            assert!(read[1..][..read[0] as usize].iter().map(|&byte| byte as u8).eq(text.bytes()));
        }
    }
    for other in [&b"\x1e\0A\0"[..], b"\x1c\0\0\0A\0\0", b"\x1c\x01\0\0A", b"\x04AB"] {
        assert_eq!((gadget.read(other), decode_text(other[0], &other[1..])), (None, None));
    }
    [&b"\x1e\0\xf6\x6e\x2f"[..], b"\x14K\xf6", b"\x1c\0\x01\xf6\0"]
        .into_iter()
        .for_each(|own| gadget.assert_pinned(own));
}

#[test]
fn a_base64_string_has_the_length_at_which_it_ends() {
    let gadget = Gadget::new(12, |b, message| {
        let text =
            string_of(b, &1.into(), &[2, 3, 4], |_, count| message.bytes()[..count].to_vec());
        [std::slice::from_ref(text.length()), text.bytes()].concat()
    });
    for (text, expected) in [
        (r#""AQI","AA"#, Some([2, 1, 2, 0, 0])),
        (r#""AQI=",""#, Some([2, 1, 2, 0, 0])),
        (r#""AQID"}"#, Some([3, 1, 2, 3, 0])),
        (r#""AQID_w==""#, Some([4, 1, 2, 3, 255])),
        (r#""AQ","A""#, None),
        (r#""AQID_wA""#, None),
        (r#"1AQID""#, None),
    ] {
        assert_eq!(gadget.read(text.as_bytes()), expected.map(Vec::from), "{text}");
    }
    gadget.assert_pinned(br#""AQI"  ""#);
}
