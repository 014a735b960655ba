//! One conversation: an agent, where its events go, and its file in the store.

use std::path::Path;
use std::sync::Arc;

use super::question::Question;
use super::{attach, changes, code, offer, resume};
use crate::agent::History;
use crate::cli::console::permission::Asker;
use crate::cli::console::terminal;
use crate::cli::settings::Settings;
use crate::cli::show::output::Output;
use crate::cli::{Failure, connect};
use crate::coding::Workspace;
use crate::model::{Error, Model};
use crate::run::{PRIVATE_NOTE, Run, Store, Writer};
use crate::tool::Tool;
use crate::{Agent, Event, Mode, Outcome};

pub struct Session {
    pub agent: Agent,
    pub model: Arc<dyn Model>,
    pub mode: Mode,
    pub output: Output,
    pub settings: Settings,
    tools: Vec<Arc<dyn Tool>>,
    /// The working folder, if the agent is the coding agent.
    pub workspace: Option<Arc<Workspace>>,
    /// `None` for a run that is not worth keeping, such as the demo.
    pub store: Option<Store>,
}

impl Session {
    /// A conversation that is saved as it goes. With `-c` it is this folder's last one.
    pub fn start(settings: &Settings) -> Result<Self, Failure> {
        let folder = std::env::current_dir()
            .map_err(|error| format!("Cannot find the current folder: {error}."));
        let store = settings.home().and_then(|home| {
            Ok(Store::new(
                &home,
                &folder?,
                if settings.coding { "code" } else { "ask" },
            ))
        });
        let last = settings
            .flags
            .resume
            .then(|| store.as_ref().map_err(Clone::clone)?.last())
            .transpose()?;
        let settings = &match &last {
            Some((run, _)) => resume::settings(settings, &run.header.settings)?,
            None => settings.clone(),
        };
        let mut session = Self::unsaved(settings, connect::model(settings)?)?;
        session.store = store.inspect_err(|problem| terminal::notice(problem)).ok();
        if let Some((run, file)) = last {
            session.take_up(run, Some(file))?;
        }
        Ok(session)
    }

    pub fn unsaved(settings: &Settings, model: Arc<dyn Model>) -> Result<Self, Failure> {
        let mode = settings.mode(&*model)?;
        let header = settings.header(&*model, mode);
        let output = Output::new(settings, &header)?;
        let mut workspace = None;
        let tools = if settings.coding {
            let asker = Asker::new(settings.flags.yes, output.trace.diff_shown.clone())
                .allowing(&settings.flags.allow_tool);
            let folder = workspace.insert(Arc::new(code::workspace_in(
                Path::new("."),
                settings,
                asker,
            )?));
            changes::keep(folder, settings);
            code::tools(folder, settings)?
        } else {
            offer::tools(settings, settings.tools()?)?
        };
        let agent = settings.agent(model.clone(), mode, tools.clone());
        if let Some(profile) = &header.settings.profile
            && settings.forks.is_empty()
        {
            terminal::line(terminal::DIM, &profile.to_string());
        }
        if let Some(problem) = workspace
            .as_ref()
            .and_then(|folder| folder.facts().problem(agent.room_for_facts()))
        {
            terminal::notice(&problem);
        }
        offer::warn_if_too_many(settings, &agent, mode);
        Ok(Self {
            agent,
            model,
            mode,
            output,
            settings: settings.clone(),
            tools,
            workspace,
            store: None,
        })
    }

    /// Asks the agent, with the files that `@path` names. Succeeds if the question gets an answer.
    pub fn ask(&mut self, question: &Question) -> Result<(), Failure> {
        if let (None, Some(store)) = (&self.output.saved, &self.store) {
            match store.start(&self.settings.header(&*self.model, self.mode)) {
                Ok(file) => self.output.saved = Some(file),
                Err(problem) => {
                    terminal::notice(&format!("This conversation is not being saved. {problem}"))
                }
            }
            // The file must hold all that came before it, the prompt included.
            self.agent
                .conversation()
                .retell()
                .iter()
                .for_each(|event| self.output.save(event));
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
        offer::warn_if_too_many(&self.settings, &self.agent, mode);
    }

    /// Continues `run`: in `file`, which holds it, or else in a copy.
    pub fn take_up(&mut self, mut run: Run, file: Option<Writer>) -> Result<(), String> {
        resume::keep_profile(&mut self.settings, &run.header.settings)?;
        let saved = &run.header.settings;
        let now = self.settings.header(&*self.model, self.mode).settings;
        if saved.offline && !now.offline || !saved.docs.is_empty() && now.docs.is_empty() {
            terminal::notice(
                "This conversation used --offline or --docs, and continues without it.",
            );
        }
        // The next `-c` reads the header, so other settings need a new file.
        let changed = run.header.settings.keep(now);
        let file = match file {
            Some(file) if !changed => file,
            _ => self
                .store
                .as_ref()
                .ok_or("There is nowhere to keep conversations. Set THINKLOOP_HOME.")?
                .copy(&run)?,
        };
        self.clear();
        let history = run.history();
        run.entries
            .iter()
            .for_each(|entry| self.output.tally.add(&entry.event));
        // A `--record` file does not hold the earlier messages yet.
        history
            .retell()
            .iter()
            .for_each(|event| self.output.event(event));
        if run.is_private_at(run.entries.len()) && !self.settings.coding {
            self.mark_private();
        }
        self.output.saved = Some(file);
        if !self.settings.has_flag("mode") {
            self.mode = history.mode().unwrap_or(self.mode);
        }
        self.rebuild_agent(history);
        let questions = run
            .entries
            .iter()
            .filter(|entry| matches!(entry.event, Event::Question { .. }))
            .count();
        terminal::line(
            terminal::DIM,
            &format!(
                "Continuing a conversation of {}.",
                terminal::counted(questions, "question")
            ),
        );
        Ok(())
    }

    /// Makes web requests ask first, and notes that in the run file for `-c` and for forks.
    fn mark_private(&mut self) {
        self.settings.privacy.mark_private();
        let text = "This conversation holds private text. Without --web, a web request asks first.";
        self.output
            .event(&Event::said_by(PRIVATE_NOTE, text, false));
    }

    fn rebuild_agent(&mut self, history: History) {
        self.agent = self
            .settings
            .agent(self.model.clone(), self.mode, self.tools.clone());
        self.agent
            .resume(history, &mut |event| self.output.event(event));
    }
}
