//! A root, or a certificate on the way to one.

use std::sync::Arc;

use der::asn1::{AnyRef, ObjectIdentifier};
use der::oid::AssociatedOid;
use der::{Decode, Tagged};
use heirloom_claims::der::decode_text;
use heirloom_claims::limits::{MAX_BYTES, require_at_most};
use heirloom_core::key::{self, CertifiedKey, Form};
use heirloom_core::text::{self, quote};
use heirloom_core::{Algorithm, LeftOut};
use x509_cert::attr::AttributeTypeAndValue;
use x509_cert::certificate::{CertificateInner, Raw, TbsCertificateInner};
use x509_cert::ext::pkix::name::GeneralName;
use x509_cert::ext::pkix::{
    AuthorityKeyIdentifier, BasicConstraints, ExtendedKeyUsage, KeyUsage, SubjectAltName,
    SubjectKeyIdentifier,
};
use x509_cert::name::Name;

use crate::formats::{Sealed, passport};
use crate::{Error, ErrorKind};

const COMMON_NAME: ObjectIdentifier = ObjectIdentifier::new_unwrap("2.5.4.3");
/// A subject's country, and its state or province.
const PLACE: [ObjectIdentifier; 2] =
    [ObjectIdentifier::new_unwrap("2.5.4.6"), ObjectIdentifier::new_unwrap("2.5.4.8")];

/// A name as RFC 5280 compares it: its groups in order, each with its attributes sorted.
type Folded = Vec<Vec<(ObjectIdentifier, Result<String, Vec<u8>>)>>;

pub(crate) struct Certified {
    pub(crate) der: Vec<u8>,
    pub(crate) key: CertifiedKey,
    /// The one that it is signed with, which for a root means nothing.
    pub(crate) algorithm: Result<Algorithm, Error>,
    pub(crate) is_authority: bool,
    /// The most authorities below it.
    pub(crate) path_length: usize,
    pub(super) has_key_cert_sign: bool,
    pub(super) purposes: Option<Vec<ObjectIdentifier>>,
    /// Its subject's countries, and its states or provinces.
    pub(crate) place: [Vec<String>; 2],
    /// For messages.
    pub(super) name: String,
    subject: Folded,
    issuer: Folded,
    key_id: Option<Vec<u8>>,
    pub(crate) issuer_key_id: Option<Vec<u8>>,
}

impl Certified {
    pub(crate) fn read(der: &[u8]) -> Result<Self, Error> {
        require_at_most("the size of a certificate", der.len(), MAX_BYTES)?;
        let (sealed, whole) =
            (Sealed::read(der)?, CertificateInner::<Raw>::from_der(der).map_err(malformed)?);
        let own = whole.tbs_certificate();
        let agrees = own.signature() == whole.signature_algorithm();
        let texts = |oid| {
            Vec::from_iter(own.subject().iter().filter(|it| it.oid == oid).filter_map(text_of))
        };
        let constraints = extension::<BasicConstraints>(own)?;
        Ok(Self {
            der: der.to_vec(),
            key: CertifiedKey::of(own)?,
            algorithm: if agrees {
                sealed.algorithm()
            } else {
                Err(Error::signature_rejected("a certificate names two signature algorithms"))
            },
            is_authority: constraints.as_ref().is_some_and(|it| it.ca),
            path_length: constraints
                .and_then(|it| it.path_len_constraint)
                .map_or(usize::MAX, usize::from),
            has_key_cert_sign: extension::<KeyUsage>(own)?.is_some_and(|it| it.key_cert_sign()),
            purposes: extension::<ExtendedKeyUsage>(own)?.map(|it| it.0),
            place: PLACE.map(texts),
            name: quote(&texts(COMMON_NAME).pop().unwrap_or_else(|| own.subject().to_string())),
            subject: folded(own.subject()),
            issuer: folded(own.issuer()),
            key_id: extension::<SubjectKeyIdentifier>(own)?.map(|it| it.0.as_bytes().to_vec()),
            issuer_key_id: extension::<AuthorityKeyIdentifier>(own)?
                .and_then(|it| Some(it.key_identifier?.as_bytes().to_vec())),
        })
    }

