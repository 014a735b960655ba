//! Questions and answers at a prompt.

use rustyline::error::ReadlineError;
use rustyline::{CompletionType, history::FileHistory};

use super::completion::Completion;
use super::session::Session;
use super::slash;
use crate::cli::Failure;
use crate::cli::console::input;
use crate::cli::console::terminal::{self, DIM, PLAIN};
use crate::cli::settings::args::Provider;
use crate::{run, text};

type Editor = rustyline::Editor<Completion, FileHistory>;

pub fn run(mut session: Session) -> Result<(), Failure> {
    let broken =
        |error| Failure::Usage(format!("Cannot read the terminal: {error}. Give the question as an argument."));
    let mut editor =
        Editor::with_config(input::editing().completion_type(CompletionType::List).build()).map_err(broken)?;
    // The line history is a convenience, so failing to keep it is no reason to stop.
    let home = session.settings.home().ok().filter(|home| run::private_folder(home).is_ok());
    let history = home.map(|home| home.join("history"));
    history.iter().for_each(|path| drop(editor.load_history(path)));
    let models = slash::installed(&session).unwrap_or_default();
    // A hosted service would charge for it.
    if session.settings.provider == Provider::Ollama {
        session.agent.warm_up();
    }
    terminal::line(
        DIM,
        if session.settings.coding { "Give a task, or type /help." } else { "Ask a question, or type /help." },
    );

    loop {
        let conversations = session.store.iter().flat_map(|store| store.list()).map(|(name, _)| name).collect();
        editor.set_helper(Some(Completion { models: models.clone(), conversations }));
        let line = match read(&mut editor) {
            Ok(line) if line.is_empty() => continue,
            Ok(line) => line,
            Err(ReadlineError::Interrupted) => continue,
            Err(ReadlineError::Eof) => return Ok(()),
            Err(error) => return Err(broken(error)),
        };
        if ["quit", "exit", "q", "/bye", "/quit", "/exit"].contains(&&*line.to_lowercase()) {
            return Ok(());
        }
        editor.add_history_entry(text::redact(&line, &session.settings.secrets())).ok();
        history.iter().for_each(|path| drop(editor.append_history(path)));
        session.settings.cancel.reset();

        let (first, rest) = line.split_once(char::is_whitespace).unwrap_or((&line, ""));
        // A question may start with a path.
        if first.strip_prefix('/').is_some_and(|word| !word.contains(['/', '.'])) {
            slash::run(&mut session, &first.to_lowercase(), rest.trim()).unwrap_or_else(|failure| failure.show());
        } else if let Err(failure @ (Failure::Usage(_) | Failure::ClosedPipe)) = session.ask(&line) {
            return Err(failure);
        }
        terminal::show(PLAIN, "\n");
    }
}

/// One line, or all that stands between `"""` and `"""`.
fn read(editor: &mut Editor) -> Result<String, ReadlineError> {
    let line = editor.readline(">>> ")?;
    let Some(mut text) = line.trim_start().strip_prefix("\"\"\"").map(String::from) else {
        return Ok(line.trim().into());
    };
    loop {
        if let Some(whole) = text.trim_end().strip_suffix("\"\"\"") {
            return Ok(whole.trim().into());
        }
        text = text + "\n" + &editor.readline("... ")?;
    }
}
