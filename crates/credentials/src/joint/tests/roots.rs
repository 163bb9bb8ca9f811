use heirloom_claims::der::tag;
use heirloom_core::key::EcCurve;

use super::*;

#[test]
fn every_format_presents_with_only_its_root() {
    let (root, other) =
        (Actor::root(Party::on(EcCurve::P384), Profile::authority("Root", 1)), root(9));
    let middle = root.certify(Party::rsa(), Profile::authority("Middle", 0));
    let (signer, trust) = (signer_under(&middle, Profile::signer()), roots(&[&other, &root]));
    let claims =
        proved(&licence(&signer, None), &trust, &request().reveal([ISO, "issuing_country"]));
    let own = &claims.credentials()[0];
    assert_eq!([own.issuer, own.root], [&signer, &root].map(|own| Some(own.key().fingerprint())));
    for held in [token(&signer, json!({})), certificate(&middle, &[1]), certificate(&root, &[1])] {
        let pending = honest(&held, &trust, &request());
        assert_rejected(begin(&held, &roots(&[&other]), &request()), "root");
        assert_rejected(read_by(&roots(&[&other]), &request(), &pending), "root");
    }
}

/// A holder who trusts the signer's bare key skips the chain's checks, and then shows the chain.
#[track_caller]
fn assert_both_refuse(
    make: impl Fn(&Actor) -> Credential,
    signer: &Actor,
    root: &Actor,
    words: &str,
) {
    let (held, trust) = (make(signer), roots(&[root]));
    assert_rejected(begin(&held, &trust, &request()), words);
    let mut pending = begin(&held, &(&signer.key()).into(), &request()).unwrap();
    pending.joint.parts[0].header.chain = signer.certificates.clone();
    assert_rejected(read_by(&trust, &request(), &pending), words);
}

#[test]
fn a_signer_must_be_valid_and_for_documents() {
    let unknown = extension("1.2.3.4", true, der(5, []));
    for (profile, words) in [
        (Profile { purposes: vec![READER], ..Profile::signer() }, "is not for signing documents"),
        (
            Profile { purposes: vec!["2.5.29.37.0"], ..Profile::signer() },
            "is not for signing documents",
        ),
        (Profile { years: [2019, 2023], ..Profile::signer() }, "expired"),
        (Profile { years: [2024, 2030], ..Profile::signer() }, "not valid before"),
        (Profile { usage: 0x20, ..Profile::signer() }, "lacks digitalSignature"),
        (Profile { others: vec![unknown], ..Profile::signer() }, "critical extension"),
    ] {
        assert_both_refuse(
            |own| token(own, json!({})),
            &signer_under(&root(8), profile),
            &root(8),
            words,
        );
    }
    let reader = token(
        &signer_under(&root(8), Profile { purposes: vec![READER], ..Profile::signer() }),
        json!({}),
    );
    honest(&reader, &roots(&[&root(8)]).with_signer_purpose(READER).unwrap(), &request());
    assert_unusable(roots(&[&root(8)]).with_signer_purpose("reader"), "no object identifier");
}

#[test]
fn only_an_authority_with_room_certifies() {
    let names = extension("2.5.29.30", false, sequence(&[]));
    let middle = || Profile::authority("Middle", 0);
    for (top, profile, words) in [
        (1, Profile { constraints: Vec::new(), ..middle() }, "not an authority's"),
        (1, Profile { usage: SIGNS, ..middle() }, "lacks keyCertSign"),
        (1, Profile { years: [2019, 2023], ..middle() }, "expired"),
        (1, Profile { others: vec![names], ..middle() }, "constrains names"),
        (0, middle(), "no path so long"),
    ] {
        let root = Actor::root(Party::p256(8), Profile::authority("Root", top));
        let middle = root.certify(Party::p256(7), profile);
        assert_both_refuse(
            |own| token(own, json!({})),
            &signer_under(&middle, Profile::signer()),
            &root,
            words,
        );
        assert_both_refuse(|own| certificate(own, &[1]), &middle, &root, words);
    }
    let expired = Actor::root(
        Party::p256(8),
        Profile { years: [2019, 2023], ..Profile::authority("Root", 0) },
    );
    // The credential's own copy of the root is valid, and counts for nothing.
    assert_both_refuse(
        |own| token(own, json!({})),
        &signer_under(&root(8), Profile::signer()),
        &expired,
        "expired",
    );
}

#[test]
fn a_chain_needs_its_names_and_its_signatures() {
    let renamed = |name| Actor { profile: Profile::authority(name, 2), ..root(8) };
    honest(
        &token(&signer_under(&renamed("  rOOT "), Profile::signer()), json!({})),
        &roots(&[&root(8)]),
        &request(),
    );
    for parent in [renamed("Other"), root(9)] {
        assert_both_refuse(
            |own| token(own, json!({})),
            &signer_under(&parent, Profile::signer()),
            &root(8),
            "none of the trusted roots",
        );
    }
    // A true chain beside another key's signature.
    let (signer, trust) = (signer_under(&root(8), Profile::signer()), roots(&[&root(8)]));
    let stranger = Actor { party: Party::p256(3).into(), ..signer };
    assert_rejected(
        begin(&token(&stranger, json!({})), &trust, &request()),
        "neither a certificate",
    );
    let mut pending = begin(&token(&stranger, json!({})), &keys([3]), &request()).unwrap();
    pending.joint.parts[0].header.chain = stranger.certificates.clone();
    assert_rejected(read_by(&trust, &request(), &pending), "another issuer");
}

