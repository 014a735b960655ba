//! Chooses each setting's value from the first source that has one, and records the source for
//! `doctor`.

use std::fmt;

use serde::Serialize;

use super::args::Parse;
use super::env::{self, Env};
use super::file::File;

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

pub struct Chooser {
    pub env: Env,
    pub file: File,
    pub choices: Vec<Choice>,
}

impl Chooser {
    /// Chooses a single value: from `flag`, else from one of `variables`, else from the file's
    /// `key`.
    pub fn one<T: Serialize>(
        &mut self,
        key: &'static str,
        flag: Option<T>,
        variables: &[&'static str],
        parse: Parse<T>,
    ) -> Result<Option<T>, String> {
        let in_file = self.file.take(key, false, parse)?.pop();
        let own = variables
            .iter()
            .find_map(|name| Some((name, env::own(name)?, Source::Variable(name))));
        let dot_env = variables
            .iter()
            .find_map(|name| Some((name, self.env.get(name)?, Source::DotEnv(name))));
        let (value, source) = if flag.is_some() {
            (flag, Source::Flag)
        } else if let Some((name, text, source)) = own.or(dot_env) {
            (
                Some(parse(&text).map_err(|remedy| format!("{name} is `{text}`: {remedy}."))?),
                source,
            )
        } else {
            (in_file, Source::File)
        };
        self.record(key, value.as_slice(), source);
        Ok(value)
    }

    /// Fills `flag` from the file's `key` if it is empty. Lists have no variables, so `.env` cannot
    /// set them.
    pub fn list<T: Serialize>(
        &mut self,
        key: &'static str,
        flag: &mut Vec<T>,
        parse: Parse<T>,
    ) -> Result<(), String> {
        let in_file = self.file.take(key, true, parse)?;
        let source = if flag.is_empty() {
            Source::File
        } else {
            Source::Flag
        };
        if flag.is_empty() {
            *flag = in_file;
        }
        self.record(key, flag, source);
        Ok(())
    }

    fn record<T: Serialize>(&mut self, key: &'static str, values: &[T], source: Source) {
        let source = if values.is_empty() {
            Source::Default
        } else {
            source
        };
        let to_text = |value| match serde_json::to_value(value).unwrap_or_default() {
            serde_json::Value::String(text) => text,
            other => other.to_string(),
        };
        self.choices.push(Choice {
            key,
            values: values.iter().map(to_text).collect(),
            source,
        });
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
