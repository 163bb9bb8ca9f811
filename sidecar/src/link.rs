//! The tie between the sigma protocol's scalars and the circuit's.
//!
//! **Relation.** For a public commitment, challenge `c` and response `s`, there are integers `e`
//! and `f` below `2^256` and a salt with
//!
//! ```text
//! commitment = Poseidon(e, f, salt)        sᵢ ≡ fᵢ + c·eᵢ  (mod n)
//! ```
//!
//! **Left to the caller.** That the public inputs come from [`public_inputs`], as no constraint
//! bounds their limbs, and that the challenge was drawn after the commitment.

use std::array::from_fn;

use ark_ff::PrimeField;
use heirloom_circuits::Poseidon;
use heirloom_circuits::bigint::{Layout, Modulus, Number};
use heirloom_curves::{Field256, Group, random_scalars};
use heirloom_lookups::Lookups;
use heirloom_r1cs::{Builder, Inputs, Lc, Size, Value, Var};
use heirloom_sigma::Proof;
use zeroize::Zeroizing;

use crate::scheme::SCALARS;

pub(crate) const SCALAR_BITS: usize = 256;
pub(crate) const LAYOUT: Layout = Layout::new(LIMB_BITS);

const LIMB_BITS: usize = 54;
const LIMBS: usize = SCALAR_BITS.div_ceil(LIMB_BITS);
const TOP_LIMB_BITS: usize = SCALAR_BITS - (LIMBS - 1) * LIMB_BITS;
/// The scalars `e`, then their nonces `f`.
const COMMITTED: usize = 2 * SCALARS;
/// One element for each scalar, one for their top limbs and the salt: two permutations.
const ELEMENTS: usize = COMMITTED + 2;

type Limbs<F> = [Var<F>; LIMBS];

pub(crate) struct Link<F> {
    poseidon: Poseidon<F>,
    /// The commitment, then the limbs of the challenge and of the response.
    public: Vec<Var<F>>,
    committed: [Limbs<F>; COMMITTED],
    salt: Var<F>,
}

impl<F: Field256> Link<F> {
    /// Allocates the next public inputs, and proves the relation modulo the order of `G`.
    pub(crate) fn new<G: Group>(b: &mut Builder<F>) -> Self {
        b.scope("link", |b| {
            let commitment = b.public("commitment");
            let challenge: Limbs<F> = from_fn(|_| b.public("challenge"));
            let response: [Limbs<F>; SCALARS] = from_fn(|_| from_fn(|_| b.public("response")));
            let committed: [Limbs<F>; COMMITTED] = from_fn(|_| secret_limbs(b));
            let salt = b.secret("salt", Size::Full);

            let mut elements: [Lc<F>; ELEMENTS] = from_fn(|_| Lc::zero());
            for (position, &limb) in committed.as_flattened().iter().enumerate() {
                let (element, weight) = place(position);
                elements[element].push(limb, weight);
            }
            elements[ELEMENTS - 1] = salt.into();
            let poseidon = Poseidon::new();
            let digest = poseidon.digest(b, &elements);
            b.enforce_equal("opening", digest, commitment);

            let (order, c) = (order::<G, F>(), number(&challenge));
            for ((e, f), s) in committed.iter().zip(&committed[SCALARS..]).zip(&response) {
                order.enforce_divides(b, "response", &c * &number(e) + &number(f) - &number(s));
            }
            let public = [&[commitment], &challenge[..], response.as_flattened()].concat();
            Self { poseidon, public, committed, salt }
        })
    }

    /// The scalars `e`, for the caller to constrain further.
    pub(crate) fn scalars(&self) -> [Number<F>; SCALARS] {
        from_fn(|index| number(&self.committed[index]))
    }

    /// Supplies `e`, `f` and a fresh salt, and returns the commitment to them.
    pub(crate) fn commit<S: Field256>(&self, inputs: &mut Inputs<'_, F>, e: &[S], f: &[S]) -> F {
        let mut elements = Zeroizing::new([F::ZERO; ELEMENTS]);
        let limbs = e.iter().chain(f).flat_map(limbs).zip(self.committed.as_flattened());
        for (position, (limb, &var)) in limbs.enumerate() {
            let (element, weight) = place::<F>(position);
            elements[element] += F::from(limb) * weight.to_field();
            inputs.set(var, limb as i64);
        }
        elements[ELEMENTS - 1] = random_scalars(1)[0];
        inputs.set_field(self.salt, elements[ELEMENTS - 1]);
        self.poseidon.hash(&*elements)
    }

    /// The variables whose values [`public_inputs`] gives.
    pub(crate) fn public(&self) -> &[Var<F>] {
        &self.public
    }
}

pub(crate) fn public_inputs<G: Group, F: Field256>(commitment: F, proof: &Proof<G>) -> Vec<F> {
    let response = proof.response().iter().flat_map(limbs);
    let limbs = limbs(&proof.challenge()).into_iter().chain(response);
    std::iter::once(commitment).chain(limbs.map(F::from)).collect()
}

pub(crate) fn order<G: Group, F: Field256>() -> Modulus<F> {
    Modulus::constant(LAYOUT, &G::Scalar::MODULUS.into())
}

/// The hashed element that holds the limb at this position, and its weight there. No element
/// reaches the field's 255 bits, so the elements determine the range-checked limbs.
fn place<F: Field256>(position: usize) -> (usize, Value<F>) {
    const { assert!((LIMBS - 1) * LIMB_BITS < 255 && COMMITTED * TOP_LIMB_BITS < 255) };
    let (scalar, limb) = (position / LIMBS, position % LIMBS);
    if limb + 1 < LIMBS {
        (scalar, Value::power_of_two(limb * LIMB_BITS))
    } else {
        (COMMITTED, Value::power_of_two(scalar * TOP_LIMB_BITS))
    }
}

fn secret_limbs<F: Field256>(b: &mut Builder<F>) -> Limbs<F> {
    from_fn(|limb| {
        let bits = if limb + 1 < LIMBS { LIMB_BITS } else { TOP_LIMB_BITS };
        let var = b.secret("scalar limb", Size::of_bits(bits));
        b.range_check("limb range", var, bits);
        var
    })
}

fn number<F: Field256>(limbs: &Limbs<F>) -> Number<F> {
    Number::pinned(LAYOUT, limbs.map(Lc::from).to_vec(), SCALAR_BITS)
}

pub(crate) fn limbs<S: Field256>(scalar: &S) -> [u64; LIMBS] {
    let integer = scalar.into_bigint();
    from_fn(|limb| (integer >> (limb * LIMB_BITS) as u32).0[0] % (1 << LIMB_BITS))
}
