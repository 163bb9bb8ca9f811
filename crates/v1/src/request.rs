//! A request, as far as version 1 knew them.

use heirloom_claims::{Condition, Kind, Path, Predicate, Value};
use heirloom_core::{Error, Time};
use sha2::{Digest, Sha256};

use crate::encoding::Writer;
use crate::{Format, Summary};

/// The members are those of a request's JSON.
#[derive(Clone, PartialEq, Eq, Hash)]
#[expect(missing_docs)]
pub struct Request {
    pub nonce: String,
    pub audience: String,
    pub time: Time,
    pub format: Option<Format>,
    pub reveal: Vec<Path>,
    pub require: Vec<Condition>,
    pub holder_binding: Option<bool>,
    pub doc_type: Option<String>,
    /// With the bytes that ISO/IEC 18013-5 has the device sign for it.
    pub session_transcript: Option<[Vec<u8>; 2]>,
    /// Whether the holder added the last revealed path, `iss`.
    pub shows_issuer: bool,
}

/// One thing to prove about the claim at a path.
#[derive(Clone, Copy)]
pub(crate) struct Query<'a> {
    pub(crate) path: &'a Path,
    pub(crate) test: Test<'a>,
}

#[derive(Clone, Copy)]
pub(crate) enum Test<'a> {
    /// The claim is this public value: it is revealed, or tested with `==`.
    Equals(&'a Value),
    /// The claim is an array with this element.
    Contains(&'a Value),
    /// The claim is of this kind, and meets the predicate.
    Hidden(Kind, &'a Predicate),
}

impl Request {
    /// The revealed claims, then the conditions, each in order.
    pub(crate) fn queries<'a>(&'a self, summary: &'a Summary) -> Result<Vec<Query<'a>>, Error> {
        let revealed = summary.claims.iter();
        let revealed = revealed
            .map(|claim| Ok(Query { path: claim.path(), test: Test::Equals(claim.value()) }));
        let required = self.require.iter().map(|condition| {
            let test = match (condition.predicate(), condition.predicate().kind()) {
                (Predicate::Equal(value), _) => Test::Equals(value),
                (Predicate::Contains(value), _) => Test::Contains(value),
                (predicate, Some(kind)) => Test::Hidden(kind, predicate),
                (_, None) => return Err(Error::bug("the request was not validated")),
            };
            Ok(Query { path: condition.path(), test })
        });
        revealed.chain(required).collect()
    }

    pub(crate) fn doc_type(&self) -> &str {
        self.doc_type.as_deref().unwrap_or("org.iso.18013.5.1.mDL")
    }

    pub(crate) fn binds_holder(&self) -> bool {
        self.binding_flag() || self.session_transcript.is_some()
    }

    /// Beside a transcript, which binds by itself, it defaults to false.
    fn binding_flag(&self) -> bool {
        self.holder_binding.unwrap_or(self.session_transcript.is_none())
    }

    pub(crate) fn encode(&self) -> Vec<u8> {
        let mut out = Writer::default();
        out.bytes("heirloom request 1").bytes(&self.nonce).bytes(&self.audience);
        out.bytes(self.time.unix().to_be_bytes());
        out.list(&self.session_transcript, |out, [transcript, _]| out.bytes(transcript));
        out.list(self.format, |out, format| out.number(format as usize));
        self.write_questions(&mut out);
        if self.shows_issuer {
            out.bytes("iss");
        }
        out.finish()
    }

    pub(crate) fn write_questions(&self, out: &mut Writer) {
        out.list(&self.reveal, |out, path| out.value(&path.to_value()));
        out.list(&self.require, |out, condition| {
            let (op, operand) = condition.predicate().parts();
            out.value(&condition.path().to_value()).bytes(op).value(&operand)
        });
        out.number(self.binding_flag().into());
        out.list(&self.doc_type, |out, doc_type| out.bytes(doc_type));
        out.number(self.session_transcript.is_some().into());
    }

    pub(crate) fn holder_message(&self) -> Vec<u8> {
        match &self.session_transcript {
            Some([_, signed]) => signed.clone(),
            None if !self.binds_holder() => Vec::new(),
            None => [&b"heirloom holder binding 1\0"[..], &Sha256::digest(self.encode())].concat(),
        }
    }
}
