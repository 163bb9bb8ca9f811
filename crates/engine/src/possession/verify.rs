//! Checking proofs, alone or many together.

use std::collections::HashMap;

use heirloom_core::key::Usage;
use heirloom_core::{Algorithm, Error, PublicKey};
use rayon::prelude::*;

use super::backend::Verifier;
use super::circuit::Public;
use super::shape::Shape;
use super::{Proof, Revealed, VerifyOptions};
use crate::system::does_not_verify;
use crate::{Backend, Equation};

/// The most proofs whose last checks are held in memory and merged at once.
const BATCH: usize = 128;

/// What a valid proof establishes: its maker held a message of at most this capacity, with these
/// bytes in it, that the key signed with this algorithm.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verified {
    algorithm: Algorithm,
    backend: Backend,
    capacity: usize,
    revealed: Vec<Revealed>,
}

impl Verified {
    /// The signature's algorithm.
    pub fn algorithm(&self) -> Algorithm {
        self.algorithm
    }

    /// The proof system. Unless it is Dorian, this verdict rests on a set-up.
    pub fn backend(&self) -> Backend {
        self.backend
    }

    /// The most bytes that the signed message can have.
    pub fn capacity(&self) -> usize {
        self.capacity
    }

    /// The disclosed parts of the signed message, in order. The prover chose them, so check that
    /// the ones you need are here.
    pub fn revealed(&self) -> &[Revealed] {
        &self.revealed
    }

    fn claimed_by(proof: &Proof) -> Self {
        let revealed = proof.header.revealed.clone();
        Self {
            algorithm: proof.algorithm(),
            backend: proof.shape().backend,
            capacity: proof.capacity(),
            revealed,
        }
    }
}

/// Checks that the maker of `proof` held a message signed under `key`.
///
/// # Errors
///
/// A [rejection](Error::is_rejection) if the proof is damaged, or is for another key or context,
/// or is not what `options` demands. Another kind of error if `options` does not suit the key,
/// or lacks the parameters that the proof's back end needs.
pub fn verify(key: &PublicKey, proof: &Proof, options: &VerifyOptions) -> Result<Verified, Error> {
    let job = Job { key, proof, options };
    let verified = job.admit()?;
    let last = job.equation(&job.verifier()?)?;
    if Equation::all_hold([&last]) { Ok(verified) } else { Err(does_not_verify()) }
}

/// What [`verify`] says of each proof, in order, at less cost.
///
/// The proofs' group equations are merged under random weights. If the sum fails, it is halved
/// until the bad proofs are found. Keys, contexts, algorithms and parameters may all differ.
#[must_use = "each proof has its own verdict"]
pub fn verify_many<'a>(
    proofs: impl IntoIterator<Item = (&'a PublicKey, &'a Proof, &'a VerifyOptions)>,
) -> Vec<Result<Verified, Error>> {
    let jobs: Vec<_> =
        proofs.into_iter().map(|(key, proof, options)| Job { key, proof, options }).collect();
    let mut verdicts: Vec<_> = jobs.iter().map(Job::admit).collect();
    let mut by_verifier = HashMap::<(&Shape, _), Vec<usize>>::new();
    for (position, job) in jobs.iter().enumerate().filter(|(at, _)| verdicts[*at].is_ok()) {
        by_verifier.entry((job.proof.shape(), job.setup())).or_default().push(position);
    }

    let mut waiting = Vec::new();
    for positions in by_verifier.into_values() {
        let verifier = jobs[positions[0]].verifier();
        let check = |&at: &usize| {
            (at, verifier.as_ref().map_err(Error::clone).and_then(|it| jobs[at].equation(it)))
        };
        for positions in positions.chunks(BATCH) {
            for (position, outcome) in positions.par_iter().map(check).collect::<Vec<_>>() {
                match outcome {
                    Ok(last) => waiting.push((position, last)),
                    Err(error) => verdicts[position] = Err(error),
                }
                if waiting.len() == BATCH {
                    reject_failing(&std::mem::take(&mut waiting), &mut verdicts);
                }
            }
        }
    }
    reject_failing(&waiting, &mut verdicts);
    verdicts
}

fn reject_failing(checks: &[(usize, Equation)], verdicts: &mut [Result<Verified, Error>]) {
    if Equation::all_hold(checks.iter().map(|(_, check)| check)) {
        return;
    }
    if let [(position, _)] = checks {
        verdicts[*position] = Err(does_not_verify());
    } else {
        let (left, right) = checks.split_at(checks.len() / 2);
        reject_failing(left, verdicts);
        reject_failing(right, verdicts);
    }
}

struct Job<'a> {
    key: &'a PublicKey,
    proof: &'a Proof,
    options: &'a VerifyOptions,
}

impl Job<'_> {
    /// The checks that need no circuit. What it returns stands only if the others pass too.
    fn admit(&self) -> Result<Verified, Error> {
        let shape = &self.proof.header.shape;
        if let Some(pinned) = self.options.algorithm {
            self.key.require_suits(pinned)?;
            if pinned != shape.algorithm {
                let message = format!("the proof is about {}, not {pinned}", shape.algorithm);
                return Err(Error::proof_rejected(message));
            }
        }
        if let Some(most) = self.options.max_capacity.filter(|&most| shape.capacity > most) {
            return Err(Error::proof_rejected(format!(
                "the proof has a capacity of {} bytes, and at most {most} are accepted",
                shape.capacity
            )));
        }
        shape.require_fits(self.key)?;
        self.key.require_allows(&Usage::new(shape.algorithm, shape.salt_length))?;
        #[cfg(feature = "pairing")]
        self.require_made_under_parameters()?;
        Ok(Verified::claimed_by(self.proof))
    }

    #[cfg(feature = "pairing")]
    fn require_made_under_parameters(&self) -> Result<(), Error> {
        let (Some(parameters), shape) = (&self.options.parameters, self.proof.shape()) else {
            return Ok(());
        };
        let fault = match parameters.shape().differences(shape) {
            _ if !shape.backend.needs_setup() => format!(
                "the proof is on {}, and was not made under these parameters; to accept it, leave them out",
                shape.backend
            ),
            Some(differences) => {
                format!("the parameters are for another circuit than the proof, with {differences}")
            }
            None if self.proof.header.setup == Some(parameters.tag()) => return Ok(()),
            None => {
                "the proof was made with the parameters of another set-up, or is damaged".to_owned()
            }
        };
        Err(Error::proof_rejected(fault))
    }

    /// What tells apart the verifiers of one shape.
    fn setup(&self) -> Option<[u8; 32]> {
        #[cfg(feature = "pairing")]
        return self.options.parameters.as_ref().map(|parameters| parameters.0.key.fingerprint());
        #[cfg(not(feature = "pairing"))]
        None
    }

    /// Only for a job that was admitted.
    fn verifier(&self) -> Result<Verifier, Error> {
        Verifier::new(self.proof.shape(), self.options)
    }

    fn equation(&self, verifier: &Verifier) -> Result<Equation, Error> {
        let Proof { header, body } = self.proof;
        let public = Public { key: self.key, revealed: &header.revealed };
        verifier.equation(public, body, header.transcript(self.key, &self.options.context))
    }
}
