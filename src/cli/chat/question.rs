//! What the user asks: in the arguments, in a pipe, or both.

use std::io::IsTerminal;

use crate::cli::Failure;
use crate::cli::console::pipe;
use crate::cli::settings::Settings;
use crate::cli::settings::args::Provider;

/// The part of the question that is in the arguments.
pub fn typed(settings: &Settings, words: &[String]) -> String {
    let parts: Vec<String> = settings.flags.prompt.iter().cloned().chain([words.join(" ")]).collect();
    parts.iter().map(|part| part.trim()).collect::<Vec<_>>().join("\n\n")
}

/// The question in the arguments and the pipe. `None` means that a person is there to type it.
pub fn given(settings: &Settings, words: &[String]) -> Result<Option<String>, Failure> {
    let mut parts = vec![typed(settings, words)];
    let at_terminal = std::io::stdin().is_terminal();
    if at_terminal && settings.flags.prompt.is_none() && words.is_empty() {
        return Ok(None);
    }
    // When the user plays the model, the pipe holds the replies.
    if !at_terminal && settings.provider != Provider::Human {
        // Another program's output may come in colour, which a model would read as noise.
        parts.push(anstream::adapter::strip_str(&pipe::all(&settings.cancel)?).to_string());
    }
    let parts: Vec<_> = parts.iter().map(|part| part.trim()).filter(|part| !part.is_empty()).collect();
    if parts.is_empty() {
        return Err("The question is empty. Give one: thinkloop \"What is 17% of 8450?\"".to_string().into());
    }
    Ok(Some(parts.join("\n\n")))
}
