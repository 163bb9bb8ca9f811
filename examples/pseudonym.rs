//! A forum knows a returning member, whichever credential they bring, and a shop sees another name.

use heirloom::{CheckOptions, Credential, PresentOptions, PrivateKey, Request, Trust};

fn main() -> Result<(), heirloom::Error> {
    let trust = Trust::roots(include_bytes!("sample/state/root.pem"))?;
    let identity = Credential::parse(include_bytes!("sample/state/identity.sdjwt"))?;
    let licence = Credential::parse(include_bytes!("sample/state/licence.mdoc"))?;
    let holder = PrivateKey::parse(include_bytes!("sample/holder.pem"))?;

    let [forum, shop] = ["https://forum.example", "https://shop.example"];
    for (audience, credential) in [(forum, &identity), (forum, &licence), (shop, &identity)] {
        let request = Request::untimed("a fresh nonce", audience).with_pseudonym("account");
        let shown = heirloom::present_with(
            credential,
            &trust,
            &request,
            &[&holder],
            &PresentOptions::new(),
        )?;
        let claims = heirloom::check_with(&trust, &request, &shown, &CheckOptions::new())?;
        println!("{audience}: {}", claims.pseudonym().unwrap_or_default());
    }
    Ok(())
}
