//! Making proofs.

use std::fmt;

use heirloom_core::signature::{self, CheckedSignature};
use heirloom_core::{Error, PublicKey, Signature};
use zeroize::Zeroizing;

use super::backend::Prover;
use super::circuit::{Public, Witness};
use super::proof::Header;
use super::shape::{self, Shape};
use super::{Proof, ProveOptions, Revealed};
use crate::System;

/// Proves possession of `signature` on `message` under `key`, showing neither.
///
/// `message` is the signed bytes, exactly. The first proof of a kind also builds its circuit and
/// tables, which the process then keeps within a bound. The running time depends on the secrets.
///
/// # Errors
///
/// A [rejection](Error::is_rejection) if the signature is not valid. Another kind of error if the
/// message is over [the limit](crate::possession::MAX_MESSAGE_BYTES) or the options do not suit the inputs.
pub fn prove(
    key: &PublicKey,
    message: &[u8],
    signature: &Signature,
    options: &ProveOptions,
) -> Result<Proof, Error> {
    Holding::new(key, message, signature, options)?.prove(&options.context, None)
}

/// Builds now the circuit and tables that the first such [`prove`] or [`verify`](crate::possession::verify)
/// would build.
///
/// `options` must name the algorithm and the capacity. A PSS salt is taken to be as long as the
/// digest.
///
/// # Errors
///
/// If the options lack either, or do not suit the key.
pub fn precompute(key: &PublicKey, options: &ProveOptions) -> Result<(), Error> {
    let (Some(algorithm), Some(capacity)) = (options.algorithm, options.capacity) else {
        return Err(Error::invalid_options(
            "name the algorithm and the capacity to precompute for",
        ));
    };
    key.require_suits(algorithm)?;
    let salt_length = algorithm.is_pss().then(|| algorithm.digest_bytes());
    let shape = Shape::new(key, algorithm, salt_length, capacity, options)?;
    Prover::new(&shape, options)?.dorian().into_iter().for_each(System::precompute);
    Ok(())
}

/// A signed message made ready to be proved many times, each proof for its own context.
///
/// It keeps the commitments that do not depend on the context, and blinds them afresh from the
/// operating system for every proof, so its proofs cannot be linked. It is as secret as the
/// signature, and is zeroised on drop. On Mirage and Groth16 it saves only the check in the clear.
pub struct Prepared {
    holding: Holding,
    saved: Option<crate::Prepared>,
}

impl Prepared {
    /// Does the work that all proofs of this signature share.
    ///
    /// # Errors
    ///
    /// As for [`prove`], and if `options` has a context, which belongs to each proof.
    pub fn new(
        key: &PublicKey,
        message: &[u8],
        signature: &Signature,
        options: &ProveOptions,
    ) -> Result<Self, Error> {
        if !options.context.is_empty() {
            let message = "a context belongs to one proof; pass it to `Prepared::prove` instead";
            return Err(Error::invalid_options(message));
        }
        let holding = Holding::new(key, message, signature, options)?;
        let saved = holding
            .system
            .dorian()
            .map(|it| it.prepare(holding.public(), holding.secret()))
            .transpose()?;
        Ok(Self { holding, saved })
    }

    /// Makes a proof for [`context`](ProveOptions::context).
    ///
    /// # Errors
    ///
    /// Only on a fault in Heirloom, or under parameters from a dishonest set-up.
    pub fn prove(&self, context: impl AsRef<[u8]>) -> Result<Proof, Error> {
        self.holding.prove(context.as_ref(), self.saved.as_ref())
    }
}

impl fmt::Debug for Prepared {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Prepared").finish_non_exhaustive()
    }
}

/// A signed message that passed the native check, and the system that will prove it.
struct Holding {
    key: PublicKey,
    message: Zeroizing<Vec<u8>>,
    signature: CheckedSignature,
    header: Header,
    system: Prover,
}

impl Holding {
    fn new(
        key: &PublicKey,
        message: &[u8],
        signature: &Signature,
        options: &ProveOptions,
    ) -> Result<Self, Error> {
        // Limits come first, so that nothing over them is hashed.
        shape::capacity(message.len(), options)?;
        let signature = {
            let _span = crate::phase!("native check");
            signature::check(key, message, signature, options.algorithm)?
        };
        let (algorithm, salt_length) = (signature.algorithm(), signature.salt_length());
        let shape = Shape::new(key, algorithm, salt_length, message.len(), options)?;
        let revealed = (shape.revealed.iter())
            .map(|range| Revealed { start: range.start, bytes: message[range.clone()].to_vec() })
            .collect();
        let system = Prover::new(&shape, options)?;
        let setup = system.setup_tag();
        Ok(Self {
            key: key.clone(),
            message: Zeroizing::new(message.to_vec()),
            signature,
            system,
            header: Header { shape, setup, revealed },
        })
    }

    fn prove(&self, context: &[u8], saved: Option<&crate::Prepared>) -> Result<Proof, Error> {
        let transcript = self.header.transcript(&self.key, context);
        let body = self.system.prove(self.public(), self.secret(), saved, transcript)?;
        Ok(Proof { header: self.header.clone(), body })
    }

    fn public(&self) -> Public<'_> {
        Public { key: &self.key, revealed: &self.header.revealed }
    }

    fn secret(&self) -> Witness<'_> {
        Witness { message: &self.message, signature: self.signature.material() }
    }
}
