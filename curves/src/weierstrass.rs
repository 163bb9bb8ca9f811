//! A curve given as numbers, in plain integers. It is slow, variable-time and never zeroised.

use num_bigint::BigUint;

/// The curve `y² = x³ + ax + b` modulo a prime. Points are `[x, y]`, and `None` is the identity.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the equation names them")]
pub struct Weierstrass {
    pub prime: BigUint,
    pub a: BigUint,
    pub b: BigUint,
    /// The generator's order, which is prime.
    pub order: BigUint,
    pub generator: [BigUint; 2],
}

/// `[X, Y, Z]` stands for `[X/Z², Y/Z³]`, and with `Z = 0` for the identity.
type Jacobian = [BigUint; 3];

impl Weierstrass {
    /// From the hex of the prime, `a`, `b`, the order, and the generator's `x` and `y`.
    pub fn of(digits: [&str; 6]) -> Self {
        let [prime, a, b, order, x, y] =
            digits.map(|hex| BigUint::parse_bytes(hex.as_bytes(), 16).unwrap_or_default());
        Self { prime, a, b, order, generator: [x, y] }
    }

    /// The length of a coordinate.
    pub fn bytes(&self) -> usize {
        self.prime.bits().div_ceil(8) as usize
    }

    /// The point with this SEC 1 encoding, compressed or not, unless it is not on the curve.
    pub fn decode(&self, encoding: &[u8]) -> Option<[BigUint; 2]> {
        let (&form, coordinates) = encoding.split_first()?;
        let (x, y) = coordinates.split_at_checked(self.bytes())?;
        let point = [x, y].map(BigUint::from_bytes_be);
        match form {
            2 | 3 if y.is_empty() => self.lift(&point[0], form == 3),
            4 if y.len() == x.len() => self.contains(&point).then_some(point),
            _ => None,
        }
    }

    /// Whether the coordinates are reduced and meet the equation.
    pub fn contains(&self, [x, y]: &[BigUint; 2]) -> bool {
        x.max(y) < &self.prime && self.times(y, y) == self.right_side(x)
    }

    /// The point with this `x` and parity of `y`. The prime must be 3 modulo 4.
    pub fn lift(&self, x: &BigUint, is_odd: bool) -> Option<[BigUint; 2]> {
        let root = self.right_side(x).modpow(&((&self.prime + 1u8) >> 2), &self.prime);
        let point = [x.clone(), root];
        let point = if point[1].bit(0) == is_odd { point } else { self.negate(&point) };
        self.contains(&point).then_some(point)
    }

    /// The point with the other `y`.
    pub fn negate(&self, [x, y]: &[BigUint; 2]) -> [BigUint; 2] {
        [x.clone(), self.minus(&BigUint::ZERO, y)]
    }

    /// The sum of the points, each times its factor.
    pub fn sum_vartime(&self, terms: &[(&BigUint, &[BigUint; 2])]) -> Option<[BigUint; 2]> {
        let mut sum = Jacobian::default();
        for bit in (0..terms.iter().map(|(factor, _)| factor.bits()).max()?).rev() {
            let set = terms.iter().filter(|(factor, _)| factor.bit(bit));
            sum = set.fold(self.double(&sum), |sum, (_, point)| self.add(&sum, point));
        }
        self.normalize(&[sum])?.pop()
    }

    /// `first` and the points that each add `step` to the last, unless one is the identity.
    pub fn progression_vartime(
        &self,
        first: &[BigUint; 2],
        step: &[BigUint; 2],
        count: usize,
    ) -> Option<Vec<[BigUint; 2]>> {
        let first = self.add(&Jacobian::default(), first);
        let points = std::iter::successors(Some(first), |last| Some(self.add(last, step)));
        self.normalize(&Vec::from_iter(points.take(count)))
    }

    /// Whether `[r, s]` is an ECDSA signature under `key`, a point of the curve, on `digest`.
    /// The order must fill whole bytes, or be longer than the digest.
    pub fn verifies_vartime(
        &self,
        key: &[BigUint; 2],
        digest: &[u8],
        [r, s]: &[BigUint; 2],
    ) -> bool {
        let order = &self.order;
        let is_in_range = r.max(s) < order && r.bits() > 0;
        let Some(inverse) = s.modinv(order).filter(|_| is_in_range) else { return false };
        let h = BigUint::from_bytes_be(&digest[..digest.len().min(order.bits() as usize / 8)]);
        let [u, v] = [&h, r].map(|factor| factor * &inverse % order);
        self.sum_vartime(&[(&u, &self.generator), (&v, key)]).is_some_and(|[x, _]| x % order == *r)
    }

