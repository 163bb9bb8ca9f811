//! Sizes and rows, against the paper's.

use ark_bls12_381::Fr;
use heirloom_circuits::HashEncoding::{Bits, Lookup};
use heirloom_curves::{Ed25519, P256};
use heirloom_lookups::Costs;

use super::{Rig, Subject};
use crate::Sidecar;

const MIRAGE_PROOF_LEN: usize = 240;

#[test]
fn proofs_on_mirage_are_within_the_papers_sizes() {
    let totals = [Sidecar::<P256, Fr>::LEN, Sidecar::<Ed25519, Fr>::LEN];
    let totals = totals.map(|len| len + MIRAGE_PROOF_LEN);
    assert_eq!(totals, [433, 432]);
    assert!(totals[0] <= 550 && totals[1] <= 650);
}

fn assert_rows<G: Subject>(capacity: usize, most: usize) {
    let rows = Rig::<G, Fr>::new(capacity, Lookup, &Costs::ROWS).circuit.rows();
    println!("{} at {capacity} bytes: {rows} rows", G::NAME);
    assert!(rows <= most);
}

#[test]
fn short_messages_take_no_more_rows_than_the_papers_code() {
    assert_rows::<P256>(64, 44_995);
    assert_rows::<Ed25519>(64, 72_587);
}

#[test]
fn long_messages_are_within_five_percent_of_the_papers_rows() {
    assert_rows::<P256>(1988, 234_000 * 105 / 100);
    assert_rows::<Ed25519>(2048, 344_000 * 105 / 100);
}

fn assert_needs_no_challenge<G: Subject>() {
    let rig = Rig::<G, Fr>::new(64, Bits, &Costs::BITS_ONLY);
    println!("{} in bits: {} rows", G::NAME, rig.circuit.rows());
    assert_eq!(rig.circuit.challenges(), 0);
    rig.assert_satisfied(&rig.prove(G::sign(1)));
}

#[test]
fn circuits_in_bits_suit_plain_groth16() {
    assert_needs_no_challenge::<P256>();
    assert_needs_no_challenge::<Ed25519>();
}
