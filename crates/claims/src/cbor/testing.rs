//! Generated CBOR for tests.

#![expect(clippy::unwrap_used, reason = "only tests use it")]

use ciborium::Value as Cbor;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

use super::{Major, write_head};

/// Writes CBOR in the usual way, or with heads of any width and keys in any order.
pub struct Encoder(Option<ChaCha8Rng>);

impl Encoder {
    pub fn plain() -> Self {
        Self(None)
    }

    pub fn wild(seed: u64) -> Self {
        Self(Some(ChaCha8Rng::seed_from_u64(seed)))
    }

    /// Zero in the plain encoder.
    pub(super) fn below(&mut self, bound: usize) -> usize {
        self.0.as_mut().map_or(0, |rng| rng.next_u32() as usize % bound)
    }

    fn head(&mut self, major: Major, argument: u64) -> Vec<u8> {
        let mut head = Vec::new();
        write_head(&mut head, major, argument);
        match self.below(8).checked_sub(4) {
            Some(log) if 1 << log >= head.len() => {
                let digits = &argument.to_be_bytes()[8 - (1 << log)..];
                [&[((major as u8) << 5) + 24 + log as u8], digits].concat()
            }
            _ => head,
        }
    }

    pub fn encode(&mut self, value: &Cbor) -> Vec<u8> {
        let (major, argument, content) = match value {
            Cbor::Integer(integer) => {
                let (major, argument) = Major::of_integer((*integer).into()).unwrap();
                (major, argument, vec![])
            }
            Cbor::Bytes(bytes) => (Major::Bytes, bytes.len() as u64, bytes.clone()),
            Cbor::Text(text) => (Major::Text, text.len() as u64, text.clone().into()),
            Cbor::Tag(tag, inner) => (Major::Tag, *tag, self.encode(inner)),
            Cbor::Array(elements) => {
                let content = elements.iter().flat_map(|element| self.encode(element)).collect();
                (Major::Array, elements.len() as u64, content)
            }
            Cbor::Map(members) => {
                let (mut rest, mut content) = (members.clone(), Vec::new());
                while !rest.is_empty() {
                    let (key, value) = rest.remove(self.below(rest.len()));
                    content.extend([self.encode(&key), self.encode(&value)].concat());
                }
                (Major::Map, members.len() as u64, content)
            }
            Cbor::Float(float) if self.below(3) == 1 => {
                return [&[0xfb][..], &float.to_be_bytes()].concat();
            }
            simple => {
                let mut bytes = Vec::new();
                ciborium::into_writer(simple, &mut bytes).unwrap();
                return bytes;
            }
        };
        [self.head(major, argument), content].concat()
    }

    /// `value` in a byte string under tag 24.
    pub fn embed(&mut self, value: &Cbor) -> Cbor {
        tagged(24, self.encode(value))
    }

    /// A value of any type, whose strings are full of what looks like heads.
    pub fn any(&mut self, depth: usize) -> Cbor {
        let count = self.below(4);
        let value = match self.below(if depth == 0 { 7 } else { 12 }) {
            0 => [Cbor::Null, true.into(), false.into(), false.into()][count].clone(),
            1 => [0, 23, 24, 255, 256, 65536, 1 << 32, u64::MAX][self.below(8)].into(),
            2 => [-1, -24, -25, -257, i64::MIN.into(), -1i128 << 64][self.below(6)].into(),
            3 => [0.0, -0.0, 1.5, 100000.0, 0.1, 1e300][self.below(6)].into(),
            4 => "aä\"xy".chars().cycle().take(self.below(26)).collect::<String>().into(),
            5 | 6 => {
                let length = [0, 1, 5, 23, 24, 61][self.below(6)];
                (0..length).map(|_| self.below(256) as u8).collect::<Vec<_>>().into()
            }
            7 | 8 => Cbor::Array((0..count).map(|_| self.any(depth - 1)).collect()),
            _ => {
                let keys: [Cbor; 3] = ["a".into(), (-7).into(), "".into()];
                Cbor::Map(keys.into_iter().take(count).map(|k| (k, self.any(depth - 1))).collect())
            }
        };
        if self.below(5) == 1 { tagged([0, 1004, 1 << 40][self.below(3)], value) } else { value }
    }
}

pub fn tagged(tag: u64, value: impl Into<Cbor>) -> Cbor {
    Cbor::Tag(tag, Box::new(value.into()))
}

pub fn map<K: Into<Cbor>>(members: impl IntoIterator<Item = (K, Cbor)>) -> Cbor {
    Cbor::Map(members.into_iter().map(|(key, value)| (key.into(), value)).collect())
}
