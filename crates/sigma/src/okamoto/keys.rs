//! Keys, signing and verifying.

use std::fmt::{self, Debug};

use heirloom_curves::{ConstantTimeGroup, Group, decode_scalar, encode_scalar, random_scalars};
use merlin::Transcript;
use zeroize::Zeroizing;

use super::{Error, Okamoto};
use crate::fischlin::{Linear, Proof, Statement};
use crate::{Equation, Rejected, Relation};

const SIGNING_KEY: &[u8] = b"HLOKsec\x01";
const VERIFYING_KEY: &[u8] = b"HLOKpub\x01";
const SIGNATURE: &[u8] = b"HLOKsig\x01";

/// The secret scalars.
pub struct SigningKey<G: Group> {
    scalars: Zeroizing<Vec<G::Scalar>>,
    public: VerifyingKey<G>,
}

/// A public key, with the scheme that it belongs to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VerifyingKey<G: Group> {
    scheme: Okamoto<G>,
    point: G::Affine,
}

impl<G: ConstantTimeGroup> Okamoto<G> {
    /// A new key, from the operating system's generator.
    pub fn generate(&self) -> SigningKey<G> {
        self.key_from(random_scalars(self.bases.len()))
    }

    /// Reads what [`SigningKey::to_bytes`] wrote under this scheme.
    pub fn signing_key(&self, bytes: &[u8]) -> Result<SigningKey<G>, Error> {
        let body = bytes.strip_prefix(&self.header(SIGNING_KEY)[..]);
        let body = body.filter(|body| body.len() == 32 * self.bases.len());
        let mut scalars = Zeroizing::new(Vec::with_capacity(self.bases.len()));
        for bytes in body.ok_or(Error::MalformedKey)?.as_chunks().0 {
            scalars.push(decode_scalar(bytes).ok_or(Error::MalformedKey)?);
        }
        Ok(self.key_from(scalars))
    }

    fn key_from(&self, scalars: Zeroizing<Vec<G::Scalar>>) -> SigningKey<G> {
        let point = G::normalize(&[G::msm_secret(&Vec::from_iter(self.bases()), &scalars)])[0];
        SigningKey { scalars, public: VerifyingKey { scheme: self.clone(), point } }
    }
}

impl<G: Group> Okamoto<G> {
    /// Reads what [`VerifyingKey::to_bytes`] wrote under this scheme. The identity, for which
    /// anyone can sign, is refused.
    pub fn verifying_key(&self, bytes: &[u8]) -> Result<VerifyingKey<G>, Error> {
        let point = bytes.strip_prefix(&self.header(VERIFYING_KEY)[..]).and_then(G::decode);
        let point = point.filter(|&point| G::Point::from(point) != G::identity());
        Ok(VerifyingKey { scheme: self.clone(), point: point.ok_or(Error::MalformedKey)? })
    }

    fn bases(&self) -> impl Iterator<Item = G::Point> {
        self.bases.iter().map(|&base| base.into())
    }

    fn header(&self, magic: &[u8]) -> Vec<u8> {
        let key_scalars = (self.bases.len() as u16).to_le_bytes();
        [magic, &key_scalars, &self.parameters.to_bytes(), G::NAME.as_bytes(), &[0]].concat()
    }
}

impl<G: ConstantTimeGroup> SigningKey<G> {
    /// A fresh signature on `message`.
    pub fn sign(&self, message: &[u8]) -> Result<Vec<u8>, Error> {
        let relation = self.public.relation().ok_or(Error::MalformedKey)?;
        let proof = Linear::with_independent_bases(&relation).prove(
            &self.scalars,
            self.public.scheme.parameters,
            &mut transcript(message),
        )?;
        Ok([SIGNATURE, &proof.to_bytes()].concat())
    }

    /// The public half.
    pub fn verifying_key(&self) -> &VerifyingKey<G> {
        &self.public
    }

    /// The key, unencrypted, after a header that names the scheme.
    pub fn to_bytes(&self) -> Zeroizing<Vec<u8>> {
        let mut bytes = Zeroizing::new(self.public.scheme.header(SIGNING_KEY));
        bytes.reserve_exact(32 * self.scalars.len());
        bytes.extend(self.scalars.iter().flat_map(encode_scalar));
        bytes
    }
}

impl<G: Group> Debug for SigningKey<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SigningKey").field("public", &self.public.point).finish_non_exhaustive()
    }
}

impl<G: Group> VerifyingKey<G> {
    /// Checks a signature. Its parameters must be the scheme's, since a forger who could choose
    /// more repetitions would shrink the allowance.
    pub fn verify(&self, message: &[u8], signature: &[u8]) -> Result<(), Rejected> {
        let relation = self.relation().ok_or(Rejected)?;
        let statement = Linear::with_independent_bases(&relation);
        let bytes = signature.strip_prefix(SIGNATURE).ok_or(Rejected)?;
        let proof = Proof::from_bytes(bytes, statement.shape())?;
        if proof.parameters() != self.scheme.parameters {
            return Err(Rejected);
        }
        statement.verify(&proof, &mut transcript(message))
    }

    /// The key, after a header that names the scheme.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = self.scheme.header(VERIFYING_KEY);
        G::encode(&self.point, &mut bytes);
        bytes
    }

    fn relation(&self) -> Option<Relation<G>> {
        Relation::new([Equation::new(self.point.into(), self.scheme.bases().enumerate())]).ok()
    }
}

fn transcript(message: &[u8]) -> Transcript {
    let mut transcript = Transcript::new(b"heirloom Okamoto signature v1");
    // A transcript takes at most 4 GiB at a time.
    message.chunks(1 << 30).for_each(|part| transcript.append_message(b"message", part));
    transcript
}
