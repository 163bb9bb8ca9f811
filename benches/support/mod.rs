//! Signed messages, and whole proofs of them.

#[path = "../../apps/cli/support/signer.rs"]
pub(crate) mod signer;

use heirloom::{
    Algorithm, Backend, Proof, ProveOptions, ProvingParameters, PublicKey, SetupOptions, Signature,
    VerifyOptions,
};

use self::signer::Signer;

/// A random message under a fresh key.
pub(crate) struct Sample {
    pub(crate) algorithm: Algorithm,
    pub(crate) signer: Signer,
    pub(crate) message: Vec<u8>,
    pub(crate) signature: Vec<u8>,
}

impl Sample {
    pub(crate) fn new(algorithm: Algorithm, bytes: usize) -> Self {
        let (signer, mut message) = (Signer::generate(algorithm).unwrap(), vec![0; bytes]);
        getrandom::fill(&mut message).unwrap();
        let signature = hex::decode(signer.sign(algorithm, &message).unwrap()).unwrap();
        Self { algorithm, signer, message, signature }
    }
}

/// A sample that is ready to be proved with a back end's defaults, in a capacity of its length.
pub(crate) struct Possession {
    key: PublicKey,
    message: Vec<u8>,
    signature: Signature,
    proving: ProveOptions,
    verifying: VerifyOptions,
    #[allow(dead_code, reason = "only the figures count rows")]
    pub(crate) parameters: Option<ProvingParameters>,
}

impl Possession {
    pub(crate) fn new(sample: Sample, backend: Backend) -> Self {
        let Sample { algorithm, signer, message, signature } = sample;
        let key = PublicKey::parse(signer.jwk().as_bytes()).unwrap();
        let signature = Signature::parse(hex::encode(signature).as_bytes()).unwrap();
        let options = SetupOptions::new(backend, message.len()).algorithm(algorithm);
        let parameters =
            backend.needs_setup().then(|| heirloom::setup(&key, &options, |_, _| ()).unwrap());
        let proving = ProveOptions::new()
            .algorithm(algorithm)
            .capacity(message.len())
            .parameters(&parameters);
        heirloom::precompute(&key, &proving).unwrap();
        let verifying =
            VerifyOptions::new().parameters(parameters.as_ref().map(ProvingParameters::verifying));
        Self { key, message, signature, proving, verifying, parameters }
    }

    pub(crate) fn prove(&self) -> Vec<u8> {
        heirloom::prove(&self.key, &self.message, &self.signature, &self.proving)
            .unwrap()
            .to_bytes()
    }

    pub(crate) fn verify(&self, proof: &[u8]) {
        heirloom::verify(&self.key, &Proof::from_bytes(proof).unwrap(), &self.verifying).unwrap();
    }
}
