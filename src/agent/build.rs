//! The builder methods of [`Agent`]: its model, profile, tools, checks and limits.

use std::sync::Arc;

use super::Agent;
use crate::guards::{self, Check};
use crate::model::Model;
use crate::profile::Job;
use crate::protocol::Setup;
use crate::tool::{Tool, Toolbox};
use crate::{Cancel, Guard, Message, Mode, Profile};

impl Agent {
    /// An agent that answers questions. It has no tools yet, uses ReAct, and takes at most ten
    /// steps for each question.
    ///
    /// Its [profile](Profile) is `small` if the model reports under 4 billion parameters, and
    /// `standard` otherwise.
    pub fn new(model: impl Model + 'static) -> Self {
        Self::for_job(Arc::new(model), Job::Ask)
    }

    /// The same loop with the coding agent's prompt and guards, and at most fifty steps. With
    /// [`tools::coding`](crate::tools::coding), it is the agent of `thinkloop code`.
    pub fn coding(model: impl Model + 'static) -> Self {
        Self::for_job(Arc::new(model), Job::Code)
    }

    pub(crate) fn for_job(model: Arc<dyn Model>, job: Job) -> Self {
        let (checks, max_steps) = match job {
            Job::Ask => (guards::standard(), 10),
            Job::Code => (guards::coding(), 50),
        };
        let profile = Profile::for_size(model.parameters());
        let agent = Self {
            model,
            setup: Setup {
                job,
                ..Setup::default()
            },
            given_tools: Toolbox::default(),
            checks,
            max_steps,
            history: Default::default(),
            progress: Default::default(),
            meter: Default::default(),
            cancel: Cancel::default(),
            secrets: Vec::new(),
        };
        agent.profile(profile)
    }

    /// Uses the prompts, examples and sizes of `profile`. [`mode`](Self::mode),
    /// [`system`](Self::system) and [`without`](Self::without) override the profile, in whatever
    /// order you call them.
    pub fn profile(mut self, profile: Profile) -> Self {
        self.setup.profile = profile;
        if let Some(tokens) = self.setup.table().window {
            self.model.prefer_window(tokens.into());
        }
        self.apply_guards_to_tools()
    }

    fn apply_guards_to_tools(mut self) -> Self {
        let off = [&self.setup.off[..], &self.setup.table().without].concat();
        self.setup.tools = self.given_tools.clone();
        self.setup.tools.switch_off(&off);
        self
    }

    /// Adds a tool.
    pub fn tool(self, tool: impl Tool + 'static) -> Self {
        self.tools([Arc::new(tool) as Arc<dyn Tool>])
    }

    /// Adds several tools.
    pub fn tools(mut self, tools: impl IntoIterator<Item = Arc<dyn Tool>>) -> Self {
        for tool in tools {
            self.given_tools.add(tool);
        }
        self.apply_guards_to_tools()
    }

    /// Adds a [check](crate::guards) of your own. It runs after the bundled checks.
    pub fn check(mut self, check: impl Check + 'static) -> Self {
        self.checks.push(Arc::new(check));
        self
    }

    /// Chooses the protocol.
    pub fn mode(mut self, mode: Mode) -> Self {
        self.setup.mode = Some(mode);
        self
    }

    /// Sets the most steps for one question, the wrap-up included. It is at least one.
    pub fn max_steps(self, steps: usize) -> Self {
        Self {
            max_steps: steps.max(1),
            ..self
        }
    }

    /// Replaces the profile's prompt, as for a persona. The list of tools and the format still
    /// follow it.
    ///
    /// A `prompt` that holds `{tools}` is the whole system prompt, and `{tools}` stands for the
    /// list of tools.
    pub fn system(mut self, prompt: &str) -> Self {
        self.setup.system = Some(prompt.into());
        self
    }

    /// Ends the prompt with `facts`, such as what is in the working folder.
    pub fn background(mut self, facts: &str) -> Self {
        self.setup.background = Some(facts.into());
        self
    }

    /// Switches a guard off.
    pub fn without(mut self, guard: Guard) -> Self {
        self.setup.off.push(guard);
        self.apply_guards_to_tools()
    }

    /// Makes the agent stop when `cancel` is set. Reset the flag before the next question.
    pub fn cancelled_by(self, cancel: &Cancel) -> Self {
        Self {
            cancel: cancel.clone(),
            ..self
        }
    }

    /// Redacts `keys` from all events and from all that the model sees. A key of fewer than 8
    /// characters, or of fewer than 16 plain letters, counts as a placeholder and is not redacted.
    ///
    /// ```
    /// use thinkloop::{Agent, Spec, model::Scripted, tools};
    ///
    /// let spec = Spec::new("Settings", "Shows them.");
    /// let settings = tools::from_fn(spec, |_| Ok("KEY=sk-12345678".into()));
    /// let model = Scripted::new(["Action: Settings[]", "Action: Finish[There is one.]"]);
    /// let mut agent = Agent::new(model).tool(settings).hiding(["sk-12345678"]);
    /// agent.ask("Is there a key?", |_| {})?;
    /// assert_eq!(agent.history()[2].content, "Observation: KEY=[key]");
    /// # Ok::<(), thinkloop::model::Error>(())
    /// ```
    pub fn hiding(mut self, keys: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.secrets.extend(keys.into_iter().map(Into::into));
        self
    }

    pub(crate) fn specs(&self) -> Vec<crate::Spec> {
        self.setup.listed()
    }

    /// The conversation so far, without the system prompt and the examples.
    pub fn history(&self) -> &[Message] {
        &self.history.messages
    }

    /// The model's name, the step limit, and what the prompt is made from.
    pub(crate) fn settings(&self) -> (&str, usize, &Setup) {
        (self.model.name(), self.max_steps, &self.setup)
    }
}
