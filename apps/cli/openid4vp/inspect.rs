//! What `heirloom inspect` says of a request or a response.

use heirloom::FileKind;
use heirloom::openid4vp::{AuthorizationRequest, Response};
use heirloom_core::text::{is_invisible, json_escapes};
use serde_json::Value;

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
    let mut summary: Value = serde_json::from_str(&summary).map_err(heirloom::Error::bug)?;
    let parts = ["credentials", "presentations"].map(|key| summary[key].take());
    print(&summary, &["kind", "verified"])?;
    for part in parts.iter().filter_map(Value::as_array).flatten() {
        output::line("")?;
        print(part, &["id", "format"])?;
    }
    Ok(())
}

/// A line for each member of `object` that says something, or for each of its elements.
fn print(object: &Value, first: &[&str]) -> Result<(), Failure> {
    let mut members = Vec::from_iter(object.as_object().into_iter().flatten());
    members.sort_by_key(|own| !first.contains(&&own.0[..]));
    for (name, value) in members {
        for own in value
            .as_array()
            .map_or(std::slice::from_ref(value), |all| all)
            .iter()
            .filter(|own| !own.is_null())
        {
            let mut own = own.clone();
            own.as_object_mut().into_iter().for_each(|all| all.retain(|_, it| !it.is_null()));
            let text = json_escapes(&output::plain(&own), is_invisible);
            output::line(format_args!("{:<17}{text}", name.replace('_', " ")))?;
        }
    }
    Ok(())
}
