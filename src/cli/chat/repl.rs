//! The REPL. It reads lines, and passes each to `slash` or to the session.

use std::sync::LazyLock;

use regex::Regex;
use rustyline::error::ReadlineError;
use rustyline::{CompletionType, history::FileHistory};

use super::completion::Completion;
use super::question::Question;
use super::session::{Session, store};
use super::slash;
use crate::cli::Failure;
use crate::cli::console::{input, terminal};
use crate::cli::settings::args::Provider;
use crate::{run, text};

type Editor = rustyline::Editor<Completion, FileHistory>;

const QUOTES: &str = "\"\"\"";

/// Text that ends where code starts a string.
static BEFORE_STRING: LazyLock<Regex> = LazyLock::new(|| {
    let indent = r"\n(\t|  )[ \t]*";
    let expression = r"\n.*([A-Za-z_][\w.]*[\]\x22']* *[+]?= *|[A-Za-z_]\(|\(.*, *|  return )";
    let top_of_file = r"(^|```py\w*)\n(#!.*\n|#.*coding.*\n)*";
    text::pattern(&format!("({indent}|{expression}|{top_of_file})[rfb]?$"))
});

pub fn run(mut session: Session) -> Result<(), Failure> {
    let unreadable =
        |error| format!("Cannot read the terminal: {error}. Give the question as an argument.");
    let mut editor = Editor::with_config(
        input::editing()
            .completion_type(CompletionType::List)
            .build(),
    )
    .map_err(unreadable)?;
    // The line history is a convenience, so its errors are ignored.
    let home = session
        .settings
        .home()
        .ok()
        .filter(|home| run::store::private_folder(home).is_ok());
    let history = home.map(|home| home.join("history"));
    if let Some(path) = &history {
        editor.load_history(path).ok();
    }
    let models = slash::installed(&session).unwrap_or_default();
    // A hosted service would charge for the warm-up request.
    if session.settings.provider == Provider::Ollama {
        session.agent.warm_up();
    }
    terminal::dim(if session.settings.coding {
        "Give a task, or type /help."
    } else {
        "Ask a question, or type /help."
    });

    loop {
        let conversations = store(&session.settings)
            .iter()
            .flat_map(|store| store.list())
            .map(|(name, _)| name)
            .collect();
        editor.set_helper(Some(Completion {
            models: models.clone(),
            conversations,
        }));
        let line = match read(&mut editor) {
            Ok(line) if line.is_empty() => continue,
            Ok(line) => line,
            Err(ReadlineError::Interrupted) => continue,
            Err(ReadlineError::Eof) => return Ok(()),
            Err(error) => return Err(unreadable(error).into()),
        };
        if ["quit", "exit", "q", "/bye", "/quit", "/exit"].contains(&&*line.to_lowercase()) {
            return Ok(());
        }
        editor
            .add_history_entry(text::redact(&line, &session.settings.secrets()))
            .ok();
        if let Some(path) = &history {
            editor.append_history(path).ok();
        }
        session.settings.cancel.reset();

        let (first, rest) = line.split_once(char::is_whitespace).unwrap_or((&line, ""));
        if is_command(first, rest) {
            slash::run(&mut session, &first.to_lowercase(), rest.trim())
                .unwrap_or_else(|failure| failure.show());
        } else if let Err(failure @ (Failure::Usage(_) | Failure::ClosedPipe)) =
            session.ask(&Question::typed(&line))
        {
            return Err(failure);
        }
        terminal::plain("");
    }
}

/// Whether a line is a command, even a mistyped one. A question may start with a path,
/// such as `/tmp`.
fn is_command(first: &str, rest: &str) -> bool {
    let Some(word) = first
        .strip_prefix('/')
        .filter(|word| !word.contains(['/', '.']))
    else {
        return false;
    };
    let typed = first.to_lowercase();
    let commands = slash::COMMANDS.map(|(name, ..)| name);
    let is_near = !similar::get_close_matches(&*typed, &commands, 1, 0.75).is_empty();
    // Chinese needs no space after the path.
    let has_words_attached = word.starts_with(|c: char| c.is_ascii()) && !word.is_ascii();
    let words_after = rest.split_whitespace().count();
    commands.contains(&&*typed)
        || is_near && words_after <= 2
        || words_after == 0 && !has_words_attached
}

