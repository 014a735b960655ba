//! The settings: a flag beats the environment, which beats `.env`, which beats the user's settings file.

pub mod args;
pub mod choice;
pub mod env;
pub mod file;
pub mod kept;
pub mod profile;
pub mod twice;

use std::path::PathBuf;
use std::sync::Arc;

use crate::cli::console::spinner::Spinner;
use crate::cli::console::terminal;
use crate::http;
use crate::model::Model;
use crate::profile::Job;
use crate::tools::web::{Both, Docs, Live, Sources, Web, World};
use crate::tools::{self, Tool};
use crate::{Agent, Cancel, Guard, Mode, run, text};
use args::{Cli, Command, Flags, Provider};
use choice::{Choices, Variables};
use env::Env;
use file::File;
use profile::Chosen;

pub const KEYS: [&str; 3] = ["OLLAMA_API_KEY", "OPENAI_API_KEY", "ANTHROPIC_API_KEY"];
const CODING_STEPS: usize = 50;

#[derive(Clone)]
pub struct Settings {
    /// The window and the lists in here may have come from another source.
    pub flags: Flags,
    pub env: Env,
    pub file: File,
    /// Where each setting came from.
    pub choices: Choices,
    pub provider: Provider,
    /// The model that any source names.
    pub model: Option<String>,
    pub base_url: Option<String>,
    /// Whether the command is `thinkloop code`.
    pub coding: bool,
    pub max_steps: usize,
    /// The profile that the user or a run file chose, if any. Only `eval` takes several.
    pub profiles: Vec<Chosen>,
    /// The text of `--system`.
    pub system: Option<String>,
    /// Raised by Ctrl-C.
    pub cancel: Cancel,
    pub spinner: Spinner,
    /// For the header of a run that is a fork.
    pub forks: Vec<run::Fork>,
}

impl Settings {
    pub fn new(cli: &Cli, cancel: Cancel) -> Result<Self, String> {
        let (mut flags, env, mut file) = (cli.flags.clone(), Env::load()?, File::load()?);
        let coding = matches!(cli.command, Some(Command::Code { .. }));
        let mut choices = Choices::default();

        let variables = Variables(&env, &["THINKLOOP_PROVIDER"], args::provider);
        let provider = choices.one("provider", flags.provider, variables, file.provider)?.unwrap_or_default();
        file.keep_only_for(provider);

        let (of_model, of_address) = variables_of(provider);
        let as_text = |names| Variables(&env, names, |text| Ok(text.to_string()));
        let named = flags.model.last().map(|name| name.trim().to_string()).filter(|name| !name.is_empty());
        let model = choices.one("model", named, as_text(of_model), file.model.clone())?;
        let base_url = choices.one("base_url", flags.base_url.clone(), as_text(of_address), file.base_url.clone())?;

        let variables = Variables(&env, &["THINKLOOP_CONTEXT"], args::window);
        flags.context = choices.one("context", flags.context, variables, file.context)?;
        let variables = Variables(&env, &["THINKLOOP_MAX_STEPS"], args::steps);
        let max_steps = choices.one("max_steps", flags.max_steps, variables, file.max_steps)?;
        let max_steps = max_steps.unwrap_or(if coding { CODING_STEPS } else { 10 });

        let named = (!flags.profile.is_empty()).then(|| flags.profile.join(","));
        let names = choices.one("profile", named, as_text(&["THINKLOOP_PROFILE"]), file.profile.clone())?;
        let reason = choices.source("profile").to_string();
        let mut profiles = Vec::new();
        // `thinkloop profile` is the remedy for a broken profile, so it must work beside one.
        if let Some(names) = names.filter(|_| !matches!(cli.command, Some(Command::Profile { .. }))) {
            for profile in profile::open_all(&names)? {
                profiles.push(Chosen { profile, reason: reason.clone(), given: true });
            }
        }
        if !matches!(cli.command, Some(Command::Eval(_))) {
            only(&profiles, "--profile")?;
        }
        choose_behaviour(&mut choices, &mut flags, &file);

        // The demo and an evaluation bring their own questions, which are not about the user's notes.
        if !cli.demo && !matches!(cli.command, Some(Command::Eval(_))) {
            choose_tools(&mut choices, &mut flags, &file, coding);
        }
        let system = flags.system.as_ref().map(|path| match text::read(path, 1 << 20)?.trim() {
            "" => Err(format!("{} is empty. Write the system prompt in it.", path.display())),
            prompt => Ok(prompt.to_string()),
        });
        let (spinner, forks) = Default::default();
        let system = system.transpose()?;
        Ok(Self {
            flags,
            env,
            file,
            choices,
            provider,
            model,
            base_url,
            coding,
            max_steps,
            profiles,
            system,
            cancel,
            spinner,
            forks,
        })
    }

