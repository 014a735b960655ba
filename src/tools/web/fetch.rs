//! One download. Redirects are followed here, so that each step's address is checked.

use std::sync::TryLockError;
use std::time::{Duration, Instant};

use serde_json::Value;
use url::Url;

use super::failure::Failure;
use super::transfer::{Request, Response};
use super::{Live, address};
use crate::tools::search::link;
use crate::types::cancel::POLL;
use crate::{Cancel, http};

const MAX_REDIRECTS: usize = 8;
/// How long a service has for its whole answer.
const SERVICE_TIME: Duration = Duration::from_secs(5);
/// A request with less time than this leaves Wikipedia's queue. It would be given up before its
/// response, and Wikipedia would then refuse the next one for overlapping it.
const MIN_TIME: Duration = Duration::from_millis(300);
/// The seconds for which Wikipedia is left alone after a 429: if it does not say, and at most.
const USUAL_PAUSE: u64 = 30;
const MAX_PAUSE: u64 = 300;

impl Live {
    /// The status and body with which a service that the user configured answers.
    pub(super) fn exchange(
        &self,
        request: Request,
        cancel: &Cancel,
    ) -> Result<(u16, String), Failure> {
        let service = request.url.clone();
        let (_, response) =
            self.follow(request, Some(&service), http::after(SERVICE_TIME), cancel)?;
        match response.status {
            // DuckDuckGo sends its challenge as 202.
            202 | 401 | 403 | 418 => Err(Failure::Blocked),
            status => Ok((status, String::from_utf8_lossy(&response.body).into())),
        }
    }

    /// The same, where any status but 200 is a failure.
    pub(super) fn ask(&self, request: Request, cancel: &Cancel) -> Result<String, Failure> {
        match self.exchange(request, cancel)? {
            (200, body) => Ok(body),
            (status, _) => Err(Failure::Status(status)),
        }
    }

    pub(super) fn ask_json(&self, url: Url, cancel: &Cancel) -> Result<Value, Failure> {
        let json = serde_json::from_str(&self.ask(Request::get(url), cancel)?).ok();
        json.filter(Value::is_object).ok_or(Failure::Unrecognised)
    }

    /// Sends `request`, follows its redirects, and returns the last URL and its response. Only
    /// `service` and the hosts that the user named may be private.
    pub(super) fn follow(
        &self,
        mut request: Request,
        service: Option<&Url>,
        deadline: Instant,
        cancel: &Cancel,
    ) -> Result<(Url, Response), Failure> {
        for _ in 0..=MAX_REDIRECTS {
            let url = request.url.clone();
            let is_trusted = service.is_some_and(|service| is_same_service(service, &url))
                || address::is_named(&url, &self.sources.allow_hosts);
            if !is_trusted && (http::is_loopback(&url) || address::has_private_name(&url)) {
                return Err(Failure::private(&url));
            }
            request.allowed = (!is_trusted).then(|| address::rule(&url));
            let step = self.prepared(request.clone());
            let response = if self.is_wikipedia(&url) {
                self.send_to_wikipedia(step, deadline, cancel)?
            } else {
                step.send(deadline, cancel)?
            };
            match response.status {
                301..=303 => request.form = None,
                307 | 308 => {}
                _ => return Ok((url, response)),
            }
            request.url = match url.join(response.header("location")) {
                Ok(next) if link::is_web(&next) => next,
                _ => return Err(Failure::BadRedirect),
            };
        }
        Err(Failure::TooManyRedirects)
    }

    /// `request` with what depends on where it goes.
    pub(super) fn prepared(&self, mut request: Request) -> Request {
        let proxy = self.sources.proxies.for_url(&request.url);
        request.proxy = proxy.filter(|proxy| http::is_proxy(proxy));
        // Wikipedia wants to know whom to write to. No other site has any business knowing.
        let contact = self
            .sources
            .contact
            .as_deref()
            .filter(|_| self.is_wikipedia(&request.url));
        let about = contact.unwrap_or("an agent for teaching");
        request.header(
            "user-agent",
            &format!("thinkloop/{} ({about})", env!("CARGO_PKG_VERSION")),
        )
    }

    fn is_wikipedia(&self, url: &Url) -> bool {
        http::is_at(url, "wikipedia.org")
            || self
                .sources
                .wikipedia
                .as_ref()
                .is_some_and(|mirror| mirror.origin() == url.origin())
    }

    /// Wikipedia wants one request at a time, and after a 429 none until its `Retry-After`.
    fn send_to_wikipedia(
        &self,
        request: Request,
        deadline: Instant,
        cancel: &Cancel,
    ) -> Result<Response, Failure> {
        // `lock` would not return at the deadline, or on Ctrl-C.
        let mut not_before = loop {
            match self.wikipedia.try_lock() {
                Ok(guard) => break guard,
                Err(TryLockError::Poisoned(error)) => break error.into_inner(),
                _ if cancel.is_cancelled() => return Err(Failure::Cancelled),
                _ if http::after(MIN_TIME) >= deadline => return Err(Failure::Timeout),
                _ => cancel.sleep(POLL),
            }
        };
        for _ in 0..2 {
            if *not_before >= deadline {
                break;
            }
            cancel.sleep(not_before.saturating_duration_since(Instant::now()));
            let response = request.clone().send(deadline, cancel)?;
            if response.status != 429 {
                return Ok(response);
            }
            let seconds = response
                .header("retry-after")
                .trim()
                .parse()
                .unwrap_or(USUAL_PAUSE);
            *not_before = http::after(Duration::from_secs(seconds.min(MAX_PAUSE)));
        }
        let pause = not_before.saturating_duration_since(Instant::now());
        let remedy = if self.sources.contact.is_none() {
            " (the user can set THINKLOOP_CONTACT for more)"
        } else {
            ""
        };
        Err(Failure::Limited(pause.as_secs() + 1, remedy))
    }
}

/// A service may move itself to https, but another port is another program.
fn is_same_service(service: &Url, url: &Url) -> bool {
    service.origin() == url.origin()
        || service.host() == url.host() && url.scheme() == "https" && url.port().is_none()
}

/// `base` with the service's usual `path`, unless it ends in that already, and with `query`.
pub fn endpoint(base: &Url, path: &str, query: &[(&str, &str)]) -> Url {
    let mut root = base.clone();
    let given = base.path().trim_end_matches('/');
    root.set_path(
        given
            .strip_suffix(path.trim_end_matches('/'))
            .unwrap_or(given),
    );
    let mut url = http::join(&root, path);
    if !query.is_empty() {
        url.query_pairs_mut().extend_pairs(query);
    }
    url
}
