//! Taking up a recorded question in the middle of a step.

use super::observe::Job;
use super::{Agent, History};
use crate::event::Report;
use crate::{Call, Event, Usage};

impl Agent {
    /// Stands where a recording stood during `step`. Its prompt stays, though today's may differ.
    pub(crate) fn reopen(&mut self, history: History, question: &str, step: usize, usage: Usage, on_event: Report) {
        self.begin(question, |_| {});
        (self.history, self.question.step, self.question.usage) = (history, step, usage);
        if let Some(Event::Prompt { mode, messages, tools, stop, .. }) = self.history.retell().into_iter().next() {
            // Reminders are worded for our own prompt, and otherwise for one from `--system`.
            let (ours, recorded) = (self.protocol().rules(&self.setup).system, messages.first());
            self.setup.system = recorded.map(|system| system.content.clone()).filter(|text| !text.starts_with(&ours));
            let model = self.model.name().into();
            self.history.set_prompt(Event::Prompt { model, mode, messages, tools, stop }, on_event);
        }
    }

    /// Lets the repeat guard know that `call` gave `text`.
    pub(crate) fn recall(&mut self, call: &Call, text: &str, failed: bool) {
        let job = Job::new(call, &self.setup.tools, self.protocol());
        // A recording does not say whether a failure was a passing one.
        let may_retry = failed || job.writes() && self.setup.job.is_some();
        self.question.repeats.remember(&job.identity, text, job.writes(), may_retry);
    }

    /// Gives the model `text` as the result of `call`, without running the tool.
    pub(crate) fn tell(&mut self, call: &Call, text: &str, failed: bool, reminds: bool, on_event: Report) {
        on_event(&Event::Observation { tool: call.tool.clone(), text: text.into(), failed });
        let (question, so_far) = (&self.question.text, self.history.split().1);
        let text = if reminds { self.with_reminder(text, question, so_far, call) } else { text.into() };
        self.history.push(self.protocol().observation(call, &text), on_event);
    }
}
