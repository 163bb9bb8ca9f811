use heirloom_curves::fields::P256Base;

use super::*;

fn asked() -> Request {
    request().require_not_revoked()
}

/// Of 20,000 entries, which take two rows, those are revoked whose numbers end in 1.
fn list(signer: &Actor, uri: &str, members: Json) -> Vec<u8> {
    let packed = Vec::from_iter((0..20_000).map(|index| u8::from(index % 10 == 1)));
    signer.status_jwt(uri, 8, &packed, members)
}

fn two_lists() -> Trust {
    with_lists(
        keys([1]),
        &[list(&issuer(1), URI, json!({})), issuer(1).status_cwt(OTHER_URI, 1, &[0; 3000])],
    )
}

#[test]
fn a_valid_entry_is_proved_without_its_index_or_its_list() {
    let shown = [(10_000, URI), (7, OTHER_URI)].map(|(index, uri)| {
        let held = held(issuer(1).sd_jwt(entry(index, uri), &json!({"a": 1})));
        present_with(&held, two_lists(), &asked(), &[], &options()).unwrap()
    });
    assert_eq!(shown[0].disclosure(), shown[1].disclosure());
    let [first, second] = shown.map(|own| own.to_bytes());
    let header = first.len() - JointHeader::read(&first).unwrap().1.len();
    assert!(first.len() == second.len() && first[..header] == second[..header]);
    assert!(
        checked(&two_lists(), &asked(), &first).unwrap().credentials()[0].is_revocation_checked
    );

    let more = with_lists(two_lists(), &[issuer(1).status_cwt("urn:third", 1, &[1])]);
    assert!(checked(&more, &asked(), &second).is_ok());
    let newer = with_lists(
        keys([1]),
        &[list(&issuer(1), URI, json!({})), issuer(1).status_cwt(OTHER_URI, 1, &[0x80; 3000])],
    );
    assert_rejected(checked(&newer, &asked(), &second), "has changed since");
    assert_unusable(checked(&keys([1]), &asked(), &second), "needs the issuer's status list");
    assert_rejected(checked(&two_lists(), &request(), &second), "lacks not_revoked");
}

#[test]
fn a_revoked_entry_is_not_passed_off_as_another() {
    let with = |index, uri| token(&issuer(1), entry(index, uri));
    let forged = |held: &Credential| {
        honest(&with(10_000, URI), &two_lists(), &asked()).with_document(0, held, &issuer(1))
    };
    for index in [0, 15_359, 15_360, 19_999] {
        forged(&with(index, URI)).holds();
    }
    for (index, words, constraint) in
        [(15_361, "revoked", "is valid"), (20_000, "past the end", "is in the list")]
    {
        assert_rejected(begin(&with(index, URI), &two_lists(), &asked()), words);
        forged(&with(index, URI)).breaks(constraint);
    }
    let pending = forged(&with(15_361, URI));
    let other = 1 - pending.secrets[0].document.numbers["list"][0];
    pending.with_number("list", other).breaks("is its list");
    assert!(!forged(&token(&issuer(1), json!({}))).answer().broken().is_empty());
    assert_rejected(
        begin(&token(&issuer(1), json!({})), &two_lists(), &asked()),
        "no status reference",
    );
    assert_rejected(begin(&with(0, "urn:third"), &two_lists(), &asked()), "not among");
    let as_text = json!({"status": {"status_list": {"idx": "", "uri": URI}}});
    assert_unusable(
        begin(&token(&issuer(1), as_text), &two_lists(), &asked()),
        "needs a URI, and an index",
    );
    let as_flag = json!({"status": {"status_list": {"idx": false, "uri": URI}}});
    forged(&token(&issuer(1), as_flag)).breaks("has the type");
}

