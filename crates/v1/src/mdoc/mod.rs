//! Mobile documents of ISO/IEC 18013-5.

mod circuit;
mod plan;
mod values;

pub(crate) use circuit::build;
pub(crate) use plan::size_classes;

const DIGEST_ID: &str = "digestID";
const IDENTIFIER: &str = "elementIdentifier";
const ELEMENT_VALUE: &str = "elementValue";
