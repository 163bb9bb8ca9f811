use heirloom_claims::der::tag;
use heirloom_core::KeySet;
use heirloom_core::key::EcCurve;

use super::*;

fn asked() -> Request {
    request().with_hidden_issuer()
}

fn among(pending: &PendingPresentation) -> Option<usize> {
    pending.disclosure().credentials[0].hidden_among
}

#[test]
fn two_issuers_credentials_show_the_same() {
    let [first, second] = [1, 4].map(|seed| {
        present_with(&token(&issuer(seed), json!({})), keys(1..6), &asked(), &[], &options())
            .unwrap()
            .to_bytes()
    });
    let header = first.len() - JointHeader::read(&first).unwrap().1.len();
    assert!(first.len() == second.len() && first[..header] == second[..header]);
    let claims = checked(&keys((1..6).rev()), &asked(), &second).unwrap();
    let own = &claims.credentials()[0];
    assert_eq!((own.issuer, own.root, own.hidden_among), (None, None, Some(5)));
    assert_rejected(checked(&keys([1, 2, 3, 5, 6]), &asked(), &second), "both sides need the same");
    assert_rejected(checked(&keys(1..6), &request(), &second), "`hide_issuer`");
}

#[test]
fn an_ecdsa_signature_points_to_its_key_among_many() {
    for curve in [EcCurve::P256, EcCurve::P384] {
        let parties = Vec::from_iter((1..20u8).map(|secret| Party::Ec(curve, secret.into())));
        let all = Vec::from_iter(parties.iter().map(Party::key));
        for (own, key) in parties.iter().zip(&all).step_by(3) {
            let (algorithm, message) = (holder::KeyType::of(key).algorithm(), key.fingerprint());
            assert_eq!(
                heirloom_core::signature::likely_signers(
                    &all,
                    algorithm,
                    &message,
                    &own.sign(&message)
                ),
                [key]
            );
        }
    }
}

#[test]
fn a_signer_is_found_after_as_many_tries_wherever_it_is_among_its_curves_keys() {
    let curves =
        [(EcCurve::BrainpoolP256, 3, 4), (EcCurve::Secp256k1, 17, 2), (EcCurve::P256, 2, 1)];
    let parties = curves.iter().flat_map(|&(curve, count, tried)| {
        (1..=count).map(move |secret: u8| (Party::Ec(curve, secret.into()), tried))
    });
    let parties = Vec::from_iter(parties);
    let all = Vec::from_iter(parties.iter().map(|own| own.0.key()));
    let find = |message: &[u8], signature: &[u8]| {
        heirloom_core::signature::find_evenly(
            &all,
            heirloom_core::Algorithm::Es256,
            message,
            signature,
        )
    };
    for ((party, tried), key) in parties.iter().zip(&all) {
        assert_eq!(find(b"signed", &party.sign(b"signed")), Some((key.clone(), *tried)));
    }
    assert_eq!(find(b"other", &parties[0].0.sign(b"signed")), None);
}

#[test]
fn a_strangers_key_is_in_no_row() {
    let forged = || {
        honest(&token(&issuer(1), json!({})), &keys([1, 3]), &asked()).with_document(
            0,
            &token(&issuer(4), json!({})),
            &issuer(4),
        )
    };
    (0..2).for_each(|row| forged().with_number("anchor", row).breaks("is trusted"));
    assert!(
        forged()
            .with_number("anchor", 2)
            .answer()
            .broken()
            .iter()
            .any(|own| own.ends_with("anchor/row"))
    );
    let mut borrowed = forged();
    replace_key(&mut borrowed.secrets[0].document, &issuer(1));
    let broken = borrowed.answer().broken();
    assert!(
        !broken.is_empty() && !broken.iter().any(|own| own.contains("is trusted")),
        "{broken:?}"
    );
}

#[test]
fn only_keys_that_could_have_signed_are_counted_and_one_hides_nothing() {
    let held = token(&issuer(1), entry(0, URI));
    let all = [
        Party::p256(1),
        Party::ed25519(3),
        Party::on(EcCurve::P384),
        Party::p256(3),
        Party::p256(4),
    ]
    .map(|own| own.key());
    assert_eq!(among(&honest(&held, &all[..].into(), &asked())), Some(3));
    assert_rejected(begin(&held, &all[..3].into(), &asked()), "among one key");
    let lists = [issuer(1).status_cwt(URI, 1, &[0]), issuer(4).status_cwt(OTHER_URI, 1, &[0])];
    assert_eq!(
        among(&honest(&held, &with_lists(all[..].into(), &lists), &asked().require_not_revoked())),
        Some(2)
    );
    assert_rejected(
        begin(&held, &with_lists(all[..].into(), &lists[..1]), &asked().require_not_revoked()),
        "have a list",
    );
}

