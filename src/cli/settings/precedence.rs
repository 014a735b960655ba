//! Takes each setting from the first source that has it: a flag, the environment, `.env`, or the
//! user's settings file. It records each source for `doctor`.
//!
//! To add a setting, add its flag in `args.rs` and one line in [`fill_in`].

use std::fmt;

use serde::Serialize;

use super::args::{Cli, Command, Flags, Provider};
use super::env::{self, Env};
use super::file::File;
use super::value::{self, Parse};

/// In order of precedence.
#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    Flag,
    Variable(&'static str),
    DotEnv(&'static str),
    File,
    Default,
}

#[derive(Clone)]
pub struct Choice {
    /// The key in the settings file.
    pub key: &'static str,
    pub values: Vec<String>,
    pub source: Source,
}

/// The flags of `cli`, filled in from the other sources.
pub fn fill_in(cli: &Cli, env: &Env, file: File) -> Result<(Flags, Vec<Choice>), String> {
    let mut flags = cli.flags.clone();
    let file_provider = file.provider();
    let mut choose = Chooser {
        env,
        file,
        choices: Vec::new(),
    };

    choose.one(
        "provider",
        &mut flags.provider,
        &["THINKLOOP_PROVIDER"],
        value::one_of,
    )?;
    let provider = flags.provider.unwrap_or_default();
    if file_provider.is_some_and(|other| other != provider) {
        choose.file.ignore(&["model", "base_url"]);
    }
    // The questions of the demo and of an evaluation are not about the user's notes.
    if cli.demo || matches!(cli.command, Some(Command::Eval(_))) {
        choose.file.ignore(&["docs", "mcp", "tools", "allow_tool"]);
    }
    // The file names the tools of its own servers. Another server may have a tool of the same name.
    if !flags.mcp.is_empty() {
        choose.file.ignore(&["tools", "allow_tool"]);
    }
    // A list of tools for questions would leave the coding agent with none.
    if matches!(cli.command, Some(Command::Code { .. })) {
        choose.file.ignore(&["tools"]);
    }

    let (model_variables, address_variables) = variables_of(provider);
    flags.model.retain(|name| !name.is_empty());
    choose.values("model", &mut flags.model, model_variables, value::text)?;
    choose.one(
        "base_url",
        &mut flags.base_url,
        address_variables,
        value::text,
    )?;
    choose.one(
        "context",
        &mut flags.context,
        &["THINKLOOP_CONTEXT"],
        value::window,
    )?;
    choose.one(
        "max_steps",
        &mut flags.max_steps,
        &["THINKLOOP_MAX_STEPS"],
        value::count,
    )?;
    choose.values(
        "profile",
        &mut flags.profile,
        &["THINKLOOP_PROFILE"],
        value::text,
    )?;
    choose.values("mode", &mut flags.mode, &[], value::one_of)?;
    let mut think = flags.think.then_some(true);
    choose.one("think", &mut think, &[], value::boolean)?;
    flags.think = think == Some(true);
    choose.one(
        "temperature",
        &mut flags.temperature,
        &[],
        value::temperature,
    )?;
    choose.one("system", &mut flags.system, &[], value::text)?;
    // These have no variables, so `.env` can never set them.
    choose.values("without", &mut flags.without, &[], value::one_of)?;
    choose.values("docs", &mut flags.docs, &[], value::text)?;
    choose.values("mcp", &mut flags.mcp, &[], value::text)?;
    choose.values("tools", &mut flags.tools, &[], value::text)?;
    choose.values("allow_tool", &mut flags.allow_tool, &[], value::text)?;
    choose.values("pass_env", &mut flags.pass_env, &[], value::variable_name)?;

    let known: Vec<_> = choose.choices.iter().map(|choice| choice.key).collect();
    choose.file.reject_unknown(&known)?;
    Ok((flags, choose.choices))
}

/// The variables that name a model of `provider`, and those that give its address.
pub fn variables_of(provider: Provider) -> (&'static [&'static str], &'static [&'static str]) {
    match provider {
        Provider::Ollama => (&["THINKLOOP_MODEL", "OLLAMA_MODEL"], &["OLLAMA_HOST"]),
        Provider::Openai => (&["THINKLOOP_MODEL"], &["OPENAI_BASE_URL"]),
        Provider::Anthropic => (&["THINKLOOP_MODEL"], &["ANTHROPIC_BASE_URL"]),
        Provider::Human => (&[], &[]),
    }
}

struct Chooser<'a> {
    env: &'a Env,
    file: File,
    choices: Vec<Choice>,
}

impl Chooser<'_> {
    /// If `flag` is empty, fills it from one of `variables`, or else from the file's `key`.
    fn values<T: Serialize>(
        &mut self,
        key: &'static str,
        flag: &mut Vec<T>,
        variables: &[&'static str],
        parse: Parse<T>,
    ) -> Result<(), String> {
        let in_file = self.file.take(key, parse)?;
        let own = variables
            .iter()
            .find_map(|name| Some((name, env::own(name)?, Source::Variable(name))));
        let dot_env = variables
            .iter()
            .find_map(|name| Some((name, self.env.get(name)?, Source::DotEnv(name))));
        let source = if !flag.is_empty() {
            Source::Flag
        } else if let Some((name, text, source)) = own.or(dot_env) {
            flag.push(parse(&text).map_err(|remedy| format!("{name} is `{text}`: {remedy}."))?);
            source
        } else if !in_file.is_empty() {
            *flag = in_file;
            Source::File
        } else {
            Source::Default
        };
        let to_text = |value| match serde_json::to_value(value).unwrap_or_default() {
            serde_json::Value::String(text) => text,
            other => other.to_string(),
        };
        let values = flag.iter().map(to_text).collect();
        self.choices.push(Choice {
            key,
            values,
            source,
        });
        Ok(())
    }

    /// The same for a flag that has one value.
    fn one<T: Serialize>(
        &mut self,
        key: &'static str,
        flag: &mut Option<T>,
        variables: &[&'static str],
        parse: Parse<T>,
    ) -> Result<(), String> {
        let mut values = Vec::from_iter(flag.take());
        self.values(key, &mut values, variables, parse)?;
        *flag = values.pop();
        Ok(())
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Flag => write!(f, "from the command line"),
            Self::Variable(name) => write!(f, "from {name} in the environment"),
            Self::DotEnv(name) => write!(f, "from {name} in .env"),
            Self::File => write!(f, "from the settings file"),
            Self::Default => write!(f, "by default"),
        }
    }
}
