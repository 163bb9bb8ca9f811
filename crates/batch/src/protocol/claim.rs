//! What ECDSA and Ed25519 have in common.

use heirloom_curves::{FixedBaseTable, Group};

/// A public key of prime order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Key<G: Group> {
    /// Ed25519's encoding, or P-256's x. Sorting by it brings equal keys together.
    pub(crate) bytes: [u8; 32],
    pub(crate) point: G::Affine,
}

/// A well-formed signature, which is valid if its nonce stands for the point `u·G + v·key`.
#[derive(Clone)]
pub(crate) struct Claim<S: SignatureGroup> {
    /// Its place in the batch.
    pub(crate) position: usize,
    pub(crate) key: Key<S>,
    pub(crate) u: S::Scalar,
    pub(crate) v: S::Scalar,
    pub(crate) nonce: S::Nonce,
}

/// A signature scheme, named by its group. Each function answers for every claim, in order.
pub(crate) trait SignatureGroup: Group {
    /// What a signature says about its nonce point.
    type Nonce: Clone + Send + Sync;

    /// The fewest claims for which a weighted sum beats checking singly.
    const SUM_BEATS_SINGLE: usize;
    /// The fewest claims under one key for which its table beats checking singly.
    const TABLE_BEATS_SINGLE: usize;

    /// Whether a table beats a weighted sum for these claims, which have one key.
    fn table_beats_sum(claims: &[&Claim<Self>]) -> bool;

    fn generator_table() -> &'static FixedBaseTable<Self>;

    /// Whether each claim's nonce stands for the point beside it.
    fn nonces_match(claims: &[&Claim<Self>], points: &[Self::Affine]) -> Vec<bool>;

    /// A point that the nonce stands for. ECDSA's stands for up to four, so this can be a wrong
    /// guess, but it is never a point that [`Self::nonces_match`] would refuse.
    fn nonce_points(claims: &[&Claim<Self>]) -> Vec<Option<Self::Affine>>;

    /// The exact verdicts, with no table for any key.
    fn check_singly(claims: &[&Claim<Self>]) -> Vec<bool>;
}

/// The runs of neighbouring claims that have one key.
pub(crate) fn by_key<'a, 'c, S: SignatureGroup>(
    claims: &'a [&'c Claim<S>],
) -> impl Iterator<Item = &'a [&'c Claim<S>]> {
    claims.chunk_by(|a, b| a.key == b.key)
}

/// The positions of the claims whose verdict is true.
pub(crate) fn accepted<S: SignatureGroup>(
    claims: &[&Claim<S>],
    verdicts: Vec<bool>,
) -> impl Iterator<Item = usize> {
    claims.iter().zip(verdicts).filter(|(_, valid)| *valid).map(|(claim, _)| claim.position)
}
