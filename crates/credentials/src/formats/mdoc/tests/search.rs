//! The search for under-constrained values, on whole mdocs. `docs/arguments/testing.md` describes it.

use heirloom_probe::Depth;

use super::*;
use crate::Predicate::*;
use crate::testing::{IDLE_TESTS, IsOdd, LOOSE_TESTS, Whole};

fn bound_to(draft: Draft, holder: Option<&Party>) -> Draft {
    holder
        .into_iter()
        .fold(draft, |draft, own| draft.member(DEVICE_KEY_INFO, map([(DEVICE_KEY, cose_key(own))])))
}

#[test]
fn no_predicate_on_an_mdoc_leaves_a_value_to_the_prover() {
    let mixed = Cbor::Array(vec![map([("k", Cbor::Null), ("f", 1.5.into())]), "FR".into()]);
    let mdoc = (Draft::new().element("l", mixed).element("n", 181).element("b", true))
        .element("t", tagged(0, "2021-03-04T05:06:07Z"));
    let request = (request().reveal(iso("l")).require(iso("l"), Contains("FR".into())))
        .require(iso("n"), Equal(181.into()))
        .require(iso("n"), Above((-1).into()))
        .require(iso("n"), In(vec![180.into(), 181.into()]))
        .require(iso("n"), IsOdd)
        .require(iso("b"), NotEqual(false.into()))
        .require(iso("t"), AtMost("2021-03-04".into()))
        .require(iso("t"), Below("2021-03-04T05:06:08Z".into()))
        .require(iso("t"), NotEqual("x".into()))
        .require(iso("t"), EndsWith("Z".into()));
    Whole::new(mdoc.issue(), request, &Party::p256(1), None)
        .search("mdoc, every predicate", LOOSE_TESTS);
}

/// Each is in another encoding, and the digest algorithms take turns.
#[test]
fn no_suite_leaves_a_value_of_an_mdoc_to_the_prover() {
    let count = if Depth::from_environment() == Depth::Full { 10 } else { 1 };
    let algorithms = ["SHA-256", "SHA-512", "SHA-384"].into_iter().cycle().zip(0..count);
    for ((suite, issuer, holder), (algorithm, seed)) in Party::every_suite().iter().zip(algorithms)
    {
        let draft = Draft { encoder: Encoder::wild(seed), algorithm, ..Draft::new() };
        let mdoc = bound_to(draft.element("a", vec![1u8, 2]), holder.as_ref()).issue();
        Whole::new(mdoc, request().reveal(iso("a")), issuer, holder.as_ref())
            .search(&format!("mdoc, {suite}"), &[]);
    }
}

#[test]
fn no_path_alternative_mask_or_transcript_leaves_a_value_to_the_prover() {
    let born = map([("approximate_mask", "00000011".into()), ("birth_date", "2008-01-01".into())]);
    let drives = Cbor::Array(vec![Cbor::Null, map([("code", "B".into())])]);
    let mdoc = Draft::new().element("birth_date", born).element("drives", drives).issue();
    let request = paths::either("B").require(iso("birth_date"), Above("2000-01-01".into()));
    let request = request.with_session_transcript([0x83, 0xf6, 0xf6, 0x80]);
    // The messages that the device did not sign are the verifier's, like idle operands.
    let harmless = [LOOSE_TESTS, IDLE_TESTS, &["holder/message"]].concat();
    Whole::new(mdoc, request, &Party::p256(1), Some(&Party::p256(1)))
        .search("mdoc, paths", &harmless);
}
