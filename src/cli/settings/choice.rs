//! Which value a setting gets, and from where. `doctor` shows both.

use std::fmt::{self, Display};

use super::env::{self, Env};

/// In their order: each beats those below it.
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
    /// Its key in the settings file.
    pub name: &'static str,
    /// None, one, or several for a list.
    pub values: Vec<String>,
    pub source: Source,
}

#[derive(Clone, Default)]
pub struct Choices(pub Vec<Choice>);

/// The variables that can give a setting, and how their text is read. The error is the remedy.
pub struct Variables<'a, T>(pub &'a Env, pub &'a [&'static str], pub fn(&str) -> Result<T, &'static str>);

impl Choices {
    /// The value from the first source that has one.
    pub fn one<T: Display>(
        &mut self,
        name: &'static str,
        flag: Option<T>,
        Variables(env, names, parse): Variables<T>,
        in_file: Option<T>,
    ) -> Result<Option<T>, String> {
        let own = names.iter().find_map(|name| Some((name, env::own(name)?, Source::Variable(name))));
        let dot_env = names.iter().find_map(|name| Some((name, env.in_file(name)?, Source::DotEnv(name))));
        let (value, source) = match (flag, own.or(dot_env), in_file) {
            (Some(value), ..) => (Some(value), Source::Flag),
            (_, Some((variable, text, source)), _) => {
                (Some(parse(&text).map_err(|remedy| format!("{variable} is `{text}`: {remedy}."))?), source)
            }
            (.., Some(value)) => (Some(value), Source::File),
            _ => (None, Source::Default),
        };
        self.0.push(Choice { name, values: value.iter().map(T::to_string).collect(), source });
        Ok(value)
    }

    /// Fills a list that no flag gave from the file. Lists have no variables, so `.env` cannot reach them.
    pub fn list<T: Clone>(&mut self, name: &'static str, flag: &mut Vec<T>, in_file: &[T], show: fn(&T) -> String) {
        let source = match (flag.is_empty(), in_file.is_empty()) {
            (false, _) => Source::Flag,
            (true, false) => Source::File,
            (true, true) => Source::Default,
        };
        if source == Source::File {
            *flag = in_file.to_vec();
        }
        self.0.push(Choice { name, values: flag.iter().map(show).collect(), source });
    }

    /// The same for a single value.
    pub fn flag_or_file<T: Clone>(
        &mut self,
        name: &'static str,
        flag: Option<T>,
        in_file: Option<T>,
        show: fn(&T) -> String,
    ) -> Option<T> {
        let mut values = Vec::from_iter(flag);
        self.list(name, &mut values, in_file.as_slice(), show);
        values.pop()
    }

    pub fn source(&self, name: &str) -> Source {
        self.0.iter().find(|choice| choice.name == name).map_or(Source::Default, |choice| choice.source)
    }
}

impl Display for Source {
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
