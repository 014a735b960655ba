//! `thinkloop doctor`: tries each part of the set-up for real, and gives the remedy for each that
//! fails.

use std::io::Write;
use std::time::Instant;

use serde::Serialize;

use super::report;
use crate::cli::console::terminal;
use crate::cli::settings::args::Provider;
use crate::cli::settings::{Settings, trust};
use crate::cli::{Failure, connect};
use crate::model::{self, ErrorKind, Flow, Model, Ollama, Request};
use crate::tool::Tool;
use crate::tools::Calculator;
use crate::tools::web::{Live, Probe};
use crate::{Agent, Message, Role, http, run, text};

/// Below this, the prompt leaves little room for the work.
const SMALL_WINDOW: usize = 4096;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Status {
    Ok,
    /// Something is missing, but the agent can do without it.
    Warn,
    Fail,
    Skip,
}

struct Doctor<'a> {
    settings: &'a Settings,
    failures: usize,
}

pub fn run(settings: &Settings) -> Result<(), Failure> {
    let mut doctor = Doctor {
        settings,
        failures: 0,
    };
    doctor.settings()?;
    // The model comes last, since it may take minutes to load.
    doctor.store()?;
    doctor.proxy()?;
    doctor.web()?;
    doctor.service()?;
    if doctor.failures == 0 {
        terminal::line(terminal::GREEN, "Ready.");
        return Ok(());
    }
    terminal::line(
        terminal::RED,
        &format!("{} failed.", terminal::counted(doctor.failures, "check")),
    );
    Err(Failure::NoAnswer)
}

