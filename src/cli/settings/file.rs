//! Reads the user's settings file. It can start programs, so nothing in the current folder says
//! where it is.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use toml::{Spanned, Value};

use super::args::Provider;
use super::env;
use super::value::{self, Parse};
use crate::cli::console::input;
use crate::{Profile, text};

/// Names another file, or none. It is never taken from `.env`.
const VARIABLE: &str = "THINKLOOP_CONFIG";
const LISTS: [&str; 6] = ["without", "docs", "mcp", "tools", "allow_tool", "pass_env"];
const EXAMPLE: &str = r#"Write a setting like model = "NAME", context = 8192 or docs = ['FOLDER']"#;

#[derive(Default)]
pub struct File {
    /// Where the file is, or would be. It is empty if no file is read.
    pub path: PathBuf,
    /// The line number and value of each key that has not been taken yet.
    entries: BTreeMap<String, (usize, Value)>,
}

impl File {
    pub fn load() -> Result<Self, String> {
        let mut file = Self::default();
        match env::own(VARIABLE) {
            Some(off) if off.eq_ignore_ascii_case("off") => return Ok(file),
            Some(path) if Path::new(&path).is_absolute() => file.path = path.into(),
            Some(path) => {
                return Err(format!(
                    "{VARIABLE} is `{path}`. Give a file's whole path, or off."
                ));
            }
            None => {
                file.path = default_path().unwrap_or_default();
                if !file.path.exists() {
                    return Ok(file);
                }
            }
        }
        let text = input::read_file(&file.path, 1 << 20)?;
        let line_at =
            |offset: usize| text.get(..offset).unwrap_or_default().matches('\n').count() + 1;
        let table: BTreeMap<Spanned<String>, Value> = toml::from_str(&text).map_err(|error| {
            let line = line_at(error.span().unwrap_or_default().start);
            file.error(
                line,
                &format!("{}. {EXAMPLE}", text::one_line(error.message())),
            )
        })?;
        for (key, value) in table {
            file.entries.insert(
                key.get_ref().replace('-', "_"),
                (line_at(key.span().start), value),
            );
        }
        Ok(file)
    }

    /// Removes `key`, and parses its values as the flag of that name would.
    pub fn take<T>(&mut self, key: &str, parse: Parse<T>) -> Result<Vec<T>, String> {
        let Some((line, value)) = self.entries.remove(key) else {
            return Ok(Vec::new());
        };
        let is_list = LISTS.contains(&key);
        let wrong_type = || self.error(line, &format!("{key} has the wrong type. {EXAMPLE}"));
        let values = match value {
            Value::Array(values) if is_list => values,
            _ if is_list => return Err(wrong_type()),
            Value::String(text) if text.trim().is_empty() => Vec::new(),
            value => vec![value],
        };
        let mut parsed = Vec::new();
        for value in values {
            let text = match value {
                Value::String(text) => self
                    .resolve(key, text)
                    .map_err(|problem| self.error(line, &problem))?,
                Value::Integer(number) => number.to_string(),
                Value::Float(number) => number.to_string(),
                Value::Boolean(flag) => flag.to_string(),
                _ => return Err(wrong_type()),
            };
            // The part after `=` may be a secret.
            let shown = text.split('=').next().unwrap_or_default();
            parsed.push(
                parse(&text)
                    .map_err(|remedy| self.error(line, &format!("{key} is {shown}: {remedy}")))?,
            );
        }
        Ok(parsed)
    }

    pub fn ignore(&mut self, keys: &[&str]) {
        self.entries.retain(|key, _| !keys.contains(&key.as_str()));
    }

    /// The provider that the file's model and address are for, if the file says.
    pub fn provider(&self) -> Option<Provider> {
        match self.entries.get("provider") {
            Some((_, name)) => value::one_of(name.as_str()?).ok(),
            None => self
                .entries
                .contains_key("base_url")
                .then(Provider::default),
        }
    }

    /// Fails if a key is left after all the `known` keys were taken.
    pub fn reject_unknown(&self, known: &[&str]) -> Result<(), String> {
        let Some((key, (line, _))) = self.entries.first_key_value() else {
            return Ok(());
        };
        Err(self.error(
            *line,
            &format!(
                "unknown field `{key}`, expected one of `{}`",
                known.join("`, `")
            ),
        ))
    }

    /// Makes a value mean the same in whichever folder the command runs.
    fn resolve(&self, key: &str, text: String) -> Result<String, String> {
        let is_path = key == "docs"
            || key == "system"
            || (key == "profile" && Profile::built_in(text.trim()).is_none());
        if key == "mcp" {
            check_program(&text)?;
        }
        if !is_path {
            return Ok(text.trim().into());
        }
        // Between double quotes, the `\n` of C:\notes is a line break.
        if text.trim().is_empty() || text.contains(char::is_control) {
            return Err(format!(
                "{text:?} is not a path. Put a Windows path in single quotes"
            ));
        }
        let path = self.path.with_file_name("").join(env::expand_home(&text));
        Ok(path.display().to_string())
    }

    /// The line itself is not shown, since it may hold a key.
    fn error(&self, line: usize, problem: &str) -> String {
        format!("{}: line {line}: {problem}.", self.path.display())
    }
}

fn default_path() -> Option<PathBuf> {
    let of_platform = match std::env::consts::OS {
        "macos" => env::in_home("Library/Application Support"),
        "windows" => env::own_folder("APPDATA").or_else(|| env::in_home(".config")),
        _ => env::in_home(".config"),
    };
    Some(
        env::own_folder("XDG_CONFIG_HOME")
            .or(of_platform)?
            .join("thinkloop")
            .join("config.toml"),
    )
}

/// On some systems, `./server` would be whatever program of that name the current folder holds.
fn check_program(command: &str) -> Result<(), String> {
    let words = shlex::split(&command.replace('\\', "/")).unwrap_or_default();
    // Variables may come before the program, as in a shell.
    let Some(program) = words.iter().find(|word| !word.contains('=')) else {
        return Ok(());
    };
    // These are no programs. A JSON file's path starts at the settings file.
    if program.contains("://") || program.starts_with('{') || program.ends_with(".json") {
        return Ok(());
    }
    if program.contains('/') && !program.starts_with("~/") && !Path::new(program).has_root() {
        return Err(format!(
            "`{program}` in mcp would be another program in each folder. Give its whole path"
        ));
    }
    Ok(())
}