#[test]
fn certificates_that_name_one_another_end_the_search() {
    let mut all =
        vec![Actor::root(Party::p256(1), Profile::authority("Loop", 9)).certificates.remove(0); 8];
    let signer = Actor { certificates: [&all[..], &[Vec::new()]].concat(), ..issuer(1) };
    assert_rejected(
        begin(&token(&signer, json!({})), &roots(&[&root(8)]), &request()),
        "none of the trusted roots",
    );
    all.extend([all[0].clone(), Vec::new()]);
    assert_unusable(
        begin(
            &token(&Actor { certificates: all, ..signer }, json!({})),
            &roots(&[&root(8)]),
            &request(),
        ),
        "limit of 8",
    );
}

#[test]
fn an_mdocs_signer_is_of_its_roots_place_and_was_valid_when_it_signed() {
    for (profile, words) in [
        (Profile::signer().named("C", "DE"), "country or its state"),
        (Profile::signer().named("ST", "US-NY"), "country or its state"),
        (Profile { usage: SIGNS | CERTIFIES, ..Profile::signer() }, "signs certificates"),
    ] {
        assert_both_refuse(
            |own| licence(own, None),
            &signer_under(&root(8), profile),
            &root(8),
            words,
        );
    }
    let late = signer_under(&root(8), Profile { years: [2021, 2030], ..Profile::signer() });
    assert_rejected(
        begin(&licence(&late, None), &roots(&[&root(8)]), &request()),
        "not valid before",
    );
    let mut pending = begin(&licence(&late, None), &keys([1]), &request()).unwrap();
    pending.joint.parts[0].header.chain = late.certificates.clone();
    assert_rejected(read_by(&roots(&[&root(8)]), &request(), &pending), "does not prove");
}

#[test]
fn an_mdoc_has_no_other_issuing_country_than_its_signers() {
    let (signer, trust, path) =
        (signer_under(&root(8), Profile::signer()), roots(&[&root(8)]), [ISO, "issuing_country"]);
    let german = held(signer.mdoc(
        holder().public_key(),
        &[("family_name", "Mustermann".into()), ("issuing_country", "DE".into())],
        None,
    ));
    let either = request().require(path, Predicate::In(vec!["US".into(), "DE".into()]));
    for asked in [
        request().reveal(path),
        request().require(path, Predicate::Equal("DE".into())),
        either.clone(),
    ] {
        assert_rejected(begin(&german, &trust, &asked), "issuing_country is not the one");
    }
    let mut shown = honest(&licence(&signer, None), &trust, &request().reveal(path));
    shown.joint.parts[0].header.claims[0] = Claim::new(path.into(), "DE".into());
    assert_rejected(
        read_by(&trust, &request().reveal(path), &shown),
        "issuing_country is not the one",
    );

    let mut forged =
        honest(&licence(&signer, None), &trust, &either).holds().with_document(0, &german, &signer);
    forged.secrets[0].document.messages =
        begin(&german, &keys([1]), &either).unwrap().secrets.remove(0).document.messages;
    forged.breaks("is the anchor's name");
    forged.with_number("is named", 0).breaks("is named");
}

#[test]
fn a_file_of_roots_has_certificates_and_no_comment_adds_one() {
    let (own, key) = (
        pem("CERTIFICATE", &root(8).certificates[0]),
        pem("PUBLIC KEY", &root(8).key().material().to_spki().unwrap()),
    );
    let held = token(&signer_under(&root(8), Profile::signer()), json!({}));
    honest(&held, &Trust::roots(&root(8).certificates[0]).unwrap(), &request());
    assert_unusable(Trust::roots(key.as_bytes()), "no certificate");
    assert_unusable(Trust::roots(&der(tag::SEQUENCE, [0; 200])), "");
    let commented = String::from_iter(own.lines().map(|line| format!("# {line}\n")))
        + &pem("CERTIFICATE", &root(9).certificates[0]);
    assert!(
        Trust::roots(commented.as_bytes())
            .and_then(|trust| begin(&held, &trust, &request()))
            .is_err()
    );
}

#[test]
fn a_request_narrows_the_issuers() {
    let (signer, trust) = (signer_under(&root(8), Profile::signer()), roots(&[&root(8), &root(9)]));
    let only = |own: &Actor| request().with_issuers([own.key().fingerprint()]);
    honest(&token(&signer, json!({})), &trust, &only(&signer));
    let pending = honest(&token(&signer, json!({})), &trust, &only(&root(8)));
    assert_rejected(read_by(&trust, &only(&root(9)), &pending), "`issuers`");
    assert_rejected(begin(&token(&signer, json!({})), &trust, &only(&root(9))), "`issuers`");
}
