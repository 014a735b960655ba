//! A web in memory, for a classroom with no network and for scoring with fixed facts.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use flate2::read::MultiGzDecoder;
use serde::Deserialize;
use url::Url;

use super::search::rank::{self, Entry};
use super::search::{Hit, MAX_HITS, Page, Results, Web, over, passages};
use super::weather::{self, Weather};
use crate::tool::{Tool, ToolError};
use crate::tools::region::{Area, PlaceName};
use crate::{Cancel, text};

const BUNDLED: [&str; 2] = [
    include_str!("../../data/worlds/practice.json"),
    include_str!("../../data/worlds/demo.json"),
];
/// The most bytes in a world's file, packed or unpacked.
const MAX_BYTES: usize = 200 << 20;
/// A search for a stranger's birth should find nothing, and not everybody else who was born.
const MIN_SHARE: f64 = 0.3;
const GZIP: [u8; 2] = [0x1f, 0x8b];

/// The five bundled tools, over the sample data of `--offline`.
///
/// ```
/// let tools = thinkloop::tools::offline();
/// assert!(tools.iter().any(|tool| tool.spec().name() == "GetWeather"));
/// ```
pub fn offline() -> Vec<Arc<dyn Tool>> {
    over(Arc::new(World::sample()))
}

#[derive(Debug, Clone, Default, Deserialize)]
pub(crate) struct World {
    pages: Vec<Article>,
    #[serde(default)]
    cities: Vec<City>,
    #[serde(skip)]
    index: Vec<Entry>,
}

#[derive(Debug, Clone, Deserialize)]
struct Article {
    title: String,
    body: Body,
    /// The end of its URL. A page without one goes by its position.
    slug: Option<String>,
    #[serde(default)]
    aliases: Vec<String>,
    /// A page without one shows what matches the query.
    snippet: Option<String>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(untagged, expecting = "`body` must be a text or a list of paragraphs")]
enum Body {
    Paragraphs(Vec<String>),
    Text(String),
}

#[derive(Debug, Clone, Deserialize)]
struct City {
    name: String,
    #[serde(default)]
    aliases: Vec<String>,
    country: String,
    zone: Option<String>,
    temperature: Option<f64>,
    humidity: Option<f64>,
    wind: Option<f64>,
    code: Option<u64>,
}

impl World {
    /// Reads a world's file, or a collection with a JSON line for each page. Either may be gzipped.
    pub fn open(path: &Path) -> Result<Self, String> {
        let json = text::decode_file(path, &unpacked(path)?)?;
        if json.trim_start().starts_with('[') {
            return Err(format!(
                "{} is a JSON list. Give each page a line, or write {{\"pages\": [...]}}.",
                path.display()
            ));
        }
        let first_line = json.trim_start().lines().next().unwrap_or_default();
        let is_collection = serde_json::from_str::<serde_json::Value>(first_line)
            .is_ok_and(|first| first.get("pages").is_none());
        let world = if is_collection {
            Self::collection(&json)
        } else {
            Self::parse(&json)
        };
        world.map_err(|problem| format!("{}: {problem}", path.display()))
    }

    /// Reads a world in the format of `data/worlds/practice.json`.
    pub fn parse(json: &str) -> Result<Self, String> {
        serde_json::from_str(json)
            .map(Self::indexed)
            .map_err(|error| format!("not a world: {error}"))
    }

    fn collection(lines: &str) -> Result<Self, String> {
        let pages = serde_json::Deserializer::from_str(lines)
            .into_iter()
            .collect::<Result<_, _>>();
        let pages = pages.map_err(|error| {
            format!("{error}. Give each page a line with its `title` and `body`.")
        })?;
        Ok(Self {
            pages,
            ..Self::default()
        }
        .indexed())
    }

    /// The world behind `--offline`.
    pub fn sample() -> Self {
        let mut all = Self::default();
        for world in BUNDLED.into_iter().flat_map(serde_json::from_str::<Self>) {
            all.pages.extend(world.pages);
            all.cities.extend(world.cities);
        }
        all.indexed()
    }

    fn indexed(self) -> Self {
        let entry = |article: &Article| {
            let names = format!("{} {}", article.title, article.aliases.join(" "));
            let snippet = article.snippet.as_deref().unwrap_or_default();
            Entry::of_page(&names, &format!("{snippet}\n{}", article.page().text))
        };
        Self {
            index: self.pages.iter().map(entry).collect(),
            ..self
        }
    }

