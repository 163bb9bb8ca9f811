//! What RFC 5280 asks of a leaf's extensions.

use std::collections::HashSet;

use super::certificate::Extension;
use super::tag;
use crate::Error;

/// The whole elements that identify extensions.
pub(super) const ALT_NAME_ID: &[u8] = b"\x06\x03\x55\x1d\x11";
pub(super) const BASIC_CONSTRAINTS: &[u8] = b"\x06\x03\x55\x1d\x13";
const KEY_USAGE: &[u8] = b"\x06\x03\x55\x1d\x0f";
const POLICIES: &[u8] = b"\x06\x03\x55\x1d\x20";
const EXTENDED_KEY_USAGE: &[u8] = b"\x06\x03\x55\x1d\x25";
/// Those that may be critical.
pub(super) const RECOGNISED: [&[u8]; 5] =
    [BASIC_CONSTRAINTS, KEY_USAGE, POLICIES, EXTENDED_KEY_USAGE, ALT_NAME_ID];
/// DER leaves this default out, but some issuers write it.
pub(super) const FALSE: &[u8] = b"\x01\x01\x00";

pub(super) fn require_leaf(extensions: &[Extension<'_>]) -> Result<(), Error> {
    let mut seen = HashSet::new();
    for Extension { id, critical, value } in extensions {
        if !seen.insert(id.whole) {
            return Err(Error::unreadable("the certificate has one extension twice"));
        }
        if critical.is_some_and(|flag| flag.whole != FALSE) && !RECOGNISED.contains(&id.whole) {
            return Err(Error::signature_rejected(
                "the certificate has a critical extension that is not recognised",
            ));
        }
        if id.whole == BASIC_CONSTRAINTS {
            const WHAT: &str = "basicConstraints";
            let mut constraints = value.inside().last(tag::SEQUENCE, WHAT)?.inside();
            let first = (!constraints.is_empty()).then(|| constraints.any(WHAT)).transpose()?;
            if first.is_some_and(|first| first.tag != tag::INTEGER && first.whole != FALSE) {
                return Err(Error::signature_rejected(
                    "the certificate is an authority's, which is no credential; present the leaf",
                ));
            }
        }
    }
    Ok(())
}
