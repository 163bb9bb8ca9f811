//! Reading a compact JWT or SD-JWT.

use base64::Engine;
use base64::engine::general_purpose::{URL_SAFE_NO_PAD, URL_SAFE_PAD_INDIFFERENT};
use heirloom_circuits::HashFunction;
use heirloom_claims::json::{NUMBER_CHARS, floor_of};
use heirloom_claims::limits::{MAX_BYTES, require_at_most};
use heirloom_claims::{Room, Witness};
use heirloom_core::PublicKey;
use heirloom_core::text::quote;
use zeroize::Zeroizing;

use super::claims::{Claims, Entry};
use super::serialization::require_few_values;
use super::{DIGEST_ALGORITHM, DIGEST_NAMES, ENTRY, FOREVER, STATUS, TYPE_SUFFIX, holder};
use crate::formats::{Candidate, Document, Layout, digest_of};
use crate::json::{Content, Node};
use crate::status::{Kind, Reference};
use crate::{Error, Format, Path, Step, Value};

const MAX_DISCLOSURES: usize = 1 << 14;

pub(crate) struct Token {
    pub(super) format: Format,
    algorithm: String,
    key_id: Option<String>,
    signature: Zeroizing<Vec<u8>>,
    pub(super) digest: HashFunction,
    pub(super) header_chars: usize,
    /// How long the spelling of an SD-JWT's `typ` is.
    pub(super) type_bytes: usize,
    /// The payload, whose `hashed` starts at the header; then each disclosure.
    pub(super) parts: Vec<Part>,
}

pub(super) struct Part {
    pub(super) hashed: Zeroizing<String>,
    pub(super) json: Zeroizing<String>,
    /// A disclosure's, in base64url without padding.
    pub(super) digest: String,
}

