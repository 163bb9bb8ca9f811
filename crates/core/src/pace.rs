//! A wait that hides how long some work on secrets took.

use std::hint::black_box;
use std::time::{Duration, Instant};

use p256::{ProjectivePoint, Scalar};

/// When the work began, and what a multiplication on P-256 took then, so that a slow or busy device
/// waits longer. WebAssembly has neither this clock nor a way to sleep, and does not wait.
#[doc(hidden)]
pub struct Pace(Option<(Instant, Duration)>);

impl Pace {
    pub fn start() -> Self {
        let timed = || {
            let start = Instant::now();
            black_box(black_box(ProjectivePoint::GENERATOR) * black_box(-Scalar::ONE));
            start.elapsed()
        };
        Self((!cfg!(target_family = "wasm")).then(|| (Instant::now(), timed().min(timed()))))
    }

    /// Returns once so many multiplications could have been done. Work that took longer still shows.
    pub fn hold(self, multiplications: usize) {
        if let Some((start, unit)) = self.0 {
            std::thread::sleep((unit * multiplications as u32).saturating_sub(start.elapsed()));
        }
    }
}
