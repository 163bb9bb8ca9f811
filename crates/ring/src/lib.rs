//! Ring signatures: "one of these keys signed this", made from an ordinary signature.

mod file;
mod general;
mod options;
mod pending;
pub mod protocol;
mod roll;
mod signature;
#[cfg(test)]
mod tests;

use std::fmt;
use std::io::Read;

use heirloom_curves::{Affine, Ed25519, P256, decode_scalar};

use crate::protocol::Rejected;
pub use options::{RingFileOptions, RingKeyType, RingOptions};
pub use pending::PendingRingSignature;
pub use signature::{RingSignature, VerifiedRingSignature};

use self::roll::{Member, Roll};
use self::signature::Body;
use heirloom_core::{Error, LeftOut, PublicKey, Time};

/// A set of RSA, P-256 and Ed25519 keys, security keys among them, any one of which can sign for all.
///
/// ```
/// use heirloom::{PrivateKey, Ring, RingOptions, RingSignature};
///
/// # let key_file = br#"{"kty": "OKP", "crv": "Ed25519",
/// #     "d": "nWGxne_9WmC6hEr0kuwsxERJxWl7MmkZcDusAxyuf2A",
/// #     "x": "11qYAYKxCrfVS_7TyWQHOg7hcvPapiMlrwIaaPcHURo"}"#;
/// let ring = Ring::parse(b"\
///     ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAINdamAGCsQq31Uv+08lkBzoO4XLz2qYjJa8CGmj3B1Ea first
///     ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIFhmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZm second
/// ")?;
/// let key = PrivateKey::parse(key_file)?;
/// let bytes = ring.sign(&key, b"release 1.0", &RingOptions::new())?.to_bytes();
///
/// ring.verify(b"release 1.0", &RingSignature::from_bytes(&bytes)?, &RingOptions::new())?;
/// # Ok::<(), heirloom::Error>(())
/// ```
#[derive(Clone)]
pub struct Ring {
    key_type: RingKeyType,
    key_count: usize,
    security_key_count: usize,
    /// The points of a ring of one curve, for short signatures. They include its security keys',
    /// which signatures of version 1 count.
    keys: Option<Keys>,
    /// Whether a signature is short unless an option says otherwise.
    signs_short: bool,
    table: general::Table,
    left_out: LeftOut,
    /// The second, by the clock, at which its file would first give other members.
    next_change: Option<i64>,
}

#[derive(Clone)]
enum Keys {
    P256(crate::protocol::Ring<P256>),
    Ed25519(crate::protocol::Ring<Ed25519>),
}

impl Ring {
    /// The most keys in a ring.
    pub const MAX_KEYS: usize = crate::protocol::MAX_KEYS;
    /// The longest input that [`parse`](Self::parse) reads.
    pub const MAX_INPUT_BYTES: usize = 512 * Self::MAX_KEYS;

    /// Reads `authorized_keys` or `allowed_signers` lines, concatenated PEM, or a JWKS.
    ///
    /// Order, duplicates, comments and blank lines do not change the ring. Entries that do not count
    /// now, such as expired or revoked ones, are [left out](Self::left_out).
    ///
    /// # Errors
    ///
    /// If an entry is damaged, or there are no keys, too many, or some that cannot be members.
    pub fn parse(bytes: &[u8]) -> Result<Self, Error> {
        Self::read(bytes, &RingFileOptions::new())
    }

    /// Reads a file as [`parse`](Self::parse) does, keeping only the keys of one type.
    ///
    /// # Errors
    ///
    /// If an entry is damaged, or there are too many keys, or none of this type.
    pub fn parse_only(bytes: &[u8], key_type: RingKeyType) -> Result<Self, Error> {
        Self::read(bytes, &RingFileOptions::new().key_type(key_type))
    }

    /// [`parse`](Self::parse) with options, for a file that need not be held in memory.
    ///
    /// # Errors
    ///
    /// As for `parse`, and if `file` cannot be read.
    pub fn read(mut file: impl Read, options: &RingFileOptions) -> Result<Self, Error> {
        file::read(&mut file, options)
    }

