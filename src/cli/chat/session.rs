//! One conversation. It connects the agent to its tools, its output and its file in the store.

use std::path::Path;
use std::sync::Arc;

use super::question::Question;
use super::tools::{self, Tools};
use super::{attach, changes, code, resume};
use crate::agent::History;
use crate::cli::console::terminal;
use crate::cli::settings::{Settings, env};
use crate::cli::show::{output::Output, trace};
use crate::cli::{Failure, connect};
use crate::coding::Workspace;
use crate::model::{Error, Model};
use crate::run::store::Store;
use crate::run::{self, Entry, Run, Writer};
use crate::{Agent, Event, Mode, Outcome, text};

pub struct Session {
    pub agent: Agent,
    pub model: Arc<dyn Model>,
    pub mode: Mode,
    pub output: Output,
    pub settings: Settings,
    tools: Tools,
    /// The working folder, if the agent is the coding agent.
    pub workspace: Option<Arc<Workspace>>,
    /// The demo, a comparison and a fork are not saved.
    is_saved: bool,
}

pub fn store(settings: &Settings) -> Result<Store, String> {
    let kind = if settings.coding { "code" } else { "ask" };
    Ok(Store::new(&settings.home()?, &env::current_folder()?, kind))
}

impl Session {
    /// Starts a conversation that is saved as it goes. With `-c`, continues this folder's last one.
    pub fn start(mut settings: Settings) -> Result<Self, Failure> {
        let mut last = None;
        if settings.flags.resume {
            let (run, _) = last.insert(store(&settings)?.last()?);
            settings.resume(&run.header.settings)?;
        }
        let mut session = Self::unsaved(&settings, connect::model(&settings)?)?;
        session.is_saved = true;
        if let Some((run, file)) = last {
            session.resume(run, file)?;
        }
        Ok(session)
    }

    pub fn unsaved(settings: &Settings, model: Arc<dyn Model>) -> Result<Self, Failure> {
        let mode = settings.mode(&*model);
        let header = settings.header(&*model, mode);
        let output = Output::new(settings, &header)?;
        let mut workspace = None;
        let tools = if settings.coding {
            let folder = code::workspace_in(Path::new("."), settings, settings.asker())?;
            let folder = workspace.insert(Arc::new(folder));
            changes::keep(folder, settings);
            code::tools(folder, settings)?
        } else {
            tools::picked(settings, crate::tools::over(settings.web()?))?
        };
        let agent = settings.agent(model.clone(), mode, tools.clone());
        if settings.forks.is_empty() {
            trace::profile(&header);
        }
        if let Some(workspace) = &workspace
            && let Some(problem) = workspace.facts().problem(agent.room_for_facts())
        {
            terminal::notice(&problem);
        }
        tools::warn_if_too_many(settings, &agent, mode);
        Ok(Self {
            agent,
            model,
            mode,
            output,
            settings: settings.clone(),
            tools,
            workspace,
            is_saved: false,
        })
    }

    /// Asks the agent, with the files that `@path` names. Succeeds if the question gets an answer.
    pub fn ask(&mut self, question: &Question) -> Result<(), Failure> {
        if self.is_saved && self.output.saved.is_none() {
            match self.start_file() {
                Ok(file) => self.output.saved = Some(file),
                Err(problem) => {
                    terminal::notice(&format!("This conversation is not being saved. {problem}"))
                }
            }
        }
        self.agent
            .begin(&question.text(), |event| self.output.event(event));
        if question.has_document() {
            self.mark_private();
        }
        let on_event = &mut |event: &Event| self.output.event(event);
        if let Some(note) = self.workspace.as_deref().and_then(changes::begin_turn) {
            self.agent.add_note("undo", &note, on_event);
        }
        for (name, content) in attach::files(&question.typed, self.agent.window() / 2) {
            self.settings.privacy.mark_private();
            self.agent.attach(&name, &content, on_event);
        }
        let result = self.agent.finish(on_event);
        if let Some(workspace) = &self.workspace {
            changes::end_turn(workspace, &self.settings.cancel);
        }
        self.conclude(result)
    }

    /// Turns a question's outcome into the command's result.
    pub fn conclude(&mut self, result: Result<Outcome, Error>) -> Result<(), Failure> {
        self.output.check()?;
        match result {
            Ok(Outcome::Cancelled) => Err(Failure::Interrupted),
            Ok(outcome) => outcome.answer().map(drop).ok_or(Failure::NoAnswer),
            Err(_) => Err(Failure::Service(String::new())),
        }
    }

    /// Starts a new conversation. The old one stays in the store.
    pub fn clear(&mut self) {
        self.output.saved = None;
        self.output.tally.clear();
        self.settings.privacy.reset();
        self.agent.clear(|event| self.output.event(event));
    }

    /// Continues the same conversation after a change of model or mode.
    pub fn switch(&mut self, model: Arc<dyn Model>, mode: Mode) {
        self.model = model;
        self.mode = mode;
        self.rebuild_agent(self.agent.conversation());
        tools::warn_if_too_many(&self.settings, &self.agent, mode);
    }

    /// Continues `run` in `file`, which holds it, or else in a copy.
    pub fn resume(&mut self, mut run: Run, file: Option<Writer>) -> Result<(), String> {
        let saved = &mut run.header.settings;
        self.settings.keep_given_profile(saved)?;
        let now = self.settings.header(&*self.model, self.mode).settings;
        if saved.offline && !now.offline || !saved.docs.is_empty() && now.docs.is_empty() {
            terminal::notice(
                "This conversation used --offline or --docs, and continues without it.",
            );
        }
        // The next `-c` reads the header, so other settings need a new file.
        let file = match (resume::update(saved, now), file) {
            (false, Some(file)) => file,
            _ => store(&self.settings)?.start(&run::to_text(&run.header, &run.entries))?,
        };
        self.clear();
        run.events().for_each(|event| self.output.tally.add(event));
        let history = run.history();
        // A `--record` file does not hold the earlier messages yet.
        for event in history.retell() {
            self.output.event(&event);
        }
        if resume::is_private_at(&run, run.entries.len()) && !self.settings.coding {
            self.mark_private();
        }
        self.output.saved = Some(file);
        if !self.settings.has_flag("mode") {
            self.mode = history.mode().unwrap_or(self.mode);
        }
        self.rebuild_agent(history);
        let questions = terminal::counted(run.questions().len(), "question");
        terminal::dim(&format!("Continuing a conversation of {questions}."));
        Ok(())
    }

    /// Starts the conversation's file with the history so far, including the prompt.
    fn start_file(&self) -> Result<Writer, String> {
        let events = self.agent.conversation().retell().into_iter();
        let entries: Vec<_> = events.map(|event| Entry { event, ms: 0 }).collect();
        let lines = run::to_text(&self.settings.header(&*self.model, self.mode), &entries);
        store(&self.settings)?.start(&text::redact(&lines, &self.settings.secrets()))
    }

    /// Makes web requests ask first, and notes that in the run file for `-c` and for forks.
    fn mark_private(&mut self) {
        self.settings.privacy.mark_private();
        let text = "This conversation holds private text. Without --web, a web request asks first.";
        self.output
            .event(&Event::said_by(resume::PRIVATE_NOTE, text, false));
    }

    fn rebuild_agent(&mut self, history: History) {
        self.agent = self
            .settings
            .agent(self.model.clone(), self.mode, self.tools.clone());
        self.agent
            .resume(history, &mut |event| self.output.event(event));
    }
}
