//! The weather, from Open-Meteo or else from wttr.in.

use serde_json::Value;
use url::Url;

use super::Live;
use super::failure::{Failure, all_failed};
use super::fetch::endpoint;
use super::geocoding::{GEOCODING, Place};
use super::transfer::Request;
use crate::Cancel;
use crate::tool::ToolError;
use crate::tools::region::{Area, PlaceName};
use crate::tools::weather::{Day, Weather, sky, unknown_place};

impl Live {
    pub(super) fn first_forecast(&self, city: &str, cancel: &Cancel) -> Result<Weather, ToolError> {
        let mut failures = Vec::new();
        if let (Some(geocoding), Some(base)) = (&self.sources.geocoding, &self.sources.weather) {
            let report = self.locate(geocoding, city, cancel).and_then(|place| {
                self.backoff
                    .attempt("Open-Meteo", || self.open_meteo(base, place, cancel))
            });
            match report {
                Ok(weather) => return Ok(weather),
                Err(failure) => failures.push(("Open-Meteo", failure)),
            }
        }
        if let Some(base) = &self.sources.wttr {
            match self
                .backoff
                .attempt("wttr.in", || self.wttr(base, city, cancel))
            {
                Ok(weather) => return Ok(weather),
                Err(failure) => failures.push(("wttr.in", failure)),
            }
        }
        for (_, failure) in &failures {
            if let Failure::WrongRegion(message) = failure {
                return Err(message.as_str().into());
            }
        }
        if failures
            .iter()
            .any(|(_, failure)| matches!(failure, Failure::NotFound(_)))
        {
            return Err(unknown_place(city));
        }
        self.backoff
            .retry_one(&[GEOCODING, "Open-Meteo", "wttr.in"]);
        Err(all_failed(
            "There is no weather report",
            &failures,
            "Use Search, or say that you could not get it.",
        ))
    }

    pub(super) fn open_meteo(
        &self,
        base: &Url,
        place: Place,
        cancel: &Cancel,
    ) -> Result<Weather, Failure> {
        let (latitude, longitude) = (place.latitude.to_string(), place.longitude.to_string());
        let query = [
            ("latitude", latitude.as_str()),
            ("longitude", longitude.as_str()),
            (
                "current",
                "temperature_2m,relative_humidity_2m,weather_code,wind_speed_10m",
            ),
            (
                "daily",
                "weather_code,temperature_2m_min,temperature_2m_max,precipitation_probability_max",
            ),
            ("timezone", "auto"),
            ("forecast_days", "3"),
        ];
        let answer = self.ask_json(endpoint(base, "/v1/forecast", &query), cancel)?;
        let (now, daily) = (&answer["current"], &answer["daily"]);
        let day = |at: usize| {
            Some(Day {
                date: words(&daily["time"][at])?,
                sky: daily["weather_code"][at].as_u64().and_then(sky),
                low: number(&daily["temperature_2m_min"][at]),
                high: number(&daily["temperature_2m_max"][at]),
                rain_chance: number(&daily["precipitation_probability_max"][at]),
            })
        };
        usable(Weather {
            place: place.label,
            temperature: number(&now["temperature_2m"]),
            sky: now["weather_code"].as_u64().and_then(sky),
            humidity: number(&now["relative_humidity_2m"]),
            wind: number(&now["wind_speed_10m"]),
            days: (0..3).map_while(day).collect(),
            credit: Some("Open-Meteo (https://open-meteo.com/)"),
        })
    }

    pub(super) fn wttr(&self, base: &Url, city: &str, cancel: &Cancel) -> Result<Weather, Failure> {
        let mut url = endpoint(base, "", &[("format", "j1")]);
        url.path_segments_mut()
            .map_err(|()| Failure::Unrecognised)?
            .pop_if_empty()
            .push(city);
        let answer: Value = match self.exchange(Request::get(url), cancel)? {
            // It may send a plain notice, which is no reason for a backoff.
            (200, body) => serde_json::from_str(&body).map_err(|_| Failure::NoReport)?,
            // Every failure is a 500, so only the text tells a misspelt name from an outage.
            (status, body) if status == 404 || body.starts_with("location not found") => {
                return Err(Failure::NotFound(city.into()));
            }
            (status, _) => return Err(Failure::Status(status)),
        };
        let (now, area) = (&answer["current_condition"][0], &answer["nearest_area"][0]);
        let [name, state, country] = ["areaName", "region", "country"]
            .map(|key| words(&area[key][0]["value"]).unwrap_or_default());
        let asked = PlaceName::new(city);
        let shown_state = if asked.regions.is_empty() { "" } else { &state };
        let names: Vec<&str> = [&name, shown_state, &country]
            .into_iter()
            .filter(|name| !name.is_empty())
            .collect();
        // wttr.in takes the nearest match to the name, in any region.
        let area = Area {
            city: &name,
            state: &state,
            country: &country,
            ..Area::default()
        };
        if !area.lies_in_all(&asked.regions) {
            if names.is_empty() {
                return Err(Failure::NoReport);
            }
            return Err(Failure::WrongRegion(asked.wrong_region(&names.join(", "))));
        }
        let day = |at: usize| {
            let day = &answer["weather"][at];
            let (low, high) = (number(&day["mintempC"]), number(&day["maxtempC"]));
            Some(Day {
                date: words(&day["date"])?,
                low,
                high,
                ..Day::default()
            })
        };
        usable(Weather {
            place: if names.is_empty() {
                city.into()
            } else {
                names.join(", ")
            },
            temperature: number(&now["temp_C"]),
            sky: words(&now["weatherDesc"][0]["value"]).map(|sky| sky.to_lowercase()),
            humidity: number(&now["humidity"]),
            wind: number(&now["windspeedKmph"]),
            days: (0..3).map_while(day).collect(),
            credit: Some("wttr.in"),
        })
    }
}

fn usable(weather: Weather) -> Result<Weather, Failure> {
    if weather.is_empty() {
        Err(Failure::NoReport)
    } else {
        Ok(weather)
    }
}

/// wttr.in writes its numbers as strings. Adding zero turns -0 into 0.
fn number(value: &Value) -> Option<f64> {
    value
        .as_f64()
        .or_else(|| value.as_str()?.trim().parse().ok())
        .map(|number| number + 0.0)
}

fn words(value: &Value) -> Option<String> {
    value
        .as_str()
        .map(crate::text::one_line)
        .filter(|words| !words.is_empty())
}
