//! The public part of a presentation.

use std::fmt;

use crate::encoding::{Reader, Writer};
use crate::limits::{MAX_BYTES, require_at_most};
use crate::visible::{escaping, is_escaped_in_facts};
use crate::{Error, Format, Path, Request, SizeClass, Time, Value};
use heirloom_core::text::is_invisible;

/// How the fact that gives the time begins.
const VALID_AT: &str = "valid at ";

/// A revealed claim. It prints as `address.country = "DE"`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Claim {
    path: Path,
    value: Value,
}

impl Claim {
    pub(crate) fn new(path: Path, value: Value) -> Self {
        Self { path, value }
    }

    /// Where it sits in the credential.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Its value.
    pub fn value(&self) -> &Value {
        &self.value
    }
}

impl fmt::Display for Claim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} = {}", self.path, self.value)
    }
}

/// All that a presentation discloses about a credential, apart from its issuer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Summary {
    format: Format,
    sizes: Vec<usize>,
    classes: Vec<SizeClass>,
    claims: Vec<Claim>,
    stored_facts: Vec<String>,
    facts: Vec<String>,
}

impl Summary {
    /// The longest encoding: revealed values and conditions, each within a credential's limit, and
    /// the latter escaped.
    pub const MAX_BYTES: usize = 4 * MAX_BYTES;

    pub(crate) fn new(
        format: Format,
        sizes: Vec<usize>,
        request: &Request,
        revealed: Vec<Value>,
    ) -> Result<Self, Error> {
        let claims = request.revealed().iter().cloned().zip(revealed);
        let claims = claims.map(|(path, value)| Claim { path, value }).collect();
        let classes = format.size_classes(&sizes)?;
        let facts = facts(request, request.required_time()?);
        let summary =
            Self { format, sizes, classes, claims, facts: printable(&facts), stored_facts: facts };
        require_at_most(
            "the size of what is disclosed",
            summary.to_bytes().len(),
            Self::MAX_BYTES,
        )?;
        Ok(summary)
    }

    /// The credential's format.
    pub fn format(&self) -> Format {
        self.format
    }

    /// The capacities within which lengths are hidden.
    pub fn size_classes(&self) -> &[SizeClass] {
        &self.classes
    }

    /// The revealed claims, in the request's order.
    pub fn claims(&self) -> &[Claim] {
        &self.claims
    }

    /// What is proved about the hidden claims, a printable line each.
    pub fn facts(&self) -> &[String] {
        &self.facts
    }

    /// The time at which the credential is said to be valid. Only a damaged summary has none.
    pub fn time(&self) -> Option<Time> {
        self.stored_facts.iter().rev().find_map(|fact| fact.strip_prefix(VALID_AT))?.parse().ok()
    }

    /// The one encoding of this summary.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut out = Writer::default();
        self.write_shape(&mut out);
        out.list(&self.stored_facts, |fact, out| _ = out.bytes(fact));
        out.finish()
    }

    /// Reads [`to_bytes`](Self::to_bytes). Nothing in it is true until the proof is verified.
    ///
    /// # Errors
    ///
    /// If no summary has these bytes.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        if bytes.len() > Self::MAX_BYTES {
            return Err(crate::error::damaged("it states an impossible size"));
        }
        let input = &mut Reader(bytes);
        let format = Format::ALL.get(input.number()?).copied().ok_or_else(|| {
            crate::error::damaged("its credential format is unknown; a later release may read it")
        })?;
        let sizes: Vec<usize> = input.list(Reader::number)?;
        let classes = format.size_classes(&sizes)?;
        let claims = input
            .list(|input| Ok(Claim { path: Path::read(input)?, value: Value::read(input)? }))?;
        let facts: Vec<_> = input.list(|input| input.text().map(str::to_owned))?;
        let summary =
            Self { format, sizes, classes, claims, facts: printable(&facts), stored_facts: facts };
        if summary.to_bytes() != bytes
            || summary.stored_facts.iter().any(|f| f.contains(is_escaped_in_facts))
        {
            return Err(crate::error::damaged("it is not canonically encoded"));
        }
        Ok(summary)
    }

    /// A number of variables that every circuit with this summary has, known before any is built.
    pub fn least_variables(&self) -> usize {
        /// SHA-256 takes over 17 × 1,024 for a block of 64 bytes, and SHA-512 more for each byte.
        const PER_BYTE: usize = 272;
        PER_BYTE * self.hashed_bytes()
    }

    pub(crate) fn hashed_bytes(&self) -> usize {
        self.classes.iter().filter(|class| class.hashed).map(|class| class.bytes).sum()
    }

    pub(crate) fn sizes(&self) -> &[usize] {
        &self.sizes
    }

    /// The members that shape the circuit.
    pub(crate) fn write_shape(&self, out: &mut Writer) {
        out.number(self.format.number());
        out.list(&self.sizes, |&size, out| _ = out.number(size));
        out.list(&self.claims, |claim, out| {
            claim.path.write(out);
            claim.value.write(out);
        });
    }

    pub(crate) fn answers(&self, request: &Request, time: Time) -> bool {
        self.claims.iter().map(Claim::path).eq(request.revealed())
            && self.stored_facts == facts(request, time)
    }
}

fn printable(facts: &[String]) -> Vec<String> {
    facts.iter().map(|fact| escaping(fact, is_invisible)).collect()
}

fn facts(request: &Request, time: Time) -> Vec<String> {
    let conditions = request.conditions().iter();
    let mut facts: Vec<_> =
        conditions.map(|it| escaping(&it.unescaped(), is_escaped_in_facts)).collect();
    facts.push(format!("{VALID_AT}{time}"));
    if request.session_transcript().is_some() {
        facts.push("the device signed the session transcript".to_owned());
    } else if request.holder_binding() {
        facts.push("the holder's key signed for this request".to_owned());
    }
    facts
}
