//! The sum-checks' running claim, which the verifier follows without learning it.

use heirloom_curves::Field256;

use crate::VerifyError;
use crate::channel::{Receiver, Sender};
use crate::eq::dot;
use crate::outer::GATE_SCALE;

/// A secret value, known to be `public − ⟨weights, pads⟩`.
///
/// Each secret message is sent with the next pad added, so absorbing one appends its weight.
pub(crate) struct Claim<F> {
    pub(crate) public: F,
    pub(crate) weights: Vec<F>,
}

/// `a`, `b` and `c`, and the three factors of the gates' products.
pub(crate) const SIDES: usize = 6;
/// The pads that hide the sides, and then the products of those that the last check multiplies.
pub(crate) const SIDE_PADS: usize = SIDES + 5;

/// Those products.
pub(crate) fn pad_products<F: Field256>(pads: &[F]) -> [F; SIDE_PADS - SIDES] {
    let [a, b, x, y, z] = [0, 1, 3, 4, 5].map(|side| pads[side]);
    [a * b, y * z, x * z, x * y, x * y * z]
}

/// `1, ρ, …, ρ⁵`.
pub(crate) fn side_weights<F: Field256>(rho: F) -> [F; SIDES] {
    std::array::from_fn(|side| rho.pow([side as u64]))
}

impl<F: Field256> Claim<F> {
    pub(crate) fn zero() -> Self {
        Self { public: F::ZERO, weights: Vec::new() }
    }

    /// The value, for whoever has the pads.
    pub(crate) fn unmask(&self, pads: &[F]) -> F {
        self.public - dot(&self.weights, pads)
    }

    /// One round of either sum-check, with polynomial `t(X) = c₀ + c₁X + c₂X² + …`. The claim
    /// `(1 − τ)·t(0) + τ·t(1)` fixes `c₀`, which leaves `t(r) = claim + Σ cₖ(rᵏ − τ)`.
    fn advance(&mut self, masked: &[F], tau: F, r: F) -> F {
        let mut power = F::ONE;
        for &coefficient in masked {
            power *= r;
            self.absorb(coefficient, power - tau);
        }
        r
    }

    /// The prover's side of a round, given every coefficient but `c₁`. Returns `r`.
    pub(crate) fn send_round<const DEGREE: usize>(
        &mut self,
        channel: &mut Sender<'_>,
        pads: &[F],
        tau: F,
        mut known: [F; DEGREE],
    ) -> F {
        let slope = (self.unmask(pads) - known[0]) * tau.inverse().unwrap_or_default();
        known[0] = slope - known[1..].iter().sum::<F>();
        let masked = self.mask(pads, known);
        channel.send_scalars(b"round", &masked);
        self.advance(&masked, tau, channel.challenge(b"r"))
    }

    /// The verifier's side of a round. Returns `r`.
    pub(crate) fn receive_round(
        &mut self,
        channel: &mut Receiver<'_>,
        tau: F,
        degree: usize,
    ) -> Result<F, VerifyError> {
        let masked = channel.scalars(b"round", degree)?;
        Ok(self.advance(&masked, tau, channel.challenge(b"r")))
    }

    /// Adds the next unused pads to secret messages.
    pub(crate) fn mask<const N: usize>(&self, pads: &[F], messages: [F; N]) -> [F; N] {
        std::array::from_fn(|i| messages[i] + pads[self.weights.len() + i])
    }

    /// Passes from the outer sum-check, which ends by claiming `claim = a·b − c + K·x·y·z`, to the
    /// inner one. The new claim is `a + ρ·b + … + ρ⁵·z + ρ⁶·(claim − a·b + c − K·x·y·z)`, in which
    /// each side is its masked value less its pad, and the products are multiplied out.
    pub(crate) fn bridge(&mut self, masked: [F; SIDES], rho: F) {
        let ([a, b, c, x, y, z], powers) = (masked, side_weights(rho));
        let debt = powers[SIDES - 1] * rho;
        let cubic = debt * F::from(GATE_SCALE);
        self.scale(debt);
        self.public += dot(&powers, &masked) + debt * (c - a * b) - cubic * x * y * z;
        let slopes = [debt * b, debt * a, -debt, cubic * y * z, cubic * x * z, cubic * x * y];
        self.weights.extend(powers.iter().zip(slopes).map(|(&power, slope)| power - slope));
        self.weights.extend([debt, cubic * x, cubic * y, cubic * z, -cubic]);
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
