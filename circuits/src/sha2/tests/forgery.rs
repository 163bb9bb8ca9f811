use ark_ff::{AdditiveGroup, Field};
use heirloom_r1cs::{Builder, Failure, Inputs, Size, Var, Wire};

use super::{ENCODINGS, F, HashEncoding, HashFunction, Preimage, native, sample, variants};
use crate::sha2::bits::{choice_row, majority_row, xor2_row, xor3_row};

const WORD_SIZES: [HashFunction; 2] = [HashFunction::Sha256, HashFunction::Sha512];

fn flip(bit: F) -> F {
    F::ONE - bit
}

impl Preimage {
    /// The first, a middle and the last wire called `name`.
    fn some_wires(&self, name: &str) -> [Wire; 3] {
        let wires = self.circuit.wires(name);
        assert!(!wires.is_empty(), "no wire is called {name}");
        [wires[0], wires[wires.len() / 3], wires[wires.len() - 1]]
    }

    /// What fails when `wires` are forged, apart from the claimed digest.
    fn forged(&self, wires: &[Wire], forge: fn(F) -> F) -> Vec<Failure<F>> {
        let mut inputs = self.honest(b"abc");
        wires.iter().for_each(|&wire| inputs.forge(wire, forge));
        let mut failures = self.failures(inputs.clone());
        failures.retain(|failure| !failure.is("claim"));
        // One instance of a template is enough for this, and it is slow.
        if wires[0].instance() == 0 {
            self.assert_tables_object(inputs, &failures);
        }
        failures
    }

    /// The honest hint doubles the inverse of a query that is outside its table, to name the place.
    /// A cheat gives the true inverse, and then only the table's sum stands in the way.
    fn assert_tables_object(&self, mut inputs: Inputs<'_, F>, failures: &[Failure<F>]) {
        let lookups = failures.iter().filter(|failure| failure.is("inverse"));
        let spoiled: Vec<F> = lookups.map(|failure| failure.sides()[0]).collect();
        if spoiled.is_empty() {
            return;
        }
        let witness = self.circuit.simulate(inputs.clone()).unwrap();
        for wire in self.circuit.wires("inverse") {
            if spoiled.contains(&witness.get(wire)) {
                inputs.forge(wire, |inverse| inverse / F::from(2));
            }
        }
        let left = self.failures(inputs);
        assert!(!left.iter().any(|failure| failure.is("inverse")), "{left:?}");
        assert!(
            left.iter().any(|failure| failure.is_in("tables") && failure.is("sum")),
            "{left:?}"
        );
    }

    fn assert_caught(&self, name: &str, forge: fn(F) -> F, gadget: &str) {
        for wire in self.some_wires(name) {
            let failures = self.forged(&[wire], forge);
            let caught = failures.iter().any(|failure| failure.is_in(gadget));
            assert!(caught, "{name} passed {gadget}: {failures:?}");
        }
    }
}

#[test]
fn each_bitwise_row_admits_only_its_result() {
    type Row = fn(&mut Builder<F>, [Var<F>; 3], Var<F>);
    type Truth = fn([i64; 3]) -> i64;
    let rows: [(Row, Truth); 4] = [
        (|b, [x, y, _], z| xor2_row(b, [x, y], z), |[x, y, _]| x ^ y),
        (xor3_row, |[x, y, w]| x ^ y ^ w),
        (majority_row, |[x, y, w]| (x + y + w) / 2),
        (choice_row, |[e, f, g]| if e == 1 { f } else { g }),
    ];
    for (row, truth) in rows {
        let mut b = Builder::new();
        let [x, y, w, z] = [(); 4].map(|()| b.secret("bit", Size::Bit));
        row(&mut b, [x, y, w], z);
        let circuit = b.finish().unwrap();
        for bits in (0..8).map(|n| [n & 1, n >> 1 & 1, n >> 2]) {
            // The row is linear in `z`: with one root and one other value, it has no second root.
            for result in -1..=2 {
                let mut inputs = circuit.inputs();
                [x, y, w].into_iter().zip(bits).for_each(|(var, bit)| inputs.set(var, bit));
                inputs.set(z, result);
                assert_eq!(circuit.failures(inputs).unwrap().is_empty(), result == truth(bits));
            }
        }
    }
}

#[test]
fn a_flipped_bit_breaks_its_own_row_alone() {
    let results = ["schedule/sigma0/xor", "schedule/sigma1/xor", "round/sigma0/xor"];
    let results = results.into_iter().chain(["round/sigma1/xor", "choice", "vote"]);
    let mut cases: Vec<_> = results.map(|name| (name.to_owned(), name.to_owned())).collect();
    for word in ["state", "w", "a", "e"] {
        cases
            .extend(["bit", "carry"].map(|part| (format!("{word}/{part}"), format!("{word}/sum"))));
    }
    cases.push(("bytes/bit".into(), "bytes/byte".into()));
    cases.push(("digest/word/bit".into(), "digest/word/sum".into()));
    for function in WORD_SIZES {
        let preimage = Preimage::new(function, HashEncoding::Bits, 8);
        for (name, row) in &cases {
            for wire in preimage.some_wires(name) {
                let failures = preimage.forged(&[wire], flip);
                assert!(failures.len() == 1 && failures[0].is(row), "{name}: {failures:?}");
            }
        }
    }
}

