//! GetWeather, from Open-Meteo and from wttr.in.

use insta::assert_snapshot;
use serde_json::{Value, json};

use super::server::{Answer, json, parameter, status};
use super::*;

fn place(name: &str, admin1: &str, country: &str, population: u32) -> Value {
    json!({"name": name, "admin1": admin1, "country": country, "population": population,
        "latitude": 1.5, "longitude": 2.5, "timezone": "Asia/Shanghai"})
}

fn open_meteo(forecast: Value) -> Live {
    let server = Server::new(move |url| {
        match (
            parameter(url, "name").as_str(),
            parameter(url, "language").as_str(),
        ) {
            _ if url.path() == "/v1/forecast" => json(forecast.clone()),
            ("北京", "zh") => json(json!({"results": [place("北京", "重庆市", "中国", 900)]})),
            ("北京市", "zh") => {
                json(json!({"results": [place("北京市", "北京市", "中国", 18_000_000)]}))
            }
            ("Paris", "en") => json(json!({"results": [
                place("Paris", "Texas", "United States", 25_000), place("Paris", "Île-de-France", "France", 2_000_000),
            ]})),
            _ => json(json!({"generationtime_ms": 0.1})),
        }
    });
    Live::new(Sources {
        geocoding: server.base(""),
        weather: server.base("/v1/forecast"),
        ..no_sources()
    })
}

#[test]
fn the_report_has_now_the_next_days_and_the_credit() {
    let kit = Kit::new(open_meteo(json!({
        "current": {"temperature_2m": 19.4, "relative_humidity_2m": 63, "weather_code": 1, "wind_speed_10m": 12.2},
        "daily": {"time": ["2026-06-30", "2026-07-01", "2026-07-02"], "weather_code": [61, null, null],
            "temperature_2m_min": [12.0, -0.0], "temperature_2m_max": [21.5, 9], "precipitation_probability_max": [40]},
    })));
    assert_snapshot!(kit.run("GetWeather", "Paris"), @r"
    Paris, France now: temperature 19.4 °C, mostly clear, humidity 63%, wind 12.2 km/h
    Today (2026-06-30): light rain, low 12 °C, high 21.5 °C, precipitation chance 40%
    Tomorrow (2026-07-01): low 0 °C, high 9 °C
    Source: Open-Meteo (https://open-meteo.com/)
    ");
}

#[test]
fn the_likeliest_place_is_matched_and_named() {
    let kit = Kit::new(open_meteo(
        json!({"current": {"temperature_2m": 3, "weather_code": null}}),
    ));
    for (city, place) in [
        ("北京", "北京市, 中国"),
        ("Paris, France", "Paris, France"),
        ("Paris France", "Paris, France"),
        ("Paris，Texas", "Paris, Texas, United States"),
    ] {
        assert!(
            kit.run("GetWeather", city)
                .starts_with(&format!("{place} now: temperature 3 °C\n")),
            "{city}"
        );
    }
    assert_snapshot!(kit.run("GetWeather", "Paris Hilton"), @"Error: No place called `Paris Hilton` was found. GetWeather takes only a city's name. Use Search to find the city.");
    assert!(kit.run("GetWeather", "''").contains("No city"));
}

#[test]
fn a_city_has_a_zone() {
    let zone = |city| {
        open_meteo(json!({}))
            .zone(city, &Cancel::default())
            .unwrap()
    };
    assert_eq!(
        (zone("北京"), zone("Nowhere")),
        (
            Some((
                "北京市, 中国 according to https://open-meteo.com/".into(),
                "Asia/Shanghai".into()
            )),
            None
        )
    );
}

#[test]
fn wttr_stands_in_for_open_meteo() {
    let server = Server::new(|url| match url.path() {
        "/New%20York" => json(json!({
            "current_condition": [{"temp_C": "-2", "humidity": "70", "weatherDesc": [{"value": "Overcast "}]}],
            "nearest_area": [{"areaName": [{"value": "New York"}], "country": [{"value": "United States"}]}],
            "weather": [{"date": "2026-01-31", "mintempC": "-5", "maxtempC": "1"}],
        })),
        _ => status(503),
    });
    let base = server.base("");
    let kit = Kit::new(Live::new(Sources {
        geocoding: base.clone(),
        weather: base.clone(),
        wttr: base,
        ..no_sources()
    }));
    assert_snapshot!(kit.run("GetWeather", "New York"), @r"
    New York, United States now: temperature -2 °C, overcast, humidity 70%
    Today (2026-01-31): low -5 °C, high 1 °C
    Source: wttr.in
    ");
    assert_snapshot!(kit.run("GetWeather", "Oslo"), @"Passing: There is no weather report: Open-Meteo answered with HTTP 503; wttr.in answered with HTTP 503. Use Search, or say that you could not get it.");
}

#[test]
fn wttr_tells_an_unknown_place_from_an_outage_only_by_its_text() {
    let server = Server::new(|url| match url.path() {
        "/Osol" => Answer::raw(500, "location not found: no results\n"),
        "/Olso" => status(404),
        _ => Answer::raw(500, "weather data source not available\n"),
    });
    let kit = Kit::new(Live::new(Sources {
        wttr: server.base(""),
        ..no_sources()
    }));
    for city in ["Osol", "Olso"] {
        assert!(
            kit.run("GetWeather", city)
                .starts_with("Error: No place called"),
            "{city}"
        );
    }
    assert!(
        kit.run("GetWeather", "Oslo")
            .starts_with("Passing: There is no weather report")
    );
}
