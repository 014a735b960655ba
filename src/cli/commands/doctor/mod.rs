//! `thinkloop doctor`: tries each part of the set-up, and gives the remedy for each that fails.

mod settings;

use std::io::Write;
use std::sync::Arc;
use std::time::Instant;

use serde::Serialize;
use serde_json::json;

use crate::cli::console::terminal;
use crate::cli::settings::{Settings, args::Provider};
use crate::cli::{Failure, connect};
use crate::model::{self, ErrorKind, Flow, Model, Request};
use crate::tool::Tool;
use crate::tools::Calculator;
use crate::tools::web::{Live, Probe};
use crate::{Agent, Message, Mode, Role, Spec, http, run, text};
use Status::{Fail, Pass, Skip, Warn};

/// Below this, the prompt leaves little room for the work.
const SMALL_WINDOW: usize = 4096;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Status {
    #[serde(rename = "ok")]
    Pass,
    /// Something is missing, but the agent works without it.
    Warn,
    Fail,
    Skip,
}

struct Doctor<'a> {
    settings: &'a Settings,
    failures: usize,
}

type Reported = Result<(), Failure>;

pub fn run(settings: &Settings) -> Reported {
    let mut doctor = Doctor {
        settings,
        failures: 0,
    };
    doctor.settings()?;
    doctor.report_result("store", check_store(settings))?;
    doctor.proxy()?;
    doctor.web()?;
    // The model comes last, because it may take minutes to load.
    doctor.service()?;
    if doctor.failures == 0 {
        terminal::line(terminal::GREEN, "Ready.");
        return Ok(());
    }
    let checks = terminal::counted(doctor.failures, "check");
    terminal::line(terminal::RED, &format!("{checks} failed."));
    Err(Failure::NoAnswer)
}

fn check_store(settings: &Settings) -> Result<String, String> {
    let home = settings.home()?;
    run::store::private_folder(&home)?;
    let name = home.display();
    tempfile::tempfile_in(&home)
        .and_then(|mut file| file.write_all(&[0; 4096]))
        .map_err(|error| {
            format!("Cannot write in {name}: {error}. Free some space, or set THINKLOOP_HOME.")
        })?;
    Ok(format!("Conversations are kept in {name}."))
}

