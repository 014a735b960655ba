//! The real web, through services that need no key.
//!
//! `engines` searches, `page` reads a page, and `forecast` and `geocoding` give the weather. They
//! all call `fetch`, which checks each `address` and sends the request with `transfer`.

mod address;
mod approval;
mod cache;
mod engines;
mod failure;
mod fetch;
mod forecast;
mod geocoding;
mod json;
mod page;
mod probe;
mod results;
mod sources;
mod transfer;

use std::sync::Mutex;
use std::time::{Duration, Instant};

use url::Url;

pub(crate) use approval::WithApproval;
use failure::Failure;
pub(crate) use probe::Probe;
pub use sources::{Sources, standard, standard_with};

use super::search::{Page, Results, Web};
use super::weather::Weather;
use crate::tool::ToolError;
use crate::{Cancel, text};

pub(crate) struct Live {
    sources: Sources,
    cache: cache::PageCache,
    backoff: failure::Backoff,
    /// Wikipedia asks its clients for one request at a time. The value is when the next may start.
    wikipedia: Mutex<Instant>,
    /// How long a page has, from the first request to its text.
    pub(super) page_time: Duration,
}

impl Live {
    pub fn new(sources: Sources) -> Self {
        Self {
            sources,
            cache: cache::PageCache::default(),
            backoff: failure::Backoff::default(),
            wikipedia: Mutex::new(Instant::now()),
            page_time: Duration::from_secs(15),
        }
    }
}

impl Web for Live {
    fn search(&self, query: &str, cancel: &Cancel) -> Result<Results, ToolError> {
        self.first_results(query, cancel)
    }

    fn page(&self, url: &Url, cancel: &Cancel) -> Result<Page, ToolError> {
        self.read_page(url, self.page_time, cancel)
    }

    fn hit_pages(&self, urls: &[Url], cancel: &Cancel) -> Vec<Option<Page>> {
        self.read_in_parallel(urls, cancel)
    }

    fn weather(&self, city: &str, cancel: &Cancel) -> Result<Weather, ToolError> {
        self.first_forecast(city, cancel)
    }

    fn zone(&self, city: &str, cancel: &Cancel) -> Result<Option<(String, String)>, ToolError> {
        let Some(base) = &self.sources.geocoding else {
            return Ok(None);
        };
        match self.locate(base, city, cancel) {
            Ok(place) => {
                // The data's licence asks for a link wherever it is shown.
                let label = place.label + " according to https://open-meteo.com/";
                Ok(place.zone.map(|zone| (label, zone)))
            }
            Err(Failure::NotFound(_)) => Ok(None),
            Err(Failure::WrongRegion(message)) => Err(message.into()),
            Err(failure) => {
                self.backoff.retry_one(&[geocoding::GEOCODING]);
                let city = text::shorten(city, 20);
                Err(failure.error(format!(
                    "`{city}` could not be looked up: Open-Meteo {failure}. \
                    Give a zone such as Asia/Tokyo or UTC+8."
                )))
            }
        }
    }
}
