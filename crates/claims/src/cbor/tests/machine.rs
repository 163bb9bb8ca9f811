//! The machine's flags against the decoder's tree, and against a prover who lies about them.

use ciborium::Value as Cbor;
use heirloom_circuits::Message;
use heirloom_curves::fields::P256Base as F;
use heirloom_r1cs::{Builder, Circuit, Inputs, Lc};

use super::{Encoder, map, tagged};
use crate::cbor::index::{Machines, Place};
use crate::cbor::{Item, Major};

const LEVELS: usize = 3;

/// Walks the map that `bytes` hold, and locates each of `offsets`.
struct Walk<'a> {
    bytes: &'a [u8],
    message: Message<F>,
    circuit: Circuit<F>,
    places: Vec<Vec<Place<F>>>,
}

impl<'a> Walk<'a> {
    fn new(bytes: &'a [u8], offsets: impl Iterator<Item = usize>) -> Self {
        let (mut b, mut machines) = (Builder::new(), Machines::default());
        let message = Message::hidden(&mut b, bytes.len());
        let start = Lc::from(Item::parse(bytes).unwrap().content_offset() as i64);
        let index = machines.index(&mut b, message.bytes(), &start, LEVELS);
        let places = offsets.map(|at| machines.locate(&mut b, &index, &(at as i64).into()));
        Self { bytes, message, places: places.collect(), circuit: b.finish().unwrap() }
    }

    fn inputs(&self) -> Inputs<'_, F> {
        let mut inputs = self.circuit.inputs();
        self.message.assign(&mut inputs, self.bytes).unwrap();
        inputs
    }
}

fn gather_heads(item: &Item<'_>, levels: &mut [Vec<usize>]) {
    if let (Major::Map, Some((own, deeper))) = (item.major, levels.split_first_mut()) {
        for child in &item.children {
            own.push(child.offset);
            gather_heads(child, deeper);
        }
    }
}

#[test]
fn every_offset_has_the_place_that_the_decoder_gives_it() {
    let mut deepest = 0;
    for seed in 0..25 {
        let mut encoder = Encoder::wild(seed);
        let inner = map([(0, encoder.any(3)), (1, map([(0, encoder.any(2))]))]);
        let value = map([(0, encoder.any(3)), (1, inner), (2, encoder.any(3))]);
        let bytes = encoder.encode(&value);
        let mut heads = vec![Vec::new(); LEVELS];
        gather_heads(&Item::parse(&bytes).unwrap(), &mut heads);
        deepest += heads[LEVELS - 1].len();

        let walk = Walk::new(&bytes, 0..bytes.len());
        let witness = walk.circuit.simulate(walk.inputs()).unwrap();
        assert_eq!(walk.circuit.check(&witness), [], "seed {seed}");
        for (offset, places) in walk.places.iter().enumerate() {
            for (place, heads) in places.iter().zip(&heads) {
                let ordinal = heads.iter().filter(|&&head| head < offset).count() as i64;
                let found = [&place.is_head, &place.ordinal, &place.is_odd]
                    .map(|member| witness.root().eval(member).to_int().unwrap());
                assert_eq!(found, [heads.contains(&offset).into(), ordinal, ordinal % 2]);
            }
        }
    }
    assert!(deepest > 60, "{deepest}");
}

/// Has every level, empty containers, tags, and a string that looks like a map.
fn sample() -> Vec<u8> {
    let pair = |value: Cbor| map([(1, value), (2, Cbor::Array(vec![]))]);
    let deep = Cbor::Array(vec![pair(0.into()), tagged(0, "t")]);
    let string = Cbor::Bytes(vec![0xa1, 1, 2]);
    Encoder::plain().encode(&map([(1, pair(pair(deep))), (2, pair(string)), (3, pair(300.into()))]))
}

#[test]
fn no_byte_can_be_given_another_place() {
    let bytes = sample();
    let walk = Walk::new(&bytes, 0..0);
    let honest = walk.circuit.simulate(walk.inputs()).unwrap();
    let mut caught = Vec::new();
    for flags in walk.circuit.wires("walk/clears").chunks(LEVELS + 1).take(bytes.len() + 2) {
        for pattern in 0..1 << flags.len() {
            let forged = |bit: usize| F::from(pattern >> bit & 1);
            let mut inputs = walk.inputs();
            for (bit, &flag) in flags.iter().enumerate() {
                let value = forged(bit);
                inputs.forge(flag, move |_| value);
            }
            let is_honest = flags.iter().enumerate().all(|(bit, &f)| honest.get(f) == forged(bit));
            let failures = walk.circuit.failures(inputs).unwrap();
            assert_eq!(failures.is_empty(), is_honest, "{pattern:b}: {failures:?}");
            caught.extend(failures.into_iter().next());
        }
    }
    for constraint in [
        "counter has run out",
        "inner counters have run out",
        "deep item is owed",
        "nothing is owed",
    ] {
        assert!(caught.iter().any(|failure| failure.is(constraint)), "{constraint}");
    }
}

#[test]
fn every_other_value_of_the_machine_is_pinned() {
    let bytes = sample();
    let walk = Walk::new(&bytes, 3..4);
    let names = [
        "walk/head",
        "walk/count",
        "walk/width",
        "walk/type",
        "walk/bytes left",
        "walk/opens a map",
        "walk/items owed",
        "walk/deep items owed",
        "walk/record",
        "chunk",
        "locate/byte",
        "locate/place",
        "locate/ordinal",
    ];
    for name in names {
        let wires = walk.circuit.wires(name);
        assert!(!wires.is_empty(), "{name}");
        for wire in wires.into_iter().take(24) {
            let mut inputs = walk.inputs();
            inputs.forge(wire, |honest| honest + F::from(1));
            let failures = walk.circuit.failures(inputs).unwrap();
            assert!(failures.iter().any(|failure| failure.is(name)), "{name}: {failures:?}");
        }
    }
}
