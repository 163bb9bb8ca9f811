//! What differs between the two kinds of signature.

use std::any::Any;

use heirloom_circuits::bigint::Number;
use heirloom_circuits::{HashFunction, Hasher, Message};
use heirloom_curves::{ConstantTimeGroup, Field256, Group};
use heirloom_lookups::Costs;
use heirloom_r1cs::{Bit, Builder, Inputs, Var};
use heirloom_sigma::Equation;
use zeroize::Zeroizing;

/// Both schemes prove knowledge of this many scalars.
pub(crate) const SCALARS: usize = 3;

/// The group of a signature scheme that has a sidecar: [`P256`](heirloom_curves::P256) for ECDSA
/// and [`Ed25519`](heirloom_curves::Ed25519). The trait is sealed.
pub trait SignatureCurve: Steps {}

/// A scheme's part in the protocol. It is unnameable outside the crate, which seals [`SignatureCurve`].
pub trait Steps: ConstantTimeGroup {
    /// The equation in the scalars `e` that stands for the signature's own.
    fn equation(key: Self::Point, blinded: Self::Point) -> Equation<Self>;

    /// The nonce point and the scalars `e`, or `None` if the signature is invalid in a way that
    /// the equation would not show.
    fn open_vartime(
        key: &Self::Affine,
        signature: &[u8; 64],
        message: &[u8],
        function: HashFunction,
        blinding: &Self::Scalar,
    ) -> Option<Opening<Self>>;

    /// Allocates `C` as the next public inputs, and proves `R = C − v·K`.
    fn unblind<F: Field256>(b: &mut Builder<F>, costs: &Costs) -> Unblinded<Self, F>;

    /// The values of those inputs, or `None` for the identity.
    fn blinded_inputs<F: Field256>(blinded: &Self::Affine) -> Option<Vec<F>>;

    /// Proves that `e` are the scalars for this nonce, blinding and message. Returns the public
    /// inputs that it allocates for the key.
    fn constrain<F: Field256>(
        b: &mut Builder<F>,
        hasher: &mut Hasher<F>,
        message: &Message<F>,
        unblinded: &Unblinded<Self, F>,
        e: &[Number<F>; SCALARS],
    ) -> Vec<Var<F>>;

    /// The values of those inputs.
    fn key_inputs<F: Field256>(key: &Self::Affine) -> Vec<F>;
}

/// What a signature and a blinding scalar give the prover.
pub struct Opening<G: Group> {
    pub(crate) nonce: Zeroizing<G::Point>,
    pub(crate) scalars: Zeroizing<[G::Scalar; SCALARS]>,
}

impl<G: Group> Opening<G> {
    pub(crate) fn new(nonce: G::Point, scalars: [G::Scalar; SCALARS]) -> Self {
        Self { nonce: Zeroizing::new(nonce), scalars: Zeroizing::new(scalars) }
    }
}

type AssignPoint<P, F> = Box<dyn Fn(&mut Inputs<'_, F>, &P) + Send + Sync>;

/// The circuit's handle on `R = C − v·K`.
pub struct Unblinded<G: Group, F: Field256> {
    /// The bits of `v`, proved below the order.
    pub(crate) blinding: Vec<Bit<F>>,
    /// The bits of `x(R)` for ECDSA, and of the encoding of `R` for Ed25519.
    pub(crate) nonce: Vec<Bit<F>>,
    pub(crate) assign_blinded: AssignPoint<G::Affine, F>,
}

/// `K`, whose logarithm nobody knows.
pub(crate) fn blinding_generator<G: Group>() -> G::Affine {
    G::hash_to_group_vartime(b"heirloom sidecar blinding", 0)
}

pub(crate) fn encode<G: Group>(point: &G::Affine) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(G::ENCODED_LEN);
    G::encode(point, &mut bytes);
    bytes
}

/// Runs `gadget`, which is written for the field `N`, if that is the circuit's field.
pub(crate) fn natively<G: Group, N: Field256, F: Field256>(
    b: &mut Builder<F>,
    gadget: fn(&mut Builder<N>) -> Unblinded<G, N>,
) -> Option<Unblinded<G, F>> {
    (b as &mut dyn Any).downcast_mut().map(gadget).and_then(same_type)
}

/// `value`, if `T` and `U` are one type.
pub(crate) fn same_type<T: 'static, U: 'static>(value: T) -> Option<U> {
    (&mut Some(value) as &mut dyn Any).downcast_mut::<Option<U>>()?.take()
}
