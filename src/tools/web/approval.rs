//! A [`Web`] that asks for approval before each request. The CLI passes in the function that asks.

use url::Url;

use super::{Hit, Live, Page, Weather, Web};
use crate::Cancel;
use crate::tool::ToolError;

pub(crate) struct WithApproval<F> {
    pub web: Live,
    /// Gets the tool's name and the text that would be sent. An error is a refusal.
    pub approve: F,
}

impl<F: Fn(&str, &str, &Cancel) -> Result<(), ToolError> + Send + Sync> Web for WithApproval<F> {
    fn search(&self, query: &str, cancel: &Cancel) -> Result<Vec<Hit>, ToolError> {
        (self.approve)("Search", query, cancel)?;
        self.web.search(query, cancel)
    }

    fn page(&self, url: &Url, cancel: &Cancel) -> Result<Page, ToolError> {
        (self.approve)("ReadWeb", url.as_str(), cancel)?;
        self.web.page(url, cancel)
    }

    /// The search was approved, and the model did not write this URL.
    fn hit_page(&self, url: &Url, cancel: &Cancel) -> Result<Page, ToolError> {
        self.web.page(url, cancel)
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
