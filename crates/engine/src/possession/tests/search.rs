//! The search for under-constrained values, on whole statements. `docs/arguments/testing.md` describes it.

use std::collections::BTreeSet;

use heirloom_curves::fields::{Ed25519Base, P256Base};
use heirloom_mirage::Fr;
use heirloom_probe::{Depth, assert_pinned, search, unlisted};
use heirloom_r1cs::{Circuit, Inputs};

use super::*;
use crate::Backend::{self, Dorian, Groth16, Mirage};
use crate::HashEncoding::{Bits, Lookup};
use crate::Method::{self, Direct, Sidecar};
use crate::signature::CircuitField;

type Choice = (Algorithm, Backend, Method, HashEncoding);

/// Beside the two statements whose constraints are deleted, which are searched there.
const QUICK: [Choice; 5] = [
    (EdDsa, Dorian, Direct, Bits),
    (Ps256, Dorian, Direct, Bits),
    (Es256, Dorian, Sidecar, Bits),
    (EdDsa, Dorian, Sidecar, Bits),
    (Es256, Mirage, Sidecar, Lookup),
];

/// Public inputs that the verifier derives from a sidecar's blinded point, and nothing reads.
const UNREAD: [&str; 2] = ["sidecar/Ed25519 key/low", "sidecar/Ed25519 key/high"];

/// A family of constraints, and the test that breaks it with a forged witness.
type Covered = (&'static str, &'static str);

/// The message, and the keys that the verifier supplies.
const INPUTS: [&str; 4] = ["message/byte", "message/length", "P-256 key/y", "modulus"];

const REVEALED: &str = "revealed_bytes_must_be_the_signed_ones_and_lie_inside_the_message";

/// Any one change of the message also spoils its length's row or the signature.
const OF_THE_MESSAGE: [Covered; 3] = [
    ("message/ends once", "the_only_flags_accepted_are_ones_then_zeros"),
    ("message/zero past the end", "bytes_in_the_unhashed_tail_are_rejected"),
    ("reveal/inside the message", REVEALED),
];

fn every_statement() -> Vec<Choice> {
    let mut all = Vec::new();
    for algorithm in [Es256, EdDsa, Rs256, Ps256, Rs512, Ps384] {
        for &backend in Backend::ALL {
            for &method in Method::ALL {
                all.extend(
                    HashEncoding::ALL.iter().map(|&hash| (algorithm, backend, method, hash)),
                );
            }
        }
    }
    all.retain(|&(algorithm, backend, method, hash)| {
        !(algorithm.is_rsa() && method == Sidecar
            || backend == Groth16 && hash == Lookup
            || backend != Dorian && hash == HashEncoding::Words)
    });
    all
}

/// Runs `test` on an honest witness for three bytes of four, one of them revealed.
fn with_witness<F: CircuitField>(
    (algorithm, backend, method, hash): Choice,
    test: impl for<'c> FnOnce(&'c Circuit<F>, &Inputs<'c, F>),
) {
    let (message, revealed) = (b"abc", &[Revealed { start: 1, bytes: b"b".into() }]);
    let (key, signature) = sign(algorithm, 0, message);
    let options = ProveOptions::new().backend(backend).method(method).hash_encoding(hash);
    let shape = shape(&key, algorithm, message.len(), &options.capacity(4).reveal(1..2));
    let built = Built::<_, F>::new(&shape).unwrap();
    let public = Public { key: &key, revealed };
    let secret = Witness { message, signature: &unchecked(algorithm, &signature) };
    let inputs = built.inputs(public, secret, &mut Transcript::new(b"test"));
    test(&built.circuit, &inputs.unwrap().0);
}

fn assert_nothing_is_free<F: CircuitField>(choice: Choice) {
    let name = format!("{choice:?}");
    with_witness::<F>(choice, |circuit, inputs| assert_pinned(&name, circuit, inputs, &UNREAD));
}

