//! The one interface to every prime-order group.

use std::fmt::Debug;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Neg, Sub, SubAssign};

use sha2::{Digest, Sha256};

use crate::curve::{Affine, Curve, Point};
use crate::fields::vartime;
use crate::{Field256, decode_scalar, msm};

/// A group of prime order. The trait is sealed: its implementors are this crate's marker types.
pub trait Group: Curve {
    /// The integers modulo the group's order.
    type Scalar: Field256;
    /// An element in the form for arithmetic.
    type Point: Copy
        + Eq
        + Debug
        + Send
        + Sync
        + Add<Output = Self::Point>
        + Sub<Output = Self::Point>
        + Neg<Output = Self::Point>
        + AddAssign
        + SubAssign
        + Sum
        + zeroize::Zeroize
        + From<Self::Affine>;
    /// An element, possibly the identity, in the form for storing and encoding.
    type Affine: zeroize::Zeroize + Copy + Eq + Debug + Send + Sync + Neg<Output = Self::Affine>;

    /// The group's name, for transcripts and messages.
    const NAME: &'static str;
    /// The length in bytes of every encoding.
    const ENCODED_LEN: usize;

    /// The neutral element.
    fn identity() -> Self::Point;

    /// The conventional generator.
    fn generator() -> Self::Point;

    /// `scalar · point`.
    fn mul_vartime(point: &Self::Point, scalar: &Self::Scalar) -> Self::Point;

    /// Converts points to affine form, at the cost of one inversion for all.
    fn normalize(points: &[Self::Point]) -> Vec<Self::Affine>;

    /// Appends the element's only encoding, of [`Self::ENCODED_LEN`] bytes.
    fn encode(point: &Self::Affine, out: &mut Vec<u8>);

    /// Reads what [`Self::encode`] writes, the identity included, and refuses all other bytes.
    fn decode(bytes: &[u8]) -> Option<Self::Affine>;

    /// [`Self::decode`] of encodings that follow one another, unless one is refused.
    fn decode_all(bytes: &[u8]) -> Option<Vec<Self::Affine>>;

    /// An element, never the identity, whose discrete logarithm to any other is unknown.
    fn hash_to_group_vartime(label: &[u8], index: u64) -> Self::Affine;

    /// [`Self::hash_to_group_vartime`] of each index, with the square roots taken together.
    fn hash_many_vartime(label: &[u8], indices: &[u64]) -> Vec<Self::Affine>;

    // Generic code cannot see that the associated types are the crate's own; these say so.
    #[doc(hidden)]
    fn curve_points(points: &[Self::Affine]) -> &[Affine<Self>];
    #[doc(hidden)]
    fn from_curve_point(point: Point<Self>) -> Self::Point;
}

impl<C: Curve> Group for C {
    type Scalar = C::Exponent;
    type Point = Point<C>;
    type Affine = Affine<C>;

    const NAME: &'static str = C::CURVE_NAME;
    const ENCODED_LEN: usize = C::BYTES;

    fn identity() -> Point<C> {
        Point::INFINITY
    }

    fn generator() -> Point<C> {
        C::BASE_POINT.into()
    }

    fn mul_vartime(point: &Point<C>, scalar: &C::Exponent) -> Point<C> {
        msm::mul_vartime(point, scalar)
    }

    fn normalize(points: &[Point<C>]) -> Vec<Affine<C>> {
        Point::normalize(points)
    }

    fn encode(point: &Affine<C>, out: &mut Vec<u8>) {
        C::compress(point, out);
    }

    fn decode(bytes: &[u8]) -> Option<Affine<C>> {
        C::decompress(bytes)
    }

    fn decode_all(bytes: &[u8]) -> Option<Vec<Affine<C>>> {
        C::decompress_all(&bytes.chunks(C::BYTES).collect::<Vec<_>>())
    }

    fn hash_to_group_vartime(label: &[u8], index: u64) -> Affine<C> {
        let lift = |x| clear(Affine { x, y: vartime::even_sqrt(Affine::<C>::y_squared(x))? });
        let mut candidates = abscissas::<C>(label, index);
        loop {
            if let Some(point) = candidates.next().and_then(lift) {
                return point;
            }
        }
    }

    fn hash_many_vartime(label: &[u8], indices: &[u64]) -> Vec<Affine<C>> {
        let first = |&index: &u64| abscissas::<C>(label, index).next().unwrap_or_default();
        let xs = Vec::from_iter(indices.iter().map(first));
        let squares = Vec::from_iter(xs.iter().map(|&x| Affine::<C>::y_squared(x)));
        let mut roots = vartime::even_sqrts(&squares).into_iter().flatten();
        let point = |(x, &index)| {
            let cleared = roots.next().and_then(|y| clear(Affine { x, y }));
            cleared.unwrap_or_else(|| Self::hash_to_group_vartime(label, index))
        };
        xs.into_iter().zip(indices).map(point).collect()
    }

    fn curve_points(points: &[Affine<C>]) -> &[Affine<C>] {
        points
    }

    fn from_curve_point(point: Point<C>) -> Point<C> {
        point
    }
}

/// The digests under an endless counter that are the x of a point.
fn abscissas<C: Curve>(label: &[u8], index: u64) -> impl Iterator<Item = C::Base> {
    let mut prefix = Sha256::new();
    for part in [b"heirloom hash to group v1", C::CURVE_NAME.as_bytes(), label] {
        prefix.update((part.len() as u64).to_le_bytes());
        prefix.update(part);
    }
    prefix.update(index.to_le_bytes());
    let digest = move |attempt: u64| prefix.clone().chain_update(attempt.to_le_bytes()).finalize();
    let xs = (0..).map(digest).filter_map(|digest| decode_scalar(&digest.into()));
    xs.filter(|&x| vartime::is_square(&Affine::<C>::y_squared(x)))
}

/// The element of the group that a point of the curve stands for, unless that is the identity.
fn clear<C: Curve>(mut point: Affine<C>) -> Option<Affine<C>> {
    if C::CLEARING_DOUBLINGS > 0 {
        let cleared = (0..C::CLEARING_DOUBLINGS).fold(Point::from(point), |sum, _| sum.double());
        point = Point::normalize(&[cleared])[0];
    }
    (point != Affine::INFINITY).then_some(point)
}
