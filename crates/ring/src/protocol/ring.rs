//! A checked set of public keys.

use heirloom_curves::Group;
use heirloom_sigma::one_of_many::Set;

use crate::protocol::RingError;

/// The most keys in a ring.
pub const MAX_KEYS: usize = 1 << 20;

/// From one to [`MAX_KEYS`] distinct public keys, in a canonical order.
#[derive(Clone, Debug)]
pub struct Ring<G: Group>(pub(crate) Set<G>);

impl<G: Group> Ring<G> {
    /// The ring of `keys`, whatever their order and however often each appears.
    pub fn new(keys: &[G::Affine]) -> Result<Self, RingError> {
        if keys.contains(&G::normalize(&[G::identity()])[0]) {
            return Err(RingError::Identity);
        }
        let set = Set::new(keys).map_err(|_| RingError::Empty)?;
        if set.members().len() > MAX_KEYS {
            return Err(RingError::TooLarge);
        }
        Ok(Self(set))
    }

    /// The keys, sorted by their encodings.
    #[cfg(test)]
    pub(crate) fn keys(&self) -> &[G::Affine] {
        self.0.members()
    }

    /// A hash of the group and of every key.
    pub fn digest(&self) -> [u8; 32] {
        self.0.digest()
    }
}
