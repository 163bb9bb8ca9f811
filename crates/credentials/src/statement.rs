//! "I hold a credential from this issuer that meets this request, as this header says."

use std::sync::LazyLock;

use heirloom_circuits::rsa::RsaPadding;
use heirloom_claims::limits::{MAX_REVEALED_BYTES, require_at_most};
use heirloom_claims::{Form, Question, Stated, Test};
use heirloom_core::PublicKey;
use heirloom_engine::signature::SignatureShape;
use heirloom_engine::{Cache, System, Transcript};

use crate::circuit::Shape;
use crate::formats::Layout;
use crate::header::{Binding, Header};
use crate::holder::Messages;
use crate::{Condition, Error, Request, Value, trust};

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
    pub(crate) holder: Option<Messages>,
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
        if let Some(member) = differing_member(&header, request) {
            return Err(Error::proof_rejected(format!(
                "the presentation answers another request: its `{member}` differs"
            )));
        }
        if header.holder.is_some_and(|it| it.is_in_nonce) && !request.names_client() {
            return Err(Error::request_not_met(
                "any site that the user logs in to can choose a token's nonce, so a request takes \
                 a key from there only if it requires `aud` or `azp` with == or in",
            ));
        }
        issuer.require_suits(algorithm)?;
        let any_salt = RsaPadding::PssHiddenSalt { least: header.least_salt.into() };
        let pss = header.salt_length().map_or(any_salt, |salt_len| RsaPadding::Pss { salt_len });
        let signature = SignatureShape::new(algorithm, issuer.material(), pss)?;

        let mut questions = Vec::new();
        for claim in &header.claims {
            require_at_most(
                "the size of a revealed value",
                claim.value().content().len(),
                MAX_REVEALED_BYTES,
            )
            .map_err(|error| error.about(claim.path()))?;
            questions.push(Question::revealing(claim));
        }
        let mut alternatives = Vec::new();
        for all in request.all_conditions().iter().map(Condition::alternatives) {
            alternatives
                .extend((all.len() > 1).then_some(questions.len()..questions.len() + all.len()));
            for condition in &all {
                let mut question = Question::requiring(&format.adapt(condition)?)?;
                question.read.is_optional = all.len() > 1;
                questions.push(question);
            }
        }
        let (mut reads, mut tests, mut operands) = (Vec::new(), Vec::new(), Vec::new());
        for question in questions {
            reads.push(question.read);
            operands.extend(question.test.is_some().then_some(question.operands));
            tests.extend(question.test);
        }

        let (request, holder) = (request.clone().with_time(time), header.holder);
        let (doc_type, reads_signing_time) =
            (request.doc_type().to_owned(), header.signed_from.is_some());
        let layout = Layout { format, class, digest, reads, holder, doc_type, reads_signing_time };
        let hashed_bytes = layout.hashed_bytes()?;
        require_at_most("the size of all that is hashed", hashed_bytes, MAX_HASHED_BYTES)?;
        let holder = holder.map(|holder| Messages {
            holder,
            choices: format.holder_messages(&request, holder.key),
        });
        let (curve, signed) = (header.curve(), holder.as_ref().map(Messages::shape));
        let shape = Shape { layout, tests, alternatives, curve, signature, holder: signed };
        let (issuer, request) = (issuer.clone(), request.encode());
        Ok(Self { shape, issuer, header, operands, holder, hashed_bytes, request })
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

/// The first member of `request` that `header` visibly does not answer.
fn differing_member(header: &Header, request: &Request) -> Option<&'static str> {
    let asked = Vec::from_iter(request.all_conditions().iter().map(Stated::from));
    let own = request.conditions().len();
    let is_transcript = [request.binding(), header.binding].contains(&Binding::SessionTranscript);
    let agreements = [
        ("reveal", trust::reveals_as_asked(&header.claims, request)),
        ("require", header.conditions.starts_with(&asked[..own])),
        (if own < asked.len() { "vct" } else { "require` or `vct" }, header.conditions == asked),
        (
            if is_transcript { "session_transcript" } else { "holder_binding" },
            request.binding() == header.binding,
        ),
        ("time", request.time().is_none_or(|own| own == header.time)),
        ("capacity", request.capacity().is_none_or(|own| own == header.class.0)),
    ];
    agreements.into_iter().find(|(_, agrees)| !agrees).map(|(member, _)| member)
}

impl Shape {
    pub(crate) fn is_shared(&self) -> bool {
        self.layout.reads.iter().all(|read| matches!(read.form, Form::Scalar(..)))
            && self.tests.iter().all(Test::decides_its_circuit)
    }
}
