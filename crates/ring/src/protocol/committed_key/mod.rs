//! A proof of an ES256 signature on a public message, under a key that is only committed.
//!
//! It means something only beside another statement about the commitment, such as membership of a
//! ring: anyone can make a key and sign with it.
//!
//! ```
//! use heirloom_curves::{Group, P256};
//! use heirloom_ring::protocol::committed_key::{Proof, Transform};
//! use heirloom_ring::protocol::{CommitmentKey, Transcript};
//! use p256::ecdsa::{Signature, SigningKey, signature::Signer};
//!
//! let secret = SigningKey::from_slice(&[7; 32])?;
//! let key = P256::decode(secret.verifying_key().to_sec1_point(true).as_bytes()).ok_or("key")?;
//! let signature: Signature = secret.sign(b"message");
//!
//! let commitment_key = CommitmentKey::default();
//! let opening = commitment_key.commit(&key);
//! let (context, transform) = (|| Transcript::new(b"example"), Transform::FiatShamir);
//! let signature = signature.to_bytes().into();
//! let proof = Proof::prove(&opening, b"message", &signature, transform, &mut context())?;
//! proof.verify(&commitment_key, &opening.commitment(), b"message", transform, &mut context())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod statement;

use heirloom_curves::fields::P256Scalar;
use heirloom_curves::{Affine, ConstantTimeGroup, Group, P256};
use heirloom_sigma::Transcript;
use heirloom_sigma::fischlin::{self, Linear, Statement as _};
use sha2::{Digest, Sha256};
use zeroize::Zeroizing;

pub(crate) use self::statement::{Statement, abscissa};
use crate::protocol::scalars::{Reducer, invert_secret};
use crate::protocol::{CommitmentKey, KeyCommitment, Opening, Rejected, SignError};

const WITNESS_LEN: usize = 2;

/// How the interactive protocol becomes a proof. Prover and verifier must agree on it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Transform {
    /// A proof of [`Proof::COMPACT_LEN`] bytes, whose extractor rewinds the prover.
    #[default]
    FiatShamir,
    /// A longer and slower proof, whose extractor only reads the prover's hash queries, as
    /// protocols that run concurrently need.
    Fischlin,
}

/// The signature's nonce point `R`, and a proof of knowledge of the rest.
///
/// Two proofs from one signature share `R`, so they can be linked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proof {
    nonce: Affine<P256>,
    compact: heirloom_sigma::Proof<P256>,
    /// Empty under Fiat-Shamir. It stays encoded, as reading it takes the statement.
    straight_line: Vec<u8>,
}

impl Proof {
    /// The length of [`Self::to_bytes`] under Fiat-Shamir. It leaves out the commitment.
    pub const COMPACT_LEN: usize =
        P256::ENCODED_LEN + heirloom_sigma::Proof::<P256>::encoded_len(WITNESS_LEN);

    /// Proves that the committed key made `signature`, a big-endian `r‖s` with a high or a low `s`.
    /// The proof is bound to all that `transcript` has absorbed.
    pub fn prove(
        opening: &Opening,
        message: &[u8],
        signature: &[u8; 64],
        transform: Transform,
        transcript: &mut Transcript,
    ) -> Result<Self, SignError> {
        let Opening { commitment_key, commitment, key, randomness } = opening;
        let digest = Sha256::digest(message).into();
        let (nonce, u) = check(key, &digest, signature).ok_or(SignError::InvalidSignature)?;
        let mut prove = || {
            let statement = Statement::new(commitment_key, commitment, digest, nonce)?;
            statement.absorb(transform, transcript);
            let witness = Zeroizing::new([*u, -*u * **randomness]);
            let relation = statement.inverted()?;
            let committed = relation.commit_by(|nonces| statement.inverted_at(nonces, randomness));
            let compact = relation.prove_committed(committed, &*witness, transcript).ok()?;
            let mut straight_line = Vec::new();
            if transform == Transform::Fischlin {
                let relation = statement.direct()?;
                let linear = Linear::new(&relation).ok()?;
                let witness = Zeroizing::new([**randomness, invert_secret(&*u)]);
                let proof = linear.prove(&*witness, linear.parameters(), transcript).ok()?;
                straight_line = proof.to_bytes();
            }
            Some(Self { nonce, compact, straight_line })
        };
        // The steps above refuse nothing but r = 0.
        prove().ok_or(SignError::InvalidSignature)
    }

    /// Checks the proof, and leaves `transcript` as the prover's was left.
    pub fn verify(
        &self,
        commitment_key: &CommitmentKey,
        commitment: &KeyCommitment,
        message: &[u8],
        transform: Transform,
        transcript: &mut Transcript,
    ) -> Result<(), Rejected> {
        let digest = Sha256::digest(message).into();
        let statement =
            Statement::new(commitment_key, commitment, digest, self.nonce).ok_or(Rejected)?;
        statement.absorb(transform, transcript);
        statement.inverted().ok_or(Rejected)?.verify(&self.compact, transcript)?;
        match transform {
            Transform::FiatShamir => self.straight_line.is_empty().then_some(()).ok_or(Rejected),
            Transform::Fischlin => {
                let relation = statement.direct().ok_or(Rejected)?;
                let linear = Linear::new(&relation).map_err(|_| Rejected)?;
                let proof = fischlin::Proof::from_bytes(&self.straight_line, linear.shape())?;
                linear.verify(&proof, transcript)
            }
        }
    }

    /// The nonce point, a challenge and two responses, and then any Fischlin proof.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut nonce = Vec::new();
        P256::encode(&self.nonce, &mut nonce);
        [&nonce[..], &self.compact.to_bytes(), &self.straight_line].concat()
    }

    /// Reads what [`Self::to_bytes`] writes. Only [`Self::verify`] judges what follows the first
    /// [`Self::COMPACT_LEN`] bytes.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Rejected> {
        let (head, straight_line) = bytes.split_at_checked(Self::COMPACT_LEN).ok_or(Rejected)?;
        let (nonce, compact) = head.split_at(P256::ENCODED_LEN);
        Ok(Self {
            nonce: P256::decode(nonce).ok_or(Rejected)?,
            compact: heirloom_sigma::Proof::from_bytes(compact, WITNESS_LEN)?,
            straight_line: straight_line.to_vec(),
        })
    }
}

/// Verifies a signature in constant time, since `s` or the key would name the signer, and returns
/// `R` and `u = r/s`.
fn check(
    key: &Affine<P256>,
    digest: &[u8; 32],
    signature: &[u8; 64],
) -> Option<(Affine<P256>, Zeroizing<P256Scalar>)> {
    let (reducer, halves) = (Reducer::<P256Scalar>::new(), signature.as_chunks().0);
    let [h, r] = [*digest, halves[0]].map(|bytes| reducer.reduce_big_endian(bytes));
    let inverse = Zeroizing::new(invert_secret(&reducer.reduce_big_endian(halves[1])));
    let factors = Zeroizing::new([h * *inverse, r * *inverse]);
    let generator = P256::normalize(&[P256::generator()])[0];
    let bases = Zeroizing::new([&generator, key].map(P256::conceal));
    let nonce = P256::normalize(&[P256::reveal(&P256::combine(&*bases, &*factors))])[0];
    (abscissa(&nonce)? == r).then(|| (nonce, Zeroizing::new(factors[1])))
}
