//! What `heirloom inspect` says of a request or a response.

use heirloom::openid4vp::{AuthorizationRequest, Response};
use heirloom::{ClaimValue as Value, FileKind};
use heirloom_core::text::{is_invisible, json_escapes};
use heirloom_credentials::transport::parse_json;

use crate::support::{Failure, output};

/// Whether it is worth explaining what is wrong with `bytes` as a request or a response.
pub(crate) fn resembles(bytes: &[u8]) -> bool {
    let text = heirloom_core::text::decode(bytes);
    let names = ["dcql_query", "request_uri", "vp_token", "credentials", "docRequests"];
    let is_read = || {
        AuthorizationRequest::parse(bytes).is_ok()
            || Response::parse(bytes).is_ok_and(|own| own.summary().is_ok())
    };
    FileKind::of(bytes).is_err() && (names.iter().any(|own| text.contains(own)) || is_read())
}

pub(crate) fn run(bytes: &[u8], as_json: bool) -> Result<(), Failure> {
    let response = Response::parse(bytes).map(|own| own.summary());
    let (kind, summary) = match (AuthorizationRequest::parse(bytes), response) {
        (Ok(request), _) => ("OpenID4VP request", request.summary()),
        (_, Ok(Ok(summary))) => ("OpenID4VP response", summary),
        // Any CBOR passes for a response at first, so there the request's fault is the likelier.
        (_, Ok(Err(error))) if bytes.is_ascii() => return Err(error.into()),
        (Err(error), _) => return Err(error.into()),
    };
    let summary = format!(r#"{{"kind":"{kind}","verified":false,{}"#, &summary[1..]);
    if as_json {
        return output::json_text(&summary);
    }
    print(&parse_json(&summary)?)
}

/// A line for each member that says something, or for each of its elements; then the same for its parts.
fn print(object: &Value) -> Result<(), Failure> {
    let is_part = |name: &str| ["credentials", "presentations"].contains(&name);
    let Value::Object(members) = object else { return Ok(()) };
    let mut members = Vec::from_iter(members);
    members
        .sort_by_key(|(name, _)| (is_part(name), !["id", "kind", "verified"].contains(&&name[..])));
    for (name, value) in members {
        for own in value.as_array().unwrap_or(std::slice::from_ref(value)) {
            let text = match own.clone() {
                _ if is_part(name) => {
                    output::line("").and_then(|()| print(own))?;
                    continue;
                }
                Value::Null => continue,
                Value::Text(text) => json_escapes(&text, is_invisible),
                Value::Object(mut all) if name == "claims" => {
                    all.retain(|_, it| *it != Value::Null);
                    Value::Object(all).to_string()
                }
                other => other.to_string(),
            };
            output::line(format_args!("{:<17}{text}", name.replace('_', " ")))?;
        }
    }
    Ok(())
}
