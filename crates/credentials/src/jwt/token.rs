//! Reading a compact JWT or SD-JWT.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use zeroize::Zeroizing;

use super::claims::Claims;
use super::media_type;
use crate::error::quote;
use crate::format::{Answer, Document};
use crate::json::{Content, Node};
use crate::limits::{MAX_BYTES, require_at_most};
use crate::{Error, Format, HolderKind, Request};

pub(super) struct Token {
    pub(super) format: Format,
    algorithm: String,
    key_id: Option<String>,
    signature: Zeroizing<Vec<u8>>,
    pub(super) header_chars: usize,
    /// Where the header spells the suffix of an SD-JWT's type, in the format that proves it.
    pub(super) suffix: Option<usize>,
    /// The payload, whose `hashed` starts at the header; then each disclosure.
    pub(super) parts: Vec<Part>,
}

pub(super) struct Part {
    pub(super) hashed: Zeroizing<String>,
    pub(super) json: Zeroizing<String>,
}

/// Whether `bytes` starts as a token does: with base64url, then a dot.
pub(crate) fn recognises(bytes: &[u8]) -> bool {
    let is_base64 = |byte: &&u8| byte.is_ascii_alphanumeric() || b"-_=\r\n".contains(byte);
    bytes.trim_ascii().iter().find(|byte| !is_base64(byte)) == Some(&b'.')
}

pub(crate) fn parse(bytes: &[u8]) -> Result<Box<dyn Document>, Error> {
    // Lines may be wrapped, as in the RFCs.
    let mut text = Zeroizing::new(String::with_capacity(2 * bytes.len()));
    text.extend(
        bytes.iter().filter(|byte| !byte.is_ascii_whitespace()).map(|&byte| char::from(byte)),
    );
    require_at_most("the size of the credential", text.len(), MAX_BYTES)?;
    let mut parts = text.split('~');
    let jwt = parts.next().unwrap_or_default();
    let (header, payload, signature) = match jwt.split('.').collect::<Vec<_>>()[..] {
        [header, payload, signature] => (header, payload, signature),
        [_, _, _, _, _] => {
            return Err(Error::unsupported("the token is encrypted (JWE); decrypt it first"));
        }
        _ => {
            return Err(Error::unreadable(
                "a JWT has a header, a payload and a signature, between dots",
            ));
        }
    };
    let (algorithm, key_id, suffix) = read_header(&decode_text(header, "header")?)?;
    let format = match suffix {
        _ if jwt.len() == text.len() => Format::Jwt,
        Some(_) => Format::SdJwt,
        None => Format::UntypedSdJwt,
    };

    let signed = &jwt[..header.len() + 1 + payload.len()];
    let mut token = Token {
        format,
        algorithm,
        key_id,
        signature: decode(signature, "signature")?,
        header_chars: header.len(),
        suffix: suffix.filter(|_| format == Format::SdJwt),
        parts: vec![Part {
            hashed: signed.to_owned().into(),
            json: decode_text(payload, "payload")?,
        }],
    };
    // A last part with dots is a key-binding JWT for some earlier verifier.
    let mut disclosures: Vec<_> = parts.collect();
    disclosures.pop_if(|last| last.is_empty() || last.contains('.'));
    for disclosure in disclosures {
        let json = decode_text(disclosure, "disclosure")?;
        token.parts.push(Part { hashed: disclosure.to_owned().into(), json });
    }
    Claims::of(&token)?.validate()?;
    Ok(Box::new(token))
}

/// The algorithm, the key's name, and where the type has an SD-JWT's suffix.
fn read_header(json: &str) -> Result<(String, Option<String>, Option<usize>), Error> {
    let within = |error: Error| error.about("the token's header");
    let header = Node::parse_hidden(json).map_err(within)?;
    let member = |key| header.member(key).map_err(within);
    if !matches!(header.content, Content::Object(_)) {
        return Err(Error::unreadable("the token's header is not a JSON object"));
    }
    let algorithm = member("alg")?.and_then(Node::text);
    let algorithm =
        algorithm.ok_or_else(|| Error::unreadable("the token's header has no \"alg\""))?;
    if algorithm.eq_ignore_ascii_case("none") {
        return Err(Error::signature_rejected(format!(
            "the token is not signed: its \"alg\" is {}; ask the issuer for a signed one",
            quote(&algorithm)
        )));
    }
    if member("crit")?.is_some() {
        return Err(Error::unsupported("the token's header has critical extensions (\"crit\")"));
    }
    let suffix = member("typ")?.and_then(|name| media_type::find_suffix(json, name));
    Ok((algorithm, member("kid")?.and_then(Node::text), suffix))
}

pub(super) fn decode(chars: &str, what: &str) -> Result<Zeroizing<Vec<u8>>, Error> {
    let mut bytes = Zeroizing::new(Vec::with_capacity(chars.len() + 3));
    URL_SAFE_NO_PAD.decode_vec(chars, &mut bytes).map_err(|_| {
        Error::unreadable(format!("the token's {what} is not base64url without padding"))
    })?;
    Ok(bytes)
}

fn decode_text(chars: &str, what: &str) -> Result<Zeroizing<String>, Error> {
    let bytes = decode(chars, what)?;
    let text = std::str::from_utf8(&bytes).map(|text| text.to_owned().into());
    text.map_err(|_| Error::unreadable(format!("the token's {what} is not UTF-8")))
}

impl Document for Token {
    fn format(&self) -> Format {
        self.format
    }

    fn algorithm(&self) -> &str {
        &self.algorithm
    }

    fn key_id(&self) -> Option<&str> {
        self.key_id.as_deref()
    }

    fn signed_bytes(&self) -> &[u8] {
        self.parts[0].hashed.as_bytes()
    }

    fn signature(&self) -> &[u8] {
        &self.signature
    }

    fn answer(&self, request: &Request, holder: Option<HolderKind>) -> Result<Answer, Error> {
        super::answer::answer(self, request, holder)
    }
}