    fn url(&self, at: usize) -> Option<Url> {
        let slug = self.pages[at]
            .slug
            .clone()
            .unwrap_or_else(|| at.to_string());
        Url::parse(&format!("https://sample.test/{slug}")).ok()
    }

    fn city(&self, written: &str) -> Result<Option<&City>, ToolError> {
        let asked = PlaceName::new(written);
        let is_called = |city: &&City| {
            let mut names = city
                .aliases
                .iter()
                .cloned()
                .chain([city.name.clone(), city.place()]);
            names.any(|name| text::letters(&name) == text::letters(asked.name))
        };
        let namesakes: Vec<&City> = self.cities.iter().filter(is_called).collect();
        let Some(first) = namesakes.first() else {
            return Ok(None);
        };
        let there = namesakes
            .iter()
            .find(|city| city.area().lies_in_all(&asked.regions));
        there
            .map(|city| Some(*city))
            .ok_or_else(|| asked.wrong_region(&first.place()).into())
    }
}

impl Web for World {
    fn search(&self, query: &str, _: &Cancel) -> Result<Results, ToolError> {
        let hit = |at: usize| {
            let article = &self.pages[at];
            let snippet = article
                .snippet
                .clone()
                .unwrap_or_else(|| passages::snippet(&article.page(), query));
            Some(Hit {
                title: article.title.clone(),
                snippet,
                url: self.url(at)?,
            })
        };
        let found = rank::search(&self.index, query, MIN_SHARE);
        Ok(Results {
            omitted: found.len().saturating_sub(MAX_HITS),
            hits: found.into_iter().take(MAX_HITS).filter_map(hit).collect(),
            warning: None,
        })
    }

    fn page(&self, url: &Url, _: &Cancel) -> Result<Page, ToolError> {
        // A page that has no slug goes by its position.
        let name = url.path().trim_start_matches('/').parse().ok();
        let at = (0..self.pages.len())
            .filter(|&at| self.pages[at].slug.is_some() || name == Some(at))
            .find(|&at| self.url(at).as_ref() == Some(url))
            .ok_or("The sample data has no such page. Use Search to find one.")?;
        Ok(self.pages[at].page())
    }

    fn weather(&self, city: &str, _: &Cancel) -> Result<Weather, ToolError> {
        let city = self
            .city(city)?
            .ok_or_else(|| weather::unknown_place(city))?;
        Ok(Weather {
            place: city.place(),
            temperature: city.temperature,
            sky: city.code.and_then(weather::sky),
            humidity: city.humidity,
            wind: city.wind,
            ..Weather::default()
        })
    }

    fn zone(&self, city: &str, _: &Cancel) -> Result<Option<(String, String)>, ToolError> {
        Ok(self
            .city(city)?
            .and_then(|city| Some((city.place(), city.zone.clone()?))))
    }

    fn label(&self) -> Option<&str> {
        Some("(sample data)")
    }
}

impl Article {
    fn page(&self) -> Page {
        let text = match &self.body {
            Body::Paragraphs(paragraphs) => paragraphs.join("\n"),
            Body::Text(text) => text.clone(),
        };
        Page::new(&self.title, text)
    }
}

impl City {
    fn area(&self) -> Area<'_> {
        Area {
            city: &self.name,
            country: &self.country,
            ..Area::default()
        }
    }

    fn place(&self) -> String {
        format!("{}, {}", self.name, self.country)
    }
}

/// The bytes of a file that may be gzipped.
fn unpacked(path: &Path) -> Result<Vec<u8>, String> {
    let bytes = text::read_bytes(path, MAX_BYTES)?;
    if !bytes.starts_with(&GZIP) {
        return Ok(bytes);
    }
    let (name, mut unpacked) = (path.display(), Vec::new());
    match MultiGzDecoder::new(&bytes[..])
        .take(MAX_BYTES as u64 + 1)
        .read_to_end(&mut unpacked)
    {
        Ok(size) if size > MAX_BYTES => Err(format!(
            "{name} unpacks to over {} MB. Use fewer pages.",
            MAX_BYTES >> 20
        )),
        Ok(_) => Ok(unpacked),
        Err(error) => Err(format!(
            "Cannot unpack {name}: {error}. Get the file again."
        )),
    }
}
