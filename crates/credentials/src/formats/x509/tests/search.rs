//! The search for under-constrained values, on whole certificates. `docs/arguments/testing.md` describes it.

use heirloom_probe::{Depth, search, unlisted};

use super::*;
use crate::Predicate::*;
use crate::testing::{IDLE_TESTS, LOOSE_TESTS, Whole};

/// The ends of families' paths, and the test that breaks them with a forged witness.
const UNNOTICED: [(&[&str], &str); 25] = [
    // These judge signed bytes, and the search cannot sign others.
    (&["tag", "length form", "nothing follows"], "every_tag_and_length_is_checked"),
    (&["time/pattern"], "a_time_has_one_of_two_forms"),
    (
        &["has no other value", "a type is short", "a tag is one byte"],
        "a_second_value_cannot_be_hidden",
    ),
    (
        &["an entry is filled", "a type begins its entry"],
        "what_follows_a_value_is_no_attribute_and_hides_none",
    ),
    (
        &["constraints/occurs at most once", "constraints/points nowhere", "is not critical"],
        "a_forger_hides_neither_an_authority_nor_a_critical_extension",
    ),
    (&["claim/has the type"], "no_circuit_is_built_for_a_header_that_no_certificate_gives"),
    (&["claim/length fits"], "offsets_and_lengths_outside_the_signed_bytes_fail"),
    (&["date/length", "date/pattern"], "only_a_date_is_compared_as_one"),
    (&["an instant is known", "has a zone", "date/fraction"], "a_date_is_read_as_in_the_clear"),
    (
        &["whole code points", "carried"],
        "every_type_of_string_becomes_the_utf8_that_the_standard_library_gives",
    ),
    (&["continues a character", "is a character"], "a_name_that_is_not_unicode_meets_no_test"),
    (&["a name has its own form"], "no_name_hides_in_a_form_that_only_lenient_readers_take"),
    (&["zero past the end"], "offsets_and_lengths_outside_the_signed_bytes_fail"),
    (&["y is reduced"], "a_compressed_key_is_not_its_negative"),
    (
        &["extension/points nowhere"],
        "an_alternative_may_name_what_is_missing_but_not_be_chosen_then",
    ),
    (&["ends with"], "a_value_is_read_whole"),
    (&["message/ends once"], "the_only_flags_accepted_are_ones_then_zeros"),
    (&["message/length"], "a_length_beyond_the_capacity_is_rejected"),
    // An offset or a flag that is slightly wrong misreads what follows, so other rows object too.
    (&["is an entry"], "only_the_subjects_own_alternative_names_count"),
    (&["is a flag"], "a_unique_identifier_or_a_critical_flag_is_skipped_only_if_it_is_there"),
    (
        &[
            "no head was missed",
            "the end has come",
            "the end was not missed",
            "no head after the end",
        ],
        "the_walk_leaves_the_prover_no_choice",
    ),
    (
        &[
            "select/first word",
            "select/shift",
            "text length",
            "kept byte",
            "two length bytes",
            "has ended",
            "is a head",
            "header",
        ],
        "every_kind_of_value_is_pinned_by_its_own_row",
    ),
    // The two signatures, for the reasons that the statements of possession give.
    (
        &[
            "P-256 key/x",
            "nonce/x",
            "x squared",
            "y squared",
            "on the curve",
            "x is r + n",
            "rescale/doubled",
        ],
        "every_kind_of_prover_value_is_pinned",
    ),
    (
        &["equation/same x", "equation/same y"],
        "signature_on_another_digest_fails_the_equation_or_the_congruence",
    ),
    (&["r is below the order"], "nonce_beyond_the_order_is_provable_only_with_reduced_r"),
];

fn whole(own: Draft, request: Request, issuer: &Party, holder: Option<&Party>) -> Whole {
    let key = holder.map_or(own.key.clone(), spki);
    Whole::new(Draft { key, ..own }.encode(), request, issuer, holder)
}

fn every_predicate(issuer: &Party, holder: &Party) -> Whole {
    let mut own = Draft { validity: period("200101000000Z", "20600101000000Z"), ..draft() };
    own.subject.push(attribute(OU, "2001-02-03"));
    let request = (request().reveal(COMMON_NAME).reveal(HOSTS))
        .require(["subject", "O"], NotEqual("Exampl".into()))
        .require(["subject", "O"], In(vec!["Other".into(), "Example".into()]))
        .require(UNIT, Above("2000-01-01".into()))
        .require(HOSTS, Contains("b.test".into()))
        .require(EMAILS, EndsWith("@example.com".into()));
    whole(own, request, issuer, Some(holder))
}

/// The quick form has the suite with two Ed25519 keys, which no other format's has.
#[test]
fn no_predicate_on_a_certificate_leaves_a_value_to_the_prover() {
    every_predicate(&Party::ed25519(1), &Party::ed25519(2))
        .search("X.509, every predicate", LOOSE_TESTS);
}

#[test]
fn no_suite_leaves_a_value_of_a_certificate_to_the_prover() {
    let own = Draft { version: Vec::new(), ..draft_with_options() };
    let suites = if Depth::from_environment() == Depth::Full { 0..10 } else { 5..7 };
    for (suite, issuer, holder) in &Party::every_suite()[suites] {
        whole(own.clone(), request().reveal(HOSTS), issuer, holder.as_ref())
            .search(&format!("X.509, {suite}"), &[]);
    }
}

#[test]
fn no_kind_of_name_or_alternative_leaves_a_value_to_the_prover() {
    let own = Draft {
        subject: vec![der(SET, pair(OU, der(0x1e, b"\0\xf6")))],
        ..names::with_every_kind()
    };
    let paths = [
        Path::from(["subjectAltName", "UPN"]),
        ["subjectAltName", "IP"].into(),
        ["subjectAltName", "dirName", "CN"].into(),
    ];
    let request = paths.into_iter().fold(names::either("ö"), Request::reveal);
    whole(own, request, &Party::p256(1), None)
        .search("X.509, every name", &[LOOSE_TESTS, IDLE_TESTS].concat());
}

#[test]
fn deleting_a_family_from_a_certificates_circuit_is_noticed() {
    every_predicate(&Party::p256(1), &Party::p256(2)).run::<heirloom_curves::fields::P256Base>(
        |circuit, inputs| {
            let report = search(circuit, &inputs, Depth::Quick).unwrap();
            let unnoticed = report.unnoticed();
            let listed =
                Vec::from_iter(UNNOTICED.iter().flat_map(|(families, _)| *families).copied());
            assert_eq!(unlisted(unnoticed.clone(), &listed), [""; 0]);
            let is_noticed = |family: &&str| unlisted(unnoticed.clone(), &[family]) == unnoticed;
            assert_eq!(Vec::from_iter(listed.into_iter().filter(is_noticed)), [""; 0]);
        },
    );
}
