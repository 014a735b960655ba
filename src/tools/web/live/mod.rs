//! The real web, through services that need no key.

mod address;
mod engines;
mod failure;
mod fetch;
mod forecast;
mod html;
mod json;
mod page;
mod places;
mod probe;
mod queue;
mod results;
mod tame;

use std::time::Duration;

use url::Url;

pub(crate) use probe::Probe;

use super::{Hit, Page, Weather, Web};
use crate::Cancel;
use crate::http::Proxies;
use crate::tools::ToolError;

/// The base URL of each service. `None` turns it off.
#[derive(Debug, Clone)]
pub(crate) struct Sources {
    pub searxng: Option<Url>,
    pub duckduckgo: Option<Url>,
    pub bing: Option<Url>,
    pub wikipedia: Option<Url>,
    pub geocoding: Option<Url>,
    pub weather: Option<Url>,
    pub wttr: Option<Url>,
    /// `HOST` or `HOST:PORT` of pages that may be read although their address is not public.
    pub allow_hosts: Vec<String>,
    pub proxies: Proxies,
    /// The user's e-mail address or URL, which Wikipedia asks of every client.
    pub contact: Option<String>,
}

impl Sources {
    pub fn set_contact(&mut self, contact: Option<String>) -> Result<(), String> {
        if contact.as_ref().is_some_and(|text| !text.chars().all(|c| matches!(c, ' '..='~') && !"()\\".contains(c))) {
            return Err("THINKLOOP_CONTACT must be an e-mail address or a URL, in ASCII and with no brackets.".into());
        }
        self.contact = contact;
        Ok(())
    }
}

impl Default for Sources {
    fn default() -> Self {
        let https = |host| Url::parse(&format!("https://{host}")).ok();
        Self {
            searxng: None,
            duckduckgo: https("html.duckduckgo.com"),
            bing: https("www.bing.com"),
            wikipedia: https("en.wikipedia.org"),
            geocoding: https("geocoding-api.open-meteo.com"),
            weather: https("api.open-meteo.com"),
            wttr: https("wttr.in"),
            allow_hosts: Vec::new(),
            proxies: Proxies::default(),
            contact: None,
        }
    }
}

pub(crate) struct Live {
    sources: Sources,
    resting: failure::Resting,
    /// Wikipedia asks its clients for one request at a time.
    wikipedia: queue::Queue,
    /// How long a page has, from the first request to its text.
    pub(super) page_time: Duration,
}

impl Live {
    pub fn new(sources: Sources) -> Self {
        Self {
            sources,
            resting: failure::Resting::default(),
            wikipedia: queue::Queue::default(),
            page_time: Duration::from_secs(15),
        }
    }
}

impl Web for Live {
    fn search(&self, query: &str, cancel: &Cancel) -> Result<Vec<Hit>, ToolError> {
        self.first_hits(query, cancel)
    }

    fn page(&self, url: &Url, cancel: &Cancel) -> Result<Page, ToolError> {
        self.read_page(url, cancel)
    }

    fn weather(&self, city: &str, cancel: &Cancel) -> Result<Weather, ToolError> {
        self.first_forecast(city, cancel)
    }

    fn zone(&self, city: &str, cancel: &Cancel) -> Result<Option<(String, String)>, ToolError> {
        let Some(base) = &self.sources.geocoding else { return Ok(None) };
        let place = self.locate(base, city, cancel).map_err(|failure| {
            self.resting.wake_one(&[places::GEOCODING]);
            failure.error(format!("The city was not looked up: Open-Meteo {failure}. Give a zone like Asia/Tokyo."))
        })?;
        // The data's licence asks for a link wherever it is shown.
        Ok(place.and_then(|place| Some((place.label + " according to https://open-meteo.com/", place.zone?))))
    }
}
