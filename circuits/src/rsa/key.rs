//! The key that a signature is checked under.

use ark_ff::PrimeField;
use heirloom_lookups::Costs;
use heirloom_r1cs::{Bit, Builder, Inputs, Lc};
use num_bigint::BigUint;

use super::{RsaError, RsaParameters};
use crate::bigint::{Layout, Modulus, Number, NumberInput};

/// The limbs that suit a back end. Each fits any field of 253 bits or more.
pub(super) fn layout(costs: &Costs) -> Layout {
    if costs.full > 0 {
        // Every point of the product check takes a full-width value, so have few limbs.
        Layout::new(121).in_small_digits()
    } else if costs.opens_tables {
        // Five lookups of 11 bits a limb, and three limbs a checked carry.
        Layout::new(55)
    } else {
        // A carry costs a row a bit, so make carries short and rare.
        Layout::new(32)
    }
}

/// A key whose modulus is among the public inputs, or is computed by the circuit.
#[derive(Clone)]
pub struct RsaPublicKey<F> {
    parameters: RsaParameters,
    modulus: Number<F>,
    input: Option<NumberInput<F>>,
}

impl<F: PrimeField> RsaPublicKey<F> {
    /// Allocates the modulus as the next public inputs, in the limbs that are cheapest under
    /// `costs`. Any choice is sound, whatever costs the circuit is finished with.
    pub fn public(b: &mut Builder<F>, parameters: RsaParameters, costs: &Costs) -> Self {
        let modulus = NumberInput::public(b, "modulus", layout(costs), parameters.modulus_bits());
        Self { parameters, modulus: modulus.number(), input: Some(modulus) }
    }

    /// **Relation.** The big-endian `bytes` spell the key's modulus, which has exactly the length in
    /// the parameters.
    ///
    /// **Left to the caller.** To tie the bytes to something that the verifier trusts.
    pub fn hidden(
        b: &mut Builder<F>,
        parameters: RsaParameters,
        costs: &Costs,
        bytes: &[Lc<F>],
    ) -> Self {
        let mut bits = Vec::new();
        bytes.iter().rev().for_each(|byte| bits.extend(b.to_bits("modulus", byte, 8)));
        bits.resize(bits.len().max(parameters.modulus_bits()), Bit::constant(false));
        b.enforce_equal("modulus length", Lc::from_bits(&bits[parameters.modulus_bits() - 1..]), 1);
        let modulus = Number::from_bits(layout(costs), &bits[..parameters.modulus_bits()]);
        Self { parameters, modulus, input: None }
    }

    /// The parameters that it was made with.
    pub fn parameters(&self) -> RsaParameters {
        self.parameters
    }

    /// Gives a public key its modulus, in big-endian bytes.
    pub fn assign(&self, inputs: &mut Inputs<'_, F>, modulus: &[u8]) -> Result<(), RsaError> {
        self.public_inputs(modulus)?;
        self.input.iter().for_each(|own| own.assign(inputs, &BigUint::from_bytes_be(modulus)));
        Ok(())
    }

    /// The public inputs that stand for a modulus, given in big-endian bytes. It must be odd and
    /// of exactly the length in the parameters.
    pub fn public_inputs(&self, modulus: &[u8]) -> Result<Vec<F>, RsaError> {
        let modulus = BigUint::from_bytes_be(modulus);
        let (expected, found) = (self.parameters.modulus_bits(), modulus.bits() as usize);
        let limbs = self.input.as_ref().map_or(Some(Vec::new()), |own| own.public_inputs(&modulus));
        let limbs = limbs.filter(|_| found == expected);
        let limbs = limbs.ok_or(RsaError::OtherModulus { expected, found })?;
        if modulus.bit(0) { Ok(limbs) } else { Err(RsaError::EvenModulus) }
    }

    pub(super) fn modulus(&self) -> Modulus<F> {
        Modulus::variable(self.modulus.clone(), self.parameters.modulus_bits())
    }
}