    /// The roots in a file, and those that are not supported.
    pub(super) fn all_in(bytes: &[u8]) -> Result<(Vec<Arc<Self>>, LeftOut), Error> {
        let (roots, left_out) = match passport::certificates_in(bytes) {
            Some(all) => Self::all_of(&all?),
            None => Self::all_listed(bytes)?,
        };
        if roots.is_empty() {
            return Err(Error::unsupported(format!(
                "the file has no root that counts: {left_out}"
            )));
        }
        Ok((roots, left_out))
    }

    /// A master list has every country's, so one that is malformed spoils no other.
    fn all_of(certificates: &[Vec<u8>]) -> (Vec<Arc<Self>>, LeftOut) {
        let (mut roots, mut left_out) = (Vec::new(), LeftOut::default());
        for (number, der) in (1..).zip(certificates) {
            match Self::read(der) {
                Ok(root) => roots.push(Arc::new(root)),
                Err(cause) => left_out.add_at(format_args!("certificate {number}"), cause),
            }
        }
        (roots, left_out)
    }

    fn all_listed(bytes: &[u8]) -> Result<(Vec<Arc<Self>>, LeftOut), Error> {
        let (mut roots, (entries, mut left_out)) = (Vec::new(), key::entries(bytes)?);
        let other = || {
            Error::unreadable("this is no certificate, so no root; trust a bare key as an issuer's")
        };
        for entry in &entries {
            let der = match &entry.form {
                Form::Pem { label, body, .. } if label.ends_with("CERTIFICATE") => {
                    text::decode_base64(body)
                }
                Form::Bare(der) if CertificateInner::<Raw>::from_der(der).is_ok() => {
                    Some(der.clone())
                }
                _ => return Err(other().at_line(entry.line)),
            };
            let der = der.ok_or_else(|| {
                Error::unreadable("the certificate is not valid base64").at_line(entry.line)
            })?;
            // OpenSSL may append its trust settings.
            let settings = AnyRef::from_der_partial(&der).map_or(0, |(_, rest)| rest.len());
            match Self::read(&der[..der.len() - settings]) {
                Ok(root) => roots.push(Arc::new(root)),
                Err(cause) if cause.kind() == ErrorKind::Unreadable => {
                    return Err(cause.at_line(entry.line));
                }
                Err(cause) => left_out.add(entry.line, cause),
            }
        }
        Ok((roots, left_out))
    }

    pub(crate) fn dns_names(&self) -> Result<Vec<String>, Error> {
        let whole = CertificateInner::<Raw>::from_der(&self.der).map_err(malformed)?;
        let names = extension::<SubjectAltName>(whole.tbs_certificate())?.unwrap_or_default();
        let dns =
            |name| if let GeneralName::DnsName(own) = name { Some(own.to_string()) } else { None };
        Ok(names.0.into_iter().filter_map(dns).collect())
    }

    /// Whether it names `parent` as its issuer.
    pub(super) fn names(&self, parent: &Self) -> bool {
        let ids = self.issuer_key_id.as_ref().zip(parent.key_id.as_ref());
        self.issuer == parent.subject && ids.is_none_or(|(own, other)| own == other)
    }

    pub(super) fn is_self_issued(&self) -> bool {
        self.issuer == self.subject
    }

    pub(super) fn is_signed_by(&self, parent: &Self) -> Result<bool, Error> {
        let Sealed { signed, signature, .. } = Sealed::read(&self.der)?;
        Ok(parent.key.signed(signed, signature, self.algorithm.clone()?))
    }
}

/// One that is there twice is malformed.
fn extension<'a, T: Decode<'a> + AssociatedOid>(
    own: &'a TbsCertificateInner<Raw>,
) -> Result<Option<T>, Error> {
    Ok(own.get_extension().map_err(malformed)?.map(|(_, value)| value))
}

fn text_of(attribute: &AttributeTypeAndValue) -> Option<String> {
    decode_text(attribute.value.tag().number().value() as u8, attribute.value.value())
}

fn folded(name: &Name) -> Folded {
    let fold = |attribute: &AttributeTypeAndValue| {
        let text = text_of(attribute)
            .map(|text| Vec::from_iter(text.to_lowercase().split_whitespace()).join(" "));
        (attribute.oid, text.ok_or_else(|| attribute.value.value().to_vec()))
    };
    let mut groups =
        Vec::from_iter(name.iter_rdn().map(|group| Vec::from_iter(group.iter().map(fold))));
    groups.iter_mut().for_each(|group| group.sort_unstable());
    groups
}

fn malformed<E>(_: E) -> Error {
    Error::unreadable("a certificate is malformed")
}
