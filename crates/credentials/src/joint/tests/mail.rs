use heirloom_core::KeySet;

use super::*;
use crate::testing::LOOSE_TESTS;
use crate::testing::post::{Letter, record};

fn domains(all: &[(&str, &Party)]) -> Trust {
    KeySet::parse(String::from_iter(all.iter().map(|own| record(own.0, own.1))).as_bytes())
        .unwrap()
        .into()
}

fn bank() -> Trust {
    let other = Party::Rsa(num_bigint::BigUint::from(3u8).pow(1292) + 2u8);
    domains(&[("bank.example", &Party::rsa()), ("other.example", &other)])
}

fn sent(letter: &Letter) -> Credential {
    held(letter.signed(&Party::rsa()))
}

fn testing(path: &str, op: &str, value: impl Into<Json>) -> Request {
    asking(json!({"require": [{"path": [path], "op": op, "value": value.into()}]}))
}

fn shown(claims: &Claims) -> Vec<String> {
    claims.iter().map(|own| own.value().as_str().unwrap().to_owned()).collect()
}

/// What the plain letter proves, from `other`. An honest holder of that is refused with `words`.
#[track_caller]
fn forged(asked: &Request, other: &Letter, words: &str) -> PendingPresentation {
    let error = begin(&sent(other), &bank(), asked).err().unwrap().to_string();
    assert!(error.contains(words), "{error}");
    honest(&sent(&Letter::new()), &bank(), asked).with_letter(other)
}

impl PendingPresentation {
    fn with_letter(mut self, letter: &Letter) -> Self {
        let (own, signed) = (&mut self.secrets[0], sent(letter).document.signed_bytes().to_vec());
        own.issuer.signatures[0].1 = Party::rsa().sign(&signed).into();
        own.document.messages.insert("signed headers", vec![signed.into()]);
        self
    }

    fn with_span(mut self, span: [usize; 2]) -> Self {
        self.secrets[0].document.numbers.insert("span", span.to_vec().into());
        self
    }
}

#[test]
fn either_algorithm_proves_each_claim_from_either_line_ending() {
    let asked = asking(json!({
        "reveal": [["from"], ["from_domain"], ["to"], ["subject"], ["date"], ["signing_domain"]],
        "require": [
            {"path": ["date"], "op": ">=", "value": "2023-11-14T08:30:00Z"},
            {"path": ["from"], "op": "==", "value": "billing@bank.EXAMPLE"},
            {"path": ["body"], "op": "contains", "value": "1,200 EUR"},
        ],
    }));
    for (signer, end) in [(Party::rsa(), "\n"), (Party::ed25519(1), "\r\n")] {
        let saved = String::from_utf8(Letter::new().signed(&signer)).unwrap().replace("\r\n", end);
        let claims = proved(&held(saved), &domains(&[("bank.example", &signer)]), &asked);
        let date = "Tue, 14 Nov 2023 09:30:00 +0100";
        assert_eq!(
            shown(&claims),
            [
                "Billing@Bank.example",
                "bank.example",
                "holder@mail.example",
                "Your statement",
                date,
                "bank.example"
            ]
        );
    }
    assert_rejected(
        begin(&sent(&Letter::new()), &bank(), &testing("date", ">", "2023-11-14T08:30:00Z")),
        "date",
    );
}

#[test]
fn the_signature_that_meets_the_request_is_used_and_its_domain_can_hide() {
    let (relay, signer) = (Party::ed25519(2), Party::ed25519(1));
    let both = [
        Letter::new().tagged("d=relay.example; s=one").signature(&relay).into(),
        Letter::new().signed(&signer),
    ];
    let (held, trust) =
        (held(both.concat()), domains(&[("relay.example", &relay), ("bank.example", &signer)]));
    assert_eq!(shown(&proved(&held, &trust, &request().reveal("from_domain"))), ["bank.example"]);
    let asked = testing("from", "starts_with", "billing@")
        .with_hidden_issuer()
        .with_pseudonym_from("scope", "to");
    let claims = proved(&held, &trust, &asked);
    assert!(shown(&claims).is_empty() && claims.pseudonym().is_some());
    assert_eq!(claims.credentials()[0].hidden_among, Some(2));
}

#[test]
fn a_key_vouches_for_its_records_domain_alone() {
    let other = Letter::new().with("From: a@other.example").tagged("d=other.example; s=one");
    forged(&request(), &other, "bank.example").breaks("claim/equals");
    let hidden = forged(&request().with_hidden_issuer(), &other, "bank.example");
    hidden.breaks("is the anchor's name");

    let text = record("bank.example", &Party::rsa());
    let bare = &text.as_bytes()[text.find('"').unwrap()..];
    let (held, nameless) = (sent(&Letter::new()), Trust::from(KeySet::parse(bare).unwrap()));
    honest(&held, &nameless, &request().reveal("subject")).holds();
    for path in ["from", "from_domain", "signing_domain"] {
        assert_rejected(begin(&held, &nameless, &request().reveal(path)), "names no domain");
        let asked = request().reveal(path);
        assert_rejected(
            read_by(&nameless, &asked, &honest(&held, &bank(), &asked)),
            "names no domain",
        );
    }
    honest(
        &held,
        &KeySet::parse_named(bare, "one._domainkey.bank.example.txt").unwrap().into(),
        &request().reveal("from"),
    );
    assert_rejected(begin(&held, &(&Party::rsa().key()).into(), &request()), "DKIM record");
    assert_rejected(
        begin(&token(&Actor::bare(Party::rsa()), json!({})), &bank(), &request()),
        "mail",
    );
}

