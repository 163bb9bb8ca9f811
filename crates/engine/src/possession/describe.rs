//! What a shape says, to callers and in messages.

use std::ops::Range;

use heirloom_core::Algorithm;

use super::shape::Shape;
use crate::{Backend, HashEncoding, Method};

impl Shape {
    /// The version of the circuits and protocols.
    pub fn circuit_version(&self) -> u32 {
        self.version.into()
    }

    /// The signature's algorithm.
    pub fn algorithm(&self) -> Algorithm {
        self.algorithm
    }

    /// The proof system.
    pub fn backend(&self) -> Backend {
        self.backend
    }

    /// How the signature's equation is proved.
    pub fn method(&self) -> Method {
        self.method
    }

    /// How the circuit hashes.
    pub fn hash_encoding(&self) -> HashEncoding {
        self.hash_encoding
    }

    /// The most bytes that the hidden message can have.
    pub fn capacity(&self) -> usize {
        self.capacity
    }

    /// The length of the modulus in bits, for RSA.
    pub fn rsa_bits(&self) -> Option<usize> {
        self.rsa.map(|rsa| rsa.bits)
    }

    /// The public exponent, for RSA.
    pub fn rsa_exponent(&self) -> Option<u32> {
        self.rsa.map(|rsa| rsa.exponent)
    }

    /// The name of the curve, for ECDSA.
    pub fn ecdsa_curve(&self) -> Option<String> {
        self.ec_curve.map(|curve| curve.to_string())
    }

    /// The length of the salt in bytes, for RSA-PSS.
    pub fn salt_length(&self) -> Option<usize> {
        self.salt_length
    }

    /// The ranges of the message that are disclosed, in order.
    pub fn revealed_ranges(&self) -> &[Range<usize>] {
        &self.revealed
    }

    /// Each way in which `other` differs, such as `capacity 64, not 128`. `None` if they are equal.
    pub(super) fn differences(&self, other: &Self) -> Option<String> {
        (self != other).then(|| {
            let pairs = self.facts().into_iter().zip(other.facts());
            let told = pairs.filter_map(|((name, ours), (_, theirs))| {
                let (ours, theirs) = ours.zip(theirs).filter(|(ours, theirs)| ours != theirs)?;
                Some(format!("{name} {ours}, not {theirs}"))
            });
            told.collect::<Vec<_>>().join(", and ")
        })
    }

    /// A fact is absent only where the algorithm has no use for it.
    fn facts(&self) -> [(&'static str, Option<String>); 10] {
        let revealed = match &self.revealed[..] {
            [] => "none".to_owned(),
            ranges => format!("{ranges:?}"),
        };
        [
            ("algorithm", Some(self.algorithm.to_string())),
            ("back end", Some(self.backend.to_string())),
            ("method", Some(self.method.to_string())),
            ("hash encoding", Some(self.hash_encoding.to_string())),
            ("capacity", Some(self.capacity.to_string())),
            ("RSA size", self.rsa_bits().map(|bits| bits.to_string())),
            ("RSA exponent", self.rsa_exponent().map(|exponent| exponent.to_string())),
            ("curve", self.ecdsa_curve()),
            ("salt length", self.salt_length.map(|length| length.to_string())),
            ("revealed ranges", Some(revealed)),
        ]
    }
}
