//! The threads that check proofs, behind a short queue.

use std::num::NonZero;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{SyncSender, sync_channel};
use std::sync::{Arc, Mutex, RwLock};
use std::thread;

use tokio::sync::oneshot;

use crate::refusal::Refusal;

const WAITING_PER_WORKER: usize = 8;

type Job = Box<dyn FnOnce(&Room) + Send>;

/// The memory of two workers. They share it for small circuits, and one has it all for a large one.
#[derive(Default)]
pub(crate) struct Room(RwLock<()>);

impl Room {
    pub(crate) fn shared<T>(&self, work: impl FnOnce() -> T) -> T {
        let _held = self.0.read();
        work()
    }

    pub(crate) fn whole<T>(&self, work: impl FnOnce() -> T) -> T {
        let _held = self.0.write();
        work()
    }
}

/// Threads of their own, since rayon would start every queued job at once, and each takes memory.
pub(crate) struct Workers(SyncSender<Job>);

impl Workers {
    pub(crate) fn new(count: NonZero<usize>) -> Self {
        let (sender, receiver) = sync_channel::<Job>(WAITING_PER_WORKER * count.get());
        let receiver = Arc::new(Mutex::new(receiver));
        let rooms = std::iter::repeat_with(Arc::<Room>::default).flat_map(|own| [own.clone(), own]);
        for room in rooms.take(count.get()) {
            let receiver = receiver.clone();
            let next = move || receiver.lock().ok()?.recv().ok();
            let run = move |job: Job| drop(catch_unwind(AssertUnwindSafe(|| job(&room))));
            thread::spawn(|| std::iter::from_fn(next).for_each(run));
        }
        Self(sender)
    }

    /// Refuses at once if the queue is full.
    pub(crate) async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Room) -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        let (sender, outcome) = oneshot::channel();
        self.0
            .try_send(Box::new(|room| drop(sender.send(work(room)))))
            .map_err(|_| Refusal::busy())?;
        outcome.await.map_err(|_| Refusal::unavailable("the check failed"))?
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;
    use std::task::{Context, Poll, Waker};

    use axum::response::IntoResponse;

    use super::*;

    #[test]
    #[allow(clippy::panic, reason = "it is what is tested")]
    fn a_full_queue_refuses_at_once_and_recovers_even_from_a_panic() {
        let (workers, gate) = (Workers::new(NonZero::<usize>::MIN), Arc::new(Barrier::new(2)));
        let (own, cx) = (gate.clone(), &mut Context::from_waker(Waker::noop()));
        let mut first = Box::pin(workers.run::<()>(move |_| {
            own.wait();
            own.wait();
            panic!()
        }));
        assert!(first.as_mut().poll(cx).is_pending());
        gate.wait();
        let mut queued =
            Vec::from_iter((0..WAITING_PER_WORKER).map(|_| Box::pin(workers.run(|_| Ok(())))));
        assert!(queued.iter_mut().all(|own| own.as_mut().poll(cx).is_pending()));
        let Poll::Ready(Err(refusal)) = Box::pin(workers.run(|_| Ok(()))).as_mut().poll(cx) else {
            panic!()
        };
        assert_eq!(refusal.into_response().status(), 429);

        gate.wait();
        let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
        assert!(runtime.block_on(first).is_err());
        assert!(queued.into_iter().all(|own| runtime.block_on(own).is_ok()));
        assert!(runtime.block_on(workers.run(|_| Ok(()))).is_ok());
    }
}
