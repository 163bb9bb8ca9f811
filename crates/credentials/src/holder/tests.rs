//! The holder's signature, in whole circuits.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use heirloom_core::Signature;
use heirloom_core::key::EcCurve;
use sha2::{Digest, Sha256};

use super::*;
use crate::statement::Statement;
use crate::testing::{Party, Whole, request};

fn bound_to(holder: &Party, nonce: &str) -> Whole {
    let payload =
        format!(r#"{{"aud":"a","nonce":"{}"}}"#, nonce::id_token_nonce(&holder.key()).unwrap());
    let token =
        [r#"{"alg":"ES256"}"#, &payload, ""].map(|own| URL_SAFE_NO_PAD.encode(own)).join(".");
    let asking = request().require("aud", crate::Predicate::Equal("a".into()));
    let request = crate::Request { nonce: nonce.into(), ..asking };
    Whole::new(token, request, &Party::p256(1), Some(holder))
}

#[test]
fn only_the_credentials_key_signs_and_only_for_this_request() {
    let strangers =
        [Party::p256(3), Party::ed25519(3), Party::rsa(), Party::Ec(EcCurve::P384, 5u8.into())];
    let holders = [Party::p256(2), Party::ed25519(2), Party::rsa(), Party::on(EcCurve::P384)];
    for (holder, stranger) in holders.iter().zip(&strangers) {
        let mut whole = bound_to(holder, "now");
        assert_eq!(whole.broken(), [""; 0]);
        whole.secrets.holder = bound_to(holder, "earlier").secrets.holder;
        assert_eq!(whole.broken(), ["holder/signs for the request"]);

        whole.secrets.holder = bound_to(stranger, "now").secrets.holder;
        if let (Party::Rsa(_), Some(own)) = (holder, &mut whole.secrets.holder) {
            own.signature[9] ^= 1;
        }
        let broken = whole.broken();
        assert!(
            !broken.is_empty() && broken.iter().all(|path| path.starts_with("holder/")),
            "{broken:?}"
        );
    }
}

const PRESENT: [u8; 37] = [1; 37];

fn client_data(whole: &Whole) -> String {
    let start = passkey::client_data_start(&whole.statement.holder.as_ref().unwrap().choices[0]);
    String::from_utf8(start).unwrap() + r#","origin":"https://wallet.example","crossOrigin":false}"#
}

/// The holder really signs `data` and the digest of `hashed`, and shows the circuit `shown`.
fn asserting(holder: &Party, data: &[u8], [hashed, shown]: [&str; 2]) -> Whole {
    let mut whole = bound_to(holder, "now");
    let mut header = whole.statement.header.clone();
    header.holder.as_mut().unwrap().is_passkey = true;
    whole.statement =
        Statement::vouched(whole.statement.vouching.clone(), &whole.request, header).unwrap();
    let (own, signed) =
        (whole.secrets.holder.as_mut().unwrap(), [data, &Sha256::digest(hashed)].concat());
    (own.signature, own.signed) = (holder.sign(&signed).into(), Default::default());
    own.signed.message("client data", shown.as_bytes());
    own.signed.message("assertion", &signed);
    whole
}

#[test]
fn a_passkey_proves_presence_and_this_challenge() {
    let holder = Party::p256(2);
    let honest = client_data(&bound_to(&holder, "now"));
    let (earlier, created) =
        (client_data(&bound_to(&holder, "earlier")), honest.replace(".get", ".create"));
    for (data, texts, constraint) in [
        (&[4; 37][..], [&honest, &honest], "a user was present"),
        (&PRESENT[..36], [&honest, &honest], "has a counter"),
        (&PRESENT, [&earlier, &earlier], "signs for the request"),
        (&PRESENT, [&created, &created], "signs for the request"),
        (&PRESENT, [&earlier, &honest], "signs the client data"),
    ] {
        let whole = asserting(&holder, data, texts.map(String::as_str));
        assert_eq!(whole.broken(), [format!("holder/{constraint}")]);
        let assertion = PasskeyAssertion::new(
            data,
            texts[1].as_bytes(),
            &whole.secrets.holder.unwrap().signature,
        );
        assert!(
            whole
                .statement
                .holder
                .unwrap()
                .asserted(holder.key(), &assertion)
                .err()
                .unwrap()
                .is_rejection()
        );
    }
    for holder in [Party::ed25519(2), Party::rsa()] {
        assert_eq!(asserting(&holder, &[0x85; 151], [&honest; 2]).broken(), [""; 0]);
    }
    asserting(&holder, &PRESENT, [&honest; 2]).search("JWT, passkey", &[]);
}

#[test]
fn a_signature_with_another_hash_is_refused_in_the_clear() {
    use p256::ecdsa::signature::hazmat::PrehashSigner;
    let holder @ Party::P256(key) = &Party::p256(2) else { panic!() };
    let messages = bound_to(holder, "now").statement.holder.unwrap();
    let signature: p256::ecdsa::Signature =
        key.sign_prehash(&sha2::Sha384::digest(&messages.choices[0])).unwrap();
    let error =
        messages.signed(holder.key(), &Signature::from_bytes(&signature.to_bytes())).err().unwrap();
    assert!(error.to_string().contains("must be made with ES256"), "{error}");
}