pub(super) fn parse(text: &str) -> Result<Box<dyn Document>, Error> {
    require_at_most("the number of disclosures", text.matches('~').count(), MAX_DISCLOSURES)?;
    let mut parts = text.split('~');
    let jwt = parts.next().unwrap_or_default();
    let (header, payload, signature) = match jwt.splitn(6, '.').collect::<Vec<_>>()[..] {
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
    let signed = &jwt[..header.len() + 1 + payload.len()];
    require_at_most("the size of what the issuer signed", signed.len(), MAX_BYTES)?;
    let (algorithm, key_id, suffix) = read_header(&decode_text(header, "header")?)?;
    let format = match suffix {
        _ if jwt.len() == text.len() => Format::Jwt,
        Some(_) => Format::SdJwt,
        None => Format::UntypedSdJwt,
    };

    let json = decode_text(payload, "payload")?;
    let digest = if format.is_sd_jwt() { digest_algorithm(&json)? } else { HashFunction::Sha256 };
    let mut token = Token {
        format,
        algorithm,
        key_id,
        signature: decode(signature, "signature")?,
        digest,
        header_chars: header.len(),
        type_bytes: suffix.unwrap_or(0),
        parts: vec![Part { hashed: signed.to_owned().into(), json, digest: String::new() }],
    };
    // A last part with dots is a key-binding JWT for some earlier verifier.
    let mut disclosures: Vec<_> = parts.collect();
    disclosures.pop_if(|last| last.is_empty() || last.contains('.'));
    for disclosure in disclosures {
        let json = decode_text(disclosure, "disclosure")?;
        let digest = URL_SAFE_NO_PAD.encode(digest_of(digest, disclosure.as_bytes()));
        token.parts.push(Part { hashed: disclosure.to_owned().into(), json, digest });
    }
    require_few_values(token.parts.iter().map(|part| &part.json[..]))?;
    Claims::of(&token)?.validate()?;
    Ok(Box::new(token))
}

fn digest_algorithm(payload: &str) -> Result<HashFunction, Error> {
    let root = Node::parse_hidden(payload).map_err(|error| error.about("the token's payload"))?;
    let name = root.member(DIGEST_ALGORITHM)?.map_or(DIGEST_NAMES[0].0, |own| own.spelling);
    let known = DIGEST_NAMES.into_iter().find(|&(own, _)| own == name);
    known.map(|(_, function)| function).ok_or_else(|| {
        let (name, known) =
            (quote(name.trim_matches('"')), DIGEST_NAMES.map(|own| own.0).join(", "));
        Error::unsupported(format!(
            "disclosures hashed with {name} are not supported, only {known}"
        ))
    })
}

/// The algorithm, the key's name, and the length of a type with an SD-JWT's suffix.
pub(super) fn read_header(json: &str) -> Result<(String, Option<String>, Option<usize>), Error> {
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

/// The certificates in a header's `x5c`.
pub(super) fn chain_in(header: &Node<'_>) -> Result<Vec<Vec<u8>>, Error> {
    let decode = |own: &Node<'_>| Some(heirloom_core::text::decode_base64(&own.text()?)?.to_vec());
    let all = header.member("x5c")?.map_or(&[][..], Node::elements).iter().map(decode);
    all.collect::<Option<_>>()
        .ok_or_else(|| Error::unreadable("the token's \"x5c\" is not a list of base64"))
}

pub(super) fn decode(chars: &str, what: &str) -> Result<Zeroizing<Vec<u8>>, Error> {
    let mut bytes = Zeroizing::new(Vec::with_capacity(chars.len() + 3));
    URL_SAFE_PAD_INDIFFERENT
        .decode_vec(chars, &mut bytes)
        .map_err(|_| Error::unreadable(format!("the token's {what} is not base64url")))?;
    Ok(bytes)
}

pub(super) fn decode_text(chars: &str, what: &str) -> Result<Zeroizing<String>, Error> {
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
            let number =
                Value::number(entry.value.node.spelling).and(floor_of(entry.value.node.spelling));
            number.map(|(floor, has_fraction)| Some(floor + i128::from(has_fraction))).ok_or_else(|| {
                Error::unsupported(format!(
                    "the token's \"{name}\" must be a number below 10^30 of at most {NUMBER_CHARS} characters"
                ))
            })
        };
        Ok([date("nbf")?.unwrap_or(0), date("exp")?.map_or(FOREVER.into(), |end| end - 1)])
    }

    fn digest(&self) -> Result<HashFunction, Error> {
        Ok(self.digest)
    }

    fn holder_key(&self) -> Result<Option<PublicKey>, Error> {
        holder::named_key(&Claims::of(self)?)
    }

    fn chain(&self) -> Result<Vec<Vec<u8>>, Error> {
        let header = decode_text(&self.parts[0].hashed[..self.header_chars], "header")?;
        chain_in(&Node::parse_hidden(&header)?)
    }

    fn status(&self, _: Kind) -> Result<Option<Reference>, Error> {
        let [index, uri] = ENTRY.map(|key| self.value(&Path::from(STATUS).key(key)));
        match (index, uri) {
            (Err(error), _) | (_, Err(error)) if error.is_rejection() => Ok(None),
            (index, uri) => Reference::new(Kind::Index, &uri?, &index?).map(Some),
        }
    }

    fn commits_to(&self, key: &PublicKey) -> bool {
        self.format == Format::Jwt
            && Claims::of(self).is_ok_and(|all| holder::commits_to(&all, key))
    }

    fn value(&self, path: &Path) -> Result<Value, Error> {
        let claims = Claims::of(self)?;
        claims.value(claims.find(path)?).map_err(|error| error.about(path))
    }

    fn candidates(&self, path: &Path, _: Room) -> Result<Vec<Candidate>, Error> {
        let claims = Claims::of(self)?;
        // No test looks inside a container, so any one stands for it.
        let scalar = |node: &Node<'_>| match node.content {
            Content::Scalar => node.to_value().map_err(|error| error.about(path)),
            _ => Ok(Value::Array(Vec::new())),
        };
        let hashed = |entry: &Entry<'_>| {
            entry.digest.map_or(0, |_| self.parts[entry.value.part].hashed.len())
        };
        let candidate = |route: &Vec<Entry<'_>>| {
            let value = scalar(route.last()?.value.node);
            Some(Candidate { value, hashed_bytes: route.iter().map(hashed).sum() })
        };
        Ok(claims.routes(path)?.iter().filter_map(candidate).collect())
    }

    fn witness(&self, layout: &Layout, choices: &[Option<usize>]) -> Result<Witness, Error> {
        super::witness::gather(self, layout, choices)
    }
}
