//! Shows from an OpenID Connect ID token that its holder has an address at example.com.

use heirloom::{Credential, CredentialFormat, Predicate, PublicKey, Request};

fn main() -> Result<(), heirloom::Error> {
    let keys = PublicKey::parse_all(include_bytes!("sample/jwks.json"))?;
    // An ID token names no key of its holder's, so anyone with a copy can present it.
    // Any site that the user signed in to holds such a token, so `aud` names the one that counts.
    let request = Request::untimed("nonce 7", "https://forum.example")
        .without_holder_binding()
        .with_format(CredentialFormat::Jwt)
        .require("iss", Predicate::Equal("https://login.example".into()))
        .require("aud", Predicate::Equal("wallet".into()))
        .require("email_verified", Predicate::Equal(true.into()))
        .require("email", Predicate::EndsWith("@example.com".into()));

    let token = Credential::parse(include_bytes!("sample/id-token.jwt"))?;
    let presentation = heirloom::present(&token, token.issuer_among(&keys)?, &request, None)?;

    heirloom::check(presentation.issuer_among(&keys)?, &request, &presentation)?;
    presentation.unverified_facts().iter().for_each(|fact| println!("proved: {fact}"));
    Ok(())
}
