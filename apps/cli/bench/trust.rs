//! What roots, lists, a hidden issuer, pseudonyms and a second credential add to a presentation.

use std::time::Instant;

use heirloom::{
    CheckOptions, Credential, Error, KeySet, Predicate, PresentOptions, Presentation, PrivateKey,
    PublicKey, Request, Trust,
};
use p256::elliptic_curve::sec1::ToSec1Point;
use serde_json::{Value, json};

use super::credential::HOLDER;
use super::timing::{median, milliseconds};
use crate::support::Failure;

macro_rules! sample {
    ($name:literal) => {
        &include_bytes!(concat!("../../../examples/sample/state/", $name))[..]
    };
}

/// The members of a result that the table shows, and the width of each.
pub(super) const COLUMNS: [(&str, usize); 8] = [
    ("credential", 10),
    ("with", 26),
    ("constraints", 11),
    ("prove_ms", 8),
    ("verify_ms", 9),
    ("prove_ratio", 11),
    ("verify_ratio", 12),
    ("proof_bytes", 11),
];
const READ_EACH_TIME: &str = "that list, read each time";
const ISO: &str = "org.iso.18013.5.1";

/// For each format, the plain presentation and then each addition. They take turns, so that the
/// machine's drift cancels in the ratios. Keys, roots and lists are read beforehand, but for one row.
pub(super) fn measure(runs: u16) -> Result<Vec<Value>, Failure> {
    let (holder, signer) =
        (PrivateKey::parse(HOLDER)?, KeySet::parse(sample!("signers.pem"))?.keys()[0].clone());
    let (key, root) = (Trust::from(&signer), Trust::roots(sample!("root.pem"))?);
    let listed = key.clone().with_status(sample!("status.jwt"))?;
    let many = Trust::from(&[strangers(999)?, vec![signer]].concat()[..]);
    type Ask = fn(Request) -> Request;
    let formats: [(_, Ask, &[&str]); 2] = [
        (
            sample!("licence.mdoc"),
            |own| own.require([ISO, "age_over_18"], Predicate::Equal(true.into())),
            &[ISO, "family_name"],
        ),
        (
            sample!("identity.sdjwt"),
            |own| own.require("birthdate", Predicate::AtMost("2008-06-01".into())),
            &["family_name"],
        ),
    ];
    let mut results = Vec::new();
    for (file, ask, name) in formats {
        let blank = || Request::untimed("nonce", "https://shop.example");
        let under = |first: &[&str]| {
            first
                .iter()
                .chain(name)
                .copied()
                .fold(heirloom::ClaimPath::from([]), heirloom::ClaimPath::key)
        };
        let two = blank()
            .with_credential("id", ask)
            .with_credential("diploma", |own| own.reveal("degree"));
        let cases = [
            ("its issuer's key", &key, ask(blank())),
            ("a root", &root, ask(blank())),
            ("a list of 2^20", &listed, ask(blank()).require_not_revoked()),
            (READ_EACH_TIME, &key, ask(blank()).require_not_revoked()),
            ("hidden among 1,000 keys", &many, ask(blank()).with_hidden_issuer()),
            ("hidden under a root", &root, ask(blank()).with_hidden_issuer()),
            ("a key's pseudonym", &key, ask(blank()).with_pseudonym("scope")),
            ("a claim's pseudonym", &key, ask(blank()).with_pseudonym_from("scope", under(&[]))),
            (
                "a diploma, under a root",
                &root,
                two.require_same([under(&["id"]), ["diploma", "surname"].into()]),
            ),
        ];
        let (mut plain, options) = (None, PresentOptions::new().allow_linkable_pseudonym(true));
        for (position, (with, trust, request)) in cases.iter().enumerate() {
            let both = [file, sample!("diploma.sdjwt")];
            let files = if position + 1 == cases.len() { &both } else { &both[..1] };
            let run = |files: &[&[u8]], trust: &Trust, request: &Request| {
                let trust = || {
                    if request.checks_revocation() && *with == READ_EACH_TIME {
                        trust.clone().with_status(sample!("status.jwt"))
                    } else {
                        Ok(trust.clone())
                    }
                };
                let started = Instant::now();
                let held = files
                    .iter()
                    .map(|own| Credential::parse(own))
                    .collect::<Result<Vec<_>, _>>()?;
                let shown = heirloom::present_with(&held, trust()?, request, &[&holder], &options)?;
                let (bytes, proving, started) =
                    (shown.to_bytes(), started.elapsed(), Instant::now());
                heirloom::check_with(
                    trust()?,
                    request,
                    &Presentation::from_bytes(&bytes)?,
                    &CheckOptions::new(),
                )?;
                Ok::<_, Error>(([proving, started.elapsed()], shown, trust()?))
            };
            let (_, shown, lists) = run(files, trust, request)?;
            let format = *plain.get_or_insert(shown.format());
            let turns = (0..runs)
                .map(|_| Ok([run(&both[..1], &key, &cases[0].2)?.0, run(files, trust, request)?.0]))
                .collect::<Result<Vec<_>, Error>>()?;
            let [plain, own] = [0, 1].map(|case| {
                [0, 1].map(|side| median(turns.iter().map(|turn| turn[case][side]).collect()))
            });
            let ratio =
                |side: usize| (own[side].div_duration_f64(plain[side]) * 100.0).round() / 100.0;
            results.push(json!({
                "credential": format.to_string(),
                "with": with,
                "constraints": shown.constraints(lists, request)?,
                "prove_ms": milliseconds(own[0]),
                "verify_ms": milliseconds(own[1]),
                "prove_ratio": ratio(0),
                "verify_ratio": ratio(1),
                "proof_bytes": shown.to_bytes().len(),
            }));
        }
    }
    Ok(results)
}

fn strangers(count: usize) -> Result<Vec<PublicKey>, Error> {
    let points =
        std::iter::successors(Some(p256::ProjectivePoint::GENERATOR), |last| Some(last + last));
    points
        .take(count)
        .map(|point| PublicKey::from_p256(point.to_sec1_point(false).as_bytes()))
        .collect()
}