#[test]
fn an_entry_is_not_read_in_the_zeros_past_a_row() {
    let trust = with_lists(keys([1]), &[list(&issuer(1), URI, json!({}))]);
    let pending = honest(&token(&issuer(1), entry(0, URI)), &trust, &asked());
    // The byte of this entry is in the first word past the first row's.
    let pending = pending.with_document(0, &token(&issuer(1), entry(15_601, URI)), &issuer(1));
    pending.answer().run::<P256Base>(|circuit, mut inputs| {
        let rows = circuit
            .all_wires()
            .filter(|&wire| circuit.name_of(wire).ends_with("status/content/row"));
        rows.for_each(|wire| inputs.forge(wire, |honest| -honest + P256Base::from(1)));
        let failures = circuit.failures(inputs).unwrap();
        assert!(failures.iter().any(|own| own.path().contains("is in the row")), "{failures:?}");
    });
}

#[test]
fn a_revoked_entry_is_not_read_from_its_neighbour_or_from_a_row_of_zeros() {
    let with = |index| token(&issuer(1), entry(index, URI));
    let revoked =
        honest(&with(10_000), &two_lists(), &asked()).with_document(0, &with(15_361), &issuer(1));
    for (name, first) in [("status/place", 1u8), ("status/content/cell", 0)] {
        revoked.answer().run::<P256Base>(|circuit, mut inputs| {
            let wires = circuit.all_wires().filter(|&wire| circuit.name_of(wire).ends_with(name));
            for (position, wire) in wires.enumerate() {
                let value = if position == 0 { first } else { 0 };
                inputs.forge(wire, move |_| P256Base::from(value));
            }
            let failures = circuit.failures(inputs).unwrap();
            assert!(
                !failures.is_empty() && failures.iter().all(|own| own.path().contains(name)),
                "{name}: {failures:?}"
            );
        });
    }
}

#[test]
fn a_list_counts_only_within_its_dates() {
    let held = token(&issuer(1), entry(0, URI));
    let dated = |members| with_lists(keys([1]), &[list(&issuer(1), URI, members)]);
    let pending = honest(&held, &dated(json!({"exp": NOW + 1})), &asked());
    for (members, words) in [
        (json!({"exp": NOW}), "expired"),
        (json!({"iat": NOW + 601}), "not yet valid"),
        (json!({"nbf": NOW + 1}), "not yet valid"),
    ] {
        assert_rejected(begin(&held, &dated(members.clone()), &asked()), words);
        assert_rejected(read_by(&dated(members), &asked(), &pending), words);
    }
    let (shown, later) =
        (pending.finish(None).unwrap(), CheckOptions::new().now(Time::from_unix(NOW + 1).ok()));
    assert_rejected(
        check_with(dated(json!({"exp": NOW + 1})), &asked(), &shown, &later),
        "expired",
    );
}

#[test]
fn one_trusted_issuer_does_not_speak_for_another() {
    let lists = [list(&issuer(3), URI, json!({})), list(&issuer(1), OTHER_URI, json!({}))];
    let (trust, held) = (with_lists(keys([1, 3]), &lists), token(&issuer(1), entry(0, URI)));
    for asked in [asked(), asked().with_hidden_issuer()] {
        assert_rejected(begin(&held, &trust, &asked), "not among");
    }
    let shown =
        honest(&held, &with_lists(keys([1]), &[list(&issuer(1), URI, json!({}))]), &asked());
    assert_rejected(read_by(&trust, &asked(), &shown), "not among these");

    let hiding = asked().with_hidden_issuer();
    let own = honest(&token(&issuer(3), entry(0, URI)), &trust, &hiding).holds();
    let other = 1 - own.secrets[0].document.numbers["anchor"][0];
    own.with_document(0, &held, &issuer(1))
        .with_number("anchor", other)
        .breaks("is its issuer's list");
}