/// Always at the quick depth, on a statement whose witness is the same in every run.
fn assert_deletions_are_noticed<F: CircuitField>(
    choice: Choice,
    chosen: &[&str],
    unnoticed: &[Covered],
) {
    with_witness::<F>(choice, |circuit, inputs| {
        let report = search(circuit, inputs, Depth::Quick).unwrap();
        assert_eq!(Vec::from_iter(report.free()), [""; 0]);
        let undefended = unlisted(report.chosen(), &[&INPUTS, chosen].concat());
        assert_eq!(undefended, [""; 0], "no row of their own defends these");
        let listed = OF_THE_MESSAGE.iter().chain(unnoticed).map(|(family, _)| *family);
        assert_eq!(BTreeSet::from_iter(report.unnoticed()), listed.collect());
    });
}

#[test]
fn no_statement_leaves_a_value_to_the_prover() {
    let is_full = Depth::from_environment() == Depth::Full;
    for choice in if is_full { every_statement() } else { QUICK.into() } {
        match choice {
            (EdDsa, Dorian, ..) => assert_nothing_is_free::<Ed25519Base>(choice),
            (_, Dorian, ..) => assert_nothing_is_free::<P256Base>(choice),
            _ => assert_nothing_is_free::<Fr>(choice),
        }
    }
}

#[test]
fn deleting_a_family_from_es256_in_bits_is_noticed() {
    let secrets = ["ecdsa/r", "ecdsa/t", "ecdsa/v", "ecdsa/w", "nonce/y"];
    let each_kind = "every_kind_of_prover_value_is_pinned";
    let (off_curve, other_digest) = (
        "identity_and_off_curve_points_are_refused",
        "signature_on_another_digest_fails_the_equation_or_the_congruence",
    );
    let unnoticed = [
        // On a valid point, the curve's equation and the squares in it stand in for each other.
        ("P-256 key/x squared", each_kind),
        ("P-256 key/y squared", each_kind),
        ("ecdsa/nonce/x", each_kind),
        ("ecdsa/nonce/x squared", each_kind),
        ("ecdsa/nonce/y squared", each_kind),
        ("ecdsa/nonce/on the curve", off_curve),
        // Either coordinate refuses a wrong point that is near the right one.
        ("ecdsa/equation/same x", other_digest),
        ("ecdsa/equation/same y", other_digest),
        // The ladder's last value, which the equation's own rows read.
        ("ecdsa/joint ladder/parity/selected x", each_kind),
        // Flags for rare signatures, which other rows hold at zero for an ordinary one.
        ("ecdsa/nonce/x is r + n", each_kind),
        ("ecdsa/rescale/doubled", each_kind),
        // Only a distant witness breaks it.
        ("ecdsa/r is below the order", "nonce_beyond_the_order_is_provable_only_with_reduced_r"),
    ];
    let choice = (Es256, Dorian, Direct, Bits);
    assert_deletions_are_noticed::<P256Base>(choice, &secrets, &unnoticed);
}

#[test]
fn deleting_a_family_from_rs256_with_lookups_is_noticed() {
    let secrets = ["rsa/signature"];
    // Each feeds a value that follows it, and the next row objects: the carries of a big number,
    // the second factor of a lookup, or a table's sum.
    let relayed = ["below the modulus/gap", "congruence/quotient", "dense", "count"];
    let (argument, limbs) = (
        "every_value_of_the_argument_is_pinned_by_its_own_constraint",
        "a_limb_outside_its_table_fails_its_lookup",
    );
    let unnoticed = [
        // The padding's comparison reads the same bits.
        ("sha2/digest/word/sum", "a_flipped_bit_breaks_its_own_row_alone"),
        // A word's other limbs are held by lookups, so its sum settles a one-bit limb.
        ("sha2/block/state/bit", limbs),
        ("sha2/block/schedule/bytes/bit", limbs),
        ("sha2/block/schedule/w/bit", limbs),
        ("sha2/block/round/a/bit", limbs),
        // The family has one row here, and a table's sum settles one missing term.
        ("rsa/signature/range 2/inverse", argument),
        ("rsa/below the modulus/gap/range 2/inverse", argument),
        ("tables/sparse 8/partial sum", argument),
    ];
    let (choice, chosen) = ((Rs256, Mirage, Direct, Lookup), [&secrets[..], &relayed].concat());
    assert_deletions_are_noticed::<Fr>(choice, &chosen, &unnoticed);
}