/// One line, or all the text between `"""` and `"""`.
fn read(editor: &mut Editor) -> Result<String, ReadlineError> {
    let line = editor.readline(">>> ")?;
    let Some(mut text) = line.trim_start().strip_prefix(QUOTES).map(String::from) else {
        return Ok(line.trim().into());
    };
    loop {
        if let Some(whole) = finished(&text) {
            return Ok(whole.trim().into());
        }
        text = text + "\n" + &editor.readline("... ")?;
    }
}

/// The block, if `text` ends in a `"""` that does not belong to a docstring or another string
/// inside it.
fn finished(text: &str) -> Option<&str> {
    let block = text.trim_end().strip_suffix(QUOTES)?;
    let mut in_string = false;
    for (at, _) in block.match_indices(QUOTES) {
        let (before, after) = (&block[..at], &block[at + QUOTES.len()..]);
        let line_before = before.rsplit('\n').next().unwrap_or_default();
        let line_after = after.split('\n').next().unwrap_or_default();
        // A sentence that only mentions the quotes has a space on both sides of them.
        let is_mention = line_before.ends_with(' ')
            && line_after.starts_with(' ')
            && !line_after.contains(QUOTES);
        in_string = !in_string && (!is_mention || BEFORE_STRING.is_match(before));
    }
    (!in_string && !BEFORE_STRING.is_match(block)).then_some(block)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_ends_at_its_own_quotes_and_no_sooner() {
        for block in [
            "one line",
            "one\ntwo",
            "What is\n2 + 2 =",
            "\nPick one:\na\nb",
            "\nWhat does \"\"\" mean?\n",
            "\nHe said \"hi\"",
            "\ndef f():\n    \"\"\"Doc.\"\"\"\n    return 1\n",
            "\ndef f():\n    \"\"\"\n    Doc.\n    \"\"\"\nWhy?",
            "\ndef f():\n\tr\"\"\"\n\tDoc.\"\"\"\n",
            "\ndef f():\n    \"\"\" Doc.\n    \"\"\"\n",
            "\nsql = f\"\"\"\nSELECT 1\n\"\"\"\nprint(\"\"\"\nhi\n\"\"\")\n",
            "\n\"\"\"\nA module.\n\"\"\"\nimport os\n",
            "\n#!/usr/bin/env python3\n\"\"\"\nA module.\n\"\"\"\n",
            "Explain:\n```python\n\"\"\"\nA module.\n\"\"\"\n```\n",
            "\n\"\"\"A module.\"\"\"\n",
        ] {
            let typed = format!("{block}{QUOTES}");
            let early = typed
                .match_indices('\n')
                .find_map(|(at, _)| finished(&typed[..at]));
            assert_eq!((early, finished(&typed)), (None, Some(block)), "{typed}");
        }
    }

    #[test]
    fn a_path_starts_a_question_and_a_typo_gets_help() {
        let is_command = |line: &str| {
            let (first, rest) = line.split_once(' ').unwrap_or((line, ""));
            is_command(first, rest)
        };
        for line in [
            "/HELP",
            "/?",
            "/",
            "/hlep",
            "/nonsense",
            "/帮助",
            "/modle qwen3",
            "/svae x",
            "/save a b c",
        ] {
            assert!(is_command(line), "{line}");
        }
        for line in [
            "/tmp is full, why?",
            "/home is full",
            "/tmp 满了",
            "/tmp满了？",
            "/etc/hosts",
            "/models is slow to list",
        ] {
            assert!(!is_command(line), "{line}");
        }
    }
}