#[test]
fn word_and_carry_bits_must_be_boolean() {
    for encoding in [HashEncoding::Bits, HashEncoding::Words] {
        let preimage = Preimage::new(HashFunction::Sha256, encoding, 8);
        let words = ["state/bit", "bytes/bit", "w/bit", "a/bit", "e/bit", "digest/word/bit"];
        for name in words.into_iter().chain(["state/carry", "w/carry", "a/carry", "e/carry"]) {
            preimage.assert_caught(name, |bit| bit + F::from(2), name);
        }
    }
}

#[test]
fn a_limb_outside_its_table_fails_its_lookup() {
    let words = ["state", "bytes", "w", "a", "e"];
    let results = ["schedule/sigma0", "schedule/sigma1", "round/sigma0", "round/sigma1"];
    let results = results.into_iter().chain(["choose", "majority"]);
    for function in WORD_SIZES {
        let preimage = Preimage::new(function, HashEncoding::Lookup, 8);
        let caught = |gadget: &str, name: &str, row: &str| {
            let (name, row) = (format!("{gadget}/{name}"), format!("{gadget}/{row}"));
            preimage.assert_caught(&name, |limb| limb + F::from(2), &row);
        };
        for gadget in words.into_iter().chain(results.clone()) {
            caught(gadget, "dense", "limb");
            caught(gadget, "sparse", "limb");
        }
        results.clone().chain(["and"]).for_each(|gadget| caught(gadget, "rest", "rest"));
        caught("and", "sparse", "sparse");
        caught("w", "bit", "bit");
        // The other words have one-bit limbs only where two of their cuts are neighbours.
        let has_bits = |word: &&str| !preimage.circuit.wires(&format!("{word}/bit")).is_empty();
        let others = ["state", "bytes", "a", "e"].into_iter().filter(has_bits);
        others.for_each(|word| caught(word, "bit", "bit"));
    }
}

#[test]
fn a_wrong_limb_from_the_right_table_fails_its_equation() {
    let sums = ["w", "a", "e"].map(|word| (word, "carry"));
    let splits = ["schedule/sigma0", "round/sigma1", "choose", "majority"].map(|op| (op, "split"));
    for function in WORD_SIZES {
        let preimage = Preimage::new(function, HashEncoding::Lookup, 8);
        let others = [("state", "carry"), ("bytes", "sum")];
        for (gadget, row) in sums.into_iter().chain(splits).chain(others) {
            let [dense, sparse] =
                ["dense", "sparse"].map(|form| preimage.some_wires(&format!("{gadget}/{form}")));
            for pair in dense.into_iter().zip(sparse) {
                // Zero and one are their own sparse forms, so the pair stays in its table.
                let other = |limb| F::from(limb == F::ZERO);
                let failures = preimage.forged(&<[Wire; 2]>::from(pair), other);
                let row = format!("{gadget}/{row}");
                assert!(failures.iter().any(|failure| failure.is_in(&row)), "{row}: {failures:?}");
                assert!(!failures.iter().any(|failure| failure.is_in("limb")), "{failures:?}");
            }
        }
        for name in ["and/sparse", "and/rest"] {
            preimage.assert_caught(name, |limb| F::from(limb == F::ZERO), "and/split");
        }
    }
}

#[test]
fn the_state_between_blocks_and_the_selected_state_are_pinned() {
    for (function, encoding) in variants() {
        let preimage = Preimage::new(function, encoding, 130);
        preimage.assert_caught("next state", |word| word + F::ONE, "block/next state");
        preimage.assert_caught("selected", |word| word + F::ONE, "digest/selected");
        preimage.assert_caught("selected", |_| F::ZERO, "digest/selected");
    }
}

#[test]
fn hashing_proves_that_bytes_are_bytes() {
    for encoding in ENCODINGS {
        let preimage = Preimage::new(HashFunction::Sha256, encoding, 8);
        // The word that the first two bytes spell stays the same.
        let (bytes, mut inputs) = (preimage.circuit.wires("message/byte"), preimage.honest(b"abc"));
        inputs.forge(bytes[0], |byte| byte - F::ONE);
        inputs.forge(bytes[1], |byte| byte + F::from(256));
        assert!(preimage.failures(inputs).iter().any(|failure| failure.is_in("bytes/byte")));
    }
}

