//! Trying the sources, for the demo and for `thinkloop doctor`.

use std::sync::mpsc;
use std::time::Duration;

use url::Url;

use super::Live;
use super::failure::Failure;
use super::places::{Located, Place};
use super::transfer::Request;
use crate::{Cancel, http};

const GLANCE: Duration = Duration::from_secs(3);

/// How one source answered a question that it must know.
pub(crate) struct Probe {
    pub name: &'static str,
    /// `None` if it is turned off.
    pub base: Option<Url>,
    pub problem: Option<String>,
    /// Whether its tool works without it.
    pub has_stand_in: bool,
}

impl Live {
    /// Whether any search source answers at all, even with a refusal.
    pub fn reachable(&self, cancel: &Cancel) -> bool {
        let (sender, answers) = mpsc::channel();
        for base in self.engines().into_iter().filter_map(|engine| engine.base) {
            let request = self.prepared(Request::get(base.clone()));
            let (sender, cancel) = (sender.clone(), cancel.clone());
            let glance = move || sender.send(request.send(http::after(GLANCE), &cancel).is_ok());
            std::thread::Builder::new().spawn(glance).ok();
        }
        drop(sender);
        answers.iter().any(|answered| answered)
    }

    /// Asks every source, side by side, through the same code as the tools.
    pub fn probe(&self, cancel: &Cancel) -> Vec<Probe> {
        type Ask<'a> = Box<dyn FnOnce(&Url) -> Result<bool, Failure> + Send + 'a>;
        let mut asks: Vec<(_, _, Ask)> = Vec::new();
        for engine in self.engines() {
            let finds =
                move |base: &Url| Ok(!(engine.ask)(self, base, "Paris", cancel)?.is_empty());
            asks.push((engine.name, engine.base, Box::new(finds)));
        }
        let engines = asks.len();
        let paris = Place {
            label: "Paris".into(),
            latitude: 48.85,
            longitude: 2.35,
            zone: None,
        };
        let super::Sources {
            geocoding,
            weather,
            wttr,
            ..
        } = &self.sources;
        asks.push((
            "Geocoding",
            geocoding.as_ref(),
            Box::new(|base| {
                Ok(matches!(
                    self.locate(base, "Paris", cancel)?,
                    Located::Here(_)
                ))
            }),
        ));
        asks.push((
            "Weather",
            weather.as_ref(),
            Box::new(|base| self.open_meteo(base, paris, cancel).map(|_| true)),
        ));
        asks.push((
            "wttr",
            wttr.as_ref(),
            Box::new(|base| {
                Ok(matches!(
                    self.wttr(base, "Paris", cancel)?,
                    Located::Here(_)
                ))
            }),
        ));

        let mut probes: Vec<Probe> = std::thread::scope(|scope| {
            let start = |(name, base, ask): (_, Option<&Url>, _)| {
                let base = base.cloned();
                scope.spawn(move || Probe {
                    name,
                    problem: problem(ask, &base),
                    base,
                    has_stand_in: false,
                })
            };
            let threads: Vec<_> = asks.into_iter().map(start).collect();
            threads
                .into_iter()
                .flat_map(|thread| thread.join())
                .collect()
        });
        let works: Vec<bool> = probes
            .iter()
            .map(|probe| probe.base.is_some() && probe.problem.is_none())
            .collect();
        let searches = works.iter().take(engines).any(|works| *works);
        let forecasts = matches!(works[..], [.., true, true, _] | [.., true]);
        for (at, probe) in probes.iter_mut().enumerate() {
            probe.has_stand_in = if at < engines { searches } else { forecasts };
        }
        probes
    }
}

fn problem(
    finds: impl FnOnce(&Url) -> Result<bool, Failure>,
    base: &Option<Url>,
) -> Option<String> {
    match finds(base.as_ref()?) {
        Ok(true) => None,
        Ok(false) => Some("found nothing for `Paris`".into()),
        Err(failure) => Some(failure.to_string()),
    }
}
