//! Follows the library's tracing spans, one for each phase of its work.

use std::cell::RefCell;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Metadata, Subscriber};

static LOG: Mutex<Log> = Mutex::new(Log { phases: Vec::new(), latest: None });

thread_local! {
    static ENTERED: RefCell<Vec<Instant>> = const { RefCell::new(Vec::new()) };
}

struct Log {
    /// Each name and the time spent under it. A span's id is its name's position, from 1.
    phases: Vec<(&'static str, Option<Duration>)>,
    latest: Option<&'static str>,
}

/// Starts following. Until then a span costs next to nothing.
pub(crate) fn follow() {
    // This fails only if we are following already.
    let _ = tracing::subscriber::set_global_default(Follower);
}

/// The phase that began last.
pub(crate) fn latest() -> Option<&'static str> {
    log().latest
}

/// The time spent in each phase that ran since the last call.
pub(crate) fn take_times() -> Vec<(&'static str, Duration)> {
    log().phases.iter_mut().filter_map(|(name, time)| Some((*name, time.take()?))).collect()
}

fn log() -> MutexGuard<'static, Log> {
    LOG.lock().unwrap_or_else(PoisonError::into_inner)
}

struct Follower;

impl Subscriber for Follower {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        metadata.is_span() && metadata.target().starts_with("heirloom")
    }

    fn new_span(&self, span: &Attributes<'_>) -> Id {
        let (name, mut log) = (span.metadata().name(), log());
        log.latest = Some(name);
        let position = log.phases.iter().position(|phase| phase.0 == name).unwrap_or_else(|| {
            log.phases.push((name, None));
            log.phases.len() - 1
        });
        Id::from_u64(position as u64 + 1)
    }

    fn enter(&self, _: &Id) {
        ENTERED.with_borrow_mut(|stack| stack.push(Instant::now()));
    }

    fn exit(&self, span: &Id) {
        if let Some(entered) = ENTERED.with_borrow_mut(Vec::pop) {
            *log().phases[span.into_u64() as usize - 1].1.get_or_insert_default() +=
                entered.elapsed();
        }
    }

    fn record(&self, _: &Id, _: &Record<'_>) {}

    fn record_follows_from(&self, _: &Id, _: &Id) {}

    fn event(&self, _: &Event<'_>) {}
}
