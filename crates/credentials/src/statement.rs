//! "I hold a credential from this issuer that meets this request, as this header says."

use std::sync::Arc;

use heirloom_claims::limits::{MAX_REVEALED_BYTES, require_at_most};
use heirloom_claims::{Among, Form, Question, Read, Room, Stated, Test};

use crate::circuit::Shape;
use crate::formats::Layout;
use crate::header::{Binding, Header};
use crate::holder::Messages;
use crate::issuer::{IssuerShape, Name, Vouching};
use crate::status::Lists;
use crate::table::Table;
use crate::{Condition, Error, Format, Request, Trust, Value, trust};

/// The most that any circuit hashes: the largest class, and its parts rounded up.
pub(crate) const MAX_HASHED_BYTES: usize = 320 * 1024;

#[derive(Clone)]
pub(crate) struct Statement {
    pub(crate) shape: Shape,
    pub(crate) vouching: Arc<Vouching>,
    pub(crate) anchors: Table,
    pub(crate) header: Header,
    /// Those of each of the shape's tests.
    pub(crate) operands: Vec<Vec<Value>>,
    /// What the holder's key signs, if it must.
    pub(crate) holder: Option<Messages>,
    /// What the circuit hashes for the credential, which decides most of its size.
    pub(crate) hashed_bytes: usize,
}

impl Statement {
    /// `request` is valid, and for one credential. `header` may be a stranger's, so the work is bounded
    /// whatever it holds.
    pub(crate) fn new(
        trust: impl Into<Trust>,
        request: &Request,
        header: Header,
    ) -> Result<Self, Error> {
        require_answers(&header, request)?;
        Self::vouched(Vouching::new(&trust.into(), request, &header)?.into(), request, header)
    }

    /// The same with what is known to vouch for `header`.
    pub(crate) fn vouched(
        vouching: Arc<Vouching>,
        request: &Request,
        header: Header,
    ) -> Result<Self, Error> {
        let Header { format, class, digest, variant, time, .. } = header;
        if header.holder.is_some_and(|it| it.is_in_nonce) && !request.names_client() {
            return Err(Error::request_not_met(
                "any site that the user logs in to can choose a token's nonce, so a request takes \
                 a key from there only if it requires `aud` or `azp` with == or in",
            ));
        }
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

        let hidden = |path, is_optional| Read {
            path,
            form: Form::Scalar(Among::Only, Room::Text),
            is_optional,
        };
        reads.extend(request.linked().iter().map(|path| hidden(path.clone(), false)));
        let reads_issuer = vouching.fixes(Name::Issuer)
            && trust::known_text(&Name::Issuer.claim(format), &header.claims, request).is_none();
        reads.extend(reads_issuer.then(|| hidden(Name::Issuer.claim(format), true)));

        let has_links = header.hidden.as_ref().is_some_and(|own| !own.links.is_empty());
        let is_compared = |&name: &Name| {
            vouching.fixes(name)
                && (has_links && format == Format::Mdoc
                    || reads.iter().any(|read| read.path == name.claim(format)))
        };
        let names = Vec::from_iter(Name::ALL.into_iter().filter(is_compared));
        let (anchors_shape, anchors) =
            vouching.table(format, header.hidden.is_some() || request.gives_pseudonym(), &names);
        let issuer = IssuerShape::new(&vouching, &header, &anchors_shape)?;

        let (request, holder) = (request.clone().with_time(time), header.holder);
        let layout = Layout {
            format,
            class,
            digest,
            variant,
            reads,
            holder,
            doc_type: request.doc_type().to_owned(),
            reads_signing_time: header.signed_from.is_some()
                || anchors_shape.has_start
                || has_links && format.has_signing_time(),
            status: header.status.as_ref().map(|own| own.kind),
            uri_bytes: vouching.lists.as_ref().map_or(0, Lists::uri_bytes),
            role: None,
        };
        let hashed_bytes = layout.hashed_bytes()? + issuer.hashed_bytes();
        require_at_most("the size of all that is hashed", hashed_bytes, MAX_HASHED_BYTES)?;
        let holder = holder.map(|holder| Messages {
            holder,
            choices: format.holder_messages(&request, holder.key),
        });
        let has_public_start = header.signed_from.is_some();
        let shape = Shape {
            layout,
            tests,
            alternatives,
            reads_issuer,
            has_public_start,
            anchors: anchors_shape,
            issuer,
        };
        Ok(Self { shape, vouching, anchors, header, operands, holder, hashed_bytes })
    }
}

/// Names the first member of a request that a header visibly does not answer.
pub(crate) fn require_agreement<const N: usize>(
    agreements: [(&str, bool); N],
) -> Result<(), Error> {
    let Some((member, _)) = agreements.into_iter().find(|(_, agrees)| !agrees) else {
        return Ok(());
    };
    Err(Error::proof_rejected(format!(
        "the presentation answers another request: its `{member}` differs"
    )))
}

fn require_answers(header: &Header, request: &Request) -> Result<(), Error> {
    if let Some(mismatch) = request.format_mismatch(header.format) {
        return Err(Error::proof_rejected(mismatch));
    }
    let asked = Vec::from_iter(request.all_conditions().iter().map(Stated::from));
    let own = request.conditions().len();
    let is_transcript = [request.binding(), header.binding].contains(&Binding::SessionTranscript);
    require_agreement([
        ("credentials", header.name == request.name()),
        ("reveal", trust::reveals_as_asked(&header.claims, header.format, request)),
        ("require", header.conditions.starts_with(&asked[..own])),
        (if own < asked.len() { "vct" } else { "require` or `vct" }, header.conditions == asked),
        (
            if is_transcript { "session_transcript" } else { "holder_binding" },
            request.binding() == header.binding,
        ),
        ("time", request.time().is_none_or(|own| own == header.time)),
        ("capacity", request.capacity().is_none_or(|own| own == header.class.0)),
        ("hide_issuer", request.hides_issuer() == header.hidden.is_some()),
        ("not_revoked", request.checks_revocation() == header.status.is_some()),
    ])
}

impl Shape {
    pub(crate) fn is_shared(&self) -> bool {
        self.layout.reads.iter().all(|read| matches!(read.form, Form::Scalar(..)))
            && self.tests.iter().all(Test::decides_its_circuit)
    }
}
