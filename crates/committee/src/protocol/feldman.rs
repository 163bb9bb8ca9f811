//! Feldman's commitment: each coefficient times one base.

use ark_ff::AdditiveGroup;
use heirloom_curves::{ConstantTimeGroup, Group, msm_vartime};
use heirloom_sigma::fischlin::{Logarithms, Proof, Shape, Statement};
use heirloom_sigma::{SigmaTranscript, Transcript};

use crate::protocol::scheme::powers;
use crate::protocol::{Dealing, Error, Homomorphic, PolynomialCommitment, Quorum, Share};

/// Feldman's scheme, with party `i` at position `i`. A commitment's length bounds its degree, and
/// a dealer proves knowledge of every coefficient in one Fischlin batch.
#[derive(Clone, Debug)]
pub struct Feldman<G: Group> {
    quorum: Quorum,
    pub(crate) base: G::Point,
}

/// A point for each coefficient, lowest first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FeldmanCommitment<G: Group>(pub(crate) Vec<G::Affine>);

impl<G: Group> Feldman<G> {
    /// The scheme in which a secret `x` has the public key `x·base`. The threshold is at most
    /// 1,024.
    pub fn new(quorum: Quorum, base: G::Point) -> Result<Self, Error> {
        if quorum.threshold() as usize > Shape::MAX_BATCH {
            return Err(Error::ThresholdTooHigh(Shape::MAX_BATCH));
        }
        if base == G::identity() {
            return Err(Error::Malformed("base"));
        }
        Ok(Self { quorum, base })
    }
}

impl<G: Group> FeldmanCommitment<G> {
    /// The secret times the base.
    pub fn public_key(&self) -> G::Affine {
        self.0[0]
    }

    /// A party's share times the base.
    pub(crate) fn share_key(&self, party: u32) -> G::Point {
        let powers = powers(G::Scalar::from(party)).take(self.0.len());
        msm_vartime::<G>(&self.0, &Vec::from_iter(powers))
    }
}

impl<G: ConstantTimeGroup> Feldman<G> {
    pub(crate) fn commit(
        &self,
        polynomial: &[G::Scalar],
        transcript: &mut Transcript,
    ) -> Result<Dealing<Self>, Error> {
        let points = polynomial.iter().map(|coefficient| G::mul_secret(&self.base, coefficient));
        let points = G::normalize(&Vec::from_iter(points));
        let statement = Logarithms::<G>::to_base(self.base, &points)?;
        let proof = statement.prove(polynomial, statement.parameters(), transcript)?.to_bytes();
        Ok(Dealing::new(FeldmanCommitment(points), proof))
    }

    pub(crate) fn open_all(&self, polynomial: &[G::Scalar]) -> Vec<Share<Self>> {
        let value = |x: G::Scalar| polynomial.iter().rfold(G::Scalar::ZERO, |sum, c| sum * x + c);
        self.quorum.members().map(|party| Share::new(party, value(party.into()), ())).collect()
    }
}

impl<G: ConstantTimeGroup> PolynomialCommitment for Feldman<G> {
    type Scalar = G::Scalar;
    type Commitment = FeldmanCommitment<G>;
    type Opening = ();

    fn quorum(&self) -> Quorum {
        self.quorum
    }

    fn position(&self, party: u32) -> G::Scalar {
        party.into()
    }

    fn absorb(&self, transcript: &mut Transcript) {
        transcript.append_message(b"Feldman", G::NAME.as_bytes());
        transcript.append_points::<G>(b"base", &[self.base]);
    }

    fn deal(
        &self,
        polynomial: &[G::Scalar],
        transcript: &mut Transcript,
    ) -> Result<(Dealing<Self>, Vec<Share<Self>>), Error> {
        Ok((self.commit(polynomial, transcript)?, self.open_all(polynomial)))
    }

    fn verify_dealing(&self, dealing: &Dealing<Self>, transcript: &mut Transcript) -> bool {
        let points = &dealing.commitment.0;
        points.len() == self.quorum.threshold() as usize
            && Logarithms::<G>::to_base(self.base, points).is_ok_and(|statement| {
                Proof::from_bytes(&dealing.proof, statement.shape())
                    .is_ok_and(|proof| statement.verify(&proof, transcript).is_ok())
            })
    }

    fn verify_share(&self, commitment: &FeldmanCommitment<G>, share: &Share<Self>) -> bool {
        commitment.0.len() == self.quorum.threshold() as usize
            && G::mul_secret(&self.base, &share.value) == commitment.share_key(share.party)
    }

    fn write_commitment(commitment: &FeldmanCommitment<G>, out: &mut Vec<u8>) {
        commitment.0.iter().for_each(|point| G::encode(point, out));
    }

    fn read_commitment(&self, bytes: &mut &[u8]) -> Option<FeldmanCommitment<G>> {
        let bytes = bytes.split_off(..self.quorum.threshold() as usize * G::ENCODED_LEN)?;
        bytes.chunks(G::ENCODED_LEN).map(G::decode).collect::<Option<_>>().map(FeldmanCommitment)
    }

    fn write_opening((): &(), _: &mut Vec<u8>) {}

    fn read_opening(_: &mut &[u8]) -> Option<()> {
        Some(())
    }
}

impl<G: ConstantTimeGroup> Homomorphic for Feldman<G> {
    fn sum_commitments(&self, commitments: &[&FeldmanCommitment<G>]) -> FeldmanCommitment<G> {
        let mut sums = vec![G::identity(); self.quorum.threshold() as usize];
        for commitment in commitments {
            sums.iter_mut().zip(&commitment.0).for_each(|(sum, &point)| *sum += point.into());
        }
        FeldmanCommitment(G::normalize(&sums))
    }

    fn sum_openings(&self, _: &[&()]) {}
}
