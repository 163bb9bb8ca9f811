//! Linear relations under the transform.

use ark_ff::AdditiveGroup;
use heirloom_curves::{ConstantTimeGroup, Group, msm_vartime};
use merlin::Transcript;

use super::{Error, Folded, Parameters, Proof, Shape, Statement};
use crate::{Equation, Relation};

/// A [`Relation`] in which nobody can find two responses to one commitment and one challenge.
///
/// The transform needs this, and Fiat-Shamir does not: a forger who could vary a simulated
/// response would search among those for the zero hash, and never need a second challenge.
#[derive(Clone, Copy, Debug)]
pub struct Linear<'a, G: Group> {
    relation: &'a Relation<G>,
    unique: bool,
}

impl<'a, G: Group> Linear<'a, G> {
    /// Accepts a relation whose equations determine its scalars one after another, whoever chose
    /// the bases. Discrete logarithms, their equality and ElGamal openings are of this kind.
    pub fn new(relation: &'a Relation<G>) -> Result<Self, Error> {
        let mut known = vec![false; relation.witness_len()];
        while let Some(index) = relation.equations().iter().find_map(|e| sole_unknown(e, &known)) {
            known[index] = true;
        }
        match known.iter().position(|known| !known) {
            Some(index) => Err(Error::Undetermined(index)),
            None => Ok(Self { relation, unique: true }),
        }
    }

    /// Accepts any relation, and tries challenges at random so that a proof does not show which
    /// of many witnesses made it.
    ///
    /// The caller vouches that the prover knows no scalars, other than zeros, that take every
    /// right-hand side to the identity. That holds for bases from
    /// [`Group::hash_to_group_vartime`], and not for bases that the prover chose.
    pub fn with_independent_bases(relation: &'a Relation<G>) -> Self {
        Self { relation, unique: false }
    }

    /// [`Self::prove`] for any group, in time that depends on the nonces.
    pub fn prove_vartime(
        &self,
        witness: &[G::Scalar],
        parameters: Parameters,
        transcript: &mut Transcript,
    ) -> Result<Proof<G::Scalar>, Error> {
        let map = |nonces: &[G::Scalar]| self.relation.residues_vartime(nonces, G::Scalar::ZERO);
        self.prove_with(|nonces| self.commit(nonces, map), witness, parameters, transcript)
    }

    fn commit(&self, nonces: &[G::Scalar], map: impl Fn(&[G::Scalar]) -> Vec<G::Point>) -> Vec<u8> {
        encode_all::<G>(nonces.chunks(self.relation.witness_len()).flat_map(map))
    }
}

impl<G: ConstantTimeGroup> Linear<'_, G> {
    /// Proves knowledge of `witness`, bound to all that `transcript` has absorbed.
    ///
    /// The witness is not tested (see [`Relation::holds`]); a false one gives a rejected proof.
    pub fn prove(
        &self,
        witness: &[G::Scalar],
        parameters: Parameters,
        transcript: &mut Transcript,
    ) -> Result<Proof<G::Scalar>, Error> {
        let commit = |nonces: &[G::Scalar]| match self.relation.equations() {
            [only] if only.terms().eq([(0, G::generator())]) => {
                G::encode_generator_multiples(nonces)
            }
            _ => self.commit(nonces, |nonces| self.relation.map(nonces)),
        };
        self.prove_with(commit, witness, parameters, transcript)
    }
}

impl<G: Group> Statement for Linear<'_, G> {
    type Scalar = G::Scalar;

    fn shape(&self) -> Shape {
        Shape {
            commitment_len: self.relation.commitment_len() * G::ENCODED_LEN,
            width: self.relation.witness_len(),
            degree: 1,
            counted: self.unique,
        }
    }

    fn absorb(&self, transcript: &mut Transcript) {
        self.relation.absorb(transcript);
    }

    fn accepts(&self, folded: &Folded<'_, G::Scalar>) -> bool {
        let Some(points) = decode_all::<G>(folded.commitments) else { return false };
        let equations = self.relation.commitment_len();
        let sum = |equation| {
            let column = Vec::from_iter(points.iter().copied().skip(equation).step_by(equations));
            msm_vartime::<G>(&column, &folded.weights)
        };
        let commitment = Vec::from_iter((0..equations).map(sum));
        self.relation.check(&commitment, folded.powers[0], &folded.response).is_ok()
    }
}

pub(super) fn encode_all<G: Group>(points: impl Iterator<Item = G::Point>) -> Vec<u8> {
    let mut bytes = Vec::new();
    G::normalize(&Vec::from_iter(points)).iter().for_each(|point| G::encode(point, &mut bytes));
    bytes
}

pub(super) fn decode_all<G: Group>(bytes: &[u8]) -> Option<Vec<G::Affine>> {
    bytes.chunks(G::ENCODED_LEN).map(G::decode).collect()
}

/// The one scalar of the equation that is not yet known, unless its bases cancel.
fn sole_unknown<G: Group>(equation: &Equation<G>, known: &[bool]) -> Option<usize> {
    let mut unknown = equation.terms().filter(|&(index, _)| !known[index]);
    let (index, first) = unknown.next()?;
    let base =
        unknown.try_fold(first, |sum, (other, base)| (other == index).then(|| sum + base))?;
    (base != G::identity()).then_some(index)
}
