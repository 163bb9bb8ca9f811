//! Shows that one of some keys issued a credential, and then that some signer under a root did.

use heirloom::{CheckOptions, Credential, KeySet, PresentOptions, PrivateKey, Request, Trust};

fn main() -> Result<(), heirloom::Error> {
    let keys = KeySet::parse(include_bytes!("sample/state/signers.pem"))?.into();
    let roots = Trust::roots(include_bytes!("sample/state/root.pem"))?;
    let request = Request::untimed("a fresh nonce", "https://shop.example").with_hidden_issuer();

    let licence = Credential::parse(include_bytes!("sample/state/licence.mdoc"))?;
    let holder = PrivateKey::parse(include_bytes!("sample/holder.pem"))?;
    for (trust, noun) in [(keys, "keys"), (roots, "root")] {
        let shown =
            heirloom::present_with(&licence, &trust, &request, &[&holder], &PresentOptions::new())?;
        let claims = heirloom::check_with(&trust, &request, &shown, &CheckOptions::new())?;
        println!("hidden among {} {noun}", claims.credentials()[0].hidden_among.unwrap_or(0));
    }
    Ok(())
}
