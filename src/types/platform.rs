//! The only place that knows about WebAssembly. There, starting a thread, sleeping and reading the
//! clock all panic. So tools run one at a time, a retry does not wait, and every duration is zero.

use std::time::{Duration, Instant};

pub const HAS_THREADS_AND_CLOCK: bool = !cfg!(target_family = "wasm");

/// Measures the time since it was started.
#[derive(Debug, Clone, Copy)]
pub struct Stopwatch(Option<Instant>);

impl Stopwatch {
    pub fn start() -> Self {
        Self(HAS_THREADS_AND_CLOCK.then(Instant::now))
    }

    pub fn elapsed(self) -> Duration {
        self.0.map_or(Duration::ZERO, |start| start.elapsed())
    }
}
