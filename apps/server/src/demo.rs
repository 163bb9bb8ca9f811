//! A shop that asks for an age, and a wallet with specimen licences that proves it in the browser.

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::sync::Arc;

use axum::Router;
use axum::body::Bytes;
use axum::extract::{Request, State};
use axum::http::{StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use heirloom_core::{Error, Time};
use heirloom_credentials::Trust;
use serde_json::{Value, json};

use crate::routes::{self, App, Shared};

const ROOT: &[u8] = include_bytes!("../specimens/root.pem");
const LIST: &[u8] = include_bytes!("../specimens/status.jwt");
const LICENCE: &str = "org.iso.18013.5.1";
const AGE: i64 = 18;

macro_rules! files {
    ($($path:literal,)+) => { [$((concat!("/", $path), &include_bytes!(concat!("../", $path))[..]),)+] };
}

/// The pages, and the WebAssembly package that they load.
pub struct Demo(HashMap<String, Bytes>);

impl Demo {
    /// `None` unless `package` is the `dist` folder of the built npm package.
    pub fn new(package: &Path) -> Option<Self> {
        let own = files![
            "page/index.html",
            "page/page.css",
            "page/page.js",
            "page/shop.js",
            "page/wallet.js",
            "specimens/adult.mdoc",
            "specimens/holder.jwk",
            "specimens/minor.mdoc",
            "specimens/revoked.mdoc",
            "specimens/root.pem",
            "specimens/status.jwt",
        ];
        let mut files = HashMap::from(
            own.map(|(path, bytes)| (path.replace("/page/index.html", "/"), bytes.into())),
        );
        for entry in fs::read_dir(package).ok()?.flatten() {
            let name = entry.file_name().into_string().unwrap_or_default();
            let is_plain =
                name.bytes().all(|own| own.is_ascii_alphanumeric() || b"._".contains(&own));
            if is_plain && (name.ends_with(".js") || name.ends_with(".wasm")) {
                files.insert(format!("/heirloom/{name}"), fs::read(entry.path()).ok()?.into());
            }
        }
        let has = |name| files.contains_key(&format!("/heirloom/{name}"));
        ["native_bg.wasm", "openid4vp.js"].into_iter().all(has).then_some(Self(files))
    }

    /// The specimens' root and its list. Their private keys are public.
    ///
    /// # Errors
    ///
    /// If the specimens are damaged.
    pub fn trust() -> Result<Trust, Error> {
        Trust::roots(ROOT)?.with_status(LIST)
    }

    pub(crate) fn routes(self, url: &str) -> Router<Arc<App>> {
        let shop = Router::new()
            .route("/shop/orders", post(order))
            .route("/shop/orders/{id}", get(routes::result));
        let files = self.0.into_iter().fold(shop, |router, (path, bytes)| {
            let kind = match path.rsplit_once('.').map(|own| own.1) {
                None => "text/html; charset=utf-8",
                Some("css") => "text/css; charset=utf-8",
                Some("js") => "text/javascript; charset=utf-8",
                Some("wasm") => "application/wasm",
                Some(_) => "application/octet-stream",
            };
            router.route(&path, get(async move || ([(header::CONTENT_TYPE, kind)], bytes)))
        });
        files.route_layer(middleware::from_fn_with_state(url.to_owned(), redirect))
    }
}

/// The wallet posts to the server's own `url`, so its page cannot be under another name for loopback.
async fn redirect(State(url): State<String>, request: Request, next: Next) -> Response {
    let host =
        request.headers().get(header::HOST).and_then(|own| own.to_str().ok()).unwrap_or_default();
    if request.uri() == "/"
        && routes::is_local(host)
        && routes::is_local(&url)
        && !url.ends_with(host)
    {
        return Redirect::temporary(&url).into_response();
    }
    next.run(request).await
}

/// What a shop's own server would do, since a page must not choose what is asked.
async fn order(State(app): Shared) -> impl IntoResponse {
    let created = app.with(|own| own.create(age_check(own.now()?).to_string().as_bytes())).await;
    created.map(|own| (StatusCode::CREATED, routes::json(own)))
}

fn age_check(now: Time) -> Value {
    let (year, day) = (now.digits() / 10i64.pow(10), now.digits() / 10i64.pow(6) % 10_000);
    // Eighteen years before a leap year there was no 29 February.
    let day = if day == 229 { 228 } else { day };
    let born_by = format!("{:04}-{:02}-{:02}", year - AGE, day / 100, day % 100);
    let params = json!({
        "require": [{"path": [LICENCE, "birth_date"], "op": "<=", "value": born_by}],
        "not_revoked": true,
    });
    let licence = json!({
        "id": "licence",
        "format": "mso_mdoc_zk",
        "meta": {
            "doctype_value": "org.iso.18013.5.1.mDL",
            "zk_system_type": [{"zkSystemId": "age", "system": heirloom_openid4vp::SYSTEM, "params": params}],
        },
        "claims": [{"path": [LICENCE, "given_name"], "intent_to_retain": false}],
    });
    // In the clear, so that the page can show a replay under another request.
    json!({"dcql_query": {"credentials": [licence]}, "response_mode": "direct_post"})
}
