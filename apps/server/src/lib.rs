//! The OpenID4VP verifier behind `heirloom serve`. It is no library for other programs.
//!
//! | Module | Its job |
//! |---|---|
//! | `verifier` | Making a request, and judging its one response |
//! | `store` | Requests and results, in SQLite |
//! | `lists` | Status lists, kept fresh |
//! | `routes`, `connections`, `workers` | HTTP, and the bounds on what strangers can cause |
//! | `demo` | The shop and the wallet |

mod connections;
mod demo;
mod lists;
mod refusal;
mod routes;
mod store;
mod verifier;
mod workers;

use std::net::{SocketAddr, TcpListener};
use std::num::NonZero;
use std::path::PathBuf;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use heirloom_core::{Error, PrivateKey, Time};
use heirloom_credentials::Trust;
use zeroize::Zeroizing;

pub use self::demo::Demo;
pub use self::lists::Source;
use self::verifier::Verifier;

const MIN_TOKEN_BYTES: usize = 16;

/// How the server is run.
pub struct Config {
    /// The address to listen on.
    pub listen: SocketAddr,
    /// Where wallets reach it, if not at that address.
    pub public_url: Option<String>,
    /// What the relying party's calls must bear. Only a server that is all local may have none.
    pub token: Option<Zeroizing<String>>,
    /// The folder of the database. Without one, it is in memory.
    pub data: Option<PathBuf>,
    /// The issuers' keys or roots.
    pub trust: Trust,
    /// Where its status lists come from.
    pub lists: Vec<Source>,
    /// How often those are read again.
    pub refresh: Duration,
    /// The key that signs requests, and its certificates in PEM.
    pub signer: Option<(PrivateKey, Vec<u8>)>,
    /// The most bytes that a presentation's circuit may hash.
    pub max_capacity: usize,
    /// How many responses are checked at once.
    pub workers: NonZero<usize>,
    /// The time at which its clock starts, in place of the system's.
    pub now: Option<Time>,
    /// The pages to serve beside it.
    pub demo: Option<Demo>,
    /// Takes each message for the operator. None holds anything from a request or a response.
    pub log: fn(&str),
}

/// Serves until the process ends. Nothing is lost if it is killed.
///
/// # Errors
///
/// If it cannot start.
pub fn serve(mut config: Config) -> Result<(), Error> {
    let public_url = config.public_url.take().map(|own| own.trim_end_matches('/').to_owned());
    let is_local =
        config.listen.ip().is_loopback() && public_url.as_deref().is_none_or(routes::is_local);
    match &config.token {
        None if !is_local => {
            return Err(Error::invalid_options(
                "a server that others can reach needs a token for the relying party's calls",
            ));
        }
        Some(token)
            if token.len() < MIN_TOKEN_BYTES
                || !token.bytes().all(|own| own.is_ascii_graphic()) =>
        {
            return Err(Error::invalid_options(format!(
                "the token must have {MIN_TOKEN_BYTES} characters or more, all of printable ASCII"
            )));
        }
        _ => {}
    }
    let unbound =
        |cause| Error::invalid_options(format!("cannot listen on {}: {cause}", config.listen));
    let listener = TcpListener::bind(config.listen).map_err(unbound)?;
    let address = listener.local_addr().map_err(unbound)?;
    let host = if address.ip().is_unspecified() {
        format!("localhost:{}", address.port())
    } else {
        address.to_string()
    };
    let url = public_url.unwrap_or_else(|| format!("http://{host}"));

    let verifier = Arc::new(Verifier::new(&mut config, url.clone())?);
    repeat(Duration::from_secs(1), &verifier, config.log, Verifier::sweep);
    repeat(config.refresh, &verifier, config.log, |own| own.lists.refresh());
    let log = config.log;
    let routes = routes::all(verifier, config);
    log(&format!("listening on http://{host}"));
    connections::accept(listener, routes).map_err(system)
}

fn repeat(
    period: Duration,
    verifier: &Arc<Verifier>,
    log: fn(&str),
    job: fn(&Verifier) -> Result<(), Error>,
) {
    let verifier = verifier.clone();
    thread::spawn(move || {
        loop {
            thread::sleep(period);
            job(&verifier).unwrap_or_else(|error| log(&error.to_string()));
        }
    });
}

fn system(cause: impl std::fmt::Display) -> Error {
    Error::internal(cause.to_string())
}
