//! A mail under one of its signatures, in its holder's hands.

use heirloom_claims::limits::MAX_TEXT_BYTES;
use heirloom_claims::{Among, Read, Room, Witness};
use heirloom_core::PublicKey;
use sha2::{Digest, Sha256};
use zeroize::Zeroizing;

use super::*;
use crate::Format;
use crate::formats::{Candidate, Document, missing};
use crate::status::Reference;

/// The candidate for text in the body is its offset times this, plus its length.
const LENGTHS: usize = MAX_TEXT_BYTES + 1;

pub(crate) struct Mail {
    headers: Zeroizing<Vec<u8>>,
    /// Their digest, if that is what is signed.
    digest: Option<Zeroizing<[u8; 32]>>,
    /// In its canonical form, unless it is too long for any circuit.
    body: Option<Zeroizing<Vec<u8>>>,
    algorithm: &'static str,
    signature: Zeroizing<Vec<u8>>,
}

impl Mail {
    pub(super) fn new(
        headers: Zeroizing<Vec<u8>>,
        body: Option<Zeroizing<Vec<u8>>>,
        algorithm: &'static str,
        signature: Zeroizing<Vec<u8>>,
    ) -> Self {
        let digest =
            (algorithm == "EdDSA").then(|| Zeroizing::new(Sha256::digest(&headers).into()));
        Self { headers, digest, body, algorithm, signature }
    }

    fn tags(&self) -> Result<&[u8], Error> {
        let parts = headers::last(&self.headers).split_at_checked(tags::NAME.len());
        let parts = parts.filter(|own| own.0.eq_ignore_ascii_case(tags::NAME));
        parts.map(|own| own.1).ok_or_else(|| {
            Error::unsupported("the mail's DKIM-Signature has a space before its colon")
        })
    }

    fn header(&self, name: &str) -> Result<&[u8], Error> {
        match headers::value(&self.headers, name) {
            (0, _) => {
                Err(Error::request_not_met(format!("the mail has no signed `{name}` header")))
            }
            (1, value) => Ok(value),
            _ => {
                Err(Error::request_not_met(format!("the mail has several signed `{name}` headers")))
            }
        }
    }

    fn body(&self) -> Result<&[u8], Error> {
        tags::require_whole_body(self.tags()?)?;
        self.body.as_deref().map(Vec::as_slice).ok_or_else(|| {
            Error::over_limit("the mail's body is over the limit of 64 KiB for a claim about it")
        })
    }

    /// The sender's address and its domain, which the signer's is or is above.
    fn sender(&self) -> Result<(&[u8], Vec<u8>), Error> {
        let [(_, Some(address))] = address::all(self.header("from")?)[..] else {
            return Err(Error::request_not_met("the mail's `from` is not plainly one address"));
        };
        let domain =
            address.rsplit(|&own| own == b'@').next().unwrap_or_default().to_ascii_lowercase();
        let signer = tags::domain(self.tags()?)?.to_ascii_lowercase();
        if !domain
            .strip_suffix(&signer[..])
            .is_some_and(|rest| rest.is_empty() || rest.ends_with(b"."))
        {
            return Err(Error::request_not_met(
                "the mail's `from` is not under the domain that signed it, which so does not vouch for it",
            ));
        }
        Ok((address, domain))
    }

    /// Only `to` can have several, of which some may be malformed.
    fn values(&self, field: Field, room: Room) -> Result<Vec<Option<Vec<u8>>>, Error> {
        let cased = |address: &[u8]| {
            if room == Room::Revealed { address.to_vec() } else { address.to_ascii_lowercase() }
        };
        Ok(vec![match field {
            Field::From => Some(cased(self.sender()?.0)),
            Field::FromDomain => Some(self.sender()?.1),
            Field::To => {
                return Ok(address::all(self.header("to")?)
                    .into_iter()
                    .map(|own| own.1.map(cased))
                    .collect());
            }
            Field::Subject => Some(headers::unfolded(self.header("subject")?)),
            Field::Date if room == Room::Date => {
                date::instant(&headers::unfolded(self.header("date")?))
            }
            Field::Date => Some(headers::unfolded(self.header("date")?)),
            Field::SigningDomain => Some(tags::domain(self.tags()?)?.to_ascii_lowercase()),
            Field::Body => None,
        }])
    }

