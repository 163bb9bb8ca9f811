//! Checks a driving licence with only the root above its signer.

use heirloom::{CheckOptions, Credential, PresentOptions, PrivateKey, Request, Trust};

fn main() -> Result<(), heirloom::Error> {
    let trust = Trust::roots(include_bytes!("sample/state/root.pem"))?;
    let request = Request::untimed("a fresh nonce", "https://shop.example")
        .reveal(["org.iso.18013.5.1", "age_over_18"]);

    let licence = Credential::parse(include_bytes!("sample/state/licence.mdoc"))?;
    let holder = PrivateKey::parse(include_bytes!("sample/holder.pem"))?;
    let shown =
        heirloom::present_with(&licence, &trust, &request, &[&holder], &PresentOptions::new())?;

    for claim in &heirloom::check_with(&trust, &request, &shown, &CheckOptions::new())? {
        println!("{claim}");
    }
    Ok(())
}
