//! The trusted set-up that Mirage and Groth16 need.

use std::ops::Range;

use heirloom_core::key::KeyMaterial;
use heirloom_core::{Algorithm, Error, PublicKey};
use heirloom_mirage::ProvingKey;

use super::pairing::{self, Proving};
use super::shape::Shape;
use super::{ProveOptions, ProvingParameters};
use crate::{Backend, Built, HashEncoding, Method};

/// The circuit to run a [`setup`] for. Its proofs can differ in nothing that is chosen here.
#[derive(Clone, Debug)]
#[must_use]
pub struct SetupOptions {
    proofs: ProveOptions,
    salt_length: Option<usize>,
}

impl SetupOptions {
    /// For messages of at most `capacity` bytes, up to [`MAX_SETUP_BYTES`](crate::possession::MAX_SETUP_BYTES).
    pub fn new(backend: Backend, capacity: usize) -> Self {
        Self { proofs: ProveOptions::new().backend(backend).capacity(capacity), salt_length: None }
    }

    /// The signatures' algorithm. Otherwise it is ES256, EdDSA or RS256, as suits the key.
    pub fn algorithm(self, algorithm: impl Into<Option<Algorithm>>) -> Self {
        Self { proofs: self.proofs.algorithm(algorithm), ..self }
    }

    /// The length of a PSS salt. Otherwise it is that of the digest.
    pub fn salt_length(self, bytes: impl Into<Option<usize>>) -> Self {
        Self { salt_length: bytes.into(), ..self }
    }

    /// Adds a range that every proof [discloses](ProveOptions::reveal).
    pub fn reveal(self, range: Range<usize>) -> Self {
        Self { proofs: self.proofs.reveal(range), ..self }
    }

    /// Overrides the back end's choice of method.
    pub fn method(self, method: impl Into<Option<Method>>) -> Self {
        Self { proofs: self.proofs.method(method), ..self }
    }

    /// Overrides the back end's choice of hash encoding.
    pub fn hash_encoding(self, encoding: impl Into<Option<HashEncoding>>) -> Self {
        Self { proofs: self.proofs.hash_encoding(encoding), ..self }
    }

    /// The shape that [`setup`] would use with `key`, found without any of its work.
    ///
    /// # Errors
    ///
    /// If the back end needs no set-up, the capacity is over the limit, or the options do not suit
    /// each other or the key.
    pub fn shape(&self, key: &PublicKey) -> Result<Shape, Error> {
        let backend = self.proofs.backend.unwrap_or_default();
        if !backend.needs_setup() {
            let message = format!("{backend} needs no set-up; choose mirage or groth16");
            return Err(Error::invalid_options(message));
        }
        let algorithm = self.proofs.algorithm.unwrap_or(match key.material() {
            KeyMaterial::Rsa { .. } => Algorithm::Rs256,
            KeyMaterial::P256 { .. } | KeyMaterial::Ec { .. } => Algorithm::Es256,
            KeyMaterial::Ed25519(_) => Algorithm::EdDsa,
        });
        key.require_suits(algorithm)?;
        let usual = algorithm.is_pss().then(|| algorithm.digest_bytes());
        if usual.is_none() && self.salt_length.is_some() {
            return Err(Error::invalid_options(format!(
                "{algorithm} has no salt; leave out the salt length, or name a PS algorithm"
            )));
        }
        let capacity = self.proofs.capacity.unwrap_or_default();
        Shape::new(key, algorithm, self.salt_length.or(usual), capacity, &self.proofs)
    }
}

/// Makes parameters for every key of the same type, size and exponent as `key`.
///
/// **Whoever runs this can forge proofs under its parameters**, by keeping the secrets that it
/// draws and wipes. Verifiers must trust that party, and provers should.
///
/// `progress(done, total)` is called on this thread, first with no work done and last with all.
///
/// ```no_run
/// use heirloom::{Backend, ProveOptions, SetupOptions, VerifyOptions};
/// # let key = heirloom::PublicKey::parse(b"")?;
/// # let (message, signature) = (b"", heirloom::Signature::parse(b"")?);
///
/// let parameters = heirloom::setup(&key, &SetupOptions::new(Backend::Mirage, 256), |_, _| ())?;
/// let options = ProveOptions::new().parameters(&parameters);
/// let proof = heirloom::prove(&key, message, &signature, &options)?;
/// heirloom::verify(&key, &proof, &VerifyOptions::new().parameters(parameters.verifying()))?;
/// # Ok::<(), heirloom::Error>(())
/// ```
///
/// # Errors
///
/// As for [`SetupOptions::shape`].
pub fn setup(
    key: &PublicKey,
    options: &SetupOptions,
    progress: impl FnMut(usize, usize),
) -> Result<ProvingParameters, Error> {
    let shape = options.shape(key)?;
    let built = Built::new(&shape)?;
    let key = ProvingKey::generate(&built.circuit, pairing::scheme(&shape), progress)
        .map_err(Error::bug)?;
    Ok(ProvingParameters::new(shape, Proving { built, key }))
}
