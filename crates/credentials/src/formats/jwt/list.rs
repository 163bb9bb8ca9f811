//! A Token Status List as a JWT.

use heirloom_claims::json::floor_of;

use super::serialization::require_few_values;
use super::token::{chain_in, decode, decode_text, read_header};
use crate::json::Node;
use crate::status::{Content, Served, lacks};
use crate::{Error, Value};

const TYPE: &str = "statuslist+jwt";

pub(in crate::formats) fn parse(bytes: &[u8]) -> Option<Result<Vec<Served>, Error>> {
    let text =
        str::from_utf8(bytes).ok().filter(|text| text.starts_with("ey") && text.contains('.'))?;
    Some(read(text.split_whitespace().collect()).map(|own| vec![own]))
}

fn read(mut signed: String) -> Result<Served, Error> {
    let [header, payload, signature] = Vec::from_iter(signed.splitn(4, '.'))[..] else {
        return Err(Error::unreadable(
            "a JWT has a header, a payload and a signature, between dots",
        ));
    };
    let (length, signature) =
        (header.len() + 1 + payload.len(), decode(signature, "signature")?.to_vec());
    let (header, payload) = (decode_text(header, "header")?, decode_text(payload, "payload")?);
    require_few_values([&header[..], &payload].into_iter())?;
    let (algorithm, key_id, _) = read_header(&header)?;
    let (header, payload) = (Node::parse(&header)?, Node::parse(&payload)?);
    let named = header.member("typ")?.and_then(Node::text).unwrap_or_default().to_ascii_lowercase();
    if named.strip_prefix("application/").unwrap_or(&named) != TYPE {
        return Err(Error::unreadable(format!(
            "the token is no status list: its \"typ\" is not {TYPE}"
        )));
    }

    let text =
        |object: &Node<'_>, key| object.member(key)?.and_then(Node::text).ok_or_else(|| lacks(key));
    let number = |object: &Node<'_>, key| {
        let floor = |own: &Node<'_>| Value::number(own.spelling).and(floor_of(own.spelling));
        object.member(key)?.map(|own| Ok(floor(own).ok_or_else(|| lacks(key))?.0)).transpose()
    };
    let list = payload.member("status_list")?.ok_or_else(|| lacks("status_list"))?;
    let (bits, compressed) = (number(list, "bits")?, decode(&text(list, "lst")?, "list")?);
    signed.truncate(length);
    Ok(Served {
        content: Content::packed(text(&payload, "sub")?, bits, &compressed)?,
        issued_at: number(&payload, "iat")?.ok_or_else(|| lacks("iat"))?,
        not_before: number(&payload, "nbf")?,
        expiry: number(&payload, "exp")?,
        signed: signed.into(),
        signature,
        algorithm: algorithm.parse()?,
        key_id,
        chain: chain_in(&header)?,
    })
}
