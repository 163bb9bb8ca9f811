//! The equality polynomial. Coordinate `k` of a point belongs to bit `k` of an index.

use heirloom_curves::Field256;

/// `scale · eq(point, i)` for each `i` below `len`, which is at most `2^point.len()`.
pub(crate) fn eq_table<F: Field256>(point: &[F], scale: F, len: usize) -> Vec<F> {
    let mut table = vec![F::ZERO; len.max(1) + 1];
    table[0] = scale;
    for (bit, coordinate) in point.iter().enumerate().rev() {
        for prefix in (0..len.div_ceil(2 << bit)).rev() {
            let set = table[prefix].times(coordinate);
            table[2 * prefix] = table[prefix] - set;
            table[2 * prefix + 1] = set;
        }
    }
    table.truncate(len);
    table
}

/// `eq(point, index)`.
pub(crate) fn eq_at<F: Field256>(point: &[F], index: usize) -> F {
    let factor = |(bit, &x): (usize, &F)| if index >> bit & 1 == 1 { x } else { F::ONE - x };
    point.iter().enumerate().map(factor).product()
}

/// The inner product, over the shorter length.
pub(crate) fn dot<F: Field256>(left: &[F], right: &[F]) -> F {
    let mut sum = F::ZERO;
    for (x, y) in left.iter().zip(right) {
        sum += x.times(y);
    }
    sum
}

#[cfg(test)]
mod tests {
    use heirloom_curves::fields::P256Base;

    use super::*;

    #[test]
    fn truncated_tables_match_pointwise_evaluation() {
        let point = [3, 5, 7, 11].map(P256Base::from);
        for variables in 0..=4 {
            for len in 0..=1 << variables {
                let point = &point[..variables];
                let plain: Vec<_> = (0..len).map(|i| eq_at(point, i) * P256Base::from(2)).collect();
                assert_eq!(eq_table(point, 2.into(), len), plain);
            }
        }
    }
}
