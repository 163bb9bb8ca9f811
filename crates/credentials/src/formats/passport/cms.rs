//! CMS SignedData (RFC 5652) in BER. The `cms` crate takes neither the indefinite lengths nor the
//! malformed signer identifiers that chips have.

use der::asn1::ObjectIdentifier;
use heirloom_circuits::HashFunction;
use heirloom_claims::der::tag;
use heirloom_core::key::CertifiedKey;

use crate::Error;
use crate::formats::digest_of;
use crate::formats::x509::algorithm_name;
use crate::trust::{Certified, MAX_CERTIFICATES};

const SIGNED_DATA: &str = "1.2.840.113549.1.7.2";
const MASTER_LIST: &str = "2.23.136.1.1.2";
/// A whole element.
pub(super) const MESSAGE_DIGEST: &[u8] = b"\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x09\x04";
const FIRST_OPTION: u8 = 0xa0;
const MAX_DEPTH: usize = 16;
const MAX_CHILDREN: usize = 1 << 16;

#[derive(Clone, Copy)]
pub(super) struct Element<'a> {
    pub(super) tag: u8,
    pub(super) whole: &'a [u8],
    pub(super) content: &'a [u8],
}

impl<'a> Element<'a> {
    /// The one that `bytes` begin with.
    pub(super) fn first(bytes: &'a [u8]) -> Option<Self> {
        Self::nested(bytes, 0)
    }

    fn nested(bytes: &'a [u8], depth: usize) -> Option<Self> {
        let (&[tag, form], rest) = bytes.split_first_chunk()?;
        let (start, length, trailer) = match form {
            _ if tag & 0x1f == 0x1f || depth > MAX_DEPTH => return None,
            ..=0x7f => (2, form.into(), 0),
            0x80 => {
                let mut length = 0;
                while !rest[length..].starts_with(&[0, 0]) {
                    length += Self::nested(&rest[length..], depth + 1)?.whole.len();
                }
                (2, length, 2)
            }
            0x81..=0x84 => {
                let digits = rest.get(..usize::from(form & 7))?;
                (
                    2 + digits.len(),
                    digits.iter().fold(0usize, |high, &low| high << 8 | usize::from(low)),
                    0,
                )
            }
            _ => return None,
        };
        let whole = bytes.get(..length.checked_add(start + trailer)?)?;
        Some(Self { tag, whole, content: &whole[start..start + length] })
    }

    /// Its elements, if it has this tag.
    pub(super) fn parts(self, tag: u8) -> Option<Vec<Self>> {
        let (mut rest, mut parts) = (Some(self.content).filter(|_| self.tag == tag)?, Vec::new());
        while !rest.is_empty() {
            let part = Self::first(rest).filter(|_| parts.len() < MAX_CHILDREN)?;
            rest = &rest[part.whole.len()..];
            parts.push(part);
        }
        Some(parts)
    }

    /// Whether a circuit can follow its length.
    pub(super) fn is_definite(&self) -> bool {
        matches!(self.whole[1], 0..=0x7f | 0x81 | 0x82)
    }

    fn identifier(self) -> Option<String> {
        ObjectIdentifier::from_bytes(self.content)
            .ok()
            .filter(|_| self.tag == tag::OID)
            .map(|own| own.to_string())
    }

    /// The content of an OCTET STRING, which may come in pieces.
    fn octets(self) -> Option<Vec<u8>> {
        let pieces = self.parts(tag::OCTET_STRING | tag::CONSTRUCTED).unwrap_or(vec![self]);
        pieces
            .iter()
            .all(|own| own.tag == tag::OCTET_STRING)
            .then(|| pieces.iter().flat_map(|own| own.content).copied().collect())
    }

    /// The function that this AlgorithmIdentifier names.
    pub(super) fn hash(self) -> Result<HashFunction, Error> {
        let name = self.parts(tag::SEQUENCE).and_then(|own| own.first()?.identifier());
        let refused = match name.as_deref().ok_or_else(malformed)? {
            "2.16.840.1.101.3.4.2.1" => return Ok(HashFunction::Sha256),
            "2.16.840.1.101.3.4.2.2" => return Ok(HashFunction::Sha384),
            "2.16.840.1.101.3.4.2.3" => return Ok(HashFunction::Sha512),
            "1.3.14.3.2.26" => "SHA-1",
            "2.16.840.1.101.3.4.2.4" => "SHA-224",
            other => other,
        };
        Err(Error::unsupported(format!(
            "it is hashed with {refused}, which is not supported; only SHA-256, SHA-384 and SHA-512 are"
        )))
    }
}

pub(super) struct SignedData<'a> {
    pub(super) content_type: String,
    pub(super) content: Vec<u8>,
    pub(super) certificates: Vec<Vec<u8>>,
    signers: Vec<Element<'a>>,
}

pub(super) struct Signer {
    /// As they are signed.
    pub(super) attributes: Vec<u8>,
    /// Where the content's digest is among them.
    pub(super) digest_position: usize,
    pub(super) hash: HashFunction,
    pub(super) algorithm: &'static str,
    pub(super) signature: Vec<u8>,
}