#[test]
fn keys_of_every_type_hide() {
    let rsa = |exponent: u8| PublicKey::from_rsa(&[0xc1; 256], &[1, 0, exponent]).unwrap();
    for (party, other) in [
        (Party::ed25519(1), Party::ed25519(3).key()),
        (Party::rsa(), rsa(1)),
        (Party::on(EcCurve::P384), Party::Ec(EcCurve::P384, 5u8.into()).key()),
    ] {
        let (own, asked) = (Actor::bare(party), asked().with_holder_binding());
        let pending = honest(
            &bound_token(&own, holder().public_key(), json!({})),
            &[own.key(), other, rsa(3)][..].into(),
            &asked,
        );
        assert_eq!(among(&pending.holds()), Some(2));
    }
}

fn listed(files: &[String]) -> Trust {
    Vec::from_iter(
        files.iter().flat_map(|own| KeySet::parse(own.as_bytes()).unwrap().keys().to_vec()),
    )[..]
        .into()
}

#[test]
fn a_hidden_key_keeps_to_the_issuer_that_its_metadata_names() {
    let metadata = |seed, name| {
        json!({"issuer": name, "jwks": {"keys": [jwk(&issuer(seed).key())]}}).to_string()
    };
    let trust = listed(&[
        metadata(1, "https://a.example"),
        metadata(3, "https://b.example"),
        jwk(&issuer(4).key()).to_string(),
    ]);
    let named = |seed, name| token(&issuer(seed), json!({"iss": name}));
    let pending = honest(&named(1, "https://a.example"), &trust, &asked()).holds();
    assert!(pending.disclosure().claims.is_empty() && among(&pending) == Some(3));
    let forged = pending.with_document(0, &named(1, "https://b.example"), &issuer(1));
    forged.breaks("is the anchor's name");
    forged.with_number("is named", 0).breaks("is named");
    assert_rejected(begin(&named(1, "https://b.example"), &trust, &asked()), "vouches only");
    honest(&token(&issuer(4), json!({})), &trust, &asked()).holds();
    assert_eq!(
        among(&honest(&named(1, "https://a.example"), &trust, &asked().reveal("iss"))),
        Some(2)
    );
}

#[test]
fn a_hidden_key_keeps_to_its_certificates_dates() {
    let dated = |seed, years| {
        pem(
            "CERTIFICATE",
            &root(8)
                .certify(Party::p256(seed), Profile { years, ..Profile::signer() })
                .certificates[0],
        )
    };
    let trust = listed(&[dated(1, [2019, 2030]), dated(3, [2021, 2030]), dated(4, [2019, 2023])]);
    let pending = honest(&licence(&issuer(1), None), &trust, &asked()).holds();
    let other = 1 - pending.secrets[0].document.numbers["anchor"][0];
    assert_eq!(among(&pending), Some(2));
    pending
        .with_document(0, &licence(&issuer(3), None), &issuer(3))
        .with_number("anchor", other)
        .breaks("signed by a valid key");
    assert_rejected(begin(&licence(&issuer(3), None), &trust, &asked()), "not valid before");
}

#[test]
fn a_hidden_chain_shows_neither_its_signer_nor_its_root() {
    let (trust, asked) = (roots(&[&root(8), &root(9)]), asked().with_holder_binding());
    let signers = [
        signer_under(&root(8), Profile::signer()),
        root(9).certify(
            Party::p256(3),
            Profile { purposes: Vec::new(), years: [2018, 2040], ..Profile::signer() },
        ),
    ];
    let [first, second] = signers
        .each_ref()
        .map(|own| honest(&licence(own, None), &trust, &asked).holds().joint.header().to_bytes());
    assert_eq!(first, second);
    let claims = proved(&licence(&signers[0], None), &roots(&[&root(8)]), &asked);
    assert_eq!(
        (claims.credentials()[0].root, claims.credentials()[0].hidden_among),
        (None, Some(1))
    );
    assert_rejected(
        read_by(&keys([8, 9]), &asked, &honest(&licence(&signers[0], None), &trust, &asked)),
        "none of the trusted",
    );
}

