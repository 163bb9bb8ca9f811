//! The search for under-constrained values, on whole mdocs. `docs/testing.md` describes it.

use heirloom_probe::Depth;

use super::*;
use crate::Predicate::*;
use crate::testing::{IsOdd, LOOSE_TESTS, Party, Whole};

fn bound_to(draft: Draft, holder: Option<&Party>) -> Draft {
    let key = match holder.map(Party::coordinates).as_deref() {
        Some(&[x, y]) => {
            map([(1, 2.into()), (-1, 1.into()), (-2, x[..].into()), (-3, y[..].into())])
        }
        Some(&[x]) => map([(1, 1.into()), (-1, 6.into()), (-2, x[..].into())]),
        _ => return draft,
    };
    draft.member(DEVICE_KEY_INFO, map([(DEVICE_KEY, key)]))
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
    let count = if Depth::from_environment() == Depth::Full { 6 } else { 1 };
    let algorithms = ["SHA-256", "SHA-512", "SHA-384"].into_iter().cycle().zip(0..count);
    for ((suite, issuer, holder), (algorithm, seed)) in Party::every_suite().iter().zip(algorithms)
    {
        let draft = Draft { encoder: Encoder::wild(seed), algorithm, ..Draft::new() };
        let mdoc = bound_to(draft.element("a", vec![1u8, 2]), holder.as_ref()).issue();
        Whole::new(mdoc, request().reveal(iso("a")), issuer, holder.as_ref())
            .search(&format!("mdoc, {suite}"), &[]);
    }
}
