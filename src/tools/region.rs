//! Whether a place lies in the region that was asked for: `Springfield, MI`, `London, Ontario`, `北京，中国`.
//!
//! A region that matches nothing is an error. The weather of a namesake would pass for the right one.

use std::sync::LazyLock;

use unicode_normalization::UnicodeNormalization;

use crate::text;

/// Words that a region's name may have or lack.
const GENERIC: [&str; 7] = [
    "the",
    "of",
    "state",
    "province",
    "prefecture",
    "region",
    "county",
];

/// A country, or a state or province of one.
struct Region {
    country: &'static str,
    /// A state's postal code. `None` for a country.
    state: Option<&'static str>,
    names: Vec<&'static str>,
    /// The cities in it that time zones are named after.
    cities: Vec<&'static str>,
}

static REGIONS: LazyLock<Vec<Region>> = LazyLock::new(|| {
    let rows = include_str!("../../data/regions.txt")
        .lines()
        .filter(|row| !row.starts_with('#'));
    let region = |row: &'static str| {
        let mut columns = row
            .split('|')
            .map(|column| column.split(',').map(str::trim).collect::<Vec<_>>());
        let code = *columns.next()?.first()?;
        let (country, state) = code
            .split_once('-')
            .map_or((code, None), |(country, state)| (country, Some(state)));
        Some(Region {
            country,
            state,
            names: columns.next()?,
            cities: columns.next().unwrap_or_default(),
        })
    };
    rows.filter_map(region).collect()
});

/// A place as it was written: its name, and the regions after it.
pub struct PlaceName<'a> {
    pub name: &'a str,
    pub regions: Vec<&'a str>,
}

impl<'a> PlaceName<'a> {
    pub fn new(written: &'a str) -> Self {
        let mut parts = written
            .split([',', '，', '、', '(', ')', '（', '）'])
            .map(str::trim);
        Self {
            name: parts.next().unwrap_or_default(),
            regions: parts.filter(|part| !key(part).is_empty()).collect(),
        }
    }

    /// The error message for when only `other`, of the same name, was found.
    pub fn wrong_region(&self, other: &str) -> String {
        let [name, regions, other] =
            [self.name, &self.regions.join(", "), other].map(|part| text::shorten(part, 20));
        format!(
            "No `{name}` was found in `{regions}`. There is `{other}`: give that if it is meant, or use Search."
        )
    }
}

/// Where a place is, as far as its source tells. What is not known is empty.
#[derive(Default)]
pub struct Area<'a> {
    pub city: &'a str,
    pub county: &'a str,
    pub state: &'a str,
    pub country: &'a str,
    pub country_code: &'a str,
    /// An IANA name, which starts with the continent.
    pub zone: &'a str,
}

impl<'a> Area<'a> {
    /// The city that `zone` is named after.
    pub fn of_zone(zone: &'a str) -> Self {
        let city = zone.rsplit('/').next().unwrap_or_default();
        let region = REGIONS.iter().find(|region| has(&region.cities, city));
        Self {
            city,
            zone,
            country_code: region.map_or("", |region| region.country),
            ..Self::default()
        }
    }

    pub fn lies_in_all(&self, regions: &[&str]) -> bool {
        regions
            .iter()
            .all(|region| self.is_in_state(region) || self.is_in_other(region))
    }

    pub fn is_in_state(&self, region: &str) -> bool {
        let country = self.country().map(|country| country.country);
        let mut states = REGIONS
            .iter()
            .filter(|state| state.state.is_some() && Some(state.country) == country);
        let is_own = |state: &&Region| match self.state {
            "" => has(&state.cities, self.city),
            name => has(&state.names, name),
        };
        let mut names = vec![self.state];
        if let Some(state) = states.find(is_own) {
            names.extend(state.names.iter().chain(&state.state));
        }
        // `Mass.` and `Calif.` are short for what they start.
        let is_short = region.ends_with('.') && key(region).len() >= 3;
        has(&names, region) || is_short && key(self.state).starts_with(&key(region))
    }

    fn is_in_other(&self, region: &str) -> bool {
        let continent = self.zone.split('/').next().unwrap_or_default();
        let mut names = vec![
            self.city,
            self.county,
            self.country,
            self.country_code,
            continent,
        ];
        if let Some(country) = self.country() {
            names.extend(country.names.iter().chain([&country.country]));
        }
        has(&names, region)
    }

    fn country(&self) -> Option<&'static Region> {
        let mut countries = REGIONS.iter().filter(|region| region.state.is_none());
        countries.find(|country| match self.country_code {
            "" => has(&country.names, self.country),
            code => country.country == code,
        })
    }
}

fn has(names: &[&str], wanted: &str) -> bool {
    let wanted = key(wanted);
    !wanted.is_empty() && names.iter().any(|name| key(name) == wanted)
}

/// A name without its case, accents, dots and generic words, and without a postcode after it.
fn key(name: &str) -> String {
    let words = name
        .split(' ')
        .map(|word| text::letters(&word.nfd().collect::<String>()));
    let words = words.filter(|word| {
        !GENERIC.contains(&word.as_str()) && !word.contains(|c: char| c.is_ascii_digit())
    });
    words
        .collect::<String>()
        .trim_end_matches(['省', '市', '州', '县'])
        .to_string()
}
