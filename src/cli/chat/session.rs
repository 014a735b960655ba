//! One conversation: an agent, where its events go, and its file in the store.

use std::sync::Arc;

use super::changes;
use super::code::Project;
use super::offer;
use crate::agent::{History, SubAgent};
use crate::cli::console::permission::Asker;
use crate::cli::console::terminal;
use crate::cli::settings::Settings;
use crate::cli::show::output::Output;
use crate::cli::{Failure, connect};
use crate::model::{Error, Model};
use crate::run::{Run, Store, Writer};
use crate::tools::Tool;
use crate::{Agent, Event, Mode, Outcome};

pub struct Session {
    pub agent: Agent,
    pub model: Arc<dyn Model>,
    pub mode: Mode,
    pub output: Output,
    pub settings: Settings,
    pub work: Work,
    /// `None` for a run that is not worth keeping, such as the demo.
    pub store: Option<Store>,
}

/// What the agent is for.
pub enum Work {
    Questions(Vec<Arc<dyn Tool>>),
    Code(Project),
}

impl Work {
    pub fn agent(&self, settings: &Settings, model: Arc<dyn Model>, mode: Mode) -> Agent {
        match self {
            Self::Questions(tools) => settings.agent(model, mode, tools.clone()),
            Self::Code(project) => project.agent(settings, model, mode),
        }
    }
}

impl Session {
    /// A conversation that is saved as it goes. With `-c` it is this folder's last one.
    pub fn start(settings: &Settings) -> Result<Self, Failure> {
        let folder = std::env::current_dir().map_err(|error| format!("Cannot find the current folder: {error}."));
        let store = settings
            .home()
            .and_then(|home| Ok(Store::new(&home, &folder?, if settings.coding { "code" } else { "ask" })));
        let last = settings.flags.resume.then(|| store.as_ref().map_err(Clone::clone)?.last()).transpose()?;
        let settings = &match &last {
            Some((run, _)) => settings.continuing(&run.header.settings)?,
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
        let mode = settings.mode()?;
        let output = Output::new(settings, &settings.header(&*model, mode))?;
        let work = if settings.coding {
            let asker =
                Asker::new(settings.flags.yes, output.trace.diff_shown.clone()).allowing(&settings.flags.allow_tool);
            let mut project = Project::open(settings, asker, Agent::new(model.clone()).window())?;
            project.tools = offer::tools(settings, project.tools, &[SubAgent::NAME])?;
            project.delegates = offer::is_picked(settings, SubAgent::NAME);
            Work::Code(project)
        } else {
            Work::Questions(offer::tools(settings, settings.tools()?, &[])?)
        };
        let agent = work.agent(settings, model.clone(), mode);
        offer::warn_if_crowded(settings, &agent, mode);
        Ok(Self { agent, model, mode, output, settings: settings.clone(), work, store: None })
    }

    /// Succeeds if the question gets an answer.
    pub fn ask(&mut self, question: &str) -> Result<(), Failure> {
        if let (None, Some(store)) = (&self.output.saved, &self.store) {
            match store.start(&self.settings.header(&*self.model, self.mode)) {
                Ok(file) => self.output.saved = Some(file),
                Err(problem) => terminal::notice(&format!("This conversation is not being saved. {problem}")),
            }
            // The file must hold all that came before it, the prompt included.
            self.agent.conversation().retell().iter().for_each(|event| self.output.save(event));
        }
        let workspace = if let Work::Code(project) = &self.work { Some(project.workspace.clone()) } else { None };
        workspace.iter().for_each(|workspace| workspace.journal().begin_turn());
        let result = self.agent.ask(question, |event| self.output.event(event));
        workspace.iter().for_each(|workspace| changes::warn(workspace, &self.settings.cancel));
        self.conclude(result)
    }

    /// What the end of a question means for the command.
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
        self.agent.clear(|event| self.output.event(event));
    }

    /// Goes on with the same conversation after a change of model or mode.
    pub fn switch(&mut self, model: Arc<dyn Model>, mode: Mode) {
        (self.model, self.mode) = (model, mode);
        self.carry_on(self.agent.conversation());
        offer::warn_if_crowded(&self.settings, &self.agent, mode);
    }

    /// Goes on with `run`: in `file`, which holds it, or else in a copy.
    pub fn take_up(&mut self, mut run: Run, file: Option<Writer>) -> Result<(), String> {
        let (held, now) = (&run.header.settings, self.settings.header(&*self.model, self.mode).settings);
        if held.offline && !now.offline || !held.docs.is_empty() && now.docs.is_empty() {
            terminal::notice("This conversation was held with --offline or --docs, and goes on without.");
        }
        // The next `-c` reads the header, so other settings need a new file.
        let changed = run.header.settings.keep(now);
        let file = match file {
            Some(file) if !changed => file,
            _ => {
                self.store.as_ref().ok_or("There is nowhere to keep conversations. Set THINKLOOP_HOME.")?.copy(&run)?
            }
        };
        self.clear();
        let history = run.history();
        run.entries.iter().for_each(|entry| self.output.tally.add(&entry.event));
        // A recording has not seen any of it yet.
        history.retell().iter().for_each(|event| self.output.event(event));
        self.output.saved = Some(file);
        if self.settings.flags.mode.is_empty() {
            self.mode = history.mode().unwrap_or(self.mode);
        }
        self.carry_on(history);
        let questions = run.entries.iter().filter(|entry| matches!(entry.event, Event::Question { .. })).count();
        terminal::line(
            terminal::DIM,
            &format!("Continuing a conversation of {}.", terminal::counted(questions, "question")),
        );
        Ok(())
    }

    fn carry_on(&mut self, history: History) {
        self.agent = self.work.agent(&self.settings, self.model.clone(), self.mode);
        self.agent.resume(history, &mut |event| self.output.event(event));
    }
}
