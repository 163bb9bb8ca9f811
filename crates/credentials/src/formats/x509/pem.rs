//! Certificates in PEM.

use heirloom_core::key::{self, Form};
use heirloom_core::{Error, text};
use zeroize::Zeroizing;

/// The DER of the first certificate, which is a chain's leaf, if `text` has any PEM block.
pub(super) fn certificate(text: &str) -> Result<Option<Zeroizing<Vec<u8>>>, Error> {
    if !(text::is_printable(text) && text.contains("-----BEGIN ")) {
        return Ok(None);
    }
    let (entries, _) =
        key::entries(text.as_bytes()).map_err(|cause| cause.about("this is not a credential"))?;
    let leaf = entries.iter().find_map(|entry| match &entry.form {
        Form::Pem { label, body, .. } if label == "CERTIFICATE" => Some(body),
        _ => None,
    });
    let leaf = leaf.ok_or_else(|| {
        Error::unreadable("this is not a credential: expected a whole PEM CERTIFICATE block")
    })?;
    let der = text::decode_base64(leaf);
    der.map(Some).ok_or_else(|| Error::unreadable("the PEM certificate is not valid base64"))
}
