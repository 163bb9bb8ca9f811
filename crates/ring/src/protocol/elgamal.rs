//! ElGamal commitments to P-256 keys: `(o·G, o·K + key)`.

use std::fmt;
use std::sync::LazyLock;

use heirloom_curves::fields::P256Scalar;
use heirloom_curves::{Affine, ConstantTimeGroup, Group, P256, Point, random_scalars};
use zeroize::Zeroizing;

use crate::protocol::Rejected;

static UNOPENABLE: LazyLock<Affine<P256>> =
    LazyLock::new(|| P256::hash_to_group_vartime(b"heirloom key commitment v1", 0));

/// The point `K` under which keys are committed. Whoever knows its logarithm can read them.
///
/// The default is a hash to the curve, whose logarithm nobody knows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CommitmentKey {
    opener: Option<Affine<P256>>,
}

impl CommitmentKey {
    /// The key `K = x·G` of an opener, which is an ordinary public key. `None` for the identity,
    /// which would hide nothing.
    pub fn opener(key: Affine<P256>) -> Option<Self> {
        P256::coordinates(&key).map(|_| Self { opener: Some(key) })
    }

    /// Commits to `key` with fresh randomness, in time that does not depend on the key.
    pub fn commit(&self, key: &Affine<P256>) -> Opening {
        let randomness = Zeroizing::new(random_scalars(1)[0]);
        let mask = P256::combine(&[P256::conceal(&self.point())], &[*randomness]);
        let second = P256::reveal(&(mask + P256::conceal(key)));
        let halves = P256::normalize(&[P256::mul_generator_secret(&randomness), second]);
        let commitment = KeyCommitment { halves: [halves[0], halves[1]] };
        Opening { commitment_key: *self, commitment, key: Zeroizing::new(*key), randomness }
    }

    pub(crate) fn point(&self) -> Affine<P256> {
        self.opener.unwrap_or(*UNOPENABLE)
    }

    /// Whether there is an opener, and then `K`.
    pub(crate) fn to_bytes(self) -> Vec<u8> {
        let mut bytes = vec![u8::from(self.opener.is_some())];
        P256::encode(&self.point(), &mut bytes);
        bytes
    }
}

/// A commitment to a key, which is also its encryption under the [`CommitmentKey`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KeyCommitment {
    pub(crate) halves: [Affine<P256>; 2],
}

impl KeyCommitment {
    /// The length of [`Self::to_bytes`].
    pub const ENCODED_LEN: usize = 2 * P256::ENCODED_LEN;

    /// `[C₀, C₁] = [o·G, o·K + key]`. With `K = x·G`, the key is `C₁ − x·C₀`.
    pub fn halves(&self) -> [Point<P256>; 2] {
        self.halves.map(Point::from)
    }

    /// Both halves, compressed.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.halves.iter().for_each(|half| P256::encode(half, &mut bytes));
        bytes
    }

    /// Reads what [`Self::to_bytes`] writes.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Rejected> {
        let (first, second) = bytes.split_at_checked(P256::ENCODED_LEN).ok_or(Rejected)?;
        let decode = |half| P256::decode(half).ok_or(Rejected);
        Ok(Self { halves: [decode(first)?, decode(second)?] })
    }
}

/// A commitment with its secrets. They are zeroised on drop, and `Debug` does not show them.
pub struct Opening {
    pub(crate) commitment_key: CommitmentKey,
    pub(crate) commitment: KeyCommitment,
    pub(crate) key: Zeroizing<Affine<P256>>,
    pub(crate) randomness: Zeroizing<P256Scalar>,
}

impl Opening {
    /// The public part.
    pub fn commitment(&self) -> KeyCommitment {
        self.commitment
    }

    /// The randomness `o`, for proving something more about the key. It reveals the key.
    #[cfg(test)]
    pub(crate) fn expose(&self) -> &P256Scalar {
        &self.randomness
    }
}

impl fmt::Debug for Opening {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Opening").field("commitment", &self.commitment).finish_non_exhaustive()
    }
}
