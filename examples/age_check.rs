//! Shows that the holder of an SD-JWT is an adult and where they live, and nothing else.

use heirloom::{
    Credential, CredentialFormat, Predicate, PreparedCredential, PrivateKey, PublicKey, Request,
};

fn main() -> Result<(), heirloom::Error> {
    let issuer = PublicKey::parse(include_bytes!("sample/identity-issuer.pem"))?;
    // A real shop draws a random nonce for each visit.
    let request = |nonce| {
        Request::untimed(nonce, "https://shop.example")
            .with_format(CredentialFormat::SdJwt)
            .reveal(["address", "country"])
            .require("birthdate", Predicate::AtMost("2008-06-01".into()))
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
