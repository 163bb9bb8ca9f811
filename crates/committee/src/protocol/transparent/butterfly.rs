//! The FFT as a layered circuit, and GKR over it.
//!
//! Its inputs are the first `threshold` coefficients in bit-reversed order. No wire leads from a later
//! one, which bounds the degree and leaves those free as padding.

use ark_bls12_381::Fr;
use ark_ff::{AdditiveGroup, Field};
use ark_poly::EvaluationDomain;

use super::Transparent;
use super::channel::{Reader, Writer};
use super::sumcheck::{Weights, at, prove_round, verify_round};
use crate::protocol::scheme::powers;

/// The root of unity of the layer that joins entries which differ in `bit`.
fn root(scheme: &Transparent, bit: usize) -> Fr {
    scheme.positions.element(scheme.positions.size() >> (bit + 1))
}

/// The wires of each layer, from the inputs to the polynomial's values.
pub(super) fn evaluate(scheme: &Transparent, coefficients: &[Fr]) -> Vec<Vec<Fr>> {
    let input = |index: usize| {
        let reversed = index.reverse_bits() >> (usize::BITS as usize - scheme.bits());
        coefficients[..scheme.threshold()].get(reversed).copied().unwrap_or_default()
    };
    let mut layers = vec![Vec::from_iter((0..scheme.positions.size()).map(input))];
    for bit in 0..scheme.bits() {
        let (mut next, twiddles) =
            (layers[bit].clone(), Vec::from_iter(powers(root(scheme, bit)).take(1 << bit)));
        for block in next.chunks_mut(2 << bit) {
            let (low, high) = block.split_at_mut(1 << bit);
            for ((low, high), twiddle) in low.iter_mut().zip(high).zip(&twiddles) {
                let turned = *high * twiddle;
                (*low, *high) = (*low + turned, *low - turned);
            }
        }
        layers.push(next);
    }
    layers
}

/// The weights on a layer's inputs that give its outputs' extension at `point`. A twiddle is a product
/// over the lower bits of its index, so a verifier evaluates them in logarithmic time.
fn wiring(scheme: &Transparent, bit: usize, point: &[Fr]) -> Weights {
    let (mut low, mut high) = (at(point), at(point));
    let squares = std::iter::successors(Some(root(scheme, bit)), |own| Some(own.square()));
    high[..bit].iter_mut().zip(squares).for_each(|(pair, twiddle)| pair[1] *= twiddle);
    (low[bit], high[bit]) = ([Fr::ONE, Fr::ZERO], [Fr::ZERO, Fr::ONE - point[bit].double()]);
    Weights(vec![low, high])
}

/// The same on the coefficients, for the inputs. An index below the threshold shares its bits down to
/// one that only the threshold has.
fn inputs(scheme: &Transparent, mut point: Vec<Fr>) -> Weights {
    point.reverse();
    let is_set = |bit: &usize| scheme.threshold() >> bit & 1 == 1;
    let product = |first_difference: usize| {
        let mut own = at(&point);
        own[first_difference][1] = Fr::ZERO;
        (first_difference + 1..own.len())
            .for_each(|bit| own[bit][usize::from(!is_set(&bit))] = Fr::ZERO);
        own
    };
    Weights((0..scheme.bits()).filter(is_set).map(product).collect())
}

/// From the outputs' extension at `point` to a weighted sum of the coefficients.
pub(super) fn prove(
    scheme: &Transparent,
    proof: &mut Writer,
    mut point: Vec<Fr>,
    layers: Vec<Vec<Fr>>,
) -> Weights {
    for (bit, layer) in layers.into_iter().take(scheme.bits()).enumerate().rev() {
        let mut tables = [layer, wiring(scheme, bit, &point).table(&[])];
        point.fill_with(|| prove_round(proof, &mut tables));
        proof.scalars(&tables[0]);
    }
    inputs(scheme, point)
}

/// Those weights, and what that sum must be if `claim` is true.
pub(super) fn verify(
    scheme: &Transparent,
    proof: &mut Reader<'_>,
    mut point: Vec<Fr>,
    mut claim: Fr,
) -> Option<(Weights, Fr)> {
    for bit in (0..scheme.bits()).rev() {
        let weights = wiring(scheme, bit, &point);
        point =
            (0..scheme.bits()).map(|_| verify_round(proof, &mut claim)).collect::<Option<_>>()?;
        claim =
            Some(proof.scalars(1)?[0]).filter(|own| *own * weights.table(&point)[0] == claim)?;
    }
    Some((inputs(scheme, point), claim))
}
