//! The settings, and the web, agent and run header that are made from them.
//!
//! `args.rs` defines the flags. `precedence.rs` fills them in from `env.rs` and `file.rs`.

pub mod args;
pub mod env;
pub mod file;
pub mod precedence;
pub mod servers;
pub mod trust;
pub mod value;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::cli::console::permission::{Asker, Privacy};
use crate::cli::console::{input, terminal};
use crate::model::Model;
use crate::profile::Job;
use crate::run::UsedProfile;
use crate::tool::Tool;
use crate::tools::documents::{Both, Docs};
use crate::tools::sample::World;
use crate::tools::search::Web;
use crate::tools::web::{Live, Sources, WithApproval};
use crate::{Agent, Cancel, Guard, Mode, Profile, http, run};
use args::{Cli, Command, Flags, Provider};
use env::Env;
use file::File;
use precedence::{Choice, Source};

#[derive(Clone)]
pub struct Settings {
    /// The flags, filled in from the other sources.
    pub flags: Flags,
    pub env: Env,
    /// The settings file. It is empty if none is read.
    pub file: PathBuf,
    /// Where each setting came from.
    pub choices: Vec<Choice>,
    pub provider: Provider,
    /// Whether the command is `thinkloop code`.
    pub coding: bool,
    /// The profile that the user or a run file chose, if any. Only `eval` takes several.
    pub profiles: Vec<Chosen>,
    /// The servers that `--mcp` names.
    pub servers: Vec<servers::Entry>,
    /// The text of `--system`.
    pub system: Option<String>,
    /// Whether the user gave `--web`. A fork also takes `flags.web` from its file, which is not
    /// approval.
    pub web_is_approved: bool,
    pub privacy: Privacy,
    /// Set by Ctrl-C.
    pub cancel: Cancel,
    /// For the header of a run that is a fork.
    pub forks: Vec<run::Fork>,
}

/// A profile, and the reason that the trace and `doctor` give for it.
#[derive(Clone)]
pub struct Chosen {
    pub profile: Profile,
    pub reason: String,
    /// Whether the user chose it. A default is chosen again for each model.
    pub given: bool,
}

impl Settings {
    pub fn new(cli: &Cli, env: Env, cancel: Cancel) -> Result<Self, String> {
        let file = File::load()?;
        let path = file.path.clone();
        let (flags, choices) = precedence::fill_in(cli, &env, file)?;
        let mut settings = Self {
            provider: flags.provider.unwrap_or_default(),
            system: flags
                .system
                .as_deref()
                .map(read_system_prompt)
                .transpose()?,
            web_is_approved: flags.web,
            flags,
            env,
            file: path,
            choices,
            coding: matches!(cli.command, Some(Command::Code { .. })),
            profiles: Vec::new(),
            servers: Vec::new(),
            privacy: Privacy::default(),
            cancel,
            forks: Vec::new(),
        };
        for value in &settings.flags.mcp {
            settings
                .servers
                .extend(servers::read(value, &settings.mcp_folder())?);
        }
        for list in &settings.flags.profile {
            // A file's name may contain a comma too.
            let is_file = Path::new(list).is_file();
            for name in list.split(|c| c == ',' && !is_file) {
                settings.profiles.push(Chosen {
                    profile: open_profile(name.trim())?,
                    reason: settings.source("profile").to_string(),
                    given: true,
                });
            }
        }
        for (flag, count) in [
            ("--model", settings.flags.model.len()),
            ("--mode", settings.flags.mode.len()),
            ("--profile", settings.profiles.len()),
        ] {
            if count > 1 && !matches!(cli.command, Some(Command::Eval(_))) {
                return Err(format!(
                    "Give {flag} one value. Only `thinkloop eval` takes several."
                ));
            }
        }
        Ok(settings)
    }

    pub fn source(&self, key: &str) -> Source {
        self.choices
            .iter()
            .find(|choice| choice.key == key)
            .map_or(Source::Default, |choice| choice.source)
    }

