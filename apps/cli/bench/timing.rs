//! Medians of repeated runs, whole and by phase.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::support::{Failure, spans};

pub(super) struct Timing {
    pub(super) median: Duration,
    phases: Vec<(&'static str, Vec<Duration>)>,
}

impl Timing {
    /// Runs `work` once to warm up, then `runs` times on the clock.
    pub(super) fn of<T>(
        runs: u16,
        mut work: impl FnMut() -> Result<T, heirloom::Error>,
    ) -> Result<Self, Failure> {
        work()?;
        spans::take_times();
        let (mut totals, mut phases) = (Vec::new(), Vec::<(_, Vec<_>)>::new());
        for _ in 0..runs {
            let started = Instant::now();
            work()?;
            totals.push(started.elapsed());
            for (name, time) in spans::take_times() {
                match phases.iter_mut().find(|phase| phase.0 == name) {
                    Some((_, times)) => times.push(time),
                    None => phases.push((name, vec![time])),
                }
            }
        }
        Ok(Self { median: median(totals), phases })
    }

    pub(super) fn phases(self) -> Value {
        let describe = |(name, times)| json!({"phase": name, "ms": milliseconds(median(times))});
        self.phases.into_iter().map(describe).collect()
    }
}

/// `times` is not empty.
pub(super) fn median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    (times[(times.len() - 1) / 2] + times[times.len() / 2]) / 2
}

/// Rounded to two decimals.
pub(super) fn milliseconds(time: Duration) -> f64 {
    (time.as_secs_f64() * 1e5).round() / 100.0
}
