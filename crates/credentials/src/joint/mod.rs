//! A whole presentation's statement: one for each credential, and what ties them together.
//!
//! | Module | Its job |
//! |---|---|
//! | `header` | All that the file discloses |
//! | `circuit` | The relation |
//! | `matching` | Which of a holder's credentials answers which part of the request |

mod circuit;
mod header;
mod matching;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use heirloom_claims::limits::require_at_most;
use heirloom_core::PrivateKey;
use heirloom_engine::{Cache, System, Transcript};

pub(crate) use self::circuit::{JointShape, Secrets};
use self::circuit::{Part, Source};
pub(crate) use self::header::{JointHeader, VERSION};
pub(crate) use self::matching::open_all;
use crate::holder::Messages;
use crate::pseudonym::{Pseudonym, key};
use crate::statement::{MAX_HASHED_BYTES, Statement, require_agreement};
use crate::status::Kind;
use crate::table::Word;
use crate::{Error, Request, Trust};

pub(crate) static SYSTEMS: LazyLock<Cache<JointShape>> = LazyLock::new(Cache::default);

#[derive(Clone)]
pub(crate) struct Joint {
    pub(crate) shape: JointShape,
    pub(crate) parts: Vec<Statement>,
    pub(crate) pseudonym: Option<Pseudonym>,
    /// The pseudonym's, if there is one.
    pub(crate) label: Word,
    /// With its time.
    request: Request,
}

impl Joint {
    /// `request` is valid. `header` may be a stranger's.
    pub(crate) fn new(
        trust: &Trust,
        request: &Request,
        header: JointHeader,
    ) -> Result<Self, Error> {
        let asked = request.parts();
        let agreements = [
            ("credentials", asked.len() == header.parts.len()),
            ("same", request.same == header.same),
            ("separate_keys", request.separate_keys == header.separate_keys),
            (
                "pseudonym",
                request.pseudonym.as_ref() == header.pseudonym.as_ref().map(|own| &own.scope),
            ),
        ];
        require_agreement(agreements)?;
        let statement = |(request, header): (&Request, _)| {
            Statement::new(trust, request, header).map_err(|error| request.naming(error))
        };
        let parts = asked.iter().zip(header.parts).map(statement).collect::<Result<Vec<_>, _>>()?;
        // Passing over it would let whoever damages a CRL bring back a revoked signer.
        let is_unknown = |list| !parts.iter().any(|own| own.vouching.knows_signer_of(list));
        if trust.lists.iter().any(|list| list.content.kind == Kind::Serial && is_unknown(list)) {
            return Err(Error::signature_rejected(
                "a CRL is signed by no root and by no key of a shown chain; it was altered, or needs its signer's chain in its PEM file",
            ));
        }
        Self::of(request, parts, header.pseudonym)
    }

