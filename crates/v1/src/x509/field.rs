//! The paths into a certificate that version 1 knew.

use heirloom_claims::der::{tag, type_label};
use heirloom_claims::{Path, Step};
use heirloom_core::Error;

const ALT_NAMES: [(&str, u8); 2] = [("DNS", tag::DNS), ("email", tag::EMAIL)];

/// The lists that hold claims.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum List {
    Subject,
    AltNames,
}

/// What a path names: all the entries of one list that have one label.
#[derive(PartialEq)]
pub(crate) struct Field {
    pub(crate) list: List,
    /// How those entries begin: the whole element of an attribute's type, or a name's tag.
    pub(crate) label: Vec<u8>,
}

impl Field {
    pub(crate) fn of(path: &Path) -> Result<Self, Error> {
        let field = match path.steps() {
            [Step::Key(list), Step::Key(name)] if list == "subject" => {
                type_label(name).map(|label| Self { list: List::Subject, label })
            }
            [Step::Key(list), Step::Key(name)] if list == "subjectAltName" => ALT_NAMES
                .into_iter()
                .find(|(own, _)| own.eq_ignore_ascii_case(name))
                .map(|(_, tag)| Self { list: List::AltNames, label: vec![tag] }),
            _ => None,
        };
        field.ok_or_else(|| {
            Error::request_not_met(format!(
                r#"a certificate has no claim {path}; its paths are ["subject", "CN"] and the like, ["subject", OID], ["subjectAltName", "DNS"] and ["subjectAltName", "email"]"#
            ))
        })
    }
}
