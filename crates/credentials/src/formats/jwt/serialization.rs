//! The ways that a token is stored: compact, or in either JSON serialization (RFC 7515 and RFC 9901).

use heirloom_claims::limits::{MAX_ITEMS, require_at_most};
use zeroize::Zeroizing;

use super::TYPE_SUFFIX;
use crate::Error;
use crate::json::Node;

const MAX_SIGNATURES: usize = 8;

type Compact = Zeroizing<String>;

/// The token under each of its signatures, without white space, unless `bytes` are no token.
pub(super) fn compact_tokens(bytes: &[u8]) -> Option<Result<Vec<Compact>, Error>> {
    let is_base64 = |byte: &&u8| byte.is_ascii_alphanumeric() || b"-_=\r\n".contains(byte);
    let bytes = bytes.trim_ascii();
    if bytes.iter().find(|byte| !is_base64(byte)) == Some(&b'.') {
        // Lines may be wrapped, as in the RFCs.
        let mut text = Zeroizing::new(String::with_capacity(2 * bytes.len()));
        text.extend(
            bytes.iter().filter(|byte| !byte.is_ascii_whitespace()).map(|&byte| char::from(byte)),
        );
        return Some(Ok(vec![text]));
    }
    let json = str::from_utf8(bytes)
        .ok()
        .filter(|it| it.starts_with('{') && it.contains("\"payload\""))?;
    Some(from_json(json).map_err(|error| error.about("the token's JSON serialization")))
}

/// Bounds the values in some JSON before any memory is spent on them.
pub(super) fn require_few_values<'a>(texts: impl Iterator<Item = &'a str>) -> Result<(), Error> {
    let values = texts.flat_map(str::bytes).filter(|byte| b",[{".contains(byte)).count();
    require_at_most("the number of values in the token", values, MAX_ITEMS)
}

fn from_json(json: &str) -> Result<Vec<Compact>, Error> {
    require_few_values([json].into_iter())?;
    let root = Node::parse_hidden(json)?;
    let signatures = root.member("signatures")?.map_or(std::slice::from_ref(&root), Node::elements);
    require_at_most("the number of signatures", signatures.len(), MAX_SIGNATURES)?;
    // They are in the first unprotected header. Drafts had them beside the payload.
    let header = signatures.first().map(|first| first.member("header")).transpose()?.flatten();
    let disclosures = header.map(|own| own.member("disclosures")).transpose()?.flatten();
    let disclosures = disclosures.or(root.member("disclosures")?);

    let compact = |signature: &Node<'_>| {
        let mut token = Zeroizing::new(String::with_capacity(json.len()));
        let protected = text(signature.member("protected")?, "protected")?;
        token.extend([&protected, ".", &text(root.member("payload")?, "payload")?, "."]);
        token.push_str(&text(signature.member("signature")?, "signature")?);
        for disclosure in disclosures.map_or(&[][..], Node::elements) {
            token.extend(["~", &text(Some(disclosure), "disclosures")?]);
        }
        let header = heirloom_core::text::decode_base64(&protected).unwrap_or_default();
        if disclosures.is_some() || String::from_utf8_lossy(&header).contains(TYPE_SUFFIX) {
            token.push('~');
        }
        Ok(token)
    };
    signatures.iter().map(compact).collect()
}

fn text(member: Option<&Node<'_>>, name: &str) -> Result<Compact, Error> {
    let text =
        member.and_then(Node::text).map(Zeroizing::new).filter(|it| !it.contains(['.', '~']));
    text.ok_or_else(|| Error::unreadable(format!("its \"{name}\" is missing or not base64url")))
}
