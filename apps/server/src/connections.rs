//! Bounds on connections and on the bytes that they send.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::{Body, HttpBody};
use axum::http::StatusCode;
use http_body_util::BodyExt;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;
use tokio::sync::{Semaphore, SemaphorePermit};
use tokio::time::{sleep, timeout};

use crate::refusal::Refusal;

/// Below the usual limit on open files.
const MAX_CONNECTIONS: usize = 900;
const BUFFER_BYTES: usize = 16 * 1024;
const HEADER_TIME: Duration = Duration::from_secs(10);
const BODY_TIME: Duration = Duration::from_secs(30);
const CONNECTION_TIME: Duration = Duration::from_secs(120);
const IDLE_TIME: Duration = Duration::from_secs(5);

/// The memory for bodies of one kind, while they are read and while they wait.
pub(crate) struct Pool {
    /// The most bytes in one.
    limit: usize,
    free: Semaphore,
}

// Apart, so that strangers cannot crowd out the relying party.
pub(crate) static ORDERS: Pool = Pool { limit: 32 * 1024, free: Semaphore::const_new(4 << 20) };
pub(crate) static RESPONSES: Pool = Pool { limit: 1 << 20, free: Semaphore::const_new(16 << 20) };

/// Serves one request a connection, so that each has a deadline. `axum::serve` sets none.
pub(crate) fn accept(listener: std::net::TcpListener, routes: Router) -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .max_blocking_threads(2)
        .enable_all()
        .build()?;
    listener.set_nonblocking(true)?;
    let (mut http, places) = (http1::Builder::new(), Arc::new(Semaphore::new(MAX_CONNECTIONS)));
    http.timer(TokioTimer::new())
        .header_read_timeout(HEADER_TIME)
        .max_buf_size(BUFFER_BYTES)
        .keep_alive(false);
    runtime.block_on(async {
        let listener = TcpListener::from_std(listener)?;
        while let Ok(place) = places.clone().acquire_owned().await {
            // The process may be out of files for a moment.
            let Ok((stream, _)) = listener.accept().await else {
                sleep(Duration::from_millis(50)).await;
                continue;
            };
            let connection = http
                .serve_connection(TokioIo::new(stream), TowerToHyperService::new(routes.clone()));
            tokio::spawn(async move { drop((timeout(CONNECTION_TIME, connection).await, place)) });
        }
        Ok(())
    })
}

impl Pool {
    /// A body, and its share of the pool.
    pub(crate) async fn read(
        &'static self,
        mut body: Body,
    ) -> Result<(Vec<u8>, SemaphorePermit<'static>), Refusal> {
        let too_large = || {
            let description = format!("the body is over the limit of {} bytes", self.limit);
            Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, "too_large", description)
        };
        let late =
            |_| Refusal::new(StatusCode::REQUEST_TIMEOUT, "timeout", "the body came too slowly");
        let take = |bytes: usize| {
            self.free
                .try_acquire_many(bytes as u32)
                .map_err(|_| Refusal::unavailable("too much is being sent at once"))
        };
        if body.size_hint().lower() > self.limit as u64 {
            return Err(too_large());
        }
        let read = async {
            let (mut bytes, mut share) = (Vec::new(), take(0)?);
            while let Some(frame) = timeout(IDLE_TIME, body.frame()).await.map_err(late)? {
                let frame = frame.map_err(|_| Refusal::invalid("the body is cut short"))?;
                let data = frame.into_data().unwrap_or_default();
                if bytes.len() + data.len() > self.limit {
                    return Err(too_large());
                }
                share.merge(take(data.len())?);
                bytes.extend_from_slice(&data);
            }
            Ok((bytes, share))
        };
        timeout(BODY_TIME, read).await.map_err(late)?
    }
}
