//! Signs of life on stderr during long runs.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use super::{output, spans};

/// Work that is done sooner prints nothing.
const INTERVAL: Duration = Duration::from_secs(2);

/// Runs `work`, and says at intervals which phase it is in.
pub(crate) fn during<T>(activity: &str, work: impl FnOnce() -> T) -> T {
    spans::follow();
    let started = Instant::now();
    let report = || {
        let phase = spans::latest().unwrap_or("starting");
        output::note(format_args!("{activity}: {phase}, {} s", started.elapsed().as_secs()));
    };
    repeat_during(INTERVAL, report, work)
}

fn repeat_during<T>(interval: Duration, report: impl Fn() + Send, work: impl FnOnce() -> T) -> T {
    thread::scope(|scope| {
        // Dropping the sender wakes the reporter, even if `work` unwinds.
        let (_running, finished) = mpsc::channel::<()>();
        let reporter = move || {
            while finished.recv_timeout(interval) == Err(RecvTimeoutError::Timeout) {
                report();
            }
        };
        // The work matters more than its progress, so it goes on if there is no thread to be had.
        let _ = thread::Builder::new().spawn_scoped(scope, reporter);
        work()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reports_repeat_until_the_work_is_done() {
        let (sender, reports) = mpsc::channel();
        let report = move || sender.send(()).unwrap();
        let seen =
            repeat_during(Duration::from_millis(1), report, || reports.iter().take(3).count());
        assert_eq!(seen, 3);
    }

    #[test]
    fn quick_work_is_silent_and_is_not_held_up() {
        assert_eq!(repeat_during(Duration::from_secs(3600), || panic!("reported"), || 7), 7);
    }
}
