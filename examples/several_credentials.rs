//! Shows a degree, and that it belongs to the holder of an identity credential, without their name.

use heirloom::{CheckOptions, Credential, PresentOptions, PrivateKey, Request, Trust};

fn main() -> Result<(), heirloom::Error> {
    let trust = Trust::roots(include_bytes!("sample/state/root.pem"))?;
    let request = Request::untimed("a fresh nonce", "https://employer.example")
        .with_credential("id", |id| id.with_vct(["urn:eudi:pid:1"]))
        .with_credential("diploma", |diploma| diploma.reveal("degree"))
        .require_same([["id", "family_name"], ["diploma", "surname"]]);

    let wallet = [
        Credential::parse(include_bytes!("sample/state/identity.sdjwt"))?,
        Credential::parse(include_bytes!("sample/state/diploma.sdjwt"))?,
    ];
    let holder = PrivateKey::parse(include_bytes!("sample/holder.pem"))?;
    let shown =
        heirloom::present_with(&wallet, &trust, &request, &[&holder], &PresentOptions::new())?;

    for claim in &heirloom::check_with(&trust, &request, &shown, &CheckOptions::new())? {
        println!("{claim}");
    }
    Ok(())
}
