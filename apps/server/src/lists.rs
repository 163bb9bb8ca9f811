//! The status lists that the configuration names. Nothing else is ever fetched.

use std::convert::Infallible;
use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use heirloom_core::Error;
use heirloom_core::text::escape;
use heirloom_credentials::Trust;
use ureq::tls::TlsConfig;

/// After so many periods without a reading, the lists may hide a revocation for too long.
const MISSED_READINGS: u32 = 12;
const TYPES: &str = "application/statuslist+jwt, application/statuslist+cwt, */*;q=0.5";

/// Where a list comes from.
#[derive(Clone)]
pub enum Source {
    /// A file, which may be replaced while the server runs.
    File(PathBuf),
    /// An `http` or `https` URL.
    Url(String),
}

pub(crate) struct Lists {
    anchors: Trust,
    sources: Vec<Source>,
    lifetime: Duration,
    /// With the time of its reading.
    current: Mutex<(Trust, Instant)>,
}

impl FromStr for Source {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        let is_url = text.starts_with("https://") || text.starts_with("http://");
        Ok(if is_url { Self::Url(text.into()) } else { Self::File(text.into()) })
    }
}

impl Source {
    fn read(&self) -> io::Result<Vec<u8>> {
        let reader: Box<dyn Read> = match self {
            Self::File(path) => Box::new(File::open(path)?),
            Self::Url(url) => {
                #[allow(
                    deprecated,
                    reason = "lists are public and signed, and the other provider is far larger"
                )]
                let provider = Arc::new(rustls::crypto::ring::default_provider());
                let request = ureq::get(url).header("Accept", TYPES).config();
                let request = request
                    .tls_config(
                        TlsConfig::builder().unversioned_rustls_crypto_provider(provider).build(),
                    )
                    .timeout_global(Some(Duration::from_secs(30)))
                    // A redirect would lead to a URL that nobody configured.
                    .max_redirects(0);
                let response = request.build().call().map_err(ureq::Error::into_io)?;
                if response.status().is_redirection() {
                    return Err(io::Error::other("it redirects; name the URL that it leads to"));
                }
                Box::new(response.into_body().into_reader())
            }
        };
        let mut bytes = Vec::new();
        reader.take(Trust::MAX_INPUT_BYTES as u64 + 1).read_to_end(&mut bytes).map(|_| bytes)
    }

    fn name(&self) -> String {
        match self {
            Self::File(path) => escape(&path.to_string_lossy()),
            // It may hold a password, before its host or in its query.
            Self::Url(url) => url.parse::<ureq::http::Uri>().map_or("a list's URL".into(), |own| {
                escape(&[own.host().unwrap_or_default(), own.path()].concat())
            }),
        }
    }
}

impl Lists {
    pub(crate) fn new(
        anchors: Trust,
        sources: Vec<Source>,
        period: Duration,
    ) -> Result<Self, Error> {
        let current = Mutex::new((anchors.clone(), Instant::now()));
        let lists = Self { anchors, sources, lifetime: period * MISSED_READINGS, current };
        lists.refresh().map(|()| lists)
    }

    /// Takes all of them anew, or keeps the ones that it has.
    pub(crate) fn refresh(&self) -> Result<(), Error> {
        let trust = self.sources.iter().try_fold(self.anchors.clone(), |trust, source| {
            let bytes = source
                .read()
                .map_err(|cause| Error::unreadable(format!("cannot read the list: {cause}")));
            bytes
                .and_then(|own| trust.with_status(&own))
                .map_err(|error| error.about(source.name()))
        })?;
        *self.current.lock().unwrap_or_else(PoisonError::into_inner) = (trust, Instant::now());
        Ok(())
    }

    pub(crate) fn trust(&self) -> Result<Trust, Error> {
        let (trust, read_at) = self.current.lock().unwrap_or_else(PoisonError::into_inner).clone();
        if read_at.elapsed() > self.lifetime {
            return Err(Error::internal("the status lists are stale, since they cannot be read"));
        }
        Ok(trust)
    }
}
