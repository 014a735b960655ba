//! From a city's name to a place on the map, by Open-Meteo's geocoder.

use serde::Deserialize;
use url::Url;

use super::Live;
use super::failure::Failure;
use super::fetch::endpoint;
use crate::tool::ToolError;
use crate::tools::region::{Area, Asked};
use crate::{Cancel, text};

pub const GEOCODING: &str = "geocoding";

pub struct Place {
    /// Such as `Paris, France`.
    pub label: String,
    pub latitude: f64,
    pub longitude: f64,
    pub zone: Option<String>,
}

/// What a source found for a place that was asked for.
pub enum Located<T> {
    Here(T),
    /// Only a namesake in another region, which the error names.
    Elsewhere(ToolError),
    Nowhere,
}

#[derive(Deserialize)]
struct Found {
    name: String,
    latitude: f64,
    longitude: f64,
    timezone: Option<String>,
    country: Option<String>,
    country_code: Option<String>,
    admin1: Option<String>,
    admin2: Option<String>,
    population: Option<u64>,
}

impl Live {
    pub(super) fn locate(
        &self,
        base: &Url,
        city: &str,
        cancel: &Cancel,
    ) -> Result<Located<Place>, Failure> {
        let asked = Asked::new(city);
        let look_up = |name: &str| {
            self.resting
                .attempt(GEOCODING, || self.look_up(base, name, cancel))
        };

        // The geocoder knows a region only by its full name, so the bare name is the second try.
        let whole = city.replace('，', ",");
        let mut found = look_up(&whole)?;
        if best(&found, &asked).is_none() && asked.name != whole {
            found.extend(look_up(asked.name)?);
        }
        // A two-character name must match exactly, and the capital may be stored as 北京 or as 北京市.
        if asked.name.contains(text::is_han) {
            found.extend(look_up(
                &asked
                    .name
                    .strip_suffix('市')
                    .map_or(format!("{}市", asked.name), String::from),
            )?);
        }
        // `Paris France`: the last word counts as a region only if a place lies in it.
        if let Some((name, region)) = asked.name.rsplit_once(' ').filter(|_| found.is_empty()) {
            let asked = Asked {
                name,
                regions: [&[region], &asked.regions[..]].concat(),
            };
            return Ok(best(&look_up(name)?, &asked).map_or(Located::Nowhere, Located::Here));
        }
        if let Some(place) = best(&found, &asked) {
            return Ok(Located::Here(place));
        }
        let namesake = best(&found, &Asked::new(asked.name));
        Ok(namesake.map_or(Located::Nowhere, |other| {
            Located::Elsewhere(asked.elsewhere(&other.label))
        }))
    }

    fn look_up(&self, base: &Url, name: &str, cancel: &Cancel) -> Result<Vec<Found>, Failure> {
        // The language decides which names are searched, not only how they are shown.
        let language = if Asked::new(name).name.contains(text::is_han) {
            "zh"
        } else {
            "en"
        };
        // As many as it gives, or a small town is lost behind its namesakes.
        let url = endpoint(
            base,
            "/v1/search",
            &[("name", name), ("count", "100"), ("language", language)],
        );
        let answer = self.ask_json(url, cancel)?;
        Ok(answer["results"]
            .as_array()
            .into_iter()
            .flatten()
            .flat_map(Found::deserialize)
            .collect())
    }
}

/// The largest place in the regions that were asked for.
fn best(found: &[Found], asked: &Asked) -> Option<Place> {
    let bare = |name: &str| text::letters(name.trim_end_matches('市'));
    let is_in_state = |place: &Found| {
        asked
            .regions
            .iter()
            .any(|region| place.area().is_in_state(region))
    };
    let weight = |place: &&Found| {
        // A name that only starts alike needs ten times the people. So does Canada, where `CA` may be California.
        let likely = [bare(&place.name) == bare(asked.name), is_in_state(place)];
        let people = place.population.unwrap_or(0).max(1);
        likely.iter().fold(people, |weight, is| {
            weight.saturating_mul(if *is { 10 } else { 1 })
        })
    };
    // Of equals, `max_by_key` takes the last, and the service puts its best first.
    let place = found
        .iter()
        .rev()
        .filter(|place| place.area().lies_in_all(&asked.regions))
        .max_by_key(weight)?;
    let has_namesake = found.iter().any(|other| {
        (&other.name, &other.country) == (&place.name, &place.country)
            && other.admin1 != place.admin1
    });
    let state = place.admin1.clone();
    let state = state
        .filter(|state| (has_namesake || is_in_state(place)) && !state.starts_with(&place.name));
    let label: Vec<_> = [Some(place.name.clone()), state, place.country.clone()]
        .into_iter()
        .flatten()
        .collect();
    let Found {
        latitude,
        longitude,
        ..
    } = *place;
    Some(Place {
        label: label.join(", "),
        latitude,
        longitude,
        zone: place.timezone.clone(),
    })
}

impl Found {
    fn area(&self) -> Area<'_> {
        let parts = [
            &self.admin2,
            &self.admin1,
            &self.country,
            &self.country_code,
            &self.timezone,
        ];
        let [county, state, country, country_code, zone] =
            parts.map(|part| part.as_deref().unwrap_or_default());
        Area {
            city: &self.name,
            county,
            state,
            country,
            country_code,
            zone,
        }
    }
}
