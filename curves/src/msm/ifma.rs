//! Completes affine additions eight at a time with AVX-512's 52-bit multiplier.
//!
//! Every exceptional case is settled before a [`Chord`] is made, so this is only arithmetic.

use ark_ff::Field;

use super::adder::Chord;
use crate::curve::{Affine, Curve};
use crate::lanes::{Lanes, lanes};

/// Does what [`super::adder::complete`] does.
#[target_feature(enable = "avx512f,avx512ifma")]
pub(crate) fn complete<C: Curve>(chords: &[Chord<C::Base>], points: &mut [Affine<C>]) {
    // Each lane runs Montgomery's trick on its own. A short last group repeats its last chord,
    // which is harmless because a group is read in full before any of it is written.
    let mut product = Lanes::of([&C::Base::ONE; 8]);
    let mut saved = Vec::with_capacity(chords.len().div_ceil(8));
    for group in chords.chunks(8) {
        let group = lanes!(|i| &group[i.min(group.len() - 1)]);
        let run = Lanes::of(lanes!(|i| &group[i].run));
        saved.push((Lanes::of(lanes!(|i| &group[i].rise)).mul(&product), run));
        product = product.mul(&run);
    }

    // `mul` divides by 2^260 where the field divides by 2^256. The factors cancel between the two
    // passes but for one of 16, so scaling by 64 yields four times each slope, and then `mul`
    // gives the true product of two operands that are both four times too large.
    let mut inverses = product.canonical().store();
    ark_ff::serial_batch_inversion_and_mul(&mut inverses, &C::Base::from(64u64));
    let mut inverse = Lanes::of(inverses.each_ref());
    for (slope, run) in saved.iter_mut().rev() {
        *slope = slope.mul(&inverse);
        inverse = inverse.mul(run);
    }

    let p = Lanes::<C::Base>::modulus();
    for (group, (slope, _)) in chords.chunks(8).zip(&saved) {
        let group = lanes!(|i| &group[i.min(group.len() - 1)]);
        let x1 = Lanes::of(lanes!(|i| &points[group[i].target].x));
        let y1 = Lanes::of(lanes!(|i| &points[group[i].target].y));
        let x2 = Lanes::of(lanes!(|i| &points[group[i].source].x));
        // Operands below 2p give products below 1.25p, so x is in 0..3.25p before reduction.
        let x = slope.mul(slope).add(&p).add(&p).sub(&x1).sub(&x2).canonical();
        // The second factor is below 8p, so the product is below 2p and y is in 0..3p.
        let gap = x1.add(&p).sub(&x);
        let gap = gap.add(&gap);
        let y = slope.mul(&gap.add(&gap).carry()).add(&p).sub(&y1).canonical();
        let (x, y) = (x.store(), y.store());
        for (i, chord) in group.iter().enumerate() {
            points[chord.target] = Affine { x: x[i], y: y[i] };
        }
    }
}
