//! A flag that stops a run from another thread.

use super::platform;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

/// How often a waiting thread checks the flag.
pub(crate) const POLL: Duration = Duration::from_millis(20);

/// A cancellation flag. Clones share one flag, and all code that waits checks it.
#[derive(Debug, Clone, Default)]
pub struct Cancel(Arc<AtomicBool>);

/// Why [`Cancel::receive`] returned no value.
#[derive(Debug, PartialEq)]
pub(crate) enum Nothing {
    Cancelled,
    Late,
    /// The sender is gone.
    Ended,
}

impl Cancel {
    /// Asks the run to stop.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::SeqCst);
    }

    /// Whether the run was asked to stop.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::SeqCst)
    }

    /// Clears the flag, so that the next question can run.
    pub fn reset(&self) {
        self.0.store(false, Ordering::SeqCst);
    }

    /// Waits for a value from another thread, until the flag is set or `deadline` passes.
    pub(crate) fn receive<T>(
        &self,
        from: &Receiver<T>,
        deadline: Option<Instant>,
    ) -> Result<T, Nothing> {
        while !self.is_cancelled() {
            let left = deadline.map_or(Some(POLL), |deadline| {
                deadline.checked_duration_since(Instant::now())
            });
            match from.recv_timeout(left.ok_or(Nothing::Late)?.min(POLL)) {
                Ok(sent) => return Ok(sent),
                Err(RecvTimeoutError::Disconnected) => return Err(Nothing::Ended),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        Err(Nothing::Cancelled)
    }

    /// Sleeps for `time`, or until the flag is set.
    pub(crate) fn sleep(&self, time: Duration) {
        if !platform::HAS_THREADS_AND_CLOCK {
            return;
        }
        let start = Instant::now();
        while !self.is_cancelled() && start.elapsed() < time {
            std::thread::sleep(POLL.min(time.saturating_sub(start.elapsed())));
        }
    }
}
