//! The keys of a profile's file. Each value is checked while it is read, so that an error can name
//! its line.

use serde::Deserialize;
use toml::Spanned;

use super::Job;
use crate::tool::Example;
use crate::{Call, Guard, Mode, text};

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Tables {
    pub ask: Table,
    pub code: Table,
}

/// `[ask]` or `[code]`. docs/profiles.md describes each key.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Table {
    pub prompt: Prompt,
    pub prompt_without_tools: Option<Prompt>,
    pub react_format: ReactFormat,
    pub mode: Mode,
    pub tools: Option<Vec<String>>,
    pub without: Vec<Guard>,
    pub window: Option<Tokens<1024>>,
    pub result_tokens: Option<Tokens<100>>,
    pub search_tokens: Option<Tokens<50>>,
    pub page_tokens: Option<Tokens<50>>,
    pub file_tokens: Option<Tokens<0>>,
    pub reply_tokens: Option<Tokens<16>>,
    pub notes: Notes,
    pub examples: Vec<WrittenExample>,
}

/// What the guards tell the model. A guard whose note is empty tells it nothing.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Notes {
    pub chinese: String,
    pub after_files: String,
    pub failed_write: String,
}

/// Reads `text`, and takes each key that it leaves out from `standard`.
pub fn parse(text: &str, standard: &str) -> Result<Tables, String> {
    // The text is first read alone, because a merged table has no line numbers.
    read::<Tables>(text)?;
    check_tool_names(text)?;

    let mut merged: toml::Table = read(standard)?;
    for (job, own) in read::<toml::Table>(text)? {
        if let (Some(toml::Value::Table(keys)), toml::Value::Table(own)) =
            (merged.get_mut(&job), own)
        {
            keys.extend(own);
        }
    }
    merged
        .try_into()
        .map_err(|error| error.message().to_string())
}

fn read<T: serde::de::DeserializeOwned>(text: &str) -> Result<T, String> {
    toml::from_str(text).map_err(|error| {
        at_line(
            text,
            error.span().map_or(0, |span| span.start),
            error.message(),
        )
    })
}

fn at_line(text: &str, position: usize, problem: &str) -> String {
    let line = text
        .bytes()
        .take(position)
        .filter(|byte| *byte == b'\n')
        .count()
        + 1;
    format!(
        "line {line}: {}. `thinkloop profile small` prints a profile to compare with.",
        text::one_line(problem)
    )
}

fn check_tool_names(text: &str) -> Result<(), String> {
    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct Names {
        tools: Vec<Spanned<String>>,
    }
    let tables: std::collections::BTreeMap<String, Names> = read(text)?;
    for (table, names) in tables {
        let known = if table == "ask" {
            Job::Ask.tools()
        } else {
            Job::Code.tools()
        };
        if let Some(name) = names
            .tools
            .iter()
            .find(|name| !known.contains(&name.get_ref().as_str()))
        {
            let problem = format!(
                "[{table}] has no tool `{name}`. Its tools are {}",
                known.join(", ")
            );
            return Err(at_line(text, name.span().start, &problem));
        }
    }
    Ok(())
}

#[derive(Debug, Default, Deserialize)]
#[serde(try_from = "String")]
pub struct Prompt(pub String);

impl TryFrom<String> for Prompt {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        match text.trim() {
            "" => Err("the prompt is empty. Write one, or leave the key out"),
            prompt => Ok(Self(prompt.into())),
        }
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(try_from = "String")]
pub struct ReactFormat(pub String);

impl TryFrom<String> for ReactFormat {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        if !text.contains("{tools}") {
            return Err("react_format needs {tools}, which stands for the list of tools");
        }
        Ok(Self(text.trim().into()))
    }
}

/// A number of tokens that is at least `MIN`.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(try_from = "i64")]
pub struct Tokens<const MIN: u32>(u32);

impl<const MIN: u32> TryFrom<i64> for Tokens<MIN> {
    type Error = String;

    fn try_from(number: i64) -> Result<Self, String> {
        match u32::try_from(number) {
            Ok(tokens) if tokens >= MIN => Ok(Self(tokens)),
            _ => Err(format!(
                "{number} is not a usable size. Give a number of tokens from {MIN} up"
            )),
        }
    }
}

impl<const MIN: u32> From<Tokens<MIN>> for usize {
    fn from(tokens: Tokens<MIN>) -> Self {
        tokens.0 as usize
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WrittenExample {
    /// The only mode in which the example is shown.
    pub mode: Option<Mode>,
    question: String,
    #[serde(default)]
    steps: Vec<WrittenStep>,
    #[serde(default)]
    thought: String,
    answer: String,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenStep {
    #[serde(default)]
    thought: String,
    action: Action,
    /// The text of the file that a `write_file[path]` action writes.
    file: Option<String>,
    observation: String,
}

#[derive(Debug, Deserialize)]
#[serde(try_from = "String")]
struct Action(Call);

impl TryFrom<String> for Action {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let parts = text
            .trim()
            .strip_suffix(']')
            .and_then(|start| start.split_once('['));
        match parts {
            Some((tool, input)) if !tool.is_empty() && !tool.contains(' ') => {
                Ok(Self(Call::new(tool, input)))
            }
            _ => Err("write an action as Tool[input], such as Search[tides]"),
        }
    }
}

impl WrittenExample {
    pub fn to_example(&self) -> Example {
        let mut example = Example::new(&self.question);
        for step in &self.steps {
            let Action(call) = &step.action;
            let input = match &step.file {
                Some(text) => serde_json::json!({"path": call.input, "content": text}).to_string(),
                None => call.input.clone(),
            };
            example = example.step(&step.thought, &call.tool, &input, &step.observation);
        }
        example.finish(&self.thought, &self.answer)
    }
}
