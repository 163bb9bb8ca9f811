//! A commitment from hashes alone, with all `N` openings in `O(N log N)`.
//!
//! This is section 3 of Zhang et al., "Polynomial Commitment with a One-to-Many Prover and
//! Applications", with a mask. `docs/arguments/committees.md` argues its soundness and secrecy.
//!
//! | Module | Reduces |
//! |---|---|
//! | `selection` | Each party's value to one claim about all values, which is the same for everyone |
//! | `butterfly` | That claim, through the layers of the FFT, to one about the coefficients |
//! | `folding` | That one to queries of the committed codeword |

mod butterfly;
mod channel;
mod dealer;
mod folding;
mod merkle;
mod selection;
mod sumcheck;
#[cfg(test)]
mod tests;

use ark_bls12_381::Fr;
use ark_poly::{EvaluationDomain, Radix2EvaluationDomain};
use heirloom_curves::encode_scalar;
use heirloom_sigma::Transcript;
use zeroize::Zeroizing;

use self::channel::{Reader, challenge, take_scalar};
use self::dealer::Dealer;
use self::merkle::Hash;
use crate::protocol::{Dealing, Error, PolynomialCommitment, Quorum, Share};

type Domain = Radix2EvaluationDomain<Fr>;

/// The scheme without a set-up, over the scalars of BLS12-381, with party `i` at position `ω^(i−1)`.
///
/// A dealing shows nothing of its secret, which may so be a guessable one. Dealings cannot be added.
/// The field arithmetic is arkworks', whose reductions may branch.
#[derive(Clone, Debug)]
pub struct Transparent {
    quorum: Quorum,
    /// It has a point for each party, and for each coefficient of a padded polynomial.
    positions: Domain,
    codeword: Domain,
}

/// What a share is checked against, once a [`Sharing`](crate::protocol::Sharing) has accepted its dealing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TransparentCommitment {
    /// Names the ceremony and the dealer.
    context: Hash,
    /// Of the codewords of the polynomial and its mask.
    polynomials: Hash,
    /// Of each party's value of both.
    values: Hash,
    /// Of every party's message in each round of the selection.
    rounds: Vec<Hash>,
    /// Where every party's selection ends.
    claim: Fr,
}

impl TransparentCommitment {
    /// The transcript up to the weight of the polynomial beside its mask, and that weight.
    fn begin([context, polynomials, values]: [&Hash; 3]) -> (Transcript, Fr) {
        let mut transcript = Transcript::new(b"heirloom transparent sharing 1");
        transcript.append_message(b"commitment", &[*context, *polynomials, *values].concat());
        let weight = challenge(&mut transcript);
        (transcript, weight)
    }

    /// The same up to the claim, with the point that it is about.
    fn challenges(&self) -> (Transcript, Fr, Vec<Fr>) {
        let (mut transcript, weight) =
            Self::begin([&self.context, &self.polynomials, &self.values]);
        let point = self.rounds.iter().map(|root| selection::draw(&mut transcript, root)).collect();
        transcript.append_message(b"claim", &encode_scalar(&self.claim));
        (transcript, weight, point)
    }
}

impl Transparent {
    /// The scheme for one quorum.
    pub fn new(quorum: Quorum) -> Result<Self, Error> {
        let size = (quorum.threshold() as usize + folding::OPENED).max(quorum.parties() as usize);
        let positions = Domain::new(size).ok_or(Error::Quorum)?;
        let codeword = Domain::new(positions.size() * folding::BLOW_UP).ok_or(Error::Quorum)?;
        Ok(Self { quorum, positions, codeword })
    }

    fn bits(&self) -> usize {
        self.positions.log_size_of_group as usize
    }

    fn threshold(&self) -> usize {
        self.quorum.threshold() as usize
    }
}

fn context_of(transcript: &mut Transcript) -> Hash {
    let mut context = Hash::default();
    transcript.challenge_bytes(b"context", &mut context);
    context
}

impl PolynomialCommitment for Transparent {
    type Scalar = Fr;
    type Commitment = TransparentCommitment;
    /// It has the mask's value, which is as secret as the share.
    type Opening = Zeroizing<Vec<u8>>;

    fn quorum(&self) -> Quorum {
        self.quorum
    }

    fn position(&self, party: u32) -> Fr {
        self.positions.element(party.saturating_sub(1) as usize)
    }

    fn absorb(&self, transcript: &mut Transcript) {
        transcript.append_message(b"scheme", b"transparent");
    }

    fn deal(
        &self,
        polynomial: &[Fr],
        transcript: &mut Transcript,
    ) -> Result<(Dealing<Self>, Vec<Share<Self>>), Error> {
        let padded = self.padded(polynomial);
        Ok(Dealer::new(self, &padded, self.values(&padded), context_of(transcript)).finish())
    }

    fn verify_dealing(&self, dealing: &Dealing<Self>, transcript: &mut Transcript) -> bool {
        let commitment = &dealing.commitment;
        if commitment.context != context_of(transcript) || commitment.rounds.len() != self.bits() {
            return false;
        }
        let (transcript, weight, point) = commitment.challenges();
        let proof = &mut Reader { transcript, rest: &dealing.proof };
        let outcome =
            butterfly::verify(self, proof, point, commitment.claim).and_then(|(weights, claim)| {
                folding::verify(self, proof, (&commitment.polynomials, weight), &weights, claim)
            });
        outcome.is_some() && proof.rest.is_empty()
    }

    fn verify_share(&self, commitment: &TransparentCommitment, share: &Share<Self>) -> bool {
        selection::verify(commitment, share).is_some()
    }

    fn write_commitment(commitment: &TransparentCommitment, out: &mut Vec<u8>) {
        let TransparentCommitment { context, polynomials, values, rounds, claim } = commitment;
        out.extend([context, polynomials, values].into_iter().chain(rounds).flatten());
        out.extend(encode_scalar(claim));
    }

    fn read_commitment(&self, bytes: &mut &[u8]) -> Option<TransparentCommitment> {
        let [context, polynomials, values, ref rounds @ ..] =
            *merkle::take(bytes, 3 + self.bits())?
        else {
            return None;
        };
        Some(TransparentCommitment {
            context,
            polynomials,
            values,
            rounds: rounds.into(),
            claim: take_scalar(bytes)?,
        })
    }

    fn write_opening(opening: &Self::Opening, out: &mut Vec<u8>) {
        // With room for the share's value, so that no reallocation leaves a copy.
        out.reserve_exact(2 + opening.len() + 32);
        out.extend((opening.len() as u16).to_le_bytes().iter().chain(opening.iter()));
    }

    fn read_opening(bytes: &mut &[u8]) -> Option<Self::Opening> {
        let length = u16::from_le_bytes(bytes.split_off(..2)?.try_into().ok()?);
        Some(bytes.split_off(..usize::from(length))?.to_vec().into())
    }
}
