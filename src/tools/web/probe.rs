//! Tests the services, for the demo and for `thinkloop doctor`. It uses the same code as the tools.

use std::sync::mpsc;
use std::time::Duration;

use url::Url;

use super::Live;
use super::failure::Failure;
use super::geocoding::Place;
use super::transfer::Request;
use crate::{Cancel, http};

const REACH_TIME: Duration = Duration::from_secs(3);

/// How one service answered a question that it must know.
pub(crate) struct Probe {
    pub name: &'static str,
    /// `None` if it is turned off.
    pub base: Option<Url>,
    pub problem: Option<String>,
    /// Whether its tool works without it.
    pub has_stand_in: bool,
}

impl Live {
    /// Whether any search engine answers at all, even with a refusal.
    pub fn reachable(&self, cancel: &Cancel) -> bool {
        let (sender, answers) = mpsc::channel();
        for base in self
            .engines()
            .into_iter()
            .filter_map(|(_, base, _)| base.clone())
        {
            let mut request = self.prepared(Request::get(base));
            request.wants_body = |_| false;
            let sender = sender.clone();
            let cancel = cancel.clone();
            std::thread::spawn(move || {
                sender.send(request.send(http::after(REACH_TIME), &cancel).is_ok())
            });
        }
        drop(sender);
        answers.iter().any(|answered| answered)
    }

    /// Asks every service about Paris, in parallel.
    pub fn probe(&self, cancel: &Cancel) -> Vec<Probe> {
        let engines = self.engines().map(|(name, base, _)| (name, base));
        let others = [
            ("Geocoding", &self.sources.geocoding),
            ("Weather", &self.sources.weather),
            ("wttr", &self.sources.wttr),
        ];
        let mut probes = Vec::new();
        for (name, base) in engines.into_iter().chain(others) {
            probes.push(Probe {
                name,
                base: base.clone(),
                problem: None,
                has_stand_in: false,
            });
        }
        std::thread::scope(|scope| {
            for probe in &mut probes {
                let Some(base) = probe.base.clone() else {
                    continue;
                };
                scope.spawn(move || {
                    let failure = self.ask_about_paris(probe.name, &base, cancel).err();
                    probe.problem = failure.map(|failure| failure.to_string());
                });
            }
        });
        let works = |probe: &Probe| probe.base.is_some() && probe.problem.is_none();
        let (search, weather) = probes.split_at(engines.len());
        let can_search = search.iter().any(works);
        let has_weather = works(&weather[0]) && works(&weather[1]) || works(&weather[2]);
        for (at, probe) in probes.iter_mut().enumerate() {
            probe.has_stand_in = if at < engines.len() {
                can_search
            } else {
                has_weather
            };
        }
        probes
    }

    fn ask_about_paris(&self, name: &str, base: &Url, cancel: &Cancel) -> Result<(), Failure> {
        if let Some((.., ask)) = self.engines().iter().find(|engine| engine.0 == name) {
            let hits = ask(self, base, "Paris", cancel)?;
            return if hits.is_empty() {
                Err(Failure::NotFound("Paris".into()))
            } else {
                Ok(())
            };
        }
        let paris = Place {
            label: "Paris".into(),
            latitude: 48.85,
            longitude: 2.35,
            zone: None,
        };
        match name {
            "Geocoding" => self.locate(base, "Paris", cancel).map(drop),
            "Weather" => self.open_meteo(base, paris, cancel).map(drop),
            _ => self.wttr(base, "Paris", cancel).map(drop),
        }
    }
}
