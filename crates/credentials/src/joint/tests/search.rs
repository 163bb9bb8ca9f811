//! The search for under-constrained values. `docs/arguments/testing.md` describes it.

use super::*;

/// The words of other rows, and of the chosen one those that nothing reads.
const TABLES: &[&str] = &["table"];

#[test]
fn no_list_hidden_key_or_pseudonym_leaves_a_value_to_the_prover() {
    let lists =
        [issuer(1).status_cwt(URI, 1, &[0xfb; 2000]), issuer(3).status_cwt(OTHER_URI, 1, &[0xff])];
    let held = bound_token(&issuer(1), holder().public_key(), entry(15_402, URI));
    let asked = Request::new("nonce", "audience", now())
        .with_hidden_issuer()
        .require_not_revoked()
        .with_pseudonym("scope");
    honest(&held, &with_lists(keys([1, 3]), &lists), &asked)
        .answer()
        .search("a status list, a hidden key and a key's pseudonym", TABLES);
}

#[test]
fn no_hidden_chain_or_shared_claim_leaves_a_value_to_the_prover() {
    let (root, asked) = (root(8), request().with_hidden_issuer().require_not_revoked());
    let signer = signer_under(
        &root,
        Profile { purposes: vec!["1.2.3", DOCUMENT_SIGNER], ..Profile::signer() },
    );
    let middle = root.certify(Party::p256(7), Profile::authority("Middle", 0));
    let lists = [
        signer.identifier_list(URI, &[b"a"]),
        root.crl(&[&[5]], 2099, &[]),
        (pem("X509 CRL", &middle.crl(&[], 2099, &[])) + &middle.chain_pem()).into(),
    ];
    let asked = (asked.with_credential("licence", |own| own).with_credential("badge", |own| own))
        .require_same([["licence", ISO, "family_name"], ["badge", "subject", "CN"]])
        .with_pseudonym_from("scope", ["badge", "subject", "CN"]);
    let held = [licence(&signer, identified(&b"b"[..])), certificate(&middle, &[0x91])];
    honest(&held, &with_lists(roots(&[&root]), &lists), &asked)
        .answer()
        .search("hidden chains, lists of identifiers and a claim's pseudonym", TABLES);
}