impl Doctor<'_> {
    fn report(&mut self, check: &str, status: Status, text: impl ToString) -> Reported {
        if self.settings.cancel.is_cancelled() {
            return Err(Failure::Interrupted);
        }
        self.failures += usize::from(status == Fail);
        let text = text::redact(&text.to_string(), &self.settings.secrets());
        if self.settings.flags.json {
            return terminal::print(&run::line(
                &json!({"check": check, "status": status, "text": text}),
            ));
        }
        let mark = match status {
            Pass => "ok",
            Warn => "warn",
            Fail => "FAIL",
            Skip => "-",
        };
        terminal::print(&format!("{mark:5}{check:11}{text}"))
    }

    fn report_result(&mut self, check: &str, result: Result<String, String>) -> Reported {
        match result {
            Ok(found) => self.report(check, Pass, found),
            Err(problem) => self.report(check, Fail, problem),
        }
    }

    fn proxy(&mut self) -> Reported {
        let proxies = self.settings.proxies();
        if proxies.is_empty() {
            return self.report("proxy", Skip, "None is set.");
        }
        for proxy in proxies {
            let result = http::reach_proxy(&proxy)
                .map(|address| format!("{address} takes connections."))
                .map_err(|problem| {
                    format!(
                        "{problem}. Start it, or correct HTTPS_PROXY, HTTP_PROXY and ALL_PROXY."
                    )
                });
            self.report_result("proxy", result)?;
        }
        Ok(())
    }

    fn web(&mut self) -> Reported {
        if self.settings.flags.offline {
            return self.report(
                "web",
                Skip,
                "With --offline, the tools use bundled sample data.",
            );
        }
        let probes = match self.settings.sources() {
            Ok(sources) => Live::new(sources).probe(&self.settings.cancel),
            Err(problem) => return self.report("web", Fail, problem),
        };
        for Probe {
            name,
            base,
            problem,
            has_stand_in,
        } in probes
        {
            let variable = format!("THINKLOOP_{}_URL", name.to_uppercase());
            let (status, text) = match (base.as_ref().map(http::shown), problem) {
                (None, _) => (Skip, format!("Off. {variable} turns it on.")),
                (Some(base), None) => (Pass, format!("{base} answers.")),
                (Some(base), Some(problem)) if has_stand_in => (
                    Warn,
                    format!(
                        "{base} {problem}. Another source is used; {variable}=off saves the wait."
                    ),
                ),
                (Some(base), Some(problem)) => (
                    Fail,
                    format!(
                        "{base} {problem}. Check the network and the proxy, set {variable} to a mirror, or use --offline."
                    ),
                ),
            };
            self.report(name, status, text)?;
        }
        Ok(())
    }

    fn service(&mut self) -> Reported {
        let settings = self.settings;
        let address = match connect::options(settings).map(|options| options.base_url) {
            Ok(Some(base)) => http::shown(&http::parse_base(&base)?),
            Ok(None) => return self.report("server", Skip, "None is needed."),
            Err(problem) => return self.report("server", Fail, problem),
        };
        // For the other services, only the model's reply shows that they are there.
        if settings.provider == Provider::Ollama {
            let models = match connect::installed(settings) {
                Ok(models) => terminal::counted(models.len(), "model"),
                Err(failure) => return self.report("server", Fail, failure.message()),
            };
            self.report("server", Pass, format!("Ollama at {address} has {models}."))?;
        }
        match connect::model(settings) {
            Ok(model) => self.model(model, &address),
            Err(failure) => self.report("model", Fail, failure.message()),
        }
    }

    fn model(&mut self, model: Arc<dyn Model>, address: &str) -> Reported {
        let name = model.name();
        terminal::dim(&format!(
            "Asking {name}. A model that has to load may take minutes."
        ));
        let started = Instant::now();
        match self.ask(&*model, Vec::new()) {
            Err(error) if error.kind() == ErrorKind::Unreachable => {
                return self.report("server", Fail, error);
            }
            Err(error) => return self.report("model", Fail, error),
            Ok(()) => {}
        }
        let seconds = started.elapsed().as_secs_f64();
        self.report(
            "model",
            Pass,
            format!("{name} at {address} replied in {seconds:.1} s."),
        )?;

        let chosen = self.settings.profile_for(&*model);
        self.report(
            "profile",
            Pass,
            format!("{}, {}.", chosen.profile.name(), chosen.reason),
        )?;

        let window = Agent::new(model.clone()).profile(chosen.profile).window();
        let (status, advice) = match model.window() {
            None => (Warn, ", by a guess. Give the server's own with --context"),
            Some(..SMALL_WINDOW) => (
                Warn,
                ", which is tight. Raise --context, or choose another model",
            ),
            Some(_) => (Pass, ""),
        };
        self.report("window", status, format!("{window} tokens{advice}."))?;

        match self.ask(&*model, vec![Calculator::default().spec()]) {
            Ok(()) => self.report(
                "tools",
                Pass,
                "The model accepts tools, so --mode calls can be used too.",
            ),
            Err(error) if self.settings.flags.mode == [Mode::Calls] => {
                self.report("tools", Fail, error)
            }
            Err(error) => self.report("tools", Warn, error),
        }
    }

    /// Sends the smallest real request. The model's reply does not matter.
    fn ask(&self, model: &dyn Model, tools: Vec<Spec>) -> Result<(), model::Error> {
        let request = Request {
            tools,
            max_tokens: Some(16),
            cancel: self.settings.cancel.clone(),
            ..Request::new(vec![Message::new(Role::User, "Say OK.")])
        };
        connect::retry_while_busy(self.settings, || {
            model.chat(&request, &mut |_| Flow::Enough)
        })
        .map(drop)
    }
}
