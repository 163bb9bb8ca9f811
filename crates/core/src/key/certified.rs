//! The key in a certificate of a chain, which may be one that only signs in the clear.

use der::{Decode, Encode};
use sha2::{Digest, Sha256};
use spki::SubjectPublicKeyInfoRef;
use x509_cert::certificate::{Raw, TbsCertificateInner};

use super::asn1::{self, RSA_PSS};
use super::material::damaged;
use super::wide::WideKey;
use super::{PublicKey, Terms, restrictions};
use crate::{Algorithm, Error, Signature, signature};

#[derive(Clone)]
pub struct CertifiedKey {
    /// With the terms, or why no circuit takes it.
    pub key: Result<PublicKey, Error>,
    pub terms: Terms,
    pub fingerprint: [u8; 32],
    wide: Option<WideKey>,
}

impl CertifiedKey {
    pub fn of(certificate: &TbsCertificateInner<Raw>) -> Result<Self, Error> {
        let malformed = |_| damaged("its certificate is malformed");
        let encoded = certificate.subject_public_key_info().to_der().map_err(malformed)?;
        let spki = SubjectPublicKeyInfoRef::from_der(&encoded).map_err(malformed)?;
        let mut terms = restrictions::of_certificate(certificate)?;
        if spki.algorithm.oid == RSA_PSS {
            terms = terms.and(restrictions::of_pss_key(spki.algorithm.parameters)?);
        }
        let key = asn1::from_spki(&spki.algorithm, spki.subject_public_key.as_bytes());
        let (fingerprint, wide) = match &key {
            Ok(key) => (key.fingerprint(), None),
            Err(cause) => {
                let wide = WideKey::read(&spki).ok_or_else(|| cause.clone())?;
                (Sha256::digest(&encoded).into(), Some(wide))
            }
        };
        Ok(Self { key: key.map(|key| key.restricted(terms.clone())), terms, fingerprint, wide })
    }

    /// Whether it made this signature with `algorithm`, which its terms allow. What they say of
    /// purposes and times is left to the caller.
    pub fn signed(&self, message: &[u8], signature: &[u8], algorithm: Algorithm) -> bool {
        match (&self.key, &self.wide) {
            (Ok(key), _) => key.signed(message, signature, algorithm),
            (_, wide) => {
                wide.iter().flat_map(|key| signature::wide(key, message, signature, algorithm)).any(
                    |salt_length| self.terms.objection_to_scheme(algorithm, salt_length).is_none(),
                )
            }
        }
    }
}

impl PublicKey {
    /// As [`CertifiedKey::signed`].
    #[doc(hidden)]
    pub fn signed(&self, message: &[u8], signature: &[u8], algorithm: Algorithm) -> bool {
        let checked = signature::verify(self, message, &Signature::from_bytes(signature));
        checked.ok().flatten().is_some_and(|own| {
            let allows =
                |terms: &Terms| terms.objection_to_scheme(algorithm, own.salt_length()).is_none();
            own.algorithm() == algorithm && (self.terms.is_empty() || self.terms.iter().any(allows))
        })
    }
}
