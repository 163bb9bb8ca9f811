//! What secret sharing needs from a polynomial commitment.

use std::fmt::Debug;

use ark_ff::Field;
use heirloom_curves::Field256;
use heirloom_sigma::Transcript;

use crate::protocol::{Dealing, Error, Quorum, Share};

mod sealed {
    pub trait Sealed {}

    impl<G: heirloom_curves::ConstantTimeGroup> Sealed for crate::protocol::Feldman<G> {}
    #[cfg(feature = "kzg")]
    impl Sealed for crate::protocol::Kzg {}
    #[cfg(feature = "transparent")]
    impl Sealed for crate::protocol::Transparent {}
}

/// A commitment to polynomials, set up for one [`Quorum`].
///
/// Users go through a [`Ceremony`](crate::protocol::Ceremony), which checks what these methods assume:
/// that a party is a member, and that a polynomial has `threshold` coefficients, lowest first.
/// The trait is sealed.
pub trait PolynomialCommitment: Sized + sealed::Sealed {
    /// The field of secrets and shares.
    type Scalar: Field256;
    /// Binds a polynomial.
    type Commitment: Clone + Debug + PartialEq;
    /// Shows that a share lies on a committed polynomial.
    type Opening: Clone;

    /// The committee's size.
    fn quorum(&self) -> Quorum;

    /// Where a party's share is taken. Positions are distinct and not zero.
    fn position(&self, party: u32) -> Self::Scalar;

    /// Absorbs the scheme's name and its public parameters.
    fn absorb(&self, transcript: &mut Transcript);

    /// Commits, proves the degree and knowledge of the secret, and opens every party's share, in order.
    fn deal(
        &self,
        polynomial: &[Self::Scalar],
        transcript: &mut Transcript,
    ) -> Result<(Dealing<Self>, Vec<Share<Self>>), Error>;

    /// Whether the proof from [`Self::deal`] holds.
    fn verify_dealing(&self, dealing: &Dealing<Self>, transcript: &mut Transcript) -> bool;

    /// Whether the share is the committed polynomial's value at its party's position.
    fn verify_share(&self, commitment: &Self::Commitment, share: &Share<Self>) -> bool;

    /// Appends a commitment's encoding.
    fn write_commitment(commitment: &Self::Commitment, out: &mut Vec<u8>);

    /// Takes a commitment off the front of `bytes`.
    fn read_commitment(&self, bytes: &mut &[u8]) -> Option<Self::Commitment>;

    /// Appends an opening's encoding.
    fn write_opening(opening: &Self::Opening, out: &mut Vec<u8>);

    /// Takes an opening off the front of `bytes`.
    fn read_opening(bytes: &mut &[u8]) -> Option<Self::Opening>;
}

/// A commitment that shows the public key of its secret, and can be added to others.
pub trait Homomorphic: PolynomialCommitment {
    /// The commitment to the sum of the polynomials.
    fn sum_commitments(&self, commitments: &[&Self::Commitment]) -> Self::Commitment;

    /// The opening of that sum, from one party's openings.
    fn sum_openings(&self, openings: &[&Self::Opening]) -> Self::Opening;
}

/// `1, x, x², …`
pub(crate) fn powers<F: Field>(x: F) -> impl Iterator<Item = F> {
    std::iter::successors(Some(F::ONE), move |power| Some(*power * x))
}

/// The polynomial's values on `domain`, in a buffer that never moves.
#[cfg(any(feature = "kzg", feature = "transparent"))]
pub(crate) fn evaluate<F: ark_ff::FftField>(
    polynomial: &[F],
    domain: &impl ark_poly::EvaluationDomain<F>,
) -> zeroize::Zeroizing<Vec<F>> {
    let mut values = zeroize::Zeroizing::new(vec![F::ZERO; domain.size()]);
    values[..polynomial.len()].copy_from_slice(polynomial);
    domain.fft_in_place(&mut values);
    values
}
