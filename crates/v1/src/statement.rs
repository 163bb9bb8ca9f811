//! "I hold a credential from this issuer that meets this request and has this summary."

use heirloom_circuits::rsa::RsaPadding;
use heirloom_circuits::{HashFunction, Message};
use heirloom_claims::Context;
use heirloom_core::key::{EcCurve, KeyMaterial};
use heirloom_core::{Algorithm, Error};
use heirloom_engine::signature::{CircuitField, Key, SignatureShape, Signed};
use heirloom_engine::{Curve, Relation, Transcript, Wires};
use heirloom_r1cs::{Builder, Inputs, Lc};
use sha2::{Digest, Sha256};

use crate::encoding::Writer;
use crate::{Format, Request, Summary, jwt, mdoc, x509};

const ES256: SignatureShape = SignatureShape::Ecdsa(EcCurve::P256, HashFunction::Sha256);

/// Its values are constants of its circuit, so it is its own shape, and is never cached.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Statement {
    key: KeyMaterial,
    signature: SignatureShape,
    curve: Curve,
    pub(crate) request: Request,
    pub(crate) summary: Summary,
}

/// What the issuer signed, and with holder binding the bytes of the key in it.
pub(crate) type Parsed<F> = (Message<F>, Option<Vec<Lc<F>>>);

impl Statement {
    pub(crate) fn new(
        key: &KeyMaterial,
        algorithm: Algorithm,
        salt_length: Option<usize>,
        request: Request,
        summary: Summary,
    ) -> Result<Self, Error> {
        if !summary.answers(&request) {
            return Err(Error::proof_rejected(
                "the presentation answers another request: its claims, conditions or time differ",
            ));
        }
        if algorithm.is_ecdsa()
            && (algorithm != Algorithm::Es256 || matches!(key, KeyMaterial::Ec { .. }))
        {
            return Err(Error::proof_rejected("version 1 has no ECDSA but ES256 on P-256"));
        }
        let pss = RsaPadding::Pss { salt_len: salt_length.unwrap_or(0) };
        let signature = SignatureShape::new(algorithm, key, pss)?;
        Ok(Self { key: key.clone(), signature, curve: Curve::of(algorithm), request, summary })
    }

    pub(crate) fn holder(&self) -> Option<Curve> {
        self.request.binds_holder().then_some(self.curve)
    }

    pub(crate) fn transcript(&self, header: &[u8]) -> Transcript {
        let mut shape = Writer::default();
        match (&self.key, self.signature) {
            (KeyMaterial::Rsa { modulus, exponent }, SignatureShape::Rsa(parameters, hash)) => {
                let salt = match parameters.padding() {
                    RsaPadding::Pss { salt_len } => 1 + salt_len,
                    _ => 0,
                };
                shape.number(0).bytes(modulus).bytes(exponent.to_be_bytes());
                shape.number(hash.digest_bytes()).number(salt);
            }
            (KeyMaterial::P256 { x, y }, _) => _ = shape.number(1).bytes(x).bytes(y),
            (KeyMaterial::Ed25519(key), _) => _ = shape.number(2).bytes(key),
            _ => {}
        }
        self.request.write_questions(&mut shape);
        self.summary.write_shape(&mut shape);
        shape.number(self.request.holder_message().len());

        let mut transcript = Transcript::new(b"heirloom presentation 1");
        transcript.append_message(b"context", header);
        transcript.append_message(b"shape", &shape.finish());
        transcript.append_message(b"request", &self.request.encode());
        transcript.append_message(b"summary", &self.summary.to_bytes());
        transcript
    }
}

impl Relation for Statement {
    type Public<'a> = &'a Self;
    type Witness<'a> = std::convert::Infallible;

    fn curve(&self) -> Curve {
        self.curve
    }

    fn is_archive(&self) -> bool {
        true
    }

    fn constrain<F: CircuitField>(
        &self,
        b: &mut Builder<F>,
    ) -> Result<Box<dyn Wires<Self, F>>, Error> {
        let [unix, digits] = [(); 2].map(|()| Lc::from(b.public("time")));
        let cx = &mut Context::new(heirloom_circuits::HashEncoding::Bits);
        let (message, holder_key) = match self.summary.format {
            Format::Jwt | Format::SdJwt | Format::UntypedSdJwt => jwt::build(b, cx, self, unix),
            Format::Mdoc => mdoc::build(b, cx, self, &digits),
            Format::X509 => x509::build(b, cx, self, &digits),
        }?;
        let issuer = self.signature.key(b, self.costs(), Key::Public)?;
        issuer.verify(b, cx.hasher(self.signature.hash()), Signed::Message(&message))?;
        match (&holder_key, self.curve) {
            (None, _) => {}
            (Some(key), Curve::P256) => {
                let key = ES256.key(b, self.costs(), Key::Hidden(key))?;
                let halves = [(); 2].map(|()| b.public("digest"));
                let digest = halves.map(|half| b.to_bits("digest", half, 128)).concat();
                key.verify(b, cx.hasher(ES256.hash()), Signed::Digest(&digest))?;
            }
            (Some(key), Curve::Ed25519) => {
                let key = self.signature.key(b, self.costs(), Key::Hidden(key))?;
                let bytes =
                    self.request.holder_message().into_iter().map(|_| b.public("byte").into());
                let message = Message::fixed(bytes.collect());
                key.verify(b, cx.hasher(self.signature.hash()), Signed::Message(&message))?;
            }
        }
        Ok(Box::new(VerifierOnly))
    }
}

struct VerifierOnly;

impl<F: CircuitField> Wires<Statement, F> for VerifierOnly {
    fn assign(
        &self,
        _: &mut Inputs<'_, F>,
        _: &Statement,
        witness: std::convert::Infallible,
        _: &mut Transcript,
    ) -> Result<Vec<u8>, Error> {
        match witness {}
    }

    fn public_inputs(
        &self,
        statement: &Statement,
        _: &mut &[u8],
        _: &mut Transcript,
    ) -> Result<Vec<F>, Error> {
        let Statement { key, signature, request, .. } = statement;
        let mut inputs = vec![request.time.unix().into(), request.time.digits().into()];
        inputs.extend(signature.key_inputs::<F>(statement.costs(), key)?);
        let message = request.holder_message();
        match statement.holder() {
            None => {}
            Some(Curve::P256) => {
                inputs.extend(Sha256::digest(message).rchunks(16).map(F::from_be_bytes_mod_order))
            }
            Some(Curve::Ed25519) => inputs.extend(message.into_iter().map(F::from)),
        }
        Ok(inputs)
    }
}