#[test]
fn under_roots_a_lists_signer_is_under_the_same_one() {
    let (trust, signer) = (roots(&[&root(8), &root(9)]), signer_under(&root(8), Profile::signer()));
    let held = token(&signer, entry(0, URI));
    let under = |root: &Actor, profile| {
        with_lists(trust.clone(), &[list(&root.certify(Party::p256(5), profile), URI, json!({}))])
    };
    honest(&held, &under(&root(8), Profile::signer()), &asked());
    let pinned = asked().with_issuers([signer.key().fingerprint()]);
    assert_rejected(
        begin(&held, &under(&root(8), Profile::signer()), &pinned),
        "to be from the credential's issuer",
    );
    honest(&held, &with_lists(trust.clone(), &[list(&issuer(1), URI, json!({}))]), &asked());
    assert_rejected(
        begin(&held, &with_lists(trust.clone(), &[list(&issuer(5), URI, json!({}))]), &asked()),
        "to be from the credential's issuer",
    );
    assert_rejected(
        begin(&held, &under(&root(9), Profile::signer()), &asked()),
        "to be from the credential's issuer",
    );
    assert_rejected(
        begin(
            &held,
            &under(&root(8), Profile { purposes: vec![READER], ..Profile::signer() }),
            &asked(),
        ),
        "for signing documents",
    );
    assert_rejected(
        begin(
            &held,
            &under(&root(8), Profile { years: [2019, 2023], ..Profile::signer() }),
            &asked(),
        ),
        "expired",
    );
}

#[test]
fn an_mdoc_has_an_index_or_an_identifier() {
    let indexed = |index: u8| {
        licence(
            &issuer(1),
            Some(map([("status_list", map([("idx", index.into()), ("uri", URI.into())]))])),
        )
    };
    honest(&indexed(2), &two_lists(), &asked())
        .holds()
        .with_document(0, &indexed(1), &issuer(1))
        .breaks("is valid");

    let trust = with_lists(keys([1]), &[issuer(1).identifier_list(URI, &[b"aa", b"bb"])]);
    let with = |id: &[u8]| licence(&issuer(1), identified(id));
    assert!(proved(&with(b"cc"), &trust, &asked()).credentials()[0].is_revocation_checked);
    assert_rejected(begin(&with(b"aa"), &trust, &asked()), "revoked");
    assert_rejected(begin(&licence(&issuer(1), identified("aa")), &trust, &asked()), "revoked");
    let forged = |held: &Credential| {
        honest(&with(b"cc"), &trust, &asked()).with_document(0, held, &issuer(1))
    };
    for gap in 0..3 {
        forged(&with(b"aa")).with_number("gap", gap).breaks("is not listed");
    }
    assert!(
        forged(&with(b"aa"))
            .with_number("gap", 3)
            .answer()
            .broken()
            .iter()
            .any(|own| own.contains("is in the list"))
    );
    assert!(
        forged(&licence(&issuer(1), identified(0x6161)))
            .answer()
            .broken()
            .iter()
            .any(|own| own.contains("has an identifier"))
    );
}

#[test]
fn a_certificate_is_not_in_its_authoritys_crl() {
    let (root, revoked) = (root(8), [0x91, 1]);
    let trust = with_lists(roots(&[&root]), &[root.crl(&[&revoked, &[5]], 2099, &[])]);
    assert!(
        proved(&certificate(&root, &[6]), &trust, &asked()).credentials()[0].is_revocation_checked
    );
    assert_rejected(begin(&certificate(&root, &revoked), &trust, &asked()), "revoked");
    let forged = |gap| {
        honest(&certificate(&root, &[0x91, 2]), &trust, &asked())
            .with_document(0, &certificate(&root, &revoked), &root)
            .with_number("gap", gap)
    };
    (0..3).for_each(|gap| forged(gap).breaks("is not listed"));
    // With its sign, the number would have a hash that is in some gap.
    let with_sign = Vec::from_iter(
        (0..3).map(|gap| forged(gap).with_number("has a sign", 0).answer().broken()),
    );
    assert!(
        with_sign.contains(&vec!["serial number/begins with a digit".to_owned()]),
        "{with_sign:?}"
    );
    let unsigned = honest(&certificate(&root, &[6, 6]), &trust, &asked())
        .with_number("has a sign", 1)
        .answer()
        .broken();
    assert!(unsigned.iter().any(|own| own.ends_with("a sign is zero")));

    let middle = root.certify(Party::p256(7), Profile::authority("Middle", 0));
    assert_rejected(begin(&certificate(&middle, &[6]), &trust, &asked()), "no CRL");
    let both = with_lists(trust.clone(), &[middle.crl(&[], 2099, &[])]);
    honest(&certificate(&middle, &revoked), &both, &asked());
    assert_unusable(
        begin(&certificate(&root, &[6]), &with_lists(trust, &[root.crl(&[], 2099, &[])]), &asked()),
        "two CRLs",
    );
    assert_rejected(
        begin(
            &certificate(&root, &[6]),
            &with_lists(roots(&[&root]), &[root.crl(&[], 2023, &[])]),
            &asked(),
        ),
        "expired",
    );
}

