//! The threads that check proofs, behind a short queue.

use std::num::NonZero;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{SyncSender, sync_channel};
use std::sync::{Arc, Mutex};
use std::thread;

use tokio::sync::oneshot;

use crate::refusal::Refusal;

const WAITING_PER_WORKER: usize = 8;

type Job = Box<dyn FnOnce() + Send>;

/// Threads of their own, since rayon would start every queued job at once, and each takes memory.
pub(crate) struct Workers(SyncSender<Job>);

impl Workers {
    pub(crate) fn new(count: NonZero<usize>) -> Self {
        let (sender, receiver) = sync_channel::<Job>(WAITING_PER_WORKER * count.get());
        let receiver = Arc::new(Mutex::new(receiver));
        for _ in 0..count.get() {
            let receiver = receiver.clone();
            let next = move || receiver.lock().ok()?.recv().ok();
            thread::spawn(|| {
                std::iter::from_fn(next).for_each(|job| drop(catch_unwind(AssertUnwindSafe(job))))
            });
        }
        Self(sender)
    }

    /// Refuses at once if the queue is full.
    pub(crate) async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        let (sender, outcome) = oneshot::channel();
        self.0.try_send(Box::new(|| drop(sender.send(work())))).map_err(|_| Refusal::busy())?;
        outcome.await.map_err(|_| Refusal::unavailable("the check failed"))?
    }
}