#[test]
fn a_domain_vouches_only_for_senders_under_it() {
    let asked = testing("from", "starts_with", "billing@");
    honest(&sent(&Letter::new().with("From: billing@eu.bank.example")), &bank(), &asked).holds();
    for domain in ["evil.example", "mybank.example", "bank.example.evil.example"] {
        forged(&asked, &Letter::new().with(format!("From: billing@{domain}")), "not under")
            .breaks("is under the signer's domain");
    }
    let shorter = forged(&asked, &Letter::new().with("From: billing@example"), "not under");
    shorter.breaks_among_others("is under the signer's domain");
}

#[test]
fn no_name_or_other_header_passes_for_the_sender() {
    let (asked, eve) = (request().reveal("from"), Letter::new().with("From: eve@bank.example"));
    let imitations = [
        Letter::new().with(r#"From: "<Billing@Bank.example>" <eve@bank.example>"#),
        eve.clone().with(&b"Subject: \xfffrom:Billing@Bank.example"[..]),
        eve.clone().with("Subject: x\r\n from:Billing@Bank.example"),
        eve.clone().and("X-From: Billing@Bank.example"),
    ];
    for letter in imitations {
        assert_eq!(
            honest(&sent(&letter), &bank(), &asked).holds().joint.header().parts[0].claims[0]
                .value()
                .as_str(),
            Some("eve@bank.example")
        );
        honest(&sent(&Letter::new()), &bank(), &asked).with_letter(&letter).breaks("claim/equals");
    }
    let two = forged(
        &asked,
        &Letter::new().with("From: <Billing@Bank.example> <eve@bank.example>"),
        "one address",
    );
    two.breaks_among_others("is one mailbox");
    let twice = forged(&asked, &Letter::new().and("From: eve@bank.example"), "several");
    twice.breaks_among_others("is there once");
}

#[test]
fn nothing_is_cut_short_to_fit_or_shown_in_part() {
    let asked = testing("to", "ends_with", "@mail.example").with_capacity(2048);
    // The first 256 bytes of the value, which is all the room, end as wanted.
    let long = Letter::new().with(format!("To:{:a>256}.evil.example", "@mail.example"));
    forged(&asked, &long, "to").with_span([0, 256]).breaks_among_others("length fits");
    let longer = Letter::new().with("Subject: Your statement is overdue");
    honest(&sent(&Letter::new()), &bank(), &request().reveal("subject"))
        .with_letter(&longer)
        .breaks("claim/equals");

    // Tags beyond the room would hide an `l`.
    let far = Letter::new().tagged(&format!("d=bank.example; s=one; z={:z>520}", ""));
    forged(&request().with_capacity(2048), &far, "too long").breaks("is read whole");
}

#[test]
fn a_recipient_is_a_whole_one_of_the_list() {
    let list = "To: \"a,holder@mail.example,\" <x@y.example>, other.holder@mail.example, holder@mail.example.org";
    let asked = testing("to", "==", "holder@mail.example");
    honest(
        &sent(&Letter::new().with(format!("{list},\r\n Me <Holder@mail.example>"))),
        &bank(),
        &asked,
    )
    .holds();
    let starts = Vec::from_iter(list.match_indices("holder@").map(|own| own.0 - "To:".len()));
    let forge = |start| forged(&asked, &Letter::new().with(list), "to").with_span([start, 19]);
    forge(starts[0]).breaks_among_others("follows a comma");
    forge(starts[1]).breaks("follows a comma");
    forged(&asked, &Letter::new().with(list), "to")
        .with_span([starts[2] - 1, 20])
        .breaks("ends at a comma");
    assert_rejected(
        begin(&sent(&Letter::new().with(list)), &bank(), &testing("to", "!=", "x@y.example")),
        "to",
    );
}

#[test]
fn the_body_is_the_whole_one_that_the_signatures_own_tag_names() {
    let (asked, digest) = (testing("body", "contains", "1,200 EUR"), Letter::new().body_digest());
    let poor = Letter { body: "Your balance is 0 EUR.\r\n", ..Letter::new() };
    let smuggled = [
        poor.clone(),
        poor.clone().with(format!("Subject: ; bh={digest};")),
        poor.clone().and(format!("DKIM-Signature: d=bank.example; bh={digest}; b=")),
        poor.clone().tagged(&format!("d=bank.example; s=one; z=bh={digest}; xbh={digest}")),
    ];
    for letter in smuggled {
        forged(&asked, &letter, "body").breaks("is the body's digest");
    }
    let limited = Letter::new().tagged("d=bank.example; s=one; l=28");
    forged(&asked, &limited, "l=").breaks("signs the whole body");
    honest(&sent(&limited), &bank(), &request().reveal("from")).holds();
    honest(&sent(&Letter::new()), &bank(), &asked).with_span([0, 9]).breaks("claim/equals");

    let mut altered = Letter::new().signed(&Party::rsa());
    altered.extend(b"Or more.\r\n");
    assert_rejected(Credential::parse(&altered), "the body is not the one");
}

/// What no holder's program would send, since it does not parse.
#[test]
fn a_digest_has_one_spelling_and_the_signature_one_place() {
    let asked = testing("body", "contains", "1,200 EUR");
    let signed = String::from_utf8(sent(&Letter::new()).document.signed_bytes().to_vec()).unwrap();
    let digest = Letter::new().body_digest();
    let changes = [
        (
            &digest[..],
            digest.replacen(|own: char| own.is_ascii_uppercase(), "!", 1),
            "is the body's digest",
        ),
        ("; b=", format!("; bh={digest}; b="), "has one digest"),
        ("s=one", "d=bank.example".into(), "has one domain"),
        ("DKIM-Signature", "XKIM-Signature".into(), "is the signature"),
    ];
    for (old, new, constraint) in changes {
        let (mut forged, signed) =
            (honest(&sent(&Letter::new()), &bank(), &asked), signed.replace(old, &new));
        forged.secrets[0].issuer.signatures[0].1 = Party::rsa().sign(signed.as_bytes()).into();
        forged.secrets[0]
            .document
            .messages
            .insert("signed headers", vec![signed.into_bytes().into()]);
        forged.breaks_among_others(constraint);
    }
}

#[test]
fn no_length_or_other_value_is_left_to_the_prover() {
    let asked = asking(json!({
        "reveal": [["from"], ["subject"]],
        "require": [
            {"path": ["date"], "op": ">=", "value": "2023-11-01"},
            {"path": ["to"], "op": "==", "value": "holder@mail.example"},
            {"path": ["body"], "op": "contains", "value": "1,200 EUR"},
        ],
    }));
    honest(&sent(&Letter::new()), &bank(), &asked).answer().search("a mail", LOOSE_TESTS);
}

#[test]
fn the_size_class_does_not_show_which_alternative_holds() {
    let either = json!([{"path": ["body"], "op": "contains", "value": "x".repeat(300)}, {"path": ["subject"], "op": "==", "value": "Your statement"}]);
    let other = Letter {
        body: format!("{}\r\n", "x".repeat(300)).leak(),
        ..Letter::new().with("Subject: Other")
    };
    let [first, second] = [Letter::new(), other].map(|own| {
        honest(&sent(&own), &bank(), &asking(json!({"require": [{"any": either}]}))).holds()
    });
    assert_eq!(first.joint.header().to_bytes(), second.joint.header().to_bytes());
}

#[test]
fn a_sender_has_one_pseudonym_under_all_its_domains_keys() {
    let (other, asked) = (Party::ed25519(1), request().with_pseudonym_from("scope", "from"));
    let trust = domains(&[("bank.example", &Party::rsa()), ("bank.example", &other)]);
    let name = |from: &str, signer: &Party| {
        honest(&held(Letter::new().with(format!("From: {from}")).signed(signer)), &trust, &asked)
            .holds()
            .disclosure()
            .pseudonym
    };
    let own = name("Billing@Bank.example", &other);
    assert!(
        own == name("billing@bank.example", &Party::rsa())
            && own != name("eve@bank.example", &other)
    );
}

#[test]
fn an_open_comment_and_a_long_values_twin_are_refused() {
    let open = Letter::new().with("From: <Billing@Bank.example> (");
    forged(&request().reveal("from"), &open, "one address").breaks("is closed");
    let [own, other] =
        ["x", "y"].map(|own| Letter::new().with(format!("Subject: {}", own.repeat(300))));
    let shown = honest(&sent(&own), &bank(), &request().reveal("subject")).holds();
    shown.with_letter(&other).breaks("is the value");
}

#[test]
fn a_dates_flags_and_a_spans_direction_are_pinned() {
    use heirloom_curves::fields::P256Base as F;

    let asked = testing("date", ">=", "2023-11-01")
        .require("to", Predicate::Equal("holder@mail.example".into()));
    honest(&sent(&Letter::new()), &bank(), &asked).answer().run::<F>(|circuit, inputs| {
        let breaks = |constraint: &str, changes: &[(heirloom_r1cs::Wire, i64)]| {
            let mut inputs = inputs.clone();
            changes.iter().for_each(|&(wire, value)| inputs.forge(wire, move |_| F::from(value)));
            let failures = circuit.failures(inputs).unwrap();
            assert!(failures.iter().any(|own| own.path().contains(constraint)), "{constraint}");
        };
        // Each still has exactly one flag set, but for another form, month or zone.
        for (name, honest) in [("is a date", 0), ("has a month", 10), ("has a zone", 0)] {
            let flags = circuit.wires(name);
            breaks(name, &[(flags[honest], 0), (flags[honest + 1], 1)]);
        }
        breaks("is a span", &[(circuit.wires("span")[1], -1)]);
    });
}
