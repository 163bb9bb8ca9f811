//! Threshold decryption of an ElGamal ciphertext `(o·base, plaintext + o·key)`.

use heirloom_curves::{ConstantTimeGroup, Group, msm_vartime};
use heirloom_sigma::{Equation, Proof, Relation, SigmaTranscript, Transcript};

use crate::protocol::{Combined, Error, Feldman, FeldmanCommitment, PolynomialCommitment, Share};

/// One ciphertext under a committee's key.
///
/// ElGamal is malleable: whoever can get a ciphertext of their choice decrypted can read any
/// other. A party must first check a proof that the sender knows `o`, bound to what it agrees to
/// decrypt.
pub struct Decryption<'a, G: Group> {
    scheme: &'a Feldman<G>,
    commitment: &'a FeldmanCommitment<G>,
    ciphertext: [G::Point; 2],
    transcript: Transcript,
}

/// A party's share times the ciphertext's first half, with a proof that it is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PartialDecryption<G: Group> {
    party: u32,
    point: G::Affine,
    proof: Proof<G>,
}

impl<'a, G: ConstantTimeGroup> Decryption<'a, G> {
    /// Partial decryptions hold only for this committee, this ciphertext and this `context`.
    pub fn new(
        scheme: &'a Feldman<G>,
        commitment: &'a FeldmanCommitment<G>,
        ciphertext: [G::Point; 2],
        context: &[u8],
    ) -> Result<Self, Error> {
        if commitment.0.len() != scheme.quorum().threshold() as usize {
            return Err(Error::Malformed("commitment"));
        }
        let mut transcript = Transcript::new(b"heirloom threshold decryption v1");
        scheme.absorb(&mut transcript);
        transcript.append_affine::<G>(b"committee", &commitment.0);
        transcript.append_points::<G>(b"ciphertext", &ciphertext);
        transcript.append_message(b"context", context);
        Ok(Self { scheme, commitment, ciphertext, transcript })
    }

    /// This share's contribution. Anyone who sees `threshold` of them has the plaintext.
    pub(crate) fn contribute(
        &self,
        share: &Share<Feldman<G>>,
    ) -> Result<PartialDecryption<G>, Error> {
        let (party, secret) = (share.party, std::slice::from_ref(share.expose()));
        let point = G::normalize(&[G::mul_secret(&self.ciphertext[0], &secret[0])])[0];
        let statement = self.statement(party, point).filter(|(relation, _)| relation.holds(secret));
        let proof = statement.and_then(|(relation, mut t)| relation.prove(secret, &mut t).ok());
        Ok(PartialDecryption { party, point, proof: proof.ok_or(Error::WrongShare(party))? })
    }

    /// Whether a contribution was made with the share of the party that it names.
    pub fn verify(&self, partial: &PartialDecryption<G>) -> bool {
        self.statement(partial.party, partial.point).is_some_and(|(relation, mut transcript)| {
            relation.verify(&partial.proof, &mut transcript).is_ok()
        })
    }

    /// The plaintext, from the valid contributions of `threshold` parties. It takes no secret, so
    /// anyone can repeat it.
    pub(crate) fn combine(
        &self,
        partials: &[PartialDecryption<G>],
    ) -> Result<Combined<G::Point>, Error> {
        let Combined { value: terms, wrong } = self.scheme.quorum().weigh(
            partials.iter().map(|partial| (partial.party, partial)),
            |partial| self.verify(partial),
            |party| self.scheme.position(party),
        )?;
        let (weights, points): (Vec<_>, Vec<_>) =
            terms.into_iter().map(|(weight, partial)| (weight, partial.point)).unzip();
        Ok(Combined { value: self.ciphertext[1] - msm_vartime::<G>(&points, &weights), wrong })
    }

    /// One scalar takes the base to the party's key, and the ciphertext's first half to `point`.
    fn statement(&self, party: u32, point: G::Affine) -> Option<(Relation<G>, Transcript)> {
        self.scheme.quorum().require_member(party).ok()?;
        let relation = Relation::new([
            Equation::new(self.commitment.share_key(party), [(0, self.scheme.base)]),
            Equation::new(point.into(), [(0, self.ciphertext[0])]),
        ]);
        let mut transcript = self.transcript.clone();
        transcript.append_u64(b"party", party.into());
        Some((relation.ok()?, transcript))
    }
}

impl<G: Group> PartialDecryption<G> {
    /// The party that it claims to be from.
    pub(crate) fn party(&self) -> u32 {
        self.party
    }

    /// The party in four little-endian bytes, the point and the proof.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = self.party.to_le_bytes().to_vec();
        G::encode(&self.point, &mut bytes);
        bytes.extend(self.proof.to_bytes());
        bytes
    }

    /// Reads exactly one contribution, without judging its proof.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let read = || {
            let (party, mut rest) = bytes.split_first_chunk()?;
            let point = G::decode(rest.split_off(..G::ENCODED_LEN)?)?;
            let proof = Proof::from_bytes(rest, 1).ok()?;
            Some(Self { party: u32::from_le_bytes(*party), point, proof })
        };
        read().ok_or(Error::Malformed("partial decryption"))
    }
}
