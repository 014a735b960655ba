//! The real web, through services that need no key.

mod address;
mod approval;
mod cache;
mod engines;
mod failure;
mod fetch;
mod forecast;
mod json;
mod page;
mod places;
mod probe;
mod queue;
mod related;
mod results;
mod sources;
mod transfer;

use std::time::Duration;

use url::Url;

pub(crate) use approval::WithApproval;
use places::Located;
pub(crate) use probe::Probe;
pub use sources::{Sources, standard, standard_with};

use super::search::{Hit, Page, Web};
use super::weather::Weather;
use crate::tool::ToolError;
use crate::{Cancel, text};

pub(crate) struct Live {
    sources: Sources,
    cache: cache::PageCache,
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
            cache: cache::PageCache::default(),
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
        let place = self.locate(base, city, cancel).map_err(|failure| {
            self.resting.wake_one(&[places::GEOCODING]);
            let city = text::shorten(city, 20);
            failure.error(format!(
                "`{city}` could not be looked up: Open-Meteo {failure}. Give a zone such as Asia/Tokyo or UTC+8."
            ))
        })?;
        match place {
            // The data's licence asks for a link wherever it is shown.
            Located::Here(place) => Ok(place
                .zone
                .map(|zone| (place.label + " according to https://open-meteo.com/", zone))),
            Located::Elsewhere(error) => Err(error),
            Located::Nowhere => Ok(None),
        }
    }
}
