//! A signature for every branch: the member's, and throwaway keys' for the others.

use std::mem::discriminant;

use heirloom_circuits::rsa::rs256_encoding;
use heirloom_core::key::KeyMaterial;
use heirloom_core::{Algorithm, Error, PrivateKey, PublicKey, Signature, Signer, signature};
use sha2::{Digest, Sha256};
use zeroize::{Zeroize, Zeroizing};

use super::Name;
use super::circuit::Shape;
use super::signed::{Request, SignedBytes};
use crate::RingKeyType;

pub(super) struct Witness {
    pub(super) member: Name,
    pub(super) signed: SignedBytes,
    /// In the order of the branches.
    pub(super) answers: Vec<Answer>,
}

pub(super) struct Answer {
    pub(super) key: KeyMaterial,
    pub(super) signature: Zeroizing<Vec<u8>>,
}

impl Witness {
    /// `None` unless `signature` is the member's answer to `request`.
    pub(super) fn new(
        shape: &Shape,
        request: &Request,
        member: &PublicKey,
        signature: &Signature,
    ) -> Result<Option<Self>, Error> {
        let (signature, signed) = match (member.application(), signature.split_security_key()) {
            (None, _) => (signature.clone(), SignedBytes::plain(request)),
            (Some(application), Some((bare, status))) => {
                (bare, SignedBytes::wrapped(request, &application, status))
            }
            (Some(_), None) => return Ok(None),
        };
        let (Some(own), Some(member)) =
            (Answer::checked(member, &signed.bytes, &signature), Name::of(member))
        else {
            return Ok(None);
        };

        // The member's own branch gets a throwaway key too, so that every signer makes the same ones.
        let curves = shape.curves().map(|kind| Answer::throwaway(kind, &signed.bytes));
        let rsa = shape.rsa.map(|rsa| Answer::throwaway_rsa(rsa.most_bytes, request));
        let mut answers = curves.chain(rsa).collect::<Result<Vec<_>, _>>()?;
        let branch = answers.iter_mut().find(|it| discriminant(&it.key) == discriminant(&own.key));
        *branch.ok_or_else(|| Error::bug("the member has no branch"))? = own;
        Ok(Some(Self { member, signed, answers }))
    }
}

impl Drop for Witness {
    fn drop(&mut self) {
        self.member.0.zeroize();
    }
}

impl Answer {
    pub(super) fn checked(key: &PublicKey, signed: &[u8], signature: &Signature) -> Option<Self> {
        let algorithm = RingKeyType::of(key)?.algorithm();
        let checked = signature::check(key, signed, signature, Some(algorithm)).ok()?;
        Some(Self { key: key.material().clone(), signature: checked.material().to_bytes() })
    }

    fn throwaway(kind: RingKeyType, signed: &[u8]) -> Result<Self, Error> {
        let key = PrivateKey::throwaway(kind.algorithm() == Algorithm::EdDsa)?;
        Self::checked(key.public_key(), signed, &key.sign(signed)?)
            .ok_or_else(|| Error::bug("a throwaway key's signature is not valid"))
    }

    /// With the exponent 1 there are no primes to find, and the circuit multiplies all the same.
    fn throwaway_rsa(bytes: usize, request: &Request) -> Result<Self, Error> {
        let mut modulus = vec![0; bytes];
        fill_randomly(&mut modulus)?;
        modulus[0] |= 0x80;
        let signature = rs256_encoding(bytes, &Sha256::digest(request).into()).into();
        Ok(Self { key: KeyMaterial::Rsa { modulus, exponent: 1 }, signature })
    }
}

pub(super) fn fill_randomly(bytes: &mut [u8]) -> Result<(), Error> {
    getrandom::fill(bytes).map_err(|cause| {
        Error::internal(format!("the operating system gave no randomness: {cause}"))
    })
}
