//! KZG commitments on BLS12-381, with all `N` openings in `O(N log N)`.

pub(crate) mod group;
mod knowledge;
mod reference;

use ark_bls12_381::{Fr, G1Affine, G1Projective, G2Affine};
use ark_ec::CurveGroup;
use ark_poly::{EvaluationDomain, Radix2EvaluationDomain};
use heirloom_sigma::Transcript;
use heirloom_sigma::fischlin::{Proof, Statement};
use rayon::prelude::*;
use zeroize::Zeroizing;

use self::group::{fft, is_multiple, msm_secret, msm_vartime, mul_secret};
use self::knowledge::Logarithm;
pub use self::reference::ReferenceString;
use crate::protocol::scheme::evaluate;
use crate::protocol::{Dealing, Error, Homomorphic, PolynomialCommitment, Quorum, Share};

type Domain = Radix2EvaluationDomain<Fr>;

/// The KZG scheme, with party `i` at position `ω^(i−1)` for a root of unity `ω`.
///
/// Write `[x]` for `x` times the generator, `t` for the degree and `D` for the reference string's
/// highest power. A commitment to `f` is `[f(τ)]` and the public key `[f(0)]`. Its proof is:
///
/// - `[τ^(D−t)·f(τ)]`, which nobody can make for a higher degree;
/// - `[(f(τ) − f(0))/τ]`, which opens the commitment to the public key;
/// - a Fischlin proof of knowing `f(0)`, without which that opening would show nothing.
///
/// Secret scalars multiply points in constant time. Their field arithmetic is arkworks', whose
/// reductions may branch.
#[derive(Clone, Debug)]
pub struct Kzg {
    quorum: Quorum,
    /// `[1], [τ], …, [τ^t]`.
    low: Vec<G1Affine>,
    /// `[τ^(D−t)], …, [τ^D]`.
    high: Vec<G1Affine>,
    tau: G2Affine,
    /// `[τ^(D−t)]`.
    shift: G2Affine,
    positions: Domain,
    convolution: Domain,
    /// `[τ^(t−1)], …, [1]`, transformed over `convolution`.
    spectrum: Vec<G1Affine>,
}

/// `[f(τ)]` and `[f(0)]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KzgCommitment {
    pub(crate) point: G1Affine,
    pub(crate) public_key: G1Affine,
}

impl KzgCommitment {
    /// The secret times the generator of `G1`.
    pub fn public_key(&self) -> G1Affine {
        self.public_key
    }
}

impl Kzg {
    /// The scheme for one quorum. This takes one transform of the string, which all dealings share.
    pub fn new(quorum: Quorum, string: &ReferenceString) -> Result<Self, Error> {
        let degree = quorum.threshold() as usize - 1;
        let spare = string.g1.len().checked_sub(degree + 1);
        let spare = spare.ok_or(Error::ThresholdTooHigh(string.g1.len()))?;
        let positions = Domain::new(quorum.parties() as usize).ok_or(Error::Quorum)?;
        let convolution = Domain::new(2 * degree).ok_or(Error::Quorum)?;
        let descending = Vec::from_iter(string.g1[..degree].iter().rev().map(|&p| p.into()));
        let spectrum = fft(&descending, convolution.size(), convolution.group_gen());
        Ok(Self {
            quorum,
            low: string.g1[..=degree].to_vec(),
            high: string.g1[spare..].to_vec(),
            tau: string.g2[1],
            shift: string.g2[spare],
            positions,
            convolution,
            spectrum: G1Projective::normalize_batch(&spectrum),
        })
    }

    pub(crate) fn commit(
        &self,
        polynomial: &[Fr],
        transcript: &mut Transcript,
    ) -> Result<Dealing<Self>, Error> {
        let commitment = KzgCommitment {
            point: msm_secret(&self.low, polynomial),
            public_key: msm_secret(&self.low, &polynomial[..1]),
        };
        let shifted = if self.high == self.low {
            commitment.point
        } else {
            msm_secret(&self.high, polynomial)
        };
        let at_zero = msm_secret(&self.low, &polynomial[1..]);
        let proof =
            Self::finish_proof(&commitment, [shifted, at_zero], &polynomial[0], transcript)?;
        Ok(Dealing::new(commitment, proof))
    }

    pub(crate) fn open_all(&self, polynomial: &[Fr]) -> Vec<Share<Self>> {
        let (values, openings) = (evaluate(polynomial, &self.positions), self.openings(polynomial));
        let shares = self.quorum.members().zip(&*values).zip(openings);
        shares.map(|((party, value), opening)| Share::new(party, *value, opening)).collect()
    }

    /// One party's share, by dividing the polynomial and committing to the quotient. It is the
    /// plain twin of a dealing, and its time depends on the polynomial.
    pub fn open_vartime(&self, polynomial: &[Fr], party: u32) -> Result<Share<Self>, Error> {
        self.quorum.require_member(party)?;
        if polynomial.len() != self.low.len() {
            return Err(Error::Malformed("polynomial"));
        }
        // Horner's partial sums are the value, and then the quotient's coefficients.
        let (x, mut sums) = (self.position(party), Zeroizing::new(polynomial.to_vec()));
        for i in (1..sums.len()).rev() {
            let carried = sums[i] * x;
            sums[i - 1] += carried;
        }
        Ok(Share::new(party, sums[0], msm_vartime(&self.low, &sums[1..]).into_affine()))
    }

