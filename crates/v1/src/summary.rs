//! The public part of a presentation.

use heirloom_claims::{Claim, Path, Step, Value};
use heirloom_core::text::json_escapes;
use heirloom_core::{Error, Time};

use crate::encoding::{Reader, Writer};
use crate::{Request, jwt, mdoc, x509};

/// How the fact that gives the time begins.
const VALID_AT: &str = "valid at ";
const MAX_BYTES: usize = 256 * 1024;

/// In the order of their numbers in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs)]
pub enum Format {
    Jwt,
    SdJwt,
    Mdoc,
    X509,
    UntypedSdJwt,
}

impl Format {
    pub(crate) const ALL: [Self; 5] =
        [Self::Jwt, Self::SdJwt, Self::Mdoc, Self::X509, Self::UntypedSdJwt];

    pub(crate) fn has_disclosures(self) -> bool {
        matches!(self, Self::SdJwt | Self::UntypedSdJwt)
    }
}

/// One public size.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct SizeClass {
    /// What it is the size of.
    pub name: &'static str,
    /// The capacity.
    pub bytes: usize,
    pub(crate) hashed: bool,
}

/// All that a presentation discloses about a credential, apart from its issuer.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Summary {
    /// The credential's format.
    pub format: Format,
    /// The capacities within which lengths are hidden.
    pub classes: Vec<SizeClass>,
    /// The revealed claims.
    pub claims: Vec<Claim>,
    /// What is proved about the hidden claims, in English that is hashed.
    pub facts: Vec<String>,
}

impl Summary {
    pub(crate) fn new(
        format: Format,
        sizes: &[usize],
        claims: Vec<Claim>,
        facts: Vec<String>,
    ) -> Result<Self, Error> {
        let classes = match format {
            Format::Jwt | Format::SdJwt | Format::UntypedSdJwt => jwt::size_classes(format, sizes),
            Format::Mdoc => mdoc::size_classes(sizes),
            Format::X509 => x509::size_classes(sizes),
        };
        Ok(Self { format, classes: classes?, claims, facts })
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let damaged = Error::damaged_presentation;
        if bytes.len() > MAX_BYTES {
            return Err(damaged("it states an impossible size"));
        }
        let input = &mut Reader(bytes);
        let format =
            Format::ALL.get(input.number()?).ok_or_else(|| damaged("its format is unknown"));
        let (&format, sizes): (_, Vec<_>) = (format?, input.list(Reader::number)?);
        let claims = input.list(|input| {
            let path =
                Path::from_value(&input.value(0)?).map_err(|_| damaged("a path is malformed"))?;
            Ok(Claim::new(path, input.value(0)?))
        })?;
        let facts = input.list(|input| input.text().map(str::to_owned))?;
        let summary = Self::new(format, &sizes, claims, facts)?;
        if summary.to_bytes() != bytes || summary.facts.iter().any(|fact| fact.contains(is_escaped))
        {
            return Err(damaged("it is not canonically encoded"));
        }
        Ok(summary)
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let mut out = Writer::default();
        self.write_shape(&mut out);
        out.list(&self.facts, |out, fact| out.bytes(fact));
        out.finish()
    }

    pub(crate) fn write_shape(&self, out: &mut Writer) {
        out.number(self.format as usize).list(self.sizes(), Writer::number);
        out.list(&self.claims, |out, claim| {
            out.value(&claim.path().to_value()).value(claim.value())
        });
    }

    pub(crate) fn sizes(&self) -> Vec<usize> {
        self.classes.iter().map(|class| class.bytes).collect()
    }

    /// The bytes that the circuit hashes for the credential, which decide most of its size.
    pub fn hashed_bytes(&self) -> usize {
        self.classes.iter().filter(|class| class.hashed).map(|class| class.bytes).sum()
    }

    /// The time at which the credential is said to be valid. Only a damaged summary has none.
    pub fn time(&self) -> Option<Time> {
        self.facts.iter().rev().find_map(|fact| fact.strip_prefix(VALID_AT))?.parse().ok()
    }

    /// Whether the holder's key is said to have signed, which alone comes after the time.
    pub fn is_holder_bound(&self) -> bool {
        self.facts.last().is_some_and(|fact| !fact.starts_with(VALID_AT))
    }

    pub(crate) fn answers(&self, request: &Request) -> bool {
        self.claims.iter().map(Claim::path).eq(&request.reveal) && self.facts == facts(request)
    }
}

pub(crate) fn facts(request: &Request) -> Vec<String> {
    let mut facts = Vec::from_iter(request.require.iter().map(|condition| {
        let (op, operand) = condition.predicate().parts();
        json_escapes(
            &format!("{} {op} {}", spell_path(condition.path()), spell(&operand)),
            is_escaped,
        )
    }));
    facts.push(format!("{VALID_AT}{}", request.time));
    if request.session_transcript.is_some() {
        facts.push("the device signed the session transcript".to_owned());
    } else if request.binds_holder() {
        facts.push("the holder's key signed for this request".to_owned());
    }
    facts
}

fn is_escaped(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}')
        || matches!(c, '\u{2060}'..='\u{2069}' | '\u{feff}')
}

fn spell(operand: &Value) -> String {
    match operand {
        Value::Text(text) => format!("\"{}\"", text.replace('\\', r"\\").replace('"', "\\\"")),
        Value::Array(list) => format!("[{}]", Vec::from_iter(list.iter().map(spell)).join(", ")),
        literal => literal.to_string(),
    }
}

fn spell_path(path: &Path) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
    let step = |(position, step): (usize, &Step)| {
        let dot = if position == 0 { "" } else { "." };
        match step {
            Step::Index(index) => format!("[{index}]"),
            Step::Key(key) if !key.is_empty() && key.chars().all(is_plain) => format!("{dot}{key}"),
            Step::Key(key) => format!("{dot}{}", spell(&key.as_str().into())),
            _ => String::new(),
        }
    };
    path.steps().iter().enumerate().map(step).collect()
}

#[cfg(test)]
mod tests {
    use heirloom_claims::{Condition, Predicate};

    use super::*;

    #[test]
    fn a_fact_escapes_only_what_version_1_did() {
        let differs = Predicate::NotEqual("\u{ad}\u{200b}".into());
        let require = vec![Condition::new("a\u{ad}".into(), differs)];
        let request = Request { require, ..crate::digests::request(Format::Jwt) };
        assert_eq!(facts(&request)[0], "\"a\u{ad}\" != \"\u{ad}\\u200b\"");
    }
}
