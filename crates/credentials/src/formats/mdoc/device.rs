//! The device's signature, as a phone sends it.

use heirloom_claims::cbor::Item;
use heirloom_claims::limits::{MAX_BYTES, require_at_most};
use heirloom_engine::Curve;
use zeroize::Zeroizing;

use super::cose::{KeyForm, NO_DEVICE_ELEMENTS, Sign1};
use super::document::decode;
use crate::Error;

/// The protected header of a `COSE_Mac0` with HMAC 256/256.
const MAC_HEADER: &[u8] = b"\xa1\x01\x05";

/// A signature from an mdoc's device, not yet checked. It is secret, as it identifies the device.
#[derive(Clone)]
pub(crate) struct DeviceSignature(Zeroizing<[u8; 64]>);

impl DeviceSignature {
    /// Reads a `DeviceSignature`, a `DeviceAuth` or a `DeviceSigned`, as CBOR, hex or base64.
    pub(crate) fn parse(bytes: &[u8]) -> Result<Self, Error> {
        let unreadable =
            || Error::unreadable("this is not a DeviceSignature: expected a COSE_Sign1");
        require_at_most("the size of the device signature", bytes.len(), MAX_BYTES)?;
        let cbor = decode(bytes).ok_or_else(unreadable)?;
        let root = Item::parse(&cbor)?;
        if root.get("nameSpaces").is_some_and(|elements| elements.encoded != NO_DEVICE_ELEMENTS) {
            return Err(Error::unsupported("elements that the device signed are not supported"));
        }
        let auth = root.get("deviceAuth").unwrap_or(&root);
        let sign1 = Sign1::read(auth.get("deviceSignature").unwrap_or(auth));
        if auth.get("deviceMac").is_some()
            || sign1.as_ref().is_some_and(|s| s.protected == MAC_HEADER)
        {
            return Err(Error::unsupported(
                "a device MAC is not supported, as only its reader can check it; the device must sign",
            ));
        }
        let sign1 = sign1.ok_or_else(unreadable)?;
        let headers = [Curve::P256, Curve::Ed25519].map(|kind| KeyForm::of(kind).protected);
        if !headers.contains(&sign1.protected) {
            return Err(Error::unsupported(
                "a DeviceSignature's protected header must hold only the algorithm ES256 or EdDSA",
            ));
        }
        sign1
            .signature
            .try_into()
            .map(|bytes| Self(Zeroizing::new(bytes)))
            .map_err(|_| unreadable())
    }

    /// `r‖s` or `R‖s`.
    pub(crate) fn as_bytes(&self) -> &[u8; 64] {
        &self.0
    }
}
