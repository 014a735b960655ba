//! The GetWeather tool.

use std::sync::Arc;

use super::search::{Web, observe, unquoted};
use crate::tool::{Args, Context, Tool, ToolError};
use crate::{Spec, Type, text};

/// A report in °C, percent and km/h. A service may leave out any value.
#[derive(Debug, Clone, Default)]
pub(crate) struct Weather {
    pub place: String,
    pub temperature: Option<f64>,
    pub sky: Option<String>,
    pub humidity: Option<f64>,
    pub wind: Option<f64>,
    /// From today on.
    pub days: Vec<Day>,
    pub credit: Option<&'static str>,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Day {
    pub date: String,
    pub sky: Option<String>,
    pub low: Option<f64>,
    pub high: Option<f64>,
    pub rain_chance: Option<f64>,
}

pub struct GetWeather {
    pub web: Arc<dyn Web>,
}

impl Tool for GetWeather {
    fn spec(&self) -> Spec {
        let description = "Gives a city's weather: temperature, humidity, wind, forecast.";
        Spec::new("GetWeather", description).required("city", Type::String, "a city's name")
    }

    fn run(&self, args: &Args, context: &mut Context) -> Result<String, ToolError> {
        let city = text::one_line(unquoted(args.text("city")));
        // Asked about no place, wttr.in would report the user's own.
        if text::letters(&city).is_empty() {
            return Err("No city was given. Use GetWeather with a city's name.".into());
        }
        observe(&*self.web, context.room, |_| {
            Ok(self.web.weather(&city, context.cancel())?.report())
        })
    }

    fn read_only(&self) -> bool {
        true
    }

    fn identity(&self, args: &Args) -> String {
        unquoted(args.text("city"))
            .to_lowercase()
            .split_whitespace()
            .collect()
    }
}

impl Weather {
    /// Whether it holds no value at all.
    pub fn is_empty(&self) -> bool {
        self.now().is_none() && self.days.iter().all(|day| day.outlook().is_none())
    }

    fn report(&self) -> String {
        let place = text::shorten(&text::one_line(&self.place), 30);
        let mut lines = vec![format!(
            "{place} now: {}",
            self.now().as_deref().unwrap_or("not reported")
        )];
        // The model may not know today's date, so the days have names too.
        for (name, day) in ["Today", "Tomorrow", "The day after"]
            .iter()
            .zip(&self.days)
        {
            lines.extend(
                day.outlook()
                    .map(|outlook| format!("{name} ({}): {outlook}", day.date)),
            );
        }
        lines.extend(self.credit.map(|credit| format!("Source: {credit}")));
        lines.join("\n")
    }

    fn now(&self) -> Option<String> {
        list([
            self.temperature
                .map(|degrees| format!("temperature {degrees} °C")),
            self.sky.clone(),
            self.humidity.map(|percent| format!("humidity {percent}%")),
            self.wind.map(|speed| format!("wind {speed} km/h")),
        ])
    }
}

impl Day {
    fn outlook(&self) -> Option<String> {
        list([
            self.sky.clone(),
            self.low.map(|degrees| format!("low {degrees} °C")),
            self.high.map(|degrees| format!("high {degrees} °C")),
            self.rain_chance
                .map(|percent| format!("precipitation chance {percent}%")),
        ])
    }
}

fn list(values: [Option<String>; 4]) -> Option<String> {
    values
        .into_iter()
        .flatten()
        .reduce(|list, value| format!("{list}, {value}"))
}

pub fn unknown_place(city: &str) -> ToolError {
    let city = text::shorten(city, 20);
    format!("No place called `{city}` was found. GetWeather takes only a city's name. Use Search to find the city.")
        .into()
}

/// The words for a WMO weather code.
pub fn sky(code: u64) -> Option<String> {
    let words = match code {
        0 => "clear",
        1 => "mostly clear",
        2 => "partly cloudy",
        3 => "overcast",
        45 | 48 => "fog",
        51 | 53 | 55 => "drizzle",
        56 | 57 => "freezing drizzle",
        61 => "light rain",
        63 => "moderate rain",
        65 => "heavy rain",
        66 | 67 => "freezing rain",
        71 => "light snow",
        73 => "moderate snow",
        75 => "heavy snow",
        77 => "snow grains",
        80 | 81 => "rain showers",
        82 => "violent rain showers",
        85 | 86 => "snow showers",
        95 => "thunderstorm",
        96 | 99 => "thunderstorm with hail",
        _ => return None,
    };
    Some(words.into())
}
