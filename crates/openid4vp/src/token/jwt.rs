//! A `zk-jwt` token: JSON and a proof, each in base64url, with a dot between them.

use heirloom_credentials::transport::parse_json;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::Token;
use crate::Error;
use crate::json::{self, object, string};

const WHAT: &str = "the zk-jwt token";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a JSON object")]
struct Members {
    vct: Option<String>,
    timestamp: String,
    zk_system_id: String,
    attributes: Box<RawValue>,
}

pub(crate) fn write(token: &Token) -> String {
    let members = [
        ("timestamp", string(&token.time.to_string())),
        ("zkSystemId", string(&token.system_id)),
        ("attributes", token.attributes.to_string()),
    ];
    let head = object(token.credential_type.iter().map(|own| ("vct", string(own))).chain(members));
    format!("{}.{}", json::encode(head), json::encode(&token.proof))
}

pub(crate) fn read(text: &str) -> Result<Token, Error> {
    let (head, proof) =
        text.split_once('.').ok_or_else(|| Error::unreadable(format!("{WHAT} has no dot")))?;
    let members: Members = json::parse(WHAT, &json::decode_text(WHAT, head)?)?;
    Ok(Token {
        credential_type: members.vct,
        system_id: members.zk_system_id,
        time: members.timestamp.parse()?,
        attributes: parse_json(members.attributes.get())?,
        chain: Vec::new(),
        proof: json::decode(WHAT, proof)?,
    })
}
