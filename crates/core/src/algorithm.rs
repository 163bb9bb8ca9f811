//! Signature algorithms and their JOSE names.

use std::{fmt, str::FromStr};

use crate::{Error, text::escape};

/// A signature algorithm. It prints as its JOSE name, and parses from that in any letter case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Algorithm {
    /// RSASSA-PKCS1-v1_5 with SHA-256.
    Rs256,
    /// RSASSA-PKCS1-v1_5 with SHA-384.
    Rs384,
    /// RSASSA-PKCS1-v1_5 with SHA-512.
    Rs512,
    /// RSASSA-PSS with SHA-256, which MGF1 uses too.
    Ps256,
    /// RSASSA-PSS with SHA-384, which MGF1 uses too.
    Ps384,
    /// RSASSA-PSS with SHA-512, which MGF1 uses too.
    Ps512,
    /// ECDSA on P-256 with SHA-256.
    Es256,
    /// Ed25519, which also parses under that name.
    EdDsa,
}

impl Algorithm {
    #[doc(hidden)]
    pub const ALL: [Self; 8] = [
        Self::Rs256,
        Self::Rs384,
        Self::Rs512,
        Self::Ps256,
        Self::Ps384,
        Self::Ps512,
        Self::Es256,
        Self::EdDsa,
    ];

    fn name(self) -> &'static str {
        match self {
            Self::Rs256 => "RS256",
            Self::Rs384 => "RS384",
            Self::Rs512 => "RS512",
            Self::Ps256 => "PS256",
            Self::Ps384 => "PS384",
            Self::Ps512 => "PS512",
            Self::Es256 => "ES256",
            Self::EdDsa => "EdDSA",
        }
    }

    /// The byte that stands for it in files.
    pub fn code(self) -> u8 {
        match self {
            Self::Rs256 => 1,
            Self::Rs384 => 2,
            Self::Rs512 => 3,
            Self::Ps256 => 4,
            Self::Ps384 => 5,
            Self::Ps512 => 6,
            Self::Es256 => 7,
            Self::EdDsa => 8,
        }
    }

    /// The function that hashes the message.
    /// The length of its hash function's digest.
    #[doc(hidden)]
    pub fn digest_bytes(self) -> usize {
        match self {
            Self::Rs256 | Self::Ps256 | Self::Es256 => 32,
            Self::Rs384 | Self::Ps384 => 48,
            Self::Rs512 | Self::Ps512 | Self::EdDsa => 64,
        }
    }

    #[doc(hidden)]
    pub fn is_rsa(self) -> bool {
        self.is_pss() || matches!(self, Self::Rs256 | Self::Rs384 | Self::Rs512)
    }

    #[doc(hidden)]
    pub fn is_pss(self) -> bool {
        matches!(self, Self::Ps256 | Self::Ps384 | Self::Ps512)
    }

    /// The names of `algorithms`, for a message.
    pub(crate) fn list(algorithms: &[Self]) -> String {
        algorithms.iter().map(|algorithm| algorithm.name()).collect::<Vec<_>>().join(", ")
    }
}

impl fmt::Display for Algorithm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Algorithm {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        if let Some(found) = Self::ALL.into_iter().find(|a| a.name().eq_ignore_ascii_case(name)) {
            return Ok(found);
        }
        let (quoted, choices) = (escape(name), Self::list(&Self::ALL));
        let meaning = match name.to_ascii_uppercase().as_str() {
            "ED25519" => return Ok(Self::EdDsa),
            "ES384" => "ECDSA on P-384",
            "ES512" => "ECDSA on P-521",
            "ES256K" => "ECDSA on secp256k1",
            "ED448" => "EdDSA on Curve448",
            "RS1" => "RSA with SHA-1",
            "HS256" | "HS384" | "HS512" => "HMAC, which has no public key",
            "NONE" => "no signature at all",
            _ => {
                let message = format!("unknown algorithm \"{quoted}\"; choose from {choices}");
                return Err(Error::invalid_options(message));
            }
        };
        Err(Error::unsupported(format!(
            "the algorithm {quoted} ({meaning}) is not supported; choose from {choices}"
        )))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ErrorKind;

    #[test]
    fn names_parse_in_any_letter_case() {
        for algorithm in Algorithm::ALL {
            let name = algorithm.to_string();
            for spelling in [name.to_lowercase(), name.to_uppercase(), name] {
                assert_eq!(spelling.parse::<Algorithm>().unwrap(), algorithm);
            }
        }
        assert_eq!("ed25519".parse::<Algorithm>().unwrap(), Algorithm::EdDsa);
    }

    #[test]
    fn other_algorithms_are_refused_by_name() {
        for name in ["ES384", "es512", "ES256K", "Ed448", "RS1", "HS256", "HS512", "none"] {
            let error = name.parse::<Algorithm>().unwrap_err();
            assert_eq!(error.kind(), ErrorKind::Unsupported);
            assert!(error.to_string().contains(name), "{error}");
        }
        assert_eq!("RS257".parse::<Algorithm>().unwrap_err().kind(), ErrorKind::InvalidOptions);
    }
}
