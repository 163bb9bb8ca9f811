//! Certificates in PEM.

use zeroize::Zeroizing;

use crate::key::pem_blocks;
use crate::{Error, text};

/// The DER of the first certificate, which is a chain's leaf, if `text` has any PEM block.
pub(super) fn certificate(text: &str) -> Result<Option<Zeroizing<Vec<u8>>>, Error> {
    if !(text::is_printable(text) && text.contains("-----BEGIN ")) {
        return Ok(None);
    }
    // A later block must not stand in for a leaf that is cut short.
    let leaf = text.split_inclusive("-----BEGIN CERTIFICATE-----").take(2).map(str::len).sum();
    let (_, body) =
        pem_blocks(&text[..leaf]).find(|&(label, _)| label == "CERTIFICATE").ok_or_else(|| {
            Error::unreadable("this is not a credential: expected a whole PEM CERTIFICATE block")
        })?;
    let der = text::decode_base64(body);
    der.map(Some).ok_or_else(|| Error::unreadable("the PEM certificate is not valid base64"))
}