    /// Where MCP servers start. For those of the settings file it is that file's folder, because in a
    /// cloned project, `python -m server` or `npx server` would run the project's code.
    pub fn mcp_folder(&self) -> PathBuf {
        match self.source("mcp") {
            Source::File => self.file.with_file_name(""),
            _ => PathBuf::new(),
        }
    }

    pub fn has_flag(&self, key: &str) -> bool {
        self.source(key) == Source::Flag
    }

    pub fn max_steps(&self) -> usize {
        self.flags
            .max_steps
            .unwrap_or(if self.coding { 50 } else { 10 })
    }

    /// The user's choice of profile, or else the default for `model`.
    pub fn profile_for(&self, model: &dyn Model) -> Chosen {
        if let Some(chosen) = self.profiles.first() {
            return chosen.clone();
        }
        let parameters = model.parameters();
        let reason = match parameters {
            Some(count) => format!(
                "because Ollama reports {:.1}B parameters",
                (count / 100_000_000) as f64 / 10.0
            ),
            None => "because the model's size is not known".into(),
        };
        Chosen {
            profile: Profile::for_size(parameters),
            reason,
            given: false,
        }
    }

    pub fn job(&self) -> Job {
        if self.coding { Job::Code } else { Job::Ask }
    }

    /// The user's choice of mode, or else the mode of the profile for `model`.
    pub fn mode(&self, model: &dyn Model) -> Mode {
        let given = self.flags.mode.first().copied();
        given.unwrap_or(self.profile_for(model).profile.table(self.job()).mode)
    }

    pub fn asker(&self) -> Asker {
        Asker::new(self.flags.yes, self.flags.allow_tool.clone())
    }

    /// Every API key that we know of, and the MCP servers' secrets. None is ever shown or stored.
    pub fn secrets(&self) -> Vec<String> {
        env::KEYS
            .iter()
            .flat_map(|name| [env::own(name), self.env.dot_env.get(*name).cloned()])
            .flatten()
            .chain(
                self.servers
                    .iter()
                    .flat_map(|server| server.secrets.clone()),
            )
            .collect()
    }

    /// Every proxy that is set: by the variables, or else in the system's settings.
    pub fn proxies(&self) -> Vec<String> {
        let sites = ["https://example.com", "http://example.com"].map(http::parse_base);
        let chosen = |site| env::proxies().for_any_host(site);
        let mut proxies: Vec<String> = sites.iter().flatten().filter_map(chosen).collect();
        proxies.dedup();
        proxies
    }

    /// Where conversations, line history and evaluations are kept.
    pub fn home(&self) -> Result<PathBuf, String> {
        let home = self
            .env
            .get("THINKLOOP_HOME")
            .map(PathBuf::from)
            .or_else(env::default_home);
        home.ok_or("There is no home folder to keep things in. Set THINKLOOP_HOME.".into())
    }

    pub fn sources(&self) -> Result<Sources, String> {
        let allow_hosts = self.flags.allow_host.clone();
        let mut sources = Sources {
            allow_hosts,
            proxies: env::proxies(),
            ..Sources::default()
        };
        if let Some(contact) = self.env.get("THINKLOOP_CONTACT") {
            sources = sources
                .contact(&contact)
                .map_err(|problem| format!("THINKLOOP_CONTACT: {problem}"))?;
        }
        for service in Sources::NAMES {
            let name = format!("THINKLOOP_{}_URL", service.to_uppercase());
            if let Some(url) = self.env.get(&name) {
                sources = sources
                    .service(service, &url)
                    .map_err(|problem| format!("{name}: {problem}"))?;
            }
        }
        if !self.proxies().iter().all(|proxy| http::is_proxy(proxy)) {
            terminal::notice(&format!(
                "A {}, so the web tools go without it.",
                http::NOT_A_PROXY
            ));
        }
        Ok(sources)
    }