#[test]
fn a_roots_crl_revokes_a_signer_whether_that_is_shown_or_hidden() {
    let signer =
        |serial| signer_under(&root(8), Profile { serial: vec![serial], ..Profile::signer() });
    let without = with_lists(roots(&[&root(8), &root(9)]), &[list(&signer(4), URI, json!({}))]);
    let trust = with_lists(without.clone(), &[root(8).crl(&[&[5]], 2099, &[])]);
    let held = |serial| token(&signer(serial), entry(0, URI));
    for (asked, words) in [(asked(), "is revoked"), (asked().with_hidden_issuer(), "roots' CRLs")] {
        assert_rejected(begin(&held(5), &trust, &asked), "is revoked");
        assert_rejected(read_by(&trust, &asked, &honest(&held(5), &without, &asked)), words);
    }
    for gap in 0..2 {
        let mut forged = honest(&held(4), &trust, &asked().with_hidden_issuer()).holds().with_link(
            0,
            &signer(5),
            &root(8),
        );
        forged.secrets[0].issuer.links[0].numbers.insert("gap", vec![gap].into());
        forged.breaks("link/status/is not listed");
    }
    // A revoked signer's lists do not count either.
    let stale = with_lists(
        roots(&[&root(8)]),
        &[list(&signer(5), URI, json!({})), root(8).crl(&[&[5]], 2099, &[])],
    );
    assert_rejected(begin(&held(4), &stale, &asked()), "is revoked");
}

#[test]
fn a_damaged_crl_or_a_detour_through_the_root_brings_back_no_signer() {
    let signer = signer_under(&root(8), Profile { serial: vec![5], ..Profile::signer() });
    let without = with_lists(
        roots(&[&root(8)]),
        &[list(&root(8).certify(Party::p256(4), Profile::signer()), URI, json!({}))],
    );
    let (held, crl) = (token(&signer, entry(0, URI)), root(8).crl(&[&[5]], 2099, &[]));
    let mut damaged = crl.clone();
    *damaged.last_mut().unwrap() ^= 1;
    for asked in [asked(), asked().with_hidden_issuer()] {
        assert_rejected(
            read_by(
                &with_lists(without.clone(), &[damaged.clone()]),
                &asked,
                &honest(&held, &without, &asked),
            ),
            "a CRL is signed by no root",
        );
    }
    let deputy = root(8).certify(Party::p256(6), Profile { usage: 0x02, ..Profile::signer() });
    assert_unusable(
        without.clone().with_status(
            (pem("X509 CRL", &deputy.crl(&[&[5]], 2099, &[])) + &deputy.chain_pem()).as_bytes(),
        ),
        "not the authority itself",
    );

    let (trust, asked) = (with_lists(without.clone(), &[crl]), asked().with_hidden_issuer());
    let mut detour = honest(&held, &without, &asked);
    let hidden = detour.joint.parts[0].header.hidden.as_mut().unwrap();
    hidden.links.push(hidden.links[0]);
    assert_unusable(read_by(&trust, &asked, &detour), "only one certificate");
}

#[test]
fn crls_come_in_one_file_and_lists_count_across_a_change_of_root() {
    let (old, new) = (root(8), Actor::root(Party::p256(9), Profile::authority("New", 1)));
    let signer =
        signer_under(&old.certify(new.party.clone(), new.profile.clone()), Profile::signer());
    let crls = [&old, &new].map(|own| pem("X509 CRL", &own.crl(&[], 2099, &[]))).concat();
    let lists = [list(&signer, URI, json!({})), crls.into()];
    let pending =
        honest(&token(&signer, entry(0, URI)), &with_lists(roots(&[&old]), &lists[..1]), &asked());
    let trust = with_lists(roots(&[&old, &new]), &lists);
    assert!(trust.lists.len() == 3 && read_by(&trust, &asked(), &pending).is_ok());
}
