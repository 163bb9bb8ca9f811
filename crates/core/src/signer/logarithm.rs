//! The private key's part in a proof of equal logarithms (Chaum and Pedersen), in constant time.

use curve25519_dalek::edwards::{CompressedEdwardsY, EdwardsPoint};
use p256::elliptic_curve::Generate;
use p256::elliptic_curve::group::GroupEncoding;
use p256::elliptic_curve::ops::Reduce;
use zeroize::Zeroizing;

use super::PrivateKey;
use super::private_key::{Secret, no_randomness};
use crate::Error;

impl PrivateKey {
    /// For this key `x·G`, the encoding of a `base` H of prime order and a fresh `k`, gives
    /// `challenge` the encodings of `[x·H, k·H, k·G]`, and returns `k + c·x`. Scalars are
    /// little-endian.
    #[doc(hidden)]
    pub fn answer_for_base(
        &self,
        base: &[u8],
        challenge: impl FnOnce([&[u8]; 3]) -> Result<[u8; 32], Error>,
    ) -> Result<[u8; 32], Error> {
        let misfit = || Error::bug("the base is no point of the key's curve");
        match &self.secret {
            Secret::P256(key) => {
                let base = p256::PublicKey::from_sec1_bytes(base).map_err(|_| misfit())?;
                let k = p256::NonZeroScalar::try_generate_from_rng(&mut getrandom::SysRng);
                let (x, k) = (key.as_nonzero_scalar(), Zeroizing::new(k.map_err(no_randomness)?));
                let [h, g] = [base.to_projective(), p256::ProjectivePoint::GENERATOR];
                let points = [h * **x, h * **k, g * **k].map(|point| point.to_bytes());
                let c = challenge(points.each_ref().map(|bytes| &bytes[..]))?;
                let c = p256::Scalar::reduce(&p256::U256::from_le_slice(&c));
                let mut response: [u8; 32] = (**k + c * **x).to_bytes().into();
                response.reverse();
                Ok(response)
            }
            Secret::Ed25519(key) => {
                let h = CompressedEdwardsY::from_slice(base).ok().and_then(|it| it.decompress());
                let (h, mut wide) = (h.ok_or_else(misfit)?, Zeroizing::new([0; 64]));
                getrandom::fill(&mut *wide).map_err(no_randomness)?;
                let k = Zeroizing::new(curve25519_dalek::Scalar::from_bytes_mod_order_wide(&wide));
                let x = Zeroizing::new(key.to_scalar());
                let points = [h * *x, h * *k, EdwardsPoint::mul_base(&k)].map(|it| it.compress().0);
                let c = challenge(points.each_ref().map(|bytes| &bytes[..]))?;
                Ok((*k + curve25519_dalek::Scalar::from_bytes_mod_order(c) * *x).to_bytes())
            }
            Secret::Rsa(_) => Err(misfit()),
        }
    }
}