    /// `[(f(τ) − f(y))/(τ − y)]` at every position `y`.
    ///
    /// That quotient is `Σ h[k]·y^(k−1)` for `h[k] = Σ_{j ≥ k} f[j]·τ^(j−k)`, which is entry
    /// `k + t − 2` of the convolution of `f[1], …, f[t]` with `τ^(t−1), …, 1`. See section 4 of Zhang
    /// et al., "Polynomial Commitment with a One-to-Many Prover and Applications".
    fn openings(&self, polynomial: &[Fr]) -> Vec<G1Affine> {
        let degree = polynomial.len() - 1;
        let (domain, scalars) = (&self.convolution, evaluate(&polynomial[1..], &self.convolution));
        let terms = self.spectrum.par_iter().zip(&*scalars);
        let products: Vec<_> =
            terms.map(|(point, scalar)| mul_secret(point, &(domain.size_inv() * scalar))).collect();
        let convolved = fft(&products, domain.size(), domain.group_gen_inv());
        let h = &convolved[degree.saturating_sub(1)..][..degree];
        G1Projective::normalize_batch(&fft(h, self.positions.size(), self.positions.group_gen()))
    }

    /// The degree proof and the opening at zero, followed by the proof of knowledge.
    pub(crate) fn finish_proof(
        commitment: &KzgCommitment,
        points: [G1Affine; 2],
        secret: &Fr,
        transcript: &mut Transcript,
    ) -> Result<Vec<u8>, Error> {
        let mut proof = Self::bind(commitment, points, transcript);
        proof.extend(Logarithm::new(commitment.public_key)?.prove(secret, transcript)?);
        Ok(proof)
    }

    /// Absorbs the points of a dealing, and returns the bytes of those that belong to its proof.
    fn bind(commitment: &KzgCommitment, proof: [G1Affine; 2], to: &mut Transcript) -> Vec<u8> {
        let mut bytes = Vec::new();
        Self::write_commitment(commitment, &mut bytes);
        let commitment_len = bytes.len();
        group::write(&proof, &mut bytes);
        to.append_message(b"dealing", &bytes);
        bytes.split_off(commitment_len)
    }
}

fn sum<'a>(points: impl Iterator<Item = &'a G1Affine>) -> G1Affine {
    points.sum::<G1Projective>().into_affine()
}

impl PolynomialCommitment for Kzg {
    type Scalar = Fr;
    type Commitment = KzgCommitment;
    type Opening = G1Affine;

    fn quorum(&self) -> Quorum {
        self.quorum
    }

    fn position(&self, party: u32) -> Fr {
        self.positions.element(party.saturating_sub(1) as usize)
    }

    fn absorb(&self, transcript: &mut Transcript) {
        let mut bytes = Vec::new();
        group::write(&[self.tau, self.shift], &mut bytes);
        transcript.append_message(b"KZG on BLS12-381", &bytes);
    }

    fn deal(
        &self,
        polynomial: &[Fr],
        transcript: &mut Transcript,
    ) -> Result<(Dealing<Self>, Vec<Share<Self>>), Error> {
        Ok((self.commit(polynomial, transcript)?, self.open_all(polynomial)))
    }

    fn verify_dealing(&self, dealing: &Dealing<Self>, transcript: &mut Transcript) -> bool {
        let (KzgCommitment { point, public_key }, mut rest) =
            (&dealing.commitment, &dealing.proof[..]);
        let mut check = || {
            let (shifted, at_zero) = (group::read(&mut rest)?, group::read(&mut rest)?);
            Self::bind(&dealing.commitment, [shifted, at_zero], transcript);
            let statement = Logarithm::new(*public_key).ok()?;
            statement.verify(&Proof::from_bytes(rest, statement.shape()).ok()?, transcript).ok()?;
            Some(
                is_multiple(shifted.into(), *point, self.shift)
                    && is_multiple(*point - *public_key, at_zero, self.tau),
            )
        };
        check() == Some(true)
    }

    /// `f(τ) − f(x) + x·q(τ) = τ·q(τ)`.
    fn verify_share(&self, commitment: &KzgCommitment, share: &Share<Self>) -> bool {
        let moved = msm_vartime(&[share.opening], &[self.position(share.party)]);
        let product = moved + commitment.point - mul_secret(&self.low[0], &share.value);
        is_multiple(product, share.opening, self.tau)
    }

    fn write_commitment(commitment: &KzgCommitment, out: &mut Vec<u8>) {
        group::write(&[commitment.point, commitment.public_key], out);
    }

    fn read_commitment(&self, bytes: &mut &[u8]) -> Option<KzgCommitment> {
        Some(KzgCommitment { point: group::read(bytes)?, public_key: group::read(bytes)? })
    }

    fn write_opening(opening: &G1Affine, out: &mut Vec<u8>) {
        group::write(&[*opening], out);
    }

    fn read_opening(bytes: &mut &[u8]) -> Option<G1Affine> {
        group::read(bytes)
    }
}

impl Homomorphic for Kzg {
    fn sum_commitments(&self, commitments: &[&KzgCommitment]) -> KzgCommitment {
        KzgCommitment {
            point: sum(commitments.iter().map(|commitment| &commitment.point)),
            public_key: sum(commitments.iter().map(|commitment| &commitment.public_key)),
        }
    }

    fn sum_openings(&self, openings: &[&G1Affine]) -> G1Affine {
        sum(openings.iter().copied())
    }
}