    /// `parts` answer those of `request`, at one time.
    pub(crate) fn of(
        request: &Request,
        parts: Vec<Statement>,
        pseudonym: Option<Pseudonym>,
    ) -> Result<Self, Error> {
        require_at_most(
            "the size of all that is hashed",
            parts.iter().map(|own| own.hashed_bytes).sum(),
            MAX_HASHED_BYTES,
        )?;
        let first = parts.iter().find_map(|own| own.header.holder).map(|own| own.key);
        let mut shapes = Vec::new();
        for (position, own) in parts.iter().enumerate() {
            let is_shared = |own: &&Messages| {
                !request.separate_keys
                    && parts[..position]
                        .iter()
                        .flat_map(|it| &it.holder)
                        .any(|it| it.choices == own.choices)
            };
            // A shared key signs each message once.
            let signs = own.holder.as_ref().filter(|own| !is_shared(own)).map(Messages::shape);
            if own.header.holder.is_some_and(|own| {
                !request.separate_keys && Some(own.key) != first
                    || own.is_passkey && signs.is_none()
            }) {
                return Err(Error::proof_rejected("the credentials are not bound to one key"));
            }
            shapes.push(Part { credential: own.shape.clone(), signs });
        }

        let asked = request.parts();
        let locate = |path| {
            request.locate(&asked, path).ok_or_else(|| Error::bug("a linked claim is not read"))
        };
        let same = request
            .same
            .iter()
            .map(|group| group.iter().map(locate).collect())
            .collect::<Result<_, _>>()?;
        let of_claim = |own @ [part, claim]: [usize; 2]| {
            Source::Claim(
                own,
                !parts[part].header.format.is_under_issuers_name(&asked[part].linked()[claim]),
            )
        };
        let source = request.pseudonym.as_ref().map(|scope| {
            scope.from.as_ref().map_or(Ok(Source::Key), |path| locate(path).map(of_claim))
        });
        let source = source.transpose()?;
        if let Some(key) =
            first.filter(|key| source == Some(Source::Key) && key.native_curve().is_none())
        {
            return Err(Error::unsupported(format!(
                "a pseudonym needs a P-256 or Ed25519 holder key, not {key}; one from a claim does not"
            )));
        }
        let claim = if let Some(Source::Claim([part, claim], _)) = source {
            Some(&asked[part].linked()[claim])
        } else {
            None
        };
        let label = request
            .pseudonym
            .as_ref()
            .map(|scope| scope.label(request.audience(), claim))
            .unwrap_or_default();

        let curve = header::curve_of(parts.iter().map(|own| &own.header));
        let shape =
            JointShape { parts: shapes, curve, shares_key: !request.separate_keys, same, source };
        let request = request.clone().with_time(parts[0].header.time);
        Ok(Self { shape, parts, pseudonym, label, request })
    }

    pub(crate) fn header(&self) -> JointHeader {
        JointHeader {
            parts: self.parts.iter().map(|own| own.header.clone()).collect(),
            same: self.request.same.clone(),
            separate_keys: self.request.separate_keys,
            pseudonym: self.pseudonym.clone(),
        }
    }

    /// The header has digests of the keys and lists, and with the request and the anchors decides all
    /// the rest.
    pub(crate) fn transcript(&self) -> Transcript {
        self.transcript_of(&self.header())
    }

    /// Completes the header, which must otherwise be final.
    pub(crate) fn answer_pseudonym(&mut self, key: &PrivateKey) -> Result<key::Blind, Error> {
        let (proof, blind) =
            key::answer(self.shape.curve, key, &self.label, self.before_pseudonym())?;
        self.pseudonym = self.pseudonym.take().map(|own| Pseudonym { proof, ..own });
        Ok(blind)
    }

    /// What the challenge of a key's pseudonym covers, beside that one's first message.
    pub(crate) fn before_pseudonym(&self) -> Transcript {
        let pseudonym = self.pseudonym.clone().map(|own| Pseudonym { proof: Vec::new(), ..own });
        self.transcript_of(&JointHeader { pseudonym, ..self.header() })
    }

    fn transcript_of(&self, header: &JointHeader) -> Transcript {
        let mut transcript = Transcript::new(b"heirloom presentation 2");
        transcript.append_message(b"header", &header.to_bytes());
        transcript.append_message(b"request", &self.request.encode());
        self.parts.iter().for_each(|own| {
            transcript.append_message(b"anchors", own.anchors.0.concat().as_flattened())
        });
        transcript
    }

    /// The public inputs of the pseudonym, as little-endian numbers.
    fn pseudonym_inputs(&self) -> Result<Vec<Vec<u8>>, Error> {
        Ok(match (&self.pseudonym, self.shape.source) {
            (Some(own), Some(Source::Key)) => {
                key::verify(self.shape.curve, &own.proof, &self.label, self.before_pseudonym())?
                    .map(Vec::from)
                    .into()
            }
            (Some(own), _) => vec![self.label.into(), own.proof.clone()],
            (None, _) => Vec::new(),
        })
    }

    /// The process keeps a few recent circuits. None holds a value, so the time that this takes
    /// tells nothing of what other holders revealed.
    pub(crate) fn system(&self) -> Result<System<JointShape>, Error> {
        if self.parts.iter().all(|own| own.shape.is_shared()) {
            return SYSTEMS.system(&self.shape);
        }
        System::new(&self.shape)
    }

    pub(crate) fn hashed_bytes(&self) -> usize {
        self.parts.iter().map(|own| own.hashed_bytes).sum()
    }
}
