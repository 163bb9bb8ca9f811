//! "I hold a credential from this issuer that meets this request, as this header says."

use std::sync::LazyLock;

use heirloom_circuits::rsa::RsaPadding;
use heirloom_claims::limits::require_at_most;
use heirloom_claims::{Form, Question, Stated, Test};
use heirloom_core::PublicKey;
use heirloom_engine::signature::SignatureShape;
use heirloom_engine::{Cache, Curve, System, Transcript};

use crate::circuit::Shape;
use crate::formats::Layout;
use crate::header::{Binding, Header};
use crate::{Error, Request, Value, trust};

/// The most that any circuit hashes: the largest class, and its parts rounded up.
const MAX_HASHED_BYTES: usize = 320 * 1024;

#[derive(Clone)]
pub(crate) struct Statement {
    pub(crate) shape: Shape,
    pub(crate) issuer: PublicKey,
    pub(crate) header: Header,
    /// Those of each of the shape's tests.
    pub(crate) operands: Vec<Vec<Value>>,
    /// What the holder's key signs, if it must.
    pub(crate) holder_message: Vec<u8>,
    /// What the circuit hashes for the credential, which decides most of its size.
    pub(crate) hashed_bytes: usize,
    request: Vec<u8>,
}

impl Statement {
    /// `request` is valid. `header` may be a stranger's, so the work is bounded whatever it holds.
    pub(crate) fn new(
        issuer: &PublicKey,
        request: &Request,
        header: Header,
    ) -> Result<Self, Error> {
        let Header { algorithm, format, class, digest, time, .. } = header;
        if let Some(mismatch) = request.format_mismatch(format) {
            return Err(Error::proof_rejected(mismatch));
        }
        let is_answer = trust::reveals_as_asked(&header.claims, request)
            && request.conditions().iter().map(Stated::from).eq(header.conditions.iter().cloned())
            && request.binding() == header.binding
            && request.time().is_none_or(|own| own == time)
            && request.capacity().is_none_or(|own| own == class.0);
        if !is_answer {
            return Err(Error::proof_rejected(
                "the presentation answers another request: its claims, conditions, capacity or time differ",
            ));
        }
        issuer.require_suits(algorithm)?;
        let any_salt = RsaPadding::PssHiddenSalt { least: header.least_salt.into() };
        let pss = header.salt_length().map_or(any_salt, |salt_len| RsaPadding::Pss { salt_len });
        let signature = SignatureShape::new(algorithm, issuer.material(), pss)?;

        let revealed = header.claims.iter().map(|claim| Ok(Question::revealing(claim)));
        let required =
            request.conditions().iter().map(|it| Question::requiring(it, format.ignores_case(it)));
        let (mut reads, mut tests, mut operands) = (Vec::new(), Vec::new(), Vec::new());
        for question in revealed.chain(required) {
            let question = question?;
            reads.push(question.read);
            operands.extend(question.test.is_some().then_some(question.operands));
            tests.extend(question.test);
        }

        let (request, curve) = (request.clone().with_time(time), Curve::of(algorithm));
        let holder = (header.binding != Binding::None).then_some(curve);
        let holder_message =
            holder.map_or(Vec::new(), |curve| format.holder_message(&request, curve));
        let (doc_type, reads_signing_time) =
            (request.doc_type().to_owned(), header.signed_from.is_some());
        let layout = Layout { format, class, digest, reads, holder, doc_type, reads_signing_time };
        let hashed_bytes = layout.hashed_bytes()?;
        require_at_most("the size of all that is hashed", hashed_bytes, MAX_HASHED_BYTES)?;
        // ECDSA takes only the message's digest.
        let holder_bytes = if curve == Curve::Ed25519 { holder_message.len() } else { 0 };
        let shape = Shape { layout, tests, curve, signature, holder_bytes };
        let (issuer, request) = (issuer.clone(), request.encode());
        Ok(Self { shape, issuer, header, operands, holder_message, hashed_bytes, request })
    }

    /// The header has the key's fingerprint, and with the request decides all the rest.
    pub(crate) fn transcript(&self) -> Transcript {
        let mut transcript = Transcript::new(b"heirloom presentation 2");
        transcript.append_message(b"header", &self.header.to_bytes());
        transcript.append_message(b"issuer", &self.issuer.fingerprint());
        transcript.append_message(b"request", &self.request);
        transcript
    }

    /// The process keeps a few recent circuits. None holds a value, so the time that this takes
    /// tells nothing of what other holders revealed.
    pub(crate) fn system(&self) -> Result<System<Shape>, Error> {
        static SYSTEMS: LazyLock<Cache<Shape>> = LazyLock::new(Cache::default);
        if self.shape.is_shared() {
            return SYSTEMS.system(&self.shape, self.hashed_bytes);
        }
        System::new(&self.shape)
    }
}

impl Shape {
    pub(crate) fn is_shared(&self) -> bool {
        self.layout.reads.iter().all(|read| matches!(read.form, Form::Scalar(..)))
            && self.tests.iter().all(Test::decides_its_circuit)
    }
}
