//! A [`Web`] that asks for approval before each request. The CLI passes in the function that asks.

use url::Url;

use super::Live;
use crate::Cancel;
use crate::tool::ToolError;
use crate::tools::search::{Page, Results, Web};
use crate::tools::weather::Weather;

pub(crate) struct WithApproval<F> {
    pub web: Live,
    /// Gets the tool's name and the text that would be sent. An error is a refusal.
    pub approve: F,
}

impl<F: Fn(&str, &str, &Cancel) -> Result<(), ToolError> + Send + Sync> Web for WithApproval<F> {
    fn search(&self, query: &str, cancel: &Cancel) -> Result<Results, ToolError> {
        (self.approve)("Search", query, cancel)?;
        self.web.search(query, cancel)
    }

    fn page(&self, url: &Url, cancel: &Cancel) -> Result<Page, ToolError> {
        if let Some(page) = self.web.cache.get(url) {
            return Ok(page);
        }
        (self.approve)("ReadWeb", url.as_str(), cancel)?;
        self.web.page(url, cancel)
    }

    /// The search was approved, and the model did not write these URLs.
    fn hit_pages(&self, urls: &[Url], cancel: &Cancel) -> Vec<Option<Page>> {
        self.web.hit_pages(urls, cancel)
    }

    fn weather(&self, city: &str, cancel: &Cancel) -> Result<Weather, ToolError> {
        (self.approve)("GetWeather", city, cancel)?;
        self.web.weather(city, cancel)
    }

    fn zone(&self, city: &str, cancel: &Cancel) -> Result<Option<(String, String)>, ToolError> {
        (self.approve)("GetCurrentTime", city, cancel)?;
        self.web.zone(city, cancel)
    }
}
