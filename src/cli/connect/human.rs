//! `--provider human`: the learner plays the model. The loop sees an ordinary [`Model`].

use std::io::IsTerminal;
use std::sync::{Mutex, Once, PoisonError};

use rustyline::Editor;
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::validate::{ValidationContext, ValidationResult, Validator};

use crate::cli::Failure;
use crate::cli::console::terminal::{self, BOLD};
use crate::cli::console::{input, pipe, spinner};
use crate::cli::settings::Settings;
use crate::cli::show::prompt::Printer;
use crate::model::{Chunk, Error, Flow, Model, Request};
use crate::{Cancel, Reply};

/// Questions that data/worlds/demo.json can answer.
const SUGGESTIONS: &str = "\
The sample data can answer these:
  What is the weather in Beijing?
  Look up the Earth's radius, then calculate its surface area.
  Who was born first, Einstein or Newton, and by how many years?
  爱因斯坦和牛顿谁先出生？早多少年？";

pub struct Human {
    printer: Mutex<Printer>,
    /// Whether each request is shown whole, and not only its new part.
    whole: bool,
    window: Option<usize>,
    welcome: Once,
}

impl Human {
    pub fn new(settings: &Settings) -> Self {
        // A player who does not know the sample data would not know what to ask.
        let has_samples =
            settings.flags.offline && settings.flags.docs.is_empty() && !settings.coding;
        if has_samples && std::io::stdin().is_terminal() {
            terminal::dim(SUGGESTIONS);
        }
        Self {
            printer: Mutex::new(Printer::new(settings)),
            whole: settings.flags.show_prompt,
            window: settings.flags.context.map(|tokens| tokens as usize),
            welcome: Once::new(),
        }
    }
}

impl Model for Human {
    fn name(&self) -> &str {
        "human"
    }

    fn chat(
        &self,
        request: &Request,
        on_chunk: &mut dyn FnMut(Chunk) -> Flow,
    ) -> Result<Reply, Error> {
        spinner::stop();
        self.printer
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .request("The model sees", request, self.whole);
        self.welcome.call_once(|| {
            terminal::line(BOLD, "You are the model, and that is all that you know.")
        });
        if let Some(tool) = request.tools.first() {
            let argument = tool
                .bare()
                .map(|param| format!("\"{}\": \"…\"", param.name));
            terminal::dim(&format!(
                "To call a function, give it a line: {} {{{}}}. Other text is the answer.",
                tool.name,
                argument.unwrap_or_default()
            ));
        }
        terminal::dim("Write your reply, and end it with a blank line.");

        let typed = if std::io::stdin().is_terminal() {
            read_from_terminal(&request.cancel)?
        } else {
            read_from_pipe(&request.cancel)?
        };
        let (reply, lost) = request.typed_reply(&typed);
        if !lost.is_empty() {
            terminal::notice(
                "You wrote the stop word. A server ends the reply there, so the rest is lost.",
            );
        }
        on_chunk(Chunk::Content(&reply.content));
        Ok(reply)
    }

    fn window(&self) -> Option<usize> {
        self.window
    }
}

/// Reads the lines up to a blank one. Leading blank lines are skipped.
fn read_from_pipe(cancel: &Cancel) -> Result<String, Error> {
    let mut lines = Vec::new();
    loop {
        match pipe::line(cancel) {
            Ok(Some(line)) if !line.trim().is_empty() => lines.push(line),
            Ok(_) if !lines.is_empty() => return Ok(lines.join("\n")),
            Ok(Some(_)) => {}
            Ok(None) => {
                return Err(Error::fatal(
                    "Standard input has no reply left. Pipe in one for each step, each ended by a blank line.",
                ));
            }
            Err(Failure::Usage(problem)) => return Err(Error::fatal(problem)),
            Err(_) => return Err(Error::cancelled()),
        }
    }
}

/// Reads all the lines as one edit, because the editor drops pasted text after the end of an edit.
fn read_from_terminal(cancel: &Cancel) -> Result<String, Error> {
    let edit =
        Editor::<_, FileHistory>::with_config(input::editing().build()).and_then(|mut editor| {
            editor.set_helper(Some(UntilBlankLine));
            editor.readline("model> ")
        });
    match edit {
        Ok(text) => Ok(text.trim().into()),
        Err(ReadlineError::Eof | ReadlineError::Interrupted) => {
            // In a sub-agent, this stops the parent agent too.
            cancel.cancel();
            Err(Error::cancelled())
        }
        Err(error) => Err(Error::fatal(format!(
            "Cannot read the terminal: {error}. Pipe the replies in."
        ))),
    }
}

struct UntilBlankLine;

impl Validator for UntilBlankLine {
    fn validate(&self, context: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        let ended = context
            .input()
            .trim_start()
            .trim_end_matches(' ')
            .ends_with('\n');
        Ok(if ended {
            ValidationResult::Valid(None)
        } else {
            ValidationResult::Incomplete
        })
    }
}

impl rustyline::Helper for UntilBlankLine {}
impl rustyline::highlight::Highlighter for UntilBlankLine {}
impl rustyline::hint::Hinter for UntilBlankLine {
    type Hint = String;
}
impl rustyline::completion::Completer for UntilBlankLine {
    type Candidate = String;
}
