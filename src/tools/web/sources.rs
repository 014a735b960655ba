//! Where the web tools ask, and what they may reach.

use std::sync::Arc;

use url::Url;

use crate::http;
use crate::tool::{Tool, ToolError};

/// The services behind Search, ReadWeb, GetWeather and GetCurrentTime. The default is the public ones.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Sources {
    // Each service's base URL. `None` turns it off.
    pub(crate) searxng: Option<Url>,
    pub(crate) duckduckgo: Option<Url>,
    pub(crate) bing: Option<Url>,
    pub(crate) wikipedia: Option<Url>,
    pub(crate) geocoding: Option<Url>,
    pub(crate) weather: Option<Url>,
    pub(crate) wttr: Option<Url>,
    pub(crate) allow_hosts: Vec<String>,
    pub(crate) contact: Option<String>,
    pub(crate) proxies: http::Proxies,
}

impl Sources {
    pub(crate) const NAMES: [&str; 7] = [
        "searxng",
        "duckduckgo",
        "bing",
        "wikipedia",
        "geocoding",
        "weather",
        "wttr",
    ];

    /// Gives a service its base URL, or turns it `"off"`. The names are `searxng`, `duckduckgo`, `bing` and
    /// `wikipedia` for searches, `geocoding` for places, and `weather` and `wttr` for the weather.
    pub fn service(mut self, name: &str, url: &str) -> Result<Self, ToolError> {
        let base = match name.to_lowercase().as_str() {
            "searxng" => &mut self.searxng,
            "duckduckgo" => &mut self.duckduckgo,
            "bing" => &mut self.bing,
            "wikipedia" => &mut self.wikipedia,
            "geocoding" => &mut self.geocoding,
            "weather" => &mut self.weather,
            "wttr" => &mut self.wttr,
            _ => {
                return Err(format!(
                    "No service is called `{name}`. Use one of {}.",
                    Self::NAMES.join(", ")
                )
                .into());
            }
        };
        *base = if url.eq_ignore_ascii_case("off") {
            None
        } else {
            Some(http::parse_base(url)?)
        };
        Ok(self)
    }

    /// Lets pages be read from `HOST` or `HOST:PORT`, although its address is not public.
    pub fn allow_host(mut self, host: &str) -> Self {
        self.allow_hosts.push(host.into());
        self
    }

    /// Your e-mail address or URL, which Wikipedia asks of every program. No other site is told.
    pub fn contact(mut self, contact: &str) -> Result<Self, ToolError> {
        if !contact
            .chars()
            .all(|c| matches!(c, ' '..='~') && !"()\\".contains(c))
        {
            return Err(
                "A contact must be an e-mail address or a URL, in ASCII and with no brackets."
                    .into(),
            );
        }
        self.contact = Some(contact.into());
        Ok(self)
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
            contact: None,
            proxies: http::Proxies::default(),
        }
    }
}

/// The five bundled tools, over the real web: Calculator, Search, ReadWeb, GetWeather and
/// GetCurrentTime.
pub fn standard() -> Vec<Arc<dyn Tool>> {
    standard_with(Sources::default())
}

/// The tools of [`standard`], over sources of your choice.
///
/// ```
/// use thinkloop::tools::{Sources, standard_with};
///
/// let sources = Sources::default()
///     .service("searxng", "http://127.0.0.1:8080")?
///     .service("bing", "off")?
///     .allow_host("wiki.lan")
///     .contact("me@example.com")?;
/// let tools = standard_with(sources);
/// assert!(tools.iter().any(|tool| tool.spec().name() == "Search"));
///
/// assert!(Sources::default().service("bing", "no URL").is_err());
/// # Ok::<(), thinkloop::tools::ToolError>(())
/// ```
pub fn standard_with(sources: Sources) -> Vec<Arc<dyn Tool>> {
    crate::tools::over(Arc::new(super::Live::new(sources)))
}
