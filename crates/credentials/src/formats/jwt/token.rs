//! Reading a compact JWT or SD-JWT.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use heirloom_claims::json::{NUMBER_CHARS, QUOTED_CHARS};
use heirloom_claims::limits::{MAX_BYTES, require_at_most};
use heirloom_claims::{Among, Witness};
use heirloom_core::text::quote;
use heirloom_engine::Curve;
use zeroize::Zeroizing;

use super::claims::{Claims, Spot};
use super::{FOREVER, TYPE_SUFFIX, jwk_form};
use crate::formats::{Candidates, Document, Layout, other_holder_key};
use crate::json::{Content, Node};
use crate::{Error, Format, Path, Step, Value};

pub(crate) struct Token {
    pub(super) format: Format,
    algorithm: String,
    key_id: Option<String>,
    signature: Zeroizing<Vec<u8>>,
    pub(super) header_chars: usize,
    /// How long the spelling of an SD-JWT's `typ` is.
    pub(super) type_bytes: usize,
    /// The payload, whose `hashed` starts at the header; then each disclosure.
    pub(super) parts: Vec<Part>,
}

pub(super) struct Part {
    pub(super) hashed: Zeroizing<String>,
    pub(super) json: Zeroizing<String>,
}

/// Whether `bytes` starts as a token does: with base64url, then a dot.
pub(super) fn recognises(bytes: &[u8]) -> bool {
    let is_base64 = |byte: &&u8| byte.is_ascii_alphanumeric() || b"-_=\r\n".contains(byte);
    bytes.trim_ascii().iter().find(|byte| !is_base64(byte)) == Some(&b'.')
}

pub(super) fn parse(bytes: &[u8]) -> Result<Box<dyn Document>, Error> {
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
        type_bytes: suffix.unwrap_or(0),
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

/// The algorithm, the key's name, and the length of a type with an SD-JWT's suffix.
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
    let suffix =
        member("typ")?.filter(|name| name.text().is_some_and(|text| text.ends_with(TYPE_SUFFIX)));
    let suffix = suffix.map(|name| name.spelling.len());
    Ok((algorithm, member("kid")?.and_then(Node::text), suffix))
}

fn decode(chars: &str, what: &str) -> Result<Zeroizing<Vec<u8>>, Error> {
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

    /// The circuit sees only the dates in the payload, but those in a disclosure count as well.
    fn period(&self) -> Result<[i128; 2], Error> {
        let claims = Claims::of(self)?;
        let date = |name: &str| {
            let Some(entry) = claims.entry(claims.root(), &Step::Key(name.to_owned()))? else {
                return Ok(None);
            };
            let spelling = entry.value.node.spelling;
            let whole = spelling.split('.').next().and_then(|whole| whole.parse::<i128>().ok());
            let is_plain = spelling.len() <= NUMBER_CHARS && !spelling.contains(['e', 'E']);
            let date =
                whole.filter(|_| is_plain).map(|whole| Some((whole, spelling.contains('.'))));
            date.ok_or_else(|| {
                Error::unsupported(format!(
                    "the token's \"{name}\" must be a number of at most {NUMBER_CHARS} characters, \
                     without an exponent"
                ))
            })
        };
        let first =
            date("nbf")?.map_or(0, |(start, has_fraction)| start + i128::from(has_fraction));
        Ok([first, date("exp")?.map_or(FOREVER.into(), |(end, _)| end - 1)])
    }

    fn holder_key(&self, curve: Curve) -> Result<Zeroizing<Vec<u8>>, Error> {
        let (claims, (curve_name, coordinates)) = (Claims::of(self)?, jwk_form(curve));
        let spelling = |name| {
            let member =
                |spot: Option<_>, key| spot.map_or(Ok(None), |spot: Spot<'_>| spot.visible(key));
            let found = ["cnf", "jwk", name].into_iter().try_fold(Some(claims.root()), member);
            found.map(|spot| spot.map(|spot| spot.node.spelling))
        };
        match spelling("crv")? {
            Some(name) if name == curve_name => {}
            Some(name) => return Err(other_holder_key(curve, &quote(name.trim_matches('"')))),
            None if spelling("kty")? == Some("\"RSA\"") => {
                return Err(other_holder_key(curve, "RSA"));
            }
            None => {
                return Err(Error::request_not_met(
                    "the request needs holder binding, but the credential has no holder key (cnf.jwk)",
                ));
            }
        }
        let mut key = Zeroizing::new(Vec::with_capacity(64));
        for coordinate in coordinates {
            let chars =
                spelling(coordinate)?.filter(|s| s.len() == QUOTED_CHARS && s.starts_with('"'));
            let chars = chars.ok_or_else(|| {
                Error::unsupported("each coordinate in cnf.jwk must be 43 characters of base64url, without escapes")
            })?;
            key.extend_from_slice(&decode(chars.trim_matches('"'), "holder key")?);
        }
        Ok(key)
    }

    fn value(&self, path: &Path) -> Result<Value, Error> {
        let claims = Claims::of(self)?;
        claims.value(claims.find(path)?).map_err(|error| error.about(path))
    }

    fn candidates(&self, path: &Path, among: Among) -> Result<Option<Candidates>, Error> {
        let claims = Claims::of(self)?;
        // No test looks inside a container, so any one stands for it.
        let scalar = |spot: Spot<'_>| match spot.node.content {
            Content::Scalar => spot.node.to_value().map_err(|error| error.about(path)),
            _ => Ok(Value::Array(Vec::new())),
        };
        let spot = claims.find(path)?;
        Ok(match (among, &spot.node.content) {
            (Among::Elements, Content::Array(_)) => Some(
                claims
                    .elements(spot)?
                    .into_iter()
                    .flatten()
                    .map(|entry| scalar(entry.value))
                    .collect(),
            ),
            (Among::Elements, _) => None,
            _ => Some(vec![scalar(spot)]),
        })
    }

    fn witness(&self, layout: &Layout, choices: &[usize]) -> Result<Witness, Error> {
        super::witness::gather(self, layout, choices)
    }
}
