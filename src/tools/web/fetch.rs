//! One download. Redirects are followed here, so that each step's address is checked.

use std::time::{Duration, Instant};

use serde_json::Value;
use url::Url;

use super::failure::Failure;
use super::queue::Ticket;
use super::transfer::{Request, Response};
use super::{Live, address};
use crate::tools::search::link;
use crate::{Cancel, http};

const MOST_REDIRECTS: usize = 8;
/// How long a service has for its whole answer.
const SERVICE_TIME: Duration = Duration::from_secs(5);
/// The seconds for which Wikipedia is left alone after a 429: if it does not say, and at most.
const USUAL_PAUSE: u64 = 30;
const LONGEST_PAUSE: u64 = 300;

/// A response that is not a redirect. Its body is still to be read.
pub struct Fetched {
    pub url: Url,
    pub response: Response,
    /// Keeps the next in the queue waiting until the body has been read.
    _ticket: Option<Ticket>,
}

impl Fetched {
    pub fn body(self, deadline: Instant, cancel: &Cancel) -> Result<Vec<u8>, Failure> {
        self.response.body(deadline, cancel)
    }
}

impl Live {
    /// The status and body with which a service that the user configured answers.
    pub(super) fn exchange(
        &self,
        request: Request,
        cancel: &Cancel,
    ) -> Result<(u16, String), Failure> {
        let (service, deadline) = (request.url.clone(), http::after(SERVICE_TIME));
        let fetched = self.follow(request, Some(&service), deadline, cancel)?;
        let status = fetched.response.status();
        // DuckDuckGo sends its challenge as 202.
        if matches!(status, 202 | 401 | 403 | 418) {
            return Err(Failure::Blocked);
        }
        let body = fetched.body(deadline, cancel);
        let body = body.map_err(|failure| {
            if status == 200 {
                failure
            } else {
                Failure::Status(status)
            }
        })?;
        Ok((status, String::from_utf8_lossy(&body).into_owned()))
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

    /// Sends `request` and follows its redirects. Only `service` and named hosts may be private.
    pub(super) fn follow(
        &self,
        mut request: Request,
        service: Option<&Url>,
        deadline: Instant,
        cancel: &Cancel,
    ) -> Result<Fetched, Failure> {
        for _ in 0..=MOST_REDIRECTS {
            let url = request.url.clone();
            let is_trusted = service.is_some_and(|service| is_same_service(service, &url))
                || address::is_named(&url, &self.sources.allow_hosts);
            if !is_trusted && http::is_loopback(&url) {
                return Err(Failure::private(&url));
            }
            request.allowed = (!is_trusted).then(|| address::rule(&url));
            let step = self.prepared(request.clone());
            let (response, ticket) = match self.is_wikipedia(&url) {
                true => self.send_in_turn(step, deadline, cancel)?,
                false => (step.send(deadline, cancel)?, None),
            };
            match response.status() {
                301..=303 => request.form = None,
                307 | 308 => {}
                _ => {
                    return Ok(Fetched {
                        url,
                        response,
                        _ticket: ticket,
                    });
                }
            }
            let next = response
                .header("location")
                .and_then(|location| url.join(location).ok());
            request.url = next.filter(link::is_web).ok_or(Failure::BadRedirect)?;
        }
        Err(Failure::Circle)
    }

    /// `request` with what depends on where it goes.
    pub(super) fn prepared(&self, mut request: Request) -> Request {
        request.is_direct = http::is_direct(&request.url, &self.sources.no_proxy);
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
    fn send_in_turn(
        &self,
        request: Request,
        deadline: Instant,
        cancel: &Cancel,
    ) -> Result<(Response, Option<Ticket>), Failure> {
        let ticket = self.wikipedia.wait(deadline, cancel)?;
        for _ in 0..2 {
            if http::after(self.wikipedia.pause()) >= deadline {
                break;
            }
            cancel.sleep(self.wikipedia.pause());
            let response = request.clone().send(deadline, cancel)?;
            if response.status() != 429 {
                return Ok((response, Some(ticket)));
            }
            let asked = response
                .header("retry-after")
                .and_then(|seconds| seconds.trim().parse().ok());
            self.wikipedia.pause_for(Duration::from_secs(
                asked.unwrap_or(USUAL_PAUSE).min(LONGEST_PAUSE),
            ));
        }
        let remedy = if self.sources.contact.is_none() {
            " (the user can set THINKLOOP_CONTACT for more)"
        } else {
            ""
        };
        Err(Failure::Limited(
            self.wikipedia.pause().as_secs() + 1,
            remedy,
        ))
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
