//! Why a request failed, and the backoff that skips a failed service for a while.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::http;
use crate::tool::ToolError;

const PAUSE: Duration = Duration::from_secs(5 * 60);
/// Asking again at once only makes a block last longer.
const MIN_PAUSE_AFTER_BLOCK: Duration = Duration::from_secs(30);
/// A failure that took this long counts as a timeout.
const SLOW: Duration = Duration::from_secs(2);

/// Each message goes after the server's name.
#[derive(Debug, Clone, thiserror::Error)]
pub enum Failure {
    #[error("was not waited for")]
    Cancelled,
    #[error("did not answer in time")]
    Timeout,
    #[error("blocked the request")]
    Blocked,
    #[error("blocked the request (its owner must add json to search.formats)")]
    JsonOff,
    #[error("blocked the request (the user should set THINKLOOP_CONTACT)")]
    Anonymous,
    #[error("takes no more requests for {0} s{1}")]
    Limited(u64, &'static str),
    #[error("found nothing for `{0}`")]
    NotFound(String),
    #[error("{0}")]
    WrongRegion(String),
    #[error("had no report for the place")]
    NoReport,
    #[error("reported a failure of its own")]
    Outage,
    #[error("answered in a form that was not recognised")]
    Unrecognised,
    #[error("answered with HTTP {0}")]
    Status(u16),
    #[error("could not be reached ({0})")]
    Unreachable(String),
    #[error("broke the connection")]
    Broken,
    #[error("leads to a private address, which only the user can allow (--allow-host {0})")]
    Private(String),
    #[error("redirects too often")]
    TooManyRedirects,
    #[error("redirects to something other than an http or https URL")]
    BadRedirect,
}

impl Failure {
    pub fn private(url: &url::Url) -> Self {
        Self::Private(url[url::Position::BeforeHost..url::Position::AfterPort].to_string())
    }

    pub fn is_transient(&self) -> bool {
        use Failure::*;
        matches!(
            self,
            Cancelled
                | Timeout
                | Outage
                | Broken
                | Limited(..)
                | Unreachable(_)
                | Status(408 | 429 | 500..)
        )
    }

    pub fn error(&self, message: String) -> ToolError {
        if self.is_transient() {
            ToolError::passing(message)
        } else {
            ToolError::new(message)
        }
    }
}

/// The error for when every source has failed: what each did, then what to do.
pub fn all_failed(what: &str, failures: &[(&str, Failure)], next: &str) -> ToolError {
    let reasons: Vec<_> = failures
        .iter()
        .map(|(name, failure)| format!("{name} {failure}"))
        .collect();
    let reasons = if reasons.is_empty() {
        "every source is turned off".into()
    } else {
        reasons.join("; ")
    };
    let message = format!("{what}: {reasons}. {next}");
    let is_transient = failures.iter().any(|(_, failure)| failure.is_transient());
    if is_transient {
        ToolError::passing(message)
    } else {
        ToolError::new(message)
    }
}

/// The services that are skipped for now.
#[derive(Default)]
pub struct Backoff(Mutex<HashMap<&'static str, Pause>>);

struct Pause {
    failure: Failure,
    until: Instant,
    /// When it may be asked again if no other source answers.
    earliest: Instant,
}

impl Backoff {
    /// Runs `ask`, unless the service failed recently in a way that a retry would not fix.
    pub fn attempt<T>(
        &self,
        name: &'static str,
        ask: impl FnOnce() -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        use Failure::*;
        let start = Instant::now();
        if let Some(pause) = self.all().get(name).filter(|pause| start < pause.until) {
            return Err(pause.failure.clone());
        }
        self.all().remove(name);
        ask().inspect_err(|failure| {
            let is_block = matches!(failure, Blocked | Anonymous | Status(429));
            let lasts = is_block || matches!(failure, Timeout | JsonOff | Unrecognised);
            if lasts
                || start.elapsed() > SLOW
                    && !matches!(
                        failure,
                        Cancelled | Limited(..) | NotFound(_) | WrongRegion(_)
                    )
            {
                let earliest = http::after(if is_block {
                    MIN_PAUSE_AFTER_BLOCK
                } else {
                    Duration::ZERO
                });
                self.all().insert(
                    name,
                    Pause {
                        failure: failure.clone(),
                        until: http::after(PAUSE),
                        earliest,
                    },
                );
            }
        })
    }

    /// Call this when all of `names` failed. The next call then retries one of them, in rotation.
    /// So a tool recovers with the network, and until then waits for only one timeout.
    pub fn retry_one(&self, names: &[&str]) {
        let mut all = self.all();
        let theirs = all
            .iter_mut()
            .filter(|(name, _)| names.contains(name))
            .map(|(_, pause)| pause);
        if let Some(pause) = theirs.min_by_key(|pause| pause.earliest) {
            pause.until = pause.earliest;
        }
    }

    fn all(&self) -> MutexGuard<'_, HashMap<&'static str, Pause>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
