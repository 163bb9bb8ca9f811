//! The key that a signature is checked under.

use ark_ff::PrimeField;
use heirloom_lookups::Costs;
use heirloom_r1cs::{Builder, Inputs};
use num_bigint::BigUint;

use super::{RsaError, RsaParameters};
use crate::bigint::{Layout, Modulus, NumberInput};

/// The limbs that suit a back end. Each fits any field of 253 bits or more.
fn layout(costs: &Costs) -> Layout {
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

/// A key whose modulus is among the public inputs.
#[derive(Clone)]
pub struct RsaPublicKey<F> {
    parameters: RsaParameters,
    modulus: NumberInput<F>,
}

impl<F: PrimeField> RsaPublicKey<F> {
    /// Allocates the modulus as the next public inputs, in the limbs that are cheapest under
    /// `costs`. Any choice is sound, whatever costs the circuit is finished with.
    pub fn public(b: &mut Builder<F>, parameters: RsaParameters, costs: &Costs) -> Self {
        let modulus = NumberInput::public(b, "modulus", layout(costs), parameters.modulus_bits());
        Self { parameters, modulus }
    }

    /// The parameters that it was made with.
    pub fn parameters(&self) -> RsaParameters {
        self.parameters
    }

    /// Gives the key its modulus, in big-endian bytes.
    pub fn assign(&self, inputs: &mut Inputs<'_, F>, modulus: &[u8]) -> Result<(), RsaError> {
        self.public_inputs(modulus)?;
        self.modulus.assign(inputs, &BigUint::from_bytes_be(modulus));
        Ok(())
    }

    /// The public inputs that stand for a modulus, given in big-endian bytes. It must be odd and
    /// of exactly the length in the parameters.
    pub fn public_inputs(&self, modulus: &[u8]) -> Result<Vec<F>, RsaError> {
        let modulus = BigUint::from_bytes_be(modulus);
        let (expected, found) = (self.parameters.modulus_bits(), modulus.bits() as usize);
        let limbs = self.modulus.public_inputs(&modulus).filter(|_| found == expected);
        let limbs = limbs.ok_or(RsaError::OtherModulus { expected, found })?;
        if modulus.bit(0) { Ok(limbs) } else { Err(RsaError::EvenModulus) }
    }

    pub(super) fn modulus(&self) -> Modulus<F> {
        Modulus::variable(self.modulus.number(), self.parameters.modulus_bits())
    }
}
