//! Hides how long the member's ordinary signature took, as far as a wait can.

use std::time::{Duration, Instant};

use super::Table;

/// Over twice what a key file of 4,096 bits takes on a server's core.
const FOR_RSA_4096: Duration = Duration::from_millis(25);

impl Table {
    /// Runs `sign`, and returns no sooner than the ring's longest RSA key would have. Curves sign
    /// too quickly to matter.
    pub(crate) fn paced<T>(&self, sign: impl FnOnce() -> T) -> T {
        // WebAssembly has neither this clock nor a way to sleep.
        let Some(rsa) = self.shape.rsa.filter(|_| !cfg!(target_family = "wasm")) else {
            return sign();
        };
        let least = FOR_RSA_4096.mul_f64((rsa.most_bytes as f64 / 512.0).powi(2));
        let (start, signed) = (Instant::now(), sign());
        std::thread::sleep(least.saturating_sub(start.elapsed()));
        signed
    }
}