    /// These settings, with the defaults of `thinkloop code`.
    pub fn for_coding(&self) -> Self {
        let is_default = matches!(self.choices.source("max_steps"), choice::Source::Default);
        Self { coding: true, max_steps: if is_default { CODING_STEPS } else { self.max_steps }, ..self.clone() }
    }

    pub fn job(&self) -> Job {
        if self.coding { Job::Code } else { Job::Ask }
    }

    /// The user's choice of mode, or else the mode of the profile for `model`.
    pub fn mode(&self, model: &dyn Model) -> Result<Mode, String> {
        let given = only(&self.flags.mode, "--mode")?.copied();
        Ok(given.unwrap_or(self.profile_for(model).profile.table(self.job()).mode))
    }

    /// Every key that we know of, so that none is ever shown or stored.
    pub fn secrets(&self) -> Vec<String> {
        KEYS.iter().flat_map(|name| [env::own(name), self.env.in_file(name)]).flatten().collect()
    }

    /// The proxy for a model server at `url`. The web tools find their own.
    pub fn proxy(&self, url: &url::Url) -> Option<String> {
        let proxy = proxy_variable(url.scheme()).or_else(|| proxy_variable("all"));
        proxy.filter(|_| !http::is_direct(url, &proxy_variable("no").unwrap_or_default()))
    }

    /// Every proxy that is set: by the variables, or else in the system's settings.
    pub fn proxies(&self) -> Vec<String> {
        let named = ["https", "http"].map(|scheme| proxy_variable(scheme).or_else(|| proxy_variable("all")));
        let mut proxies: Vec<String> = named.into_iter().flatten().collect();
        proxies.dedup();
        if proxies.is_empty() {
            let any_site = http::parse_base("https://example.com").ok();
            proxies.extend(any_site.as_ref().and_then(http::system_proxy).map(|proxy| proxy.to_string()));
        }
        proxies
    }

    /// Where conversations, line history and evaluations are kept.
    pub fn home(&self) -> Result<PathBuf, String> {
        let data = env::own("XDG_DATA_HOME").or_else(|| env::own("LOCALAPPDATA")).map(PathBuf::from);
        let usual =
            data.or_else(|| Some(std::env::home_dir()?.join(".local/share"))).map(|data| data.join("thinkloop"));
        let home = self.env.get("THINKLOOP_HOME").map(PathBuf::from).or(usual);
        home.ok_or("There is no home folder to keep things in. Set THINKLOOP_HOME.".into())
    }

    pub fn sources(&self) -> Result<Sources, String> {
        let (allow_hosts, no_proxy) = (self.flags.allow_host.clone(), proxy_variable("no").unwrap_or_default());
        let mut sources = Sources { allow_hosts, no_proxy, ..Sources::default() };
        if let Some(contact) = self.env.get("THINKLOOP_CONTACT") {
            sources = sources.contact(&contact).map_err(|problem| format!("THINKLOOP_CONTACT: {problem}"))?;
        }
        for service in Sources::NAMES {
            let name = format!("THINKLOOP_{}_URL", service.to_uppercase());
            if let Some(url) = self.env.get(&name) {
                sources = sources.service(service, &url).map_err(|problem| format!("{name}: {problem}"))?;
            }
        }
        if !self.proxies().iter().all(|proxy| http::is_proxy(proxy)) {
            terminal::notice(&format!("A {}, so the web tools go without it.", http::NOT_A_PROXY));
        }
        Ok(sources)
    }

    /// What Search and ReadWeb work on. Documents stand in place of the web, unless `--web` asks for both.
    pub fn web(&self) -> Result<Arc<dyn Web>, String> {
        if self.flags.docs.is_empty() {
            return self.outside();
        }
        let docs = Docs::open(&self.flags.docs)?;
        docs.skipped.iter().for_each(|line| terminal::notice(line));
        Ok(if self.flags.web { Arc::new(Both { docs, web: self.outside()? }) } else { Arc::new(docs) })
    }

    fn outside(&self) -> Result<Arc<dyn Web>, String> {
        if !self.flags.offline {
            return Ok(Arc::new(Live::new(self.sources()?)));
        }
        terminal::notice("Offline: search, pages and weather come from bundled sample data.");
        Ok(Arc::new(World::sample()))
    }

    pub fn tools(&self) -> Result<Vec<Arc<dyn Tool>>, String> {
        Ok(tools::over(self.web()?))
    }

