//! What RFC 5280 asks of a leaf's extensions.

use std::collections::HashSet;

use super::certificate::Extension;
use super::tag;
use crate::Error;

/// The whole elements that identify extensions.
pub(super) const ALT_NAME_ID: &[u8] = b"\x06\x03\x55\x1d\x11";
pub(super) const BASIC_CONSTRAINTS: &[u8] = b"\x06\x03\x55\x1d\x13";
pub(super) const KEY_USAGE: &[u8] = b"\x06\x03\x55\x1d\x0f";
const POLICIES: &[u8] = b"\x06\x03\x55\x1d\x20";
pub(super) const NAME_CONSTRAINTS: &[u8] = b"\x06\x03\x55\x1d\x1e";
pub(super) const EXTENDED_KEY_USAGE: &[u8] = b"\x06\x03\x55\x1d\x25";
/// Those that may be critical.
pub(super) const RECOGNISED: [&[u8]; 5] =
    [BASIC_CONSTRAINTS, KEY_USAGE, POLICIES, EXTENDED_KEY_USAGE, ALT_NAME_ID];
/// DER leaves this default out, but some issuers write it.
pub(super) const FALSE: &[u8] = b"\x01\x01\x00";

pub(super) fn require_recognised(extensions: &[Extension<'_>]) -> Result<(), Error> {
    let mut seen = HashSet::new();
    for extension in extensions {
        if !seen.insert(extension.id.whole) {
            return Err(Error::unreadable("the certificate has one extension twice"));
        }
        if extension.is_critical() && !RECOGNISED.contains(&extension.id.whole) {
            return Err(Error::signature_rejected(
                "the certificate has a critical extension that is not recognised",
            ));
        }
    }
    Ok(())
}

pub(super) fn require_leaf(extensions: &[Extension<'_>]) -> Result<(), Error> {
    const WHAT: &str = "basicConstraints";
    require_recognised(extensions)?;
    let Some(own) = extensions.iter().find(|own| own.id.whole == BASIC_CONSTRAINTS) else {
        return Ok(());
    };
    let mut constraints = own.value.inside().last(tag::SEQUENCE, WHAT)?.inside();
    let first = (!constraints.is_empty()).then(|| constraints.any(WHAT)).transpose()?;
    if first.is_some_and(|first| first.tag != tag::INTEGER && first.whole != FALSE) {
        return Err(Error::signature_rejected(
            "the certificate is an authority's, which is no credential; present the leaf",
        ));
    }
    Ok(())
}