#[test]
fn a_hidden_signer_is_checked_as_a_shown_one() {
    let (root, base) =
        (root(8), || Profile { purposes: vec!["1.2.3", DOCUMENT_SIGNER], ..Profile::signer() });
    let honest =
        || honest(&licence(&signer_under(&root, base()), None), &roots(&[&root]), &asked());
    honest().holds();
    // With no bits of its own, a usage would be read from the byte after it.
    let empty = signer_under(&root, Profile { usage: 0, ..base() });
    let broken = honest().with_link(0, &empty, &root).answer().broken();
    assert!(broken.iter().any(|path| path.contains("has a usage")), "{broken:?}");
    for (profile, constraint) in [
        (Profile { purposes: vec!["1.2.3", READER], ..base() }, "has the purpose"),
        (Profile { usage: 0x20, ..base() }, "may sign"),
        (Profile { usage: SIGNS | CERTIFIES, ..base() }, "signs no certificates"),
        (Profile { years: [2019, 2023], ..base() }, "has not expired"),
        (base().named("C", "DE"), "is the anchor's name"),
        (base().named("ST", "US-NY"), "is the anchor's name"),
        (Profile { years: [2021, 2099], ..base() }, "is the certificate's start"),
    ] {
        // A time from 2050 on is two bytes longer.
        let name = if profile.years[1] < 2050 { "Signer.." } else { "Signer" };
        let mut forged =
            honest().with_link(0, &signer_under(&root, profile.named("CN", name)), &root);
        let shift = 2 * usize::from(name != "Signer");
        forged.secrets[0].issuer.links[0]
            .numbers
            .get_mut("attribute offset")
            .unwrap()
            .iter_mut()
            .for_each(|own| *own -= shift);
        forged.breaks(constraint);
    }
    let mut late = honest().with_link(
        0,
        &signer_under(&root, Profile { years: [2021, 2099], ..base() }),
        &root,
    );
    late.secrets[0].issuer.links[0].numbers.get_mut("not before").unwrap()[2..4]
        .copy_from_slice(&[b'2'.into(), b'1'.into()]);
    late.breaks("signed by a valid key");
    honest()
        .with_link(0, &root.certify(Party::p256(3), base()), &root)
        .breaks("is the credential's key");
    honest()
        .with_link(0, &signer_under(&super::root(9), base()), &super::root(9))
        .breaks("is trusted");
}

#[test]
fn a_hidden_authority_is_checked_as_a_shown_one() {
    let filler = |id| vec![extension(id, false, sequence(&[]))];
    let (root, base) =
        (root(8), || Profile { others: filler("2.5.29.99"), ..Profile::authority("Upper", 1) });
    let upper = |profile| root.certify(Party::p256(7), profile);
    let lower = upper(base()).certify(Party::p256(6), Profile::authority("Lower", 0));
    let honest = || honest(&certificate(&lower, &[1]), &roots(&[&root]), &asked());
    honest().holds();
    for (profile, constraint) in [
        (
            Profile {
                constraints: [der(tag::BOOLEAN, [0]), der(tag::INTEGER, [1])].concat(),
                ..base()
            },
            "is an authority",
        ),
        (Profile { others: base().others, ..Profile::authority("Upper", 0) }, "path length"),
        (Profile { usage: SIGNS, ..base() }, "may sign certificates"),
        (Profile { others: filler("2.5.29.30"), ..base() }, "has no other value"),
        (Profile { years: [2024, 2099], ..base() }, "has begun"),
    ] {
        honest().with_link(1, &upper(profile), &root).breaks(constraint);
    }
    let narrow = Actor::root(Party::p256(8), Profile::authority("Root", 1));
    assert_rejected(read_by(&roots(&[&narrow]), &asked(), &honest()), "none of the trusted");
}

#[test]
fn a_hidden_authoritys_crl_is_its_own() {
    let (root, asked) = (root(8), asked().require_not_revoked());
    let [first, second] =
        [6, 7].map(|seed| root.certify(Party::p256(seed), Profile::authority("Middle", 0)));
    let crl = |own: &Actor, revoked| {
        (pem("X509 CRL", &own.crl(revoked, 2099, &[])) + &own.chain_pem()).into()
    };
    let trust = with_lists(roots(&[&root]), &[crl(&first, &[&[5]]), crl(&second, &[])]);
    assert_rejected(begin(&certificate(&first, &[5]), &trust, &asked), "revoked");
    let pending = honest(&certificate(&second, &[5]), &trust, &asked).holds();
    pending
        .with_document(0, &certificate(&first, &[5]), &first)
        .with_link(0, &first, &root)
        .breaks("is its issuer's list");
}
