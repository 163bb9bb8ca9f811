//! The gadgets that are proved to leave the prover no choice. `docs/arguments/testing.md` has the table.

#![expect(clippy::unwrap_used, reason = "these are tests")]

use std::collections::BTreeSet;

use heirloom_circuits::{HashEncoding, HashFunction, Hasher, Message, Poseidon};
use heirloom_claims::gadgets::{Automaton, logic, one_hot};
use heirloom_claims::{Context, cbor, der, json};
use heirloom_curves::fields::P256Base as F;
use heirloom_probe::Determination;
use heirloom_r1cs::{Builder, Lc, Size};

/// `gadget` gets this many public inputs.
fn written(inputs: usize, gadget: impl FnOnce(&mut Builder<F>, Vec<Lc<F>>)) -> Determination<F> {
    let mut b = Builder::new();
    let inputs = (0..inputs).map(|_| b.public("input").into()).collect();
    gadget(&mut b, inputs);
    Determination::new(&b.finish().unwrap())
}

/// All but what is under `given` is determined, and no longer without a row of any family but `checks`,
/// which only refuse inputs, or whose last value such a row fixes too.
#[track_caller]
fn assert_determined(own: &Determination<F>, given: &[&str], checks: &[&str]) {
    let is_given = |path: &str| path.split('/').any(|part| given.contains(&part));
    assert_eq!(own.undetermined(is_given, None), BTreeSet::new());
    let families = own.families().into_iter().filter(|own| !is_given(own.0));
    let needless = families.filter(|&(_, row)| own.undetermined(is_given, Some(row)).is_empty());
    assert_eq!(Vec::from_iter(needless.map(|own| own.0)), checks);
}

fn sha2(function: HashFunction, encoding: HashEncoding) {
    let own = written(3, |b, bytes| {
        drop(Hasher::new(function, encoding).digest(b, &Message::fixed(bytes)))
    });
    assert_determined(&own, &[], &[]);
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
fn poseidon() {
    assert_determined(&written(5, |b, inputs| drop(Poseidon::new().digest(b, &inputs))), &[], &[]);
}

#[test]
fn an_automaton() {
    let step = |state: u8, byte: u8| (state + byte % 7) % 5;
    assert_determined(
        &written(40, |b, bytes| {
            drop(Automaton { start: 0, step: &step }.run(b, &bytes, [&|own| own == 1]))
        }),
        &[],
        &[],
    );
}

/// The bits determine their character, and no two sextets have the same. That they are bits is left
/// to the forged witnesses.
#[test]
fn a_base64_character() {
    let own = written(0, |b, _| {
        let character = b.secret("character", Size::Small(8)).into();
        json::sextets(b, &1.into(), &[character]);
    });
    assert_determined(&own, &["sextet"], &[]);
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
    assert_determined(&own, &[], &checks);
}

/// A read's shift has several spellings, so its bytes are taken as inputs here and below.
#[test]
fn a_cbor_token() {
    let own = written(41, |b, mut bytes| {
        let at = bytes.remove(0);
        let source = cbor::Source::new(b, &Message::fixed(bytes));
        cbor::Parser::new(&mut Context::default()).token(b, &source, &at, 4);
    });
    assert_determined(&own, &["select", "shifter"], &["definite length", "width"]);
}

#[test]
fn a_der_element() {
    let own = written(42, |b, mut bytes| {
        let mut rest = der::Span { start: bytes.remove(0), end: bytes.remove(0) };
        der::Reader::new(b, &mut Context::default(), Message::fixed(bytes)).any(b, &mut rest);
    });
    assert_determined(&own, &["select", "shifter"], &["length form"]);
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
