//! Putting an agent together.

use std::sync::Arc;

use super::Agent;
use crate::guards::{self, Check};
use crate::model::Model;
use crate::prompts::Job;
use crate::protocol::Setup;
use crate::tools::Tool;
use crate::{Cancel, Guard, Message, Mode};

impl Agent {
    /// An agent that answers questions, with no tools yet. It speaks ReAct and takes at most ten steps for each.
    pub fn new(model: impl Model + 'static) -> Self {
        let (setup, history, progress, meter, cancel, secrets) = Default::default();
        let (model, checks) = (Arc::new(model), guards::standard());
        Self { model, setup, checks, max_steps: 10, history, progress, meter, cancel, secrets }
    }

    /// The same loop with the coding agent's prompt and guards, and no tools yet. It uses function calling
    /// and takes at most fifty steps.
    pub fn coding(model: impl Model + 'static) -> Self {
        let setup = Setup { job: Job::Code, mode: Mode::Calls, ..Setup::default() };
        Self { setup, checks: guards::coding(), max_steps: 50, ..Self::new(model) }
    }

    /// Adds a tool.
    pub fn tool(self, tool: impl Tool + 'static) -> Self {
        self.tools([Arc::new(tool) as Arc<dyn Tool>])
    }

    /// Adds several tools.
    pub fn tools(mut self, tools: impl IntoIterator<Item = Arc<dyn Tool>>) -> Self {
        tools.into_iter().for_each(|tool| self.setup.tools.add(tool));
        self.setup.tools.switch_off(&self.setup.off);
        self
    }

    /// Adds a [check](crate::guards) of your own. It is asked after the bundled ones.
    pub fn check(mut self, check: impl Check + 'static) -> Self {
        self.checks.push(Arc::new(check));
        self
    }

    /// Chooses the protocol.
    pub fn mode(mut self, mode: Mode) -> Self {
        self.setup.mode = mode;
        self
    }

    /// Sets the most steps for one question, the wrap-up included. It is at least one.
    pub fn max_steps(self, steps: usize) -> Self {
        Self { max_steps: steps.max(1), ..self }
    }

    /// Replaces the system prompt. `{tools}` in it stands for the list of tools.
    pub fn system(mut self, prompt: &str) -> Self {
        self.setup.system = Some(prompt.into());
        self
    }

    /// Ends the system prompt with `facts`, such as what is in the working folder.
    pub fn background(mut self, facts: &str) -> Self {
        self.setup.background = Some(facts.into());
        self
    }

    /// Switches a guard off.
    pub fn without(mut self, guard: Guard) -> Self {
        self.setup.off.push(guard);
        self.setup.tools.switch_off(&self.setup.off);
        self
    }

    /// Makes the agent stop when `cancel` is raised. Reset the flag before the next question.
    pub fn cancelled_by(self, cancel: &Cancel) -> Self {
        Self { cancel: cancel.clone(), ..self }
    }

    /// Blanks `keys` out of all that the model is shown and all events. A key of fewer than 8 characters, or
    /// of fewer than 16 plain letters, is taken for a stand-in and left alone.
    ///
    /// ```
    /// use thinkloop::{Agent, Spec, model::Scripted, tools};
    ///
    /// let settings = tools::from_fn(Spec::new("Settings", "Shows them."), |_| Ok("KEY=sk-12345678".into()));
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
