//! Why a server gave nothing, and not waiting for it a second time.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::http;
use crate::tool::ToolError;

const REST: Duration = Duration::from_secs(5 * 60);
/// Asking again at once only makes a block last longer.
const LEAST_REST_AFTER_A_BLOCK: Duration = Duration::from_secs(30);
/// A failure that took this long is as bad as silence.
const SLOW: Duration = Duration::from_secs(2);

/// Each message goes after the server's name.
#[derive(Debug, Clone, thiserror::Error)]
pub enum Failure {
    #[error("was not waited for")]
    Cancelled,
    #[error("did not answer in time")]
    Silent,
    #[error("blocked the request")]
    Blocked,
    #[error("blocked the request (its owner must add json to search.formats)")]
    JsonOff,
    #[error("blocked the request (the user should set THINKLOOP_CONTACT)")]
    Anonymous,
    #[error("takes no more requests for {0} s{1}")]
    Limited(u64, &'static str),
    #[error("gave results about something else")]
    Unrelated,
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
    Circle,
    #[error("redirects to something other than an http or https URL")]
    BadRedirect,
}

impl Failure {
    pub fn private(url: &url::Url) -> Self {
        Self::Private(url[url::Position::BeforeHost..url::Position::AfterPort].to_string())
    }

    pub fn may_pass(&self) -> bool {
        use Failure::*;
        matches!(
            self,
            Cancelled
                | Silent
                | Outage
                | Broken
                | Limited(..)
                | Unreachable(_)
                | Status(408 | 429 | 500..)
        )
    }

    pub fn error(&self, message: String) -> ToolError {
        if self.may_pass() {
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
    let may_pass = failures.iter().any(|(_, failure)| failure.may_pass());
    if may_pass {
        ToolError::passing(message)
    } else {
        ToolError::new(message)
    }
}

/// The sources that are left alone for now.
#[derive(Default)]
pub struct Resting(Mutex<HashMap<&'static str, Rest>>);

struct Rest {
    failure: Failure,
    until: Instant,
    /// When it may be asked again if no other source answers.
    earliest: Instant,
}

impl Resting {
    /// Runs `ask`, unless the source lately failed in a way that asking again would not mend.
    pub fn attempt<T>(
        &self,
        name: &'static str,
        ask: impl FnOnce() -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        use Failure::*;
        let start = Instant::now();
        if let Some(rest) = self.all().get(name).filter(|rest| start < rest.until) {
            return Err(rest.failure.clone());
        }
        self.all().remove(name);
        ask().inspect_err(|failure| {
            let is_block = matches!(failure, Blocked | Anonymous | Status(429));
            let lasts = is_block || matches!(failure, Silent | JsonOff | Unrecognised);
            if lasts
                || start.elapsed() > SLOW && !matches!(failure, Cancelled | Limited(..) | Unrelated)
            {
                let earliest = http::after(if is_block {
                    LEAST_REST_AFTER_A_BLOCK
                } else {
                    Duration::ZERO
                });
                self.all().insert(
                    name,
                    Rest {
                        failure: failure.clone(),
                        until: http::after(REST),
                        earliest,
                    },
                );
            }
        })
    }

    /// For when none of `names` answered: one of them, each in its turn, gets another chance at the
    /// next call. So a tool comes back with the network, and until then costs one wait and not all.
    pub fn wake_one(&self, names: &[&str]) {
        let mut all = self.all();
        let theirs = all
            .iter_mut()
            .filter(|(name, _)| names.contains(name))
            .map(|(_, rest)| rest);
        if let Some(rest) = theirs.min_by_key(|rest| rest.earliest) {
            rest.until = rest.earliest;
        }
    }

    fn all(&self) -> MutexGuard<'_, HashMap<&'static str, Rest>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