impl<'a> SignedData<'a> {
    /// `None` for anything else. What follows it is ignored, as chips pad their files.
    pub(super) fn read(bytes: &'a [u8]) -> Option<Self> {
        let [kind, wrapper] = Element::first(bytes)?.parts(tag::SEQUENCE)?[..] else { return None };
        let parts = wrapper
            .parts(FIRST_OPTION)
            .filter(|_| kind.identifier().as_deref() == Some(SIGNED_DATA))?;
        let [_version, _hashes, inner, ref optional @ .., signers] =
            parts.first()?.parts(tag::SEQUENCE)?[..]
        else {
            return None;
        };
        let inner = inner.parts(tag::SEQUENCE)?;
        let certificates = optional.iter().find(|own| own.tag == FIRST_OPTION);
        let certificates = certificates.map_or(Some(Vec::new()), |own| own.parts(FIRST_OPTION))?;
        Some(Self {
            content_type: inner.first()?.identifier()?,
            content: inner
                .get(1)
                .map_or(Some(Vec::new()), |own| own.parts(FIRST_OPTION)?.first()?.octets())?,
            certificates: certificates.iter().map(|own| own.whole.to_vec()).collect(),
            signers: signers.parts(tag::SET)?,
        })
    }

    /// The first one, whose attributes have the content's digest. Its signature is not checked.
    pub(super) fn signer(&self) -> Result<Signer, Error> {
        let parts =
            self.signers.first().and_then(|own| own.parts(tag::SEQUENCE)).ok_or_else(malformed)?;
        let [_version, _identifier, hash, attributes, algorithm, signature, ..] = parts[..] else {
            return Err(Error::unsupported("it has no signed attributes"));
        };
        let (hash, all) = (hash.hash()?, attributes.parts(FIRST_OPTION).ok_or_else(malformed)?);
        let digest_position = all
            .iter()
            .position(|own| own.content.starts_with(MESSAGE_DIGEST))
            .ok_or_else(malformed)?;
        let digest = digest_of(hash, &self.content);
        let (length, own) = (digest.len() as u8, all[digest_position]);
        if own.content
            != [MESSAGE_DIGEST, &[tag::SET, length + 2, tag::OCTET_STRING, length], &digest]
                .concat()
        {
            return Err(Error::signature_rejected(
                "its content is not the one that was signed; it was altered",
            ));
        }
        if !all.iter().chain([&attributes]).all(Element::is_definite) {
            return Err(malformed());
        }
        let name = algorithm
            .parts(tag::SEQUENCE)
            .and_then(|own| own.first()?.identifier())
            .ok_or_else(malformed)?;
        let of_hash = |names: [_; 3]| names[hash.digest_bytes() / 16 - 2];
        Ok(Signer {
            attributes: [&[tag::SET], &attributes.whole[1..]].concat(),
            // The name of a key's type, or BSI's for plain ECDSA, leaves the hash to the other field.
            algorithm: match &name[..] {
                "1.2.840.113549.1.1.1" => of_hash(["RS256", "RS384", "RS512"]),
                own if own == "1.2.840.10045.2.1" || own.starts_with("0.4.0.127.0.7.1.1.4.1.") => {
                    of_hash(["ES256", "ES384", "ES512"])
                }
                _ => algorithm_name(algorithm.whole)?,
            },
            signature: signature.octets().ok_or_else(malformed)?,
            digest_position,
            hash,
        })
    }
}

/// The certificates of a CSCA master list or a `.p7b` bundle, if `bytes` are SignedData. A list's own
/// signature shows only that it is whole, since it comes with its signer.
pub(crate) fn certificates_in(bytes: &[u8]) -> Option<Result<Vec<Vec<u8>>, Error>> {
    let data = SignedData::read(bytes)?;
    let listed = || {
        if data.content_type != MASTER_LIST {
            return Err(Error::unreadable("this is signed data, but no master list"));
        }
        let Signer { attributes, algorithm, signature, .. } = data.signer()?;
        let algorithm = algorithm.parse()?;
        let keys =
            data.certificates.iter().take(MAX_CERTIFICATES).flat_map(|own| Certified::read(own));
        if !keys
            .map(|own| own.key)
            .any(|own: CertifiedKey| own.signed(&attributes, &signature, algorithm))
        {
            return Err(Error::signature_rejected(
                "no certificate in it signed it; it was altered",
            ));
        }
        let all = Element::first(&data.content)
            .and_then(|own| own.parts(tag::SEQUENCE)?.get(1)?.parts(tag::SET));
        Ok(all.ok_or_else(malformed)?.iter().map(|own| own.whole.to_vec()).collect())
    };
    let is_bundle = data.signers.is_empty() && data.content.is_empty();
    Some(if is_bundle {
        Ok(data.certificates)
    } else {
        listed().map_err(|error| error.about("the master list"))
    })
}

pub(super) fn malformed() -> Error {
    Error::unreadable("it is malformed or cut short")
}