impl Doctor<'_> {
    fn say(&mut self, check: &str, status: Status, said: &str) -> Result<(), Failure> {
        if self.settings.cancel.is_cancelled() {
            return Err(Failure::Interrupted);
        }
        self.failures += usize::from(status == Status::Fail);
        let said = text::redact(said, &self.settings.secrets());
        if self.settings.flags.json {
            return terminal::print(&run::line(
                &serde_json::json!({"check": check, "status": status, "text": said}),
            ));
        }
        let mark = match status {
            Status::Ok => "ok",
            Status::Warn => "warn",
            Status::Fail => "FAIL",
            Status::Skip => "-",
        };
        terminal::print(&format!("{mark:5}{check:11}{said}"))
    }

    fn say_result(&mut self, check: &str, result: Result<String, String>) -> Result<(), Failure> {
        match result {
            Ok(found) => self.say(check, Status::Ok, &found),
            Err(problem) => self.say(check, Status::Fail, &problem),
        }
    }

    fn settings(&mut self) -> Result<(), Failure> {
        let settings = self.settings;
        let has_file = settings.file.exists();
        self.say(
            "file",
            if has_file { Status::Ok } else { Status::Skip },
            &report::file(settings),
        )?;
        report::values(settings)
            .iter()
            .try_for_each(|line| self.say("setting", Status::Ok, line))?;
        report::unused_variables(settings)
            .iter()
            .try_for_each(|line| self.say("variable", Status::Warn, line))?;
        if let Some(warning) = trust::warning(&settings.env) {
            self.say("trust", Status::Warn, &warning)?;
        }
        for folder in settings.flags.docs.iter().filter(|folder| !folder.exists()) {
            self.say(
                "docs",
                Status::Fail,
                &format!("{} is not there. Correct the path.", folder.display()),
            )?;
        }
        Ok(())
    }

    fn store(&mut self) -> Result<(), Failure> {
        let written = self.settings.home().and_then(|home| {
            run::private_folder(&home)?;
            let written =
                tempfile::tempfile_in(&home).and_then(|mut file| file.write_all(&[0; 4096]));
            let home = home.display();
            written.map_err(|error| {
                format!("Cannot write in {home}: {error}. Free some space, or set THINKLOOP_HOME.")
            })?;
            Ok(format!("Conversations are kept in {home}."))
        });
        self.say_result("store", written)
    }

    fn proxy(&mut self) -> Result<(), Failure> {
        let proxies = self.settings.proxies();
        if proxies.is_empty() {
            return self.say("proxy", Status::Skip, "None is set.");
        }
        proxies.iter().try_for_each(|proxy| {
            let remedy = "Start it, or correct HTTPS_PROXY, HTTP_PROXY and ALL_PROXY.";
            let reached =
                http::reach_proxy(proxy).map(|address| format!("{address} takes connections."));
            self.say_result(
                "proxy",
                reached.map_err(|problem| format!("{problem}. {remedy}")),
            )
        })
    }

    fn web(&mut self) -> Result<(), Failure> {
        if self.settings.flags.offline {
            return self.say(
                "web",
                Status::Skip,
                "With --offline, the tools use bundled sample data.",
            );
        }
        let probes = match self.settings.sources() {
            Ok(sources) => Live::new(sources).probe(&self.settings.cancel),
            Err(problem) => return self.say("web", Status::Fail, &problem),
        };
        for Probe {
            name,
            base,
            problem,
            has_stand_in,
        } in probes
        {
            let variable = format!("THINKLOOP_{}_URL", name.to_uppercase());
            let (status, said) = match (base.as_ref().map(http::shown), problem) {
                (None, _) => (Status::Skip, format!("Off. {variable} turns it on.")),
                (Some(base), None) => (Status::Ok, format!("{base} answers.")),
                (Some(base), Some(problem)) if has_stand_in => (
                    Status::Warn,
                    format!(
                        "{base} {problem}. Another source stands in; {variable}=off saves the wait."
                    ),
                ),
                (Some(base), Some(problem)) => (
                    Status::Fail,
                    format!(
                        "{base} {problem}. Check the network and the proxy, set {variable} to a mirror, or use --offline."
                    ),
                ),
            };
            self.say(name, status, &said)?;
        }
        Ok(())
    }

    fn service(&mut self) -> Result<(), Failure> {
        let settings = self.settings;
        let options = match connect::options(settings) {
            Ok(options) => options,
            Err(problem) => return self.say("server", Status::Fail, &problem),
        };
        let Some(base) = &options.base_url else {
            return self.say("server", Status::Skip, "None is needed.");
        };
        let address = http::shown(&http::parse_base(base)?);
        // The other services are known to be there only when the model replies.
        if settings.provider == Provider::Ollama {
            let server = Ollama::new("", options);
            match server.and_then(|server| {
                connect::retry_while_busy(settings, || server.installed(&settings.cancel))
            }) {
                Ok(models) => {
                    let models = terminal::counted(models.len(), "model");
                    self.say(
                        "server",
                        Status::Ok,
                        &format!("Ollama at {address} has {models}."),
                    )?;
                }
                Err(error) => return self.say("server", Status::Fail, &error.to_string()),
            }
        }
        match connect::model(settings) {
            Ok(model) => self.model(&model, &address),
            Err(Failure::Usage(problem) | Failure::Service(problem)) => {
                self.say("model", Status::Fail, &problem)
            }
            Err(other) => Err(other),
        }
    }

    fn model(&mut self, model: &std::sync::Arc<dyn Model>, address: &str) -> Result<(), Failure> {
        let name = model.name();
        let started = Instant::now();
        terminal::line(
            terminal::DIM,
            &format!("Asking {name}. A model that has to load may take minutes."),
        );
        if let Err(error) = self.send_test_request(&**model, Vec::new()) {
            let check = if error.kind() == ErrorKind::Unreachable {
                "server"
            } else {
                "model"
            };
            return self.say(check, Status::Fail, &error.to_string());
        }
        let seconds = started.elapsed().as_secs_f64();
        self.say(
            "model",
            Status::Ok,
            &format!("{name} at {address} replied in {seconds:.1} s."),
        )?;

        let chosen = self.settings.profile_for(&**model);
        self.say(
            "profile",
            Status::Ok,
            &format!("{}, {}.", chosen.profile.name(), chosen.reason),
        )?;

        let window = Agent::new(model.clone()).profile(chosen.profile).window();
        let (status, advice) = match model.window() {
            None => (
                Status::Warn,
                ", by a guess. Give the server's own with --context",
            ),
            Some(..SMALL_WINDOW) => (
                Status::Warn,
                ", which is tight. Raise --context, or choose another model",
            ),
            Some(_) => (Status::Ok, ""),
        };
        self.say("window", status, &format!("{window} tokens{advice}."))?;

        match self.send_test_request(&**model, vec![Calculator::default().spec()]) {
            Ok(()) => self.say(
                "tools",
                Status::Ok,
                "The model accepts tools, so --mode calls can be used too.",
            ),
            Err(error) => {
                let needed = self.settings.flags.mode.contains(&crate::Mode::Calls);
                self.say(
                    "tools",
                    if needed { Status::Fail } else { Status::Warn },
                    &error.to_string(),
                )
            }
        }
    }

    /// The smallest real request. What the model says does not matter.
    fn send_test_request(
        &self,
        model: &dyn Model,
        tools: Vec<crate::Spec>,
    ) -> Result<(), model::Error> {
        let messages = vec![Message::new(Role::User, "Say OK.")];
        let cancel = self.settings.cancel.clone();
        let request = Request {
            tools,
            max_tokens: Some(16),
            cancel,
            ..Request::new(messages)
        };
        connect::retry_while_busy(self.settings, || {
            model.chat(&request, &mut |_| Flow::Enough)
        })
        .map(drop)
    }
}