    /// What Search and ReadWeb work on. Documents replace the web, unless `--web` asks for both.
    pub fn web(&self) -> Result<Arc<dyn Web>, String> {
        if self.flags.docs.is_empty() {
            return self.public_web();
        }
        let docs = Docs::open(&self.flags.docs)?;
        docs.skipped.iter().for_each(|line| terminal::notice(line));
        Ok(if self.flags.web {
            Arc::new(Both {
                docs,
                web: self.public_web()?,
            })
        } else {
            Arc::new(docs)
        })
    }

    /// The real web, or the sample data.
    fn public_web(&self) -> Result<Arc<dyn Web>, String> {
        if self.flags.offline {
            terminal::notice("Offline: search, pages and weather come from bundled sample data.");
            return Ok(Arc::new(World::sample()));
        }
        let web = Live::new(self.sources()?);
        if self.web_is_approved {
            return Ok(Arc::new(web));
        }
        let privacy = self.privacy.clone();
        let approve = move |tool: &str, request: &str, cancel: &Cancel| {
            privacy.approve(tool, request, cancel)
        };
        Ok(Arc::new(WithApproval { web, approve }))
    }

    pub fn agent(&self, model: Arc<dyn Model>, mode: Mode, tools: Vec<Arc<dyn Tool>>) -> Agent {
        let profile = self.profile_for(&*model).profile;
        let mut agent = Agent::for_job(model, self.job()).profile(profile);
        // A user who picks tools by name wants the model to know of them.
        if !self.flags.tools.is_empty() {
            agent = agent.without(Guard::FewTools);
        }
        // The warm-up's request would be shown in the middle of the line that the user is typing.
        if self.flags.show_prompt {
            agent = agent.without(Guard::WarmUp);
        }
        agent = agent.mode(mode).max_steps(self.max_steps()).tools(tools);
        for guard in &self.flags.without {
            agent = agent.without(*guard);
        }
        if let Some(prompt) = &self.system {
            agent = agent.system(prompt);
        }
        agent.cancelled_by(&self.cancel).hiding(self.secrets())
    }

    pub fn header(&self, model: &dyn Model, mode: Mode) -> run::Header {
        let flags = &self.flags;
        let provider = match flags.script {
            Some(_) => "scripted".into(),
            None => self.provider.to_string(),
        };
        let chosen = self.profile_for(model);
        // `/load` and a fork may read the header in another folder.
        let absolute = |folder: &PathBuf| {
            std::path::absolute(folder)
                .unwrap_or(folder.clone())
                .display()
                .to_string()
        };
        let settings = run::Settings {
            mode,
            max_steps: self.max_steps(),
            context: model.window(),
            context_given: flags.context.is_some(),
            think: flags.think,
            temperature: flags.temperature,
            seed: flags.seed,
            without: flags.without.iter().map(Guard::to_string).collect(),
            profile: Some(UsedProfile::new(
                &chosen.profile,
                &chosen.reason,
                chosen.given,
            )),
            offline: flags.offline,
            coding: self.coding,
            web: flags.web,
            docs: flags.docs.iter().map(absolute).collect(),
        };
        run::Header {
            forks: self.forks.clone(),
            ..run::Header::new(&provider, model.name(), settings)
        }
    }
}

/// A built-in profile by its name, or else a file.
pub fn open_profile(name: &str) -> Result<Profile, String> {
    if let Some(profile) = Profile::built_in(name) {
        return Ok(profile);
    }
    if !Path::new(name).exists() {
        return Err(format!(
            "There is no profile `{name}`. Give standard, small, or the path of a TOML file."
        ));
    }
    Profile::read(name).map_err(|error| error.to_string())
}

fn read_system_prompt(path: &Path) -> Result<String, String> {
    match input::read_file(path, 1 << 20)?.trim() {
        "" => Err(format!(
            "{} is empty. Write the system prompt in it.",
            path.display()
        )),
        prompt => Ok(prompt.into()),
    }
}
