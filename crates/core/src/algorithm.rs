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
    /// ECDSA with SHA-256, on the key's curve. It also parses as `ESP256`, `ESB256` and `ES256K`.
    Es256,
    /// Ed25519, which also parses under that name.
    EdDsa,
    /// ECDSA with SHA-384, on the key's curve. It also parses as `ESP384` and `ESB384`.
    Es384,
    /// ECDSA with SHA-512, on the key's curve.
    Es512,
}

impl Algorithm {
    #[doc(hidden)]
    pub const ALL: [Self; 10] = [
        Self::Rs256,
        Self::Rs384,
        Self::Rs512,
        Self::Ps256,
        Self::Ps384,
        Self::Ps512,
        Self::Es256,
        Self::EdDsa,
        Self::Es384,
        Self::Es512,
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
            Self::Es384 => "ES384",
            Self::Es512 => "ES512",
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
            Self::Es384 => 9,
            Self::Es512 => 10,
        }
    }

    /// The length of its hash function's digest.
    #[doc(hidden)]
    pub fn digest_bytes(self) -> usize {
        match self {
            Self::Rs256 | Self::Ps256 | Self::Es256 => 32,
            Self::Rs384 | Self::Ps384 | Self::Es384 => 48,
            Self::Rs512 | Self::Ps512 | Self::Es512 | Self::EdDsa => 64,
        }
    }

    #[doc(hidden)]
    pub fn is_rsa(self) -> bool {
        self.is_pss() || matches!(self, Self::Rs256 | Self::Rs384 | Self::Rs512)
    }

    #[doc(hidden)]
    pub fn is_ecdsa(self) -> bool {
        matches!(self, Self::Es256 | Self::Es384 | Self::Es512)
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
            "ESP256" | "ESB256" | "ES256K" | "BP256R1" => return Ok(Self::Es256),
            "ESP384" | "ESB384" | "BP384R1" => return Ok(Self::Es384),
            "ESP512" | "ESB320" | "ESB512" => "ECDSA on P-521 or a Brainpool curve of that size",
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
        for name in ["esp512", "ESB320", "Ed448", "RS1", "HS256", "HS512", "none"] {
            let error = name.parse::<Algorithm>().unwrap_err();
            assert_eq!(error.kind(), ErrorKind::Unsupported);
            assert!(error.to_string().contains(name), "{error}");
        }
        assert_eq!("RS257".parse::<Algorithm>().unwrap_err().kind(), ErrorKind::InvalidOptions);
    }
}
