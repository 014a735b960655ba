//! Retries a request after a transient failure, with exponential backoff. The loop calls every
//! model through this.
//!
//! A server that fails gets a few retries. A server that is only busy, as when a whole class asks
//! at once, is retried until a time limit.

use std::time::Duration;

use super::error::Cause;
use super::{Chunk, Error, ErrorKind, Flow, Model, Request};
use crate::types::platform::Stopwatch;
use crate::{Cancel, Reply};

const RETRIES: u32 = 3;
const FIRST_WAIT: Duration = Duration::from_millis(500);
/// The wait doubles at most this often. With longer waits, a server would be idle while its clients
/// sleep.
const DOUBLINGS: u32 = 3;
/// The time limit for retrying one request.
const MAX_RETRY_TIME: Duration = Duration::from_secs(120);

/// Receives the pieces of a reply, and is told of retries.
pub trait Listener {
    fn chunk(&mut self, chunk: Chunk) -> Flow;
    /// Text that the user has seen cannot be removed, so the request must not be retried.
    fn has_shown_text(&self) -> bool;
    /// Discard the reply so far. The request is sent again after `wait`.
    fn retrying(&mut self, error: &Error, wait: Duration);
}

/// Sends `request`, and retries after a transient failure.
pub fn chat(
    model: &dyn Model,
    request: &Request,
    listener: &mut dyn Listener,
) -> Result<Reply, Error> {
    let mut tries = Tries::default();
    loop {
        let error = match model.chat(request, &mut |chunk| listener.chunk(chunk)) {
            Err(error) if error.kind == ErrorKind::Passing => error,
            result => return result,
        };
        if listener.has_shown_text() {
            return Err(give_up(&error, ""));
        }
        tries.wait(error, &request.cancel, &mut |error, wait| {
            listener.retrying(error, wait)
        })?;
    }
}

/// Repeats `ask` while the server is busy. This is for requests other than chat.
pub fn while_busy<T>(
    cancel: &Cancel,
    on_wait: &mut dyn FnMut(&Error, Duration),
    ask: impl Fn() -> Result<T, Error>,
) -> Result<T, Error> {
    let mut tries = Tries::default();
    loop {
        match ask() {
            Err(error) if error.cause == Cause::Busy => tries.wait(error, cancel, on_wait)?,
            result => return result,
        }
    }
}

/// The failed attempts of one request.
#[derive(Default)]
struct Tries {
    first: Option<Stopwatch>,
    all: u32,
    /// The attempts that failed for another reason than a busy server.
    failed: u32,
}

impl Tries {
    /// Waits until it is time for the next try, or gives up.
    fn wait(
        &mut self,
        error: Error,
        cancel: &Cancel,
        on_wait: &mut dyn FnMut(&Error, Duration),
    ) -> Result<(), Error> {
        let waited = self.first.get_or_insert_with(Stopwatch::start).elapsed();
        let wait = self.next_wait(&error, waited)?;
        let message = match error.cause {
            Cause::Busy => {
                format!(
                    "{error} Waiting for a turn: {} s of at most {}.",
                    waited.as_secs(),
                    MAX_RETRY_TIME.as_secs()
                )
            }
            _ => error.to_string(),
        };
        on_wait(&Error { message, ..error }, wait);
        cancel.sleep(wait);
        if cancel.is_cancelled() {
            Err(Error::cancelled())
        } else {
            Ok(())
        }
    }

    fn next_wait(&mut self, error: &Error, waited: Duration) -> Result<Duration, Error> {
        let backoff = FIRST_WAIT * 2u32.pow(self.all.min(DOUBLINGS));
        self.all += 1;
        self.failed += u32::from(error.cause != Cause::Busy);
        let left = MAX_RETRY_TIME.saturating_sub(waited);
        if self.failed > RETRIES {
            return Err(give_up(error, ""));
        }
        if left.is_zero() {
            return Err(give_up(
                error,
                &format!(" It was tried for {} seconds.", waited.as_secs()),
            ));
        }
        // Random jitter keeps many clients from retrying at the same moment.
        let jitter = fastrand::f64();
        let wait = match error.retry_after.filter(|asked| !asked.is_zero()) {
            Some(asked) if asked > left => {
                return Err(give_up(
                    error,
                    &format!(" It asks for a wait of {} seconds.", asked.as_secs()),
                ));
            }
            Some(asked) => asked + asked.min(backoff).mul_f64(jitter * 0.4),
            None => backoff.mul_f64(0.5 + jitter / 2.0),
        };
        Ok(wait.min(left))
    }
}

fn give_up(error: &Error, why: &str) -> Error {
    let message = format!("{error}{why} Ask again later, or try another model.");
    // The loop treats a broken call as a malformed reply. Any other cause is final now.
    let cause = if error.cause == Cause::BrokenCall {
        Cause::BrokenCall
    } else {
        Cause::Other
    };
    Error {
        cause,
        ..Error::new(ErrorKind::Passing, message)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The waits before giving up on a server that always fails in this way, and the final message.
    fn waits(cause: Cause, retry_after: Option<u64>) -> (Vec<Duration>, String) {
        let retry_after = retry_after.map(Duration::from_secs);
        let error = Error {
            cause,
            retry_after,
            ..Error::new(ErrorKind::Passing, "No.")
        };
        let mut tries = Tries::default();
        let mut waits = Vec::new();
        loop {
            match tries.next_wait(&error, waits.iter().sum()) {
                Ok(wait) => waits.push(wait),
                Err(error) => return (waits, error.message),
            }
        }
    }

    #[test]
    fn a_busy_server_gets_two_minutes_and_a_failing_one_three_tries() {
        for retry_after in [None, Some(0)] {
            let (busy, said) = waits(Cause::Busy, retry_after);
            assert_eq!(busy.iter().sum::<Duration>(), Duration::from_secs(120));
            assert!(
                busy.len() < 70 && busy.iter().all(|wait| wait.as_secs() <= 4),
                "{busy:?}"
            );
            assert!(said.contains("tried for 120 seconds"), "{said}");
        }
        assert_eq!(waits(Cause::Other, None).0.len(), 3);
    }

    #[test]
    fn a_wait_that_the_server_asks_for_is_never_cut_short() {
        let (waits, said) = waits(Cause::Busy, Some(50));
        assert_eq!(
            waits.iter().map(Duration::as_secs).collect::<Vec<_>>(),
            [50, 50]
        );
        assert!(said.contains("a wait of 50 seconds"), "{said}");
    }
}
