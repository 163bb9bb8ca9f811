//! The gadgets that are proved to leave the prover no choice. `docs/arguments/testing.md` has the table.

#![expect(clippy::unwrap_used, reason = "these are tests")]

use std::collections::BTreeSet;

use heirloom_circuits::{HashEncoding, HashFunction, Hasher, Message, Poseidon};
use heirloom_claims::gadgets::{
    Automaton, Buffer, HiddenText, Selector, logic, one_hot, read_digits,
};
use heirloom_claims::{Context, cbor, der, json};
use heirloom_curves::fields::P256Base as F;
use heirloom_lookups::{Costs, Lookups, Table, finish};
use heirloom_probe::Determination;
use heirloom_probe::Method::{Cvc5, Propagation};
use heirloom_r1cs::{Builder, Lc, Size};

/// Where a read starts. Some offsets have two spellings, and the gadgets' tests try each.
const PLACE: &[&str] = &["first word", "shift"];

/// `gadget` gets this many public inputs.
fn written(inputs: usize, gadget: impl FnOnce(&mut Builder<F>, Vec<Lc<F>>)) -> Determination<F> {
    let mut b = Builder::new();
    let inputs = (0..inputs).map(|_| b.public("input").into()).collect();
    gadget(&mut b, inputs);
    Determination::new(&finish(b, &Costs::ROWS).unwrap().0)
}

fn sha2(function: HashFunction, encoding: HashEncoding) {
    let own = written(3, |b, bytes| {
        drop(Hasher::new(function, encoding).digest(b, &Message::fixed(bytes)))
    });
    let byte = "sha2/block/schedule/bytes/byte/range 8/inverse";
    own.assert(Propagation, &[], (encoding == HashEncoding::Lookup).then_some(byte).as_slice());
}

#[test]
fn sha_256_in_bits() {
    sha2(HashFunction::Sha256, HashEncoding::Bits);
}

#[test]
fn sha_256_in_words() {
    sha2(HashFunction::Sha256, HashEncoding::Words);
}

#[test]
fn sha_512_in_bits() {
    sha2(HashFunction::Sha512, HashEncoding::Bits);
}

#[test]
fn sha_512_in_words() {
    sha2(HashFunction::Sha512, HashEncoding::Words);
}

#[test]
fn sha_256_in_lookups() {
    sha2(HashFunction::Sha256, HashEncoding::Lookup);
}

#[test]
fn sha_512_in_lookups() {
    sha2(HashFunction::Sha512, HashEncoding::Lookup);
}

#[test]
fn the_digest_of_a_hidden_message_given_where_it_ends() {
    let own = written(0, |b, _| {
        let message = Message::hidden(b, 60);
        Hasher::new(HashFunction::Sha256, HashEncoding::Words).digest(b, &message);
    });
    own.assert(Propagation, &["message"], &[]);
}

#[test]
fn the_pieces_of_range_checks() {
    let own = written(300, |b, values| {
        values
            .into_iter()
            .zip([39, 64, 2].repeat(100))
            .for_each(|(own, bits)| b.range_check("value", own, bits))
    });
    own.assert(Propagation, &[], &["value/range 2/inverse"]);
}

#[test]
fn a_read_given_its_place() {
    let own = written(102, |b, mut bytes| {
        let (offset, length) = (bytes.remove(0), bytes.remove(0));
        let buffer = Buffer::of_message(b, &Message::fixed(bytes));
        Selector::default().text(b, &buffer, &offset, &length, 33);
    });
    own.assert(Propagation, PLACE, &["select/offset"]);
}

#[test]
fn digits() {
    written(5, |b, bytes| drop(read_digits(b, &bytes[0], &bytes[1..], "d:dd"))).assert(
        Propagation,
        &[],
        &["digit", "pattern"],
    );
}

#[test]
fn lower_case() {
    let own = written(4, |b, bytes| drop(HiddenText::new(bytes, 4.into()).to_lowercase(b)));
    own.assert(Propagation, &[], &[]);
}

#[test]
fn utf_8() {
    let own = written(5, |b, bytes| HiddenText::new(bytes, 5.into()).enforce_utf8(b));
    own.assert(Propagation, &[], &["continues a character", "is a character", "lead"]);
}

