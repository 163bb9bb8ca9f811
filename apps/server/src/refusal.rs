//! An HTTP error, in the shape of OAuth's.

use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use heirloom_core::{Error, ErrorKind};
use serde_json::json;

pub(crate) struct Refusal {
    status: StatusCode,
    code: &'static str,
    description: String,
}

impl Refusal {
    pub(crate) fn new(
        status: StatusCode,
        code: &'static str,
        description: impl Into<String>,
    ) -> Self {
        Self { status, code, description: description.into() }
    }

    pub(crate) fn invalid(description: impl Into<String>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, "invalid_request", description)
    }

    pub(crate) fn unavailable(description: impl Into<String>) -> Self {
        Self::new(StatusCode::SERVICE_UNAVAILABLE, "temporarily_unavailable", description)
    }

    pub(crate) fn busy() -> Self {
        let description = "too many responses wait to be checked; send this one again";
        Self::new(StatusCode::TOO_MANY_REQUESTS, "temporarily_unavailable", description)
    }

    /// One answer for a wrong secret too, so that it does not tell which requests exist.
    pub(crate) fn unknown() -> Self {
        Self::new(StatusCode::NOT_FOUND, "not_found", "there is no such request, or it has expired")
    }

    pub(crate) fn answered() -> Self {
        Self::new(StatusCode::CONFLICT, "already_answered", "this request has had its one response")
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        match error.kind() {
            ErrorKind::Internal => Self::unavailable(error.to_string()),
            _ => Self::invalid(error.to_string()),
        }
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let body = json!({"error": self.code, "error_description": self.description});
        let advice = match self.status {
            StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE => {
                Some([(header::RETRY_AFTER, "1")])
            }
            StatusCode::UNAUTHORIZED => Some([(header::WWW_AUTHENTICATE, "Bearer")]),
            _ => None,
        };
        (self.status, advice, crate::routes::json(body)).into_response()
    }
}