    /// Gives a read's numbers, and says whether its parts fit.
    fn give(
        &self,
        witness: &mut Witness,
        room: Capacities,
        read: &Read,
        choice: Option<usize>,
    ) -> Result<bool, Error> {
        let (field, mut span) = (Field::of(&read.path), [0, 0]);
        let mut fits = true;
        if let Some((field, choice)) = field.zip(choice) {
            let value = field.header().map(|own| self.header(own)).transpose()?.unwrap_or_default();
            span = match field {
                Field::Body => [choice / LENGTHS, choice % LENGTHS],
                Field::To => {
                    address::all(value).get(choice).map_or(span, |own| [own.0.start, own.0.len()])
                }
                _ => span,
            };
            fits = value.len().max(span[1]) <= room.of_value(Some(field))
                && (!matches!(field, Field::From | Field::FromDomain)
                    || self.sender()?.1.len() <= room.domain);
        }
        if has_span(read) {
            span.into_iter().for_each(|own| witness.number(SPAN, own));
        }
        Ok(fits)
    }
}

/// Whether the prover says where the read's value is.
pub(super) fn has_span(read: &Read) -> bool {
    let field = Field::of(&read.path);
    field == Some(Field::Body)
        || field == Some(Field::To) && matches!(read.form, Form::Scalar(Among::Any, _))
}

impl Document for Mail {
    fn format(&self) -> Format {
        Format::Dkim
    }

    fn algorithm(&self) -> &str {
        self.algorithm
    }

    fn signed_bytes(&self) -> &[u8] {
        self.digest.as_ref().map_or(&self.headers, |own| &own[..])
    }

    fn signature(&self) -> &[u8] {
        &self.signature
    }

    fn variant(&self) -> u8 {
        if self.digest.is_some() { PREHASHED } else { 0 }
    }

    fn chain(&self) -> Result<Vec<Vec<u8>>, Error> {
        Ok(Vec::new())
    }

    fn status(&self, _: Kind) -> Result<Option<Reference>, Error> {
        Ok(None)
    }

    fn holder_key(&self) -> Result<Option<PublicKey>, Error> {
        Ok(None)
    }

    fn period(&self) -> Result<[i128; 2], Error> {
        Ok([0, 0])
    }

    fn value(&self, path: &Path) -> Result<Value, Error> {
        match <[_; 1]>::try_from(self.candidates(path, Room::Revealed)?) {
            Ok([only]) => only.value,
            Err(_) => Err(Error::request_not_met(
                "the mail has several recipients, so `to` can only be tested for one of them",
            )),
        }
    }

    fn candidates(&self, path: &Path, room: Room) -> Result<Vec<Candidate>, Error> {
        let field = Field::of(path).filter(|&own| own != Field::Body).ok_or_else(|| {
            missing(path).noting(format_args!(
                "a mail has {}, and a body for `contains`",
                FIELDS.map(|own| own.0).join(", ")
            ))
        })?;
        let value = |bytes: Option<Vec<u8>>| {
            let bytes = bytes.ok_or_else(|| {
                Error::request_not_met(format!("the mail's {path} is not in a plain form"))
            })?;
            String::from_utf8(bytes)
                .map(Value::Text)
                .map_err(|_| Error::unsupported(format!("the mail's {path} is not UTF-8")))
        };
        Ok(self
            .values(field, room)?
            .into_iter()
            .map(|own| Candidate { value: value(own), hashed_bytes: 0 })
            .collect())
    }

    fn search(&self, condition: &Condition) -> Option<(usize, Result<usize, Error>)> {
        let (Predicate::Contains(wanted), true) =
            (condition.predicate(), *condition.path() == BODY.into())
        else {
            return None;
        };
        let wanted = wanted.content();
        let is_it = |own: &[u8]| {
            if condition.ignores_case() { own.eq_ignore_ascii_case(wanted) } else { own == wanted }
        };
        Some((
            wanted.len(),
            self.body().and_then(|body| {
                let offset = if wanted.is_empty() {
                    Some(0)
                } else {
                    body.windows(wanted.len()).position(is_it)
                };
                offset.map(|own| own * LENGTHS + wanted.len()).ok_or_else(|| {
                    condition.failure(
                        ": the body is searched as it was sent, still in its transfer encoding",
                    )
                })
            }),
        ))
    }

    fn witness(&self, layout: &Layout, choices: &[Option<usize>]) -> Result<Witness, Error> {
        let (room, tags, mut witness) = (Capacities::of(layout), self.tags()?, Witness::default());
        let fits = self.headers.len() <= room.headers
            && tags.len() <= room.tags
            && tags::domain(tags)?.len() <= room.domain;
        layout.class.require("what the mail's domain signed", fits)?;
        witness.message(HEADERS, &self.headers);
        if let Some(capacity) = room.body {
            layout.class.require("the mail's body", self.body()?.len() <= capacity)?;
            witness.message(BODY, self.body()?);
        }
        for (read, &choice) in layout.reads.iter().zip(choices) {
            layout.class.require(
                &format!("the mail's {}", read.path),
                self.give(&mut witness, room, read, choice)?,
            )?;
        }
        Ok(witness)
    }
}
