//! The HTTP interface, which `openapi.json` describes.

use std::net::IpAddr;
use std::sync::Arc;

use axum::Router;
use axum::body::Body;
use axum::extract::{Path, Request, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, Uri, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use tokio::sync::Semaphore;

use crate::Config;
use crate::connections::{ORDERS, RESPONSES};
use crate::refusal::Refusal;
use crate::verifier::{Claimant, Verifier, digest};
use crate::workers::Workers;

const POLICY: &str = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; img-src 'self' data:; \
    base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

pub(crate) struct App {
    verifier: Arc<Verifier>,
    workers: Workers,
    token_digest: Option<[u8; 32]>,
}

/// The calls that wait for the database. One whose caller hangs up still holds its place.
static CALLS: Semaphore = Semaphore::const_new(256);

pub(crate) type Shared = State<Arc<App>>;

pub(crate) fn all(verifier: Arc<Verifier>, config: Config) -> Router {
    let token_digest = config.token.map(|own| digest(&own));
    let app = Arc::new(App { verifier, workers: Workers::new(config.workers), token_digest });
    let relying_party = Router::new()
        .route("/requests", post(create))
        .route("/requests/{id}", get(result).delete(remove))
        .route_layer(middleware::from_fn_with_state(app.clone(), authorise));
    // A wallet may be a page of any origin, and these calls bear no cookie.
    let wallet = Router::new()
        .route("/response", post(respond))
        .route("/request-objects/{id}", get(request_object))
        .route_layer(middleware::map_response(async |own: Response| {
            ([(header::ACCESS_CONTROL_ALLOW_ORIGIN, "*")], own)
        }));
    Router::new()
        .route("/health", get(health))
        .route("/openapi.json", get(async || json(include_str!("../openapi.json"))))
        .merge(relying_party)
        .merge(wallet)
        .merge(config.demo.map(|own| own.routes(&app.verifier.url)).unwrap_or_default())
        .fallback(async || Refusal::new(StatusCode::NOT_FOUND, "not_found", "see /openapi.json"))
        .layer(middleware::map_response(async |own: Response| {
            let headers = [
                (header::CACHE_CONTROL, "no-store"),
                (header::CONTENT_SECURITY_POLICY, POLICY),
                (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
            ];
            (headers, own)
        }))
        .with_state(app)
}

impl App {
    /// The database blocks, and the one thread that serves connections must not.
    pub(crate) async fn with<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Verifier) -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        let verifier = self.verifier.clone();
        let place = CALLS.try_acquire().map_err(|_| Refusal::unavailable("too many calls wait"))?;
        let outcome = tokio::task::spawn_blocking(move || (work(&verifier), place).0).await;
        outcome.map_err(|_| Refusal::unavailable("the call failed"))?
    }
}

pub(crate) fn json(body: impl ToString) -> Response {
    ([(header::CONTENT_TYPE, "application/json")], body.to_string()).into_response()
}

/// Whether a URL, or a host with its port, is this machine's.
pub(crate) fn is_local(text: &str) -> bool {
    let uri = text.parse::<Uri>().unwrap_or_default();
    let host = uri.host().unwrap_or_default();
    let is_loopback =
        host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok_and(|own| own.is_loopback());
    (host == "localhost" || is_loopback)
        && matches!(uri.scheme_str(), None | Some("http" | "https"))
}

fn text<'h>(headers: &'h HeaderMap, name: &str) -> Option<&'h str> {
    headers.get(name).map(|own| HeaderValue::to_str(own).unwrap_or_default())
}

async fn authorise(State(app): Shared, request: Request, next: Next) -> Result<Response, Refusal> {
    let headers = request.headers();
    let bearer = text(headers, "authorization").and_then(|own| own.split_once(' '));
    let bearer = bearer.filter(|own| own.0.eq_ignore_ascii_case("bearer")).map(|own| digest(own.1));
    let is_proxied = ["forwarded", "x-forwarded-for"].iter().any(|&own| headers.contains_key(own));
    let is_allowed = match app.token_digest {
        Some(token) => bearer == Some(token),
        // Other sites' pages can reach loopback through the user's browser, but not under a local name.
        None => {
            !is_proxied
                && ["host", "origin"].iter().all(|own| text(headers, own).is_none_or(is_local))
        }
    };
    if !is_allowed {
        let description =
            "this call needs the server's token, or a server without one needs a local caller";
        return Err(Refusal::new(StatusCode::UNAUTHORIZED, "invalid_token", description));
    }
    Ok(next.run(request).await)
}

async fn create(State(app): Shared, body: Body) -> Result<impl IntoResponse, Refusal> {
    let (order, _share) = ORDERS.read(body).await?;
    Ok((StatusCode::CREATED, json(app.with(move |own| own.create(&order)).await?)))
}

fn claimant(id: String, headers: &HeaderMap) -> Claimant {
    let [secret, response_code] = ["heirloom-secret", "heirloom-response-code"]
        .map(|own| text(headers, own).unwrap_or_default().to_owned());
    Claimant { id, secret, response_code }
}

pub(crate) async fn result(
    State(app): Shared,
    Path(id): Path<String>,
    headers: HeaderMap,
) -> Result<Response, Refusal> {
    app.with(move |own| own.result(&claimant(id, &headers))).await.map(json)
}

async fn remove(
    State(app): Shared,
    Path(id): Path<String>,
    headers: HeaderMap,
) -> Result<StatusCode, Refusal> {
    app.with(move |own| own.remove(&claimant(id, &headers))).await.map(|()| StatusCode::NO_CONTENT)
}

async fn request_object(
    State(app): Shared,
    Path(id): Path<String>,
) -> Result<impl IntoResponse, Refusal> {
    let object = app.with(move |own| own.request_object(&id)).await?;
    Ok(([(header::CONTENT_TYPE, "application/oauth-authz-req+jwt")], object))
}

async fn respond(State(app): Shared, body: Body) -> Result<Response, Refusal> {
    let (body, share) = RESPONSES.read(body).await?;
    let bytes = body.len();
    // Only an answer to a request that is open gets a place in the queue.
    let found = app.with(move |own| {
        let response = heirloom_openid4vp::Response::parse(&body)?;
        let id = response.key_id().or(response.state().map(str::to_owned));
        let id = id.ok_or_else(|| Refusal::invalid("the response has no state, and no kid"))?;
        own.open(&id).map(|_| (id, response, share))
    });
    let ((id, response, share), verifier) = (found.await?, app.verifier.clone());
    let judge = move |room: &_| {
        let _share = share;
        verifier.judge(&id, &response, bytes, room)
    };
    app.workers.run(judge).await.map(json)
}

async fn health(State(app): Shared) -> Result<Response, Refusal> {
    app.with(|own| Ok(own.health()?)).await.map(|()| json(r#"{"status":"ok"}"#))
}