    /// The keys under which `[r, s]` is a signature on `digest`, but for the rare ones whose nonce has
    /// an `x` beyond the order.
    pub fn signers_vartime(&self, digest: &[u8], [r, s]: &[BigUint; 2]) -> Vec<[BigUint; 2]> {
        let order = &self.order;
        let Some(inverse) = r.modinv(order) else { return Vec::new() };
        // Half of another curve's signatures have no nonce here, and must take as long.
        let lifted = self.lift(r, false);
        let nonce = lifted.as_ref().unwrap_or(&self.generator);
        let h = BigUint::from_bytes_be(&digest[..digest.len().min(order.bits() as usize / 8)]);
        let ([u, v], base) =
            ([&h, s].map(|factor| factor * &inverse % order), self.negate(&self.generator));
        [&self.negate(nonce), nonce]
            .into_iter()
            .filter_map(|nonce| self.sum_vartime(&[(&u, &base), (&v, nonce)]))
            .filter(|_| lifted.is_some())
            .collect()
    }

    fn right_side(&self, x: &BigUint) -> BigUint {
        ((x * x + &self.a) * x + &self.b) % &self.prime
    }

    fn times(&self, left: &BigUint, right: &BigUint) -> BigUint {
        left * right % &self.prime
    }

    fn minus(&self, left: &BigUint, right: &BigUint) -> BigUint {
        (left + &self.prime - right % &self.prime) % &self.prime
    }

    fn double(&self, [x, y, z]: &Jacobian) -> Jacobian {
        let (yy, zz) = (self.times(y, y), self.times(z, z));
        let slope = (x * x * 3u8 + &self.a * self.times(&zz, &zz)) % &self.prime;
        let scaled_x = self.times(x, &yy) * 4u8;
        let new_x = self.minus(&(&slope * &slope), &(&scaled_x * 2u8));
        let new_y = self.minus(&(slope * self.minus(&scaled_x, &new_x)), &(&yy * &yy * 8u8));
        [new_x, new_y, self.times(y, &(z * 2u8))]
    }

    fn add(&self, sum @ [x, y, z]: &Jacobian, [other_x, other_y]: &[BigUint; 2]) -> Jacobian {
        if z.bits() == 0 {
            return [other_x.clone(), other_y.clone(), 1u8.into()];
        }
        let zz = self.times(z, z);
        let run = self.minus(&(other_x * &zz), x);
        let rise = self.minus(&(other_y * self.times(&zz, z)), y);
        if run.bits() == 0 && rise.bits() == 0 {
            return self.double(sum);
        }
        let square = self.times(&run, &run);
        let (cube, scaled_x) = (self.times(&square, &run), self.times(&square, x));
        let new_x = self.minus(&(&rise * &rise), &(&cube + &scaled_x * 2u8));
        let new_y = self.minus(&(rise * self.minus(&scaled_x, &new_x)), &(y * cube));
        [new_x, new_y, self.times(z, &run)]
    }

    /// All share one inversion.
    fn normalize(&self, points: &[Jacobian]) -> Option<Vec<[BigUint; 2]>> {
        let mut products = vec![BigUint::from(1u8)];
        for (position, [.., z]) in points.iter().enumerate() {
            products.push(self.times(&products[position], z));
        }
        let mut inverse = products.pop()?.modinv(&self.prime)?;
        let affine = |([x, y, z], earlier): (&Jacobian, BigUint)| {
            let own = self.times(&inverse, &earlier);
            inverse = self.times(&inverse, z);
            let square = self.times(&own, &own);
            [self.times(x, &square), self.times(y, &self.times(&square, &own))]
        };
        let mut points = Vec::from_iter(points.iter().zip(products).rev().map(affine));
        points.reverse();
        Some(points)
    }
}

#[cfg(test)]
mod tests {
    use p256::elliptic_curve::sec1::ToSec1Point;

    use super::*;
    use crate::EcCurve;

    #[test]
    fn each_generator_has_its_order_and_the_exceptional_sums_are_right() {
        for curve in EcCurve::ALL.map(EcCurve::numbers) {
            let (base, [one, two]) = (&curve.generator, [1u8, 2].map(BigUint::from));
            assert!(curve.contains(base) && &curve.prime % 4u8 == 3u8.into());
            assert_eq!(curve.lift(&base[0], base[1].bit(0)).as_ref(), Some(base));
            assert_eq!(curve.sum_vartime(&[(&curve.order, base)]), None);
            let twice = curve.sum_vartime(&[(&two, base)]).unwrap();
            assert_eq!(curve.sum_vartime(&[(&one, base), (&one, base)]).as_ref(), Some(&twice));
            assert_eq!(curve.progression_vartime(base, base, 2), Some(vec![base.clone(), twice]));
            assert_eq!(curve.progression_vartime(&curve.negate(base), base, 3), None);
        }
    }

    #[test]
    fn multiples_agree_with_the_p256_crate() {
        let curve = EcCurve::P256;
        for seed in 1..20u8 {
            let bytes = [seed.wrapping_mul(13); 32];
            let key = p256::SecretKey::from_slice(&bytes).unwrap().public_key();
            let terms = [(&BigUint::from_bytes_be(&bytes), &curve.numbers().generator)];
            for is_compressed in [true, false] {
                let expected = curve.decode(key.to_sec1_point(is_compressed).as_bytes()).unwrap();
                assert_eq!(curve.numbers().sum_vartime(&terms), Some(expected));
            }
        }
    }
}
