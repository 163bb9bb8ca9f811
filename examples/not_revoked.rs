//! Proves that a credential is valid in a status list of 2^20 entries, without saying which is its own.

use heirloom::{CheckOptions, Credential, PresentOptions, PrivateKey, Request, Trust};

fn main() -> Result<(), heirloom::Error> {
    // Wallet and verifier each fetch the list from the issuer.
    let trust = Trust::roots(include_bytes!("sample/state/root.pem"))?
        .with_status(include_bytes!("sample/state/status.jwt"))?;
    let request = Request::untimed("a fresh nonce", "https://shop.example").require_not_revoked();

    let holder = PrivateKey::parse(include_bytes!("sample/holder.pem"))?;
    for file in [
        &include_bytes!("sample/state/identity.sdjwt")[..],
        include_bytes!("sample/state/revoked.sdjwt"),
    ] {
        match heirloom::present_with(
            &Credential::parse(file)?,
            &trust,
            &request,
            &[&holder],
            &PresentOptions::new(),
        ) {
            Ok(shown) => {
                heirloom::check_with(&trust, &request, &shown, &CheckOptions::new())?;
                println!("not revoked");
            }
            Err(error) if error.is_rejection() => println!("{error}"),
            Err(error) => return Err(error),
        }
    }
    Ok(())
}
