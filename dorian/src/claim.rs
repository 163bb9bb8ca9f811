//! The sum-checks' running claim, which the verifier follows without learning it.

use heirloom_curves::Field256;

use crate::VerifyError;
use crate::channel::{Receiver, Sender};

/// A secret value, known to be `public − ⟨weights, pads⟩`.
///
/// Each secret message is sent with the next pad added, so absorbing one appends its weight.
pub(crate) struct Claim<F> {
    pub(crate) public: F,
    pub(crate) weights: Vec<F>,
}

/// The pads that hide `a`, `b` and `c`, and the product of the first two.
pub(crate) const PRODUCT_PADS: usize = 4;

impl<F: Field256> Claim<F> {
    pub(crate) fn zero() -> Self {
        Self { public: F::ZERO, weights: Vec::new() }
    }

    /// The value, for whoever has the pads.
    pub(crate) fn unmask(&self, pads: &[F]) -> F {
        self.public - crate::eq::dot(&self.weights, pads)
    }

    /// One round of either sum-check, with polynomial `t(X) = c₀ + c₁X + c₂X²`. The claim
    /// `(1 − τ)·t(0) + τ·t(1)` fixes `c₀`, which leaves `t(r) = claim + c₁(r − τ) + c₂(r² − τ)`.
    fn advance(&mut self, masked: [F; 2], tau: F, r: F) -> F {
        self.absorb(masked[0], r - tau);
        self.absorb(masked[1], r.square() - tau);
        r
    }

    /// The prover's side of a round, given `t(0)` and the leading coefficient. Returns `r`.
    pub(crate) fn send_round(
        &mut self,
        channel: &mut Sender<'_>,
        pads: &[F],
        tau: F,
        [at_zero, leading]: [F; 2],
    ) -> F {
        let slope = (self.unmask(pads) - at_zero) * tau.inverse().unwrap_or_default();
        let masked = self.mask(pads, [slope - leading, leading]);
        channel.send_scalars(b"round", &masked);
        self.advance(masked, tau, channel.challenge(b"r"))
    }

    /// The verifier's side of a round. Returns `r`.
    pub(crate) fn receive_round(
        &mut self,
        channel: &mut Receiver<'_>,
        tau: F,
    ) -> Result<F, VerifyError> {
        let masked = channel.scalar_array(b"round")?;
        Ok(self.advance(masked, tau, channel.challenge(b"r")))
    }

    /// Adds the next unused pads to secret messages.
    pub(crate) fn mask<const N: usize>(&self, pads: &[F], messages: [F; N]) -> [F; N] {
        std::array::from_fn(|i| messages[i] + pads[self.weights.len() + i])
    }

    /// Passes from the outer sum-check, which ends by claiming `claim = a·b − c`, to the inner one.
    /// The new claim is `a + ρ·b + ρ²·c + ρ³·(claim − a·b + c)`, in which
    /// `a·b = â·b̂ − b̂·pad_a − â·pad_b + pad_ab`.
    pub(crate) fn bridge(&mut self, [a, b, c]: [F; 3], rho: F) {
        let (rho2, rho3) = (rho.square(), rho.square() * rho);
        self.scale(rho3);
        self.public += a + rho * b + (rho2 + rho3) * c - rho3 * a * b;
        self.weights.extend([F::ONE - rho3 * b, rho - rho3 * a, rho2 + rho3, rho3]);
    }

    pub(crate) fn scale(&mut self, factor: F) {
        self.public *= factor;
        self.weights.iter_mut().for_each(|weight| *weight *= factor);
    }

    fn absorb(&mut self, masked: F, weight: F) {
        self.public += weight * masked;
        self.weights.push(weight);
    }
}