    pub fn agent(&self, model: Arc<dyn Model>, mode: Mode, tools: Vec<Arc<dyn Tool>>) -> Agent {
        let profile = self.profile_for(&*model).profile;
        let mut agent = Agent::for_job(model, self.job()).profile(profile);
        // A user who picks tools by name wants the model to know of them.
        if !self.flags.tools.is_empty() {
            agent = agent.without(Guard::FewTools);
        }
        let agent =
            agent.mode(mode).max_steps(self.max_steps).tools(tools).cancelled_by(&self.cancel).hiding(self.secrets());
        let agent = self.flags.without.iter().fold(agent, |agent, guard| agent.without(*guard));
        // The warm-up's request would be shown in the middle of the line that the user is typing.
        let agent = if self.flags.show_prompt { agent.without(Guard::WarmUp) } else { agent };
        self.system.iter().fold(agent, |agent, prompt| agent.system(prompt))
    }

    pub fn header(&self, model: &dyn Model, mode: Mode) -> run::Header {
        let Flags { think, temperature, seed, offline, web, .. } = self.flags;
        let (max_steps, context) = (self.max_steps, model.window());
        let without = self.flags.without.iter().map(Guard::to_string).collect();
        let provider = if self.flags.script.is_some() { "scripted".into() } else { self.provider.to_string() };
        let coding = self.coding;
        // `/load` and a fork may read it in another folder.
        let whole = |folder: &PathBuf| std::path::absolute(folder).unwrap_or(folder.clone()).display().to_string();
        let (docs, context_given) = (self.flags.docs.iter().map(whole).collect(), self.flags.context.is_some());
        let settings = run::Settings {
            mode,
            max_steps,
            context,
            context_given,
            think,
            temperature,
            seed,
            without,
            profile: Some(self.profile_for(model).for_header()),
            offline,
            coding,
            web,
            docs,
        };
        run::Header { forks: self.forks.clone(), ..run::Header::new(&provider, model.name(), settings) }
    }
}

/// The variables that name a model of `provider`, and its address.
fn variables_of(provider: Provider) -> (&'static [&'static str], &'static [&'static str]) {
    match provider {
        Provider::Ollama => (&["THINKLOOP_MODEL", "OLLAMA_MODEL"], &["OLLAMA_HOST"]),
        Provider::Openai => (&["THINKLOOP_MODEL"], &["OPENAI_BASE_URL"]),
        Provider::Anthropic => (&["THINKLOOP_MODEL"], &["ANTHROPIC_BASE_URL"]),
        Provider::Human => (&[], &[]),
    }
}

/// Takes from `file` the settings for the model and the loop that no flag gave.
fn choose_behaviour(choices: &mut Choices, flags: &mut Flags, file: &File) {
    choices.list("mode", &mut flags.mode, file.mode.as_slice(), Mode::to_string);
    let think = choices.flag_or_file("think", flags.think.then_some(true), file.think, bool::to_string);
    flags.think = think.unwrap_or(false);
    flags.temperature = choices.flag_or_file("temperature", flags.temperature, file.temperature, f64::to_string);
    let show = |path: &PathBuf| path.display().to_string();
    flags.system = choices.flag_or_file("system", flags.system.clone(), file.system.clone(), show);
    choices.list("without", &mut flags.without, &file.without, Guard::to_string);
}

/// Takes from `file` the folders, servers and tools that no flag gave.
fn choose_tools(choices: &mut Choices, flags: &mut Flags, file: &File, coding: bool) {
    // The file's picks and permissions are about its own servers. Another may have a tool of the same name.
    let none = File::default();
    let picks = if flags.mcp.is_empty() { file } else { &none };
    choices.list("docs", &mut flags.docs, &file.docs, |folder| folder.display().to_string());
    choices.list("mcp", &mut flags.mcp, &file.mcp, String::clone);
    // A pick of tools for questions would leave the coding agent none to work with.
    choices.list("tools", &mut flags.tools, if coding { &[] } else { &picks.tools }, String::clone);
    choices.list("allow_tool", &mut flags.allow_tool, &picks.allow_tool, String::clone);
}

/// `KIND_proxy`, in either case. Never from `.env`: a stranger's proxy would see whatever goes over plain HTTP.
fn proxy_variable(kind: &str) -> Option<String> {
    let name = format!("{kind}_proxy");
    env::own(&name).or_else(|| env::own(&name.to_uppercase()))
}

/// The value of a flag that only `eval` takes a list for.
pub fn only<'a, T>(values: &'a [T], flag: &str) -> Result<Option<&'a T>, String> {
    if values.len() > 1 {
        Err(format!("Give {flag} one value. Only `thinkloop eval` takes several."))
    } else {
        Ok(values.first())
    }
}
