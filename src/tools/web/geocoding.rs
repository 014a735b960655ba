//! From a city's name to a place on the map, by Open-Meteo's geocoder.

use serde::Deserialize;
use url::Url;

use super::Live;
use super::failure::Failure;
use super::fetch::endpoint;
use crate::tools::region::{Area, PlaceName};
use crate::{Cancel, text};

pub const GEOCODING: &str = "geocoding";

pub struct Place {
    /// Such as `Paris, France`.
    pub label: String,
    pub latitude: f64,
    pub longitude: f64,
    pub zone: Option<String>,
}

/// The geocoder leaves out a field that is empty.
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
    pub(super) fn locate(&self, base: &Url, city: &str, cancel: &Cancel) -> Result<Place, Failure> {
        let asked = PlaceName::new(city);
        let look_up = |name: &str| {
            self.backoff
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
            let asked = PlaceName {
                name,
                regions: [&[region], &asked.regions[..]].concat(),
            };
            return best(&look_up(name)?, &asked).ok_or(Failure::NotFound(city.into()));
        }
        if let Some(place) = best(&found, &asked) {
            return Ok(place);
        }
        Err(match best(&found, &PlaceName::new(asked.name)) {
            Some(other) => Failure::WrongRegion(asked.wrong_region(&other.label)),
            None => Failure::NotFound(city.into()),
        })
    }

    fn look_up(&self, base: &Url, name: &str, cancel: &Cancel) -> Result<Vec<Found>, Failure> {
        // The language decides which names are searched, not only how they are shown.
        let language = if PlaceName::new(name).name.contains(text::is_han) {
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
fn best(found: &[Found], asked: &PlaceName) -> Option<Place> {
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
    let mut label = vec![place.name.as_str()];
    if let Some(state) = &place.admin1
        && (has_namesake || is_in_state(place))
        && !state.starts_with(&place.name)
    {
        label.push(state);
    }
    label.extend(place.country.as_deref());
    Some(Place {
        label: label.join(", "),
        latitude: place.latitude,
        longitude: place.longitude,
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
