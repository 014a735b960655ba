//! Reads the user's question from the arguments, from a pipe, or from both.

use std::io::IsTerminal;

use crate::cli::Failure;
use crate::cli::console::pipe;
use crate::cli::settings::Settings;
use crate::cli::settings::args::Provider;

pub struct Question {
    /// What the user typed. Only this part is searched for `@path`.
    pub typed: String,
    pub piped: String,
}

impl Question {
    pub fn typed(text: &str) -> Self {
        Self {
            typed: text.trim().into(),
            piped: String::new(),
        }
    }

    /// The question in the arguments and the pipe. `None` means that the user will type it at the
    /// prompt.
    pub fn given(settings: &Settings, words: &[String]) -> Result<Option<Self>, Failure> {
        let at_terminal = std::io::stdin().is_terminal();
        if at_terminal && settings.flags.prompt.is_none() && words.is_empty() {
            return Ok(None);
        }
        let prompt = settings.flags.prompt.as_deref().unwrap_or_default();
        let mut question = Self::typed(&format!("{}\n\n{}", prompt.trim(), words.join(" ").trim()));
        // When the user plays the model, the pipe holds the replies.
        if !at_terminal && settings.provider != Provider::Human {
            // Another program's output may come in colour, which a model would read as noise.
            question.piped = anstream::adapter::strip_str(&pipe::all(&settings.cancel)?)
                .to_string()
                .trim()
                .into();
        }
        if question.text().is_empty() {
            return Err(
                "The question is empty. Give one: thinkloop \"What is 17% of 8450?\"".into(),
            );
        }
        Ok(Some(question))
    }

    pub fn text(&self) -> String {
        format!("{}\n\n{}", self.typed, self.piped).trim().into()
    }

    /// Piped text beside a typed question is a document, like an attached file. Alone, it is the
    /// question.
    pub fn has_document(&self) -> bool {
        !self.typed.is_empty() && !self.piped.is_empty()
    }
}
