//! Certificates in PEM.

use heirloom_core::key::{self, Form};
use heirloom_core::{Error, text};
use zeroize::Zeroizing;

/// The first certificate, which is the leaf, and the others.
type Chain = (Zeroizing<Vec<u8>>, Vec<Vec<u8>>);

/// Their DER, if `text` has any PEM block.
pub(super) fn certificates(text: &str) -> Result<Option<Chain>, Error> {
    if !(text::is_printable(text) && text.contains("-----BEGIN ")) {
        return Ok(None);
    }
    let (entries, _) =
        key::entries(text.as_bytes()).map_err(|cause| cause.about("this is not a credential"))?;
    let mut bodies = entries.iter().filter_map(|entry| match &entry.form {
        Form::Pem { label, body, .. } if label == "CERTIFICATE" => Some(body),
        _ => None,
    });
    let leaf = bodies.next().ok_or_else(|| {
        Error::unreadable("this is not a credential: expected a whole PEM CERTIFICATE block")
    })?;
    let der = text::decode_base64(leaf);
    let others = bodies.filter_map(|body| Some(text::decode_base64(body)?.to_vec())).collect();
    der.map(|leaf| Some((leaf, others)))
        .ok_or_else(|| Error::unreadable("the PEM certificate is not valid base64"))
}
