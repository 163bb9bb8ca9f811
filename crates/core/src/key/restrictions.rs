//! The terms that X.509 certificates (RFC 5280) and RSASSA-PSS keys (RFC 4055) state.

use der::Decode;
use der::asn1::{AnyRef, ObjectIdentifier};
use der::oid::AssociatedOid;
use pkcs1::RsaPssParamsOwned;
use sha2::{Sha256, Sha384, Sha512};
use x509_cert::certificate::{Raw, TbsCertificateInner};
use x509_cert::ext::pkix::{
    BasicConstraints, CertificatePolicies, ExtendedKeyUsage, IssuerAltName, KeyUsage,
    NameConstraints, SubjectAltName,
};

use super::material::damaged;
use super::terms::{Purpose, Terms};
use crate::{Algorithm, Error};

const MGF1: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.113549.1.1.8");
/// Extensions that may be critical without restricting anything that Heirloom checks.
const DESCRIPTIVE: [ObjectIdentifier; 4] =
    [SubjectAltName::OID, IssuerAltName::OID, CertificatePolicies::OID, ExtendedKeyUsage::OID];

pub(super) fn of_certificate(certificate: &TbsCertificateInner<Raw>) -> Result<Terms, Error> {
    let (mut terms, validity) = (Terms::of_certificate(), certificate.validity());
    terms.begin_at(validity.not_before.to_unix_duration().as_secs() as i64);
    terms.end_at(validity.not_after.to_unix_duration().as_secs() as i64);
    // Roots from before there were extensions have no other way to say what they are.
    let mut is_authority =
        certificate.extensions().is_none() && certificate.issuer() == certificate.subject();
    let malformed = |_| damaged("its certificate's basic constraints or key usage are malformed");
    for extension in certificate.extensions().into_iter().flatten() {
        let value = extension.extn_value.as_bytes();
        match extension.extn_id {
            BasicConstraints::OID => {
                is_authority = BasicConstraints::from_der(value).map_err(malformed)?.ca
            }
            KeyUsage::OID => apply_usage(KeyUsage::from_der(value).map_err(malformed)?, &mut terms),
            NameConstraints::OID => {
                terms.bar(
                    Purpose::Certificate,
                    "its certificate constrains names, which a presentation hides",
                );
            }
            other if extension.critical && !DESCRIPTIVE.contains(&other) => {
                terms.bar_statements(
                    "its certificate has a critical extension that is not recognised",
                );
            }
            _ => {}
        }
    }
    if !is_authority {
        terms.bar(Purpose::Certificate, "its certificate is not an authority's (CA:TRUE)");
    }
    Ok(terms)
}

fn apply_usage(usage: KeyUsage, terms: &mut Terms) {
    if !usage.key_cert_sign() {
        terms.bar(Purpose::Certificate, "its certificate's key usage lacks keyCertSign");
    }
    if !usage.crl_sign() {
        terms.bar(Purpose::Crl, "its certificate's key usage lacks cRLSign");
    }
    if !usage.digital_signature() && !usage.non_repudiation() {
        const REASON: &str = "its certificate's key usage lacks digitalSignature";
        terms.bar(Purpose::Statement, REASON);
        if !usage.key_cert_sign() && !usage.crl_sign() {
            terms.bar(Purpose::Bytes, REASON);
        }
    }
}

pub(super) fn of_pss_key(parameters: Option<AnyRef<'_>>) -> Result<Terms, Error> {
    use Algorithm::{Ps256, Ps384, Ps512};
    let mut algorithms = vec![(Ps256, Sha256::OID), (Ps384, Sha384::OID), (Ps512, Sha512::OID)];
    let mut terms = Terms::default();
    if let Some(parameters) = parameters.filter(|parameters| !parameters.is_null()) {
        let stated: RsaPssParamsOwned = parameters
            .decode_as()
            .map_err(|_| damaged("its RSASSA-PSS parameters are malformed"))?;
        let mask_hash =
            stated.mask_gen.parameters.filter(|_| stated.mask_gen.oid == MGF1).map(|hash| hash.oid);
        algorithms.retain(|&(_, hash)| hash == stated.hash.oid && Some(hash) == mask_hash);
        terms.least_salt = stated.salt_len.into();
    }
    terms.algorithms = Some(algorithms.into_iter().map(|(algorithm, _)| algorithm).collect());
    Ok(terms)
}
