//! Revocation, against lists as their issuers serve them.
//!
//! | Module | Its job |
//! |---|---|
//! | `content` | Any list as bytes that a circuit can read |
//! | `list`, `standing` | Who signed one, and whether it counts at a time |
//! | `circuit` | The lists of one statement, and the proof that an entry is in good standing |

mod circuit;
mod content;
mod list;
mod standing;

use heirloom_claims::Scalar;

pub(crate) use self::circuit::{Lists, ListsShape, Owned};
pub(crate) use self::content::Content;
pub(crate) use self::list::{List, Served};
pub(crate) use self::standing::{Standing, Standings, revoked_signer};
use crate::{Error, Value};

/// The longest identifier or serial number.
pub(crate) const IDENTIFIER_BYTES: usize = 54;

/// How a list names a credential.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    /// A Token Status List.
    Index,
    /// An mdoc identifier list.
    Identifier,
    /// A CRL.
    Serial,
}

impl Kind {
    pub(crate) const ALL: [Self; 3] = [Self::Index, Self::Identifier, Self::Serial];

    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Index => "status list",
            Self::Identifier => "identifier list",
            Self::Serial => "CRL",
        }
    }
}

/// Where a credential says that its status is.
pub(crate) struct Reference {
    /// Empty for a CRL, which its signer identifies.
    pub(crate) uri: String,
    entry: Value,
}

/// The same inside the circuit.
pub(crate) struct ReferenceWires<F> {
    pub(crate) uri: Option<Scalar<F>>,
    pub(crate) entry: Scalar<F>,
}

impl Reference {
    pub(crate) fn new(kind: Kind, uri: &Value, entry: &Value) -> Result<Self, Error> {
        let is_entry = match kind {
            Kind::Index => entry.as_i64().is_some_and(|index| index >= 0),
            _ => (1..=IDENTIFIER_BYTES).contains(&entry.content().len()),
        };
        let uri = uri.as_str().filter(|_| is_entry).ok_or_else(|| {
            Error::unsupported(format!(
                "the credential's status reference needs a URI, and an index or an identifier of up to {IDENTIFIER_BYTES} bytes"
            ))
        })?;
        Ok(Self { uri: uri.to_owned(), entry: entry.clone() })
    }
}

pub(crate) fn lacks(member: &str) -> Error {
    Error::unreadable(format!("the list's {member} is missing or malformed"))
}
