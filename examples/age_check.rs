//! Shows that the holder of an SD-JWT is an adult and where they live, and nothing else.

use heirloom::{
    Credential, CredentialFormat, Predicate, PreparedCredential, PrivateKey, PublicKey, Request,
};

fn main() -> Result<(), heirloom::Error> {
    let issuer = PublicKey::parse(include_bytes!("sample/identity-issuer.pem"))?;
    let time = "2026-06-01T00:00:00Z".parse()?;
    // A real shop draws a random nonce for each visit, and uses `Time::now()`.
    let request = |nonce| {
        Request::new(nonce, "https://shop.example", time)
            .with_format(CredentialFormat::SdJwt)
            .reveal(["address", "country"])
            .require("birthdate", Predicate::AtMost("2008-06-01".into()))
            .with_holder_binding()
    };

    let credential = Credential::parse(include_bytes!("sample/identity.sdjwt"))?;
    let holder = PrivateKey::parse(include_bytes!("sample/holder.pem"))?;
    let wallet = PreparedCredential::new(&credential, &issuer, &request("any"))?;

    // Neither the shop nor the issuer can tell that both visits are by one person.
    for nonce in ["first visit", "second visit"] {
        let presentation = wallet.present(&request(nonce), Some(&holder))?;
        for claim in &heirloom::check(&issuer, &request(nonce), &presentation)? {
            println!("{nonce}: an adult with {claim}");
        }
    }
    Ok(())
}