#[test]
#[ignore = "needs cvc5"]
fn cvc5_on_where_a_hidden_message_ends() {
    let own = written(1, |b, inputs| {
        let length = Message::hidden(b, 4).length();
        b.enforce_equal("given", length, &inputs[0]);
    });
    own.assert(Cvc5, &["given", "byte"], &["message/zero past the end"]);
}

#[test]
#[ignore = "needs cvc5"]
fn cvc5_on_where_a_text_ends() {
    let own = written(4, |b, mut bytes| {
        let length = bytes.remove(0);
        HiddenText::new(bytes, length).zero_padded(b);
    });
    own.assert(Cvc5, &[], &[]);
}

#[test]
fn poseidon() {
    written(5, |b, inputs| drop(Poseidon::new().digest(b, &inputs))).assert(Propagation, &[], &[]);
}

#[test]
fn an_automaton() {
    let step = |state: u8, byte: u8| (state + byte % 7) % 5;
    written(40, |b, bytes| {
        drop(Automaton { start: 0, step: &step }.run(b, &bytes, [&|own| own == 1]))
    })
    .assert(Propagation, &[], &[]);
}

/// The bits determine their character, and no two sextets have the same. That they are bits is left
/// to the forged witnesses.
#[test]
fn a_base64_character() {
    let own = written(0, |b, _| {
        let character = b.secret("character", Size::Small(8)).into();
        json::sextets(b, &1.into(), &[character]);
    });
    own.assert(Propagation, &["sextet"], &[]);
    let spelt = |own: i64| {
        let bits = Vec::from_iter((0..6).map(|bit| Lc::<F>::from(own >> bit & 1)));
        logic(&mut Builder::new(), |l| json::spell(l, &bits)).as_constant().unwrap().to_field()
    };
    assert_eq!(BTreeSet::from_iter((0..64).map(spelt)).len(), 64);
}

#[test]
fn the_json_machine() {
    let mut plan = json::Plan::default();
    let member = plan.child(json::Place::ROOT, json::Edge::Key("name".into()));
    plan.child(member, json::Edge::Every);
    let own = written(2 * json::CHUNK_BYTES / 3, |b, pieces| {
        json::Scanner::new(b, &plan, Vec::new()).document(b, pieces)
    });
    let checks = [
        "a salt, a key if needed, and a value",
        "closes what it opens",
        "ends outside a string",
        "json/depth",
        "json/in a string",
        "json/outer commas",
        "json/outside",
    ];
    own.assert(Propagation, &[], &checks);
}

#[test]
fn a_cbor_token() {
    let own = written(41, |b, mut bytes| {
        let at = bytes.remove(0);
        let source = cbor::Source::new(b, &Message::fixed(bytes));
        cbor::Parser::new(&mut Context::default()).token(b, &source, &at, 4);
    });
    own.assert(Propagation, PLACE, &["definite length", "select/offset", "width"]);
}

#[test]
fn a_der_element() {
    let own = written(42, |b, mut bytes| {
        let mut rest = der::Span { start: bytes.remove(0), end: bytes.remove(0) };
        der::Reader::new(b, &mut Context::default(), Message::fixed(bytes)).any(b, &mut rest);
    });
    own.assert(Propagation, PLACE, &["length form", "select/offset"]);
}