    /// Refuses a file with too many keys as it streams past, in less time and memory than
    /// [`read`](Self::read) takes to find that out.
    ///
    /// # Errors
    ///
    /// If `file` has too many keys, or cannot be read.
    #[doc(hidden)]
    pub fn check_size(mut file: impl Read) -> Result<(), Error> {
        file::check_size(&mut file)
    }

    /// The ring of `keys`, whatever their order and however often each appears.
    ///
    /// # Errors
    ///
    /// If there are no keys, too many, or some that cannot be members. A
    /// [rejection](Error::is_rejection) if a key's own file rules out its signing now.
    pub fn new(keys: &[PublicKey]) -> Result<Self, Error> {
        let now = [Time::now()?];
        let mut roll = Roll::new(now[0]);
        for (number, key) in (1..).zip(keys) {
            let mut member = Member::of(number, key)?;
            if let Some(key_type) = RingKeyType::of(key) {
                let usage = roll::usage(key_type.algorithm(), &now);
                member.terms =
                    key.require_allows(&usage).map_err(|it| it.about(format!("key {number}")))?;
            }
            roll.add(member)?;
        }
        roll.into_ring(None, LeftOut::default())
    }

    /// The entries of its file that do not count, if there are any.
    pub fn left_out(&self) -> Option<&LeftOut> {
        self.left_out.if_any()
    }

    fn require_current(&self) -> Result<(), Error> {
        match self.next_change {
            Some(second) if Time::now()?.unix() as i64 >= second => Err(Error::invalid_options(
                "an entry has expired or become valid since the ring was read; read it again",
            )),
            _ => Ok(()),
        }
    }

    /// The type of every key, or [`Mixed`](RingKeyType::Mixed).
    pub fn key_type(&self) -> RingKeyType {
        self.key_type
    }

    /// The number of distinct keys.
    pub fn key_count(&self) -> usize {
        self.key_count
    }

    /// How many of them could have made `signature`. A security key's token cannot make a short one.
    pub fn candidate_count(&self, signature: &RingSignature) -> usize {
        self.key_count - if signature.hides_nonce() { 0 } else { self.security_key_count }
    }

    /// A hash of the keys, the same for every file that lists them.
    pub fn fingerprint(&self) -> [u8; 32] {
        match &self.keys {
            Some(Keys::P256(ring)) => ring.digest(),
            Some(Keys::Ed25519(ring)) => ring.digest(),
            None => self.table.digest,
        }
    }

    /// Checks that a member signed `message`, for the opener in `options` or for none.
    ///
    /// # Errors
    ///
    /// A [rejection](Error::is_rejection) if not. Another kind of error if the options do not suit
    /// the ring.
    pub fn verify(
        &self,
        message: &[u8],
        signature: &RingSignature,
        options: &RingOptions,
    ) -> Result<VerifiedRingSignature, Error> {
        let _span = tracing::info_span!("ring signature").entered();
        self.require_current()?;
        let commitment_key = options.commitment_key(self.key_type())?;
        let commitment = match (&self.keys, signature.body_for(self, options)?) {
            (Some(Keys::P256(ring)), Body::P256(body)) => {
                body.verify(ring, message, &commitment_key).map(Some)
            }
            (Some(Keys::Ed25519(ring)), Body::Ed25519(body)) => {
                body.verify(ring, message).map(|()| None)
            }
            (_, Body::General(_, proof)) if proof.holds(&self.table, message)? => Ok(None),
            _ => Err(Rejected),
        };
        let commitment = commitment.map_err(|Rejected| {
            Error::proof_rejected(
                "the ring signature does not verify; it is damaged, or the message is not exactly \
                 the bytes that were signed",
            )
        })?;
        Ok(VerifiedRingSignature::new(commitment.filter(|_| options.has_opener())))
    }
}

impl fmt::Debug for Ring {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Ring({} {} keys)", self.key_count(), self.key_type())
    }
}

/// The point of a checked key.
fn p256_point(x: &[u8; 32], y: &[u8; 32]) -> Result<Affine<P256>, Error> {
    let [x, y] = [*x, *y].map(|mut bytes| {
        bytes.reverse();
        decode_scalar(&bytes)
    });
    let point = x.zip(y).and_then(|(x, y)| P256::from_coordinates(x, y));
    point.ok_or_else(|| Error::bug("a checked key is not on its curve"))
}
