//! A worked example for the prompt. A small model follows an example better than a list of rules.

use crate::Call;

/// A made-up question with its steps and its answer. Each protocol writes it in its own form.
#[derive(Debug, Clone, Default)]
pub struct Example {
    pub(crate) question: String,
    pub(crate) steps: Vec<Step>,
    pub(crate) last_thought: String,
    pub(crate) answer: String,
}

#[derive(Debug, Clone)]
pub(crate) struct Step {
    pub thought: String,
    pub call: Call,
    pub observation: String,
}

impl Example {
    /// Starts an example with its question.
    pub fn new(question: &str) -> Self {
        Self {
            question: question.into(),
            ..Self::default()
        }
    }

    /// Adds a step: what the model thinks, the call that it makes, and what the tool says.
    pub fn step(mut self, thought: &str, tool: &str, input: &str, observation: &str) -> Self {
        self.steps.push(Step {
            thought: thought.into(),
            call: Call::new(tool, input),
            observation: observation.into(),
        });
        self
    }

    /// Ends the example with a last thought and the answer.
    pub fn finish(self, thought: &str, answer: &str) -> Self {
        Self {
            last_thought: thought.into(),
            answer: answer.into(),
            ..self
        }
    }
}