#[test]
fn no_other_length_gives_the_digest() {
    for encoding in ENCODINGS {
        let preimage = Preimage::new(HashFunction::Sha256, encoding, 70);
        let length = preimage.circuit.wires("message/length")[0];
        let cases =
            [(0, "zero past the end"), (54, "zero past the end"), (56, "claim"), (71, "length")];
        for (forged, row) in cases.into_iter().chain([(-1, "length")]) {
            let mut inputs = preimage.honest(&[b'a'; 55]);
            inputs.forge(length, move |_| F::from(forged));
            let failures = preimage.failures(inputs);
            assert!(failures.iter().any(|failure| failure.is(row)), "{forged}: {failures:?}");
        }
    }
}

#[test]
fn bytes_in_the_unhashed_tail_are_rejected() {
    let preimage = Preimage::new(HashFunction::Sha256, HashEncoding::Words, 100);
    let signed = sample(10);
    let mut inputs = preimage.claiming(&signed, &native(HashFunction::Sha256, &signed));
    // This byte is in a block after the last, so the digest stays right.
    inputs.forge(preimage.circuit.wires("message/byte")[90], |_| F::from(b'x'));
    let failures = preimage.failures(inputs);
    assert!(failures.len() == 1 && failures[0].is("zero past the end"), "{failures:?}");
}

#[test]
fn each_of_the_three_equations_pins_its_word_and_its_carries() {
    for function in WORD_SIZES {
        let preimage = Preimage::new(function, HashEncoding::Words, 8);
        let mut cases = vec![("schedule/gates".to_owned(), "schedule/gates".to_owned())];
        cases.push(("round/gates".into(), "round/gates".into()));
        for word in ["w", "a", "e"] {
            let middle = (function == HashFunction::Sha512).then_some("middle carry");
            let parts = ["bit", "carry"].into_iter().chain(middle);
            cases.extend(parts.map(|part| (format!("{word}/{part}"), format!("{word}/sum"))));
        }
        for (name, row) in &cases {
            for wire in preimage.some_wires(name) {
                let failures = preimage.forged(&[wire], flip);
                assert!(failures.len() == 1 && failures[0].is(row), "{name}: {failures:?}");
            }
        }
    }
}

#[test]
fn a_word_and_its_carry_cannot_trade_a_value_that_is_no_bit() {
    let preimage = Preimage::new(HashFunction::Sha256, HashEncoding::Words, 8);
    for word in ["w", "a", "e"] {
        let [bits, carries] =
            ["bit", "carry"].map(|own| preimage.circuit.wires(&format!("{word}/{own}")));
        let mut inputs = preimage.honest(b"abc");
        inputs.forge(bits[31], |bit| bit + F::from(2));
        inputs.forge(carries[0], |bit| bit - F::ONE);
        let failures = preimage.failures(inputs);
        assert!(failures[0].is(&format!("{word}/bit")), "{failures:?}");
    }
}

/// The trace of another function, whose values have the same places, passes all but the gates.
#[test]
fn a_trace_with_a_wrong_rotation_breaks_its_equation() {
    use crate::sha2::function::{Move, Shape};
    use crate::sha2::{bits::BitWords, gates::GateWords, rounds};

    let build = |shape: &Shape| {
        let mut b = Builder::<F>::new();
        let words = GateWords(BitWords { word_bits: 32 });
        let block = b.template("block", |b| rounds::compress(b, shape, &words));
        b.call(block, &Vec::from_iter((1..=8 + 64).map(|value| (3 * value).into())));
        b.finish().unwrap()
    };
    let right = HashFunction::Sha256.shape();
    let circuit = build(right);
    for (sigma, row) in ["a/sum", "e/sum", "w/sum", "w/sum"].into_iter().enumerate() {
        let mut sigmas = [right.big_sigma, right.small_sigma];
        sigmas[sigma / 2][sigma % 2][0] = Move::Rotate(5);
        let wrong = build(&Shape { big_sigma: sigmas[0], small_sigma: sigmas[1], ..*right });
        let failures = circuit.check(&wrong.simulate(wrong.inputs()).unwrap());
        assert!(failures.iter().any(|own| own.is(row)), "{sigma}: {failures:?}");
        assert!(failures.iter().all(|own| own.is(row) || own.is("gates")), "{failures:?}");
    }
}

#[test]
fn the_state_after_a_block_past_the_length_is_no_digest() {
    let preimage = Preimage::new(HashFunction::Sha256, HashEncoding::Words, 100);
    let witness = preimage.circuit.simulate(preimage.honest(b"abc")).unwrap();
    let after_second = witness.get(preimage.circuit.wires("next state")[8]);
    let mut inputs = preimage.honest(b"abc");
    inputs.forge(preimage.circuit.wires("digest/selected")[0], move |_| after_second);
    assert!(preimage.failures(inputs)[0].is("digest/selected"));
}
