//! Mail that its domain has signed with DKIM (RFC 6376).
//!
//! What is signed is some headers in a canonical form, and last the signature's own, which names the
//! domain and has the digest of the body. Each piece of syntax is an automaton, which runs the same in
//! the clear and in the circuit.
//!
//! | Module | Its job |
//! |---|---|
//! | `message` | From an `.eml` file to what each signature signs |
//! | `document` | The claims in the clear, and the witness |
//! | `headers`, `tags` | Finding a header, and a tag of the signature's |
//! | `address`, `date` | The values that have a structure |
//! | `circuit` | The relation |

mod address;
mod circuit;
mod date;
mod document;
mod headers;
mod message;
mod tags;
#[cfg(test)]
mod tests;

use ark_ff::PrimeField;
use heirloom_claims::limits::require_at_most;
use heirloom_claims::{Context, Form};
use heirloom_core::Algorithm;
use heirloom_core::key::Purpose;
use heirloom_r1cs::Builder;

pub(super) use self::document::Mail;
pub(super) use self::message::is_unsigned;
use super::{Asked, Layout, Parsed, Rules, SignedDocument};
use crate::class::{Class, whole_blocks};
use crate::status::Kind;
use crate::{Condition, Error, Path, Predicate, Request, Time, Value};

const MAX_READS: usize = 16;
/// The layout's variant in which Ed25519 signs the headers' digest (RFC 8463).
const PREHASHED: u8 = 1;

// The prover's inputs.
const HEADERS: &str = "signed headers";
const BODY: &str = "body";
/// The start and the length of one recipient, or of some text in the body.
const SPAN: &str = "span";

#[derive(Clone, Copy, PartialEq)]
enum Field {
    From,
    FromDomain,
    To,
    Subject,
    Date,
    SigningDomain,
    /// Its elements are its substrings.
    Body,
}

const FIELDS: [(&str, Field); 6] = [
    ("from", Field::From),
    ("from_domain", Field::FromDomain),
    ("to", Field::To),
    ("subject", Field::Subject),
    ("date", Field::Date),
    ("signing_domain", Field::SigningDomain),
];

impl Field {
    fn of(path: &Path) -> Option<Self> {
        let named = FIELDS.into_iter().find(|own| *path == own.0.into()).map(|own| own.1);
        named.or((*path == Path::from(BODY).any()).then_some(Self::Body))
    }

    fn header(self) -> Option<&'static str> {
        match self {
            Self::From | Self::FromDomain => Some("from"),
            Self::To => Some("to"),
            Self::Subject => Some("subject"),
            Self::Date => Some("date"),
            Self::SigningDomain | Self::Body => None,
        }
    }

    /// Whether it says whose the mail is, which only a record with a domain can vouch for.
    fn is_about_domain(self) -> bool {
        matches!(self, Self::From | Self::FromDomain | Self::SigningDomain)
    }
}

/// The room for each part.
#[derive(Clone, Copy)]
struct Capacities {
    headers: usize,
    /// The value of the signature's header.
    tags: usize,
    /// That of any other.
    value: usize,
    domain: usize,
    body: Option<usize>,
}

impl Capacities {
    /// A sender is one mailbox, and its automata cost most.
    fn of_value(self, field: Option<Field>) -> usize {
        if field.and_then(Field::header) == Some("from") { self.value / 2 } else { self.value }
    }

    fn of(layout: &Layout) -> Self {
        // A large class is mostly for a large body.
        let small = Class(layout.class.0.min(16_384));
        let reads_body = layout.reads.iter().any(|read| Field::of(&read.path) == Some(Field::Body));
        Self {
            headers: whole_blocks(small.0 / 2),
            tags: (small.0 / 4).min(2048),
            value: small.text(),
            domain: (small.0 / 32).clamp(64, 256),
            body: reads_body.then(|| whole_blocks(layout.class.0)),
        }
    }
}

impl Rules for Mail {
    const PURPOSE: Purpose = Purpose::Mail;
    const LISTS: &[Kind] = &[];
    const ISSUER: &str = "signing_domain";

    fn parse(bytes: &[u8], _: Option<&Request>) -> Option<Parsed> {
        message::parse(bytes)
    }

    fn variants(algorithm: Algorithm) -> &'static [u8] {
        if algorithm == Algorithm::EdDsa { &[PREHASHED] } else { &[0] }
    }

    fn needs_named_issuer(path: &Path) -> bool {
        Field::of(path).is_some_and(Field::is_about_domain)
    }

    fn hashed_bytes(layout: &Layout) -> Result<usize, Error> {
        layout.require_sha_256()?;
        require_at_most(
            "the number of a mail's claims that are read",
            layout.reads.len(),
            MAX_READS,
        )?;
        let is_impossible = |read: &heirloom_claims::Read| matches!(&read.form, Form::Exact(own) if own.as_str().is_none());
        if layout.holder.is_some() || layout.reads.iter().any(is_impossible) {
            return Err(Error::damaged_presentation("no mail has a holder's key, or such a value"));
        }
        let Capacities { headers, body, .. } = Capacities::of(layout);
        Ok(headers + body.unwrap_or(0))
    }

    fn constrain<F: PrimeField>(
        b: &mut Builder<F>,
        cx: &mut Context<F>,
        asked: Asked<'_, F>,
    ) -> Result<SignedDocument<F>, Error> {
        Ok(b.scope("mail", |b| circuit::constrain(b, cx, asked)))
    }

    /// A mail does not expire, so no time matters.
    fn time_number(_: Time) -> i128 {
        0
    }

    /// A sender chooses the case of its own address, so that must decide nothing.
    fn adapt(condition: &Condition) -> Result<Condition, Error> {
        let is_search = matches!(condition.predicate(), Predicate::Contains(Value::Text(_)));
        if condition.path().steps().starts_with(Path::from(BODY).steps()) && !is_search {
            return Err(Error::unsupported(
                "a mail's body can only be tested with `contains`, for text",
            ));
        }
        let is_address = Field::of(condition.path())
            .is_some_and(|own| own.is_about_domain() || own == Field::To);
        Ok(condition.adapted(is_address, Value::clone))
    }
}

/// White space, also where a line is folded; and the zeros after a value.
fn is_blank(byte: u8) -> bool {
    b" \t\r\n\0".contains(&byte)
}

/// How many states pass `holds`, and the sum of their positions, which for one is its position.
fn tally<S: Copy>(states: &[S], holds: impl Fn(S) -> bool) -> [usize; 2] {
    let positions = states.iter().enumerate().filter(|own| holds(*own.1));
    positions.fold([0, 0], |[count, sum], (position, _)| [count + 1, sum + position])
}

/// The same for flags.
fn hidden_tally<F: PrimeField>(flags: &[heirloom_r1cs::Lc<F>]) -> [heirloom_r1cs::Lc<F>; 2] {
    [flags.iter().sum(), flags.iter().zip(0i64..).map(|(flag, position)| flag * position).sum()]
}
