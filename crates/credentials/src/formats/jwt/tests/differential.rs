//! The circuit's parser against serde_json, on seeded random documents with random spellings.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};
use serde_json::Value as Json;

use super::*;

const CHARS: &[char] = &[
    'a',
    'e',
    'x',
    'p',
    'u',
    '"',
    '\\',
    '/',
    ',',
    ':',
    '{',
    ']',
    ' ',
    '?',
    '~',
    '\0',
    '\n',
    '\t',
    '\r',
    '\u{8}',
    '\u{c}',
    '\u{7f}',
    '\u{80}',
    'ö',
    '\u{100}',
    '\u{7ff}',
    '\u{800}',
    '港',
    '\u{d7ff}',
    '\u{e000}',
    '\u{ffff}',
    '\u{10000}',
    '😀',
    '\u{3ffff}',
    '\u{40000}',
    '\u{10ffff}',
];
const LITERALS: &[&str] =
    &["true", "false", "null", "0", "-7", "9223372036854775807", "2.5", "-1e3"];

struct Writer(ChaCha8Rng);

impl Writer {
    fn below(&mut self, count: usize) -> usize {
        self.0.next_u32() as usize % count
    }

    fn blank(&mut self) -> &'static str {
        ["", "", "", " ", "\r\n", "\t"][self.below(6)]
    }

    fn text(&mut self) -> String {
        (0..self.below(4)).map(|_| CHARS[self.below(CHARS.len())]).collect()
    }

    fn string(&mut self, text: &str) -> String {
        let spell = |c: char| {
            let units = c.encode_utf16(&mut [0; 2]).to_vec();
            match self.below(4) {
                0 => units.iter().map(|unit| format!("\\u{unit:04x}")).collect(),
                1 => units.iter().map(|unit| format!("\\u{unit:04X}")).collect(),
                2 if c == '/' => "\\/".to_owned(),
                _ => {
                    let quoted = Json::from(c.to_string()).to_string();
                    quoted[1..quoted.len() - 1].to_owned()
                }
            }
        };
        format!("\"{}\"", text.chars().map(spell).collect::<String>())
    }

    fn object(&mut self, depth: usize) -> String {
        let keys: std::collections::BTreeSet<_> =
            (0..self.below(4) + usize::from(depth == 0)).map(|_| self.text()).collect();
        let member = |key: String| {
            format!(
                "{}{}{}:{}",
                self.blank(),
                self.string(&key),
                self.blank(),
                self.value(depth + 1)
            )
        };
        let members: Vec<_> =
            keys.into_iter().rev().filter(|key| key != "exp").map(member).collect();
        format!("{{{}{}}}", members.join(","), self.blank())
    }

    fn value(&mut self, depth: usize) -> String {
        let value = match self.below(if depth < 3 { 5 } else { 3 }) {
            0 => LITERALS[self.below(LITERALS.len())].to_owned(),
            1 | 2 => {
                let text = self.text();
                self.string(&text)
            }
            3 => self.object(depth),
            _ => {
                let elements: Vec<_> = (0..self.below(4)).map(|_| self.value(depth + 1)).collect();
                format!("[{}{}]", elements.join(","), self.blank())
            }
        };
        format!("{}{value}{}", self.blank(), self.blank())
    }
}

#[test]
fn the_circuit_reads_what_serde_json_reads() {
    let mut writer = Writer(ChaCha8Rng::seed_from_u64(6));
    for round in 0..40 {
        let payload = writer.object(0);
        let expected: serde_json::Map<_, _> = serde_json::from_str(&payload).unwrap();
        let request = expected.iter().fold(request(), |request, (key, value)| match value {
            Json::String(text) => {
                request.require(&**key, Predicate::In(vec![text.as_str().into()]))
            }
            _ => request,
        });
        let request = expected.keys().fold(request, |request, key| request.reveal(&**key));
        // The header's length moves the payload through every alignment.
        let header = base64(format!("{HEADER}{}", " ".repeat(round % 3)));
        let case = Case::new(format!("{header}.{}.", base64(&payload)), request);
        assert_eq!(case.failures(), [], "{payload}");
        let read =
            case.revealed().into_iter().map(|text| serde_json::from_str::<Json>(&text).unwrap());
        assert!(read.eq(expected.into_iter().map(|(_, value)| value)), "{payload}");
    }
}

#[test]
fn every_base64url_character_and_length_decodes() {
    let text: String =
        (' '..='~').filter(|c| !"\"\\".contains(*c)).chain("???>>>ÿ港😀".chars()).collect();
    let mut seen = std::collections::BTreeSet::new();
    for spaces in 0..3 {
        let payload = format!("{}{{\"a\":\"{text}\"}}", " ".repeat(spaces));
        seen.extend(base64(&payload).chars());
        let case = Case::new(jwt(&payload), request().reveal("a")).holds();
        assert_eq!(case.header.claims[0].value().as_str(), Some(&*text));
    }
    assert_eq!(seen.len(), 64);
}

#[test]
fn a_token_that_fills_its_size_class_holds() {
    let token = |filler: usize| jwt(&format!("{{\"f\":\"{}\",\"a\":1}}", "f".repeat(filler)));
    let full = (0..).find(|&filler| token(filler).rfind('.') == Some(512)).unwrap();
    for (filler, class) in [(full, 512), (full + 1, 1024)] {
        let case = Case::new(token(filler), request().reveal("a")).holds();
        assert_eq!(case.header.class.0, class);
    }
}

#[test]
fn nesting_works_to_the_limit() {
    let nested =
        |levels: usize| jwt(&format!("{}1{}", "{\"a\":".repeat(levels), "}".repeat(levels)));
    assert_eq!(Case::new(nested(16), request().reveal(["a"; 16])).holds().revealed(), ["1"]);
    assert_eq!(refusal(nested(17), &request()).kind(), ErrorKind::OverLimit);
}