#[test]
fn no_rule_proves_what_is_false() {
    let free = |gadget: fn(&mut Builder<F>, &Lc<F>, &Lc<F>)| {
        let own = written(2, |b, inputs| gadget(b, &inputs[0], &inputs[1]));
        Vec::from_iter(own.undetermined(|path| path == "given", None)).join(" ")
    };
    fn digits(b: &mut Builder<F>, sum: &Lc<F>, weights: impl Iterator<Item = F>) {
        let terms = Vec::from_iter(weights.map(|weight| Lc::from(b.bit("bit")).scale(weight)));
        b.enforce_equal("sum", terms.iter().sum::<Lc<F>>(), sum);
    }
    fn doublings(count: usize) -> impl Iterator<Item = F> {
        std::iter::successors(Some(F::from(1)), |own| Some(own + own)).take(count)
    }
    assert_eq!(free(|b, x, _| digits(b, x, doublings(255))), "");
    assert_eq!(free(|b, x, _| digits(b, x, doublings(256))), "bit");
    assert_eq!(free(|b, x, _| digits(b, x, [1, 2, 3].into_iter().map(F::from))), "bit");

    let split = |b: &mut Builder<F>, x: &Lc<F>, table: Table<F>, weight: i64| {
        let [low, high] = [(); 2].map(|()| b.secret("half", Size::Full));
        [low, high].into_iter().for_each(|own| b.lookup("range 2", &table, &[own.into()]));
        b.enforce_equal("sum", low + high * weight, x);
    };
    let halves = [
        (Table::sparse(4), 2, ""),
        (Table::sparse(4), 4, "half"),
        (Table::range(4), 16, ""),
        (Table::range(4), 15, "half"),
    ];
    for (table, weight, open) in halves {
        let own = written(1, |b, inputs| split(b, &inputs[0], table, weight));
        assert_eq!(String::from_iter(own.undetermined(|_| false, None)), open);
    }

    let paired = |weight: i64, scale: F| {
        let own = written(1, |b, inputs| {
            let [dense, sparse] = [(); 2].map(|()| b.secret("pair", Size::Full));
            b.lookup("pair", &Table::dense_sparse(4), &[dense.into(), sparse.into()]);
            b.lookup("carry", &Table::range(2), &[(&inputs[0] - dense * weight).scale(scale)]);
        });
        own.undetermined(|_| false, None).is_empty()
    };
    let [sixteenth, eighth] = [16, 8].map(|own| F::from(1) / F::from(own));
    assert!(paired(1, sixteenth) && !paired(1, eighth) && !paired(2, sixteenth));
    let misnamed =
        |b: &mut Builder<F>, _: &Lc<F>, _: &Lc<F>| _ = b.scope("tables", |b| b.bit("own"));
    assert_eq!(free(misnamed), "tables/own");

    fn product(
        b: &mut Builder<F>,
        name: &'static str,
        factor: &Lc<F>,
        result: impl Into<Lc<F>>,
    ) -> Lc<F> {
        let own = b.secret(name, Size::Full);
        b.enforce(name, own, factor, result);
        own.into()
    }
    assert_eq!(free(|b, x, y| drop(product(b, "quotient", x, y))), "quotient");
    assert_eq!(free(|b, x, _| drop(product(b, "inverse", x, 1))), "");
    let is_zero = |b: &mut Builder<F>, x: &Lc<F>, _: &Lc<F>| {
        let flag = product(b, "is zero", x, 0);
        product(b, "inverse", x, -flag + 1);
    };
    assert_eq!(free(is_zero), "inverse");
    let unrelated = |b: &mut Builder<F>, x: &Lc<F>, y: &Lc<F>| {
        let flag = product(b, "is zero", x, 0);
        product(b, "inverse", y, -flag + 1);
    };
    assert_eq!(free(unrelated), "inverse is zero");
    let vanishing = |b: &mut Builder<F>, _: &Lc<F>, _: &Lc<F>| {
        let (bit, own) = (b.bit("given"), b.secret("own", Size::Full));
        b.enforce("is free if the bit is set", own, bit, own);
    };
    assert_eq!(free(vanishing), "own");
    let wide = |b: &mut Builder<F>, x: &Lc<F>, _: &Lc<F>| {
        let (even, bit) = (b.secret("even", Size::Full), b.bit("bit"));
        b.enforce("is 0 or 2", even, even - 2, 0);
        b.enforce_equal("sum", even + bit * 2, x);
    };
    assert_eq!(free(wide), "bit even");

    fn chosen(b: &mut Builder<F>, flags: [Lc<F>; 2], values: [&Lc<F>; 2]) {
        let own = b.secret("chosen", Size::Full);
        flags
            .into_iter()
            .zip(values)
            .for_each(|(flag, value)| b.enforce("chosen", own - value, flag, 0));
    }
    let exactly_one = |b: &mut Builder<F>, x: &Lc<F>, y: &Lc<F>| {
        let flags = one_hot(b, "given", 2, |_| 0);
        chosen(b, [flags[0].into(), flags[1].into()], [x, y]);
    };
    assert_eq!(free(exactly_one), "");
    let any = |b: &mut Builder<F>, x: &Lc<F>, y: &Lc<F>| {
        let flags = [(); 2].map(|()| b.bit("given").into());
        chosen(b, flags, [x, y]);
    };
    assert_eq!(free(any), "chosen");
    let none = |b: &mut Builder<F>, x: &Lc<F>, y: &Lc<F>| {
        b.enforce_equal("sum", x + y, 0);
        chosen(b, [x.clone(), y.clone()], [x, y]);
    };
    assert_eq!(free(none), "chosen");
}
