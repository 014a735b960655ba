//! One download. Redirects are followed here, so that each step's address is checked.

use std::time::{Duration, Instant};

use serde_json::Value;
use url::Url;

use super::failure::Failure;
use super::queue::Ticket;
use super::{Live, address};
use crate::Cancel;
use crate::http::{self, Request, Response};
use crate::tools::web::link;

/// Counted after decompression.
pub const MOST_BYTES: usize = 2 << 20;
const MOST_REDIRECTS: usize = 8;
/// How long a service has for its whole answer.
const SERVICE_TIME: Duration = Duration::from_secs(5);

/// A response that is not a redirect. Its body is still to be read.
pub struct Fetched {
    pub url: Url,
    pub response: Response,
    /// It comes last, so that the connection is closed before the next in the queue opens one.
    _ticket: Option<Ticket>,
}

impl Live {
    fn is_wikipedia(&self, url: &Url) -> bool {
        http::is_at(url, "wikipedia.org")
            || self.sources.wikipedia.as_ref().is_some_and(|mirror| mirror.origin() == url.origin())
    }

    pub(super) fn request(&self, url: Url) -> Request {
        // Wikipedia wants to know whom to write to. No other site has any business knowing.
        let contact = self.sources.contact.as_deref().filter(|_| self.is_wikipedia(&url));
        let about = contact.unwrap_or("an agent for teaching");
        let agent = format!("thinkloop/{} ({about})", env!("CARGO_PKG_VERSION"));
        Request { proxy: self.sources.proxies.for_url(&url), ..Request::get(url) }.header("user-agent", &agent)
    }

    /// The status and body with which a service that the user configured answers. A `form` makes it a POST.
    pub(super) fn exchange(&self, url: Url, form: Option<String>, cancel: &Cancel) -> Result<(u16, String), Failure> {
        let deadline = http::after(SERVICE_TIME);
        let fetched = self.follow(url.clone(), form, Some(&url), deadline, cancel)?;
        let status = fetched.response.status;
        // DuckDuckGo sends its challenge as 202.
        if matches!(status, 202 | 401 | 403 | 418) {
            return Err(Failure::Blocked);
        }
        let body = fetched.response.read_up_to(MOST_BYTES, deadline).map_err(|error| match status {
            200 => Failure::from_http(error, &url),
            _ => Failure::Status(status),
        })?;
        Ok((status, String::from_utf8_lossy(&body).into_owned()))
    }

    /// The same, where any status but 200 is a failure.
    pub(super) fn ask(&self, url: Url, form: Option<String>, cancel: &Cancel) -> Result<String, Failure> {
        match self.exchange(url, form, cancel)? {
            (200, body) => Ok(body),
            (status, _) => Err(Failure::Status(status)),
        }
    }

    pub(super) fn ask_json(&self, url: Url, cancel: &Cancel) -> Result<Value, Failure> {
        let json = serde_json::from_str(&self.ask(url, None, cancel)?).ok();
        json.filter(Value::is_object).ok_or(Failure::Unrecognised)
    }

    /// Requests `url` and follows its redirects. Only `service` and named hosts may be private.
    pub(super) fn follow(
        &self,
        mut url: Url,
        mut form: Option<String>,
        service: Option<&Url>,
        deadline: Instant,
        cancel: &Cancel,
    ) -> Result<Fetched, Failure> {
        for _ in 0..=MOST_REDIRECTS {
            let mut request = self.request(url.clone());
            if !service.is_some_and(|service| is_same_service(service, &url))
                && !address::is_named(&url, &self.sources.allow_hosts)
            {
                if http::is_loopback(&url) {
                    return Err(Failure::private(&url));
                }
                request.allowed = Some(address::rule(&url));
            }
            if form.is_some() {
                request = Request { body: form.clone(), ..request };
                request = request.header("content-type", "application/x-www-form-urlencoded");
            }
            let ticket = self.is_wikipedia(&url).then(|| self.wikipedia.wait(deadline, cancel)).transpose()?;
            let response = request.send(deadline, cancel).map_err(|error| Failure::from_http(error, &url))?;
            match response.status {
                301..=303 => form = None,
                307 | 308 => {}
                _ => return Ok(Fetched { url, response, _ticket: ticket }),
            }
            let next = response.header("location").and_then(|location| url.join(location).ok());
            url = next.filter(link::is_web).ok_or(Failure::BadRedirect)?;
        }
        Err(Failure::Circle)
    }
}

/// A service may move itself to https, but another port is another program.
fn is_same_service(service: &Url, url: &Url) -> bool {
    service.origin() == url.origin() || service.host() == url.host() && url.scheme() == "https" && url.port().is_none()
}

/// `base` with the service's usual `path`, unless it ends in that already, and with `query`.
pub fn endpoint(base: &Url, path: &str, query: &[(&str, &str)]) -> Url {
    let mut root = base.clone();
    let given = base.path().trim_end_matches('/');
    root.set_path(given.strip_suffix(path.trim_end_matches('/')).unwrap_or(given));
    let mut url = http::join(&root, path);
    if !query.is_empty() {
        url.query_pairs_mut().extend_pairs(query);
    }
    url
}
